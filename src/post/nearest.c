#include "post/nearest.h"

#include "base/memory.h"
#include "element/basis.h"
#include "post/cell_tools.h"

#include <math.h>
#include <string.h>

enum { MAX_STEPS = 40, MAX_HALVINGS = 8 };

/* In the reference cell. */
static const double SETTLED = 1e-13, SLACK = 1e-10, LONGEST_STEP = 1;

/* A cell or one of its facets, edges or vertices. Its nodes are seen from the point. */
typedef struct patch {
    sumac_cell_type type;
    smc_vector3 offsets[SMC_MAX_CELL_NODES];
} patch;

typedef struct guess {
    double reference[3], square;
    smc_vector3 gap, tangents[3];
} guess;

static void add_scaled(smc_vector3 *sum, double weight, smc_vector3 term)
{
    *sum =
        (smc_vector3){sum->x + weight * term.x, sum->y + weight * term.y, sum->z + weight * term.z};
}

static guess guess_at(const patch *own, const double reference[3])
{
    double values[SMC_MAX_CELL_NODES], gradients[SMC_MAX_CELL_NODES][3];
    guess made = {.reference = {reference[0], reference[1], reference[2]}};
    smc_basis_evaluate(own->type, reference, values, gradients);
    for (uint32_t a = 0; a < smc_cell_of(own->type)->node_count; a++) {
        add_scaled(&made.gap, values[a], own->offsets[a]);
        for (size_t k = 0; k < 3; k++)
            add_scaled(&made.tangents[k], gradients[a][k], own->offsets[a]);
    }
    made.square = smc_dot(made.gap, made.gap);
    return made;
}

/* The step of Gauss and Newton, by the basis that is dual to the tangents. Gives its size. */
static double find_step(const guess *at, uint32_t dimension, double step[3])
{
    const smc_vector3 *const t = at->tangents;
    const smc_vector3 third = dimension == 3 ? t[2] : smc_cross(t[0], t[1]);
    smc_vector3 duals[3] = {t[0]};
    double size = 0;
    if (dimension > 1) {
        duals[0] = smc_cross(t[1], third);
        duals[1] = smc_cross(third, t[0]);
        duals[2] = smc_cross(t[0], t[1]);
    }
    for (uint32_t k = 0; k < dimension; k++) {
        step[k] = -smc_dot(duals[k], at->gap) / smc_dot(duals[0], t[0]);
        size += fabs(step[k]);
    }
    return size;
}

static guess descend(const patch *own, const double start[3])
{
    guess best = guess_at(own, start);
    for (uint32_t steps = 0; steps < MAX_STEPS; steps++) {
        double step[3] = {0};
        const double size = find_step(&best, smc_cell_of(own->type)->dimension, step);
        double scale = SMC_MIN(1, LONGEST_STEP / size);
        bool has_gained = false;
        if (!(size > SETTLED) || isinf(size))
            break;
        for (uint32_t halvings = 0; !has_gained && halvings < MAX_HALVINGS; halvings++) {
            double reference[3];
            for (size_t k = 0; k < 3; k++)
                reference[k] = best.reference[k] + scale * step[k];
            const guess next = guess_at(own, reference);
            has_gained = next.square < best.square;
            if (has_gained)
                best = next;
            scale /= 2;
        }
        const double *const r = best.reference;
        if (!has_gained || fabs(r[0] - 0.5) > 2 || fabs(r[1] - 0.5) > 2 || fabs(r[2] - 0.5) > 2)
            break;
    }
    return best;
}

static bool is_inside(smc_shape shape, const double r[3])
{
    const double across = SMC_MAX(r[0], r[1]);
    double highest = SMC_MAX(across, r[2]);
    if (shape == SMC_TRIANGLE || shape == SMC_TETRAHEDRON)
        highest = r[0] + r[1] + r[2];
    else if (shape == SMC_PRISM)
        highest = SMC_MAX(r[0] + r[1], r[2]);
    else if (shape == SMC_PYRAMID)
        highest = across + r[2];
    return r[0] >= -SLACK && r[1] >= -SLACK && r[2] >= -SLACK && highest <= 1 + SLACK;
}

/* Starts between the centre and one of the nodes, with that share of the way to the node. */
static smc_nearest search_from(const patch *own, uint32_t node, double share)
{
    const smc_cell *const cell = smc_cell_of(own->type);
    double start[3] = {0};
    smc_cell_node(own->type, node, start);
    for (size_t k = 0; k < 3; k++) {
        start[k] *= share;
        for (uint32_t v = 0; v < cell->vertex_count; v++)
            start[k] += (1 - share) * smc_shape_vertex(cell->shape, v)[k] / cell->vertex_count;
    }
    const guess found = descend(own, start);
    smc_nearest nearest = {.distance = is_inside(cell->shape, found.reference) ? sqrt(found.square)
                                                                               : HUGE_VAL};
    memcpy(nearest.reference, found.reference, sizeof nearest.reference);
    return nearest;
}

static smc_nearest search_with_facets(const patch *own)
{
    const smc_cell *const cell = smc_cell_of(own->type);
    uint32_t closest = 0;
    if (cell->dimension == 0)
        return (smc_nearest){.distance = sqrt(smc_dot(own->offsets[0], own->offsets[0]))};
    for (uint32_t a = 1; a < cell->node_count; a++)
        if (smc_dot(own->offsets[a], own->offsets[a]) <
            smc_dot(own->offsets[closest], own->offsets[closest]))
            closest = a;
    smc_nearest best = search_from(own, closest, 0.875);
    for (uint32_t f = 0; f < cell->facet_count; f++) {
        uint32_t nodes[SMC_MAX_FACET_NODES];
        patch facet = {.type = smc_cell_facet(own->type, f, nodes)};
        const smc_cell *const side = smc_cell_of(facet.type);
        for (uint32_t a = 0; a < side->node_count; a++)
            facet.offsets[a] = own->offsets[nodes[a]];
        const smc_nearest found = search_with_facets(&facet);
        if (!(found.distance < best.distance))
            continue;
        double weights[SMC_MAX_CELL_VERTICES], gradients[SMC_MAX_CELL_VERTICES][3];
        smc_basis_evaluate(smc_shape_linear_type(side->shape), found.reference, weights, gradients);
        best = (smc_nearest){.distance = found.distance};
        for (uint32_t v = 0; v < side->vertex_count; v++)
            for (size_t k = 0; k < 3; k++)
                best.reference[k] += weights[v] * smc_shape_vertex(cell->shape, nodes[v])[k];
    }
    return best;
}

static void gather(const uint32_t *nodes, const double *coordinates, const double point[3],
                   patch *own)
{
    for (uint32_t a = 0; a < smc_cell_of(own->type)->node_count; a++)
        own->offsets[a] =
            smc_difference(smc_node_position(coordinates, nodes[a]), smc_node_position(point, 0));
}

smc_nearest smc_nearest_within(sumac_cell_type type, const uint32_t *nodes,
                               const double *coordinates, const double point[3])
{
    patch own = {.type = type};
    gather(nodes, coordinates, point, &own);
    return search_from(&own, 0, 0);
}

smc_nearest smc_nearest_anywhere(sumac_cell_type type, const uint32_t *nodes,
                                 const double *coordinates, const double point[3])
{
    patch own = {.type = type};
    gather(nodes, coordinates, point, &own);
    const smc_nearest central = search_from(&own, 0, 0), other = search_with_facets(&own);
    return central.distance < other.distance ? central : other;
}
