/* A problem is a form on a mesh, with its data: see sumac_problem(3).
 *
 * An `expression` is in x, y, z and pi. A `group` is a name, a number, "DIM:TAG", "boundary" or a
 * condition such as "x<1e-9"; NULL means everywhere. Where calls overlap, the last wins. A failed
 * call leaves the problem as it was. */
#ifndef SUMAC_PROBLEM_H
#define SUMAC_PROBLEM_H

#include <sumac/base.h>

SUMAC_BEGIN_DECLARATIONS

SUMAC_API sumac_status sumac_problem_create(sumac_mesh *mesh, sumac_form *form,
                                            sumac_problem **problem);
SUMAC_API void sumac_problem_destroy(sumac_problem *problem);

/* Gives a parameter an expression, or `count` values by node and then by component. */
SUMAC_API sumac_status sumac_problem_set(sumac_problem *problem, const char *parameter,
                                         const char *expression, const char *group);
SUMAC_API sumac_status sumac_problem_set_nodal(sumac_problem *problem, const char *parameter,
                                               const double *values, int64_t count,
                                               const char *group);

/* Prescribes `unknown`, a field ("u") or one component ("u.x"), at the nodes of a group. */
SUMAC_API sumac_status sumac_problem_fix(sumac_problem *problem, const char *unknown,
                                         const char *expression, const char *group);

/* Sets the state at which the form is linearised, which is otherwise zero. */
SUMAC_API sumac_status sumac_problem_set_state(sumac_problem *problem, const char *field,
                                               const char *expression);
SUMAC_API sumac_status sumac_problem_set_state_nodal(sumac_problem *problem, const char *field,
                                                     const double *values, int64_t count);

SUMAC_API int64_t sumac_problem_unknown_count(const sumac_problem *problem);

/* Describes an unknown of the file numbering: its field, the index of its node in
 * sumac_mesh_node_numbers(), its component, and whether it is prescribed. Outputs may be NULL. */
SUMAC_API sumac_status sumac_problem_unknown(const sumac_problem *problem, int64_t unknown,
                                             const char **field, int64_t *node, int32_t *component,
                                             int32_t *is_fixed);

SUMAC_END_DECLARATIONS

#endif
