/* From a form's integrals, updates and outputs to their expressions, checking what each may use. */
#include "base/memory.h"
#include "element/quadrature.h"
#include "form/lowering.h"
#include "form/transform.h"

#include <inttypes.h>
#include <string.h>

static sumac_status forbid(const smc_operand *value, smc_use use, const char *what)
{
    if (!smc_uses(value, use))
        return SUMAC_OK;
    return SMC_REFUSE(value->sources[use]->place, "this uses %s", what);
}

static sumac_status check_domain(const smc_operand *value, smc_domain domain)
{
    if (domain != SMC_INTERIOR)
        SMC_CHECK(forbid(value, SMC_USE_SIDES,
                         "the sides of a facet, which only an 'interior' integral has"));
    else if (smc_uses(value, SMC_USE_UNSIDED)) {
        const smc_formula_step *const source = value->sources[SMC_USE_UNSIDED];
        return SMC_REFUSE(source->place,
                          "'%.*s' has two values on an interior facet; choose with plus, minus, "
                          "avg, jump or upwind",
                          source->name.length, source->name.text);
    }
    if (domain == SMC_CELLS)
        return forbid(value, SMC_USE_NORMAL,
                      "'normal', which only a 'boundary' or 'interior' integral has");
    return forbid(value, SMC_USE_HISTORY, "a history, which only the cells have");
}

static sumac_status check_integrand(const smc_integral *integral, const smc_operand *value)
{
    if (integral->kind == SMC_FUNCTIONAL)
        return forbid(value, SMC_USE_TEST,
                      "the test function, which belongs in a residual, not in a functional");
    if (value->tensor.shape.rank > 0)
        return SMC_REFUSE(value->start, "%s must be a scalar, not %s; use dot or inner",
                          integral->kind == SMC_ENERGY ? "an energy" : "a residual",
                          smc_name_shape(value->tensor.shape).text);
    if (integral->kind == SMC_RESIDUAL)
        return smc_uses(value, SMC_USE_TEST)
                   ? SUMAC_OK
                   : SMC_REFUSE(value->start,
                                "this residual lacks the test function, which every term needs");
    SMC_CHECK(forbid(value, SMC_USE_TEST,
                     "the test function, which belongs in a residual, not in an energy"));
    SMC_CHECK(forbid(value, SMC_USE_RATE, "'dt', which belongs in a residual, not in an energy"));
    if (!smc_uses(value, SMC_USE_FIELD))
        return SMC_REFUSE(value->start, "this energy does not depend on the field");
    return SUMAC_OK;
}

static sumac_status lower_formula(smc_lowerer *l, const smc_formula *formula, smc_operand *value)
{
    SMC_CHECK(smc_interpret(&l->interpreter, formula, value));
    smc_interpreter_settle(&l->interpreter, value->tensor.entries,
                           smc_shape_size(value->tensor.shape));
    return smc_interpreter_check_limits(&l->interpreter, value->start);
}

static sumac_status lower_degree(smc_lowerer *l, const smc_integral *integral, int32_t *degree)
{
    *degree = -1;
    if (!smc_is_stated(&integral->degree))
        return SUMAC_OK;
    smc_operand value;
    SMC_CHECK(lower_formula(l, &integral->degree, &value));
    const double number = smc_whole_number(l->graph, &value);
    if (number >= 0 && number <= SMC_MAX_DEGREE) {
        *degree = (int32_t)number;
        return SUMAC_OK;
    }
    if (smc_uses(&value, SMC_USE_ELEMENT))
        return SMC_REFUSE(value.start,
                          "the degree must be a whole number from 0 to %d, and at order %" PRIu32
                          " is not",
                          SMC_MAX_DEGREE, l->interpreter.frame.order);
    return SMC_REFUSE(value.start, "the degree must be a whole number from 0 to %d",
                      SMC_MAX_DEGREE);
}

