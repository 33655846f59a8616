/* Using a plan. Making one is in planner.c. */
#include "assemble/plan.h"

#include "assemble/regions.h"
#include "linalg/vector.h"

#include <stdlib.h>

static void release_steps(smc_steps *steps)
{
    for (smc_step *step = steps->steps; step < steps->steps + steps->count; step++) {
        smc_pass_release(&step->pass);
        smc_buffer_release(&step->settings);
        smc_buffer_release(&step->tables);
    }
}

void sumac_plan_destroy(sumac_plan *plan)
{
    if (!plan)
        return;
    release_steps(&plan->matrix);
    release_steps(&plan->vector);
    for (size_t k = 0; k < SMC_NODE_ARRAYS; k++)
        smc_buffer_release(&plan->node_arrays[k]);
    smc_buffer_release(&plan->failure);
    smc_pattern_release(plan->pattern);
    smc_numbering_release(plan->numbering);
    sumac_mesh_destroy(plan->mesh);
    sumac_context_destroy(plan->context);
    free(plan);
}

const char *sumac_plan_strategy(const sumac_plan *plan)
{
    return plan ? smc_strategy_name(plan->choices.schedule.strategy) : NULL;
}

sumac_status sumac_plan_create_matrix(const sumac_plan *plan, sumac_matrix **matrix)
{
    if (matrix)
        *matrix = NULL;
    if (!plan)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK_GIVEN(&plan->context->error, matrix);
    return smc_matrix_create(plan->pattern, plan->choices.schedule.precision, matrix);
}

sumac_status sumac_plan_create_vector(const sumac_plan *plan, sumac_vector **vector)
{
    if (vector)
        *vector = NULL;
    if (!plan)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK_GIVEN(&plan->context->error, vector);
    return smc_vector_create(plan->context, plan->numbering, plan->choices.schedule.precision,
                             vector);
}

static sumac_status run_steps(const smc_steps *steps, const smc_buffer *values)
{
    if (!steps->overwrites)
        SMC_CHECK(smc_buffer_zero(values));
    for (uint32_t k = 0; k < steps->count; k++)
        SMC_CHECK(smc_pass_run(&steps->steps[k].pass, values));
    return SUMAC_OK;
}

sumac_status sumac_plan_assemble(sumac_plan *plan, sumac_matrix *matrix, sumac_vector *vector)
{
    if (!plan)
        return SUMAC_ERROR_ARGUMENT;
    if ((matrix && matrix->pattern != plan->pattern) ||
        (vector && vector->numbering != plan->numbering))
        return SMC_FAIL(&plan->context->error, SUMAC_ERROR_ARGUMENT,
                        "a plan can only fill a matrix or a vector that was made from it");
    if (vector)
        SMC_CHECK(run_steps(&plan->vector, &vector->values));
    return matrix ? run_steps(&plan->matrix, &matrix->values) : SUMAC_OK;
}

sumac_status sumac_plan_wait(sumac_plan *plan)
{
    if (!plan)
        return SUMAC_ERROR_ARGUMENT;
    /* The queue is in order, so reading the word is the fence. */
    const uint32_t none = SMC_NO_INDEX;
    uint32_t cell = none;
    SMC_CHECK(smc_buffer_read(&plan->failure, 0, sizeof cell, &cell));
    if (cell == none)
        return SUMAC_OK;
    SMC_CHECK(smc_buffer_write(&plan->failure, 0, sizeof none, &none));
    smc_error_set(&plan->context->error,
                  "the form is not finite here; check the parameters and the state%s",
                  plan->choices.schedule.precision == SMC_SINGLE
                      ? ", and that single precision can hold them and the cell"
                      : "");
    smc_blame_cell(plan->mesh, cell);
    return SUMAC_ERROR_INPUT;
}
