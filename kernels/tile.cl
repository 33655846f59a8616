/* A tile owns a run of rows and computes every cell that touches them. This mirrors smc_tile. */

typedef CODE code;

typedef struct tile {
    ulong first_node, first_visit, first_code, first_entry;
    uint node_count, visit_count, touch_count, entry_count;
    ulong extent; /* the CPU shape's accumulators; the GPU shape's long summations */
} tile;

#define TILE_PARAMETERS                                                                            \
    global const tile *restrict tiles, global const uint *restrict tile_nodes,                     \
        global const code *restrict tile_codes, global const PLACE *restrict places
