/* Times K x and the diagonal without a matrix, beside the assembled product, and gives the device
 * memory of each: the plan's and the matrix's.
 *
 *   matrix_free FORM N ORDERS [OPTION=VALUE]...
 *
 * The mesh is a cube of hex8 cells, held on one side, with about N intervals between nodes along an
 * edge at every order. FORM is poisson, elasticity or neohookean, and ORDERS a list of digits such
 * as 1234. Choose N so that the matrices are far larger than the device's cache. */
#include "measure.h"

#include <math.h>

enum { ROUNDS = 5, CALLS = 4 };

/* With no x, it times the diagonal. */
static double least_milliseconds(sumac_operator *op, const sumac_vector *x, sumac_vector *y)
{
    double least = HUGE_VAL;
    for (int round = 0; round < ROUNDS; round++) {
        const double start = fenced_clock();
        for (int call = 0; call < CALLS; call++)
            must(x ? sumac_operator_apply(op, x, y) : sumac_operator_diagonal(op, y));
        least = fmin(least, (fenced_clock() - start) / CALLS);
    }
    return 1e3 * least;
}

/* Prints the time and the memory, and gives the norm of K x. */
static double run_operator(const sumac_problem *problem, sumac_options *options, bool is_free)
{
    sumac_plan *plan = NULL;
    sumac_matrix *matrix = NULL;
    sumac_operator *op = NULL;
    sumac_vector *x = NULL, *y = NULL;
    double norm = 0;
    must(sumac_options_set(options, "matrix-free", is_free ? "yes" : "no"));
    const int64_t before = sumac_context_counter(context, SUMAC_COUNTER_HELD_BYTES);
    must(sumac_plan_create(problem, options, &plan));
    const int64_t plan_bytes = sumac_context_counter(context, SUMAC_COUNTER_HELD_BYTES) - before;
    if (is_free) {
        must(sumac_operator_create_matrix_free(plan, &op));
    } else {
        must(sumac_plan_create_matrix(plan, &matrix));
        must(sumac_plan_assemble(plan, matrix, NULL));
        must(sumac_operator_create_for_matrix(matrix, plan, &op));
    }
    must(sumac_operator_create_vector(op, "x", 1, &x));
    must(sumac_operator_create_vector(op, "y", 1, &y));
    must(sumac_vector_randomize(x, 1, -1, 1));
    printf(" %9.2f", least_milliseconds(op, x, y));
    must(sumac_vector_norm(y, SUMAC_NORM_2, &norm, 1));
    if (is_free)
        printf(" %9.2f", least_milliseconds(op, NULL, y));
    must(sumac_plan_wait(plan));
    sumac_vector_destroy(x);
    sumac_vector_destroy(y);
    printf(" %8.1f", 1e-6 * (double)plan_bytes);
    if (!is_free)
        printf(" %8.1f", 1e-6 * (double)(sumac_context_counter(context, SUMAC_COUNTER_HELD_BYTES) -
                                         before - plan_bytes));
    sumac_operator_destroy(op);
    sumac_matrix_destroy(matrix);
    sumac_plan_destroy(plan);
    return norm;
}

static void run_order(sumac_form *form, const char *physics, int64_t intervals, int32_t order,
                      sumac_options *options)
{
    const int64_t n = (intervals + order - 1) / order;
    sumac_mesh *mesh = NULL;
    sumac_problem *problem = NULL;
    must(sumac_mesh_create_box(context, SUMAC_CELL_HEX8, (int64_t[]){n, n, n}, &mesh));
    must(sumac_problem_create_with(mesh, form, order, 0, &problem));
    if (strcmp(physics, "poisson") != 0) {
        must(sumac_problem_set(problem, "E", "1", NULL));
        must(sumac_problem_set(problem, "nu", "0.3", NULL));
    }
    if (strcmp(physics, "neohookean") == 0)
        must(sumac_problem_set_state(problem, "u", "0.1*[x*y, x*z, x*x]"));
    must(sumac_problem_fix(problem, "u", "0", "xmin"));
    printf("%5d %9.0f", (int)order, (double)sumac_problem_unknown_count(problem));
    const double norm = run_operator(problem, options, true);
    if (!(fabs(run_operator(problem, options, false) - norm) <= 1e-4 * norm))
        die("the two products differ");
    printf("\n");
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
}

int main(int count, char **words)
{
    const int64_t n = count > 3 ? strtol(words[2], NULL, 10) : 0;
    sumac_form *form = NULL;
    if (n < 1 || words[3][strspn(words[3], "1234")])
        die("usage: matrix_free FORM N ORDERS [OPTION=VALUE]...");
    must(sumac_context_create(&context));
    must(sumac_context_open_device(context, NULL));
    must(sumac_form_load(context, words[1], &form));
    sumac_options *const options = options_from(count - 4, words + 4);
    printf("%s, %s\n%15s %28s %27s\n%5s %9s %9s %9s %8s %9s %8s %8s\n", words[1],
           sumac_context_device_name(context), "", "without a matrix", "assembled", "order",
           "unknowns", "K x, ms", "diagonal", "MB", "K x, ms", "plan, MB", "K, MB");
    for (const char *order = words[3]; *order; order++)
        run_order(form, words[1], n, *order - '0', options);
    sumac_options_destroy(options);
    sumac_form_destroy(form);
    sumac_context_destroy(context);
    return 0;
}
