#include "form/kernel_matrix.h"

#include "base/memory.h"
#include "form/kernel_functions.h"

#include <inttypes.h>

bool smc_wants_compact_state(const smc_kernel_request *request, const smc_matrix_term *term,
                             uint32_t copies)
{
    const uint32_t functions = term->table.points * term->point.cell->node_count;
    /* A block is not told its facet, so only a cell's own tables can serve it. */
    return request->domain == SMC_CELLS && term->table.rows > 1 &&
           functions * term->moments.slot_count * copies > request->max_mapped_values;
}

smc_expr smc_add_factors(smc_graph *graph, const smc_matrix_term *term, smc_expr scale)
{
    smc_expr sum = scale;
    for (uint32_t k = 0; k < term->moments.factor_count; k++)
        if (!smc_is_known_to_host(graph, term->values[k]))
            sum = smc_add(graph, sum, term->values[k]);
    return sum;
}

void smc_emit_record_loop(smc_emitter *emitter, smc_matrix_term *term, const char *array,
                          const smc_expr *record, smc_expr health, smc_expr own_health)
{
    smc_kernel_source *const source = emitter->source;
    term->record_start = source->state_size;
    source->state_size += term->table.points * term->record_size;
    source->parts = SMC_MAX(source->parts, term->table.points);
    smc_emit_open(emitter, "for (uint q = first_part; q < min(end_part, %" PRIu32 "U); q++)",
                  term->table.points);
    if (term->table.rows > 1)
        smc_emit_point(emitter, &term->table, true);
    for (uint32_t k = 0; k < term->record_size; k++)
        smc_emit_assign(emitter, record[k], "%s[q * %" PRIu32 " + %" PRIu32 "]", array,
                        term->record_size, term->record_start + k);
    smc_emit_update(emitter, health, smc_add(emitter->graph, health, own_health));
    smc_emit_close(emitter);
}

static sumac_status prepare_term(smc_emitter *emitter, const smc_term *from, smc_matrix_term *term)
{
    const smc_kernel_request *const request = emitter->request;
    SMC_CHECK(smc_tangent_choose(emitter->graph, from, smc_cell_of(request->type), &term->tangent,
                                 emitter->error));
    smc_moments_find(&term->tangent, &term->moments);
    SMC_CHECK(smc_table_create(request->type, request->domain, from, &term->table, emitter->error));
    smc_point_create(emitter, &term->table, &term->point);
    smc_point_substitute(&term->point, term->moments.factors, term->moments.factor_count,
                         term->values);
    emitter->source->is_symmetric &= smc_tangent_is_symmetric(&term->tangent);
    return emitter->status;
}

static void write_functions(smc_emitter *emitter, smc_matrix_term *terms, size_t count)
{
    bool is_multilinear = count > 0;
    for (size_t k = 0; k < count; k++)
        is_multilinear = is_multilinear && smc_pull_back(emitter, &terms[k]);

    smc_emit_open(emitter, "INLINE lanes form_state(const element *self, const cell *inputs, "
                           "uint first_part, uint end_part, STATE_SPACE lanes *state)");
    const smc_expr health = smc_emit_variable(emitter, SMC_ZERO);
    if (is_multilinear)
        smc_emit_multilinear_state(emitter, terms, count, health);
    for (size_t k = 0; !is_multilinear && k < count; k++)
        smc_emit_records(emitter, &terms[k], health);
    smc_emit_assign(emitter, health, "const lanes health");
    smc_emit_line(emitter, "return health;");
    smc_emit_close(emitter);

    smc_emit_open(emitter, "INLINE void form_block(const element *self, STATE_SPACE const lanes "
                           "*state, uint a, uint first_b, lanes *blocks)");
    smc_emit_line(emitter, "clear_blocks(blocks);");
    if (is_multilinear)
        smc_emit_multilinear_blocks(emitter, terms, count);
    for (size_t k = 0; !is_multilinear && k < count; k++)
        smc_emit_blocks_from_records(emitter, &terms[k], k);
    smc_emit_close(emitter);
}

sumac_status smc_emit_matrix(smc_emitter *emitter)
{
    sumac_status status = SUMAC_OK;
    const smc_terms *const all = emitter->request->terms;
    smc_matrix_term *terms = NULL;
    size_t count = 0;
    SMC_TRY(SMC_NEW(emitter->error, terms, all->count));
    emitter->source->is_symmetric = true;
    for (const smc_term *term = all->terms; term < all->terms + all->count; term++)
        if (!smc_all_zero(term->jacobian, SMC_JACOBIAN_SIZE))
            SMC_TRY(prepare_term(emitter, term, &terms[count++]));
    write_functions(emitter, terms, count);
done:
    for (size_t k = 0; k < count; k++)
        free(terms[k].table.values);
    free(terms);
    return status;
}
