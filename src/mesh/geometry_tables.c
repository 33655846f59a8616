#include "mesh/geometry_tables.h"

#include "base/memory.h"
#include "element/basis.h"
#include "element/bernstein.h"

#include <float.h>
#include <math.h>

static void add_distinct(smc_tangent_controls *controls, const smc_stencil *stencil)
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
                                      smc_tangent_controls *controls, smc_error *error)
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

double smc_density_noise(const smc_block_check *check, smc_vector3 origin, smc_vector3 reach)
{
    const smc_vector3 magnitude = {fabs(origin.x) + reach.x, fabs(origin.y) + reach.y,
                                   fabs(origin.z) + reach.z};
    const smc_vector3 levers[3] = {{1, 1, 1},
                                   {reach.y + reach.z, reach.x + reach.z, reach.x + reach.y},
                                   {reach.y * reach.z, reach.x * reach.z, reach.x * reach.y}};
    return check->round_off * smc_dot(magnitude, levers[check->cell->dimension - 1]);
}

sumac_status smc_block_check_prepare(smc_block_check *check, sumac_cell_type type, smc_error *error)
{
    const smc_cell *const cell = smc_cell_of(type);
    check->block = &check->mesh->blocks[type];
    check->cell = cell;
    check->degrees = smc_density_degrees(type);
    check->round_off = 2 * cell->node_count * DBL_EPSILON;
    check->highest_noise = smc_density_noise(check, (smc_vector3){1, 1, 1}, (smc_vector3){2, 2, 2});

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
