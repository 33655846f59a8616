/* Checks a form without a mesh, and lists what it declares. */
#include "base/memory.h"
#include "form/form.h"
#include "form/syntax.h"

#include <inttypes.h>
#include <string.h>

/* Checks the defaults, and stands an unknown number for each component of each parameter. */
static sumac_status choose_parameters(const sumac_form *form, uint32_t dimension, smc_graph *graph,
                                      smc_value *values)
{
    for (uint32_t i = 0; i < form->parameter_count; i++) {
        if (form->parameters[i].has_default)
            SMC_CHECK(smc_form_lower_default(form, i, dimension, graph, &values[i]));
        for (uint32_t j = 0; j < smc_declared_size(&form->parameters[i], dimension); j++)
            values[i].components[j] = smc_leaf_of(
                graph, SMC_LEAF_SETTING, SMC_FIRST_PARAMETER_SETTING + SMC_MAX_COMPONENTS * i + j);
    }
    return SUMAC_OK;
}

/* Up to its first comment or line end. */
static void add_formula(smc_text *text, const smc_formula *formula)
{
    int length = 0;
    while (length < formula->span.length && !strchr("#\r\n", formula->span.text[length]))
        length++;
    while (strchr(" \t", formula->span.text[length - 1]))
        length--;
    smc_text_add(text, "%.*s%s\n", length, formula->span.text,
                 length < formula->span.length ? " ..." : "");
}

static void add_declaration(smc_text *text, const char *word, const smc_declaration *declared,
                            uint32_t dimension)
{
    smc_text_add(text, "%s %s : %s", word, declared->name, smc_rank_name(declared->rank));
    if (declared->has_extent)
        smc_text_add(text, " %" PRIu32, smc_declared_shape(declared, dimension).rows);
}

static void add_declarations(smc_text *text, const sumac_form *form, uint32_t dimension)
{
    for (uint32_t i = 0; i < form->field_count; i++) {
        const smc_field *const field = &form->fields[i];
        add_declaration(text, "field", &field->declared, dimension);
        if (field->has_own_order || field->order != 0)
            smc_text_add(text, " order %s%d",
                         field->has_own_order ? ""
                         : field->order < 0   ? "- "
                                              : "+ ",
                         abs(field->order));
        smc_text_add(text, "%s\n", field->is_discontinuous ? " discontinuous" : "");
    }
    for (uint32_t i = 0; i < form->parameter_count; i++) {
        const smc_declaration *const parameter = &form->parameters[i];
        if (parameter->indicated_group)
            continue;
        add_declaration(text, parameter->is_history ? "history" : "param", parameter, dimension);
        smc_text_add(text, "%s", parameter->has_default ? " = " : ", required\n");
        if (parameter->has_default)
            add_formula(text, &form->syntax->symbols[parameter->symbol].formula);
    }
}

static void add_integrals(smc_text *text, const smc_syntax *syntax)
{
    static const char *const kinds[] = {"residual", "energy", "functional "};
    static const char *const domains[SMC_DOMAINS] = {"cells", "boundary", "interior facets"};
    for (uint32_t i = 0; i < syntax->integral_count; i++) {
        const smc_integral *const integral = &syntax->integrals[i];
        smc_text_add(text, "%s%s over the %s", kinds[integral->kind], integral->name,
                     domains[integral->domain]);
        if (integral->has_group)
            smc_text_add(text, " on %s", syntax->symbols[integral->group].group);
        if (smc_is_stated(&integral->degree))
            smc_text_add(text, ", degree %.*s", integral->degree.span.length,
                         integral->degree.span.text);
        smc_text_add(text, ", %s: ",
                     smc_name_line(integral->place, (smc_place){.script = &syntax->script}).text);
        add_formula(text, &integral->formula);
    }
}

sumac_status sumac_form_describe(sumac_form *form, int32_t dimension, const char **text)
{
    if (text)
        *text = NULL;
    if (!form)
        return SUMAC_ERROR_ARGUMENT;
    smc_error *const error = &form->context->error;
    SMC_CHECK_GIVEN(error, text);
    if (dimension < 0 || dimension > 3)
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT,
                        "the dimension must be 1, 2, 3 or 0 for the default, not %" PRId32,
                        dimension);
    const uint32_t usual = form->is_axisymmetric                ? 2
                           : form->syntax->dimension.value != 0 ? form->syntax->dimension.value
                                                                : 3;
    const uint32_t space = dimension != 0 ? (uint32_t)dimension : usual;

    sumac_status status = SUMAC_OK;
    smc_graph *graph = NULL;
    smc_value *parameters = NULL;
    smc_lowered_form lowered = {0};
    smc_text *const description = &form->description;
    SMC_TRY(smc_graph_create(&graph, error));
    SMC_TRY(SMC_NEW(error, parameters, form->parameter_count));
    SMC_TRY(choose_parameters(form, space, graph, parameters));
    SMC_TRY(smc_form_lower(
        form,
        (smc_frame){.dimension = space, .order = form->order >= 0 ? (uint32_t)form->order : 1},
        parameters, graph, &lowered));

    smc_text_release(description);
    smc_text_add(description, "%s, in %" PRIu32 "D\n", form->name, space);
    add_declarations(description, form, space);
    add_integrals(description, form->syntax);
    for (size_t i = 0; i < lowered.output_count; i++)
        smc_text_add(description, "output %s, %s\n", lowered.outputs[i].name,
                     smc_name_shape(lowered.outputs[i].value.shape).text);
    SMC_TRY(smc_text_status(description, error));
    *text = smc_text_string(description);
done:
    smc_lowered_form_release(&lowered);
    free(parameters);
    smc_graph_destroy(graph);
    return status;
}