/* Applies the circumference under axisymmetry, and the restriction to a group. */
static smc_expr weigh(const smc_lowerer *l, const smc_integral *integral, smc_expr expr)
{
    smc_graph *const graph = l->graph;
    if (l->interpreter.frame.is_axisymmetric) {
        const smc_expr radius = smc_leaf_of(graph, SMC_LEAF_POSITION, 0);
        expr =
            smc_multiply(graph, smc_multiply(graph, smc_constant(graph, 2 * SMC_PI), radius), expr);
    }
    if (!integral->has_group)
        return expr;
    return smc_apply(graph, SMC_OP_SELECT, l->symbols[integral->group].tensor.entries[0], expr,
                     SMC_ZERO);
}

static sumac_status find_factors(const smc_lowerer *l, const smc_integral *integral, smc_expr value,
                                 smc_expr *factors)
{
    const smc_leaf varied = integral->kind == SMC_ENERGY ? SMC_LEAF_FIELD : SMC_LEAF_TEST;
    const uint32_t end = integral->domain == SMC_INTERIOR ? SMC_TEST_SLOTS : SMC_SIDE_SLOTS;
    for (uint32_t slot = 0; slot < end; slot++) {
        if (slot % SMC_SIDE_SLOTS >= SMC_SLOTS * l->lowered->components ||
            slot % SMC_SLOTS > l->interpreter.frame.dimension)
            continue;
        const smc_expr leaf = smc_leaf_of(l->graph, varied, smc_slot_index(slot));
        smc_graph_differentiate(l->graph, &value, 1, leaf, &factors[slot]);
        factors[slot] = weigh(l, integral, factors[slot]);
        SMC_CHECK(smc_interpreter_check_limits(&l->interpreter, integral->place));
    }
    return SUMAC_OK;
}

static sumac_status lower_integrand(const smc_lowerer *l, const smc_integral *integral,
                                    int32_t degree, const smc_operand *value,
                                    smc_integrand *integrand)
{
    *integrand = (smc_integrand){
        .domain = integral->domain, .degree = degree, .is_potential = integral->kind == SMC_ENERGY};
    return find_factors(l, integral, value->tensor.entries[0], integrand->factors);
}

static sumac_status lower_functional(const smc_lowerer *l, const smc_integral *integral,
                                     int32_t degree, const smc_operand *value,
                                     smc_functional *functional)
{
    const smc_tensor_shape shape = value->tensor.shape;
    for (size_t i = 0; i < l->lowered->functional_count; i++) {
        const smc_functional *const other = &l->lowered->functionals[i];
        if (other->name && strcmp(other->name, integral->name) == 0 &&
            !smc_same_shape(other->value.shape, shape))
            return SMC_REFUSE(value->start, "this is %s, but another part of '%s' is %s",
                              smc_name_shape(shape).text, other->name,
                              smc_name_shape(other->value.shape).text);
    }
    *functional = (smc_functional){
        .name = integral->name, .domain = integral->domain, .degree = degree, .value.shape = shape};
    for (uint32_t i = 0; i < smc_shape_size(shape); i++)
        functional->value.entries[i] = weigh(l, integral, value->tensor.entries[i]);
    return SUMAC_OK;
}

sumac_status smc_lower_integrals(smc_lowerer *l, bool is_interior)
{
    for (uint32_t i = 0, functionals = 0; i < l->syntax->integral_count; i++) {
        const smc_integral *const integral = &l->syntax->integrals[i];
        const bool is_functional = integral->kind == SMC_FUNCTIONAL;
        const uint32_t number = is_functional ? functionals++ : i - functionals;
        if ((integral->domain == SMC_INTERIOR) != is_interior)
            continue;
        smc_operand value;
        int32_t degree = 0;
        SMC_CHECK(lower_degree(l, integral, &degree));
        SMC_CHECK(lower_formula(l, &integral->formula, &value));
        SMC_CHECK(check_domain(&value, integral->domain));
        SMC_CHECK(check_integrand(integral, &value));
        SMC_CHECK(
            is_functional
                ? lower_functional(l, integral, degree, &value, &l->lowered->functionals[number])
                : lower_integrand(l, integral, degree, &value, &l->lowered->integrands[number]));
    }
    return SUMAC_OK;
}

