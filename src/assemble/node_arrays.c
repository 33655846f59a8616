/* Puts a problem's values at the nodes on the device, in its numbering. */
#include "assemble/planner.h"
#include "base/memory.h"

/* Copies `count` values of each node, out of `from_width`, into rows of `to_width`. */
static void renumber(const smc_numbering *numbering, const double *from, size_t from_width,
                     size_t count, double *to, size_t to_width)
{
    for (size_t node = 0; node < numbering->node_count; node++)
        for (size_t k = 0; k < count; k++)
            to[node * to_width + k] = from[numbering->to_file[node] * from_width + k];
}

static void list_nodal_parameters(const smc_planner *planner, double *values)
{
    const smc_binding *const binding = &planner->binding;
    for (uint32_t s = 0; s < binding->supply_count; s++) {
        const smc_supply *const supply = &binding->supplies[s];
        if (supply->is_overridden || !supply->setting || !supply->setting->nodal)
            continue;
        const uint32_t count =
            smc_component_count(planner->problem->form->parameters[supply->parameter].rank,
                                planner->problem->mesh->space_dimension);
        renumber(planner->plan->base.numbering, supply->setting->nodal, count, count,
                 values + supply->first_nodal, binding->nodal_components);
    }
}

static void list_increments(const smc_planner *planner, double *values)
{
    const sumac_problem *const problem = planner->problem;
    const smc_numbering *const numbering = planner->plan->base.numbering;
    for (size_t node = 0; node < numbering->node_count; node++)
        for (uint32_t k = 0; k < numbering->components; k++) {
            const size_t unknown = (size_t)numbering->to_file[node] * numbering->components + k;
            if (planner->prescribed[node] >> k & 1)
                values[node * numbering->components + k] =
                    problem->prescribed[unknown] - (problem->state ? problem->state[unknown] : 0);
        }
}

static sumac_status upload(const smc_planner *planner, smc_node_array array, const char *label,
                           size_t width)
{
    smc_form_plan *const plan = planner->plan;
    const size_t count = plan->mesh->node_count * width;
    double *values = NULL;
    if (count == 0)
        return SUMAC_OK;
    SMC_CHECK(SMC_NEW(planner->error, values, count));
    if (array == SMC_COORDINATES)
        renumber(plan->base.numbering, plan->mesh->coordinates, 3, width, values, width);
    else if (array == SMC_STATE)
        renumber(plan->base.numbering, planner->problem->state, width, width, values, width);
    else if (array == SMC_NODAL_PARAMETERS)
        list_nodal_parameters(planner, values);
    else
        list_increments(planner, values);
    const sumac_status status =
        smc_buffer_create_reals(plan->base.context, label, plan->base.choices.schedule.precision,
                                count, values, &plan->node_arrays[array]);
    free(values);
    return status;
}

sumac_status smc_planner_upload_nodes(smc_planner *planner)
{
    const sumac_problem *const problem = planner->problem;
    const smc_numbering *const numbering = planner->plan->base.numbering;
    if (problem->fixed) {
        SMC_CHECK(SMC_NEW(planner->error, planner->prescribed, numbering->node_count));
        for (size_t node = 0; node < numbering->node_count; node++)
            planner->prescribed[node] = problem->fixed[numbering->to_file[node]];
        SMC_CHECK(upload(planner, SMC_INCREMENTS, "the prescribed values", problem->components));
    }
    if (problem->state)
        SMC_CHECK(upload(planner, SMC_STATE, "the state", problem->components));
    SMC_CHECK(upload(planner, SMC_NODAL_PARAMETERS, "the parameters at the nodes",
                     planner->binding.nodal_components));
    return upload(planner, SMC_COORDINATES, "the coordinates", problem->mesh->space_dimension);
}
