#include "assemble/binding.h"

#include "base/memory.h"
#include "form/kernel_terms.h"
#include "form/transform.h"

#include <math.h>

static uint32_t component_count(const smc_binding *binding, uint32_t parameter)
{
    const sumac_problem *const problem = binding->problem;
    return smc_declared_size(&problem->form->parameters[parameter], problem->mesh->space_dimension);
}

static uint32_t history_column(const smc_binding *binding, uint32_t parameter)
{
    const sumac_problem *const problem = binding->problem;
    return smc_history_column(problem->form, parameter, problem->mesh->space_dimension);
}

static sumac_status list_supplies(smc_binding *binding)
{
    for (uint32_t s = 0; s < binding->supplies->count; s++) {
        const smc_setting *const setting = smc_setting_of(binding, s);
        smc_supply *const supply = &binding->supplies->list[s];
        supply->parameter = setting ? setting->parameter : s;
        if (setting && setting->group)
            SMC_CHECK(smc_copy_string(binding->problem->error, setting->group, &supply->group));
        else
            binding->base_supplies[supply->parameter] = s;
    }
    return SUMAC_OK;
}

static sumac_status lower_text(const smc_binding *binding, uint32_t s, smc_graph *graph,
                               smc_value *value)
{
    const sumac_problem *const problem = binding->problem;
    const smc_setting *const setting = smc_setting_of(binding, s);
    const uint32_t dimension = problem->mesh->space_dimension;
    if (!setting)
        return smc_form_lower_default(problem->form, s, dimension, graph, value);
    const smc_tensor_shape shape =
        smc_declared_shape(&problem->form->parameters[setting->parameter], dimension);
    return smc_lower_value(setting->expression, shape, dimension, SMC_OF_POSITION_AND_TIME, graph,
                           value, problem->error);
}

/* Finds the kind of an expression, and its constants. They stay out of the binding's graph, where
 * the numbers of the nodes, and so the kernels' text, would depend on which of them are equal. */
static sumac_status study_text(const smc_binding *binding, uint32_t s)
{
    sumac_status status = SUMAC_OK;
    const sumac_problem *const problem = binding->problem;
    smc_supply *const supply = &binding->supplies->list[s];
    const uint32_t count = component_count(binding, supply->parameter);
    smc_value value = {{SMC_ZERO}};
    smc_graph *graph = NULL;
    SMC_TRY(smc_graph_create(&graph, problem->error));
    SMC_TRY(lower_text(binding, s, graph, &value));
    for (uint32_t k = 0; k < count; k++) {
        if (smc_is_constant(graph, value.components[k]))
            supply->constants[k] = graph->nodes[value.components[k]].value;
        if (!isfinite(supply->constants[k]))
            SMC_TRY(SMC_FAIL(problem->error, SUMAC_ERROR_INPUT,
                             "%s: the value given to '%s' is not finite", problem->form->name,
                             problem->form->parameters[supply->parameter].name));
    }
    const bool is_zero = !smc_setting_of(binding, s) && smc_all_zero(value.components, count);
    supply->kind = smc_leaves_of(graph, value.components, count) ? SMC_SUPPLY_EXPRESSION
                   : is_zero                                     ? SMC_SUPPLY_ZERO
                                                                 : SMC_SUPPLY_CONSTANT;
done:
    smc_graph_destroy(graph);
    return status;
}

static void bind_numbers(smc_binding *binding, uint32_t s)
{
    static const smc_leaf leaves[SMC_PLACES] = {[SUMAC_AT_NODES] = SMC_LEAF_NODAL,
                                                [SUMAC_AT_CELLS] = SMC_LEAF_CELL,
                                                [SUMAC_AT_POINTS] = SMC_LEAF_POINT};
    const smc_setting *const setting = smc_setting_of(binding, s);
    smc_supply *const supply = &binding->supplies->list[s];
    const uint32_t count = component_count(binding, supply->parameter);
    if (setting->place == SUMAC_UNIFORM && setting->values) {
        supply->kind = SMC_SUPPLY_CONSTANT;
        for (uint32_t k = 0; k < count; k++)
            supply->constants[k] = setting->values[k];
        return;
    }
    const sumac_place stored = smc_stored_place(setting->place);
    supply->kind = SMC_SUPPLY_ARRAY;
    supply->place = setting->place;
    supply->is_awaited = !setting->values;
    if (binding->problem->form->parameters[supply->parameter].is_history && !setting->group) {
        supply->first = history_column(binding, supply->parameter);
    } else {
        supply->first = binding->supplies->widths[stored];
        binding->supplies->widths[stored] += count;
    }
    for (uint32_t k = 0; k < count; k++)
        binding->values[s].components[k] =
            smc_leaf_of(binding->graph, leaves[stored], SMC_SLOTS * (supply->first + k));
}

