/* A cell's matrix, as a state and the blocks made from it.
 *
 * For each term, the state has the coefficients that are constant over the cell, then a record for
 * each point: the coefficients that vary, and the shape functions in space. Those are scaled by the
 * square root of the point's volume, so that test and trial function are the same numbers. A term
 * that goes by fluxes (kernel_moments.h) keeps those after the functions, and no coefficients. */
#include "base/memory.h"
#include "form/kernel_functions.h"
#include "form/kernel_moments.h"
#include "form/kernel_point.h"

#include <inttypes.h>
#include <string.h>

enum {
    /* A mapping is the scale of a value, then the scaled inverse Jacobian row by row. */
    MAPPING_SIZE = 10,
    MAX_RECORD = SMC_JACOBIAN_SIZE + SMC_MAX_LATTICE_POINTS * SMC_SLOTS,
};

typedef enum coefficient_home { IN_SETTINGS, IN_CELL, IN_RECORD } coefficient_home;

typedef struct matrix_term {
    smc_moments moments;
    smc_table table;
    smc_expr values[SMC_JACOBIAN_SIZE]; /* of the coefficients, at the point */
    uint32_t first_slot, slot_count;    /* those that a shape function keeps */
    bool keeps_mapping;                 /* in place of the shape functions */
    bool has_fluxes, keeps_fluxes; /* with a mapping, blocks find them; the bits are the same */
    bool varies;
    uint32_t cell_start, record_start, record_size;
} matrix_term;

static coefficient_home home_of(const smc_emitter *emitter, smc_expr value)
{
    if (emitter->graph->nodes[value].leaves & SMC_POINTWISE_LEAVES)
        return IN_RECORD;
    const bool is_shared = smc_is_known_to_host(emitter->graph, value) &&
                           (!emitter->request->by_region || smc_is_constant(emitter->graph, value));
    return is_shared ? IN_SETTINGS : IN_CELL;
}

static bool mapping_needs(const smc_emitter *emitter, const matrix_term *term, uint32_t k)
{
    if (k == 0)
        return term->moments.uses_value;
    return term->moments.uses_gradient &&
           (k - 1) / 3 < smc_cell_of(emitter->request->type)->dimension &&
           (k - 1) % 3 < emitter->request->dimension;
}

static smc_expr map_slot(smc_graph *graph, const smc_expr *mapping, const smc_expr *reference,
                         uint32_t slot)
{
    return slot == 0 ? smc_multiply(graph, reference[0], mapping[0])
                     : smc_dot(graph, reference + 1, mapping + slot, 3, 3);
}

/* Lists a point's record, and gives a value that is finite only if all of it is. */
static smc_expr list_record(const smc_point *point, matrix_term *term, smc_expr *record)
{
    const smc_emitter *const emitter = point->emitter;
    smc_graph *const graph = emitter->graph;
    smc_expr mapping[MAPPING_SIZE];
    mapping[0] = smc_apply(graph, SMC_OP_SQRT, point->volume, SMC_ZERO, SMC_ZERO);
    const smc_expr scale = smc_divide(graph, mapping[0], point->mapping.divisor);
    for (uint32_t k = 1; k < MAPPING_SIZE; k++)
        mapping[k] = smc_multiply(graph, point->mapping.adjugate[(k - 1) / 3][(k - 1) % 3], scale);

    smc_expr health = term->moments.uses_gradient ? scale : mapping[0];
    for (uint32_t c = 0; c < term->moments.coefficient_count; c++) {
        if (!term->keeps_fluxes && home_of(emitter, term->values[c]) == IN_RECORD)
            record[term->record_size++] = term->values[c];
        if (!smc_is_known_to_host(graph, term->values[c]))
            health = smc_add(graph, health, term->values[c]);
    }
    term->varies = term->record_size > 0;
    for (uint32_t k = 0; term->keeps_mapping && k < MAPPING_SIZE; k++)
        if (mapping_needs(emitter, term, k))
            record[term->record_size++] = mapping[k];
    for (uint32_t a = 0; !term->keeps_mapping && a < point->cell->node_count; a++)
        for (uint32_t k = 0; k < term->slot_count; k++)
            record[term->record_size++] =
                map_slot(graph, mapping, point->basis[a], term->first_slot + k);
    for (uint32_t a = 0; term->keeps_fluxes && a < point->cell->node_count; a++) {
        smc_expr test[SMC_SLOTS] = {SMC_ZERO}, flux[SMC_SLOTS];
        memcpy(test + term->first_slot, record + (size_t)a * term->slot_count,
               term->slot_count * sizeof *test);
        smc_moments_find_flux(&term->moments, graph, term->values, test, flux);
        for (uint32_t k = 0; k < term->slot_count; k++)
            record[term->record_size++] = flux[term->first_slot + k];
    }
    return health;
}

