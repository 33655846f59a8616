/* Time, history, functionals and outputs, for the plan of a problem: see sumac_plan_step(3) and
 * sumac_plan_evaluate(3). Once the plan is made, none of these allocates or builds. */
#ifndef SUMAC_STEP_H
#define SUMAC_STEP_H

#include <sumac/base.h>

SUMAC_BEGIN_DECLARATIONS

/* ---- Time ---- */

/* The value of t: at which plans start, by default 0, and for what a plan does from now on. */
SUMAC_API sumac_status sumac_problem_set_time(sumac_problem *problem, double t);
SUMAC_API sumac_status sumac_plan_set_time(sumac_plan *plan, double t);

/* The highest derivative in time that the form has: 0, 1 or 2. */
SUMAC_API int32_t sumac_problem_time_order(const sumac_problem *problem);

/* K = w0 dR/du + w1 dR/d(dt u) + w2 dR/d(dt dt u), at first with (1, 0, 0). The solution d of
 * K d = F is to be added w0 times to u, w1 times to dt(u) and w2 times to dt(dt(u)). So a
 * prescribed row has (g - u) / w0 in F; or 0 if w0 is 0, which keeps its rates as they are. */
SUMAC_API sumac_status sumac_plan_set_weights(sumac_plan *plan, double w0, double w1, double w2);

/* As sumac_plan_set_state_vector(), for the first or the second `derivative` in time. */
SUMAC_API sumac_status sumac_plan_set_rate_vector(sumac_plan *plan, int32_t derivative,
                                                  const sumac_vector *rate);

/* ---- History ---- */

/* Gives every history the value of its `update`, from the present state and the history so far.
 * Waits, and fails as sumac_plan_wait() does; the history then stays as it was. */
SUMAC_API sumac_status sumac_plan_accept(sumac_plan *plan);

/* The name is NULL past the last. A history's values run by point, as in sumac_plan_points(), and
 * then by component; an unknown name has none. */
SUMAC_API const char *sumac_plan_history_name(const sumac_plan *plan, int32_t index);
SUMAC_API int64_t sumac_plan_history_value_count(const sumac_plan *plan, const char *history);

/* With a device array, these enqueue. */
SUMAC_API sumac_status sumac_plan_copy_history(sumac_plan *plan, const char *history,
                                               double *values, int64_t count);
SUMAC_API sumac_status sumac_plan_copy_history_array(sumac_plan *plan, const char *history,
                                                     sumac_array *values);
SUMAC_API sumac_status sumac_plan_set_history(sumac_plan *plan, const char *history,
                                              const double *values, int64_t count);
SUMAC_API sumac_status sumac_plan_set_history_array(sumac_plan *plan, const char *history,
                                                    const sumac_array *values);

/* ---- Functionals ---- */

/* The name is NULL past the last. A scalar, of rank 0, has one row and one column, and a vector one
 * column. Outputs may be NULL. */
SUMAC_API const char *sumac_problem_functional_name(const sumac_problem *problem, int32_t index);
SUMAC_API sumac_status sumac_problem_functional(const sumac_problem *problem,
                                                const char *functional, int32_t *rank,
                                                int32_t *rows, int32_t *columns);

/* Plans that are made from now on can integrate the functional. */
SUMAC_API sumac_status sumac_problem_request(sumac_problem *problem, const char *functional);

/* Its `count` values, row by row, at the plan's present data. The integrals over the cells or
 * facets are added exactly and rounded once. Fails as sumac_plan_wait() does. */
SUMAC_API sumac_status sumac_plan_integrate(sumac_plan *plan, const char *functional,
                                            double *values, int64_t count);

/* ---- Outputs ---- */

/* As for functionals. */
SUMAC_API const char *sumac_problem_output_name(const sumac_problem *problem, int32_t index);
SUMAC_API sumac_status sumac_problem_output(const sumac_problem *problem, const char *output,
                                            int32_t *rank, int32_t *rows, int32_t *columns);
SUMAC_API sumac_status sumac_problem_request_output(sumac_problem *problem, const char *output);

/* An output's values run by point, as in sumac_plan_points(), and then row by row; one that was not
 * requested has none. */
SUMAC_API int64_t sumac_plan_output_value_count(const sumac_plan *plan, const char *output);

/* At the plan's present data. These fail as sumac_plan_wait() does; but with a device array the
 * second only enqueues. */
SUMAC_API sumac_status sumac_plan_evaluate(sumac_plan *plan, const char *output, double *values,
                                           int64_t count);
SUMAC_API sumac_status sumac_plan_evaluate_array(sumac_plan *plan, const char *output,
                                                 sumac_array *values);

SUMAC_END_DECLARATIONS

#endif
