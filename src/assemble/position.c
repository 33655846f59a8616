#include "assemble/position.h"

#include "form/form.h"

#include <inttypes.h>
#include <math.h>

static sumac_status compile(const sumac_mesh *mesh, const char *text, bool is_condition,
                            uint32_t rank, smc_evaluator **evaluator)
{
    sumac_status status = SUMAC_OK;
    smc_error *const error = &mesh->context->error;
    const uint32_t dimension = mesh->space_dimension;
    smc_graph *graph = NULL;
    smc_value value = {{SMC_ZERO}};
    SMC_TRY(smc_graph_create(&graph, error));
    status = is_condition ? smc_lower_condition(text, dimension, graph, value.components, error)
                          : smc_lower_expression(text, rank, dimension, graph, &value, error);
    if (status != SUMAC_OK)
        smc_error_prefix(error, "in '%s', ", text);
    else
        status = smc_evaluator_create(graph, value.components, smc_component_count(rank, dimension),
                                      evaluator, error);
done:
    smc_graph_destroy(graph);
    return status;
}

sumac_status smc_compile_expression(const sumac_mesh *mesh, const char *text, uint32_t rank,
                                    smc_evaluator **evaluator)
{
    return compile(mesh, text, false, rank, evaluator);
}

sumac_status smc_compile_condition(const sumac_mesh *mesh, const char *text,
                                   smc_evaluator **evaluator)
{
    return compile(mesh, text, true, 0, evaluator);
}

void smc_evaluate_at(smc_evaluator *evaluator, const double position[3], double *results)
{
    const double *const leaves[SMC_LEAF_KINDS] = {[SMC_LEAF_POSITION] = position};
    smc_evaluate(evaluator, leaves, results);
}

sumac_status smc_interpolate(const sumac_mesh *mesh, const char *text, uint32_t rank,
                             const uint8_t *marks, double *values)
{
    sumac_status status = SUMAC_OK;
    const size_t components = smc_component_count(rank, mesh->space_dimension);
    smc_evaluator *evaluator = NULL;
    SMC_TRY(smc_compile_expression(mesh, text, rank, &evaluator));
    for (size_t node = 0; node < mesh->node_count; node++) {
        if (marks && !marks[node])
            continue;
        const double *const position = mesh->coordinates + 3 * node;
        smc_evaluate_at(evaluator, position, values + node * components);
        for (size_t k = 0; k < components; k++)
            if (!isfinite(values[node * components + k]))
                SMC_TRY(SMC_FAIL(&mesh->context->error, SUMAC_ERROR_INPUT,
                                 "'%s' is not finite at node %" PRId64 " (%g, %g, %g)", text,
                                 mesh->node_numbers[node], position[0], position[1], position[2]));
    }
done:
    smc_evaluator_destroy(evaluator);
    return status;
}
