/* The bandwidth of loops, reductions and scans, as a share of a device-to-device copy's in the same
 * run.
 *
 *   loops [ELEMENTS] */
#include "measure.h"

enum { REPEATS = 7, COLUMNS = 1000, NO_REDUCTION = -1, OPERATOR = -2 };

typedef struct trial {
    const char *name, *body;
    int passes; /* over an array, that any method must make */
    int reduction;
    int rank; /* 0 for a team a row */
    const char *scan;
} trial;

static const trial trials[] = {
    {"copy", "y(i) = x(i);", 2, NO_REDUCTION, 1, NULL},
    {"axpy", "y(i) += 2 * x(i);", 3, NO_REDUCTION, 1, NULL},
    {"copy, rank 2", "y(i, j) = x(i, j);", 2, NO_REDUCTION, 2, NULL},
    {"exact sum", "r = x(i);", 1, SUMAC_REDUCE_SUM, 1, NULL},
    {"exact dot product", "r = x(i) * y(i);", 2, SUMAC_REDUCE_SUM, 1, NULL},
    {"maximum", "r = x(i);", 1, SUMAC_REDUCE_MAX, 1, NULL},
    {"maximum and location", "r = x(i);", 1, SUMAC_REDUCE_MAX_LOCATION, 1, NULL},
    {"operator", "r = x(i);", 1, OPERATOR, 1, NULL},
    {"scan", "r = x(i);", 2, SUMAC_REDUCE_SUM, 1, "y(i) = r;"},
    {"row sums by teams",
     "real own = 0;\n"
     "for (long j = team_rank; j < sumac_extent(x, 1); j += team_size) own += x(league_rank, j);\n"
     "own = sumac_team_sum(own);\n"
     "if (team_rank == 0) y(league_rank, 0) = own;",
     1, NO_REDUCTION, 0, NULL},
};

/* Of the loop or, without one, of the driver's copy. */
static double least_seconds(sumac_loop *loop, sumac_array *x, sumac_array *y)
{
    double least = 1e30;
    for (int k = 0; k < REPEATS; k++) {
        const double start = fenced_clock();
        must(loop ? sumac_loop_run(loop) : sumac_array_copy(y, x));
        const double seconds = fenced_clock() - start;
        least = seconds < least ? seconds : least;
    }
    return least;
}

static sumac_loop *make_loop(const char *body, sumac_array *x, sumac_array *y)
{
    sumac_code *code = NULL;
    sumac_loop *loop = NULL;
    const int64_t ends[] = {sumac_array_extent(x, 0), COLUMNS};
    must(sumac_code_create(context, "trial", body, &code));
    must(sumac_code_set_array(code, "x", x));
    must(sumac_code_set_array(code, "y", y));
    must(sumac_loop_create(code, &loop));
    must(sumac_loop_set_range(loop, sumac_array_rank(x), NULL, ends));
    if (sumac_array_type(x) == SUMAC_FLOAT32)
        must(sumac_loop_set_precision(loop, SUMAC_PRECISION_SINGLE));
    sumac_code_destroy(code);
    return loop;
}

static void run_trial(const trial *t, sumac_type type, int64_t rows)
{
    const int32_t rank = t->rank == 1 ? 1 : 2;
    const int64_t extents[] = {rank == 1 ? rows * COLUMNS : rows, COLUMNS}, zero = 0;
    sumac_array *x = NULL, *y = NULL;
    must(sumac_array_create(context, "x", type, rank, extents, SUMAC_ROW_MAJOR, &x));
    must(sumac_array_create(context, "y", type, rank, extents, SUMAC_ROW_MAJOR, &y));
    sumac_loop *loop = make_loop(
        rank == 1 ? "x(i) = (int)(i * 2654435761u) / (real)3e9;" : "x(i, j) = i + j;", x, y);
    must(sumac_loop_run(loop));
    sumac_loop_destroy(loop);
    const double copy = least_seconds(NULL, x, y);

    loop = make_loop(t->body, x, y);
    if (t->rank == 0)
        must(sumac_loop_set_teams(loop, rows, 0));
    if (t->reduction == OPERATOR)
        must(sumac_loop_add_operator(loop, "r", "left += right;", type, &zero, 1));
    else if (t->reduction != NO_REDUCTION)
        must(sumac_loop_add_reduction(loop, "r", (sumac_reduction)t->reduction, type, 1));
    if (t->scan)
        must(sumac_loop_set_scan(loop, SUMAC_SCAN_EXCLUSIVE, t->scan));
    const double seconds = least_seconds(loop, x, y);
    const double bytes = (double)rows * COLUMNS * (type == SUMAC_FLOAT64 ? 8 : 4);
    printf("%-22s %-7s %9.3f ms %8.1f GB/s %5.0f %% of a copy\n", t->name,
           type == SUMAC_FLOAT64 ? "double" : "float", 1e3 * seconds,
           1e-9 * t->passes * bytes / seconds, 50 * t->passes * copy / seconds);
    sumac_loop_destroy(loop);
    sumac_array_destroy(x);
    sumac_array_destroy(y);
}

int main(int argc, char **argv)
{
    const int64_t rows = (argc > 1 ? strtoll(argv[1], NULL, 10) : 100000000) / COLUMNS;
    if (argc > 2 || rows < 1)
        die("usage: loops [ELEMENTS (1000 or more)]");
    must(sumac_context_create(&context));
    must(sumac_context_open_device(context, NULL));
    printf("%s, %lld elements\n", sumac_context_device_name(context), (long long)rows * COLUMNS);
    for (sumac_type type = SUMAC_FLOAT64; type <= SUMAC_FLOAT32; type++)
        for (size_t k = 0; k < sizeof trials / sizeof *trials; k++)
            run_trial(&trials[k], type, rows);
    sumac_context_destroy(context);
    return EXIT_SUCCESS;
}
