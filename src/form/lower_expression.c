/* Expressions of position and time: defaults, and the values and conditions that users give. */
#include "form/form.h"
#include "form/interpreter.h"

#include <inttypes.h>
#include <string.h>

static sumac_status check_variables(const smc_operand *value, smc_variables variables)
{
    const bool is_steady = variables == SMC_OF_POSITION;
    const uint32_t allowed = SMC_USING(RATE) | (is_steady ? 0 : SMC_USING(TIME));
    for (smc_use use = 0; use < SMC_USES; use++) {
        const smc_formula_step *const source = value->sources[use];
        if (smc_uses(value, use) && !(allowed >> use & 1U))
            return SMC_REFUSE(source->place, "this may depend on position%s alone, not on '%.*s'",
                              is_steady ? "" : " and time", source->name.length, source->name.text);
    }
    return SUMAC_OK;
}

static sumac_status lower_formula(const smc_syntax *syntax, const smc_formula *formula,
                                  uint32_t dimension, smc_variables variables, smc_graph *graph,
                                  smc_operand *result)
{
    sumac_status status = SUMAC_OK;
    smc_interpreter interpreter;
    SMC_TRY(
        smc_interpreter_start(&interpreter, syntax, (smc_frame){.dimension = dimension}, graph));
    SMC_TRY(smc_interpret(&interpreter, formula, result));
    SMC_TRY(check_variables(result, variables));
done:
    smc_interpreter_release(&interpreter);
    return status;
}

/* The result's places point into the syntax, which the caller releases. */
static sumac_status lower_text(smc_syntax *syntax, uint32_t dimension, smc_variables variables,
                               smc_graph *graph, smc_operand *result)
{
    smc_formula formula;
    SMC_CHECK(smc_parse_lone_expression(syntax, &formula));
    return lower_formula(syntax, &formula, dimension, variables, graph, result);
}

static sumac_status fit_to_shape(const smc_operand *operand, smc_tensor_shape wanted,
                                 uint32_t dimension, smc_value *value)
{
    const smc_tensor_shape given = operand->tensor.shape;
    const uint32_t rank = wanted.rank;
    *value = (smc_value){{SMC_ZERO}};
    if (given.rank == 0 && operand->tensor.entries[0] == SMC_ZERO)
        return SUMAC_OK;
    const bool may_shrink =
        wanted.rows == dimension && smc_same_shape(given, smc_space_shape(rank, 3));
    if (!smc_same_shape(given, wanted) && !may_shrink)
        return SMC_REFUSE(operand->start, "expected %s, not %s%s", smc_name_shape(wanted).text,
                          smc_name_shape(given).text,
                          given.rank > 0 ? ""
                          : rank == 1    ? "; list its components in square brackets"
                                         : "; multiply by I, or list its rows in square brackets");
    for (uint32_t i = 0; i < given.rows; i++) {
        for (uint32_t j = 0; j < given.columns; j++) {
            const smc_expr entry = operand->tensor.entries[i * given.columns + j];
            if (i < wanted.rows && j < wanted.columns)
                value->components[i * wanted.columns + j] = entry;
            else if (entry != SMC_ZERO)
                return SMC_REFUSE(operand->start,
                                  "the space is %" PRIu32 "D, so the %c components must be 0",
                                  dimension, i == 2 || j == 2 ? 'z' : 'y');
        }
    }
    return SUMAC_OK;
}

sumac_status smc_form_lower_default(const sumac_form *form, uint32_t parameter, uint32_t dimension,
                                    smc_graph *graph, smc_value *value)
{
    const smc_syntax *const syntax = form->syntax;
    const smc_symbol *const symbol = &syntax->symbols[form->parameters[parameter].symbol];
    if (!form->parameters[parameter].has_default)
        return SMC_REFUSE(symbol->place, "the parameter '%s' has no default, and needs a value",
                          symbol->name);
    if (symbol->kind == SMC_SYMBOL_GROUP) {
        *value = (smc_value){{SMC_ZERO}};
        return SUMAC_OK;
    }
    smc_operand operand;
    SMC_CHECK(lower_formula(syntax, &symbol->formula, dimension, SMC_OF_POSITION_AND_TIME, graph,
                            &operand));
    return fit_to_shape(&operand, smc_declared_shape(&form->parameters[parameter], dimension),
                        dimension, value);
}

sumac_status smc_lower_value(const char *text, smc_tensor_shape shape, uint32_t dimension,
                             smc_variables variables, smc_graph *graph, smc_value *value,
                             smc_error *error)
{
    sumac_status status = SUMAC_OK;
    smc_syntax syntax = {.script = {.text = text, .size = strlen(text), .error = error}};
    smc_operand operand;
    SMC_TRY(lower_text(&syntax, dimension, variables, graph, &operand));
    SMC_TRY(fit_to_shape(&operand, shape, dimension, value));
done:
    smc_syntax_release(&syntax);
    return status;
}

sumac_status smc_lower_condition(const char *text, uint32_t dimension, smc_graph *graph,
                                 smc_expr *condition, smc_error *error)
{
    sumac_status status = SUMAC_OK;
    smc_syntax syntax = {.script = {.text = text, .size = strlen(text), .error = error}};
    smc_operand operand;
    SMC_TRY(lower_text(&syntax, dimension, SMC_OF_POSITION, graph, &operand));
    if (operand.traits & SMC_IS_CONDITION)
        *condition = operand.tensor.entries[0];
    else
        status = SMC_REFUSE(operand.start, "expected a condition such as x < 1, not %s",
                            smc_name_shape(operand.tensor.shape).text);
done:
    smc_syntax_release(&syntax);
    return status;
}
