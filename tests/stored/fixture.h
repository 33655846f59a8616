/* Seeded random connectivities, and the sums that a serial loop makes of their values. */
#ifndef SUMAC_TESTS_STORED_FIXTURE_H
#define SUMAC_TESTS_STORED_FIXTURE_H

#include "support/tap.h"

typedef enum batch_kind {
    SQUARE_CELLS,    /* whose columns are their rows */
    CELLS,           /* with columns of their own, or none */
    TRIPLETS,        /* in runs of up to `columns_each` that share a row */
    CELL_TRIPLETS,   /* that spell out `count` cells */
    NEAR_TRIPLETS,   /* the same, but for the last one's column */
    VECTOR_TRIPLETS, /* with no columns */
} batch_kind;

typedef struct batch_recipe {
    batch_kind kind;
    int64_t count;
    int32_t rows_each, columns_each;
    int64_t row_range, column_range; /* indices stay below these, if they are not 0 */
} batch_recipe;

typedef struct recipe {
    const char *name;
    int64_t row_count, column_count;
    int32_t block_size, index_base;
    bool is_column_major;
    const batch_recipe *batches;
    size_t batch_count;
} recipe;

#define BATCHES(...)                                                                               \
    .batches = (const batch_recipe[]){__VA_ARGS__},                                                \
    .batch_count = sizeof((const batch_recipe[]){__VA_ARGS__}) / sizeof(batch_recipe)

/* One test: that a call fails with SUMAC_ERROR_`code` and a message that contains `part`. */
#define REFUSES(context, call, code, part)                                                         \
    do {                                                                                           \
        const sumac_status refusal = (call);                                                       \
        tap_fails(refusal, SUMAC_ERROR_##code, sumac_context_message(context), part,               \
                  "refuses: %s", part);                                                            \
    } while (0)

/* Ends the program if there is no memory. */
void *allocate(int64_t count, size_t size);

/* From text such as "strategy=rank shape=gpu". */
sumac_options *make_options(sumac_context *context, const char *settings);

/* Two tests: that the matrix, and the vector, have the pattern and the bits of a serial loop after
 * each of a sequence of sums, which replace and add, from host memory and from arrays. */
void check_sums(sumac_context *context, const recipe *wanted, const char *settings);

#endif
