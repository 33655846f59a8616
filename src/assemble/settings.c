/* Records what a user gives a problem's parameters, and where. */
#include "assemble/position.h"
#include "assemble/problem.h"
#include "base/memory.h"

#include <string.h>

void smc_setting_release(smc_setting *setting)
{
    free(setting->expression);
    free(setting->nodal);
    for (size_t domain = 0; domain < SMC_DOMAINS; domain++)
        free(setting->members[domain].indices);
    *setting = (smc_setting){0};
}

static sumac_status find_parameter(const sumac_problem *problem, const char *name, uint32_t *index)
{
    const sumac_form *const form = problem->form;
    for (*index = 0; *index < form->parameter_count; ++*index)
        if (strcmp(form->parameters[*index].name, name) == 0)
            return SUMAC_OK;
    smc_text names = {0};
    for (uint32_t k = 0; k < form->parameter_count; k++)
        smc_text_add(&names, "%s%s", k > 0 ? ", " : "", form->parameters[k].name);
    smc_error_set(problem->error, "%s: unknown parameter '%s'; the form has %s", form->name, name,
                  form->parameter_count > 0 ? smc_text_string(&names) : "none");
    smc_text_release(&names);
    return SUMAC_ERROR_INPUT;
}

static sumac_status list_members(const smc_selection *selection, smc_domain domain,
                                 smc_members *members)
{
    sumac_status status = SUMAC_OK;
    const sumac_mesh *const mesh = selection->mesh;
    smc_error *const error = &mesh->context->error;
    uint8_t *marks = NULL;
    size_t capacity = 0;
    if (domain == SMC_BOUNDARY)
        SMC_TRY(smc_exterior_require(mesh, selection->exterior));
    const size_t count = domain == SMC_CELLS ? mesh->cell_count : selection->exterior->list.count;
    SMC_TRY(SMC_NEW(error, marks, count));
    if (domain == SMC_CELLS)
        smc_select_cells(selection, marks);
    else
        SMC_TRY(smc_select_facets(selection, marks));
    for (size_t k = 0; k < count; k++) {
        if (!marks[k])
            continue;
        SMC_TRY(SMC_RESERVE(error, members->indices, capacity, members->count + 1));
        members->indices[members->count++] = (uint32_t)k;
    }
done:
    free(marks);
    return status;
}

/* A setting that reaches nothing is nearly always a slip, such as a material on a surface. */
static sumac_status place_setting(sumac_problem *problem, const char *group, smc_setting *setting)
{
    static const char *const uses[] = {
        [1 << SMC_CELLS] = "cell",
        [1 << SMC_BOUNDARY] = "exterior facet",
        [1 << SMC_CELLS | 1 << SMC_BOUNDARY] = "cell or exterior facet",
    };
    sumac_status status = SUMAC_OK;
    const uint8_t domains = problem->parameter_domains[setting->parameter];
    size_t reached = 0;
    smc_selection selection;
    SMC_TRY(smc_selection_create(problem->mesh, &problem->exterior, group, &selection));
    for (smc_domain domain = SMC_CELLS; domain < SMC_DOMAINS; domain++) {
        if (domains >> domain & 1)
            SMC_TRY(list_members(&selection, domain, &setting->members[domain]));
        reached += setting->members[domain].count;
    }
    if (domains && reached == 0)
        status = SMC_FAIL(problem->error, SUMAC_ERROR_INPUT,
                          "%s: '%s' selects no %s, which is where the form uses '%s'",
                          problem->mesh->name, group, uses[domains],
                          problem->form->parameters[setting->parameter].name);
done:
    smc_selection_release(&selection);
    return status;
}

/* Takes over the setting, whose value was made with the given status. */
static sumac_status add_setting(sumac_problem *problem, smc_setting *setting, const char *group,
                                sumac_status status)
{
    SMC_TRY(status);
    setting->is_everywhere = !group;
    if (group)
        SMC_TRY(place_setting(problem, group, setting));
    SMC_TRY(SMC_RESERVE(problem->error, problem->settings, problem->setting_capacity,
                        problem->setting_count + 1));
    problem->settings[problem->setting_count++] = *setting;
    return SUMAC_OK;
done:
    smc_setting_release(setting);
    return status;
}

sumac_status sumac_problem_set(sumac_problem *problem, const char *parameter,
                               const char *expression, const char *group)
{
    if (!problem)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK_GIVEN(problem->error, parameter);
    smc_setting setting = {0};
    SMC_CHECK(find_parameter(problem, parameter, &setting.parameter));
    SMC_CHECK_GIVEN(problem->error, expression);
    /* A plan lowers the text again, into its own graph; a mistake in it belongs to this call. */
    smc_evaluator *checked = NULL;
    SMC_CHECK(smc_compile_expression(problem->mesh, expression,
                                     problem->form->parameters[setting.parameter].rank, &checked));
    smc_evaluator_destroy(checked);
    return add_setting(problem, &setting, group,
                       smc_copy_string(problem->error, expression, &setting.expression));
}

sumac_status sumac_problem_set_values(sumac_problem *problem, const char *parameter,
                                      sumac_place place, const double *values, int64_t count,
                                      const char *group)
{
    if (!problem)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK_GIVEN(problem->error, parameter);
    smc_setting setting = {0};
    SMC_CHECK(find_parameter(problem, parameter, &setting.parameter));
    SMC_CHECK_GIVEN(problem->error, values);
    if (place != SUMAC_AT_NODES)
        return SMC_FAIL(problem->error, SUMAC_ERROR_UNSUPPORTED, "values must be at the nodes");
    const smc_declaration *const declared = &problem->form->parameters[setting.parameter];
    return add_setting(problem, &setting, group,
                       smc_problem_copy_nodal(problem, declared, values, count, &setting.nodal));
}
