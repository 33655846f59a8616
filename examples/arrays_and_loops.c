/* Device arrays and parallel loops, with no mesh: a grid is filled on the host, and the device
 * finds its second differences, their sum and the place of the largest.
 *
 * For u = i^3 + j^2 the five-point stencil gives just 6 i + 2. */
#include <stdio.h>
#include <stdlib.h>
#include <sumac.h>

enum { ROWS = 40, COLUMNS = 30 };

static const char stencil[] =
    "const real d = u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1) - 4 * u(i, j);\n"
    "differences(i, j) = d;\n"
    "total += d;\n"
    "peak = d;\n";

static sumac_context *context;

static void check(sumac_status status)
{
    if (status != SUMAC_OK) {
        (void)fprintf(stderr, "%s\n", sumac_context_message(context));
        exit(EXIT_FAILURE);
    }
}

static sumac_array *create_grid(const char *label)
{
    const int64_t extents[] = {ROWS, COLUMNS};
    sumac_array *grid;
    check(sumac_array_create(context, label, SUMAC_FLOAT64, 2, extents, SUMAC_ROW_MAJOR, &grid));
    return grid;
}

/* On a device that shares the host's memory, the mirror is the array and the copy moves nothing. */
static void fill_on_host(sumac_array *u)
{
    sumac_array *mirror;
    check(sumac_array_create_mirror(u, &mirror));
    check(sumac_context_fence(context));
    double(*values)[COLUMNS] = sumac_array_data(mirror);
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++)
            values[i][j] = i * i * i + j * j;
    check(sumac_array_copy(u, mirror));
    sumac_array_destroy(mirror);
}

static int run_stencil(sumac_array *u, sumac_array *differences)
{
    const int64_t begins[] = {1, 1}, ends[] = {ROWS - 1, COLUMNS - 1};
    sumac_code *code;
    sumac_loop *loop;
    check(sumac_code_create(context, "stencil", stencil, &code));
    check(sumac_code_set_array(code, "u", u));
    check(sumac_code_set_array(code, "differences", differences));
    check(sumac_loop_create(code, &loop));
    check(sumac_loop_set_range(loop, 2, begins, ends));
    check(sumac_loop_add_reduction(loop, "total", SUMAC_REDUCE_SUM, SUMAC_FLOAT64, 1));
    check(sumac_loop_add_reduction(loop, "peak", SUMAC_REDUCE_MAX_LOCATION, SUMAC_FLOAT64, 1));
    check(sumac_loop_run(loop));

    double total;
    int64_t place[2];
    check(sumac_loop_read(loop, "total", &total, 1));
    check(sumac_loop_read_location(loop, "peak", place, 2));
    printf("the differences sum to %g, and are largest in row %d\n", total, (int)place[0]);
    sumac_loop_destroy(loop);
    sumac_code_destroy(code);
    return total == (3 * ROWS - 1) * (ROWS - 2) * (COLUMNS - 2) && place[0] == ROWS - 2;
}

/* A slice shares its array's memory. The step of 0 drops a dimension, and leaves one column. */
static int check_column(const sumac_array *differences)
{
    const int64_t begins[] = {1, 5}, ends[] = {ROWS - 1, 6}, steps[] = {1, 0};
    sumac_array *column;
    double values[ROWS - 2];
    check(sumac_array_slice(differences, begins, ends, steps, &column));
    check(sumac_array_read(column, values, ROWS - 2));
    sumac_array_destroy(column);
    int is_right = 1;
    for (int i = 1; i < ROWS - 1; i++)
        is_right &= values[i - 1] == 6 * i + 2;
    return is_right;
}

int main(void)
{
    check(sumac_context_create(&context));
    sumac_array *u = create_grid("u"), *differences = create_grid("differences");
    fill_on_host(u);
    const int is_right = run_stencil(u, differences) && check_column(differences);
    sumac_array_destroy(differences);
    sumac_array_destroy(u);
    sumac_context_destroy(context);
    return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
