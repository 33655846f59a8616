#include "form/kernel_emit.h"

#include "base/memory.h"
#include "device/program.h"
#include "form/transform.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Each # stands for the next operand. */
static const char *const patterns[] = {
    [SMC_OP_NEGATE] = "-#",
    [SMC_OP_ADD] = "# + #",
    [SMC_OP_SUBTRACT] = "# - #",
    [SMC_OP_MULTIPLY] = "# * #",
    [SMC_OP_DIVIDE] = "# / #",
    [SMC_OP_FMA] = "fma(#, #, #)",
    [SMC_OP_SQRT] = "sqrt(#)",
    [SMC_OP_ABS] = "fabs(#)",
    [SMC_OP_LESS] = "# < # ? (lanes)1 : (lanes)0",
    [SMC_OP_LESS_EQUAL] = "# <= # ? (lanes)1 : (lanes)0",
    [SMC_OP_EQUAL] = "# == # ? (lanes)1 : (lanes)0",
    [SMC_OP_SELECT] = "# != 0 ? # : #",
    [SMC_OP_EXP] = "ELEMENTARY(exp)(#)",
    [SMC_OP_LOG] = "ELEMENTARY(log)(#)",
    [SMC_OP_POW] = "ELEMENTARY(pow)(#, #)",
    [SMC_OP_SIN] = "ELEMENTARY(sin)(#)",
    [SMC_OP_COS] = "ELEMENTARY(cos)(#)",
    [SMC_OP_TANH] = "ELEMENTARY(tanh)(#)",
    [SMC_OP_ATAN2] = "ELEMENTARY(atan2)(#, #)",
};

bool smc_emit_proceed(smc_emitter *emitter, sumac_status status)
{
    if (emitter->status == SUMAC_OK)
        emitter->status = status;
    return emitter->status == SUMAC_OK;
}

sumac_status smc_emitter_finish(smc_emitter *emitter)
{
    for (size_t k = 0; k < emitter->variable_count; k++) {
        smc_emit_proceed(emitter, smc_text_status(&emitter->variables[k], emitter->error));
        smc_text_release(&emitter->variables[k]);
    }
    free(emitter->variables);
    free(emitter->defined_at);
    free(emitter->pending);
    smc_emit_proceed(emitter, smc_graph_status(emitter->graph, emitter->error));
    smc_emit_proceed(emitter, smc_text_status(&emitter->text, emitter->error));
    return emitter->status;
}

void smc_emit_include_functions(const smc_emitter *emitter, smc_text *source)
{
    if (!emitter->calls_functions)
        return;
    /* Single precision promises no particular bits, and takes the device's functions. */
    smc_text_add(source, "#if SINGLE\n#define ELEMENTARY(name) name\n#else\n"
                         "#define ELEMENTARY(name) smc_##name\n#define SMC_MATH_IN_LANES\n");
    smc_source_include(source, "kernels/math.cl");
    smc_text_add(source, "#endif\n");
}

static void indent(smc_emitter *emitter)
{
    smc_text_add(&emitter->text, "%*s", 4 * emitter->depth, "");
}

/* An integer mantissa and an exponent are exact, and need no radix character. */
void smc_write_real(smc_text *text, double value)
{
    const char *const sign = value < 0 ? "-" : "";
    if (!isfinite(value)) {
        smc_text_add(text, "%s%s", sign, isnan(value) ? "NAN" : "INFINITY");
        return;
    }
    int exponent = 0;
    uint64_t mantissa = (uint64_t)ldexp(frexp(fabs(value), &exponent), DBL_MANT_DIG);
    for (exponent -= DBL_MANT_DIG; mantissa != 0 && mantissa % 2 == 0; mantissa /= 2)
        exponent++;
    smc_text_add(text, "%sREAL(0x%" PRIx64 "p%d)", sign, mantissa, mantissa ? exponent : 0);
}

static void write_constant(smc_text *text, double value)
{
    smc_text_add(text, "(lanes)(");
    smc_write_real(text, value);
    smc_text_add(text, ")");
}

uint32_t smc_emit_setting(smc_emitter *emitter, smc_expr expr)
{
    uint32_t k = 0;
    while (k < emitter->setting_count && emitter->settings[k] != expr)
        k++;
    if (k == emitter->setting_count &&
        smc_emit_proceed(emitter, SMC_RESERVE(emitter->error, emitter->settings,
                                              emitter->setting_capacity, k + 1)))
        emitter->settings[emitter->setting_count++] = expr;
    return k;
}

