/* Times the matrix products, as shares of the device's copy bandwidth in the same run.
 *
 *   matrix_product N [OPTION=VALUE]...
 *
 * The matrices are Poisson's and elasticity's on a cube of N x N x N hex8 cells, or of the tet4
 * cells that divide them. The options are a plan's, such as numbering=sumac or layout=csr. A
 * product is taken to move the matrix and each vector once; the transpose's larger index is not
 * counted. Choose N so that the matrices are far larger than the device's cache. */
#include "measure.h"

#include <math.h>

enum { ROUNDS = 5, CALLS = 10, SEVERAL = 4 };

typedef enum operation { COPY, SCALE, MULTIPLY, MULTIPLY_TRANSPOSED } operation;

typedef struct operands {
    sumac_matrix *matrix, *spare;
    sumac_vector *x, *y;
} operands;

static double least_seconds(operation timed, const operands *on)
{
    double least = HUGE_VAL;
    for (int round = 0; round < ROUNDS; round++) {
        const double start = fenced_clock();
        for (int call = 0; call < CALLS; call++)
            must(timed == COPY    ? sumac_matrix_assign(on->spare, on->matrix)
                 : timed == SCALE ? sumac_matrix_scale(on->spare, -1)
                 : timed == MULTIPLY
                     ? sumac_matrix_multiply(on->matrix, 1, on->x, 0, on->y)
                     : sumac_matrix_multiply_transposed(on->matrix, 1, on->x, 0, on->y));
        const double seconds = (fenced_clock() - start) / CALLS;
        least = seconds < least ? seconds : least;
    }
    return least;
}

static void report(sumac_matrix *matrix, const char *name)
{
    operands on = {.matrix = matrix};
    int32_t block = 1;
    sumac_precision precision = SUMAC_PRECISION_DOUBLE;
    must(sumac_matrix_format(matrix, NULL, &block, &precision));
    must(sumac_matrix_duplicate(matrix, &on.spare));
    const double real = precision == SUMAC_PRECISION_DOUBLE ? 8 : 4;
    const double rows = (double)sumac_matrix_row_count(matrix);
    const double entries = (double)sumac_matrix_entry_count(matrix);
    /* A CPU's driver may copy with one thread, where a kernel that does as much has them all. */
    const double copy = least_seconds(COPY, &on), scale = least_seconds(SCALE, &on);
    const double bandwidth = 2 * real * entries / (copy < scale ? copy : scale);
    printf("%-16s %10.0f %9.1f", name, entries, 1e-9 * bandwidth);
    for (int column = 0; column < 3; column++) {
        const int32_t vectors = column == 2 ? SEVERAL : 1;
        must(sumac_matrix_create_domain_vector(matrix, "x", vectors, &on.x));
        must(sumac_matrix_create_range_vector(matrix, "y", vectors, &on.y));
        must(sumac_vector_randomize(on.x, 1, -1, 1));
        const double seconds = least_seconds(column == 1 ? MULTIPLY_TRANSPOSED : MULTIPLY, &on);
        const double bytes =
            entries * (real + 4.0 / block / block) + rows * (8.0 / block + 2 * real * vectors);
        printf(" %9.3f %4.0f %%", 1e3 * seconds, 100 * bytes / seconds / bandwidth);
        sumac_vector_destroy(on.x);
        sumac_vector_destroy(on.y);
    }
    printf("\n");
    sumac_matrix_destroy(on.spare);
}

static void run_case(sumac_mesh *mesh, const char *physics, const sumac_options *options,
                     const char *name)
{
    sumac_form *form = NULL;
    sumac_problem *problem = NULL;
    sumac_plan *plan = NULL;
    sumac_matrix *matrix = NULL;
    must(sumac_form_load(context, physics, &form));
    must(sumac_problem_create(mesh, form, &problem));
    if (strcmp(physics, "elasticity") == 0) {
        must(sumac_problem_set(problem, "E", "1", NULL));
        must(sumac_problem_set(problem, "nu", "0.3", NULL));
    }
    must(sumac_plan_create(problem, options, &plan));
    must(sumac_plan_create_matrix(plan, &matrix));
    must(sumac_plan_assemble(plan, matrix, NULL));
    must(sumac_plan_wait(plan));
    sumac_plan_destroy(plan);
    report(matrix, name);
    sumac_matrix_destroy(matrix);
    sumac_problem_destroy(problem);
    sumac_form_destroy(form);
}

int main(int count, char **words)
{
    const int64_t n = count > 1 ? strtol(words[1], NULL, 10) : 0;
    if (n < 1)
        die("usage: matrix_product N [OPTION=VALUE]...");
    must(sumac_context_create(&context));
    must(sumac_context_open_device(context, NULL));
    sumac_options *const options = options_from(count - 2, words + 2);
    printf("%s\n%-16s %10s %9s %16s %16s %16s\n", sumac_context_device_name(context), "matrix",
           "entries", "copy GB/s", "A x, ms", "transposed", "4 vectors");
    for (int is_hex = 0; is_hex < 2; is_hex++) {
        sumac_mesh *mesh = NULL;
        must(sumac_mesh_create_box(context, is_hex ? SUMAC_CELL_HEX8 : SUMAC_CELL_TET4,
                                   (int64_t[]){n, n, n}, &mesh));
        run_case(mesh, "poisson", options, is_hex ? "hex8 Poisson" : "tet4 Poisson");
        run_case(mesh, "elasticity", options, is_hex ? "hex8 elasticity" : "tet4 elasticity");
        sumac_mesh_destroy(mesh);
    }
    sumac_options_destroy(options);
    sumac_context_destroy(context);
    return 0;
}
