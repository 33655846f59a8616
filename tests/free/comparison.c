#include "free/comparison.h"

#include <stdio.h>
#include <string.h>

enum { LOAD, PRODUCT, DIAGONAL, RESULTS };

static const double noise = 0.002;

static sumac_plan *start(const free_case *which, const char *kind, const char *shape)
{
    char options[200];
    (void)snprintf(options, sizeof options, "%s %s%s%s", kind,
                   which->options ? which->options : "tuning=off", shape ? " " : "",
                   shape ? shape : "");
    sumac_plan *const plan = make_plan(which->problem, options);
    if (which->stock) {
        stock_state state = random_state(which->stock, which->problem, noise);
        start_plan(plan, which->problem, state, noise);
        release_state(&state);
    }
    return plan;
}

/* Gives the results one after another, for free(). They are taken in a view that starts inside its
 * buffer, and over other values. */
static double *results_of(sumac_plan *plan, sumac_operator *op, size_t count)
{
    double *const results = allocate(RESULTS * count, sizeof *results);
    sumac_vector *all = NULL, *x = NULL, *y = NULL;
    require(sumac_operator_create_vector(op, "all", 3, &all));
    require(sumac_vector_randomize(all, 7, -1, 1));
    require(sumac_vector_view_columns(all, 1, 1, &x));
    require(sumac_vector_view_columns(all, 2, 1, &y));
    for (size_t k = 0; k < RESULTS; k++) {
        require(k == LOAD      ? sumac_plan_assemble(plan, NULL, y)
                : k == PRODUCT ? sumac_operator_apply(op, x, y)
                               : sumac_operator_diagonal(op, y));
        require(sumac_vector_read(y, results + k * count, (int64_t)count));
    }
    require(sumac_plan_wait(plan));
    sumac_vector_destroy(all);
    sumac_vector_destroy(x);
    sumac_vector_destroy(y);
    sumac_operator_destroy(op);
    sumac_plan_destroy(plan);
    return results;
}

static double *assembled_results(const free_case *which)
{
    sumac_plan *const plan = start(which, "matrix-free=no", NULL);
    sumac_matrix *matrix = NULL;
    sumac_operator *op = NULL;
    require(sumac_plan_create_matrix(plan, &matrix));
    require(sumac_plan_assemble(plan, matrix, NULL));
    require(sumac_operator_create_for_matrix(matrix, plan, &op));
    sumac_matrix_destroy(matrix);
    return results_of(plan, op, unknown_count(which->problem));
}

static double *free_results(const free_case *which, const char *shape)
{
    sumac_plan *const plan = start(which, "matrix-free=yes", shape);
    sumac_operator *op = NULL;
    require(sumac_operator_create_matrix_free(plan, &op));
    return results_of(plan, op, unknown_count(which->problem));
}

void check_against_matrix(free_case which)
{
    static const char *const names[RESULTS] = {"F", "K x", "the diagonal"};
    const size_t count = unknown_count(which.problem);
    const double tolerance = which.options && strstr(which.options, "single") ? 1e-5 : 1e-13;
    double *const expected = assembled_results(&which), *const found = free_results(&which, NULL);
    for (size_t k = 0; k < RESULTS; k++) {
        const double error = relative_error(found + k * count, expected + k * count, count);
        tap_ok(error <= tolerance, "%s: %s is off by %.1e", which.description, names[k], error);
    }
    for (const char *const *shape = which.shapes; shape && *shape; shape++) {
        double *const other = free_results(&which, *shape);
        tap_ok(memcmp((const void *)other, (const void *)found, RESULTS * count * sizeof *found) ==
                   0,
               "%s: the same bits with %s", which.description, *shape);
        free(other);
    }
    free(expected);
    free(found);
    sumac_problem_destroy(which.problem);
}