static sumac_status lower_supply(smc_binding *binding, uint32_t s)
{
    const smc_setting *const setting = smc_setting_of(binding, s);
    if (!setting &&
        (binding->base_supplies[s] != s || !binding->problem->form->parameters[s].has_default))
        return SUMAC_OK;
    if (setting && !setting->expression) {
        bind_numbers(binding, s);
        return SUMAC_OK;
    }
    SMC_CHECK(study_text(binding, s));
    if (binding->supplies->list[s].kind != SMC_SUPPLY_EXPRESSION)
        return SUMAC_OK;
    return lower_text(binding, s, binding->graph, &binding->values[s]);
}

/* One table entry serves all constants, and each varying supply is selected over the ones before.
 */
static sumac_status bind_parameter(const smc_binding *binding, uint32_t parameter, smc_value *value)
{
    smc_graph *const graph = binding->graph;
    const smc_supplies *const supplies = binding->supplies;
    const sumac_form *const form = binding->problem->form;
    const uint32_t base = binding->base_supplies[parameter];
    const uint32_t count = component_count(binding, parameter);
    bool has_constant = false, has_any = false;
    for (uint32_t s = base; s < supplies->count; s++)
        if (supplies->list[s].parameter == parameter) {
            has_constant |= supplies->list[s].kind == SMC_SUPPLY_CONSTANT;
            has_any |= supplies->list[s].kind != SMC_SUPPLY_NONE;
        }
    if (!has_any && smc_problem_needs(binding->problem, parameter))
        return SMC_FAIL(binding->problem->error, SUMAC_ERROR_INPUT,
                        "%s: the parameter '%s' has no default, and was given no value", form->name,
                        form->parameters[parameter].name);

    for (uint32_t k = 0; (has_constant || !has_any) && k < count; k++)
        value->components[k] =
            smc_leaf_of(graph, SMC_LEAF_SETTING, smc_setting_index(parameter, k));
    for (uint32_t s = base; s < supplies->count; s++) {
        const smc_supply *const supply = &supplies->list[s];
        if (supply->parameter != parameter ||
            (supply->kind != SMC_SUPPLY_EXPRESSION && supply->kind != SMC_SUPPLY_ARRAY))
            continue;
        const smc_expr flag =
            s == base && !has_constant
                ? SMC_ONE
                : smc_leaf_of(graph, SMC_LEAF_SETTING, smc_first_flag(supplies) + s);
        for (uint32_t k = 0; k < count; k++)
            value->components[k] = smc_apply(
                graph, SMC_OP_SELECT, flag, binding->values[s].components[k], value->components[k]);
    }
    return SUMAC_OK;
}

/* What the supplies give a history is only its first value. */
static void bind_history(const smc_binding *binding, uint32_t parameter, smc_value *value)
{
    const uint32_t first = history_column(binding, parameter);
    const uint32_t count = history_column(binding, parameter + 1) - first;
    for (uint32_t k = 0; k < count; k++) {
        binding->first_history[first + k] = value->components[k];
        value->components[k] = smc_leaf_of(binding->graph, SMC_LEAF_POINT, SMC_SLOTS * (first + k));
    }
}

/* The parameter that has a component among those at the points. */
static uint32_t parameter_at_points(const smc_supplies *supplies, uint32_t component)
{
    uint32_t parameter = 0;
    for (const smc_supply *own = supplies->list; own < supplies->list + supplies->count; own++)
        if (own->place == SUMAC_AT_POINTS && own->first <= component &&
            !supplies->form->parameters[own->parameter].is_history)
            parameter = own->parameter;
    return parameter;
}

static sumac_status refuse_points(const smc_binding *binding, const uint8_t *marks)
{
    for (smc_expr expr = 0; expr < binding->graph->count; expr++) {
        const smc_node *const node = &binding->graph->nodes[expr];
        if (marks[expr] && node->operation == SMC_OP_LEAF && node->leaf == SMC_LEAF_POINT)
            return smc_refuse_boundary_points(
                binding->supplies->form,
                parameter_at_points(binding->supplies, smc_unmarked(node->index) / SMC_SLOTS));
    }
    return SUMAC_OK;
}

