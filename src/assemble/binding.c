#include "assemble/binding.h"

#include "base/memory.h"
#include "form/kernel_terms.h"
#include "form/transform.h"

#include <math.h>

/* Settings are numbered by parameter and component, and then there is a flag for each supply. */
static uint32_t first_flag(const smc_binding *binding)
{
    return binding->problem->form->parameter_count * SMC_MAX_COMPONENTS;
}

static uint32_t component_count(const smc_binding *binding, uint32_t parameter)
{
    const sumac_problem *const problem = binding->problem;
    return smc_component_count(problem->form->parameters[parameter].rank,
                               problem->mesh->space_dimension);
}

static void list_supplies(smc_binding *binding)
{
    const sumac_problem *const problem = binding->problem;
    for (uint32_t s = 0; s < binding->supply_count; s++) {
        const uint32_t defaults = problem->form->parameter_count;
        smc_supply *const supply = &binding->supplies[s];
        supply->setting = s < defaults ? NULL : &problem->settings[s - defaults];
        supply->parameter = supply->setting ? supply->setting->parameter : s;
        if (!supply->setting || supply->setting->is_everywhere)
            binding->base_supplies[supply->parameter] = s;
    }
    for (uint32_t s = 0; s < binding->supply_count; s++)
        binding->supplies[s].is_overridden =
            s < binding->base_supplies[binding->supplies[s].parameter];
}

static sumac_status lower_text(const smc_binding *binding, smc_supply *supply, smc_graph *graph)
{
    const sumac_problem *const problem = binding->problem;
    const uint32_t dimension = problem->mesh->space_dimension;
    if (!supply->setting)
        return smc_form_lower_default(problem->form, supply->parameter, dimension, graph,
                                      &supply->value);
    return smc_lower_expression(supply->setting->expression,
                                problem->form->parameters[supply->parameter].rank, dimension, graph,
                                &supply->value, problem->error);
}

/* Finds the kind of an expression, and its constants. They stay out of the binding's graph, where
 * the numbers of the nodes, and so the kernels' text, would depend on which of them are equal. */
static sumac_status study_text(const smc_binding *binding, smc_supply *supply)
{
    sumac_status status = SUMAC_OK;
    const sumac_problem *const problem = binding->problem;
    const uint32_t count = component_count(binding, supply->parameter);
    const smc_expr *const components = supply->value.components;
    smc_graph *graph = NULL;
    SMC_TRY(smc_graph_create(&graph, problem->error));
    SMC_TRY(lower_text(binding, supply, graph));
    for (uint32_t k = 0; k < count; k++) {
        if (smc_is_constant(graph, components[k]))
            supply->constants[k] = graph->nodes[components[k]].value;
        if (!isfinite(supply->constants[k]))
            SMC_TRY(SMC_FAIL(problem->error, SUMAC_ERROR_INPUT,
                             "%s: the value given to '%s' is not finite", problem->form->name,
                             problem->form->parameters[supply->parameter].name));
    }
    supply->kind = smc_leaves_of(graph, components, count)               ? SMC_SUPPLY_VARYING
                   : !supply->setting && smc_all_zero(components, count) ? SMC_SUPPLY_ZERO
                                                                         : SMC_SUPPLY_CONSTANT;
done:
    supply->value = (smc_value){{SMC_ZERO}};
    smc_graph_destroy(graph);
    return status;
}

static sumac_status lower_supply(smc_binding *binding, smc_supply *supply)
{
    if (!supply->setting && !binding->problem->form->parameters[supply->parameter].has_default)
        return SUMAC_OK;
    if (!supply->setting || supply->setting->expression) {
        SMC_CHECK(study_text(binding, supply));
        return supply->kind == SMC_SUPPLY_VARYING ? lower_text(binding, supply, binding->graph)
                                                  : SUMAC_OK;
    }
    supply->kind = SMC_SUPPLY_VARYING;
    supply->first_nodal = binding->nodal_components;
    for (uint32_t k = 0; k < component_count(binding, supply->parameter); k++)
        supply->value.components[k] =
            smc_leaf_of(binding->graph, SMC_LEAF_NODAL, SMC_SLOTS * binding->nodal_components++);
    return SUMAC_OK;
}

/* One table entry serves all constants, and each varying supply is selected over the ones before.
 */
