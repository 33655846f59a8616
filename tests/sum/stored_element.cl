/* An element whose blocks are given, item by item and pair by pair. Its state is either all of an
 * item's blocks, or only the item's number. */

#define ITEM_SIZE (ALL_PAIRS * BLOCK_SIZE)
#define ELEMENT_PARAMETERS global const real *given, const ulong first_given
#define ELEMENT_CREATE ((element){given, first_given})

typedef struct element {
    global const real *given;
    ulong first;
} element;

INLINE real given_value(const element *self, uint item, uint k)
{
    return from_prologue(self->given[self->first + (ulong)item * ITEM_SIZE + k]);
}

INLINE real element_state(const element *self, const cell *inputs, uint first_part, uint end_part,
                          STATE_SPACE real *state)
{
    for (uint k = 0; k < STATE_SIZE; k++)
        state[k] =
            STATE_SIZE == ITEM_SIZE ? given_value(self, inputs->tags[0], k) : inputs->tags[0];
    return NAN; /* which must not matter to a pass with no labels */
}

INLINE void element_block(const element *self, STATE_SPACE const real *state, uint a, uint b,
                          real *block)
{
    const uint first = (a * COLUMN_NODES + b) * BLOCK_SIZE;
    for (uint k = 0; k < BLOCK_SIZE; k++)
        block[k] = STATE_SIZE == ITEM_SIZE ? state[first + k]
                                           : given_value(self, (uint)state[0], first + k);
}
