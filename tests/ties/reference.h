/* What a plan with ties should give, worked out densely on the host. */
#ifndef SUMAC_TESTS_TIES_REFERENCE_H
#define SUMAC_TESTS_TIES_REFERENCE_H

#include "assemble/meshes.h"

/* A plan's resolved ties. */
typedef struct tie_list {
    int64_t count;
    int64_t *slaves, *starts, *masters;
    double *weights, *gaps;
} tie_list;

tie_list ties_of(const sumac_plan *plan);
void release_ties(tie_list *ties);

/* How far `tied` is from T^T K T and T^T (F + loads - K gap), with identity rows for the prescribed
 * unknowns and the slaves. `plain` is the same problem with no constraint and no nodal load. */
double error_against_dense(const sumac_problem *problem, const sumac_plan *plan,
                           const host_system *tied, const host_system *plain);

/* Solves densely, and expands on the device. For free(). */
double *solve_and_expand(sumac_plan *plan, const host_system *system);

/* Whether the other strategies, both shapes and layouts, and K and F alone give these bits. The
 * quick selection tries only some. */
bool has_fixed_bits(const sumac_problem *problem, const host_system *expected, bool is_quick);

#endif
