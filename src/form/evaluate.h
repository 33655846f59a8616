/* Evaluates expressions on the host, with the bits that a device gives in double precision. */
#ifndef SUMAC_FORM_EVALUATE_H
#define SUMAC_FORM_EVALUATE_H

#include "form/graph.h"

/* Holds its own copy of what the roots use, and scratch: it serves one thread. Operands and roots
 * are numbered within `steps`. */
typedef struct smc_evaluator {
    size_t step_count, root_count;
    smc_node *steps;
    smc_expr *roots;
    double *values;
} smc_evaluator;

sumac_status smc_evaluator_create(const smc_graph *graph, const smc_expr *roots, size_t count,
                                  smc_evaluator **evaluator, smc_error *error);
sumac_status smc_evaluator_copy(const smc_evaluator *evaluator, smc_evaluator **copy,
                                smc_error *error);
void smc_evaluator_destroy(smc_evaluator *evaluator);

/* A leaf has the value `leaves[kind][index]`. Kinds that the roots do not use may be NULL. */
void smc_evaluate(smc_evaluator *evaluator, const double *const leaves[SMC_LEAF_KINDS],
                  double *results);

#endif
