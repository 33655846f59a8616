#include "assemble/regions.h"

#include "base/memory.h"
#include "form/kernel_emit.h"

#include <inttypes.h>
#include <string.h>

static sumac_status add_region(smc_regions *regions, uint32_t **supplies)
{
    const sumac_problem *const problem = regions->binding->problem;
    const size_t width = problem->form->parameter_count;
    SMC_CHECK(SMC_RESERVE(problem->error, regions->supplies, regions->supply_capacity,
                          (regions->count + 1) * width));
    *supplies = regions->supplies + regions->count++ * width;
    return SUMAC_OK;
}

/* Splits each region that a setting reaches into the part within it and the rest. */
static sumac_status split_regions(smc_regions *regions, uint32_t supply, size_t item_count)
{
    sumac_status status = SUMAC_OK;
    const sumac_problem *const problem = regions->binding->problem;
    const smc_setting *const setting = smc_setting_of(regions->binding, supply);
    const smc_members *const members = &setting->members[regions->domain];
    uint32_t *part_within = NULL;
    if (!regions->of_item)
        SMC_TRY(SMC_NEW(problem->error, regions->of_item, item_count));
    SMC_TRY(SMC_NEW(problem->error, part_within, regions->count));
    for (size_t k = 0; k < members->count; k++) {
        uint32_t *const region = &regions->of_item[members->indices[k]];
        if (part_within[*region] == 0) {
            uint32_t *supplies = NULL;
            part_within[*region] = regions->count;
            SMC_TRY(add_region(regions, &supplies));
            memcpy(supplies, smc_region_supplies(regions, *region),
                   problem->form->parameter_count * sizeof *supplies);
            supplies[setting->parameter] = supply;
        }
        *region = part_within[*region];
    }
done:
    free(part_within);
    return status;
}

sumac_status smc_regions_create(const smc_binding *binding, smc_domain domain, size_t item_count,
                                smc_regions *regions)
{
    uint32_t *everywhere = NULL;
    *regions = (smc_regions){.binding = binding, .domain = domain};
    SMC_CHECK(add_region(regions, &everywhere));
    memcpy(everywhere, binding->base_supplies,
           binding->problem->form->parameter_count * sizeof *everywhere);
    for (uint32_t s = 0; s < binding->supplies->count; s++) {
        const smc_setting *const setting = smc_setting_of(binding, s);
        if (setting && setting->members[domain].count > 0)
            SMC_CHECK(split_regions(regions, s, item_count));
    }
    return SUMAC_OK;
}

void smc_regions_release(smc_regions *regions)
{
    free(regions->supplies);
    free(regions->of_item);
    *regions = (smc_regions){0};
}

void smc_blame_cell(const sumac_mesh *mesh, uint32_t cell)
{
    const sumac_cell_type type = smc_mesh_element_type(mesh, mesh->dimension, cell);
    const smc_block *const block = &mesh->blocks[type];
    smc_error_prefix(&mesh->context->error, "%s: %s cell %" PRId64 ": ", mesh->name,
                     smc_cell_of(type)->name, block->numbers[cell - block->first]);
}

static sumac_status check_supplied(const smc_regions *regions, const uint32_t *supplies,
                                   uint32_t cell)
{
    const sumac_problem *const problem = regions->binding->problem;
    for (uint32_t parameter = 0; parameter < problem->form->parameter_count; parameter++) {
        if (regions->binding->supplies->list[supplies[parameter]].kind != SMC_SUPPLY_NONE ||
            !(problem->parameter_domains[parameter] >> regions->domain & 1))
            continue;
        smc_error_set(problem->error, "the parameter '%s' has no default, and no value %s",
                      problem->form->parameters[parameter].name,
                      regions->domain == SMC_CELLS ? "here" : "on an exterior facet here");
        smc_blame_cell(problem->mesh, cell);
        return SUMAC_ERROR_INPUT;
    }
    return SUMAC_OK;
}

/* Says whether any of up to SMC_JACOBIAN_SIZE factors is left in a region, and checks them. */
static sumac_status study_factors(const smc_binding *binding, const uint32_t *supplies,
                                  const smc_expr *factors, size_t count, smc_constants *constants,
                                  bool *has_any)
{
    smc_expr left[SMC_JACOBIAN_SIZE];
    smc_constant_request known = {binding->graph, left, .region_count = 1, .chosen = supplies};
    smc_binding_restrict(binding, supplies, factors, count, left);
    *has_any |= !smc_all_zero(left, count);
    for (size_t k = 0; k < count; k++)
        if (left[k] != SMC_ZERO && smc_is_known_to_host(binding->graph, left[k]))
            left[known.root_count++] = left[k];
    return smc_constants_watch(constants, &known);
}

sumac_status smc_region_study(const smc_regions *regions, uint32_t region, const smc_terms *terms,
                              uint32_t cell, smc_constants *constants, smc_region_facts *facts)
{
    const smc_binding *const binding = regions->binding;
    const uint32_t *const supplies = smc_region_supplies(regions, region);
    *facts = (smc_region_facts){.is_known = true};
    SMC_CHECK(check_supplied(regions, supplies, cell));
    for (const smc_term *term = terms->terms; term < terms->terms + terms->count; term++) {
        SMC_CHECK(study_factors(binding, supplies, term->jacobian, SMC_JACOBIAN_SIZE, constants,
                                &facts->has_matrix));
        SMC_CHECK(study_factors(binding, supplies, term->load, SMC_FIELD_SLOTS, constants,
                                &facts->has_load));
    }
    return smc_graph_status(binding->graph, binding->problem->error);
}
