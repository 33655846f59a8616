/* Seeded random connectivities, with the sums that a serial loop gives. */
#ifndef SUMAC_TESTS_RANDOM_SUMS_H
#define SUMAC_TESTS_RANDOM_SUMS_H

#include "sum/pass.h"

enum { MAX_BATCHES = 2, NUMBERINGS = 4 /* two for each axis */ };

typedef enum column_kind { THE_ROWS, OWN_COLUMNS, NO_COLUMNS } column_kind;

typedef struct batch_recipe {
    uint32_t count, rows_each, columns_each; /* no rows end the list */
    column_kind columns;
    uint32_t skipped_rows, skipped_columns; /* per cent */
    uint32_t spread;                        /* of an item's indices; a small one repeats some */
    uint32_t row_limit;                     /* no later row is touched; 0 for no limit */
    bool adds_to_vector;
} batch_recipe;

typedef enum order_kind { CALLERS_ORDER, STORED_AS_SHUFFLED, SHUFFLED_SCHEDULE } order_kind;

typedef struct recipe {
    const char *name;
    uint32_t row_count, column_count, block_size;
    order_kind order;
    smc_layout layout;
    smc_precision precision;
    bool keeps_whole_items, prescribes, continues;
    batch_recipe batches[MAX_BATCHES];
} recipe;

/* K or F. */
typedef struct random_sum {
    size_t value_count;
    double *given[MAX_BATCHES]; /* NaN where skipped; NULL if the batch adds nothing */
    size_t given_counts[MAX_BATCHES];
    double *expected, *magnitudes; /* as stored; the second sums absolute values */
} random_sum;

typedef struct random_sums {
    const recipe *recipe;
    uint64_t random;
    size_t batch_count;
    smc_batch batches[MAX_BATCHES];
    smc_numbering *numberings[NUMBERINGS], *stored_rows, *stored_columns;
    smc_axis rows, columns;
    uint8_t *prescribed; /* these two are in the schedule's order */
    double *increments;
    uint64_t *row_starts; /* as stored */
    uint32_t *entry_columns;
    random_sum matrix, vector;
} random_sums;

/* What a target holds before the first pass. */
#define STORED_BEFORE 0.375

void *allocate_or_exit(size_t count, size_t size);
void random_sums_create(const recipe *how, uint64_t seed, random_sums *sums);
void random_sums_release(random_sums *sums);

#endif
