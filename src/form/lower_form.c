/* From a form's statements to the factors of the test function. */
#include "base/memory.h"
#include "form/form.h"
#include "form/interpreter.h"
#include "form/transform.h"

#include <math.h>

typedef struct lowering {
    const smc_syntax *syntax;
    smc_graph *graph;
    smc_interpreter interpreter;
    smc_operand *symbols;
    uint8_t *is_output; /* by symbol */
    smc_lowered_form *lowered;
    size_t named_capacity;
} lowering;

static sumac_status lower_symbol(lowering *l, uint32_t index, const smc_value *parameters)
{
    const smc_symbol *const symbol = &l->syntax->symbols[index];
    smc_operand *const value = &l->symbols[index];
    if (symbol->kind == SMC_SYMBOL_DEFINITION)
        return smc_interpret(&l->interpreter, &symbol->formula, value);
    const bool is_field = symbol->kind == SMC_SYMBOL_FIELD;
    value->traits = is_field ? SMC_IS_FIELD | SMC_USES_FIELD : SMC_USES_PARAMETER;
    value->tensor.shape = smc_space_shape(symbol->rank, l->interpreter.dimension);
    for (uint32_t i = 0; i < smc_shape_size(value->tensor.shape); i++)
        value->tensor.entries[i] = is_field ? smc_leaf_of(l->graph, SMC_LEAF_FIELD, SMC_SLOTS * i)
                                            : parameters[symbol->parameter].components[i];
    return smc_interpreter_check_limits(&l->interpreter, symbol->place);
}

/* Keeps the entries of a definition that could be the source of a NaN or an infinity. */
static sumac_status keep_named(lowering *l, uint32_t index)
{
    const smc_symbol *const symbol = &l->syntax->symbols[index];
    const smc_operand *const value = &l->symbols[index];
    smc_lowered_form *const lowered = l->lowered;
    if (symbol->kind != SMC_SYMBOL_DEFINITION || (value->traits & SMC_USES_TEST))
        return SUMAC_OK;
    for (uint32_t i = 0; i < smc_shape_size(value->tensor.shape); i++) {
        const smc_expr entry = value->tensor.entries[i];
        if (smc_is_constant(l->graph, entry) && isfinite(l->graph->nodes[entry].value))
            continue;
        SMC_CHECK(SMC_RESERVE(l->syntax->script.error, lowered->named, l->named_capacity,
                              lowered->named_count + 1));
        lowered->named[lowered->named_count++] =
            (smc_named_value){symbol->name, l->syntax->script.file, symbol->place.line, entry};
    }
    return SUMAC_OK;
}

/* Where the formula first mentions something that has the trait. */
static smc_place find_trait(const lowering *l, const smc_formula *formula, uint32_t trait)
{
    const smc_formula_step *step = &l->syntax->steps[formula->first];
    for (; step < &l->syntax->steps[formula->end - 1]; step++)
        if ((step->kind == SMC_STEP_SYMBOL && (l->symbols[step->symbol].traits & trait)) ||
            (step->kind == SMC_STEP_BUILTIN && (step->builtin->traits & trait)))
            break;
    return step->place;
}

static sumac_status check_integrand(const lowering *l, const smc_integral *integral,
                                    const smc_operand *value)
{
    const smc_script *const script = &l->syntax->script;
    if (value->tensor.shape.rank > 0)
        return SMC_REFUSE(script, value->start, "%s must be a scalar, not %s; use dot or inner",
                          integral->is_energy ? "an energy" : "a residual",
                          smc_name_shape(value->tensor.shape).text);
    if (integral->domain != SMC_BOUNDARY && (value->traits & SMC_USES_NORMAL))
        return SMC_REFUSE(script, find_trait(l, &integral->formula, SMC_USES_NORMAL),
                          "this uses 'normal', which only a boundary integral has");
    if (!integral->is_energy && !(value->traits & SMC_USES_TEST))
        return SMC_REFUSE(script, value->start,
                          "this residual lacks the test function, which every term needs");
    if (integral->is_energy && (value->traits & SMC_USES_TEST))
        return SMC_REFUSE(script, find_trait(l, &integral->formula, SMC_USES_TEST),
                          "this uses the test function, which belongs in a residual, not in an "
                          "energy");
    if (integral->is_energy && !(value->traits & SMC_USES_FIELD))
        return SMC_REFUSE(script, value->start, "this energy does not depend on the field");
    return SUMAC_OK;
}

