#include "element/children.h"

#include <string.h>

static const smc_children inner_children[SMC_PYRAMID + 1] = {
    [SMC_TRIANGLE] = {1, {{4, 5, 3}}},
    [SMC_PRISM] = {2, {{9, 7, 6, 17, 16, 15}, {17, 16, 15, 14, 13, 12}}},
    [SMC_PYRAMID] = {1, {{7, 12, 11, 9, 13}}},
};

static const smc_children around_diagonal[SMC_DIAGONALS] = {
    {4, {{4, 8, 5, 6}, {4, 8, 6, 7}, {4, 8, 7, 9}, {4, 8, 9, 5}}},
    {4, {{5, 7, 6, 4}, {5, 7, 8, 6}, {5, 7, 9, 8}, {5, 7, 4, 9}}},
    {4, {{6, 9, 4, 5}, {6, 9, 5, 8}, {6, 9, 8, 7}, {6, 9, 7, 4}}},
};

static const smc_children tetrahedra_in_pyramid = {
    4, {{5, 13, 7, 9}, {8, 13, 9, 11}, {10, 13, 11, 12}, {6, 13, 12, 7}}};

/* The middle of the smallest part of the shape that holds both vertices; the lattice ascends by
 * the size of those parts. */
static uint8_t midway(smc_shape shape, uint32_t first, uint32_t second)
{
    const uint32_t both = 1U << first | 1U << second;
    uint8_t point = 0;
    while ((smc_lattice_vertices(shape, point) & both) != both)
        point++;
    return point;
}

smc_children smc_children_of(smc_shape shape, smc_shape child_shape, uint32_t diagonal)
{
    if (child_shape != shape)
        return tetrahedra_in_pyramid;
    const uint32_t corners = smc_cell_of(smc_shape_linear_type(shape))->vertex_count;
    const smc_children *const inner =
        shape == SMC_TETRAHEDRON ? &around_diagonal[diagonal] : &inner_children[shape];
    smc_children children = {.count = corners + inner->count};
    for (uint32_t k = 0; k < corners; k++)
        for (uint32_t v = 0; v < corners; v++)
            children.vertices[k][v] = midway(shape, k, v);
    for (uint32_t k = 0; k < inner->count; k++)
        memcpy(children.vertices[corners + k], inner->vertices[k], sizeof inner->vertices[k]);
    return children;
}

const uint8_t *smc_diagonal_ends(uint32_t diagonal)
{
    return around_diagonal[diagonal].vertices[0];
}
