#include "stage/host_point.h"

#include <math.h>
#include <string.h>

enum { NEWTON_STEPS = 12 };

/* Solves metric X = tangents in place, and gives the metric's determinant. */
static double eliminate(double metric[3][3], double tangents[3][3], uint32_t size)
{
    double determinant = 1;
    for (uint32_t k = 0; k < size; k++) {
        const double pivot = metric[k][k];
        determinant *= pivot;
        for (uint32_t i = 0; i < 3; i++) {
            metric[k][i] /= pivot;
            tangents[k][i] /= pivot;
        }
        for (uint32_t l = 0; l < size; l++) {
            const double factor = l == k ? 0 : metric[l][k];
            for (uint32_t i = 0; i < 3; i++) {
                metric[l][i] -= factor * metric[k][i];
                tangents[l][i] -= factor * tangents[k][i];
            }
        }
    }
    return determinant;
}

host_point host_point_at(const sumac_mesh *mesh, uint32_t cell, const double reference[3])
{
    host_point point = {.mesh = mesh, .cell = cell};
    double values[SMC_MAX_CELL_NODES], gradients[SMC_MAX_CELL_NODES][3], metric[3][3] = {{0}};
    point.nodes = smc_mesh_element_nodes(mesh, mesh->dimension, cell, &point.type);
    memcpy(point.reference, reference, sizeof point.reference);
    const smc_finite_element geometry = smc_finite_element_of(point.type);
    smc_finite_element_evaluate(&geometry, reference, values, gradients);
    for (uint32_t a = 0; a < geometry.function_count; a++)
        for (uint32_t i = 0; i < 3; i++) {
            const double coordinate = mesh->coordinates[3 * point.nodes[a] + i];
            point.position[i] += values[a] * coordinate;
            for (uint32_t k = 0; k < mesh->dimension; k++)
                point.inverse[k][i] += gradients[a][k] * coordinate;
        }
    for (uint32_t k = 0; k < 9; k++)
        for (uint32_t i = 0; i < 3; i++)
            metric[k / 3][k % 3] += point.inverse[k / 3][i] * point.inverse[k % 3][i];
    point.measure = sqrt(eliminate(metric, point.inverse, mesh->dimension));
    return point;
}

host_point host_point_under(const sumac_mesh *mesh, uint32_t cell, const double position[3])
{
    double reference[3] = {0};
    for (uint32_t k = 0; k < mesh->dimension; k++)
        reference[k] = 0.25;
    for (uint32_t step = 0; step < NEWTON_STEPS; step++) {
        const host_point point = host_point_at(mesh, cell, reference);
        for (uint32_t k = 0; k < 9; k++)
            reference[k / 3] +=
                point.inverse[k / 3][k % 3] * (position[k % 3] - point.position[k % 3]);
    }
    return host_point_at(mesh, cell, reference);
}

void host_functions(const host_point *point, const smc_finite_element *element,
                    double (*slots)[SMC_SLOTS])
{
    double values[SMC_MAX_CELL_NODES], gradients[SMC_MAX_CELL_NODES][3];
    smc_finite_element_evaluate(element, point->reference, values, gradients);
    for (uint32_t a = 0; a < element->function_count; a++) {
        slots[a][0] = values[a];
        for (uint32_t i = 0; i < 3; i++)
            slots[a][1 + i] = gradients[a][0] * point->inverse[0][i] +
                              gradients[a][1] * point->inverse[1][i] +
                              gradients[a][2] * point->inverse[2][i];
    }
}

double host_diameter(const host_point *point)
{
    double greatest = 0;
    for (uint32_t a = 0; a < smc_cell_of(point->type)->vertex_count; a++)
        for (uint32_t b = 0; b < a; b++) {
            const double *const one = point->mesh->coordinates + 3 * (size_t)point->nodes[a];
            const double *const other = point->mesh->coordinates + 3 * (size_t)point->nodes[b];
            greatest = fmax(greatest,
                            hypot(hypot(one[0] - other[0], one[1] - other[1]), one[2] - other[2]));
        }
    return greatest;
}
