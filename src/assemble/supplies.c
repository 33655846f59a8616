#include "assemble/supplies.h"

#include "assemble/problem.h"

#include <stdlib.h>

uint32_t smc_history_column(const sumac_form *form, uint32_t parameter, uint32_t dimension)
{
    uint32_t column = 0;
    for (uint32_t p = 0; p < parameter; p++)
        if (form->parameters[p].is_history)
            column += smc_declared_size(&form->parameters[p], dimension);
    return column;
}

void smc_supplies_release(smc_supplies *supplies)
{
    for (uint32_t s = 0; s < supplies->count; s++)
        free(supplies->list[s].group);
    free(supplies->list);
    sumac_form_destroy(supplies->form);
    *supplies = (smc_supplies){0};
}

static sumac_status refuse_group(const smc_supplies *supplies, uint32_t parameter,
                                 const char *group)
{
    const sumac_form *const form = supplies->form;
    smc_text given = {0};
    for (const smc_supply *own = supplies->list; own < supplies->list + supplies->count; own++) {
        if (own->parameter != parameter || own->kind <= SMC_SUPPLY_ZERO)
            continue;
        smc_text_add(&given, "%s", given.length > 0 ? ", " : "; it has values ");
        if (own->group)
            smc_text_add(&given, "for '%s'", own->group);
        else
            smc_text_add(&given, "everywhere (the group NULL)");
    }
    smc_error_set(&form->context->error,
                  "%s: to change '%s' %s%s%s, set it there on the problem before planning%s",
                  form->name, form->parameters[parameter].name, group ? "for '" : "everywhere",
                  group ? group : "", group ? "'" : "", smc_text_string(&given));
    smc_text_release(&given);
    return SUMAC_ERROR_INPUT;
}

sumac_status smc_supplies_find(const smc_supplies *supplies, const char *parameter,
                               const char *group, smc_supply **supply)
{
    const sumac_form *const form = supplies->form;
    uint32_t index = 0;
    SMC_CHECK(smc_find_parameter(form, parameter, &index));
    if (form->parameters[index].is_history)
        return SMC_FAIL(&form->context->error, SUMAC_ERROR_INPUT,
                        "%s: '%s' is a history; change it with sumac_plan_set_history()",
                        form->name, parameter);
    *supply = NULL;
    for (smc_supply *own = supplies->list; own < supplies->list + supplies->count; own++)
        if (own->parameter == index && own->kind != SMC_SUPPLY_NONE &&
            smc_is_same_group(own->group, group))
            *supply = own;
    if (!*supply)
        return refuse_group(supplies, index, group);
    if ((*supply)->kind == SMC_SUPPLY_ZERO)
        return SMC_FAIL(&form->context->error, SUMAC_ERROR_INPUT,
                        "%s: '%s' had its default of 0, so the plan left its terms out; to change "
                        "it, set it on the problem before planning, if only to \"0\"",
                        form->name, parameter);
    if ((*supply)->kind == SMC_SUPPLY_EXPRESSION)
        return SMC_FAIL(
            &form->context->error, SUMAC_ERROR_INPUT,
            "%s: '%s' is an expression of position or time, which is part of the plan's "
            "kernels; to change it, give the problem numbers before planning",
            form->name, parameter);
    return SUMAC_OK;
}

sumac_status smc_supplies_check_given(const smc_supplies *supplies)
{
    const sumac_form *const form = supplies->form;
    for (const smc_supply *own = supplies->list; own < supplies->list + supplies->count; own++)
        if (own->is_awaited)
            return SMC_FAIL(&form->context->error, SUMAC_ERROR_INPUT,
                            "%s: '%s' was declared%s%s%s, and has no values yet; give them with "
                            "sumac_plan_set_parameter() or sumac_plan_set_parameter_array()",
                            form->name, form->parameters[own->parameter].name,
                            own->group ? " for '" : "", own->group ? own->group : "",
                            own->group ? "'" : "");
    return SUMAC_OK;
}
