/* Element code gives the bits of a serial loop, on random connectivities of every kind. */
#include "elements/fixture.h"

#include <math.h>
#include <string.h>

enum { MAX_BATCHES = 3 };

typedef enum batch_kind { CELLS, CELLS_WITH_COLUMNS, TRIPLETS } batch_kind;

/* `columns_each` is 0 for cells that add only to F. */
typedef struct batch {
    int64_t count;
    int32_t rows_each, columns_each;
    batch_kind kind;
} batch;

typedef struct recipe {
    const char *name;
    int64_t rows, columns;
    int32_t block_size;
    bool is_column_major;
    batch batches[MAX_BATCHES];
} recipe;

/* Dense, with a flag for each entry of the pattern. */
typedef struct reference {
    size_t rows, columns;
    double *matrix, *vector;
    bool *is_entry;
} reference;

/* K is filled by adding, through both of its names, and F reads it. */
static const char body[] =
    "for (int i = 0; i < K_ROWS; i++) {\n"
    "    F(i) += scale / (3 + (cell + i) % 11);\n"
    "    for (int j = 0; j < K_COLUMNS; j++) {\n"
    "        K(i, j) += scale * ((cell * 31 + i * 7 + j * 3) % 17 - 8);\n"
    "        K[by_column ? i + j * K_ROWS : i * K_COLUMNS + j] /= 1 + (cell + i * j) % 13;\n"
    "        F[i] -= K(i, j);\n"
    "    }\n"
    "}\n";

static double matrix_value(double scale, int64_t cell, int64_t i, int64_t j)
{
    return scale * (double)((cell * 31 + i * 7 + j * 3) % 17 - 8) /
           (double)(1 + (cell + i * j) % 13);
}

static int64_t *draw_indices(uint64_t *random, int64_t count, int64_t range)
{
    int64_t *const indices = allocate((size_t)count, sizeof *indices);
    for (int64_t k = 0; k < count; k++) {
        *random = *random * UINT64_C(6364136223846793005) + 1;
        indices[k] = (int64_t)(*random >> 33) % (range + range / 10) - range / 10;
    }
    return indices;
}

static void add_serially(const batch *own, int64_t size, const int64_t *rows,
                         const int64_t *columns, double scale, reference *sums)
{
    for (int64_t cell = 0; cell < own->count; cell++)
        for (int64_t i = 0; i < own->rows_each * size; i++) {
            const int64_t row = rows[cell * own->rows_each + i / size] * size + i % size;
            double load = scale / (double)(3 + (cell + i) % 11);
            for (int64_t j = 0; j < own->columns_each * size; j++) {
                const int64_t column =
                    columns[cell * own->columns_each + j / size] * size + j % size;
                load -= matrix_value(scale, cell, i, j);
                if (row < 0 || column < 0)
                    continue;
                const size_t entry = (size_t)row * sums->columns + (size_t)column;
                sums->matrix[entry] += matrix_value(scale, cell, i, j);
                sums->is_entry[entry] = true;
            }
            if (row >= 0 && own->kind != TRIPLETS)
                sums->vector[row] += load;
        }
}

static bool is_near(double value, double expected, double tolerance)
{
    return fabs(value - expected) <= tolerance;
}

static bool agrees(const host_system *system, const reference *sums, double tolerance)
{
    bool is_right = system->rows == sums->rows;
    int64_t entry = 0;
    for (size_t row = 0; is_right && row < sums->rows; row++) {
        is_right = is_near(system->vector[row], sums->vector[row], tolerance);
        for (size_t column = 0; is_right && column < sums->columns; column++) {
            if (!sums->is_entry[row * sums->columns + column])
                continue;
            is_right = entry < system->row_starts[row + 1] &&
                       system->columns[entry] == (int64_t)column &&
                       is_near(system->matrix[entry], sums->matrix[row * sums->columns + column],
                               tolerance);
            entry++;
        }
        is_right = is_right && entry == system->row_starts[row + 1];
    }
    return is_right;
}

static sumac_code *add_batch(const recipe *wanted, int32_t index, sumac_connectivity *connectivity,
                             reference *sums)
{
    const batch *const own = &wanted->batches[index];
    const double scale = 0.7 + index;
    uint64_t random = (uint64_t)index;
    int64_t *const rows = draw_indices(&random, own->count * own->rows_each, wanted->rows);
    int64_t *const columns =
        own->kind != CELLS ? draw_indices(&random, own->count * own->columns_each, wanted->columns)
                           : NULL;
    require(own->kind == TRIPLETS
                ? sumac_connectivity_add_triplets(connectivity, own->count, rows, columns)
                : sumac_connectivity_add_cells(connectivity, own->count, own->rows_each, rows,
                                               own->columns_each, columns));
    add_serially(own, wanted->block_size, rows, columns ? columns : rows, scale, sums);
    free(rows);
    free(columns);
    sumac_code *const code = make_code("sample", body);
    require(sumac_code_set_real(code, "scale", scale));
    require(sumac_code_set_integer(code, "by_column", wanted->is_column_major));
    return code;
}

