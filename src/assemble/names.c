/* What a user calls a form's parameters, fields, components and rates. */
#include "assemble/problem.h"

#include <inttypes.h>
#include <string.h>

sumac_status smc_find_parameter(const sumac_form *form, const char *name, uint32_t *index)
{
    for (*index = 0; *index < form->parameter_count; ++*index)
        if (!form->parameters[*index].indicated_group &&
            strcmp(form->parameters[*index].name, name) == 0)
            return SUMAC_OK;
    smc_text names = {0};
    for (uint32_t k = 0; k < form->parameter_count; k++)
        if (!form->parameters[k].indicated_group)
            smc_text_add(&names, "%s%s", names.length > 0 ? ", " : "", form->parameters[k].name);
    smc_error_set(&form->context->error, "%s: unknown parameter '%s'; the form has %s", form->name,
                  name, names.length > 0 ? smc_text_string(&names) : "none");
    smc_text_release(&names);
    return SUMAC_ERROR_INPUT;
}

sumac_status smc_find_field(const sumac_form *form, const char *name, size_t length,
                            uint32_t *index)
{
    for (*index = 0; *index < form->field_count; ++*index) {
        const char *const field = form->fields[*index].declared.name;
        if (strlen(field) == length && strncmp(field, name, length) == 0)
            return SUMAC_OK;
    }
    smc_text names = {0};
    for (uint32_t f = 0; f < form->field_count; f++)
        smc_text_add(&names, "%s'%s'", f > 0 ? ", " : "", form->fields[f].declared.name);
    smc_error_set(&form->context->error, "%s: unknown field '%.*s'; the form has %s", form->name,
                  (int)length, name, smc_text_string(&names));
    smc_text_release(&names);
    return SUMAC_ERROR_INPUT;
}

/* Takes off each "dt(" with its ")", and counts them. */
static sumac_status unwrap(const sumac_form *form, const char **text, size_t *length,
                           uint32_t *rate)
{
    static const char opening[] = "dt(";
    const size_t skipped = strlen(opening);
    const char *const whole = *text;
    *length = strlen(whole);
    for (*rate = 0; strncmp(*text, opening, skipped) == 0 && (*text)[*length - 1] == ')'; ++*rate) {
        *text += skipped;
        *length -= skipped + 1;
    }
    if (*rate >= SMC_RATES)
        return SMC_FAIL(&form->context->error, SUMAC_ERROR_INPUT,
                        "there is no '%s': a field has two derivatives in time at most", whole);
    return SUMAC_OK;
}

sumac_status smc_find_state(const sumac_form *form, const char *text, uint32_t *field,
                            uint32_t *rate)
{
    size_t length = 0;
    SMC_CHECK(unwrap(form, &text, &length, rate));
    return smc_find_field(form, text, length, field);
}

/* The component that ".y", ".1" or "[1]" stands for; UINT32_MAX for anything else. */
static uint32_t parse_component(const char *suffix, size_t length)
{
    const bool is_dotted = length == 2 && suffix[0] == '.';
    if (is_dotted && suffix[1] >= 'x' && suffix[1] <= 'z')
        return (uint32_t)(suffix[1] - 'x');
    if ((is_dotted || (length == 3 && suffix[0] == '[' && suffix[2] == ']')) && suffix[1] >= '0' &&
        suffix[1] <= '9')
        return (uint32_t)(suffix[1] - '0');
    return UINT32_MAX;
}

static sumac_status refuse_component(const sumac_problem *problem, const char *text, uint32_t field)
{
    const smc_declaration *const declared = &problem->form->fields[field].declared;
    const uint32_t count = problem->fields[field].components;
    if (declared->rank == 0)
        return SMC_FAIL(problem->error, SUMAC_ERROR_INPUT,
                        "there is no '%s': the field is a scalar", text);
    if (declared->rank == 1 && !declared->has_extent)
        return SMC_FAIL(problem->error, SUMAC_ERROR_INPUT,
                        "there is no '%s': on this mesh the field's components are %.*s", text,
                        (int)(3 * count - 2), "x, y, z");
    return SMC_FAIL(problem->error, SUMAC_ERROR_INPUT,
                    "there is no '%s': the field's components are %s[0] to %s[%" PRIu32 "]", text,
                    declared->name, declared->name, count - 1);
}

sumac_status smc_find_part(const sumac_problem *problem, const char *text, smc_field_part *part)
{
    const char *name = text;
    size_t length = 0;
    SMC_CHECK(unwrap(problem->form, &name, &length, &part->rate));
    const size_t before_suffix = strcspn(name, ".[");
    const size_t name_length = before_suffix < length ? before_suffix : length;
    SMC_CHECK(smc_find_field(problem->form, name, name_length, &part->field));
    const smc_declaration *const declared = &problem->form->fields[part->field].declared;
    part->first = 0;
    part->shape = smc_declared_shape(declared, problem->frame.dimension);
    if (name_length == length)
        return SUMAC_OK;
    part->first = parse_component(name + name_length, length - name_length);
    part->shape = smc_space_shape(0, 1);
    if (declared->rank == 0 || part->first >= problem->fields[part->field].components)
        return refuse_component(problem, text, part->field);
    return SUMAC_OK;
}

const char *sumac_problem_parameter_name(const sumac_problem *problem, int32_t index)
{
    for (uint32_t p = 0; problem && index >= 0 && p < problem->form->parameter_count; p++)
        if (!problem->form->parameters[p].indicated_group && index-- == 0)
            return problem->form->parameters[p].name;
    return NULL;
}

sumac_status sumac_problem_parameter(const sumac_problem *problem, const char *parameter,
                                     int32_t *rank, int32_t *rows, int32_t *columns,
                                     int32_t *has_default, int32_t *is_history)
{
    uint32_t index = 0;
    if (!problem)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK_GIVEN(problem->error, parameter);
    SMC_CHECK(smc_find_parameter(problem->form, parameter, &index));
    const smc_declaration *const declared = &problem->form->parameters[index];
    smc_give_shape(smc_declared_shape(declared, problem->frame.dimension), rank, rows, columns);
    if (has_default)
        *has_default = declared->has_default;
    if (is_history)
        *is_history = declared->is_history;
    return SUMAC_OK;
}
