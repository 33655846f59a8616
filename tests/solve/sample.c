#include "solve/sample.h"

#include "solve/preconditioner.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

sumac_context *sample_context;

void sample_open(void)
{
    tap_require(sumac_context_create(&sample_context), NULL);
    MUST(sumac_context_open_device(sample_context, NULL));
}

int sample_done(void)
{
    sumac_context_destroy(sample_context);
    return tap_done();
}

bool sample_has_direct(const char *description)
{
    const bool has_direct = smc_has_preconditioner(SMC_PRECONDITIONER_DIRECT);
    if (!has_direct)
        tap_skip("built without SuperLU", "%s", description);
    return has_direct;
}

void *sample_allocate(int64_t count, size_t size)
{
    void *const memory = calloc((size_t)count + 1, size);
    if (!memory)
        abort();
    return memory;
}

typedef struct setting {
    char name[32], value[96];
} setting;

static bool read_setting(const char **words, setting *next)
{
    int length = 0;
    if (!*words || sscanf(*words, " %31[^=]=%95s%n", next->name, next->value, &length) != 2)
        return false;
    *words += length;
    return true;
}

sumac_options *sample_options(const char *words)
{
    sumac_options *options = NULL;
    MUST(sumac_options_create(sample_context, &options));
    for (setting next; read_setting(&words, &next);)
        MUST(sumac_options_set(options, next.name, next.value));
    return options;
}

sample sample_of_plan(sumac_plan *plan)
{
    sample system = {.plan = plan};
    MUST(sumac_plan_create_matrix(plan, &system.matrix));
    MUST(sumac_plan_create_vector(plan, &system.b));
    MUST(sumac_plan_create_vector(plan, &system.x));
    MUST(sumac_operator_create_for_matrix(system.matrix, plan, &system.op));
    return system;
}

void sample_set(sumac_problem *problem, const char *settings)
{
    for (setting next; read_setting(&settings, &next);)
        MUST(strcmp(next.name, "u") == 0 ? sumac_problem_fix(problem, "u", next.value, "xmin")
                                         : sumac_problem_set(problem, next.name, next.value, NULL));
}

sumac_problem *sample_problem(const char *form, int64_t divisions, const char *settings)
{
    sumac_mesh *mesh = NULL;
    sumac_form *loaded = NULL;
    sumac_problem *problem = NULL;
    MUST(sumac_mesh_create_box(sample_context, SUMAC_CELL_TRI3, (int64_t[]){divisions, divisions},
                               &mesh));
    MUST(sumac_form_load(sample_context, form, &loaded));
    MUST(sumac_problem_create(mesh, loaded, &problem));
    sample_set(problem, settings);
    sumac_form_destroy(loaded);
    sumac_mesh_destroy(mesh);
    return problem;
}

sample sample_from_form(const char *form, int64_t divisions, const char *settings,
                        const char *options)
{
    sumac_plan *plan = NULL;
    sumac_problem *const problem = sample_problem(form, divisions, settings);
    sumac_options *const chosen = sample_options(options);
    MUST(sumac_plan_create(problem, chosen, &plan));
    MUST(sumac_context_set_memory_limit(sample_context, 0));
    const sample system = sample_of_plan(plan);
    MUST(sumac_plan_assemble(system.plan, system.matrix, system.b));
    MUST(sumac_plan_wait(system.plan));
    sumac_options_destroy(chosen);
    sumac_problem_destroy(problem);
    return system;
}

typedef struct triplets {
    int64_t count, *rows, *columns;
    double *values;
} triplets;

static triplets reserve(int64_t most)
{
    return (triplets){0, sample_allocate(most, sizeof(int64_t)),
                      sample_allocate(most, sizeof(int64_t)),
                      sample_allocate(most, sizeof(double))};
}

static void add(triplets *list, int64_t row, int64_t column, double value)
{
    list->rows[list->count] = row;
    list->columns[list->count] = column;
    list->values[list->count++] = value;
}

