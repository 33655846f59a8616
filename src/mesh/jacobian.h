/* The Jacobian of a cell's map on the host, for checking and measuring cells. */
#ifndef SUMAC_MESH_JACOBIAN_H
#define SUMAC_MESH_JACOBIAN_H

#include "mesh/mesh.h"

#include <stddef.h>

typedef struct smc_vector3 {
    double x, y, z;
} smc_vector3;

static inline smc_vector3 smc_difference(smc_vector3 a, smc_vector3 b)
{
    return (smc_vector3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline double smc_dot(smc_vector3 a, smc_vector3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline smc_vector3 smc_cross(smc_vector3 a, smc_vector3 b)
{
    return (smc_vector3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* A mesh seen at a scale that brings its coordinates below 1, so that products of lengths neither
 * overflow nor vanish. The scale is a power of two, and 0 past the space's dimension. */
typedef struct smc_scaled_mesh {
    const double *coordinates;
    smc_vector3 scale;
    int exponent; /* true lengths are 2^exponent times the scaled ones */
} smc_scaled_mesh;

smc_scaled_mesh smc_mesh_scaled(const sumac_mesh *mesh);

static inline smc_vector3 smc_scaled_position(const smc_scaled_mesh *mesh, uint32_t node)
{
    const double *const x = mesh->coordinates + 3 * (size_t)node;
    return (smc_vector3){x[0] * mesh->scale.x, x[1] * mesh->scale.y, x[2] * mesh->scale.z};
}

/* The scaled positions of a cell's nodes, from its first node. */
static inline void smc_gather_offsets(const smc_scaled_mesh *mesh, const uint32_t *nodes,
                                      uint32_t count, smc_vector3 *offsets)
{
    const smc_vector3 origin = smc_scaled_position(mesh, nodes[0]);
    offsets[0] = (smc_vector3){0};
    for (uint32_t a = 1; a < count; a++)
        offsets[a] = smc_difference(smc_scaled_position(mesh, nodes[a]), origin);
}

/* A weighted sum of a cell's offsets, without its zero terms. */
typedef struct smc_stencil {
    uint32_t count;
    uint8_t nodes[SMC_MAX_CELL_NODES];
    double weights[SMC_MAX_CELL_NODES];
} smc_stencil;

smc_stencil smc_stencil_of(const double *weights, uint32_t node_count);

static inline smc_vector3 smc_stencil_apply(const smc_stencil *stencil, const smc_vector3 *offsets)
{
    smc_vector3 sum = {0};
    for (uint32_t i = 0; i < stencil->count; i++) {
        const smc_vector3 offset = offsets[stencil->nodes[i]];
        sum.x += stencil->weights[i] * offset.x;
        sum.y += stencil->weights[i] * offset.y;
        sum.z += stencil->weights[i] * offset.z;
    }
    return sum;
}

/* Gives the Jacobian's columns, the tangents, at one point of the reference cell. */
typedef struct smc_jacobian {
    smc_stencil tangents[3];
} smc_jacobian;

void smc_jacobian_at(sumac_cell_type type, const double point[3], smc_jacobian *jacobian);

/* The density is a line's tangent, a surface's normal, or (determinant, 0, 0). Its length is the
 * ratio of the cell's measure to the reference cell's; its direction is the cell's orientation. */
static inline smc_vector3 smc_density_of(const smc_vector3 *tangents, uint32_t dimension)
{
    if (dimension == 1)
        return tangents[0];
    const smc_vector3 normal = smc_cross(tangents[0], tangents[1]);
    return dimension == 2 ? normal : (smc_vector3){.x = smc_dot(normal, tangents[2])};
}

smc_vector3 smc_density_at(const smc_jacobian *jacobian, uint32_t dimension,
                           const smc_vector3 *offsets);

/* The density's degree along each axis of the cube that smc_shape_from_cube() maps; the highest of
 * them is also the degree of a rule that integrates it. */
const uint32_t *smc_density_degrees(sumac_cell_type type);

#endif
