/* Systems for the tests of multigrid. */
#ifndef SUMAC_TESTS_MULTIGRID_FIXTURE_H
#define SUMAC_TESTS_MULTIGRID_FIXTURE_H

#include "solve/sample.h"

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

/* With a random right-hand side. */
sample system_create(const recipe *made_of);

/* The iterations from x = 0 of a solver that must converge. */
int64_t solve_with(const sample *system, sumac_solver *solver);

uint64_t checksum_of(const sumac_vector *vector);

void test_bits(void);
void test_cycle(void);
void test_failures(void);
void test_rates(void);

#endif
