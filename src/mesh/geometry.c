/* Most cells pass a quick test on their tangents, which proves them sound. For the others the
 * density, a polynomial, is bounded in Bernstein's basis, which finds a change of sign anywhere. */
#include "mesh/geometry.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "element/basis.h"
#include "element/bernstein.h"
#include "mesh/jacobian.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

enum {
    MAX_CONTROLS = (SMC_MAX_ORDER + 1) * (SMC_MAX_ORDER + 1) * (SMC_MAX_ORDER + 1),
    GRAIN = 1 << 12
};

/* A density may dip below zero by this share of its peak. It is zero by design at a crack tip's
 * quarter-point cells and at straight corners, whose coordinates a file may have rounded. */
static const double dip_allowed = 1e-6;

typedef enum cell_fault { SOUND, FLAT, TANGLED } cell_fault;

/* Everywhere in the cell, a tangent is a convex combination of its controls. */
typedef struct tangent_controls {
    uint32_t count;
    smc_stencil stencils[MAX_CONTROLS];
} tangent_controls;

typedef struct block_check {
    const sumac_mesh *mesh;
    smc_scaled_mesh scaled;
    const smc_block *block;
    const smc_cell *cell;
    const uint32_t *degrees;
    double round_off;     /* the relative error of a coordinate, as it reaches a tangent */
    double highest_noise; /* bounds density_noise() over all cells */
    smc_jacobian centre;
    tangent_controls controls[3];
    smc_jacobian *samples; /* at the points of the density's terms */
    size_t sample_capacity;
} block_check;

/* What a thread needs to examine a cell. */
typedef struct workspace {
    smc_vector3 *densities;
    double *terms;
} workspace;

static void add_distinct(tangent_controls *controls, const smc_stencil *stencil)
{
    for (uint32_t c = 0; c < controls->count; c++) {
        const smc_stencil *const other = &controls->stencils[c];
        bool is_same = other->count == stencil->count;
        for (uint32_t i = 0; is_same && i < other->count; i++)
            is_same =
                other->nodes[i] == stencil->nodes[i] && other->weights[i] == stencil->weights[i];
        if (is_same)
            return;
    }
    controls->stencils[controls->count++] = *stencil;
}

static void sample_point(smc_shape shape, const uint32_t degrees[3], uint32_t term, double point[3])
{
    double cube[3];
    smc_bernstein_point(degrees, term, cube);
    smc_shape_from_cube(shape, cube, point);
}

/* On the cube a tangent has at most the cell's order along each axis, and one less in a simplex;
 * its controls are its Bernstein coefficients. Those of a hex8 are its edges. */
static sumac_status tabulate_controls(sumac_cell_type type, uint32_t axis,
                                      tangent_controls *controls, smc_error *error)
{
    const smc_cell *const cell = smc_cell_of(type);
    smc_bernstein slope = {0};
    for (uint32_t d = 0; d < 3; d++)
        slope.degrees[d] = smc_density_degrees(type)[d] > 0 ? cell->order - cell->is_simplex : 0;
    const size_t size = smc_bernstein_size(slope.degrees);

    double *slopes = NULL, weights[SMC_MAX_CELL_NODES]; /* a polynomial for each node */
    SMC_CHECK(SMC_NEW(error, slopes, size * cell->node_count));
    for (uint32_t term = 0; term < size; term++) {
        double point[3], gradients[SMC_MAX_CELL_NODES][3];
        sample_point(cell->shape, slope.degrees, term, point);
        smc_basis_evaluate(type, point, weights, gradients);
        for (uint32_t a = 0; a < cell->node_count; a++)
            slopes[a * size + term] = gradients[a][axis];
    }
    for (uint32_t a = 0; a < cell->node_count; a++) {
        slope.terms = slopes + a * size;
        smc_bernstein_interpolate(&slope);
    }
    controls->count = 0;
    for (uint32_t term = 0; term < size; term++) {
        for (uint32_t a = 0; a < cell->node_count; a++)
            weights[a] = slopes[a * size + term];
        const smc_stencil stencil = smc_stencil_of(weights, cell->node_count);
        add_distinct(controls, &stencil);
    }
    free(slopes);
    return SUMAC_OK;
}

/* The density that round-off alone can give a flat cell, whose nodes are within `reach` of its
 * first one at `origin`. Each axis has its own scale, so that a thin cell is not taken for flat. */
static double density_noise(const block_check *check, smc_vector3 origin, smc_vector3 reach)
{
    const smc_vector3 magnitude = {fabs(origin.x) + reach.x, fabs(origin.y) + reach.y,
                                   fabs(origin.z) + reach.z};
    const smc_vector3 levers[3] = {{1, 1, 1},
                                   {reach.y + reach.z, reach.x + reach.z, reach.x + reach.y},
                                   {reach.y * reach.z, reach.x * reach.z, reach.x * reach.y}};
    return check->round_off * smc_dot(magnitude, levers[check->cell->dimension - 1]);
}

