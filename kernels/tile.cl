/* A tile of the GPU shape. This mirrors smc_tile. */

typedef CODE code;

typedef struct tile {
    ulong first_node, first_visit, first_code, first_entry;
    uint node_count, visit_count, touch_count, entry_count;
    uint round_width, round_count, diagonal_count, padding; /* see packets.cl */
} __attribute__((aligned(16))) tile;

#define TILE_PARAMETERS                                                                            \
    global const tile *restrict tiles, global const uint *restrict tile_nodes,                     \
        global const code *restrict tile_codes, global const PLACE *restrict places