static void write_state(smc_emitter *emitter, matrix_term *term, smc_expr health)
{
    smc_kernel_source *const source = emitter->source;
    smc_point point;
    smc_expr record[MAX_RECORD];
    smc_point_create(emitter, &term->table, &point);
    smc_point_substitute(&point, term->moments.coefficients, term->moments.coefficient_count,
                         term->values);
    const smc_expr own_health = list_record(&point, term, record);
    smc_emit_invariants(emitter, record, term->record_size);

    term->cell_start = source->state_size;
    smc_emit_open(emitter, "if (first_part == 0)");
    for (uint32_t c = 0; c < term->moments.coefficient_count; c++)
        if (!term->keeps_fluxes && home_of(emitter, term->values[c]) == IN_CELL)
            smc_emit_assign(emitter, term->values[c], "state[%" PRIu32 "]", source->state_size++);
    smc_emit_close(emitter);

    term->record_start = source->state_size;
    source->state_size += term->table.points * term->record_size;
    source->parts = SMC_MAX(source->parts, term->table.points);
    smc_emit_open(emitter, "for (uint q = first_part; q < min(end_part, %" PRIu32 "U); q++)",
                  term->table.points);
    if (term->table.rows > 1)
        smc_emit_point(emitter, &term->table, true);
    for (uint32_t k = 0; k < term->record_size; k++)
        smc_emit_assign(emitter, record[k], "state[q * %" PRIu32 " + %" PRIu32 "]",
                        term->record_size, term->record_start + k);
    smc_emit_update(emitter, health, smc_add(emitter->graph, health, own_health));
    smc_emit_close(emitter);
}

/* Reads the coefficients as a block sees them, and gives the count of those in the record. */
static uint32_t read_coefficients(smc_emitter *emitter, const matrix_term *term, smc_expr *values)
{
    uint32_t in_cell = term->cell_start, in_record = 0;
    for (uint32_t c = 0; c < term->moments.coefficient_count; c++) {
        const coefficient_home home = home_of(emitter, term->values[c]);
        values[c] = home == IN_SETTINGS ? term->values[c]
                    : home == IN_CELL   ? smc_emit_leaf(emitter, "state[%" PRIu32 "]", in_cell++)
                                      : smc_emit_leaf(emitter, "record[%" PRIu32 "]", in_record++);
    }
    return in_record;
}

/* Reads the slots of the shape function whose node is called `node`. */
static void read_function(smc_emitter *emitter, const matrix_term *term, uint32_t start, char node,
                          smc_expr *slots)
{
    smc_expr mapping[MAPPING_SIZE] = {SMC_ZERO}, reference[SMC_SLOTS] = {SMC_ZERO};
    for (uint32_t k = 0; term->keeps_mapping && k < MAPPING_SIZE; k++)
        if (mapping_needs(emitter, term, k))
            mapping[k] = smc_emit_leaf(emitter, "record[%" PRIu32 "]", start++);
    for (uint32_t k = 0; term->keeps_mapping && k < SMC_SLOTS; k++)
        reference[k] = smc_emit_leaf(emitter, "(lanes)(point[%c * %d + %" PRIu32 "])", node,
                                     SMC_SLOTS, SMC_TABLE_BASIS + k);
    for (uint32_t k = 0; k < term->slot_count; k++)
        slots[term->first_slot + k] =
            term->keeps_mapping ? map_slot(emitter->graph, mapping, reference, term->first_slot + k)
                                : smc_emit_leaf(emitter, "record[%c * %" PRIu32 " + %" PRIu32 "]",
                                                node, term->slot_count, start + k);
}

