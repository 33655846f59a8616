/* The matrix of a scalar field on bilinear or trilinear cells, with two points a direction.
 *
 * A point's record is the coefficients pulled back to the reference cell, where both the functions
 * and the rule are products over the directions. An entry is then summed one direction at a time,
 * and most partial sums serve many entries. The full state is the finished matrix. The compact one
 * is the records, from which a block takes the same steps, so the bits are the same. */
#include "base/memory.h"
#include "form/kernel_matrix.h"

#include <inttypes.h>

static const double *coordinates_of(const smc_table *table, uint32_t point)
{
    return table->values + (size_t)point * table->columns + SMC_TABLE_POINT;
}

/* Finds the point nearest each corner, and says whether those are the corners of a box, and all. */
static bool order_points(const smc_matrix_term *term, uint32_t points[SMC_MAX_CELL_VERTICES])
{
    const smc_table *const table = &term->table;
    const uint32_t corners = term->point.cell->node_count, dimension = term->point.cell->dimension;
    uint32_t found = 0;
    if (table->rows != corners)
        return false;
    for (uint32_t q = 0; q < corners; q++) {
        uint32_t corner = 0;
        for (uint32_t d = 0; d < dimension; d++)
            corner |= (uint32_t)(coordinates_of(table, q)[d] > 0.5) << d;
        points[corner] = q;
        found |= 1U << corner;
    }
    bool is_box = found == (1U << corners) - 1;
    for (uint32_t k = 0; is_box && k < corners; k++)
        for (uint32_t d = 0; d < dimension; d++)
            is_box &= coordinates_of(table, points[k])[d] ==
                      coordinates_of(table, points[k & 1U << d])[d];
    return is_box;
}

static smc_expr value_at_point(const smc_matrix_term *term, uint32_t s, uint32_t t)
{
    for (uint32_t c = 0; c < term->moments.coefficient_count; c++)
        if (term->moments.factors[c] == term->tangent.entries[0][s][0][t])
            return term->values[c];
    return SMC_ZERO;
}

/* The point's volume, over the mapping's divisor once for each gradient. */
static smc_expr scale_for(smc_graph *graph, const smc_point *point, uint32_t gradients)
{
    const smc_expr reciprocal = smc_divide(graph, SMC_ONE, point->mapping.divisor);
    smc_expr scale = point->volume;
    for (uint32_t k = 0; k < gradients; k++)
        scale = smc_multiply(graph, scale, reciprocal);
    return scale;
}

/* What reference slot k adds to slot s in space, but for the divisor. */
static smc_expr share_of(const smc_point *point, uint32_t k, uint32_t s)
{
    if (k == 0 || s == 0)
        return k == s ? SMC_ONE : SMC_ZERO;
    return point->mapping.adjugate[k - 1][s - 1];
}

static smc_expr pull_pair(smc_graph *graph, const smc_matrix_term *term, uint32_t k, uint32_t l)
{
    const smc_point *const point = &term->point;
    const smc_expr scale = scale_for(graph, point, (uint32_t)((k > 0) + (l > 0)));
    smc_expr sum = SMC_ZERO;
    for (uint32_t t = 0; t < SMC_SLOTS; t++) {
        smc_expr flux = SMC_ZERO;
        for (uint32_t s = 0; s < SMC_SLOTS; s++) {
            const smc_expr scaled = smc_multiply(graph, value_at_point(term, s, t), scale);
            flux = smc_fma(graph, share_of(point, k, s), scaled, flux);
        }
        sum = smc_fma(graph, flux, share_of(point, l, t), sum);
    }
    return sum;
}

/* Whether the coefficients that reach the pair (k, l), where l < k, are symmetric. */
static bool is_mirrored(const smc_matrix_term *term, uint32_t l)
{
    for (uint32_t s = 1; s < SMC_SLOTS; s++)
        for (uint32_t t = 0; t < s; t++)
            if ((t > 0) == (l > 0) &&
                term->tangent.entries[0][s][0][t] != term->tangent.entries[0][t][0][s])
                return false;
    return true;
}

bool smc_pull_back(const smc_emitter *emitter, smc_matrix_term *term)
{
    const smc_cell *const cell = term->point.cell;
    uint32_t points[SMC_MAX_CELL_VERTICES];
    if (emitter->request->components > 1 || emitter->request->domain != SMC_CELLS ||
        !smc_is_multilinear(cell) || !order_points(term, points))
        return false;
    for (uint32_t k = 0; k < SMC_SLOTS; k++)
        for (uint32_t l = 0; l < SMC_SLOTS; l++) {
            const smc_expr pulled = pull_pair(emitter->graph, term, k, l);
            if (l < k && is_mirrored(term, l)) {
                term->places[k][l] = term->places[l][k];
            } else if (pulled != SMC_ZERO) {
                term->pulled[term->record_size++] = pulled;
                term->places[k][l] = term->record_size;
            }
        }

    /* A compact record must not outgrow the other kind, which has a mapping and what varies. */
    uint32_t other_size = 0;
    for (uint32_t k = 0; k < term->moments.slot_count; k++)
        other_size += term->moments.slots[k] == 0 ? 1 : cell->dimension;
    for (uint32_t c = 0; c < term->moments.coefficient_count; c++)
        other_size += (emitter->graph->nodes[term->values[c]].leaves & SMC_POINTWISE_LEAVES) != 0;
    return term->record_size <= other_size;
}