static bool needs_definition(const smc_emitter *emitter, smc_expr expr)
{
    return !smc_is_known_to_host(emitter->graph, expr) &&
           emitter->graph->nodes[expr].operation != SMC_OP_LEAF && !emitter->defined_at[expr];
}

static void write_operand(smc_emitter *emitter, smc_expr expr)
{
    const smc_node *const node = &emitter->graph->nodes[expr];
    smc_text *const text = &emitter->text;
    if (node->operation == SMC_OP_CONSTANT)
        write_constant(text, node->value);
    else if (smc_is_known_to_host(emitter->graph, expr))
        smc_text_add(text, "SETTING(%" PRIu32 ")", smc_emit_setting(emitter, expr));
    else if (node->operation != SMC_OP_LEAF)
        smc_text_add(text, "t%" PRIu32, expr);
    else if (node->leaf != SMC_LEAF_VARIABLE)
        emitter->write_leaf(emitter, node->leaf, node->index);
    else
        smc_text_add(text, "%s", smc_text_string(&emitter->variables[node->index]));
}

static void write_definition(smc_emitter *emitter, smc_expr expr)
{
    const smc_node *const node = &emitter->graph->nodes[expr];
    const char *pattern = patterns[node->operation];
    indent(emitter);
    smc_text_add(&emitter->text, "const lanes t%" PRIu32 " = ", expr);
    for (uint32_t k = 0; k < smc_operand_count(node->operation); k++) {
        const size_t length = strcspn(pattern, "#");
        smc_text_add(&emitter->text, "%.*s", (int)length, pattern);
        write_operand(emitter, node->operands[k]);
        pattern += length + 1;
    }
    smc_text_add(&emitter->text, "%s;\n", pattern);
    emitter->defined_at[expr] = emitter->depth;
    emitter->calls_functions |= node->operation >= SMC_OP_EXP;
}

static bool cover_graph(smc_emitter *emitter)
{
    const size_t count = emitter->graph->count;
    smc_error *const error = emitter->error;
    if (!smc_emit_proceed(
            emitter, SMC_RESERVE(error, emitter->defined_at, emitter->defined_capacity, count)) ||
        !smc_emit_proceed(emitter,
                          SMC_RESERVE(error, emitter->pending, emitter->pending_capacity, count)))
        return false;
    memset(emitter->defined_at + emitter->defined_count, 0, count - emitter->defined_count);
    emitter->defined_count = count;
    return true;
}

/* Depth first, which keeps few values alive, and without recursion, since graphs can be deep. */
static void define(smc_emitter *emitter, smc_expr root)
{
    size_t depth = 0;
    if (needs_definition(emitter, root))
        emitter->pending[depth++] = root;
    while (depth > 0) {
        const smc_node *const node = &emitter->graph->nodes[emitter->pending[depth - 1]];
        const uint32_t count = smc_operand_count(node->operation);
        uint32_t k = 0;
        while (k < count && !needs_definition(emitter, node->operands[k]))
            k++;
        if (k < count)
            emitter->pending[depth++] = node->operands[k];
        else
            write_definition(emitter, emitter->pending[--depth]);
    }
}

void smc_emit_line(smc_emitter *emitter, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    indent(emitter);
    smc_text_add_list(&emitter->text, format, arguments);
    smc_text_add(&emitter->text, "\n");
    va_end(arguments);
}

void smc_emit_open(smc_emitter *emitter, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    indent(emitter);
    smc_text_add_list(&emitter->text, format, arguments);
    smc_text_add(&emitter->text, " {\n");
    va_end(arguments);
    emitter->depth++;
}

void smc_emit_close(smc_emitter *emitter)
{
    for (size_t k = 0; k < emitter->defined_count; k++)
        if (emitter->defined_at[k] == emitter->depth)
            emitter->defined_at[k] = 0;
    emitter->depth--;
    smc_emit_line(emitter, "}");
}

void smc_emit_assign(smc_emitter *emitter, smc_expr value, const char *format, ...)
{
    if (!cover_graph(emitter))
        return;
    define(emitter, value);
    va_list arguments;
    va_start(arguments, format);
    indent(emitter);
    smc_text_add_list(&emitter->text, format, arguments);
    va_end(arguments);
    smc_text_add(&emitter->text, " = ");
    write_operand(emitter, value);
    smc_text_add(&emitter->text, ";\n");
}

