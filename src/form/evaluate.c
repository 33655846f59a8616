#include "form/evaluate.h"

#include "base/memory.h"
#include "form/arithmetic.h"
#include "form/transform.h"

#include <string.h>

static void copy_marked(smc_evaluator *evaluator, const smc_graph *graph, const uint8_t *marks,
                        smc_expr *step_of)
{
    smc_expr step = 0;
    for (smc_expr expr = 0; expr < graph->count; expr++) {
        if (!marks[expr])
            continue;
        smc_node node = graph->nodes[expr];
        for (uint32_t i = 0; i < 3; i++)
            node.operands[i] = step_of[node.operands[i]];
        evaluator->steps[step] = node;
        step_of[expr] = step++;
    }
}

static sumac_status make_room(smc_evaluator *evaluator, smc_error *error)
{
    SMC_CHECK(SMC_NEW(error, evaluator->steps, evaluator->step_count));
    SMC_CHECK(SMC_NEW(error, evaluator->values, evaluator->step_count));
    return SMC_NEW(error, evaluator->roots, evaluator->root_count);
}

sumac_status smc_evaluator_create(const smc_graph *graph, const smc_expr *roots, size_t count,
                                  smc_evaluator **evaluator, smc_error *error)
{
    sumac_status status = SUMAC_OK;
    smc_evaluator *made = NULL;
    uint8_t *marks = NULL;
    smc_expr *step_of = NULL;
    *evaluator = NULL;
    SMC_TRY(smc_graph_status(graph, error));
    SMC_TRY(SMC_NEW(error, made, 1));
    SMC_TRY(SMC_NEW(error, marks, graph->count));
    SMC_TRY(SMC_NEW(error, step_of, graph->count));
    smc_graph_mark(graph, roots, count, marks);
    for (smc_expr expr = 0; expr < graph->count; expr++)
        made->step_count += marks[expr];
    made->root_count = count;
    SMC_TRY(make_room(made, error));
    copy_marked(made, graph, marks, step_of);
    for (size_t i = 0; i < count; i++)
        made->roots[i] = step_of[roots[i]];
    *evaluator = made;
    made = NULL;
done:
    smc_evaluator_destroy(made);
    free(marks);
    free(step_of);
    return status;
}

sumac_status smc_evaluator_copy(const smc_evaluator *evaluator, smc_evaluator **copy,
                                smc_error *error)
{
    sumac_status status = SUMAC_OK;
    smc_evaluator *made = NULL;
    *copy = NULL;
    SMC_TRY(SMC_NEW(error, made, 1));
    made->step_count = evaluator->step_count;
    made->root_count = evaluator->root_count;
    SMC_TRY(make_room(made, error));
    memcpy(made->steps, evaluator->steps, made->step_count * sizeof *made->steps);
    memcpy(made->roots, evaluator->roots, made->root_count * sizeof *made->roots);
    *copy = made;
    made = NULL;
done:
    smc_evaluator_destroy(made);
    return status;
}

void smc_evaluator_destroy(smc_evaluator *evaluator)
{
    if (!evaluator)
        return;
    free(evaluator->steps);
    free(evaluator->roots);
    free(evaluator->values);
    free(evaluator);
}

void smc_evaluate(smc_evaluator *evaluator, const double *const leaves[SMC_LEAF_KINDS],
                  double *results)
{
    double *const values = evaluator->values;
    for (size_t i = 0; i < evaluator->step_count; i++) {
        const smc_node *const step = &evaluator->steps[i];
        if (step->operation == SMC_OP_CONSTANT)
            values[i] = step->value;
        else if (step->operation == SMC_OP_LEAF)
            values[i] = leaves[step->leaf][step->index];
        else
            values[i] = smc_compute(step->operation, values[step->operands[0]],
                                    values[step->operands[1]], values[step->operands[2]]);
    }
    for (size_t i = 0; i < evaluator->root_count; i++)
        results[i] = values[evaluator->roots[i]];
}
