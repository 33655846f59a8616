/* One cell at one point, on the host. */
#ifndef SUMAC_TESTS_STAGE_HOST_POINT_H
#define SUMAC_TESTS_STAGE_HOST_POINT_H

#include "element/finite_element.h"
#include "form/graph.h"
#include "mesh/mesh.h"

typedef struct host_point {
    const sumac_mesh *mesh;
    uint32_t cell;
    sumac_cell_type type;
    const uint32_t *nodes;
    double reference[3], position[3];
    double inverse[3][3]; /* by reference direction, then by axis */
    double measure;
} host_point;

host_point host_point_at(const sumac_mesh *mesh, uint32_t cell, const double reference[3]);

/* Finds a position in a cell by Newton's method. */
host_point host_point_under(const sumac_mesh *mesh, uint32_t cell, const double position[3]);

/* The value and the gradient in space of each function. */
void host_functions(const host_point *point, const smc_finite_element *element,
                    double (*slots)[SMC_SLOTS]);
double host_diameter(const host_point *point);

#endif
