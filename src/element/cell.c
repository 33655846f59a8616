#include "element/cell.h"

#include <stddef.h>

static const smc_cell cells[SMC_CELL_TYPES] = {
    [SUMAC_CELL_POINT] = {"point", SMC_POINT, 0, 1, 1, 1, 0, true},
    [SUMAC_CELL_LINE2] = {"line2", SMC_LINE, 1, 1, 2, 2, 2, true},
    [SUMAC_CELL_LINE3] = {"line3", SMC_LINE, 1, 2, 3, 2, 2, true},
    [SUMAC_CELL_TRI3] = {"tri3", SMC_TRIANGLE, 2, 1, 3, 3, 3, true},
    [SUMAC_CELL_TRI6] = {"tri6", SMC_TRIANGLE, 2, 2, 6, 3, 3, true},
    [SUMAC_CELL_QUAD4] = {"quad4", SMC_QUADRILATERAL, 2, 1, 4, 4, 4, false},
    [SUMAC_CELL_QUAD8] = {"quad8", SMC_QUADRILATERAL, 2, 2, 8, 4, 4, false},
    [SUMAC_CELL_QUAD9] = {"quad9", SMC_QUADRILATERAL, 2, 2, 9, 4, 4, false},
    [SUMAC_CELL_TET4] = {"tet4", SMC_TETRAHEDRON, 3, 1, 4, 4, 4, true},
    [SUMAC_CELL_TET10] = {"tet10", SMC_TETRAHEDRON, 3, 2, 10, 4, 4, true},
    [SUMAC_CELL_HEX8] = {"hex8", SMC_HEXAHEDRON, 3, 1, 8, 8, 6, false},
    [SUMAC_CELL_HEX20] = {"hex20", SMC_HEXAHEDRON, 3, 2, 20, 8, 6, false},
    [SUMAC_CELL_HEX27] = {"hex27", SMC_HEXAHEDRON, 3, 2, 27, 8, 6, false},
    [SUMAC_CELL_PRISM6] = {"prism6", SMC_PRISM, 3, 1, 6, 6, 5, false},
    [SUMAC_CELL_PRISM15] = {"prism15", SMC_PRISM, 3, 2, 15, 6, 5, false},
    [SUMAC_CELL_PRISM18] = {"prism18", SMC_PRISM, 3, 2, 18, 6, 5, false},
    [SUMAC_CELL_PYRAMID5] = {"pyramid5", SMC_PYRAMID, 3, 1, 5, 5, 5, false},
    [SUMAC_CELL_LINE4] = {"line4", SMC_LINE, 1, 3, 4, 2, 2, true},
    [SUMAC_CELL_LINE5] = {"line5", SMC_LINE, 1, 4, 5, 2, 2, true},
    [SUMAC_CELL_TRI10] = {"tri10", SMC_TRIANGLE, 2, 3, 10, 3, 3, true},
    [SUMAC_CELL_TRI15] = {"tri15", SMC_TRIANGLE, 2, 4, 15, 3, 3, true},
    [SUMAC_CELL_QUAD16] = {"quad16", SMC_QUADRILATERAL, 2, 3, 16, 4, 4, false},
    [SUMAC_CELL_QUAD25] = {"quad25", SMC_QUADRILATERAL, 2, 4, 25, 4, 4, false},
    [SUMAC_CELL_TET20] = {"tet20", SMC_TETRAHEDRON, 3, 3, 20, 4, 4, true},
    [SUMAC_CELL_TET35] = {"tet35", SMC_TETRAHEDRON, 3, 4, 35, 4, 4, true},
    [SUMAC_CELL_HEX64] = {"hex64", SMC_HEXAHEDRON, 3, 3, 64, 8, 6, false},
    [SUMAC_CELL_HEX125] = {"hex125", SMC_HEXAHEDRON, 3, 4, 125, 8, 6, false},
};

typedef struct shape_facet {
    smc_shape shape;
    uint8_t vertices[4];
} shape_facet;

typedef struct shape_table {
    sumac_cell_type linear_type;
    uint8_t vertices[SMC_MAX_CELL_VERTICES][3];
    /* Each point's vertices, as digits. An edge's nodes run from its first vertex to its second. */
    const char *lattice[SMC_MAX_LATTICE_POINTS + 1];
    shape_facet facets[SMC_MAX_CELL_FACETS];
} shape_table;

