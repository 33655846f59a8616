/* Node order, facets and children of the reference cells. */
#include "element/cell.h"
#include "element/basis.h"
#include "element/children.h"
#include "support/tap.h"

#include <math.h>
#include <string.h>

/* The nodes as Gmsh's getElementProperties() places them, moved to Sumac's cells and counted in
 * halves, thirds or quarters. */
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
    [SUMAC_CELL_LINE4] = "0 3 1 2",
    [SUMAC_CELL_LINE5] = "0 4 1 2 3",
    [SUMAC_CELL_TRI10] = "00 30 03 10 20 21 12 02 01 11",
    [SUMAC_CELL_TRI15] = "00 40 04 10 20 30 31 22 13 03 02 01 11 21 12",
    [SUMAC_CELL_QUAD16] = "00 30 33 03 10 20 31 32 23 13 02 01 11 21 22 12",
    [SUMAC_CELL_QUAD25] =
        "00 40 44 04 10 20 30 41 42 43 34 24 14 03 02 01 11 31 33 13 21 32 23 12 22",
    [SUMAC_CELL_TET20] =
        "000 300 030 003 100 200 210 120 020 010 002 001 012 021 102 201 110 101 011 111",
    [SUMAC_CELL_TET35] = ("000 400 040 004 100 200 300 310 220 130 030 020 010 003 002 001 013 022 "
                          "031 103 202 301 110 120 210 101 201 102 011 012 021 112 211 121 111"),
    [SUMAC_CELL_HEX64] =
        ("000 300 330 030 003 303 333 033 100 200 010 020 001 002 310 320 301 302 230 130 331 332 "
         "031 032 103 203 013 023 313 323 233 133 110 120 220 210 101 201 202 102 011 012 022 021 "
         "311 321 322 312 231 131 132 232 113 213 223 123 111 211 221 121 112 212 222 122"),
    [SUMAC_CELL_HEX125] =
        ("000 400 440 040 004 404 444 044 100 200 300 010 020 030 001 002 003 410 420 430 401 402 "
         "403 340 240 140 441 442 443 041 042 043 104 204 304 014 024 034 414 424 434 344 244 144 "
         "110 130 330 310 120 230 320 210 220 101 301 303 103 201 302 203 102 202 011 013 033 031 "
         "012 023 032 021 022 411 431 433 413 421 432 423 412 422 341 141 143 343 241 142 243 342 "
         "242 114 314 334 134 214 324 234 124 224 111 311 331 131 113 313 333 133 211 121 112 321 "
         "312 231 332 132 213 123 323 233 221 212 122 322 232 223 222"),
};

static bool follows_gmsh(sumac_cell_type type)
{
    const smc_cell *const cell = smc_cell_of(type);
    const size_t width = cell->dimension + 1;
    bool agrees = strlen(gmsh_nodes[type]) + 1 == cell->node_count * width;
    for (uint32_t a = 0; agrees && a < cell->node_count; a++) {
        double point[3];
        smc_cell_node(type, a, point);
        for (uint32_t d = 0; d < 3; d++)
            agrees &= fmax(2, cell->order) * point[d] ==
                      (d < cell->dimension ? gmsh_nodes[type][a * width + d] - '0' : 0);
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
    const sumac_cell_type side_type = smc_cell_facet(type, facet, nodes);
    const smc_cell *const side = smc_cell_of(side_type);
    bool agrees = side->dimension + 1 == cell->dimension &&
                  (side->dimension == 0 || side->order == cell->order);
    for (uint32_t a = 0; a < side->node_count; a++) {
        double own[3], image[3], expected[3], jacobian[3][3];
        smc_cell_node(side_type, a, own);
        map_point(cell->shape, smc_shape_linear_type(side->shape), nodes, own, image, jacobian);
        smc_cell_node(type, nodes[a], expected);
        agrees &= nodes[a] < cell->node_count;
        for (uint32_t d = 0; d < 3; d++)
            agrees &= fabs(image[d] - expected[d]) <=
                      (cell->order == 3 ? 1e-15 : 0) /* thirds are rounded */;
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
