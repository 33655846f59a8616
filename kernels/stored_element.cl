/* An element, as kernels/element.cl lays down, that reads its blocks from the caller's values. Its
 * tag is its number in its batch, and its state is that number's halves, which any real can hold.
 */

typedef struct element {
    global const real *values;
} element;

#define ELEMENT_PARAMETERS global const real *restrict stored, const ulong first_stored
#define ELEMENT_CREATE                                                                             \
    {                                                                                              \
        stored + first_stored                                                                      \
    }

INLINE void element_read_node(const element *self, uint node, real *values)
{
}

INLINE void element_read_tag(const element *self, uint tag, real *values)
{
}

INLINE lanes element_state(const element *self, const cell *own, uint first_part, uint end_part,
                           STATE_SPACE lanes *state)
{
    state[0] = own->tags[0] >> 16;
    state[1] = own->tags[0] & 0xffff;
    return 0;
}

INLINE void element_block(const element *self, STATE_SPACE const lanes *state, uint a, uint b,
                          lanes *block)
{
    const ulong item = (uint)state[0] << 16 | (uint)state[1];
    global const real *const row = self->values + item * STORED_ITEM_VALUES + a * STORED_TOUCH_STEP;
    UNROLL
    for (uint k = 0; k < COLUMNS_AT_ONCE * BLOCK_SIZE; k++)
        block[k] = row[min(b + k / BLOCK_SIZE, (uint)COLUMN_NODES - 1) * STORED_BLOCK_STEP +
                       k % BLOCK_SIZE / BLOCK_COLUMNS * STORED_ROW_STEP +
                       k % BLOCK_COLUMNS * STORED_COLUMN_STEP];
}
