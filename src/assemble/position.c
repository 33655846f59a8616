#include "assemble/position.h"

#include <inttypes.h>
#include <math.h>

/* With no shape the text is a condition. With no evaluator it is only checked. */
static sumac_status compile(const sumac_mesh *mesh, const char *text, const smc_tensor_shape *shape,
                            smc_variables variables, smc_evaluator **evaluator)
{
    sumac_status status = SUMAC_OK;
    smc_error *const error = &mesh->context->error;
    const uint32_t dimension = mesh->space_dimension;
    smc_graph *graph = NULL;
    smc_value value = {{SMC_ZERO}};
    SMC_TRY(smc_graph_create(&graph, error));
    status = shape ? smc_lower_value(text, *shape, dimension, variables, graph, &value, error)
                   : smc_lower_condition(text, dimension, graph, value.components, error);
    if (status != SUMAC_OK)
        smc_error_prefix(error, "in '%s', ", text);
    else if (evaluator)
        status = smc_evaluator_create(graph, value.components, shape ? smc_shape_size(*shape) : 1,
                                      evaluator, error);
done:
    smc_graph_destroy(graph);
    return status;
}

sumac_status smc_check_expression(const sumac_mesh *mesh, const char *text, smc_tensor_shape shape,
                                  smc_variables variables)
{
    return compile(mesh, text, &shape, variables, NULL);
}

sumac_status smc_compile_condition(const sumac_mesh *mesh, const char *text,
                                   smc_evaluator **evaluator)
{
    return compile(mesh, text, NULL, SMC_OF_POSITION, evaluator);
}

sumac_status smc_compile_position(const sumac_mesh *mesh, const char *text,
                                  smc_evaluator **evaluator)
{
    const smc_tensor_shape shape =
        smc_declared_shape(&(smc_declaration){.rank = 1}, mesh->space_dimension);
    return compile(mesh, text, &shape, SMC_OF_POSITION, evaluator);
}

void smc_evaluate_at(smc_evaluator *evaluator, const double position[3], double *results)
{
    const double *const leaves[SMC_LEAF_KINDS] = {[SMC_LEAF_POSITION] = position};
    smc_evaluate(evaluator, leaves, results);
}

sumac_status smc_interpolate(const smc_space *space, const char *text, smc_tensor_shape shape,
                             const uint8_t *marks, double *values)
{
    sumac_status status = SUMAC_OK;
    const sumac_mesh *const mesh = space->mesh;
    const size_t components = smc_shape_size(shape);
    smc_evaluator *evaluator = NULL;
    SMC_TRY(compile(mesh, text, &shape, SMC_OF_POSITION, &evaluator));
    for (size_t node = 0; node < space->node_count; node++) {
        if (marks && !marks[node])
            continue;
        const double *const position = space->positions + 3 * node;
        smc_evaluate_at(evaluator, position, values + node * components);
        for (size_t k = 0; k < components; k++)
            if (!isfinite(values[node * components + k]))
                SMC_TRY(SMC_FAIL(&mesh->context->error, SUMAC_ERROR_INPUT,
                                 "'%s' is not finite at node %" PRId64 " (%g, %g, %g)", text,
                                 space->node_numbers[node], position[0], position[1], position[2]));
    }
done:
    smc_evaluator_destroy(evaluator);
    return status;
}
