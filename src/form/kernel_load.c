/* A cell's load: the factors are pulled back to the reference cell once a point, and then meet each
 * shape function there. */
#include "base/memory.h"
#include "form/kernel_functions.h"
#include "form/kernel_point.h"

#include <inttypes.h>

enum { MAX_LOAD_SIZE = 3 * SMC_MAX_LATTICE_POINTS };

/* Gives what multiplies each reference slot of the test function, weight included. */
static void pull_back(const smc_point *point, const smc_expr *factors, smc_expr *pulled)
{
    smc_graph *const graph = point->emitter->graph;
    const smc_expr scale = smc_divide(graph, point->volume, point->mapping.divisor);
    for (size_t first = 0; first < SMC_FIELD_SLOTS; first += SMC_SLOTS) {
        pulled[first] = smc_multiply(graph, factors[first], point->volume);
        for (size_t k = 0; k < 3; k++)
            pulled[first + 1 + k] =
                smc_multiply(graph, scale,
                             smc_dot(graph, point->mapping.adjugate[k], factors + first + 1, 1, 3));
    }
}

static smc_expr add_point(const smc_point *point, const smc_expr *pulled, uint32_t k, smc_expr sum)
{
    const uint32_t components = point->emitter->request->components;
    for (uint32_t slot = 0; slot < SMC_SLOTS; slot++)
        sum = smc_fma(point->emitter->graph, point->basis[k / components][slot],
                      pulled[k % components * SMC_SLOTS + slot], sum);
    return sum;
}

static void add_term(smc_emitter *emitter, const smc_term *term, smc_table *table, smc_expr *load,
                     uint32_t size)
{
    smc_point point;
    smc_expr factors[SMC_FIELD_SLOTS], pulled[SMC_FIELD_SLOTS];
    smc_point_create(emitter, table, &point);
    smc_point_substitute(&point, term->load, SMC_FIELD_SLOTS, factors);
    const uint32_t leaves = smc_leaves_of(emitter->graph, factors, SMC_FIELD_SLOTS) |
                            smc_leaves_of(emitter->graph, &point.mapping.divisor, 1);
    if (emitter->request->domain == SMC_CELLS && !(leaves & SMC_POINTWISE_LEAVES)) {
        smc_table_collapse(table);
        smc_point_create(emitter, table, &point);
    }
    pull_back(&point, factors, pulled);

    if (table->rows == 1) {
        for (uint32_t k = 0; k < size; k++)
            load[k] = add_point(&point, pulled, k, load[k]);
        return;
    }
    smc_emit_invariants(emitter, pulled, SMC_FIELD_SLOTS);
    for (uint32_t k = 0; k < size; k++)
        load[k] = smc_emit_variable(emitter, load[k]);
    smc_emit_open(emitter, "for (uint q = 0; q < %" PRIu32 "; q++)", table->points);
    smc_emit_point(emitter, table, false);
    for (uint32_t k = 0; k < size; k++)
        smc_emit_update(emitter, load[k], add_point(&point, pulled, k, load[k]));
    smc_emit_close(emitter);
}

sumac_status smc_emit_load(smc_emitter *emitter)
{
    const smc_kernel_request *const request = emitter->request;
    const uint32_t size = smc_cell_of(request->type)->node_count * request->components;
    smc_expr load[MAX_LOAD_SIZE] = {SMC_ZERO};
    smc_emit_open(emitter, "INLINE void form_load(const element *self, const cell *inputs, "
                           "STATE_SPACE lanes *load)");
    for (size_t k = 0; k < request->terms->count; k++) {
        const smc_term *const term = &request->terms->terms[k];
        if (smc_all_zero(term->load, SMC_FIELD_SLOTS))
            continue;
        smc_table table;
        SMC_CHECK(smc_table_create(request->type, request->domain, term, &table, emitter->error));
        add_term(emitter, term, &table, load, size);
        free(table.values);
    }
    for (uint32_t k = 0; k < size; k++)
        smc_emit_assign(emitter, load[k], "load[%" PRIu32 "]", k);
    smc_emit_close(emitter);
    return SUMAC_OK;
}
