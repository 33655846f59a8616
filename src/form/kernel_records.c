/* A cell's matrix, from records of its shape functions at each point.
 *
 * For each term, the state has the coefficients that are constant over the cell, then a record for
 * each point: the coefficients that vary, and the shape functions in space. Those are scaled by the
 * square root of the point's volume, so that test and trial function are the same numbers. A term
 * that goes by fluxes (kernel_moments.h) keeps those after the functions, and no coefficients. */
#include "base/memory.h"
#include "form/kernel_matrix.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_RECORD = SMC_JACOBIAN_SIZE + SMC_MAX_LATTICE_POINTS * SMC_TANGENT_SLOTS };

/* For each slot, what multiplies the reference value, or each reference derivative. */
typedef struct slot_mapping {
    smc_expr rows[SMC_TANGENT_SLOTS][3];
} slot_mapping;

typedef enum coefficient_home { IN_SETTINGS, IN_CELL, IN_RECORD } coefficient_home;

static coefficient_home home_of(const smc_emitter *emitter, smc_expr value)
{
    if (emitter->graph->nodes[value].leaves & SMC_POINTWISE_LEAVES)
        return IN_RECORD;
    const bool is_shared = smc_is_known_to_host(emitter->graph, value) &&
                           (!emitter->request->by_region || smc_is_constant(emitter->graph, value));
    return is_shared ? IN_SETTINGS : IN_CELL;
}

static uint32_t row_length(const smc_matrix_term *term, uint32_t slot)
{
    return slot == 0 ? 1 : term->point.cell->dimension;
}

static smc_expr map_slot(smc_graph *graph, const slot_mapping *mapping, const smc_expr *reference,
                         uint32_t slot)
{
    return smc_dot(graph, reference + (slot > 0), mapping->rows[slot], 1, slot > 0 ? 3 : 1);
}

/* Gives a value that is finite only if the cell's own mapping is. */
static smc_expr find_mapping(smc_graph *graph, const smc_matrix_term *term, slot_mapping *mapping)
{
    const smc_point *const point = &term->point;
    const smc_moments *const moments = &term->moments;
    const smc_expr root = smc_apply(graph, SMC_OP_SQRT, point->volume, SMC_ZERO, SMC_ZERO);
    const smc_expr scale = smc_divide(graph, root, point->mapping.divisor);
    *mapping = (slot_mapping){{{root}}};
    for (uint32_t k = 0; k < 3 * 3; k++)
        mapping->rows[1 + k % 3][k / 3] =
            smc_multiply(graph, point->mapping.adjugate[k / 3][k % 3], scale);
    const smc_expr *row = term->values + moments->coefficient_count;
    for (const uint32_t *slot = moments->slots; slot < moments->slots + moments->slot_count;
         slot++) {
        if (*slot < SMC_SLOTS)
            continue;
        for (uint32_t k = 0; k < 3; k++) {
            const smc_expr column[3] = {mapping->rows[1][k], mapping->rows[2][k],
                                        mapping->rows[3][k]};
            mapping->rows[*slot][k] = smc_dot(graph, row, column, 1, 3);
        }
        row += 3;
    }
    return moments->slots[moments->slot_count - 1] > 0 ? scale : root;
}

/* Lists a point's record, and gives a value that is finite only if all of it is. */
static smc_expr list_record(const smc_emitter *emitter, smc_matrix_term *term, smc_expr *record)
{
    smc_graph *const graph = emitter->graph;
    const uint32_t *const slots = term->moments.slots, slot_count = term->moments.slot_count;
    const uint32_t nodes = term->keeps_mapping ? 0 : term->point.cell->node_count;
    slot_mapping mapping;
    const smc_expr scale = find_mapping(graph, term, &mapping);
    for (uint32_t c = 0; !term->keeps_fluxes && c < term->moments.coefficient_count; c++)
        if (home_of(emitter, term->values[c]) == IN_RECORD)
            record[term->record_size++] = term->values[c];
    term->varies = term->record_size > 0;
    for (uint32_t k = 0; term->keeps_mapping && k < slot_count; k++)
        for (uint32_t d = 0; d < row_length(term, slots[k]); d++)
            record[term->record_size++] = mapping.rows[slots[k]][d];
    for (uint32_t a = 0; a < nodes; a++)
        for (uint32_t k = 0; k < slot_count; k++)
            record[term->record_size++] = map_slot(graph, &mapping, term->point.basis[a], slots[k]);
    for (uint32_t a = 0; term->keeps_fluxes && a < nodes; a++) {
        smc_expr test[SMC_SLOTS] = {SMC_ZERO}, flux[SMC_SLOTS];
        for (uint32_t k = 0; k < slot_count; k++)
            test[slots[k]] = record[a * slot_count + k];
        smc_moments_find_flux(&term->moments, graph, term->values, test, flux);
        for (uint32_t k = 0; k < slot_count; k++)
            record[term->record_size++] = flux[slots[k]];
    }
    return smc_add_factors(graph, term, scale);
}

