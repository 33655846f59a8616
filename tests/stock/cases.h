/* Every stock form in two and three dimensions, with all its terms in play and a seeded random
 * state that is admissible and away from kinks. */
#ifndef SUMAC_TESTS_STOCK_CASES_H
#define SUMAC_TESTS_STOCK_CASES_H

#include "stock/fixture.h"

typedef enum stock_kind {
    STOCK_LINEAR,
    STOCK_QUADRATIC, /* central differences of these are exact too */
    STOCK_NONLINEAR,
    STOCK_GAS, /* nonlinear, and about a flow instead of about zero */
} stock_kind;

typedef struct stock_case {
    const char *form;
    stock_kind kind;
    sumac_cell_type type;
    const char *data; /* for give() */
    bool is_quick;
} stock_case;

extern const stock_case stock_cases[];
extern const size_t stock_case_count;

/* Destroys the mesh. The problem has a state, for start_plan() to replace. */
sumac_problem *case_problem(const stock_case *which, sumac_mesh *mesh);

/* Numbers between -size and size, the same on every host; for free(). */
double *random_values(size_t count, double size, uint64_t seed);

typedef struct stock_state {
    double *values, *rates;
} stock_state;

/* The fields vary at random by up to `noise`, which must be well below the nodes' spacing. */
stock_state random_state(const stock_case *which, const sumac_problem *problem, double noise);
void release_state(stock_state *state);

/* The weight of the rates in the K of start_plan(); that of the fields is 1. */
#define RATE_WEIGHT 0.75

/* Accepts a larger random step if the form has a history, and then sets the state. */
void start_plan(sumac_plan *plan, const sumac_problem *problem, stock_state state, double noise);

#endif