static void check(const recipe *wanted, const char *options)
{
    reference sums = {.rows = (size_t)(wanted->rows * wanted->block_size),
                      .columns = (size_t)(wanted->columns * wanted->block_size)};
    sums.matrix = allocate(sums.rows * sums.columns, sizeof *sums.matrix);
    sums.is_entry = allocate(sums.rows * sums.columns, sizeof *sums.is_entry);
    sums.vector = allocate(sums.rows, sizeof *sums.vector);
    sumac_connectivity *connectivity = NULL;
    require(sumac_connectivity_create(test_context(), wanted->rows, wanted->columns,
                                      wanted->block_size, &connectivity));
    require(sumac_connectivity_set_value_order(
        connectivity, wanted->is_column_major ? SUMAC_COLUMN_MAJOR : SUMAC_ROW_MAJOR));
    sumac_code *codes[MAX_BATCHES] = {NULL};
    int32_t count = 0;
    for (; count < MAX_BATCHES && wanted->batches[count].rows_each > 0; count++)
        codes[count] = add_batch(wanted, count, connectivity, &sums);
    sumac_plan *plan = NULL;
    require(try_element_plan(connectivity, codes, count, options, &plan));
    sumac_connectivity_destroy(connectivity);
    for (int32_t k = 0; k < count; k++)
        sumac_code_destroy(codes[k]);

    /* The second assembly must replace the first. */
    sumac_matrix *matrix = NULL;
    sumac_vector *vector = NULL;
    require(sumac_plan_create_matrix(plan, &matrix));
    require(sumac_plan_create_vector(plan, &vector));
    require(sumac_plan_assemble(plan, matrix, vector));
    require(sumac_plan_assemble(plan, NULL, vector));
    require(sumac_plan_assemble(plan, matrix, NULL));
    require(sumac_plan_wait(plan));
    host_system system = copy_system(matrix, vector);
    const double tolerance = strstr(options, "single")   ? 1e-3
                             : strstr(options, "atomic") ? 1e-11
                                                         : 0;
    tap_ok(agrees(&system, &sums, tolerance), "%s, %s", wanted->name, options);
    release_system(&system);
    sumac_matrix_destroy(matrix);
    sumac_vector_destroy(vector);
    sumac_plan_destroy(plan);
    free(sums.matrix);
    free(sums.is_entry);
    free(sums.vector);
}

int main(void)
{
    static const recipe small = {"cells of 4", 300, 300, 1, .batches = {{900, 4, 4, CELLS}}};
    static const recipe medium = {"cells of 4 blocks of 3", 90, 90, 3,
                                  .batches = {{150, 4, 4, CELLS}}};
    static const recipe large = {"cells of 50 by 41, by column",    200, 170, 1, true,
                                 {{70, 50, 41, CELLS_WITH_COLUMNS}}};
    static const recipe mixed = {
        "loads, rectangular cells and triplets",
        120,
        50,
        2,
        true,
        {{40, 3, 0, CELLS}, {200, 2, 3, CELLS_WITH_COLUMNS}, {300, 1, 1, TRIPLETS}}};
    static const recipe heavy_mixed = {
        "triplets, then cells of 24 and of 5",
        150,
        150,
        1,
        false,
        {{99, 1, 1, TRIPLETS}, {130, 24, 24, CELLS}, {77, 5, 5, CELLS}}};
    static const recipe no_cells = {"no cells", 20, 20, 1, .batches = {{0, 4, 4, CELLS}}};
    static const recipe no_batches = {.name = "no batches", 20, 20, 1};
    check(&small, "numbering=sumac");
    check(&medium, "shape=gpu");
    check(&no_batches, "strategy=tiled");
    check(&small, "workset-size=100");
    check(&medium, "shape=gpu workset-size=40");
    if (!tap_is_full())
        return finish();

    check(&mixed, "workset-size=50 layout=csr");
    check(&large, "workset-size=70");
    check(&heavy_mixed, "workset-size=1 shape=gpu");
    check(&no_batches, "workset-size=7");
    static const char *const schedules[] = {"strategy=tiled", "strategy=rank", "strategy=globalnz",
                                            "strategy=atomic"};
    for (size_t k = 0; k < SMC_LENGTH(schedules); k++) {
        check(&small, schedules[k]);
        check(&large, schedules[k]);
    }
    check(&small, "shape=gpu");
    check(&small, "shape=cpu precision=single");
    check(&medium, "shape=cpu numbering=sumac");
    check(&medium, "shape=cpu layout=csr");
    check(&medium, "shape=gpu precision=single");
    check(&large, "shape=gpu");
    check(&mixed, "shape=cpu");
    check(&mixed, "shape=gpu numbering=sumac");
    check(&heavy_mixed, "shape=cpu");
    check(&heavy_mixed, "shape=gpu");
    check(&no_cells, "strategy=tiled");
    return finish();
}
