/* The caller's element code as an element (see element.cl). A cell's state is its whole matrix or
 * vector, and its tag is its number. The compiler drops the work for the other of the two. */

#define ELEMENT_PARAMETERS CODE_PARAMETERS
#define ELEMENT_CREATE CODE_ARGUMENTS
#define ELEMENT_PREFETCH(self, tag) CODE_PREFETCH(*(self), tag)
typedef code_arguments element;

INLINE lanes element_state(const element *self, const cell *inputs, uint first_part, uint end_part,
                           STATE_SPACE lanes *state)
{
    real matrix[K_SIZE + !K_SIZE], vector[K_ROWS];
    run_code(*self, inputs->tags[0], matrix, vector, !IS_VECTOR, IS_VECTOR);
    const real *const wanted = IS_VECTOR ? vector : matrix;
    UNROLL_CELL
    for (uint k = 0; k < STATE_SIZE; k++)
        state[k] = wanted[k];
    return are_finite(wanted, STATE_SIZE) ? 0 : NAN;
}

INLINE void element_block(const element *self, STATE_SPACE const lanes *state, uint a, uint b,
                          lanes *block)
{
    UNROLL
    for (uint k = 0; k < BLOCK_SIZE; k++) {
        const uint i = a * BLOCK_ROWS + k / BLOCK_COLUMNS,
                   j = b * BLOCK_COLUMNS + k % BLOCK_COLUMNS;
        block[k] = state[IS_VECTOR || K_COLUMN_MAJOR ? i + j * K_ROWS : i * K_COLUMNS + j];
    }
}
