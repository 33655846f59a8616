/* Checks of a plan without a matrix. */
#ifndef SUMAC_TESTS_FREE_COMPARISON_H
#define SUMAC_TESTS_FREE_COMPARISON_H

#include "stock/cases.h"

typedef struct free_case {
    const char *description;
    sumac_problem *problem;
    const char *options;     /* of both plans, or NULL */
    const stock_case *stock; /* if the plans are to start from its random state */
    /* Further options, each of which must change no bit. A NULL ends them. */
    const char *const *shapes;
} free_case;

/* Checks F, K x and the diagonal, and destroys the problem. */
void check_against_matrix(free_case which);

/* Checks refusals, failures, and what planning and applying cost. */
void check_use(sumac_problem *problem);

/* Checks the iterations and the solutions of the preconditioners. */
void check_solves(void);

#endif
