/* Sums of stored values against a serial loop, under every strategy and in both shapes. */
#include "stored/fixture.h"

#include <stdio.h>
#include <stdlib.h>

/* Three bands, with some crowded rows and some crowded entries. */
static const recipe mixed = {
    "mixed batches", 2500, 1700, 1,
    BATCHES({SQUARE_CELLS, 900, 4, 4, .row_range = 1700}, {TRIPLETS, 3000, 1, 9, .row_range = 2300},
            {CELLS, 0, 2, 2, 0, 0}, {CELLS, 200, 3, 7, .row_range = 2300},
            {TRIPLETS, 6000, 1, 700, .row_range = 3}, {VECTOR_TRIPLETS, 900, 1, 0, .row_range = 2},
            {CELLS, 100, 5, 0, 0, 0}, {CELL_TRIPLETS, 50, 3, 5, 0, 0},
            {NEAR_TRIPLETS, 17000, 4, 4, 0, 0}, {SQUARE_CELLS, 80, 4, 4, .row_range = 6})};

static const recipe fortran = {"blocks by column, from 1",
                               1100,
                               1100,
                               3,
                               .index_base = 1,
                               .is_column_major = true,
                               BATCHES({SQUARE_CELLS, 300, 4, 4, 0, 0}, {TRIPLETS, 500, 1, 4, 0, 0},
                                       {CELL_TRIPLETS, 30, 2, 3, 0, 0},
                                       {CELLS, 40, 2, 3, .row_range = 3, .column_range = 30})};

static const recipe triplets = {"triplets", 700, 2100, 1,
                                BATCHES({TRIPLETS, 5000, 1, 1, .column_range = 20})};

/* The vector and the matrix share their segments. */
static const recipe cells = {"cells", 1200, 1200, 1,
                             BATCHES({SQUARE_CELLS, 700, 4, 4, 0, 0}, {CELLS, 90, 1, 3, 0, 0})};

static const recipe large_blocks = {
    "blocks of 8", 40, 50, 8, BATCHES({CELLS, 60, 3, 2, 0, 0}, {CELL_TRIPLETS, 30, 2, 3, 0, 0})};

static const recipe large_cells = {"cells of 300 by 270",
                                   400,
                                   300,
                                   1,
                                   .is_column_major = true,
                                   BATCHES({CELLS, 3, 300, 270, 0, 0})};

static const recipe one_entry = {
    "two million terms of one entry", 3, 3, 1,
    BATCHES({TRIPLETS, 2400000, 1, 5, 1, 1}, {VECTOR_TRIPLETS, 100000, 1, 0, 1, 0})};

static const recipe one_row = {"a million terms of one row", 3, 1000000, 1,
                               BATCHES({TRIPLETS, 1200000, 1, 5, 1, 0})};

static void check_empty_sums(sumac_context *context, const char *settings)
{
    check_sums(context, &(recipe){"no rows", 0, 0, 1, .batch_count = 0}, settings);
    check_sums(context, &(recipe){"no batches", 5, 4, 2, .batch_count = 0}, settings);
    check_sums(context, &(recipe){"no cells", 5, 5, 1, BATCHES({SQUARE_CELLS, 0, 3, 3, 0, 0})},
               settings);
}

/* So many formats leave an address too few of its 32 bits. */
static void check_wide_addresses(sumac_context *context, const char *settings)
{
    enum { SHAPES = 2049 };
    batch_recipe *const batches = allocate(SHAPES, sizeof *batches);
    for (int32_t k = 0; k < SHAPES; k++)
        batches[k] = (batch_recipe){CELLS, 1, k + 1, 1, 0, 0};
    check_sums(context, &(recipe){"2049 shapes of cell", 3000, 9, 1, 0, true, batches, SHAPES},
               settings);
    free(batches);
}

static void check_shape(sumac_context *context, const char *shape)
{
    static const struct {
        const recipe *recipe;
        const char *settings;
    } cases[] = {
        {&mixed, ""},
        {&mixed, "tile-size=3 group-size=24"},
        {&mixed, "strategy=globalnz"},
        {&fortran, "precision=single"},
        {&fortran, "strategy=globalnz layout=csr"},
        {&fortran, "strategy=rank layout=csr"},
        {&fortran, "strategy=atomic precision=single"},
        {&mixed, "workset-size=700"},
        {&fortran, "workset-size=300 layout=csr precision=single"},
        {&triplets, "workset-size=99 strategy=rank"},
        {&triplets, "numbering=sumac"},
        {&triplets, "strategy=rank"},
        {&large_blocks, "layout=csr"},
        {&large_cells, ""},
        {&one_entry, ""},
        {&one_row, ""},
    };
    char settings[128];
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        (void)snprintf(settings, sizeof settings, "%s %s", shape, cases[k].settings);
        check_sums(context, cases[k].recipe, settings);
    }
    check_wide_addresses(context, shape);
}

int main(void)
{
    sumac_context *context = NULL;
    tap_require(sumac_context_create(&context), context);
    check_sums(context, &mixed, "shape=cpu local-bytes=4096");
    check_sums(context, &fortran, "shape=gpu layout=csr local-bytes=2048 precision=single");
    check_sums(context, &triplets, "strategy=rank");
    check_sums(context, &triplets, "strategy=atomic");
    check_sums(context, &triplets, "strategy=globalnz");
    check_sums(context, &cells, "strategy=tiled");
    check_sums(context, &cells, "workset-size=500");
    check_empty_sums(context, "strategy=tiled");
    check_empty_sums(context, "workset-size=2");
    check_empty_sums(context, "strategy=rank");
    if (tap_is_full()) {
        check_shape(context, "shape=cpu");
        check_shape(context, "shape=gpu");
        check_sums(context, &mixed, "strategy=rank");
        check_sums(context, &large_blocks, "strategy=atomic");
        check_sums(context, &one_entry, "strategy=rank");
    }
    sumac_context_destroy(context);
    return tap_done();
}
