/* A user's expression or condition in x, y and z, evaluated on the host. */
#ifndef SUMAC_ASSEMBLE_POSITION_H
#define SUMAC_ASSEMBLE_POSITION_H

#include "form/evaluate.h"
#include "mesh/mesh.h"

/* Messages quote the text. */
sumac_status smc_compile_expression(const sumac_mesh *mesh, const char *text, uint32_t rank,
                                    smc_evaluator **evaluator);
sumac_status smc_compile_condition(const sumac_mesh *mesh, const char *text,
                                   smc_evaluator **evaluator);
void smc_evaluate_at(smc_evaluator *evaluator, const double position[3], double *results);

/* Evaluates an expression at the marked nodes, or at all if `marks` is NULL, into `values`, which
 * is indexed by node and then by component. Fails, naming the node, where it is not finite. */
sumac_status smc_interpolate(const sumac_mesh *mesh, const char *text, uint32_t rank,
                             const uint8_t *marks, double *values);

#endif
