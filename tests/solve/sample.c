#include "solve/sample.h"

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

static void *allocate(int64_t count, size_t size)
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
    if (sscanf(*words, " %31[^=]=%95s%n", next->name, next->value, &length) != 2)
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

static void begin(sample *system)
{
    MUST(sumac_plan_create_matrix(system->plan, &system->matrix));
    MUST(sumac_plan_create_vector(system->plan, &system->b));
    MUST(sumac_plan_create_vector(system->plan, &system->x));
    MUST(sumac_operator_create_for_matrix(system->matrix, system->plan, &system->op));
}

sample sample_from_form(const char *form, int64_t divisions, const char *settings,
                        const char *options)
{
    sample system = {0};
    sumac_mesh *mesh = NULL;
    sumac_form *loaded = NULL;
    sumac_problem *problem = NULL;
    sumac_options *const chosen = sample_options(options);
    MUST(sumac_mesh_create_box(sample_context, SUMAC_CELL_TRI3, (int64_t[]){divisions, divisions},
                               &mesh));
    MUST(sumac_form_load(sample_context, form, &loaded));
    MUST(sumac_problem_create(mesh, loaded, &problem));
    for (setting next; read_setting(&settings, &next);)
        MUST(strcmp(next.name, "u") == 0 ? sumac_problem_fix(problem, "u", next.value, "xmin")
                                         : sumac_problem_set(problem, next.name, next.value, NULL));
    MUST(sumac_plan_create(problem, chosen, &system.plan));
    begin(&system);
    MUST(sumac_plan_assemble(system.plan, system.matrix, system.b));
    MUST(sumac_plan_wait(system.plan));
    sumac_options_destroy(chosen);
    sumac_problem_destroy(problem);
    sumac_form_destroy(loaded);
    sumac_mesh_destroy(mesh);
    return system;
}

sample sample_tridiagonal(int64_t size, double below, double diagonal, double above,
                          const char *options)
{
    const double band[] = {below, diagonal, above};
    int64_t *const rows = allocate(3 * size, sizeof *rows), *const columns =
                                                                allocate(3 * size, sizeof *columns);
    double *const values = allocate(3 * size, sizeof *values);
    int64_t count = 0;
    for (int64_t i = 0; i < size; i++)
        for (int64_t j = i > 0 ? i - 1 : 0; j <= i + 1 && j < size; j++) {
            rows[count] = i;
            columns[count] = j;
            values[count++] = band[j - i + 1];
        }
    sample system = {0};
    sumac_connectivity *connectivity = NULL;
    sumac_options *const chosen = sample_options(options);
    MUST(sumac_connectivity_create(sample_context, size, size, 1, &connectivity));
    MUST(sumac_connectivity_add_triplets(connectivity, count, rows, columns));
    MUST(sumac_plan_create_sum(connectivity, chosen, &system.plan));
    begin(&system);
    MUST(sumac_plan_sum_matrix(system.plan, values, count, SUMAC_REPLACE, system.matrix));
    MUST(sumac_vector_randomize(system.b, 7, -1, 1));
    sumac_options_destroy(chosen);
    sumac_connectivity_destroy(connectivity);
    free(values);
    free(columns);
    free(rows);
    return system;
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
    double *const values = allocate(count, sizeof *values);
    MUST(sumac_vector_read(vector, values, count));
    return values;
}

double sample_residual(const sample *system)
{
    const int64_t size = sumac_vector_size(system->b),
                  count = sumac_matrix_entry_count(system->matrix);
    int64_t *const starts = allocate(size + 1, sizeof *starts), *const columns = allocate(
                                                                    count, sizeof *columns);
    double *const values = allocate(count, sizeof *values);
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
