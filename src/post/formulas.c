#include "post/formulas.h"

#include "base/memory.h"
#include "form/kernel_mapping.h"
#include "form/transform.h"

#include <string.h>

sumac_status smc_expressions_add(smc_expressions *all, smc_expr expr, uint32_t *place,
                                 smc_error *error)
{
    for (*place = 0; *place < all->count; ++*place)
        if (all->list[*place] == expr)
            return SUMAC_OK;
    SMC_CHECK(SMC_RESERVE(error, all->list, all->capacity, all->count + 1));
    all->list[all->count++] = expr;
    return SUMAC_OK;
}

typedef struct translation {
    smc_formulas *formulas;
    smc_graph *graph;
    smc_mapping mapping;
    sumac_status status;
} translation;

static smc_expr reference_slot(translation *job, smc_channel channel, uint32_t slot)
{
    smc_formulas *const formulas = job->formulas;
    uint32_t k = 0;
    while (k < formulas->channel_count && formulas->channels[k].values != channel.values)
        k++;
    if (job->status == SUMAC_OK && k == formulas->channel_count) {
        job->status = SMC_RESERVE(formulas->snapshot->problem->error, formulas->channels,
                                  formulas->channel_capacity, k + 1);
        if (job->status == SUMAC_OK)
            formulas->channels[formulas->channel_count++] = channel;
    }
    return smc_leaf_of(job->graph, SMC_LEAF_INPUT, SMC_SLOTS * k + slot);
}

static smc_expr slot_in_space(translation *job, smc_channel channel, uint32_t slot)
{
    smc_expr reference[3] = {0};
    if (slot == 0)
        return reference_slot(job, channel, 0);
    for (uint32_t k = 0; k < smc_cell_of(job->formulas->type)->dimension; k++)
        reference[k] = reference_slot(job, channel, 1 + k);
    return smc_push_forward(&job->mapping, reference, slot - 1);
}

static smc_channel axis_channel(const translation *job, uint32_t axis)
{
    return (smc_channel){NULL, smc_snapshot_coordinates(job->formulas->snapshot) + axis, 3};
}

static smc_expr field_slot(translation *job, uint32_t rate, uint32_t index)
{
    const smc_snapshot *const snapshot = job->formulas->snapshot;
    const smc_problem_field *field = snapshot->plan->fields;
    const double *const values = snapshot->arrays[smc_state_array(rate)];
    uint32_t component = index / SMC_SLOTS;
    if (!values)
        return SMC_ZERO;
    for (; component >= field->components; field++)
        component -= field->components;
    const smc_channel channel = {field->space, values + field->first_unknown + component,
                                 field->components};
    return slot_in_space(job, channel, index % SMC_SLOTS);
}

static smc_expr translate_leaf(void *data, smc_expr self, smc_leaf leaf, uint32_t index)
{
    translation *const job = data;
    const smc_snapshot *const snapshot = job->formulas->snapshot;
    const sumac_mesh *const mesh = snapshot->problem->mesh;
    switch (leaf) {
    case SMC_LEAF_POSITION:
        return index < mesh->space_dimension ? reference_slot(job, axis_channel(job, index), 0)
                                             : smc_constant(job->graph, mesh->coordinates[index]);
    case SMC_LEAF_FIELD:
        return field_slot(job, smc_rate_of(index), smc_unmarked(index));
    case SMC_LEAF_NODAL: {
        const smc_channel channel = {NULL,
                                     snapshot->arrays[SMC_NODAL_PARAMETERS] + index / SMC_SLOTS,
                                     snapshot->supplies.widths[SUMAC_AT_NODES]};
        return slot_in_space(job, channel, index % SMC_SLOTS);
    }
    default:
        return self;
    }
}

static smc_expr map_cell(translation *job)
{
    const smc_snapshot *const snapshot = job->formulas->snapshot;
    const sumac_mesh *const mesh = snapshot->problem->mesh;
    smc_expr jacobian[3][3] = {{0}};
    for (uint32_t axis = 0; axis < mesh->space_dimension; axis++)
        for (uint32_t k = 0; k < mesh->dimension; k++)
            jacobian[axis][k] = reference_slot(job, axis_channel(job, axis), 1 + k);
    const smc_expr measure =
        smc_map_cell(job->graph, jacobian, mesh->space_dimension, mesh->dimension, &job->mapping);
    if (!snapshot->binding.form.is_axisymmetric)
        return measure;
    return smc_multiply(job->graph, measure, reference_slot(job, axis_channel(job, 0), 0));
}

static bool is_uniform_leaf(const smc_formulas *formulas, const smc_node *step)
{
    if (step->leaf != SMC_LEAF_INPUT)
        return step->leaf != SMC_LEAF_POINT;
    const smc_finite_element element =
        smc_channel_element(&formulas->channels[step->index / SMC_SLOTS], formulas->type);
    return element.order == 0 || (element.order == 1 && smc_cell_of(formulas->type)->is_simplex &&
                                  step->index % SMC_SLOTS > 0);
}

static void find_uniform_steps(smc_formulas *formulas)
{
    const smc_evaluator *const program = formulas->program;
    bool *const is_uniform = formulas->is_uniform;
    for (size_t k = formulas->value_count + 1; k < program->root_count; k++)
        is_uniform[program->roots[k]] = true;
    for (size_t k = 0; k < program->step_count; k++) {
        const smc_node *const step = &program->steps[k];
        bool holds = step->operation != SMC_OP_LEAF || is_uniform_leaf(formulas, step);
        for (uint32_t i = 0; i < smc_operand_count(step->operation); i++)
            holds &= is_uniform[step->operands[i]];
        is_uniform[k] |= holds;
    }
    formulas->are_uniform = true;
    for (size_t k = 0; k <= formulas->value_count; k++)
        formulas->are_uniform &= is_uniform[program->roots[k]];
}

sumac_status smc_formulas_create(const smc_snapshot *snapshot, sumac_cell_type type,
                                 const smc_expressions *values, const smc_expressions *conditions,
                                 smc_formulas *formulas)
{
    sumac_status status = SUMAC_OK;
    smc_error *const error = snapshot->problem->error;
    translation job = {.formulas = formulas, .graph = snapshot->binding.graph};
    const size_t count = values->count + 1 + conditions->count;
    smc_expr *roots = NULL;
    *formulas = (smc_formulas){snapshot, type, .value_count = (uint32_t)values->count};
    SMC_TRY(SMC_NEW(error, roots, count));
    const smc_expr volume = map_cell(&job);
    smc_graph_substitute(job.graph, values->list, values->count, translate_leaf, &job, roots);
    roots[values->count] = volume;
    smc_graph_substitute(job.graph, conditions->list, conditions->count, translate_leaf, &job,
                         roots + values->count + 1);
    SMC_TRY(job.status);
    SMC_TRY(smc_evaluator_create(job.graph, roots, count, &formulas->program, error));
    SMC_TRY(SMC_NEW(error, formulas->is_uniform, formulas->program->step_count));
    find_uniform_steps(formulas);
done:
    /* A graph that failed to grow is whole, and may be tried again. */
    job.graph->status = SUMAC_OK;
    free(roots);
    return status;
}

void smc_formulas_release(smc_formulas *formulas)
{
    smc_evaluator_destroy(formulas->program);
    free(formulas->channels);
    free(formulas->is_uniform);
}