/* Applies the coefficients, and stores the block of column n. */
static void write_applied(smc_emitter *emitter, const matrix_term *term, const smc_expr *values,
                          const smc_expr *sums, bool continues)
{
    const uint32_t components = emitter->request->components, size = components * components;
    smc_expr block[3 * 3] = {SMC_ZERO};
    for (uint32_t k = 0; continues && k < size; k++)
        block[k] = smc_emit_leaf(emitter, "blocks[n * %" PRIu32 " + %" PRIu32 "]", size, k);
    smc_moments_apply(&term->moments, emitter->graph, values, sums, components, block);
    for (uint32_t k = 0; k < size; k++)
        smc_emit_assign(emitter, block[k], "blocks[n * %" PRIu32 " + %" PRIu32 "]", size, k);
}

static void open_points(smc_emitter *emitter, const matrix_term *term)
{
    smc_emit_open(emitter, "for (uint q = 0; q < %" PRIu32 "; q++)", term->table.points);
    smc_emit_line(emitter,
                  "STATE_SPACE const lanes *const record = state + q * %" PRIu32 " + %" PRIu32 ";",
                  term->record_size, term->record_start);
    if (term->keeps_mapping)
        smc_emit_point(emitter, &term->table, false);
    smc_emit_open(emitter, "FOR_EACH_COLUMN(n)");
    smc_emit_line(emitter, "const uint b = COLUMN(first_b, n);");
}

static void write_blocks_from_fluxes(smc_emitter *emitter, const matrix_term *term)
{
    smc_expr flux[SMC_SLOTS] = {0}, trial[SMC_SLOTS] = {0};
    uint32_t functions_start = 0;
    if (term->keeps_fluxes) {
        read_function(emitter, term, term->record_size / 2, 'a', flux);
    } else {
        smc_expr values[SMC_JACOBIAN_SIZE], test[SMC_SLOTS] = {0};
        functions_start = read_coefficients(emitter, term, values);
        read_function(emitter, term, functions_start, 'a', test);
        smc_moments_find_flux(&term->moments, emitter->graph, values, test, flux);
    }
    read_function(emitter, term, functions_start, 'b', trial);
    const smc_expr product = smc_dot(emitter->graph, flux, trial, 1, SMC_SLOTS);
    const smc_expr so_far = smc_emit_leaf(emitter, "blocks[n]");
    open_points(emitter, term);
    smc_emit_assign(emitter, smc_add(emitter->graph, so_far, product), "blocks[n]");
    smc_emit_close(emitter);
    smc_emit_close(emitter);
}

/* The loop over points is outermost, so that the columns share a point's record. */
static void write_blocks(smc_emitter *emitter, const matrix_term *term, size_t index)
{
    smc_expr values[SMC_JACOBIAN_SIZE], test[SMC_SLOTS] = {0}, trial[SMC_SLOTS] = {0};
    const uint32_t functions_start = read_coefficients(emitter, term, values);
    read_function(emitter, term, functions_start, 'a', test);
    read_function(emitter, term, functions_start, 'b', trial);

    /* Constant coefficients wait until the moments have been integrated. */
    const bool integrates_first = !term->varies && term->table.points > 1;
    smc_expr sums[SMC_SLOT_PAIRS] = {SMC_ZERO}, updated[SMC_SLOT_PAIRS];
    for (uint32_t k = 0; integrates_first && k < SMC_SLOT_PAIRS; k++)
        sums[k] = smc_emit_leaf(emitter, "moments%zu[n][%" PRIu32 "]", index, k);
    memcpy(updated, sums, sizeof sums);
    smc_moments_add(&term->moments, emitter->graph, test, trial, updated);
    if (integrates_first)
        smc_emit_line(emitter, "lanes moments%zu[COLUMNS_AT_ONCE][%d] = {{0}};", index,
                      SMC_SLOT_PAIRS);

    open_points(emitter, term);
    if (!integrates_first)
        write_applied(emitter, term, values, updated, index > 0 || term->table.points > 1);
    for (uint32_t k = 0; integrates_first && k < SMC_SLOT_PAIRS; k++)
        if (updated[k] != sums[k])
            smc_emit_assign(emitter, updated[k], "moments%zu[n][%" PRIu32 "]", index, k);
    smc_emit_close(emitter);
    smc_emit_close(emitter);
    if (!integrates_first)
        return;
    smc_emit_open(emitter, "FOR_EACH_COLUMN(n)");
    write_applied(emitter, term, values, sums, index > 0);
    smc_emit_close(emitter);
}