static double cell_noise(const block_check *check, uint32_t first_node, const smc_vector3 *offsets)
{
    smc_vector3 reach = {0};
    for (uint32_t a = 0; a < check->cell->node_count; a++) {
        reach.x = SMC_MAX(reach.x, fabs(offsets[a].x));
        reach.y = SMC_MAX(reach.y, fabs(offsets[a].y));
        reach.z = SMC_MAX(reach.z, fabs(offsets[a].z));
    }
    return density_noise(check, smc_scaled_position(&check->scaled, first_node), reach);
}

static sumac_status prepare_block(block_check *check, sumac_cell_type type, smc_error *error)
{
    const smc_cell *const cell = smc_cell_of(type);
    check->block = &check->mesh->blocks[type];
    check->cell = cell;
    check->degrees = smc_density_degrees(type);
    check->round_off = 2 * cell->node_count * DBL_EPSILON;
    check->highest_noise = density_noise(check, (smc_vector3){1, 1, 1}, (smc_vector3){2, 2, 2});

    double centre[3] = {0}, point[3];
    for (uint32_t v = 0; v < cell->vertex_count; v++) {
        smc_lattice_point(cell->shape, v, point);
        for (uint32_t d = 0; d < 3; d++)
            centre[d] += point[d] / cell->vertex_count;
    }
    smc_jacobian_at(type, centre, &check->centre);
    for (uint32_t axis = 0; axis < cell->dimension; axis++)
        SMC_CHECK(tabulate_controls(type, axis, &check->controls[axis], error));
    SMC_CHECK(SMC_RESERVE(error, check->samples, check->sample_capacity,
                          smc_bernstein_size(check->degrees)));
    for (uint32_t term = 0; term < smc_bernstein_size(check->degrees); term++) {
        sample_point(cell->shape, check->degrees, term, point);
        smc_jacobian_at(type, point, &check->samples[term]);
    }
    return SUMAC_OK;
}

/* In the basis of the centre's tangents, each control must lie mostly along its own axis. Then the
 * Jacobian is diagonally dominant throughout the cell, and so is never singular. */
static bool has_dominant_controls(const block_check *check, const smc_vector3 *offsets,
                                  const smc_vector3 *tangents, smc_vector3 density)
{
    const uint32_t dimension = check->cell->dimension;
    const smc_vector3 third = dimension == 3 ? tangents[2] : density;
    smc_vector3 duals[3] = {tangents[0]};
    if (dimension > 1) {
        duals[0] = smc_cross(tangents[1], third);
        duals[1] = smc_cross(third, tangents[0]);
    }
    if (dimension > 2)
        duals[2] = smc_cross(tangents[0], tangents[1]);
    const double sign = dimension == 3 && density.x < 0 ? -1 : 1;

    bool dominates = true;
    for (uint32_t axis = 0; axis < dimension; axis++) {
        const tangent_controls *const controls = &check->controls[axis];
        const smc_vector3 own = duals[axis], next = duals[(axis + 1) % 3],
                          last = duals[(axis + 2) % 3];
        for (uint32_t c = 0; c < controls->count; c++) {
            const smc_vector3 control = smc_stencil_apply(&controls->stencils[c], offsets);
            dominates &= sign * smc_dot(control, own) >
                         fabs(smc_dot(control, next)) + fabs(smc_dot(control, last));
        }
    }
    return dominates;
}

static double length_of(smc_vector3 v)
{
    return sqrt(smc_dot(v, v));
}

/* The density's sign is that of its part along `direction`, the density at the centre. */
static cell_fault examine(const block_check *check, const workspace *room,
                          const smc_vector3 *offsets, smc_vector3 direction, double noise)
{
    const uint32_t size = smc_bernstein_size(check->degrees);
    smc_vector3 *const densities = room->densities, largest = direction;
    for (uint32_t term = 0; term < size; term++) {
        densities[term] = smc_density_at(&check->samples[term], check->cell->dimension, offsets);
        if (smc_dot(densities[term], densities[term]) > smc_dot(largest, largest))
            largest = densities[term];
    }
    if (length_of(largest) <= noise)
        return FLAT;
    if (length_of(direction) <= noise)
        direction = largest;

    smc_bernstein density = {{check->degrees[0], check->degrees[1], check->degrees[2]},
                             room->terms};
    const double unit = 1 / length_of(direction);
    for (uint32_t term = 0; term < size; term++)
        density.terms[term] = smc_dot(densities[term], direction) * unit;
    smc_bernstein_interpolate(&density);
    const double lowest = -SMC_MAX(noise, dip_allowed * length_of(largest));
    return smc_bernstein_falls_below(&density, lowest) ? TANGLED : SOUND;
}

