/* Writes expressions as OpenCL C statements, each once in a scope. A failure is remembered, and
 * reported by smc_emitter_finish(). */
#ifndef SUMAC_FORM_KERNEL_EMIT_H
#define SUMAC_FORM_KERNEL_EMIT_H

#include "form/kernel_source.h"
#include "form/kernel_table.h"

/* The kinds of leaf, as in smc_node, that differ from one point of a cell to the next. */
#define SMC_POINTWISE_LEAVES (1U << SMC_LEAF_TABLE | 1U << SMC_LEAF_POINT)

typedef struct smc_emitter smc_emitter;

/* Adds the text of a leaf that is neither a setting nor from smc_emit_leaf(). */
typedef void smc_leaf_writer(smc_emitter *emitter, smc_leaf leaf, uint32_t index);

struct smc_emitter {
    smc_leaf_writer *write_leaf;
    /* For a fused element only. The source receives the tables. */
    const smc_kernel_request *request;
    smc_kernel_source *source;
    smc_graph *graph;
    smc_error *error;
    sumac_status status;
    smc_text text;
    bool calls_functions;
    uint8_t depth;
    size_t column_stride; /* of the current `point` */
    uint8_t *defined_at;  /* by node: the depth of the scope that holds it, or 0 */
    smc_expr *pending;
    smc_text *variables;
    smc_expr *settings; /* what the text reads as SETTING(k), for the host to evaluate */
    size_t defined_count, variable_count, setting_count;
    size_t defined_capacity, pending_capacity, variable_capacity, setting_capacity, table_capacity;
};

/* Releases what the emitter holds, but for its text and settings. */
sumac_status smc_emitter_finish(smc_emitter *emitter);

/* Remembers the first failure, and says whether there has been none. */
bool smc_emit_proceed(smc_emitter *emitter, sumac_status status);

/* Appends the elementary functions, if the emitter's text calls any. */
void smc_emit_include_functions(const smc_emitter *emitter, smc_text *source);

/* An exact literal, in any locale. */
void smc_write_real(smc_text *text, double value);

/* The place among the settings of an expression that the host knows; it is added if need be. */
uint32_t smc_emit_setting(smc_emitter *emitter, smc_expr expr);

void smc_emit_line(smc_emitter *emitter, const char *format, ...) SMC_PRINTF(2, 3);

/* A function's or a statement's head, whose block lasts until smc_emit_close(). */
void smc_emit_open(smc_emitter *emitter, const char *format, ...) SMC_PRINTF(2, 3);
void smc_emit_close(smc_emitter *emitter);

/* Assigns a value to the formatted target, after defining whatever the value needs. */
void smc_emit_assign(smc_emitter *emitter, smc_expr value, const char *format, ...)
    SMC_PRINTF(3, 4);

/* Defines the parts of some expressions that are alike at every point, before a loop over them. */
void smc_emit_invariants(smc_emitter *emitter, const smc_expr *roots, size_t count);

/* A leaf that is written as the formatted text. */
smc_expr smc_emit_leaf(smc_emitter *emitter, const char *format, ...) SMC_PRINTF(2, 3);

/* Declares a variable with a first value, and gives its leaf, for smc_emit_update(). */
smc_expr smc_emit_variable(smc_emitter *emitter, smc_expr value);
void smc_emit_update(smc_emitter *emitter, smc_expr variable, smc_expr value);

/* Adds a table to those that the kernel is given and, in a loop over q, declares `point`, which the
 * table's leaves are read from. Storing it by column serves work-items that take a point each. */
void smc_emit_point(smc_emitter *emitter, const smc_table *table, bool by_column);

/* The same for a cell's shape functions alone: slot k of function a is point[k * pitch + a].
 * Work-items that take a function each then read one line of memory. */
void smc_emit_functions(smc_emitter *emitter, const smc_table *table);
uint32_t smc_function_pitch(const smc_table *table);

/* Whether the host can evaluate an expression. */
static inline bool smc_is_known_to_host(const smc_graph *graph, smc_expr expr)
{
    return (graph->nodes[expr].leaves & ~(1U << SMC_LEAF_SETTING)) == 0;
}

#endif
