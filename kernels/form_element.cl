/* A form as an element (see element.cl). The compiler's output follows, and defines the functions
 * declared here. A node's inputs are its DIMENSION coordinates, then FIELD_INPUTS of the state,
 * RATE_INPUTS and SECOND_RATE_INPUTS of its derivatives in time, NODAL_INPUTS of parameters and
 * LIFT_INPUTS of prescribed increments. A cell's inputs are CELL_VALUES of parameters and then, if
 * they differ from cell to cell, its region's settings. */

/* As smc_item_record. */
typedef struct item {
    uint region, cell, first_point;
} item;

#define ELEMENT_PARAMETERS                                                                         \
    global const real *restrict coordinates, global const real *restrict field,                    \
        global const real *restrict nodal, global const real *restrict increments,                 \
        global const real *restrict by_cell, global const real *restrict by_point,                 \
        global const real *restrict rate, global const real *restrict second_rate,                 \
        global const real *restrict settings, global const real *restrict tables,                  \
        global const item *restrict items

typedef struct element {
    global const real *coordinates, *field, *nodal, *increments, *by_cell, *by_point;
    global const real *rate, *second_rate, *settings, *tables;
    global const item *items;
} element;

#define ELEMENT_CREATE                                                                             \
    ((element){coordinates, field, nodal, increments, by_cell, by_point, rate, second_rate,        \
               settings, tables, items})

#define FACET (inputs->tags[0] & ((1 << FACET_BITS) - 1))
#define REGION_SETTINGS (CELL_INPUTS - CELL_VALUES)
#if REGION_SETTINGS
#define SETTING(k) (inputs->inputs[CELL_VALUES + (k)])
#else
#define SETTING(k) ((lanes)(self->settings[k]))
#endif

/* Above its facet, a tag has its region or its cell; or, if the kernel needs more, its item. */
INLINE item read_item(const element *self, uint tag)
{
    const uint number = tag >> FACET_BITS;
#if HAS_ITEMS
    return self->items[number];
#else
    return (item){number, number, number * POINTS};
#endif
}

INLINE lanes read_point(const element *self, const cell *inputs, uint q, uint k)
{
    split_lanes value;
    UNROLL
    for (uint l = 0; l < LANES; l++) {
        const size_t point = read_item(self, inputs->tags[l]).first_point + q;
        value.lane[l] = self->by_point[point * POINT_VALUES + k];
    }
    return value.all;
}

#if !IS_VECTOR || LIFT_INPUTS
INLINE lanes form_state(const element *self, const cell *inputs, uint first_part, uint end_part,
                        STATE_SPACE lanes *state);
INLINE void form_block(const element *self, STATE_SPACE const lanes *state, uint a, uint first_b,
                       lanes *blocks);

#define FOR_EACH_COLUMN(n) UNROLL for (uint n = 0; n < COLUMNS_AT_ONCE; n++)
#define COLUMN(first, n) (NODES % COLUMNS_AT_ONCE ? min((first) + (n), NODES - 1U) : (first) + (n))

INLINE void clear_blocks(lanes *blocks)
{
    UNROLL
    for (uint k = 0; k < COLUMNS_AT_ONCE * BLOCK_ROWS * BLOCK_ROWS; k++)
        blocks[k] = 0;
}
#endif

INLINE real *read_values(global const real *array, size_t index, int count, real *into)
{
    UNROLL
    for (int k = 0; k < count; k++)
        into[k] = array[index * count + k];
    return into + count;
}

INLINE void element_read_node(const element *self, uint node, real *values)
{
    values = read_values(self->coordinates, node, DIMENSION, values);
    values = read_values(self->field, node, FIELD_INPUTS, values);
    values = read_values(self->rate, node, RATE_INPUTS, values);
    values = read_values(self->second_rate, node, SECOND_RATE_INPUTS, values);
    values = read_values(self->nodal, node, NODAL_INPUTS, values);
    read_values(self->increments, node, LIFT_INPUTS, values);
}

INLINE void element_read_tag(const element *self, uint tag, real *values)
{
    const item own = read_item(self, tag);
    values = read_values(self->by_cell, own.cell, CELL_VALUES, values);
    read_values(self->settings, own.region, REGION_SETTINGS, values);
}

#if !IS_VECTOR

#define element_state form_state
#define element_block form_block

#else

INLINE void form_load(const element *self, const cell *inputs, STATE_SPACE lanes *load);

/* A vector's state is the cell's load. Lifting needs room after it for the increments and for the
 * matrix's state. */
#define LOAD_SIZE (NODES * BLOCK_ROWS)

#if LIFT_INPUTS
/* Subtracts the cell's matrix times its prescribed increments, column by column. A free unknown's
 * increment is 0, so it subtracts an exact zero, and a cell with no other kind is left alone. */
INLINE void lift(const element *self, const cell *inputs, STATE_SPACE lanes *load)
{
    STATE_SPACE lanes *const increments = load + LOAD_SIZE, *const state = increments + LOAD_SIZE;
    lanes size = 0;
    UNROLL
    for (uint k = 0; k < LOAD_SIZE; k++) {
        increments[k] = inputs->nodes[k / BLOCK_ROWS][NODE_INPUTS - BLOCK_ROWS + k % BLOCK_ROWS];
        size += fabs(increments[k]);
    }
    if (!any_lane(size != 0))
        return;
    form_state(self, inputs, 0, UINT_MAX, state);
#if NODES <= 4
    UNROLL
#endif
    for (uint pair = 0; pair < NODES * NODES; pair++) {
        const uint a = pair / NODES, b = pair % NODES;
        lanes block[BLOCK_ROWS * BLOCK_ROWS];
        form_block(self, state, a, b, block);
        UNROLL
        for (uint k = 0; k < BLOCK_ROWS * BLOCK_ROWS; k++) {
            STATE_SPACE lanes *const value = load + a * BLOCK_ROWS + k / BLOCK_ROWS;
            *value = fma(-block[k], increments[b * BLOCK_ROWS + k % BLOCK_ROWS], *value);
        }
    }
}
#endif

INLINE lanes element_state(const element *self, const cell *inputs, uint first_part, uint end_part,
                           STATE_SPACE lanes *state)
{
    form_load(self, inputs, state);
#if LIFT_INPUTS
    lift(self, inputs, state);
#endif
    lanes health = state[0];
    UNROLL
    for (uint k = 1; k < LOAD_SIZE; k++)
        health += state[k];
    return health;
}

INLINE void element_block(const element *self, STATE_SPACE const lanes *state, uint a, uint b,
                          lanes *block)
{
    UNROLL
    for (uint k = 0; k < BLOCK_ROWS; k++)
        block[k] = state[a * BLOCK_ROWS + k];
}

#endif
