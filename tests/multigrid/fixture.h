/* Systems for the tests of multigrid. */
#ifndef SUMAC_TESTS_MULTIGRID_FIXTURE_H
#define SUMAC_TESTS_MULTIGRID_FIXTURE_H

#include "support/tap.h"

extern sumac_context *shared_context;
#define MUST(call) tap_require((call), shared_context)

/* A form on a box. What is left out is the default. */
typedef struct recipe {
    const char *form;
    sumac_cell_type type;
    int64_t divisions[3];
    const char *held;     /* the group where u is 0, if any */
    const char *settings; /* words such as "k=2" */
    const char *options;  /* likewise, for the plan */
    int32_t order;
    double length;    /* of the box along x, in place of 1 */
    bool is_periodic; /* along y */
} recipe;

typedef struct linear_system {
    sumac_plan *plan;
    sumac_matrix *matrix;
    sumac_operator *op;
    sumac_vector *b, *x; /* b is random */
} linear_system;

linear_system system_create(const recipe *made_of);

/* From a matrix of `side` by `side` unknowns on a square grid, with no form behind it. The stencil
 * has the weights to the south, west, centre, east and north. */
linear_system system_of_stencil(int64_t side, const double stencil[5]);
void system_destroy(linear_system *system);

/* From words such as "solver=cg rtol=1e-6", or NULL. */
sumac_options *options_of(const char *words);
sumac_solver *solver_of(const linear_system *system, const char *options);

/* From x = 0, with a solver that must converge. Both give the iterations. */
int64_t solve_with(const linear_system *system, sumac_solver *solver);
int64_t solve_once(const linear_system *system, const char *options);

uint64_t checksum_of(const sumac_vector *vector);

void test_bits(void);
void test_cycle(void);
void test_failures(void);
void test_rates(void);

#endif
