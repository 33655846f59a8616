/* Cuts the rows into tiles that fit local memory, has a shape encode each, and uploads them. */
#ifndef SUMAC_SUM_TILES_H
#define SUMAC_SUM_TILES_H

#include "sum/banks.h"
#include "sum/draft.h"
#include "sum/ranks.h"
#include "sum/sort.h"

/* As kernels/tile.cl reads it. */
typedef struct smc_tile {
    uint64_t first_node, first_visit, first_code, first_entry;
    uint32_t node_count, visit_count, touch_count, entry_count;
    uint32_t round_width, round_count, diagonal_count, padding;
} smc_tile;

/* A set of indices that is emptied in no time: `slots` need only be right for the members. */
typedef struct smc_index_set {
    uint32_t *members, *slots;
    uint32_t count;
    size_t capacity;
} smc_index_set;

typedef struct smc_words {
    uint32_t *words;
    size_t count, capacity;
} smc_words;

/* Appends zeros, and points at them. */
sumac_status smc_words_extend(smc_words *words, size_t count, uint32_t **added, smc_error *error);

/* The tile that one thread is working on. */
typedef struct smc_tile_work {
    const smc_draft *draft;
    smc_error *error;
    uint32_t first_row, end_row;
    smc_words rows;       /* those that are touched, in the order of storage */
    smc_index_set visits; /* a shape may reorder them */
    smc_index_set nodes;  /* empty for an element with no inputs there */
    /* A shape appends the tile's codes and visits, and sets the members from `round_width` on. */
    smc_words codes, listed_visits;
    smc_tile tile;
    /* Scratch for the shape. */
    smc_row_ranks ranks;
    smc_sorter sorter;
    smc_banking banking;
    smc_words scratch, bank_scratch;
    /* Filled by smc_tile_add_entry(). */
    uint64_t *places;
    size_t place_count, place_capacity;
} smc_tile_work;

/* Counts the next entry that the tile writes, and keeps its place if the kernel needs it. */
sumac_status smc_tile_add_entry(smc_tile_work *work, uint64_t place);

typedef struct smc_tile_shape {
    /* Tiles are cut within runs of this many rows, which threads take in turn. */
    uint32_t run_rows;
    /* A tile takes rows while it stays within these; its first row may exceed them. */
    uint32_t max_visits, max_nodes, max_touches, max_entries;
    size_t visit_size, node_size, max_size;
    bool reorders_entries; /* so that it needs their places even in a linear pass */
    sumac_status (*encode)(const void *settings, smc_tile_work *work);
    const void *settings;
} smc_tile_shape;

/* The counts of tiles and entries, and the most that any has of each thing. */
typedef struct smc_tile_totals {
    size_t count, max_size;
    uint64_t entry_count, max_entries;
} smc_tile_totals;

/* Uploads the buffers of TILE_PARAMETERS with the labels, and defines their types. Counts
 * the entries for the draft. */
sumac_status smc_tiles_upload(smc_draft *draft, const smc_tile_shape *shape,
                              smc_tile_totals *totals);

#endif