/* By direction, whether a node's coordinate is 1: constants, or found from `a` or `b`. */
typedef struct corner {
    smc_expr is_far[3];
} corner;

static smc_expr either(smc_graph *graph, smc_expr condition, double if_so, double if_not)
{
    const smc_expr first = smc_constant(graph, if_so);
    return smc_apply(graph, SMC_OP_SELECT, condition, first, smc_constant(graph, if_not));
}

/* One term's records, by the corner nearest their point, and the two abscissae of each direction.
 */
typedef struct box {
    const smc_matrix_term *term;
    smc_expr records[SMC_MAX_CELL_VERTICES][SMC_SLOTS * SMC_SLOTS];
    double abscissae[3][2];
} box;

static void read_box(smc_emitter *emitter, const smc_matrix_term *term, const char *array, box *own)
{
    uint32_t points[SMC_MAX_CELL_VERTICES] = {0};
    (void)order_points(term, points);
    *own = (box){.term = term};
    for (uint32_t k = 0; k < term->table.points; k++)
        for (uint32_t place = 0; place < term->record_size; place++)
            own->records[k][place] =
                smc_emit_leaf(emitter, "%s[%" PRIu32 "]", array,
                              term->record_start + points[k] * term->record_size + place);
    for (uint32_t d = 0; d < term->point.cell->dimension; d++)
        for (uint32_t side = 0; side < 2; side++)
            own->abscissae[d][side] = coordinates_of(&term->table, points[side << d])[d];
}

/* Sums over the two points of direction d, times the factors of those nodes that keep one. */
static void sum_direction(smc_graph *graph, const box *own, const corner nodes[2],
                          const uint32_t slots[2], uint32_t d, smc_expr *sums)
{
    smc_expr weights[2] = {SMC_ONE, SMC_ONE};
    for (uint32_t side = 0; side < 2; side++)
        for (uint32_t n = 0; n < 2; n++) {
            const double x = own->abscissae[d][side];
            if (slots[n] != 1 + d)
                weights[side] =
                    smc_multiply(graph, weights[side], either(graph, nodes[n].is_far[d], x, 1 - x));
        }
    for (uint32_t k = 0; k < own->term->table.points; k++)
        if (k >> d & 1) {
            smc_expr *const near = &sums[k ^ 1U << d];
            *near = smc_fma(graph, weights[1], sums[k], smc_multiply(graph, weights[0], *near));
            sums[k] = SMC_ZERO;
        }
}

/* Adds one pair of reference slots to `total`. Their own directions come first, since fewer
 * factors differ there. A derivative leaves only a sign, which is exact, and so comes last. */
static smc_expr add_pair(smc_graph *graph, const box *own, const corner nodes[2], uint32_t k,
                         uint32_t l, smc_expr total)
{
    const uint32_t slots[2] = {k, l}, place = own->term->places[k][l];
    smc_expr sums[SMC_MAX_CELL_VERTICES] = {SMC_ZERO}, sign = SMC_ONE;
    for (uint32_t q = 0; place > 0 && q < own->term->table.points; q++)
        sums[q] = own->records[q][place - 1];
    for (uint32_t round = 0; round < 2; round++)
        for (uint32_t d = 0; d < own->term->point.cell->dimension; d++)
            if ((k == 1 + d || l == 1 + d) == (round == 0))
                sum_direction(graph, own, nodes, slots, d, sums);
    for (uint32_t n = 0; n < 2; n++)
        if (slots[n] > 0)
            sign = smc_multiply(graph, sign, either(graph, nodes[n].is_far[slots[n] - 1], 1, -1));
    return smc_fma(graph, sign, sums[0], total);
}

/* Mirrored pairs are added to each other first, so exchanging the nodes changes no bit. */
static smc_expr add_entry(smc_graph *graph, const box *own, const corner nodes[2], smc_expr total)
{
    for (uint32_t k = 0; k < SMC_SLOTS; k++)
        total = add_pair(graph, own, nodes, k, k, total);
    for (uint32_t k = 0; k < SMC_SLOTS; k++)
        for (uint32_t l = k + 1; l < SMC_SLOTS; l++) {
            const smc_expr upper = add_pair(graph, own, nodes, k, l, SMC_ZERO);
            total = smc_add(graph, total, add_pair(graph, own, nodes, l, k, upper));
        }
    return total;
}

