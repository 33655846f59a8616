/* Small systems for the tests of solvers. */
#ifndef SUMAC_TESTS_SOLVE_SAMPLE_H
#define SUMAC_TESTS_SOLVE_SAMPLE_H

#include "support/tap.h"

extern sumac_context *sample_context;
#define MUST(call) tap_require((call), sample_context)

void sample_open(void);

/* Closes the context, and gives main() its result. */
int sample_done(void);

/* Whether the build has SuperLU. If not, skips the test of that description. */
bool sample_has_direct(const char *description);

/* Zeroed, and never NULL. */
void *sample_allocate(int64_t count, size_t size);

/* From words such as "solver=cg rtol=1e-6", or NULL. */
sumac_options *sample_options(const char *words);

typedef struct sample {
    sumac_plan *plan;
    sumac_matrix *matrix;
    sumac_operator *op;
    sumac_vector *b, *x;
} sample;

/* Takes over the plan, and assembles nothing. */
sample sample_of_plan(sumac_plan *plan);

/* `settings` are words such as "k=2"; the one for u fixes it on xmin. */
void sample_set(sumac_problem *problem, const char *settings);

/* A form on the unit square. A memory limit holds only for the plan. */
sumac_problem *sample_problem(const char *form, int64_t divisions, const char *settings);
sample sample_from_form(const char *form, int64_t divisions, const char *settings,
                        const char *options);

/* Matrices with no form behind them, and a random right-hand side. The first stores only those of
 * `entries`, by rows, that are not zero. */
sample sample_dense(int64_t size, const double *entries);
sample sample_tridiagonal(int64_t size, double below, double diagonal, double above);

/* On a square grid. The stencil has the weights to the south, west, centre, east and north. */
sample sample_stencil(int64_t side, const double stencil[5]);
void sample_destroy(sample *system);

sumac_solver *sample_solver(const sample *system, const char *options);

/* From x = 0. */
sumac_status sample_solve(const sample *system, sumac_solver *solver);

/* The iterations of a solver that must converge. */
int64_t sample_iterations(const sample *system, const char *options);

/* |b - A x| / |b|, worked out on the host. */
double sample_residual(const sample *system);

/* The entries, which the caller frees. */
double *sample_read(const sumac_vector *vector);

#endif
