/* Every shape but the pyramid is a product of simplices, so that its Lagrange functions are
 * products of polynomials in the simplices' barycentric coordinates. */
#include "element/basis.h"

#include "element/nodes.h"

#include <string.h>

enum { MAX_BARYCENTRIC = 6 };

/* The coordinate offset + slope . point. */
typedef struct barycentric {
    double offset, slope[3];
} barycentric;

/* Returns how many there are. The first simplex spans `joined` axes; each other axis is a line. */
static uint32_t list_coordinates(const smc_cell *cell, barycentric *coordinates)
{
    const uint32_t joined = cell->is_simplex ? cell->dimension : cell->shape == SMC_PRISM ? 2 : 1;
    uint32_t count = 0, opposite = 0;
    for (uint32_t d = 0; d < cell->dimension; d++) {
        if (d == 0 || d >= joined) {
            opposite = count++;
            coordinates[opposite] = (barycentric){.offset = 1};
        }
        coordinates[opposite].slope[d] = -1;
        coordinates[count] = (barycentric){0};
        coordinates[count++].slope[d] = 1;
    }
    return count;
}

static double coordinate_at(const barycentric *coordinate, const double point[3])
{
    double value = coordinate->offset;
    for (uint32_t d = 0; d < 3; d++)
        if (coordinate->slope[d] != 0)
            value += coordinate->slope[d] * point[d];
    return value;
}

/* A coordinate t that is 1/2 at the node gives the factor 2 t; one that is 1 gives t (2 t - 1) in a
 * complete second-order cell, and otherwise t. */
static void evaluate_product(const smc_cell *cell, bool is_complete, uint32_t node,
                             const double point[3], double *value, double gradient[3])
{
    barycentric coordinates[MAX_BARYCENTRIC];
    const uint32_t count = list_coordinates(cell, coordinates);
    double home[3];
    smc_lattice_point(cell->shape, node, home);
    *value = 1;
    gradient[0] = gradient[1] = gradient[2] = 0;
    for (uint32_t c = 0; c < count; c++) {
        const double at_home = coordinate_at(&coordinates[c], home);
        if (at_home == 0)
            continue;
        const double t = coordinate_at(&coordinates[c], point);
        const bool is_quadratic = is_complete && at_home == 1;
        const double factor = is_quadratic ? t * (2 * t - 1) : t / at_home;
        const double derivative = is_quadratic ? 4 * t - 1 : 1 / at_home;
        for (uint32_t d = 0; d < 3; d++)
            gradient[d] = gradient[d] * factor + *value * derivative * coordinates[c].slope[d];
        *value *= factor;
    }
}

/* A serendipity cell's vertex function is the first-order one, less half of each edge's beside it.
 */
static void clear_vertices_on_edges(const smc_cell *cell, double *values, double (*gradients)[3])
{
    for (uint32_t edge = cell->vertex_count; edge < cell->node_count; edge++) {
        const uint32_t ends = smc_lattice_vertices(cell->shape, edge);
        for (uint32_t v = 0; v < cell->vertex_count; v++) {
            if (!(ends >> v & 1))
                continue;
            values[v] -= values[edge] / 2;
            for (uint32_t d = 0; d < 3; d++)
                gradients[v][d] -= gradients[edge][d] / 2;
        }
    }
}

/* The term x y / (1 - z) makes the functions linear on the triangles and bilinear on the base. Its
 * gradient has no limit at the apex, where the one along the centre line stands in. */
static void evaluate_pyramid(const double point[3], double *values, double (*gradients)[3])
{
    const double x = point[0], y = point[1], z = point[2];
    const double a = z < 1 ? x / (1 - z) : 0.5, b = z < 1 ? y / (1 - z) : 0.5;
    const double twist = a * y;
    const double pyramid_values[5] = {1 - x - y - z + twist, x - twist, twist, y - twist, z};
    const double pyramid_gradients[5][3] = {{b - 1, a - 1, a * b - 1},
                                            {1 - b, -a, -a * b},
                                            {b, a, a * b},
                                            {-b, 1 - a, -a * b},
                                            {0, 0, 1}};
    memcpy(values, pyramid_values, sizeof pyramid_values);
    memcpy(gradients, pyramid_gradients, sizeof pyramid_gradients);
}

/* A node that is m steps from where a coordinate vanishes has the factor that is 0 at each of the
 * steps before it: the binomial coefficient (s choose m), with s the coordinate counted in steps.
 */
void smc_basis_evaluate_high_order(smc_shape shape, uint32_t order, const double point[3],
                                   double *values, double (*gradients)[3])
{
    barycentric coordinates[MAX_BARYCENTRIC];
    const uint32_t count = list_coordinates(smc_cell_of(smc_shape_linear_type(shape)), coordinates);
    /* Scaling first makes a third a whole step again, so that the values at nodes are exact. */
    const double scaled[3] = {order * point[0], order * point[1], order * point[2]};
    double factors[MAX_BARYCENTRIC][SMC_MAX_ORDER + 1], slopes[MAX_BARYCENTRIC][SMC_MAX_ORDER + 1];
    for (uint32_t c = 0; c < count; c++) {
        coordinates[c].offset *= order;
        const double s = coordinate_at(&coordinates[c], scaled);
        factors[c][0] = 1;
        slopes[c][0] = 0;
        for (uint32_t m = 0; m < order; m++) {
            factors[c][m + 1] = factors[c][m] * (s - m) / (m + 1);
            slopes[c][m + 1] = (slopes[c][m] * (s - m) + factors[c][m] * order) / (m + 1);
        }
    }
    const uint32_t node_count = smc_node_count(shape, order);
    for (uint32_t node = 0; node < node_count; node++) {
        const smc_steps steps = smc_node_steps(shape, order, node);
        const double home[3] = {steps.along[0], steps.along[1], steps.along[2]};
        double value = 1, gradient[3] = {0};
        for (uint32_t c = 0; c < count; c++) {
            const uint32_t m = (uint32_t)coordinate_at(&coordinates[c], home);
            for (uint32_t d = 0; d < 3; d++)
                gradient[d] =
                    gradient[d] * factors[c][m] + value * slopes[c][m] * coordinates[c].slope[d];
            value *= factors[c][m];
        }
        values[node] = value;
        memcpy(gradients[node], gradient, sizeof gradient);
    }
}

void smc_basis_evaluate(sumac_cell_type type, const double point[3], double *values,
                        double (*gradients)[3])
{
    const smc_cell *const cell = smc_cell_of(type);
    if (cell->shape == SMC_PYRAMID) {
        evaluate_pyramid(point, values, gradients);
        return;
    }
    if (cell->order > 2) {
        smc_basis_evaluate_high_order(cell->shape, cell->order, point, values, gradients);
        return;
    }
    const bool is_complete = cell->node_count == smc_lattice_size(cell->shape);
    for (uint32_t node = 0; node < cell->node_count; node++)
        evaluate_product(cell, is_complete, node, point, &values[node], gradients[node]);
    if (!is_complete)
        clear_vertices_on_edges(cell, values, gradients);
}