static cell_fault check_cell(const block_check *check, const workspace *room, const uint32_t *nodes)
{
    const smc_cell *const cell = check->cell;
    const bool is_affine = cell->is_simplex && cell->order == 1;
    smc_vector3 offsets[SMC_MAX_CELL_NODES], at_centre[3];
    smc_gather_offsets(&check->scaled, nodes, cell->node_count, offsets);
    for (uint32_t d = 0; !is_affine && d < 3; d++)
        at_centre[d] = smc_stencil_apply(&check->centre.tangents[d], offsets);
    const smc_vector3 *const tangents = is_affine ? offsets + 1 : at_centre;
    const smc_vector3 density = smc_density_of(tangents, cell->dimension);

    const bool has_bulk = smc_dot(density, density) > check->highest_noise * check->highest_noise ||
                          length_of(density) > cell_noise(check, nodes[0], offsets);
    if (has_bulk && (is_affine || has_dominant_controls(check, offsets, tangents, density)))
        return SOUND;
    return examine(check, room, offsets, density, cell_noise(check, nodes[0], offsets));
}

static sumac_status report(const block_check *check, size_t index, cell_fault fault,
                           smc_error *error)
{
    static const char *const flat[] = {"flat: it has no length", "flat: it has no area",
                                       "flat: it has no volume"};
    const sumac_mesh *const mesh = check->mesh;
    const char *const tangled = mesh->dimension < mesh->space_dimension
                                    ? "tangled: it folds back on itself"
                                    : "tangled: its Jacobian changes sign";
    const double *const x =
        mesh->coordinates + 3 * (size_t)check->block->nodes[index * check->cell->node_count];
    return SMC_FAIL(error, SUMAC_ERROR_INPUT, "%s: %s cell %" PRId64 " is %s (near %g, %g, %g)",
                    mesh->name, check->cell->name, check->block->numbers[index],
                    fault == FLAT ? flat[mesh->dimension - 1] : tangled, x[0], x[1], x[2]);
}

/* The commonest case, apart so that it stays in registers. */
static inline bool is_bulky_tet4(const block_check *check, const uint32_t *nodes)
{
    const smc_vector3 origin = smc_scaled_position(&check->scaled, nodes[0]);
    const smc_vector3 a = smc_difference(smc_scaled_position(&check->scaled, nodes[1]), origin);
    const smc_vector3 b = smc_difference(smc_scaled_position(&check->scaled, nodes[2]), origin);
    const smc_vector3 c = smc_difference(smc_scaled_position(&check->scaled, nodes[3]), origin);
    return fabs(smc_dot(smc_cross(a, b), c)) > check->highest_noise;
}

static sumac_status check_range(void *data, const smc_range *range)
{
    sumac_status status = SUMAC_OK;
    const block_check *const check = data;
    const size_t size = smc_bernstein_size(check->degrees);
    workspace room = {0};
    SMC_TRY(SMC_NEW(range->error, room.densities, size));
    SMC_TRY(SMC_NEW(range->error, room.terms, size * (1 + SMC_BERNSTEIN_HALVINGS)));
    const bool is_tet4 = check->cell == smc_cell_of(SUMAC_CELL_TET4);
    for (size_t c = range->begin; c < range->end; c++) {
        const uint32_t *const nodes = check->block->nodes + c * check->cell->node_count;
        if (is_tet4 && is_bulky_tet4(check, nodes))
            continue;
        const cell_fault fault = check_cell(check, &room, nodes);
        if (fault != SOUND)
            SMC_TRY(report(check, c, fault, range->error));
    }
done:
    free(room.terms);
    free(room.densities);
    return status;
}

sumac_status smc_mesh_check_cells(const sumac_mesh *mesh)
{
    sumac_status status = SUMAC_OK;
    smc_error *const error = &mesh->context->error;
    block_check *check = NULL;
    SMC_TRY(SMC_NEW(error, check, 1));
    check->mesh = mesh;
    check->scaled = smc_mesh_scaled(mesh);
    for (sumac_cell_type type = 0; type <= SMC_LAST_CELL_TYPE; type++) {
        if (sumac_mesh_type_count(mesh, type) == 0)
            continue;
        SMC_TRY(prepare_block(check, type, error));
        SMC_TRY(smc_parallel_for(check->block->count, GRAIN, check_range, check, error));
    }
done:
    if (check)
        free(check->samples);
    free(check);
    return status;
}
