/* What a schedule and an element know of each other.
 *
 * An element contributes a block of BLOCK_ROWS by BLOCK_COLUMNS values for each of its NODES and
 * each of its COLUMN_NODES, which is 1 for a vector. Its source defines ELEMENT_PARAMETERS, which
 * end a kernel's parameters, the type `element`, ELEMENT_CREATE, which makes one from those
 * parameters without reading through them, and four functions, the first two only if they have
 * values:
 *
 *   void element_read_node(const element *, uint node, real *values);    NODE_INPUTS values
 *   void element_read_tag(const element *, uint tag, real *values);      CELL_INPUTS values
 *   lanes element_state(const element *, const cell *, uint first_part, uint end_part,
 *                       STATE_SPACE lanes *state);
 *   void element_block(const element *, STATE_SPACE const lanes *state, uint a, uint b,
 *                      lanes *block);
 *
 * The STATE_SIZE values of a state come in PARTS, which different work-items may compute. A lane of
 * element_state's result is not finite if its cell failed. element_block gives COLUMNS_AT_ONCE
 * blocks, from column b on, repeating the last if it must. The schedule picks LANES, STATE_SPACE
 * and COLUMNS_AT_ONCE, and none may change a bit. PRIVATE_STATE says that STATE_SPACE is `private`.
 * A block of a skipped row or column may be asked for, but reaches no sum.
 *
 * An element that reads memory by its tag may define ELEMENT_PREFETCH(self, tag), as statements
 * PREFETCH(pointer), which a schedule may run some cells ahead. */

#ifndef COLUMNS_AT_ONCE
#define COLUMNS_AT_ONCE 1
#endif

#define ALL_PAIRS (NODES * COLUMN_NODES)

/* Unrolling keeps a small state in registers, and only slows the build of a large one. */
#if ALL_PAIRS * BLOCK_SIZE * PARTS <= 160
#define UNROLL_IF_SMALL UNROLL
#else
#define UNROLL_IF_SMALL
#endif

/* Under SYMMETRIC, block (b, a) is the transpose of block (a, b), bit for bit. */
#if SYMMETRIC
#define PAIRS (NODES * (NODES + 1) / 2)
#define IS_MIRRORED(a, b) ((b) < (a))
#else
#define PAIRS ALL_PAIRS
#define IS_MIRRORED(a, b) false
#endif

typedef struct cell {
#if NODE_INPUTS
    lanes nodes[NODES][NODE_INPUTS];
#endif
    lanes inputs[CELL_INPUTS + 1]; /* C has no empty arrays */
    uint tags[LANES];
} cell;