void smc_emit_invariants(smc_emitter *emitter, const smc_expr *roots, size_t count)
{
    const smc_graph *const graph = emitter->graph;
    const uint32_t varying = SMC_POINTWISE_LEAVES | 1U << SMC_LEAF_VARIABLE;
    uint8_t *marks = NULL;
    if (!cover_graph(emitter) ||
        !smc_emit_proceed(emitter, SMC_NEW(emitter->error, marks, graph->count)))
        return;
    smc_graph_mark(graph, roots, count, marks);
    for (smc_expr expr = 0; expr < graph->count; expr++)
        if (marks[expr] && !(graph->nodes[expr].leaves & varying))
            define(emitter, expr);
    free(marks);
}

smc_expr smc_emit_leaf(smc_emitter *emitter, const char *format, ...)
{
    const size_t index = emitter->variable_count;
    if (!smc_emit_proceed(emitter, SMC_RESERVE(emitter->error, emitter->variables,
                                               emitter->variable_capacity, index + 1)))
        return SMC_ZERO;
    va_list arguments;
    va_start(arguments, format);
    emitter->variables[emitter->variable_count++] = (smc_text){0};
    smc_text_add_list(&emitter->variables[index], format, arguments);
    va_end(arguments);
    return smc_leaf_of(emitter->graph, SMC_LEAF_VARIABLE, (uint32_t)index);
}

smc_expr smc_emit_variable(smc_emitter *emitter, smc_expr value)
{
    smc_emit_assign(emitter, value, "lanes v%zu", emitter->variable_count);
    return smc_emit_leaf(emitter, "v%zu", emitter->variable_count);
}

void smc_emit_update(smc_emitter *emitter, smc_expr variable, smc_expr value)
{
    if (value != variable)
        smc_emit_assign(emitter, value, "v%" PRIu32, emitter->graph->nodes[variable].index);
}

void smc_emit_point(smc_emitter *emitter, const smc_table *table, bool by_column)
{
    smc_kernel_source *const source = emitter->source;
    const size_t offset = source->table_size, size = (size_t)table->rows * table->columns;
    const size_t row_stride = by_column ? 1 : table->columns;
    emitter->column_stride = by_column ? table->rows : 1;
    if (!smc_emit_proceed(emitter, SMC_RESERVE(emitter->error, source->tables,
                                               emitter->table_capacity, offset + size)))
        return;
    for (size_t k = 0; k < size; k++)
        source->tables[offset + k / table->columns * row_stride +
                       k % table->columns * emitter->column_stride] = table->values[k];
    source->table_size += size;
    smc_emit_line(emitter,
                  "global const real *const point = self->tables + %zu + (%s * %" PRIu32
                  " + q) * %zu;",
                  offset, table->rows > table->points ? "FACET" : "0", table->points, row_stride);
}

enum { LINE_VALUES = 16 };

static uint32_t function_count(const smc_table *table)
{
    return (table->columns - SMC_TABLE_BASIS) / SMC_SLOTS;
}

uint32_t smc_function_pitch(const smc_table *table)
{
    const uint32_t count = function_count(table);
    return (uint32_t)smc_round_up(count, count > LINE_VALUES / 2 ? LINE_VALUES : LINE_VALUES / 2);
}

void smc_emit_functions(smc_emitter *emitter, const smc_table *table)
{
    smc_kernel_source *const source = emitter->source;
    const uint32_t nodes = function_count(table), pitch = smc_function_pitch(table);
    const size_t offset = smc_round_up(source->table_size, LINE_VALUES);
    const size_t end = offset + (size_t)table->rows * SMC_SLOTS * pitch;
    if (!smc_emit_proceed(
            emitter, SMC_RESERVE(emitter->error, source->tables, emitter->table_capacity, end)))
        return;
    memset(source->tables + source->table_size, 0, (end - source->table_size) * sizeof(double));
    for (size_t row = 0; row < table->rows; row++)
        for (size_t k = 0; k < (size_t)nodes * SMC_SLOTS; k++)
            source->tables[offset + (row * SMC_SLOTS + k % SMC_SLOTS) * pitch + k / SMC_SLOTS] =
                table->values[row * table->columns + SMC_TABLE_BASIS + k];
    source->table_size = end;
    smc_emit_line(emitter, "global const real *const point = self->tables + %zu + q * %" PRIu32 ";",
                  offset, SMC_SLOTS * pitch);
}