/* clang-format off */
static const shape_table shapes[] = {
    [SMC_POINT] = {.linear_type = SUMAC_CELL_POINT, .lattice = {"0"}},
    [SMC_LINE] = {
        SUMAC_CELL_LINE2,
        {{0}, {1}},
        {"0", "1", "01"},
        {{SMC_POINT, {0}}, {SMC_POINT, {1}}}},
    [SMC_TRIANGLE] = {
        SUMAC_CELL_TRI3,
        {{0, 0}, {1, 0}, {0, 1}},
        {"0", "1", "2", "01", "12", "20"},
        {{SMC_LINE, {0, 1}}, {SMC_LINE, {1, 2}}, {SMC_LINE, {2, 0}}}},
    [SMC_QUADRILATERAL] = {
        SUMAC_CELL_QUAD4,
        {{0, 0}, {1, 0}, {1, 1}, {0, 1}},
        {"0", "1", "2", "3", "01", "12", "23", "30", "0123"},
        {{SMC_LINE, {0, 1}}, {SMC_LINE, {1, 2}},
         {SMC_LINE, {2, 3}}, {SMC_LINE, {3, 0}}}},
    [SMC_TETRAHEDRON] = {
        SUMAC_CELL_TET4,
        {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
        {"0", "1", "2", "3", "01", "12", "20", "30", "32", "31"},
        {{SMC_TRIANGLE, {0, 2, 1}},
         {SMC_TRIANGLE, {0, 1, 3}},
         {SMC_TRIANGLE, {0, 3, 2}},
         {SMC_TRIANGLE, {3, 1, 2}}}},
    [SMC_HEXAHEDRON] = {
        SUMAC_CELL_HEX8,
        {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 1}, {1, 1, 1}, {0, 1, 1}},
        {"0", "1", "2", "3", "4", "5", "6", "7",
         "01", "03", "04", "12", "15", "23", "26", "37", "45", "47", "56", "67",
         "0123", "0145", "0347", "1256", "2367", "4567", "01234567"},
        {{SMC_QUADRILATERAL, {0, 3, 2, 1}},
         {SMC_QUADRILATERAL, {0, 1, 5, 4}},
         {SMC_QUADRILATERAL, {0, 4, 7, 3}},
         {SMC_QUADRILATERAL, {1, 2, 6, 5}},
         {SMC_QUADRILATERAL, {2, 3, 7, 6}},
         {SMC_QUADRILATERAL, {4, 5, 6, 7}}}},
    [SMC_PRISM] = {
        SUMAC_CELL_PRISM6,
        {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 1}, {0, 1, 1}},
        {"0", "1", "2", "3", "4", "5", "01", "02", "03", "12", "14", "25", "34", "35", "45",
         "0134", "0235", "1245"},
        {{SMC_TRIANGLE, {0, 2, 1}},
         {SMC_TRIANGLE, {3, 4, 5}},
         {SMC_QUADRILATERAL, {0, 1, 4, 3}},
         {SMC_QUADRILATERAL, {0, 3, 5, 2}},
         {SMC_QUADRILATERAL, {1, 2, 5, 4}}}},
    [SMC_PYRAMID] = {
        SUMAC_CELL_PYRAMID5,
        {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 0, 1}},
        {"0", "1", "2", "3", "4", "01", "03", "04", "12", "14", "23", "24", "34", "0123"},
        {{SMC_TRIANGLE, {0, 1, 4}},
         {SMC_TRIANGLE, {3, 0, 4}},
         {SMC_TRIANGLE, {1, 2, 4}},
         {SMC_TRIANGLE, {2, 3, 4}},
         {SMC_QUADRILATERAL, {0, 3, 2, 1}}}},
};
/* clang-format on */

const smc_cell *smc_cell_of(sumac_cell_type type)
{
    return &cells[type];
}

const char *sumac_cell_type_name(sumac_cell_type type)
{
    return (uint32_t)type < SMC_CELL_TYPES ? cells[type].name : NULL;
}

int32_t sumac_cell_type_dimension(sumac_cell_type type)
{
    return (uint32_t)type < SMC_CELL_TYPES ? (int32_t)cells[type].dimension : -1;
}

int32_t sumac_cell_type_node_count(sumac_cell_type type)
{
    return (uint32_t)type < SMC_CELL_TYPES ? (int32_t)cells[type].node_count : -1;
}

smc_shape smc_shape_facet(smc_shape shape, uint32_t facet, const uint8_t **vertices)
{
    *vertices = shapes[shape].facets[facet].vertices;
    return shapes[shape].facets[facet].shape;
}

bool smc_shape_edge(smc_shape shape, uint32_t edge, uint32_t ends[2])
{
    const uint32_t vertex_count = cells[shapes[shape].linear_type].vertex_count;
    const char *const digits = shapes[shape].lattice[vertex_count + edge];
    if (!digits || digits[2])
        return false;
    ends[0] = (uint32_t)(digits[0] - '0');
    ends[1] = (uint32_t)(digits[1] - '0');
    return true;
}

const uint8_t *smc_shape_vertex(smc_shape shape, uint32_t vertex)
{
    return shapes[shape].vertices[vertex];
}

sumac_cell_type smc_shape_linear_type(smc_shape shape)
{
    return shapes[shape].linear_type;
}

uint32_t smc_lattice_size(smc_shape shape)
{
    uint32_t size = 0;
    while (shapes[shape].lattice[size])
        size++;
    return size;
}

void smc_lattice_point(smc_shape shape, uint32_t index, double point[3])
{
    for (uint32_t d = 0; d < 3; d++) {
        double sum = 0, count = 0;
        for (const char *digit = shapes[shape].lattice[index]; *digit; digit++) {
            sum += shapes[shape].vertices[*digit - '0'][d];
            count++;
        }
        point[d] = sum / count;
    }
}

uint32_t smc_lattice_vertices(smc_shape shape, uint32_t index)
{
    uint32_t set = 0;
    for (const char *digit = shapes[shape].lattice[index]; *digit; digit++)
        set |= 1U << (*digit - '0');
    return set;
}

double smc_shape_from_cube(smc_shape shape, const double cube[3], double point[3])
{
    const bool has_triangle =
        shape == SMC_TRIANGLE || shape == SMC_TETRAHEDRON || shape == SMC_PRISM;
    const bool has_apex = shape == SMC_TETRAHEDRON || shape == SMC_PYRAMID;
    const double depth = has_apex ? 1 - cube[2] : 1;
    const double width = has_triangle ? (1 - cube[1]) * depth : depth;
    point[0] = cube[0] * width;
    point[1] = cube[1] * depth;
    point[2] = cube[2];
    return width * depth;
}
