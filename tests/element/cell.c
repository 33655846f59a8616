/* Node order, facets and children of the reference cells. */
#include "element/cell.h"
#include "element/basis.h"
#include "element/children.h"
#include "support/tap.h"

#include <math.h>
#include <string.h>

/* The nodes as Gmsh's getElementProperties() places them, moved to Sumac's cells and doubled. */
static const char *const gmsh_nodes[SMC_CELL_TYPES] = {
    [SUMAC_CELL_LINE2] = "0 2",
    [SUMAC_CELL_LINE3] = "0 2 1",
    [SUMAC_CELL_TRI3] = "00 20 02",
    [SUMAC_CELL_TRI6] = "00 20 02 10 11 01",
    [SUMAC_CELL_QUAD4] = "00 20 22 02",
    [SUMAC_CELL_QUAD8] = "00 20 22 02 10 21 12 01",
    [SUMAC_CELL_QUAD9] = "00 20 22 02 10 21 12 01 11",
    [SUMAC_CELL_TET4] = "000 200 020 002",
    [SUMAC_CELL_TET10] = "000 200 020 002 100 110 010 001 011 101",
    [SUMAC_CELL_HEX8] = "000 200 220 020 002 202 222 022",
    [SUMAC_CELL_HEX20] =
        "000 200 220 020 002 202 222 022 100 010 001 210 201 120 221 021 102 012 212 122",
    [SUMAC_CELL_HEX27] = ("000 200 220 020 002 202 222 022 100 010 001 210 201 120 221 021 102 012 "
                          "212 122 110 101 011 211 121 112 111"),
    [SUMAC_CELL_PRISM6] = "000 200 020 002 202 022",
    [SUMAC_CELL_PRISM15] = "000 200 020 002 202 022 100 010 001 110 201 021 102 012 112",
    [SUMAC_CELL_PRISM18] =
        "000 200 020 002 202 022 100 010 001 110 201 021 102 012 112 101 011 111",
    [SUMAC_CELL_PYRAMID5] = "000 200 220 020 002",
};

static bool follows_gmsh(sumac_cell_type type)
{
    const smc_cell *const cell = smc_cell_of(type);
    const size_t width = cell->dimension + 1;
    bool agrees = strlen(gmsh_nodes[type]) + 1 == cell->node_count * width;
    for (uint32_t a = 0; agrees && a < cell->node_count; a++) {
        double point[3];
        smc_lattice_point(cell->shape, a, point);
        for (uint32_t d = 0; d < 3; d++)
            agrees &=
                2 * point[d] == (d < cell->dimension ? gmsh_nodes[type][a * width + d] - '0' : 0);
    }
    return agrees;
}

/* The image of a point under the first-order map onto some lattice points of `shape`. */
static void map_point(smc_shape shape, sumac_cell_type linear, const uint32_t *vertices,
                      const double point[3], double image[3], double jacobian[3][3])
{
    double values[SMC_MAX_CELL_NODES], gradients[SMC_MAX_CELL_NODES][3], vertex[3];
    smc_basis_evaluate(linear, point, values, gradients);
    memset(image, 0, 3 * sizeof *image);
    memset(jacobian, 0, 3 * sizeof *jacobian);
    for (uint32_t v = 0; v < smc_cell_of(linear)->vertex_count; v++) {
        smc_lattice_point(shape, vertices[v], vertex);
        for (uint32_t i = 0; i < 3; i++) {
            image[i] += values[v] * vertex[i];
            for (uint32_t j = 0; j < 3; j++)
                jacobian[i][j] += gradients[v][j] * vertex[i];
        }
    }
}

static bool has_facet_in_its_own_order(sumac_cell_type type, uint32_t facet)
{
    const smc_cell *const cell = smc_cell_of(type);
    uint32_t nodes[SMC_MAX_FACET_NODES];
    const smc_cell *const side = smc_cell_of(smc_cell_facet(type, facet, nodes));
    bool agrees = side->dimension + 1 == cell->dimension &&
                  (side->dimension == 0 || side->order == cell->order);
    for (uint32_t a = 0; a < side->node_count; a++) {
        double own[3], image[3], expected[3], jacobian[3][3];
        smc_lattice_point(side->shape, a, own);
        map_point(cell->shape, smc_shape_linear_type(side->shape), nodes, own, image, jacobian);
        smc_lattice_point(cell->shape, nodes[a], expected);
        agrees &= nodes[a] < cell->node_count;
        for (uint32_t d = 0; d < 3; d++)
            agrees &= image[d] == expected[d];
    }
    return agrees;
}

static bool are_similar_in_size(smc_shape shape, smc_shape child_shape, uint32_t diagonal)
{
    const smc_children children = smc_children_of(shape, child_shape, diagonal);
    const sumac_cell_type linear = smc_shape_linear_type(child_shape);
    const uint32_t dimension = smc_cell_of(linear)->dimension;
    bool agree = children.count > 0;
    for (uint32_t k = 0; k < children.count; k++) {
        uint32_t vertices[SMC_MAX_CELL_VERTICES];
        for (uint32_t v = 0; v < SMC_MAX_CELL_VERTICES; v++)
            vertices[v] = children.vertices[k][v];
        double image[3], j[3][3];
        map_point(shape, linear, vertices, (double[3]){0.125, 0.25, 0.375}, image, j);
        for (uint32_t d = dimension; d < 3; d++)
            j[d][d] = 0.5;
        const double determinant = j[0][0] * (j[1][1] * j[2][2] - j[1][2] * j[2][1]) -
                                   j[0][1] * (j[1][0] * j[2][2] - j[1][2] * j[2][0]) +
                                   j[0][2] * (j[1][0] * j[2][1] - j[1][1] * j[2][0]);
        agree &= fabs(determinant - 0.125) < 1e-15;
    }
    return agree;
}

int main(void)
{
    for (sumac_cell_type type = SUMAC_CELL_LINE2; type <= SMC_LAST_CELL_TYPE; type++) {
        const char *const name = sumac_cell_type_name(type);
        tap_ok(follows_gmsh(type), "%s has Gmsh's nodes", name);
        bool agree = true;
        for (uint32_t facet = 0; facet < smc_cell_of(type)->facet_count; facet++)
            agree &= has_facet_in_its_own_order(type, facet);
        tap_ok(agree, "%s lists each facet in the order of the facet's type", name);
    }
    for (smc_shape shape = SMC_LINE; shape <= SMC_PYRAMID; shape++)
        tap_ok(are_similar_in_size(shape, shape, 0), "%s has positive children of half its size",
               sumac_cell_type_name(smc_shape_linear_type(shape)));
    tap_ok(are_similar_in_size(SMC_TETRAHEDRON, SMC_TETRAHEDRON, 1) &&
               are_similar_in_size(SMC_TETRAHEDRON, SMC_TETRAHEDRON, 2),
           "so has tet4 around its other diagonals");
    tap_ok(are_similar_in_size(SMC_PYRAMID, SMC_TETRAHEDRON, 0), "so are a pyramid's tetrahedra");
    tap_ok(strcmp(sumac_cell_type_name(SUMAC_CELL_PRISM15), "prism15") == 0, "types have names");
    tap_ok(!sumac_cell_type_name(SMC_LAST_CELL_TYPE + 1), "there is no name past the last type");
    tap_ok(sumac_cell_type_dimension(SUMAC_CELL_POINT) == 0 &&
               sumac_cell_type_dimension(SUMAC_CELL_QUAD8) == 2 &&
               sumac_cell_type_dimension(SMC_LAST_CELL_TYPE + 1) == -1,
           "types have dimensions, up to the last");
    return tap_done();
}
