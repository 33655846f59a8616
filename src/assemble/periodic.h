/* The two effects of periodic facets on a problem. periodic.c finds the facets. */
#ifndef SUMAC_ASSEMBLE_PERIODIC_H
#define SUMAC_ASSEMBLE_PERIODIC_H

#include "assemble/problem.h"
#include "mesh/facets_periodic.h"

/* Some pairs that one map makes, and what the user said of them. */
typedef struct smc_periodicity {
    const smc_periodic_facet *facets;
    size_t facet_count;
    smc_affine_map map;
    const char *unknown, *jump; /* either may be NULL */
} smc_periodicity;

/* Adds the equations of the continuous fields. The caller drops them after a failure. */
sumac_status smc_problem_tie_periodic(sumac_problem *problem, const smc_periodicity *periodicity);

/* Takes the facets off the boundary and, if the form has integrals over interior facets, makes each
 * pair one of those. A failure leaves the problem as it was. */
sumac_status smc_problem_join_facets(sumac_problem *problem, const smc_periodic_list *pairs);

#endif
