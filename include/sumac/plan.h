/* Plans, which are made once and executed many times: see sumac_plan(3). */
#ifndef SUMAC_PLAN_H
#define SUMAC_PLAN_H

#include <sumac/base.h>

SUMAC_BEGIN_DECLARATIONS

/* Choices by name, such as "strategy" = "rank" or "precision" = "single"; sumac(1) lists them.
 * Setting one checks both the name and the value. */
SUMAC_API sumac_status sumac_options_create(sumac_context *context, sumac_options **options);
SUMAC_API sumac_status sumac_options_set(sumac_options *options, const char *name,
                                         const char *value);
SUMAC_API void sumac_options_destroy(sumac_options *options);

/* Orders the unknowns, finds the pattern, schedules the sums and builds the kernels. `options` may
 * be NULL. Later changes to the problem or the options do not reach the plan. */
SUMAC_API sumac_status sumac_plan_create(const sumac_problem *problem, const sumac_options *options,
                                         sumac_plan **plan);

/* The same for the caller's element code: one for each batch of the connectivity. */
SUMAC_API sumac_status sumac_plan_create_elements(const sumac_connectivity *connectivity,
                                                  sumac_code *const *codes, int32_t code_count,
                                                  const sumac_options *options, sumac_plan **plan);

/* The same for values that the caller has computed, which sumac_plan_sum_matrix() then takes. */
SUMAC_API sumac_status sumac_plan_create_sum(const sumac_connectivity *connectivity,
                                             const sumac_options *options, sumac_plan **plan);
SUMAC_API void sumac_plan_destroy(sumac_plan *plan);

/* "tiled", "rank", "globalnz" or "atomic". */
SUMAC_API const char *sumac_plan_strategy(const sumac_plan *plan);

/* A zero matrix or vector on the device, in the plan's pattern and numbering. */
SUMAC_API sumac_status sumac_plan_create_matrix(const sumac_plan *plan, sumac_matrix **matrix);
SUMAC_API sumac_status sumac_plan_create_vector(const sumac_plan *plan, sumac_vector **vector);

/* A matrix whose values lie in the caller's device array, of sumac_plan_entry_count() elements. */
SUMAC_API sumac_status sumac_plan_wrap_matrix(const sumac_plan *plan, sumac_array *values,
                                              sumac_matrix **matrix);
SUMAC_API int64_t sumac_plan_entry_count(const sumac_plan *plan);

/* Replaces the values with K = dR/du and F = -R; either may be NULL. Enqueues, and neither
 * allocates nor builds. A prescribed row has 1 in K and g - u in F, and its column is eliminated.
 */
SUMAC_API sumac_status sumac_plan_assemble(sumac_plan *plan, sumac_matrix *matrix,
                                           sumac_vector *vector);

/* Waits for the assemblies under way. Fails, naming the cell, if the form was a NaN or an infinity
 * in one. Finite terms that overflow on the way into K or F do not fail: they leave an infinity or
 * a NaN there. */
SUMAC_API sumac_status sumac_plan_wait(sumac_plan *plan);

/* ---- New data for the plan of a problem. Each holds for the assemblies that follow. ----
 *
 * The values are copied. From a device array that is enqueued, and nothing crosses to the host. */

SUMAC_API sumac_status sumac_plan_set_coordinates(sumac_plan *plan, const double *values,
                                                  int64_t count);
SUMAC_API sumac_status sumac_plan_set_coordinates_array(sumac_plan *plan,
                                                        const sumac_array *values);

/* Replaces what the problem gave the parameter in `group`, with values at the same kind of place.
 */
SUMAC_API sumac_status sumac_plan_set_parameter(sumac_plan *plan, const char *parameter,
                                                const double *values, int64_t count,
                                                const char *group);
SUMAC_API sumac_status sumac_plan_set_parameter_array(sumac_plan *plan, const char *parameter,
                                                      const sumac_array *values, const char *group);

SUMAC_API sumac_status sumac_plan_set_state(sumac_plan *plan, const char *field,
                                            const double *values, int64_t count);
SUMAC_API sumac_status sumac_plan_set_state_array(sumac_plan *plan, const char *field,
                                                  const sumac_array *values);
SUMAC_API sumac_status sumac_plan_set_state_vector(sumac_plan *plan, const sumac_vector *state);

/* Takes a value for every unknown of the field, and reads those of the prescribed ones. */
SUMAC_API sumac_status sumac_plan_set_prescribed(sumac_plan *plan, const char *field,
                                                 const double *values, int64_t count);
SUMAC_API sumac_status sumac_plan_set_prescribed_array(sumac_plan *plan, const char *field,
                                                       const sumac_array *values);

/* ---- Summing the caller's values ---- */

typedef enum sumac_sum_mode { SUMAC_REPLACE = 0, SUMAC_ADD = 1 } sumac_sum_mode;

/* `values` has the contributions of every batch in turn, skipped ones too. From a device array the
 * sum is enqueued, and reads the array in place. */
SUMAC_API sumac_status sumac_plan_sum_matrix(sumac_plan *plan, const double *values, int64_t count,
                                             sumac_sum_mode mode, sumac_matrix *matrix);
SUMAC_API sumac_status sumac_plan_sum_matrix_array(sumac_plan *plan, const sumac_array *values,
                                                   sumac_sum_mode mode, sumac_matrix *matrix);
SUMAC_API sumac_status sumac_plan_sum_vector(sumac_plan *plan, const double *values, int64_t count,
                                             sumac_sum_mode mode, sumac_vector *vector);
SUMAC_API sumac_status sumac_plan_sum_vector_array(sumac_plan *plan, const sumac_array *values,
                                                   sumac_sum_mode mode, sumac_vector *vector);

SUMAC_END_DECLARATIONS

#endif