/* A facet has no share in the points of its cell. */
static sumac_status check_boundary_places(const smc_binding *binding)
{
    const smc_lowered_form *const form = &binding->form;
    uint8_t *marks = NULL;
    SMC_CHECK(SMC_NEW(binding->problem->error, marks, binding->graph->count));
    for (size_t k = 0; k < form->integrand_count; k++)
        if (form->integrands[k].domain != SMC_CELLS)
            smc_graph_mark(binding->graph, form->integrands[k].factors, SMC_TEST_SLOTS, marks);
    for (size_t k = 0; k < form->functional_count; k++)
        if (form->functionals[k].domain != SMC_CELLS)
            smc_graph_mark(binding->graph, form->functionals[k].value.entries,
                           smc_shape_size(form->functionals[k].value.shape), marks);
    const sumac_status status = refuse_points(binding, marks);
    free(marks);
    return status;
}

sumac_status smc_binding_create(const sumac_problem *problem, smc_supplies *supplies,
                                smc_binding *binding)
{
    sumac_status status = SUMAC_OK;
    const uint32_t parameter_count = problem->form->parameter_count;
    const uint32_t supply_count = parameter_count + (uint32_t)problem->setting_count;
    smc_value *values = NULL;
    *binding = (smc_binding){.problem = problem, .supplies = supplies};
    *supplies = (smc_supplies){.form = smc_form_retain(problem->form)};
    SMC_TRY(SMC_NEW(problem->error, supplies->list, supply_count));
    supplies->count = supply_count;
    SMC_TRY(smc_graph_create(&binding->graph, problem->error));
    SMC_TRY(SMC_NEW(problem->error, binding->values, supply_count));
    SMC_TRY(SMC_NEW(problem->error, binding->base_supplies, parameter_count));
    SMC_TRY(SMC_NEW(problem->error, values, parameter_count));
    supplies->widths[SUMAC_AT_POINTS] = history_column(binding, parameter_count);
    SMC_TRY(SMC_NEW(problem->error, binding->first_history, supplies->widths[SUMAC_AT_POINTS]));
    SMC_TRY(list_supplies(binding));
    for (uint32_t s = 0; s < supply_count; s++)
        SMC_TRY(lower_supply(binding, s));
    for (uint32_t parameter = 0; parameter < parameter_count; parameter++) {
        SMC_TRY(bind_parameter(binding, parameter, &values[parameter]));
        bind_history(binding, parameter, &values[parameter]);
    }
    SMC_TRY(smc_form_lower(problem->form, problem->frame, values, binding->graph, &binding->form));
    SMC_TRY(check_boundary_places(binding));
done:
    free(values);
    return status;
}

void smc_binding_release(smc_binding *binding)
{
    smc_lowered_form_release(&binding->form);
    smc_graph_destroy(binding->graph);
    free(binding->values);
    free(binding->base_supplies);
    free(binding->first_history);
    *binding = (smc_binding){0};
}

bool smc_binding_has_integral(const smc_binding *binding, smc_domain domain)
{
    const smc_lowered_form *const form = &binding->form;
    for (size_t k = 0; k < form->integrand_count; k++)
        if (form->integrands[k].domain == domain &&
            !smc_all_zero(form->integrands[k].factors, SMC_TEST_SLOTS))
            return true;
    return false;
}

typedef struct restriction {
    const smc_supplies *supplies;
    const uint32_t *const *chosen;
} restriction;

static smc_expr restrict_leaf(void *data, smc_expr self, smc_leaf leaf, uint32_t marked)
{
    const restriction *const where = data;
    const smc_supply *const all = where->supplies->list;
    const uint32_t *const chosen = where->chosen[(marked & SMC_MINUS_SIDE) != 0];
    const uint32_t index = smc_unmarked(marked), first_flag = smc_first_flag(where->supplies);
    if (leaf != SMC_LEAF_SETTING || index < SMC_FIRST_PARAMETER_SETTING)
        return self;
    if (index < first_flag) {
        const uint32_t parameter = (index - SMC_FIRST_PARAMETER_SETTING) / SMC_MAX_COMPONENTS;
        return all[chosen[parameter]].kind == SMC_SUPPLY_ZERO ? SMC_ZERO : self;
    }
    const uint32_t flagged = index - first_flag;
    return chosen[all[flagged].parameter] == flagged ? SMC_ONE : SMC_ZERO;
}

void smc_binding_restrict(const smc_binding *binding, const uint32_t *const chosen[2],
                          const smc_expr *roots, size_t count, smc_expr *results)
{
    restriction where = {binding->supplies, chosen};
    smc_graph_substitute(binding->graph, roots, count, restrict_leaf, &where, results);
}
