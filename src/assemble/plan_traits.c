/* Each field's residual is summed into one expression, with leaves for its test functions. One
 * derivative of that in an arbitrary direction stands for a whole block of K. */
#include "assemble/plan_traits.h"

#include "assemble/planner.h"
#include "base/memory.h"
#include "form/residues.h"
#include "form/transform.h"

/* By rate, trial field and test field. */
typedef smc_expr block_table[SMC_RATES][SMC_MAX_FIELDS][SMC_MAX_FIELDS];

enum { BLOCK_COUNT = SMC_RATES * SMC_MAX_FIELDS * SMC_MAX_FIELDS };

typedef struct study {
    smc_graph *graph;
    const smc_lowered_form *form;
    uint32_t rate, field; /* of the direction */
    smc_expr residuals[SMC_MAX_FIELDS];
    block_table blocks, mirrored;
} study;

/* A leaf for each domain keeps their integrands from cancelling. */
static void sum_residuals(study *job)
{
    smc_graph *const graph = job->graph;
    for (size_t k = 0; k < job->form->integrand_count; k++) {
        const smc_integrand *const integrand = &job->form->integrands[k];
        const smc_expr measure = smc_leaf_of(graph, SMC_LEAF_TABLE, integrand->domain);
        for (uint32_t slot = 0; slot < SMC_TEST_SLOTS; slot++) {
            if (integrand->factors[slot] == SMC_ZERO)
                continue;
            const smc_expr test = smc_leaf_of(graph, SMC_LEAF_TEST, smc_slot_index(slot));
            smc_expr *const sum = &job->residuals[smc_field_of_slot(job->form, slot)];
            *sum =
                smc_fma(graph, smc_multiply(graph, measure, test), integrand->factors[slot], *sum);
        }
    }
}

static smc_expr direction_of(void *data, smc_expr self, smc_leaf leaf, uint32_t index)
{
    const study *const job = data;
    (void)self;
    if (leaf != SMC_LEAF_FIELD || smc_rate_of(index) != job->rate ||
        smc_field_of_slot(job->form, smc_unmarked(index)) != job->field)
        return SMC_ZERO;
    return smc_leaf_of(job->graph, SMC_LEAF_VARIABLE, index - (job->rate << SMC_RATE_SHIFT));
}

static smc_expr swap_roles(void *graph, smc_expr self, smc_leaf leaf, uint32_t index)
{
    if (leaf != SMC_LEAF_TEST && leaf != SMC_LEAF_VARIABLE)
        return self;
    return smc_leaf_of(graph, leaf == SMC_LEAF_TEST ? SMC_LEAF_VARIABLE : SMC_LEAF_TEST, index);
}

static void find_blocks(study *job, bool has_state)
{
    const uint32_t field_count = job->form->field_count;
    sum_residuals(job);
    for (job->rate = 0; job->rate <= job->form->highest_rate; job->rate++)
        for (job->field = 0; job->field < field_count; job->field++)
            smc_graph_chain(job->graph, job->residuals, field_count, direction_of, job,
                            job->blocks[job->rate][job->field]);
    smc_expr *const blocks = (smc_expr *)job->blocks;
    if (!has_state)
        smc_assume_zero_state(job->graph, blocks, BLOCK_COUNT);
    smc_graph_substitute(job->graph, blocks, BLOCK_COUNT, swap_roles, job->graph,
                         (smc_expr *)job->mirrored);
}

enum { USES_TIME = 1, USES_HISTORY = 2, IS_NONLINEAR = 4, REACHES_OUT = 8 };

