#include "form/interpreter.h"

#include "base/memory.h"

#include <inttypes.h>

/* sumac-form(5) states these. */
enum { MAX_NODES = 250000, MAX_WORK = 20000000 };

sumac_status smc_interpreter_start(smc_interpreter *interpreter, const smc_syntax *syntax,
                                   uint32_t dimension, smc_graph *graph)
{
    *interpreter = (smc_interpreter){
        .syntax = syntax,
        .graph = graph,
        .dimension = dimension,
        .work_limit = graph->work + MAX_WORK,
        .node_limit = graph->count + MAX_NODES,
    };
    if (dimension < 1 || dimension > 3)
        return SMC_FAIL(syntax->script.error, SUMAC_ERROR_ARGUMENT,
                        "the dimension must be 1, 2 or 3");
    if (syntax->dimension != 0 && syntax->dimension != dimension)
        return SMC_REFUSE(&syntax->script, syntax->dimension_place,
                          "this form is for %" PRIu32 "D only, and cannot be used in %" PRIu32 "D",
                          syntax->dimension, dimension);
    return SUMAC_OK;
}

void smc_interpreter_release(smc_interpreter *interpreter)
{
    free(interpreter->stack);
    *interpreter = (smc_interpreter){0};
}

sumac_status smc_interpreter_check_limits(const smc_interpreter *interpreter, smc_place place)
{
    const smc_script *const script = &interpreter->syntax->script;
    SMC_CHECK(smc_graph_status(interpreter->graph, script->error));
    if (interpreter->graph->count > interpreter->node_limit)
        return SMC_REFUSE(script, place, "the text expands to more than %d scalar operations",
                          MAX_NODES);
    if (interpreter->graph->work > interpreter->work_limit)
        return SMC_REFUSE(script, place, "the text takes more than %d steps to expand", MAX_WORK);
    return SUMAC_OK;
}

static sumac_status refuse_nonlinear(const smc_call *call, const char *cause)
{
    return SMC_REFUSE(call->script, call->place,
                      "a residual must be linear in the test function, but this '%s' %s",
                      call->builtin->name, cause);
}

static sumac_status check_linearity(const smc_call *call)
{
    const smc_linearity linearity = call->builtin->linearity;
    uint32_t holders = 0;
    const smc_operand *lacking = NULL;
    for (uint32_t i = 0; i < call->count; i++) {
        const smc_operand *const argument = &call->arguments[i];
        const bool may_hold = linearity == SMC_LINEAR_IN_FIRST      ? i == 0
                              : linearity == SMC_LINEAR_IN_BRANCHES ? i > 0
                                                                    : linearity != SMC_NONLINEAR;
        if (argument->traits & SMC_USES_TEST) {
            if (!may_hold)
                return refuse_nonlinear(call, "is not");
            holders++;
        } else if (may_hold && !lacking && !(argument->traits & SMC_IS_ZERO)) {
            lacking = argument;
        }
    }
    if (linearity == SMC_LINEAR_IN_EACH)
        return holders > 1 ? refuse_nonlinear(call, "has it on both sides") : SUMAC_OK;
    if (holders > 0 && lacking)
        return SMC_REFUSE(
            call->script, lacking->start,
            "this term lacks the test function, which every term of a residual needs");
    return SUMAC_OK;
}

static uint32_t traits_of_result(const smc_call *call)
{
    uint32_t of_any = 0, of_all = ~0U;
    for (uint32_t i = 0; i < call->count; i++) {
        of_any |= call->arguments[i].traits;
        of_all &= call->arguments[i].traits;
    }
    uint32_t traits = call->builtin->traits | (of_any & SMC_USES_ANYTHING);
    if (call->builtin->linearity == SMC_LINEAR_IN_ALL)
        traits |= of_all & SMC_IS_ZERO;
    if (call->builtin->linearity == SMC_LINEAR_IN_EACH)
        traits |= of_any & SMC_IS_ZERO;
    return traits;
}

/* The result replaces the first of the step's operands. */
static sumac_status run_step(const smc_interpreter *interpreter, const smc_formula_step *step,
                             smc_operand *operands)
{
    smc_operand result = {0};
    if (step->kind == SMC_STEP_NUMBER) {
        result.tensor = smc_scalar(smc_constant(interpreter->graph, step->number));
        result.traits = step->number == 0 ? SMC_IS_ZERO : 0;
    } else if (step->kind == SMC_STEP_SYMBOL) {
        result = interpreter->symbols[step->symbol];
    } else {
        const smc_call call = {
            .script = &interpreter->syntax->script,
            .graph = interpreter->graph,
            .dimension = interpreter->dimension,
            .builtin = step->builtin,
            .place = step->place,
            .count = step->count,
            .arguments = operands,
        };
        SMC_CHECK(step->builtin->lower(&call, &result.tensor));
        SMC_CHECK(check_linearity(&call));
        result.traits = traits_of_result(&call);
    }
    result.start = step->start;
    *operands = result;
    return smc_interpreter_check_limits(interpreter, step->place);
}

sumac_status smc_interpret(smc_interpreter *interpreter, const smc_formula *formula,
                           smc_operand *result)
{
    const smc_syntax *const syntax = interpreter->syntax;
    size_t height = 0;
    uint32_t at = formula->first;
    do {
        const smc_formula_step *const step = &syntax->steps[at];
        height -= step->count;
        SMC_CHECK(SMC_RESERVE(syntax->script.error, interpreter->stack, interpreter->stack_capacity,
                              height + 1));
        SMC_CHECK(run_step(interpreter, step, &interpreter->stack[height++]));
    } while (++at < formula->end);
    *result = interpreter->stack[0];
    return SUMAC_OK;
}
