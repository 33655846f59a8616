/* A user's expression or condition in x, y and z, evaluated on the host. */
#ifndef SUMAC_ASSEMBLE_POSITION_H
#define SUMAC_ASSEMBLE_POSITION_H

#include "base/parallel.h"
#include "form/evaluate.h"
#include "form/form.h"
#include "space/space.h"

/* Messages quote the text. */
sumac_status smc_check_expression(const sumac_mesh *mesh, const char *text, smc_tensor_shape shape,
                                  smc_variables variables);
sumac_status smc_compile_condition(const sumac_mesh *mesh, const char *text,
                                   smc_evaluator **evaluator);

/* For a vector with a component along each axis of the mesh's space. */
sumac_status smc_compile_position(const sumac_mesh *mesh, const char *text,
                                  smc_evaluator **evaluator);
void smc_evaluate_at(smc_evaluator *evaluator, const double position[3], double *results);

/* As smc_parallel_for(), with a copy of the evaluator for each range. */
typedef sumac_status smc_evaluation_body(const void *data, smc_evaluator *evaluator,
                                         const smc_range *range);
sumac_status smc_evaluate_in_parallel(const smc_evaluator *evaluator, size_t count,
                                      smc_evaluation_body *body, const void *data,
                                      smc_error *error);

/* Evaluates an expression at the marked nodes, or at all if `marks` is NULL, into `values`, which
 * is indexed by node and then by component. Fails, naming the node, where it is not finite. */
sumac_status smc_interpolate(const smc_space *space, const char *text, smc_tensor_shape shape,
                             const uint8_t *marks, double *values);

#endif
