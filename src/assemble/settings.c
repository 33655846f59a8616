/* Records what a user gives a problem's parameters, and where. */
#include "assemble/position.h"
#include "assemble/problem.h"
#include "base/memory.h"

#include <string.h>

void smc_setting_release(smc_setting *setting)
{
    free(setting->expression);
    free(setting->values);
    free(setting->group);
    for (size_t domain = 0; domain < SMC_DOMAINS; domain++)
        free(setting->members[domain].indices);
    *setting = (smc_setting){0};
}

bool smc_is_same_group(const char *one, const char *other)
{
    return one && other ? strcmp(one, other) == 0 : one == other;
}

sumac_status smc_refuse_boundary_points(const sumac_form *form, uint32_t parameter)
{
    return SMC_FAIL(&form->context->error, SUMAC_ERROR_UNSUPPORTED,
                    "%s: a boundary integral uses '%s', which therefore cannot have values at the "
                    "cells' quadrature points; give it at nodes or cells",
                    form->name, form->parameters[parameter].name);
}

sumac_status smc_find_parameter(const sumac_form *form, const char *name, uint32_t *index)
{
    for (*index = 0; *index < form->parameter_count; ++*index)
        if (strcmp(form->parameters[*index].name, name) == 0)
            return SUMAC_OK;
    smc_text names = {0};
    for (uint32_t k = 0; k < form->parameter_count; k++)
        smc_text_add(&names, "%s%s", k > 0 ? ", " : "", form->parameters[k].name);
    smc_error_set(&form->context->error, "%s: unknown parameter '%s'; the form has %s", form->name,
                  name, form->parameter_count > 0 ? smc_text_string(&names) : "none");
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
    for (smc_domain domain = SMC_CELLS; domain < SMC_INTERIOR; domain++) {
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

/* Drops what a new setting hides, so that repeating a call costs no memory and shapes no kernel. */
static void drop_replaced(sumac_problem *problem, const smc_setting *setting)
{
    size_t kept = 0;
    for (size_t k = 0; k < problem->setting_count; k++) {
        smc_setting *const old = &problem->settings[k];
        if (old->parameter == setting->parameter &&
            (!setting->group || smc_is_same_group(old->group, setting->group)))
            smc_setting_release(old);
        else
            problem->settings[kept++] = *old;
    }
    problem->setting_count = kept;
}

/* Takes over the setting, whose value was made with the given status. */
static sumac_status add_setting(sumac_problem *problem, smc_setting *setting, const char *group,
                                sumac_status status)
{
    SMC_TRY(status);
    if (group) {
        SMC_TRY(place_setting(problem, group, setting));
        SMC_TRY(smc_copy_string(problem->error, group, &setting->group));
    }
    SMC_TRY(SMC_RESERVE(problem->error, problem->settings, problem->setting_capacity,
                        problem->setting_count + 1));
    drop_replaced(problem, setting);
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
    SMC_CHECK(smc_find_parameter(problem->form, parameter, &setting.parameter));
    SMC_CHECK_GIVEN(problem->error, expression);
    /* A plan lowers the text again, into its own graph; a mistake in it belongs to this call. */
    smc_evaluator *checked = NULL;
    SMC_CHECK(smc_compile_expression(problem->mesh, expression,
                                     problem->form->parameters[setting.parameter].rank, &checked));
    smc_evaluator_destroy(checked);
    return add_setting(problem, &setting, group,
                       smc_copy_string(problem->error, expression, &setting.expression));
}

static sumac_status start_numbers(const sumac_problem *problem, const char *parameter,
                                  sumac_place place, smc_setting *setting)
{
    *setting = (smc_setting){.place = place};
    SMC_CHECK(smc_find_parameter(problem->form, parameter, &setting->parameter));
    if ((uint32_t)place > SUMAC_AT_POINTS)
        return SMC_FAIL(problem->error, SUMAC_ERROR_ARGUMENT,
                        "'%s' cannot have values at place %d, which is no sumac_place", parameter,
                        (int)place);
    if (place == SUMAC_AT_POINTS &&
        problem->parameter_domains[setting->parameter] == 1 << SMC_BOUNDARY)
        return smc_refuse_boundary_points(problem->form, setting->parameter);
    return SUMAC_OK;
}

sumac_status sumac_problem_set_values(sumac_problem *problem, const char *parameter,
                                      sumac_place place, const double *values, int64_t count,
                                      const char *group)
{
    if (!problem)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK_GIVEN(problem->error, parameter);
    smc_setting setting;
    SMC_CHECK(start_numbers(problem, parameter, place, &setting));
    SMC_CHECK_GIVEN(problem->error, values);
    const smc_declaration *const declared = &problem->form->parameters[setting.parameter];
    setting.value_count = (size_t)count;
    return add_setting(
        problem, &setting, group,
        smc_problem_copy_values(problem, declared, place, values, count, &setting.values));
}

sumac_status sumac_problem_declare(sumac_problem *problem, const char *parameter, sumac_place place,
                                   const char *group)
{
    if (!problem)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK_GIVEN(problem->error, parameter);
    smc_setting setting;
    SMC_CHECK(start_numbers(problem, parameter, place, &setting));
    return add_setting(problem, &setting, group, SUMAC_OK);
}