static sumac_status prepare_term(const smc_emitter *emitter, const smc_term *from,
                                 matrix_term *term)
{
    const smc_kernel_request *const request = emitter->request;
    smc_moments_find(from->jacobian, &term->moments);
    SMC_CHECK(smc_table_create(request->type, request->domain, from, &term->table, emitter->error));
    term->first_slot = !term->moments.uses_value;
    term->slot_count = term->moments.uses_value + term->moments.uses_gradient * request->dimension;
    term->has_fluxes = smc_moments_favour_fluxes(&term->moments, request->components);
    const uint32_t kept_slots = term->slot_count * (term->has_fluxes ? 2 : 1);
    /* A block is not told its facet, so only a cell's own tables can serve it. */
    term->keeps_mapping = request->domain == SMC_CELLS && term->table.rows > 1 &&
                          term->table.points * smc_cell_of(request->type)->node_count * kept_slots >
                              request->max_mapped_values;
    term->keeps_fluxes = term->has_fluxes && !term->keeps_mapping;
    return SUMAC_OK;
}

static void write_functions(smc_emitter *emitter, matrix_term *terms, size_t count)
{
    smc_emit_open(emitter, "INLINE lanes form_state(const element *self, const cell *inputs, "
                           "uint first_part, uint end_part, STATE_SPACE lanes *state)");
    const smc_expr health = smc_emit_variable(emitter, SMC_ZERO);
    for (size_t k = 0; k < count; k++)
        write_state(emitter, &terms[k], health);
    smc_emit_assign(emitter, health, "const lanes health");
    smc_emit_line(emitter, "return health;");
    smc_emit_close(emitter);

    smc_emit_open(emitter, "INLINE void form_block(const element *self, STATE_SPACE const lanes "
                           "*state, uint a, uint first_b, lanes *blocks)");
    smc_emit_line(emitter, "clear_blocks(blocks);");
    for (size_t k = 0; k < count; k++)
        if (terms[k].has_fluxes)
            write_blocks_from_fluxes(emitter, &terms[k]);
        else
            write_blocks(emitter, &terms[k], k);
    smc_emit_close(emitter);
}

sumac_status smc_emit_matrix(smc_emitter *emitter)
{
    sumac_status status = SUMAC_OK;
    const smc_terms *const all = emitter->request->terms;
    matrix_term *terms = NULL;
    size_t count = 0;
    SMC_TRY(SMC_NEW(emitter->error, terms, all->count));
    emitter->source->is_symmetric = true;
    for (const smc_term *term = all->terms; term < all->terms + all->count; term++) {
        if (smc_all_zero(term->jacobian, SMC_JACOBIAN_SIZE))
            continue;
        SMC_TRY(prepare_term(emitter, term, &terms[count++]));
        emitter->source->is_symmetric &= smc_jacobian_is_symmetric(term->jacobian);
    }
    write_functions(emitter, terms, count);
done:
    for (size_t k = 0; k < count; k++)
        free(terms[k].table.values);
    free(terms);
    return status;
}
