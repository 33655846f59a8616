/* Shape functions, by the properties that define them. */
#include "element/basis.h"
#include "support/tap.h"

#include <math.h>

typedef struct table {
    double values[SMC_MAX_CELL_NODES], gradients[SMC_MAX_CELL_NODES][3];
} table;

static const double inside[3] = {0.21, 0.13, 0.34};

static table evaluate(sumac_cell_type type, const double point[3])
{
    table result;
    smc_basis_evaluate(type, point, result.values, result.gradients);
    return result;
}

static bool is_nodal(sumac_cell_type type)
{
    const smc_cell *const cell = smc_cell_of(type);
    bool holds = true;
    for (uint32_t b = 0; b < cell->node_count; b++) {
        double point[3];
        smc_cell_node(type, b, point);
        const table at = evaluate(type, point);
        for (uint32_t a = 0; a < cell->node_count; a++)
            holds &= at.values[a] == (a == b) &&
                     isfinite(at.gradients[a][0] + at.gradients[a][1] + at.gradients[a][2]);
    }
    return holds;
}

static double gradient_error(sumac_cell_type type)
{
    const double step = 1e-6;
    const table at = evaluate(type, inside);
    double error = 0;
    for (uint32_t d = 0; d < 3; d++) {
        double point[3] = {inside[0], inside[1], inside[2]};
        point[d] = inside[d] + step;
        const table ahead = evaluate(type, point);
        point[d] = inside[d] - step;
        const table behind = evaluate(type, point);
        for (uint32_t a = 0; a < smc_cell_of(type)->node_count; a++)
            error += fabs((ahead.values[a] - behind.values[a]) / (2 * step) - at.gradients[a][d]);
    }
    return error;
}

/* With as many monomials as nodes, this fixes the space; the pyramid's fifth function is rational.
 */
static bool is_in_space(const smc_cell *cell, uint32_t i, uint32_t j, uint32_t k)
{
    if ((cell->dimension < 1 && i > 0) || (cell->dimension < 2 && j > 0) ||
        (cell->dimension < 3 && k > 0) || i > cell->order || j > cell->order || k > cell->order)
        return false;
    if (cell->is_simplex || cell->shape == SMC_PYRAMID)
        return i + j + k <= cell->order;
    const bool is_complete = cell->node_count >= smc_lattice_size(cell->shape);
    if (cell->shape == SMC_PRISM)
        return i + j <= cell->order && (is_complete || i + j + k < 4);
    return is_complete || (i == 2) + (j == 2) + (k == 2) <= 1;
}

static double monomial(const double point[3], uint32_t i, uint32_t j, uint32_t k)
{
    return pow(point[0], i) * pow(point[1], j) * pow(point[2], k);
}

static bool spans_its_space(sumac_cell_type type)
{
    const smc_cell *const cell = smc_cell_of(type);
    const table at = evaluate(type, inside);
    uint32_t reproduced = cell->shape == SMC_PYRAMID;
    for (uint32_t powers = 0; powers < 125; powers++) {
        const uint32_t i = powers % 5, j = powers / 5 % 5, k = powers / 25;
        double sum = 0, node[3];
        for (uint32_t a = 0; a < cell->node_count; a++) {
            smc_cell_node(type, a, node);
            sum += at.values[a] * monomial(node, i, j, k);
        }
        reproduced += is_in_space(cell, i, j, k) && fabs(sum - monomial(inside, i, j, k)) < 1e-15;
    }
    return reproduced == cell->node_count;
}

/* On a facet only the facet's own functions remain, so that neighbours of any shape conform. */
static double trace_error(sumac_cell_type type, uint32_t facet)
{
    uint32_t nodes[SMC_MAX_FACET_NODES];
    const sumac_cell_type side = smc_cell_facet(type, facet, nodes);
    const table on_side = evaluate(side, inside);
    double point[3] = {0}, node[3], expected[SMC_MAX_CELL_NODES] = {0}, error = 0;
    for (uint32_t a = 0; a < smc_cell_of(side)->node_count; a++) {
        smc_cell_node(type, nodes[a], node);
        for (uint32_t d = 0; d < 3; d++)
            point[d] += on_side.values[a] * node[d];
        expected[nodes[a]] = on_side.values[a];
    }
    const table at = evaluate(type, point);
    for (uint32_t a = 0; a < smc_cell_of(type)->node_count; a++)
        error += fabs(at.values[a] - expected[a]);
    return error;
}

static bool has_whole_gradients(sumac_cell_type type)
{
    const smc_cell *const cell = smc_cell_of(type);
    const table at = evaluate(type, inside);
    bool holds = true;
    for (uint32_t a = 0; a < cell->node_count; a++)
        for (uint32_t d = 0; d < 3; d++)
            holds &= at.gradients[a][d] == (a == 0 ? -(d < cell->dimension) : a == d + 1);
    return holds;
}

int main(void)
{
    for (sumac_cell_type type = 0; type <= SMC_LAST_CELL_TYPE; type++) {
        const smc_cell *const cell = smc_cell_of(type);
        tap_ok(is_nodal(type), "%s is 1 at a node and 0 at the others, with finite gradients",
               cell->name);
        tap_ok(gradient_error(type) < 1e-8, "%s has the gradients of its values", cell->name);
        tap_ok(spans_its_space(type), "%s reproduces the monomials of its space", cell->name);
        double error = 0;
        for (uint32_t facet = 0; facet < cell->facet_count; facet++)
            error += trace_error(type, facet);
        if (cell->facet_count > 0)
            tap_ok(error < 1e-13, "%s is its facets' basis on them", cell->name);
        if (cell->is_simplex && cell->order == 1)
            tap_ok(has_whole_gradients(type), "%s has gradients of exactly 0, 1 and -1",
                   cell->name);
    }
    return tap_done();
}
