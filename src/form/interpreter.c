#include "form/interpreter.h"

#include "base/memory.h"
#include "form/transform.h"

#include <inttypes.h>

/* sumac-form(5) states these. */
enum { MAX_NODES = 250000, MAX_WORK = 20000000, MAX_CALL_DEPTH = 100 };

/* A step in a function counts as this much work, since a short text can call for very many. */
enum { WORK_OF_A_STEP = 20 };

/* Tags add nodes, and keep equal expressions apart. */
enum { ROOM_FOR_TAGS = 16 };

/* A message names this many of the calls that led to its place, the outermost ones. */
enum { CALLS_IN_MESSAGE = 3 };

sumac_status smc_interpreter_start(smc_interpreter *interpreter, const smc_syntax *syntax,
                                   smc_frame frame, smc_graph *graph)
{
    const uint64_t room = frame.tags_names ? ROOM_FOR_TAGS : 1;
    *interpreter = (smc_interpreter){
        .syntax = syntax,
        .graph = graph,
        .frame = frame,
        .work_limit = graph->work + room * MAX_WORK,
        .node_limit = graph->count + room * MAX_NODES,
    };
    if (frame.dimension < 1 || frame.dimension > 3)
        return SMC_FAIL(syntax->script.error, SUMAC_ERROR_ARGUMENT,
                        "the dimension must be 1, 2 or 3");
    return SUMAC_OK;
}

void smc_interpreter_release(smc_interpreter *interpreter)
{
    free(interpreter->stack);
    *interpreter = (smc_interpreter){0};
}

sumac_status smc_interpreter_check_limits(const smc_interpreter *interpreter, smc_place place)
{
    SMC_CHECK(smc_graph_status(interpreter->graph, place.script->error));
    if (interpreter->graph->count > interpreter->node_limit)
        return SMC_REFUSE(place, "the text expands to more than %d scalar operations", MAX_NODES);
    if (interpreter->graph->work > interpreter->work_limit)
        return SMC_REFUSE(place, "the text takes more than %d steps to expand", MAX_WORK);
    return SUMAC_OK;
}

void smc_interpreter_vary(smc_interpreter *interpreter, smc_operand *value)
{
    value->first_variation = interpreter->variation_count;
    value->varied_names |= smc_varied_mark(value);
    for (uint32_t i = 0; i < smc_shape_size(value->tensor.shape); i++) {
        const smc_expr variation =
            smc_leaf_of(interpreter->graph, SMC_LEAF_VARIABLE, interpreter->variation_count++);
        value->tensor.entries[i] = smc_add(interpreter->graph, value->tensor.entries[i], variation);
    }
}

void smc_interpreter_tag(const smc_interpreter *interpreter, uint32_t symbol, smc_tensor *value)
{
    smc_graph *const graph = interpreter->graph;
    for (uint32_t i = 0; interpreter->frame.tags_names && i < smc_shape_size(value->shape); i++)
        if (!smc_is_constant(graph, value->entries[i]))
            value->entries[i] =
                smc_multiply(graph, smc_leaf_of(graph, SMC_LEAF_TABLE, symbol), value->entries[i]);
}

static smc_expr drop_variation(void *data, smc_expr self, smc_leaf leaf, uint32_t index)
{
    (void)data;
    (void)index;
    return leaf == SMC_LEAF_VARIABLE ? SMC_ZERO : self;
}

void smc_interpreter_settle(const smc_interpreter *interpreter, smc_expr *exprs, size_t count)
{
    if (interpreter->variation_count > 0)
        smc_graph_substitute(interpreter->graph, exprs, count, drop_variation, NULL, exprs);
}

/* Where a formula runs: its values start at `base` on the stack, after its function's arguments. */
typedef struct scope {
    const smc_symbol *function; /* or NULL */
    size_t base;
} scope;

static sumac_status run(smc_interpreter *interpreter, const smc_formula *formula, scope where);

static void blame_step(const smc_formula_step *step, smc_operand *value)
{
    for (uint32_t use = 0; use < SMC_USES; use++)
        value->sources[use] = step;
}

static void mention_call(const smc_interpreter *interpreter, const smc_formula_step *step)
{
    smc_error *const error = step->place.script->error;
    if (interpreter->call_depth < CALLS_IN_MESSAGE)
        smc_error_set(error, "%s; in '%.*s', called at %s:%" PRIu32 ":%" PRIu32,
                      smc_error_message(error), step->name.length, step->name.text,
                      step->place.script->file, step->place.line, step->place.column);
}