/* Frees the list. */
static sample sum(int64_t size, triplets list)
{
    sumac_plan *plan = NULL;
    sumac_connectivity *connectivity = NULL;
    MUST(sumac_connectivity_create(sample_context, size, size, 1, &connectivity));
    MUST(sumac_connectivity_add_triplets(connectivity, list.count, list.rows, list.columns));
    MUST(sumac_plan_create_sum(connectivity, NULL, &plan));
    const sample system = sample_of_plan(plan);
    MUST(sumac_plan_sum_matrix(system.plan, list.values, list.count, SUMAC_REPLACE, system.matrix));
    MUST(sumac_vector_randomize(system.b, 7, -1, 1));
    sumac_connectivity_destroy(connectivity);
    free(list.values);
    free(list.columns);
    free(list.rows);
    return system;
}

sample sample_dense(int64_t size, const double *entries)
{
    triplets list = reserve(size * size);
    for (int64_t k = 0; k < size * size; k++)
        if (entries[k] != 0)
            add(&list, k / size, k % size, entries[k]);
    return sum(size, list);
}

sample sample_tridiagonal(int64_t size, double below, double diagonal, double above)
{
    const double band[] = {below, diagonal, above};
    triplets list = reserve(3 * size);
    for (int64_t i = 0; i < size; i++)
        for (int64_t j = i > 0 ? i - 1 : 0; j <= i + 1 && j < size; j++)
            add(&list, i, j, band[j - i + 1]);
    return sum(size, list);
}

sample sample_stencil(int64_t side, const double stencil[5])
{
    static const int steps[5][2] = {{0, -1}, {-1, 0}, {0, 0}, {1, 0}, {0, 1}};
    triplets list = reserve(5 * side * side);
    for (int64_t row = 0; row < side * side; row++)
        for (size_t k = 0; k < 5; k++) {
            const int64_t x = row % side + steps[k][0], y = row / side + steps[k][1];
            if (x >= 0 && x < side && y >= 0 && y < side)
                add(&list, row, y * side + x, stencil[k]);
        }
    return sum(side * side, list);
}

void sample_destroy(sample *system)
{
    sumac_plan_destroy(system->plan);
    sumac_matrix_destroy(system->matrix);
    sumac_operator_destroy(system->op);
    sumac_vector_destroy(system->b);
    sumac_vector_destroy(system->x);
}

sumac_solver *sample_solver(const sample *system, const char *options)
{
    sumac_solver *solver = NULL;
    sumac_options *const chosen = sample_options(options);
    MUST(sumac_solver_create(system->op, chosen, &solver));
    sumac_options_destroy(chosen);
    return solver;
}

sumac_status sample_solve(const sample *system, sumac_solver *solver)
{
    MUST(sumac_vector_fill(system->x, 0));
    return sumac_solver_solve(solver, system->b, system->x);
}

int64_t sample_iterations(const sample *system, const char *options)
{
    sumac_solver *const solver = sample_solver(system, options);
    MUST(sample_solve(system, solver));
    const int64_t iterations = sumac_solver_iterations(solver);
    sumac_solver_destroy(solver);
    return iterations;
}

double *sample_read(const sumac_vector *vector)
{
    const int64_t count = sumac_vector_size(vector) * sumac_vector_column_count(vector);
    double *const values = sample_allocate(count, sizeof *values);
    MUST(sumac_vector_read(vector, values, count));
    return values;
}

double sample_residual(const sample *system)
{
    const int64_t size = sumac_vector_size(system->b),
                  count = sumac_matrix_entry_count(system->matrix);
    int64_t *const starts = sample_allocate(size + 1, sizeof *starts), *const columns =
                                                                           sample_allocate(
                                                                               count,
                                                                               sizeof *columns);
    double *const values = sample_allocate(count, sizeof *values);
    double *const b = sample_read(system->b), *const x = sample_read(system->x);
    MUST(sumac_matrix_copy_csr(system->matrix, starts, size + 1, columns, values, count));
    double residual = 0, reference = 0;
    for (int64_t i = 0; i < size; i++) {
        double left = b[i];
        for (int64_t k = starts[i]; k < starts[i + 1]; k++)
            left -= values[k] * x[columns[k]];
        residual = hypot(residual, left);
        reference = hypot(reference, b[i]);
    }
    free(x);
    free(b);
    free(values);
    free(columns);
    free(starts);
    return residual / reference;
}