static bool is_compact(const smc_emitter *emitter, const smc_matrix_term *terms, size_t count)
{
    const uint32_t nodes = terms->point.cell->node_count;
    const uint32_t entries =
        emitter->source->is_symmetric ? nodes * (nodes + 1) / 2 : nodes * nodes;
    bool any_is = false;
    for (size_t k = 0; entries > emitter->request->max_mapped_values && k < count; k++)
        any_is |= smc_wants_compact_state(emitter->request, &terms[k], 1);
    return any_is;
}

/* Replaces the records, which have been written to private memory, by the matrix. */
static void write_matrix(smc_emitter *emitter, const smc_matrix_term *terms, size_t count)
{
    const smc_cell *const cell = terms->point.cell;
    smc_kernel_source *const source = emitter->source;
    smc_expr entries[SMC_MAX_CELL_VERTICES * SMC_MAX_CELL_VERTICES] = {SMC_ZERO};
    for (const smc_matrix_term *term = terms; term < terms + count; term++) {
        box own;
        read_box(emitter, term, "records", &own);
        source->state_size = 0;
        for (uint32_t a = 0; a < cell->node_count; a++)
            for (uint32_t b = 0; b < (source->is_symmetric ? a + 1 : cell->node_count); b++) {
                corner nodes[2];
                for (uint32_t d = 0; d < 3; d++) {
                    nodes[0].is_far[d] = smc_corner_of(cell, a) >> d & 1 ? SMC_ONE : SMC_ZERO;
                    nodes[1].is_far[d] = smc_corner_of(cell, b) >> d & 1 ? SMC_ONE : SMC_ZERO;
                }
                smc_expr *const entry = &entries[source->state_size++];
                *entry = add_entry(emitter->graph, &own, nodes, *entry);
            }
    }
    for (uint32_t k = 0; k < source->state_size; k++)
        smc_emit_assign(emitter, entries[k], "state[%" PRIu32 "]", k);
    source->parts = 1;
}

void smc_emit_multilinear_state(smc_emitter *emitter, smc_matrix_term *terms, size_t count,
                                smc_expr health)
{
    const bool keeps_records = is_compact(emitter, terms, count);
    uint32_t size = 0;
    for (size_t k = 0; k < count; k++)
        size += terms[k].table.points * terms[k].record_size;
    if (!keeps_records) {
        smc_emit_line(emitter, "lanes records[%" PRIu32 "];", size);
        smc_emit_line(emitter, "first_part = 0, end_part = UINT_MAX;");
    }
    for (smc_matrix_term *term = terms; term < terms + count; term++) {
        const bool has_gradient = term->moments.slots[term->moments.slot_count - 1] > 0;
        const smc_expr scale = scale_for(emitter->graph, &term->point, has_gradient ? 2 : 0);
        smc_emit_invariants(emitter, term->pulled, term->record_size);
        smc_emit_record_loop(emitter, term, keeps_records ? "state" : "records", term->pulled,
                             health, smc_add_factors(emitter->graph, term, scale));
    }
    if (!keeps_records)
        write_matrix(emitter, terms, count);
}

static corner read_corner(smc_emitter *emitter, const smc_cell *cell, char node)
{
    corner result = {{SMC_ZERO}};
    for (uint32_t d = 0; d < cell->dimension; d++) {
        uint32_t far_nodes = 0;
        for (uint32_t a = 0; a < cell->node_count; a++)
            far_nodes |= (smc_corner_of(cell, a) >> d & 1) << a;
        result.is_far[d] = smc_emit_leaf(emitter, "(%" PRIu32 "U >> %c & 1 ? (lanes)1 : (lanes)0)",
                                         far_nodes, node);
    }
    return result;
}

void smc_emit_multilinear_blocks(smc_emitter *emitter, const smc_matrix_term *terms, size_t count)
{
    smc_emit_open(emitter, "FOR_EACH_COLUMN(n)");
    smc_emit_line(emitter, "const uint b = COLUMN(first_b, n);");
    if (is_compact(emitter, terms, count)) {
        corner nodes[2];
        smc_expr entry = SMC_ZERO;
        nodes[0] = read_corner(emitter, terms->point.cell, 'a');
        nodes[1] = read_corner(emitter, terms->point.cell, 'b');
        for (size_t k = 0; k < count; k++) {
            box own;
            read_box(emitter, &terms[k], "state", &own);
            entry = add_entry(emitter->graph, &own, nodes, entry);
        }
        smc_emit_assign(emitter, entry, "blocks[n]");
    } else {
        smc_emit_line(emitter, "blocks[n] = state[%s];",
                      emitter->source->is_symmetric ? "max(a, b) * (max(a, b) + 1) / 2 + min(a, b)"
                                                    : "a * NODES + b");
    }
    smc_emit_close(emitter);
}