/* The arguments are on the stack from `first`. */
static sumac_status call_function(smc_interpreter *interpreter, const smc_formula_step *step,
                                  size_t first, smc_operand *result)
{
    const smc_syntax *const syntax = interpreter->syntax;
    const smc_symbol *const function = &syntax->symbols[step->symbol];
    if (interpreter->call_depth == MAX_CALL_DEPTH)
        return SMC_REFUSE(step->place, "calls of functions nest more than %d deep", MAX_CALL_DEPTH);
    for (uint32_t i = 0; i < step->count; i++)
        if (syntax->arguments[function->first_argument + i].is_varied)
            smc_interpreter_vary(interpreter, &interpreter->stack[first + i]);
    const scope inside = {function, first + step->count};
    const uint32_t caller = interpreter->graph->origin;
    interpreter->graph->origin = smc_origin_of_symbol(step->symbol);
    interpreter->call_depth++;
    const sumac_status status = run(interpreter, &function->formula, inside);
    interpreter->call_depth--;
    interpreter->graph->origin = caller;
    if (status == SUMAC_ERROR_INPUT)
        mention_call(interpreter, step);
    if (status != SUMAC_OK)
        return status;
    *result = interpreter->stack[inside.base];
    smc_interpreter_tag(interpreter, step->symbol, &result->tensor);
    /* A use that the body makes by itself is the call's. */
    for (uint32_t use = 0; use < SMC_USES; use++)
        if (smc_uses(result, use) &&
            result->sources[use] >= &syntax->steps[function->formula.first] &&
            result->sources[use] < &syntax->steps[function->formula.end])
            result->sources[use] = step;
    return SUMAC_OK;
}

static sumac_status call_builtin(const smc_interpreter *interpreter, const smc_formula_step *step,
                                 size_t first, smc_operand *result)
{
    const smc_call call = {
        .graph = interpreter->graph,
        .frame = interpreter->frame,
        .is_interior = interpreter->is_interior,
        .dimension = smc_tensor_dimension(interpreter->frame),
        .test_functions = interpreter->test_functions,
        .builtin = step->builtin,
        .place = step->place,
        .step = step,
        .count = step->count,
        .arguments = &interpreter->stack[first],
    };
    SMC_CHECK(step->builtin->lower(&call, &result->tensor));
    return smc_infer_traits(&call, result);
}

/* The result replaces the first of the step's operands, at `first` on the stack. */
static sumac_status run_step(smc_interpreter *interpreter, const smc_formula_step *step,
                             scope where, size_t first)
{
    smc_operand result = {0};
    if (step->kind == SMC_STEP_NUMBER) {
        result.tensor = smc_scalar(smc_constant(interpreter->graph, step->number));
        result.traits = step->number == 0 ? SMC_IS_ZERO : 0;
    } else if (step->kind == SMC_STEP_BUILTIN) {
        SMC_CHECK(call_builtin(interpreter, step, first, &result));
    } else if (step->kind == SMC_STEP_ARGUMENT && where.function) {
        result = interpreter->stack[where.base - where.function->argument_count +
                                    (step->argument - where.function->first_argument)];
    } else if (step->count > 0) {
        SMC_CHECK(call_function(interpreter, step, first, &result));
    } else {
        result = interpreter->symbols[step->symbol];
        blame_step(step, &result);
    }
    result.start = step->start;
    interpreter->stack[first] = result;
    interpreter->graph->work += where.function ? WORK_OF_A_STEP : 0;
    return smc_interpreter_check_limits(interpreter, step->place);
}

static sumac_status run(smc_interpreter *interpreter, const smc_formula *formula, scope where)
{
    const smc_syntax *const syntax = interpreter->syntax;
    size_t height = where.base;
    uint32_t at = formula->first;
    do {
        const smc_formula_step *const step = &syntax->steps[at];
        height -= step->count;
        SMC_CHECK(SMC_RESERVE(syntax->script.error, interpreter->stack, interpreter->stack_capacity,
                              height + 1));
        SMC_CHECK(run_step(interpreter, step, where, height++));
    } while (++at < formula->end);
    return SUMAC_OK;
}

sumac_status smc_interpret(smc_interpreter *interpreter, const smc_formula *formula,
                           smc_operand *result)
{
    SMC_CHECK(run(interpreter, formula, (scope){0}));
    *result = interpreter->stack[0];
    return SUMAC_OK;
}
