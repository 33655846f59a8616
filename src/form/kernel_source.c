#include "form/kernel_source.h"

#include "base/memory.h"
#include "device/program.h"
#include "form/kernel_functions.h"
#include "form/transform.h"

#include <inttypes.h>

/* The leaves that a kernel reads: their kinds, as in smc_node, and a bit for each rate. */
typedef struct leaves_read {
    uint32_t kinds, rates;
} leaves_read;

static sumac_status find_leaves(const smc_kernel_request *request, leaves_read *read,
                                smc_error *error)
{
    const smc_graph *const graph = request->graph;
    uint8_t *marks = NULL;
    SMC_CHECK(SMC_NEW(error, marks, graph->count));
    for (size_t k = 0; k < request->terms->count; k++) {
        const smc_term *const term = &request->terms->terms[k];
        if (request->is_vector)
            smc_graph_mark(graph, term->load, SMC_FIELD_SLOTS, marks);
        if (!request->is_vector || request->lifts)
            smc_graph_mark(graph, term->jacobian, SMC_JACOBIAN_SIZE, marks);
    }
    for (smc_expr expr = 0; expr < graph->count; expr++) {
        const smc_node *const node = &graph->nodes[expr];
        if (!marks[expr] || node->operation != SMC_OP_LEAF)
            continue;
        read->kinds |= node->leaves;
        if (node->leaf == SMC_LEAF_FIELD)
            read->rates |= 1U << smc_rate_of(node->index);
    }
    free(marks);
    return SUMAC_OK;
}

static void count_inputs(const smc_kernel_request *request, leaves_read read,
                         smc_kernel_source *source)
{
    const uint32_t leaves = read.kinds;
    uint32_t count = request->dimension;
    for (uint32_t rate = 0; rate < SMC_RATES; rate++) {
        source->first_state_inputs[rate] = count;
        count += read.rates >> rate & 1 ? request->components : 0;
    }
    source->first_nodal_input = count;
    count += leaves >> SMC_LEAF_NODAL & 1 ? request->nodal_components : 0;
    source->node_inputs = count + request->lifts * request->components;
    const bool reads_points = leaves >> SMC_LEAF_POINT & 1;
    source->cell_values = leaves >> SMC_LEAF_CELL & 1 ? request->cell_components : 0;
    if (source->cell_values > 0 || reads_points)
        source->tag_kind = request->by_region || (reads_points && request->is_mixed)
                               ? SMC_TAG_IS_ITEM
                               : SMC_TAG_IS_CELL;
}

static void write_leaf(smc_emitter *emitter, smc_leaf leaf, uint32_t index)
{
    const uint32_t node_inputs = emitter->source->node_inputs;
    smc_text *const text = &emitter->text;
    if (leaf == SMC_LEAF_INPUT)
        smc_text_add(text, "inputs->nodes[%" PRIu32 "][%" PRIu32 "]", index / node_inputs,
                     index % node_inputs);
    else if (leaf == SMC_LEAF_CELL)
        smc_text_add(text, "inputs->inputs[%" PRIu32 "]", index / SMC_SLOTS);
    else if (leaf == SMC_LEAF_POINT) /* a rule of one point may have no loop */
        smc_text_add(text, "read_point(self, inputs, %c, %" PRIu32 ")",
                     emitter->request->points > 1 ? 'q' : '0', index / SMC_SLOTS);
    else
        smc_text_add(text, "(lanes)(point[%zu])", index * emitter->column_stride);
}

static sumac_status write_functions(smc_emitter *emitter)
{
    const smc_kernel_request *const request = emitter->request;
    smc_kernel_source *const source = emitter->source;
    if (!request->is_vector || request->lifts)
        SMC_CHECK(smc_emit_matrix(emitter));
    if (!request->is_vector)
        return SUMAC_OK;
    const uint32_t load_size = smc_cell_of(request->type)->node_count * request->components;
    source->state_size += request->lifts ? 2 * load_size : load_size;
    source->parts = 1;
    source->is_symmetric = false;
    return smc_emit_load(emitter);
}

static void compose(const smc_emitter *emitter, smc_kernel_source *source)
{
    const smc_kernel_request *const request = emitter->request;
    smc_text *const text = &source->text;
    const uint32_t *const firsts = source->first_state_inputs;
    const uint32_t lift_inputs = request->lifts * request->components;
    smc_text_add(text,
                 "#define DIMENSION %" PRIu32 "\n#define FIELD_INPUTS %" PRIu32
                 "\n#define RATE_INPUTS %" PRIu32 "\n#define SECOND_RATE_INPUTS %" PRIu32
                 "\n#define NODAL_INPUTS %" PRIu32 "\n#define LIFT_INPUTS %" PRIu32
                 "\n#define FACET_BITS %d\n",
                 request->dimension, firsts[1] - firsts[0], firsts[2] - firsts[1],
                 source->first_nodal_input - firsts[2],
                 source->node_inputs - lift_inputs - source->first_nodal_input, lift_inputs,
                 SMC_FACET_BITS);
    smc_text_add(text,
                 "#define CELL_VALUES %" PRIu32 "\n#define POINT_VALUES %" PRIu32
                 "\n#define POINTS %" PRIu32 "\n#define HAS_ITEMS %d\n",
                 source->cell_values, request->point_components, request->points,
                 source->tag_kind == SMC_TAG_IS_ITEM);
    smc_emit_include_functions(emitter, text);
    smc_source_include(text, "kernels/form_element.cl");
    smc_text_add(text, "#line 1 \"generated\"\n%s", smc_text_string(&emitter->text));
}

sumac_status smc_kernel_source_create(const smc_kernel_request *request, smc_kernel_source *source,
                                      smc_error *error)
{
    *source = (smc_kernel_source){0};
    leaves_read read = {0};
    SMC_CHECK(find_leaves(request, &read, error));
    count_inputs(request, read, source);
    smc_emitter emitter = {.write_leaf = write_leaf,
                           .request = request,
                           .source = source,
                           .graph = request->graph,
                           .error = error};
    sumac_status status = write_functions(&emitter);
    const sumac_status finished = smc_emitter_finish(&emitter);
    source->settings = emitter.settings;
    source->setting_count = emitter.setting_count;
    SMC_TRY(status);
    SMC_TRY(finished);
    source->cell_inputs =
        source->cell_values + (request->by_region ? (uint32_t)source->setting_count : 0);
    compose(&emitter, source);
    status = smc_text_status(&source->text, error);
done:
    smc_text_release(&emitter.text);
    if (status != SUMAC_OK)
        smc_kernel_source_release(source);
    return status;
}

void smc_kernel_source_release(smc_kernel_source *source)
{
    smc_text_release(&source->text);
    free(source->settings);
    free(source->tables);
    *source = (smc_kernel_source){0};
}