void smc_emit_records(smc_emitter *emitter, smc_matrix_term *term, smc_expr health)
{
    smc_kernel_source *const source = emitter->source;
    smc_expr record[MAX_RECORD];
    term->record_size = 0;
    term->has_fluxes = smc_moments_favour_fluxes(&term->moments, emitter->request->components);
    term->keeps_mapping = smc_wants_compact_state(emitter->request, term, term->has_fluxes ? 2 : 1);
    term->keeps_fluxes = term->has_fluxes && !term->keeps_mapping;
    const smc_expr own_health = list_record(emitter, term, record);
    smc_emit_invariants(emitter, record, term->record_size);
    smc_emit_invariants(emitter, &own_health, 1);

    term->cell_start = source->state_size;
    smc_emit_open(emitter, "if (first_part == 0)");
    for (uint32_t c = 0; c < term->moments.coefficient_count; c++)
        if (!term->keeps_fluxes && home_of(emitter, term->values[c]) == IN_CELL)
            smc_emit_assign(emitter, term->values[c], "state[%" PRIu32 "]", source->state_size++);
    smc_emit_close(emitter);
    smc_emit_record_loop(emitter, term, "state", record, health, own_health);
}

/* Reads the coefficients as a block sees them, and gives the count of those in the record. */
static uint32_t read_coefficients(smc_emitter *emitter, const smc_matrix_term *term,
                                  smc_expr *values)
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
static void read_function(smc_emitter *emitter, const smc_matrix_term *term, uint32_t start,
                          char node, smc_expr *values)
{
    const uint32_t *const slots = term->moments.slots, slot_count = term->moments.slot_count;
    slot_mapping mapping = {{{SMC_ZERO}}};
    smc_expr reference[SMC_SLOTS] = {SMC_ZERO};
    for (uint32_t k = 0; term->keeps_mapping && k < slot_count; k++)
        for (uint32_t d = 0; d < row_length(term, slots[k]); d++)
            mapping.rows[slots[k]][d] = smc_emit_leaf(emitter, "record[%" PRIu32 "]", start++);
    for (uint32_t k = 0; term->keeps_mapping && k < SMC_SLOTS; k++)
        reference[k] = smc_emit_leaf(emitter, "(lanes)(point[%" PRIu32 " + %c])",
                                     k * smc_function_pitch(&term->table), node);
    for (uint32_t k = 0; k < slot_count; k++)
        values[slots[k]] = term->keeps_mapping
                               ? map_slot(emitter->graph, &mapping, reference, slots[k])
                               : smc_emit_leaf(emitter, "record[%c * %" PRIu32 " + %" PRIu32 "]",
                                               node, slot_count, start + k);
}

/* Applies the coefficients, and stores the block of column n. */
static void write_applied(smc_emitter *emitter, const smc_matrix_term *term, const smc_expr *values,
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

static void open_points(smc_emitter *emitter, const smc_matrix_term *term)
{
    smc_emit_open(emitter, "for (uint q = 0; q < %" PRIu32 "; q++)", term->table.points);
    smc_emit_line(emitter,
                  "STATE_SPACE const lanes *const record = state + q * %" PRIu32 " + %" PRIu32 ";",
                  term->record_size, term->record_start);
    if (term->keeps_mapping)
        smc_emit_functions(emitter, &term->table);
    smc_emit_open(emitter, "FOR_EACH_COLUMN(n)");
    smc_emit_line(emitter, "const uint b = COLUMN(first_b, n);");
}

static void write_blocks_from_fluxes(smc_emitter *emitter, const smc_matrix_term *term)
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
void smc_emit_blocks_from_records(smc_emitter *emitter, const smc_matrix_term *term, size_t index)
{
    if (term->has_fluxes) {
        write_blocks_from_fluxes(emitter, term);
        return;
    }
    smc_expr values[SMC_JACOBIAN_SIZE], test[SMC_TANGENT_SLOTS] = {0},
                                        trial[SMC_TANGENT_SLOTS] = {0};
    const uint32_t functions_start = read_coefficients(emitter, term, values);
    read_function(emitter, term, functions_start, 'a', test);
    read_function(emitter, term, functions_start, 'b', trial);

    /* Constant coefficients wait until the moments have been integrated. */
    const bool integrates_first = !term->varies && term->table.points > 1;
    smc_expr sums[SMC_SLOT_PAIRS] = {SMC_ZERO}, updated[SMC_SLOT_PAIRS];
    uint32_t count = 0;
    for (uint32_t k = 0; integrates_first && k < SMC_SLOT_PAIRS; k++)
        if (term->moments.moment_of[k] == k)
            sums[k] = smc_emit_leaf(emitter, "moments%zu[n][%" PRIu32 "]", index, count++);
    memcpy(updated, sums, sizeof sums);
    smc_moments_add(&term->moments, emitter->graph, test, trial, updated);
    if (integrates_first)
        smc_emit_line(emitter, "lanes moments%zu[COLUMNS_AT_ONCE][%" PRIu32 "] = {{0}};", index,
                      count);

    open_points(emitter, term);
    if (!integrates_first)
        write_applied(emitter, term, values, updated, index > 0 || term->table.points > 1);
    for (uint32_t k = 0, place = 0; place < count; k++)
        if (term->moments.moment_of[k] == k)
            smc_emit_assign(emitter, updated[k], "moments%zu[n][%" PRIu32 "]", index, place++);
    smc_emit_close(emitter);
    smc_emit_close(emitter);
    if (!integrates_first)
        return;
    smc_emit_open(emitter, "FOR_EACH_COLUMN(n)");
    write_applied(emitter, term, values, sums, index > 0);
    smc_emit_close(emitter);
}