static sumac_status lower_integral(lowering *l, const smc_integral *integral,
                                   smc_integrand *integrand)
{
    smc_operand value;
    SMC_CHECK(smc_interpret(&l->interpreter, &integral->formula, &value));
    SMC_CHECK(check_integrand(l, integral, &value));
    *integrand = (smc_integrand){.domain = integral->domain,
                                 .degree = integral->degree,
                                 .is_potential = integral->is_energy};
    const smc_leaf varied = integral->is_energy ? SMC_LEAF_FIELD : SMC_LEAF_TEST;
    for (uint32_t index = 0; index < SMC_SLOTS * l->lowered->components; index++) {
        if (index % SMC_SLOTS > l->interpreter.dimension)
            continue;
        smc_graph_differentiate(l->graph, value.tensor.entries, 1,
                                smc_leaf_of(l->graph, varied, index), &integrand->factors[index]);
        SMC_CHECK(smc_interpreter_check_limits(&l->interpreter, integral->place));
    }
    return SUMAC_OK;
}

static sumac_status lower_output(const lowering *l, const smc_formula *formula, smc_output *output)
{
    const smc_script *const script = &l->syntax->script;
    const smc_formula_step *const step = &l->syntax->steps[formula->first];
    if (step->kind != SMC_STEP_SYMBOL)
        return SMC_REFUSE(script, step->place, "an output must be a name that the form defines");
    const char *const name = l->syntax->symbols[step->symbol].name;
    const smc_operand *const value = &l->symbols[step->symbol];
    if (value->traits & (SMC_USES_TEST | SMC_USES_NORMAL))
        return SMC_REFUSE(script, step->place, "'%s' cannot be an output, as it uses the %s", name,
                          value->traits & SMC_USES_TEST ? "test function" : "normal");
    if (l->is_output[step->symbol])
        return SMC_REFUSE(script, step->place, "'%s' is already an output", name);
    l->is_output[step->symbol] = 1;
    *output = (smc_output){name, value->tensor};
    return SUMAC_OK;
}

static sumac_status lower_statements(lowering *l, const smc_value *parameters)
{
    const smc_syntax *const syntax = l->syntax;
    for (uint32_t i = 0; i < syntax->symbol_count; i++) {
        SMC_CHECK(lower_symbol(l, syntax->order[i], parameters));
        if (i < syntax->needed_count)
            SMC_CHECK(keep_named(l, syntax->order[i]));
    }
    for (uint32_t i = 0; i < syntax->integral_count; i++)
        SMC_CHECK(lower_integral(l, &syntax->integrals[i], &l->lowered->integrands[i]));
    for (uint32_t i = 0; i < syntax->output_count; i++)
        SMC_CHECK(lower_output(l, &syntax->outputs[i], &l->lowered->outputs[i]));
    return SUMAC_OK;
}

sumac_status smc_form_lower(const sumac_form *form, smc_frame frame, const smc_value *parameters,
                            smc_graph *graph, smc_lowered_form *lowered)
{
    sumac_status status = SUMAC_OK;
    const smc_syntax *const syntax = form->syntax;
    smc_error *const error = syntax->script.error;
    const uint32_t dimension = frame.dimension;
    lowering l = {.syntax = syntax, .graph = graph, .lowered = lowered};
    *lowered = (smc_lowered_form){
        .components = smc_declared_size(&form->fields[0].declared, dimension),
        .field_count = form->field_count,
        .first_components = {0, smc_declared_size(&form->fields[0].declared, dimension)},
        .integrand_count = syntax->integral_count,
        .output_count = syntax->output_count,
    };
    SMC_TRY(smc_interpreter_start(&l.interpreter, syntax, dimension, graph));
    SMC_TRY(SMC_NEW(error, l.symbols, syntax->symbol_count));
    SMC_TRY(SMC_NEW(error, l.is_output, syntax->symbol_count));
    SMC_TRY(SMC_NEW(error, lowered->integrands, syntax->integral_count));
    SMC_TRY(SMC_NEW(error, lowered->outputs, syntax->output_count));
    l.interpreter.symbols = l.symbols;
    SMC_TRY(lower_statements(&l, parameters));
done:
    if (status != SUMAC_OK)
        smc_lowered_form_release(lowered);
    smc_interpreter_release(&l.interpreter);
    free(l.symbols);
    free(l.is_output);
    return status;
}

void smc_lowered_form_release(smc_lowered_form *lowered)
{
    free(lowered->integrands);
    free(lowered->named);
    free(lowered->outputs);
    *lowered = (smc_lowered_form){0};
}