static bool is_linear_operation(const smc_graph *graph, const smc_node *node)
{
    const bool first = smc_depends_on(graph, node->operands[0], SMC_LEAF_FIELD);
    const bool second = smc_depends_on(graph, node->operands[1], SMC_LEAF_FIELD);
    switch (node->operation) {
    case SMC_OP_NEGATE:
    case SMC_OP_ADD:
    case SMC_OP_SUBTRACT:
        return true;
    case SMC_OP_MULTIPLY:
    case SMC_OP_FMA:
        return !first || !second;
    case SMC_OP_DIVIDE:
        return !second;
    case SMC_OP_SELECT:
        return !first;
    default:
        return !first && !second;
    }
}

static void flag_nodes(const smc_graph *graph, uint32_t history_columns, uint8_t *flags)
{
    for (smc_expr expr = 0; expr < graph->count; expr++) {
        const smc_node *const node = &graph->nodes[expr];
        const uint32_t index = smc_unmarked(node->index);
        if (node->operation != SMC_OP_LEAF)
            flags[expr] = is_linear_operation(graph, node) ? 0 : IS_NONLINEAR;
        else if (node->leaf == SMC_LEAF_SETTING && index == SMC_SETTING_TIME)
            flags[expr] = USES_TIME;
        else if (node->leaf == SMC_LEAF_POINT && index / SMC_SLOTS < history_columns)
            flags[expr] = USES_HISTORY;
        else if (node->leaf == SMC_LEAF_TEST || node->leaf == SMC_LEAF_VARIABLE)
            flags[expr] = index % SMC_SLOTS != 0 || node->index & SMC_MINUS_SIDE ? REACHES_OUT : 0;
        for (uint32_t k = 0; k < smc_operand_count(node->operation); k++)
            flags[expr] |= flags[node->operands[k]];
    }
}

static smc_rate_traits read_rate(const study *job, uint32_t rate, const uint8_t *flags,
                                 const uint32_t *residues)
{
    smc_rate_traits traits = {0};
    for (uint32_t test = 0; test < job->form->field_count; test++)
        for (uint32_t trial = 0; trial < job->form->field_count; trial++) {
            const smc_expr block = job->blocks[rate][trial][test];
            const uint16_t bit = (uint16_t)(1U << trial);
            if (block != SMC_ZERO)
                traits.blocks[test] |= bit;
            if (residues[block] != residues[job->mirrored[rate][test][trial]])
                traits.unsymmetric[test] |= bit;
            traits.depends_on_state |= smc_depends_on(job->graph, block, SMC_LEAF_FIELD);
            traits.depends_on_time |= (flags[block] & USES_TIME) != 0;
            traits.depends_on_history |= (flags[block] & USES_HISTORY) != 0;
            traits.reaches_out |= (flags[block] & REACHES_OUT) != 0;
        }
    return traits;
}

static bool is_fed_by(const smc_binding *binding, uint32_t s, const smc_node *leaf)
{
    const smc_supply *const supply = &binding->supplies->list[s];
    const uint32_t index = smc_unmarked(leaf->index);
    if (supply->kind != SMC_SUPPLY_ARRAY)
        return leaf->leaf == SMC_LEAF_SETTING &&
               index - smc_setting_index(supply->parameter, 0) < SMC_MAX_COMPONENTS;
    const uint32_t width = smc_declared_size(&binding->problem->form->parameters[supply->parameter],
                                             binding->problem->mesh->space_dimension);
    return leaf->leaf == binding->graph->nodes[binding->values[s].components[0]].leaf &&
           index / SMC_SLOTS - supply->first < width;
}

static sumac_status find_loads(const smc_planner *planner, const study *job)
{
    smc_supplies *const supplies = planner->binding.supplies;
    uint8_t *marks = NULL;
    SMC_CHECK(SMC_NEW(planner->error, marks, job->graph->count));
    smc_graph_mark(job->graph, (const smc_expr *)job->blocks, BLOCK_COUNT, marks);
    for (uint32_t s = 0; s < supplies->count; s++)
        supplies->list[s].is_load = true;
    for (smc_expr expr = 0; expr < job->graph->count; expr++) {
        const smc_node *const node = &job->graph->nodes[expr];
        for (uint32_t s = 0; marks[expr] && node->operation == SMC_OP_LEAF && s < supplies->count;
             s++)
            supplies->list[s].is_load &= !is_fed_by(&planner->binding, s, node);
    }
    free(marks);
    return SUMAC_OK;
}