static sumac_status lower_update(smc_lowerer *l, const smc_update_statement *statement,
                                 smc_update *update)
{
    const uint32_t index = l->syntax->steps[statement->history.first].symbol;
    const smc_symbol *const history = &l->syntax->symbols[index];
    const smc_tensor_shape shape = l->symbols[index].tensor.shape;
    smc_operand value;
    SMC_CHECK(lower_formula(l, &statement->formula, &value));
    SMC_CHECK(forbid(&value, SMC_USE_TEST,
                     "the test function, which belongs in a residual, not in an update"));
    SMC_CHECK(check_domain(&value, SMC_CELLS));
    if (!smc_same_shape(value.tensor.shape, shape))
        return SMC_REFUSE(value.start, "'%s' is %s, but this is %s", history->name,
                          smc_name_shape(shape).text, smc_name_shape(value.tensor.shape).text);
    const smc_tensor stored =
        smc_tensor_resize(&value.tensor, smc_declared_shape(&history->stated.declared,
                                                            l->interpreter.frame.dimension));
    const smc_tensor read_back = smc_tensor_resize(&stored, shape);
    if (memcmp(read_back.entries, value.tensor.entries, smc_shape_size(shape) * sizeof(smc_expr)) !=
        0)
        return SMC_REFUSE(value.start, "'%s' would lose its hoop component; declare it as '%s 3'",
                          history->name, smc_rank_name(shape.rank));
    update->parameter = history->number;
    memcpy(update->value.components, stored.entries, sizeof stored.entries);
    return SUMAC_OK;
}

sumac_status smc_lower_updates(smc_lowerer *l)
{
    smc_lowered_form *const lowered = l->lowered;
    for (; lowered->update_count < l->syntax->update_count; lowered->update_count++)
        SMC_CHECK(lower_update(l, &l->syntax->updates[lowered->update_count],
                               &lowered->updates[lowered->update_count]));
    return SUMAC_OK;
}

static sumac_status lower_output(const smc_lowerer *l, const smc_formula_step *step,
                                 uint8_t *is_output, smc_output *output)
{
    if (step->kind != SMC_STEP_SYMBOL)
        return SMC_REFUSE(step->place, "an output must be a name that the form defines");
    const char *const name = l->syntax->symbols[step->symbol].name;
    const smc_operand *const value = &l->symbols[step->symbol];
    const char *const obstacle = smc_uses(value, SMC_USE_TEST)     ? "test function"
                                 : smc_uses(value, SMC_USE_SIDES)  ? "sides of a facet"
                                 : smc_uses(value, SMC_USE_NORMAL) ? "normal"
                                                                   : NULL;
    if (obstacle)
        return SMC_REFUSE(step->place, "'%s' cannot be an output, as it uses the %s", name,
                          obstacle);
    if (is_output[step->symbol])
        return SMC_REFUSE(step->place, "'%s' is already an output", name);
    is_output[step->symbol] = 1;
    *output = (smc_output){name, l->lowered->symbols[step->symbol]};
    return SUMAC_OK;
}

sumac_status smc_lower_outputs(smc_lowerer *l)
{
    sumac_status status = SUMAC_OK;
    const smc_syntax *const syntax = l->syntax;
    uint8_t *is_output = NULL;
    SMC_TRY(SMC_NEW(syntax->script.error, is_output, syntax->symbol_count));
    for (uint32_t i = 0; i < syntax->output_count; i++)
        SMC_TRY(lower_output(l, &syntax->steps[syntax->outputs[i].first], is_output,
                             &l->lowered->outputs[l->lowered->output_count++]));
done:
    free(is_output);
    return status;
}