static sumac_status bind_parameter(const smc_binding *binding, uint32_t parameter, smc_value *value)
{
    smc_graph *const graph = binding->graph;
    const sumac_form *const form = binding->problem->form;
    const uint32_t base = binding->base_supplies[parameter];
    const uint32_t count = component_count(binding, parameter);
    bool has_constant = false, has_any = false;
    for (uint32_t s = base; s < binding->supply_count; s++)
        if (binding->supplies[s].parameter == parameter) {
            has_constant |= binding->supplies[s].kind == SMC_SUPPLY_CONSTANT;
            has_any |= binding->supplies[s].kind != SMC_SUPPLY_NONE;
        }
    if (!has_any && binding->problem->parameter_domains[parameter])
        return SMC_FAIL(binding->problem->error, SUMAC_ERROR_INPUT,
                        "%s: the parameter '%s' has no default, and was given no value", form->name,
                        form->parameters[parameter].name);

    for (uint32_t k = 0; (has_constant || !has_any) && k < count; k++)
        value->components[k] =
            smc_leaf_of(graph, SMC_LEAF_SETTING, parameter * SMC_MAX_COMPONENTS + k);
    for (uint32_t s = base; s < binding->supply_count; s++) {
        const smc_supply *const supply = &binding->supplies[s];
        if (supply->parameter != parameter || supply->kind != SMC_SUPPLY_VARYING)
            continue;
        const smc_expr flag = s == base && !has_constant
                                  ? SMC_ONE
                                  : smc_leaf_of(graph, SMC_LEAF_SETTING, first_flag(binding) + s);
        for (uint32_t k = 0; k < count; k++)
            value->components[k] = smc_apply(graph, SMC_OP_SELECT, flag,
                                             supply->value.components[k], value->components[k]);
    }
    return SUMAC_OK;
}

sumac_status smc_binding_create(const sumac_problem *problem, smc_binding *binding)
{
    sumac_status status = SUMAC_OK;
    const uint32_t parameter_count = problem->form->parameter_count;
    smc_value *values = NULL;
    *binding = (smc_binding){.problem = problem,
                             .supply_count = parameter_count + (uint32_t)problem->setting_count};
    SMC_TRY(smc_graph_create(&binding->graph, problem->error));
    SMC_TRY(SMC_NEW(problem->error, binding->supplies, binding->supply_count));
    SMC_TRY(SMC_NEW(problem->error, binding->base_supplies, parameter_count));
    SMC_TRY(SMC_NEW(problem->error, values, parameter_count));
    list_supplies(binding);
    for (uint32_t s = 0; s < binding->supply_count; s++)
        if (!binding->supplies[s].is_overridden)
            SMC_TRY(lower_supply(binding, &binding->supplies[s]));
    for (uint32_t parameter = 0; parameter < parameter_count; parameter++)
        SMC_TRY(bind_parameter(binding, parameter, &values[parameter]));
    SMC_TRY(smc_form_lower(problem->form, problem->mesh->space_dimension, values, binding->graph,
                           &binding->form));
done:
    free(values);
    return status;
}

void smc_binding_release(smc_binding *binding)
{
    smc_lowered_form_release(&binding->form);
    smc_graph_destroy(binding->graph);
    free(binding->supplies);
    free(binding->base_supplies);
    *binding = (smc_binding){0};
}

sumac_status smc_binding_evaluate(const smc_binding *binding, const uint32_t *supplies,
                                  const smc_expr *roots, size_t count, double *values)
{
    sumac_status status = SUMAC_OK;
    smc_error *const error = binding->problem->error;
    smc_evaluator *evaluator = NULL;
    double *settings = NULL;
    SMC_TRY(SMC_NEW(error, settings, first_flag(binding) + binding->supply_count));
    for (uint32_t parameter = 0; parameter < binding->problem->form->parameter_count; parameter++) {
        const smc_supply *const supply = &binding->supplies[supplies[parameter]];
        settings[first_flag(binding) + supplies[parameter]] = 1;
        for (uint32_t k = 0; supply->kind == SMC_SUPPLY_CONSTANT && k < SMC_MAX_COMPONENTS; k++)
            settings[parameter * SMC_MAX_COMPONENTS + k] = supply->constants[k];
    }
    SMC_TRY(smc_evaluator_create(binding->graph, roots, count, &evaluator, error));
    const double *const leaves[SMC_LEAF_KINDS] = {[SMC_LEAF_SETTING] = settings};
    smc_evaluate(evaluator, leaves, values);
done:
    smc_evaluator_destroy(evaluator);
    free(settings);
    return status;
}

typedef struct restriction {
    const smc_binding *binding;
    const uint32_t *supplies;
} restriction;

static smc_expr restrict_leaf(void *data, smc_expr self, smc_leaf leaf, uint32_t index)
{
    const restriction *const where = data;
    const smc_supply *const all = where->binding->supplies;
    if (leaf != SMC_LEAF_SETTING)
        return self;
    if (index < first_flag(where->binding))
        return all[where->supplies[index / SMC_MAX_COMPONENTS]].kind == SMC_SUPPLY_ZERO ? SMC_ZERO
                                                                                        : self;
    const uint32_t flagged = index - first_flag(where->binding);
    return where->supplies[all[flagged].parameter] == flagged ? SMC_ONE : SMC_ZERO;
}

void smc_binding_restrict(const smc_binding *binding, const uint32_t *supplies,
                          const smc_expr *roots, size_t count, smc_expr *results)
{
    restriction where = {binding, supplies};
    smc_graph_substitute(binding->graph, roots, count, restrict_leaf, &where, results);
}