sumac_status smc_planner_find_traits(smc_planner *planner)
{
    sumac_status status = SUMAC_OK;
    const sumac_problem *const problem = planner->problem;
    const sumac_form *const form = problem->form;
    smc_form_traits *const traits = &planner->plan->traits;
    study job = {.graph = planner->binding.graph, .form = &planner->binding.form};
    smc_residues residues = {0};
    uint8_t *flags = NULL, all = 0;
    find_blocks(&job, problem->state != NULL);
    SMC_TRY(smc_graph_status(job.graph, planner->error));
    SMC_TRY(smc_residues_extend(&residues, job.graph, planner->error));
    SMC_TRY(SMC_NEW(planner->error, flags, job.graph->count));
    flag_nodes(job.graph, smc_history_column(form, form->parameter_count, problem->frame.dimension),
               flags);
    for (uint32_t field = 0; field < form->field_count; field++)
        all |= flags[job.residuals[field]];
    traits->is_linear = !(all & IS_NONLINEAR);
    traits->depends_on_time = (all & USES_TIME) != 0;
    for (uint32_t rate = 0; rate < SMC_RATES; rate++)
        traits->rates[rate] = read_rate(&job, rate, flags, residues.values);
    SMC_TRY(find_loads(planner, &job));
done:
    free(residues.values);
    free(flags);
    return status;
}

static void follow_blocks(smc_plan_traits *traits)
{
    for (uint32_t field = 0; field < traits->field_count; field++)
        traits->reaches[field] = (uint16_t)(traits->blocks[field] | 1U << field);
    for (uint32_t via = 0; via < traits->field_count; via++)
        for (uint32_t field = 0; field < traits->field_count; field++)
            if (traits->reaches[field] >> via & 1)
                traits->reaches[field] |= traits->reaches[via];
}

smc_plan_traits smc_traits_at(const sumac_plan *plan, const double weights[SMC_RATES])
{
    if (!plan || plan->way != &smc_form_way)
        return (smc_plan_traits){0};
    const smc_form_plan *const own = (const smc_form_plan *)plan;
    smc_plan_traits traits = {.has_form = true,
                              .is_linear = own->traits.is_linear,
                              .residual_depends_on_time = own->traits.depends_on_time,
                              .is_symmetric = true,
                              .field_count = own->supplies.form->field_count};
    for (uint32_t rate = 0; rate < SMC_RATES; rate++) {
        const smc_rate_traits *const part = &own->traits.rates[rate];
        if (weights[rate] == 0)
            continue;
        traits.matrix_depends_on_state |= part->depends_on_state;
        traits.matrix_depends_on_time |= part->depends_on_time;
        traits.matrix_depends_on_history |= part->depends_on_history;
        for (uint32_t field = 0; field < traits.field_count; field++) {
            traits.blocks[field] |= part->blocks[field];
            traits.unsymmetric[field] |= part->unsymmetric[field];
        }
    }
    for (uint32_t field = 0; field < traits.field_count; field++) {
        traits.is_symmetric &= traits.unsymmetric[field] == 0;
        if (traits.blocks[field] >> field & 1)
            continue;
        traits.zero_diagonals |= (uint16_t)(1U << field);
        traits.is_saddle_point |= traits.blocks[field] != 0;
    }
    follow_blocks(&traits);
    return traits;
}

smc_plan_traits smc_traits_of(const sumac_plan *plan)
{
    if (!plan || plan->way != &smc_form_way)
        return (smc_plan_traits){0};
    return smc_traits_at(plan,
                         ((const smc_form_plan *)plan)->constants.leaves + SMC_SETTING_WEIGHTS);
}
