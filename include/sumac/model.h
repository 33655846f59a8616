/* Nonlinear models, which give a residual R and its Jacobian at a state: see sumac_model(3). */
#ifndef SUMAC_MODEL_H
#define SUMAC_MODEL_H

#include <sumac/solver.h>

SUMAC_BEGIN_DECLARATIONS

/* The second makes the model's operator dR/du at u. Either may refuse a state with
 * SUMAC_ERROR_INPUT, which cuts a step of Newton's back. */
typedef sumac_status (*sumac_residual_function)(void *data, const sumac_vector *u,
                                                sumac_vector *residual);
typedef sumac_status (*sumac_jacobian_function)(void *data, const sumac_vector *u);

/* The caller's own, whose state starts at zero. `options` may be NULL, here and below. */
SUMAC_API sumac_status sumac_model_create(sumac_operator *jacobian,
                                          sumac_residual_function residual,
                                          sumac_jacobian_function linearize, void *data,
                                          const sumac_options *options, sumac_model **model);

/* Plans the problem, and starts from its time, state and rates. */
SUMAC_API sumac_status sumac_model_create_for_problem(const sumac_problem *problem,
                                                      const sumac_options *options,
                                                      sumac_model **model);
SUMAC_API void sumac_model_destroy(sumac_model *model);

/* These lend. The caller's own model has no plan, and one that was made for an explicit scheme may
 * have no operator and no solver. The state is the first guess, and then the solution. */
SUMAC_API sumac_plan *sumac_model_plan(const sumac_model *model);
SUMAC_API sumac_operator *sumac_model_operator(const sumac_model *model);
SUMAC_API sumac_solver *sumac_model_solver(const sumac_model *model);
SUMAC_API sumac_vector *sumac_model_state(const sumac_model *model);

/* Takes a solver that was made for the model's operator. Its tolerances become the model's. */
SUMAC_API sumac_status sumac_model_set_solver(sumac_model *model, sumac_solver *solver);
SUMAC_API sumac_status sumac_model_set_monitor(sumac_model *model, sumac_monitor_function monitor,
                                               void *data);

/* R and dR/du at u. For a problem these give u to the plan, and R is -F. */
SUMAC_API sumac_status sumac_model_evaluate(sumac_model *model, const sumac_vector *u,
                                            sumac_vector *residual);
SUMAC_API sumac_status sumac_model_linearize(sumac_model *model, const sumac_vector *u);

/* Finds the steady state by Newton's method, in load steps, and accepts the history after each. A
 * failure leaves the last of them that converged. */
SUMAC_API sumac_status sumac_model_solve(sumac_model *model);

/* The total at one stage since the model was made, and the relative residual of the last solve. */
SUMAC_API int64_t sumac_model_iterations(const sumac_model *model, sumac_stage stage);
SUMAC_API double sumac_model_residual(const sumac_model *model);

SUMAC_END_DECLARATIONS

#endif
