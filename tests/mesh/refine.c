/* Refinement of every type: geometry, groups, numbering and shape. */
#include "element/nodes.h"
#include "mesh/fixture.h"
#include "mesh/jacobian.h"

#include <math.h>
#include <string.h>

/* Every curved cell holds this map exactly. */
static void bend(double p[3])
{
    p[0] += p[1] * p[1] / 4 + p[0] * p[0] / 8;
    p[1] += p[2] * p[2] / 8;
}

static void unbend(double p[3])
{
    p[1] -= p[2] * p[2] / 8;
    p[0] = 4 * (sqrt(1 + (p[0] - p[1] * p[1] / 4) / 2) - 1);
}

/* Each node beyond the vertices is at its mean of those of its edge, face or cell. */
static bool is_straight(const sumac_mesh *mesh, sumac_cell_type type)
{
    const smc_cell *const cell = smc_cell_of(type);
    double error = 0;
    for (size_t i = 0; i < (size_t)mesh->blocks[type].count * cell->node_count; i++) {
        const uint32_t a = (uint32_t)(i % cell->node_count), *const nodes =
                                                                 mesh->blocks[type].nodes + i - a;
        uint32_t weights[SMC_MAX_CELL_VERTICES];
        const uint32_t total = smc_node_weights(cell->shape, cell->order, a, weights);
        for (uint32_t d = 0; d < 3; d++) {
            double sum = 0;
            for (uint32_t v = 0; v < cell->vertex_count; v++)
                sum += weights[v] *
                       (mesh->coordinates[3 * nodes[v] + d] - mesh->coordinates[3 * nodes[a] + d]);
            error = fmax(error, fabs(sum) / total);
        }
    }
    return error < 1e-14;
}

static void test_type(sumac_cell_type type)
{
    const smc_cell *const cell = smc_cell_of(type);
    sumac_mesh *const coarse = box_mesh(type, 2, 1, 1), *const direct = box_mesh(type, 8, 4, 4);
    sumac_mesh *fine = refined(coarse, 2);
    if (type == SUMAC_CELL_PYRAMID5)
        tap_ok(sumac_mesh_type_count(fine, type) == 12 * 36 &&
                   sumac_mesh_type_count(fine, SUMAC_CELL_TET4) == 12 * (6 * 4 + 4 * 8),
               "a pyramid gives six pyramids and four tetrahedra");
    else
        tap_ok(fine->cell_count == direct->cell_count && fine->node_count == direct->node_count,
               "%s has the counts of a finer box", cell->name);
    tap_ok(is_well_formed(fine) && is_positively_oriented(fine) && is_straight(fine, type) &&
               fabs(measure_of(fine) - 1) < 1e-13,
           "%s stays positive and fills the box", cell->name);
    tap_ok(has_box_sides(fine), "%s conforms, and its groups follow", cell->name);
    sumac_mesh_destroy(fine);
    if (cell->order >= 2) {
        move_nodes(coarse, 0, bend);
        fine = refined(coarse, 2);
        move_nodes(fine, 0, unbend);
        tap_ok(is_straight(fine, type) && fabs(measure_of(fine) - 1) < 1e-13,
               "%s keeps its curved map", cell->name);
        sumac_mesh_destroy(fine);
    }
    sumac_mesh_destroy(direct);
    sumac_mesh_destroy(coarse);
}

/* Lists a cell's nodes as if its reference cell were moved by the map. */
static void remap_cell(sumac_mesh *mesh, sumac_cell_type type, size_t cell,
                       smc_steps (*map)(smc_steps, int32_t order))
{
    const smc_cell *const facts = smc_cell_of(type);
    uint32_t *const nodes = mesh->blocks[type].nodes + cell * facts->node_count;
    uint32_t before[SMC_MAX_CELL_NODES];
    memcpy(before, nodes, facts->node_count * sizeof *nodes);
    for (uint32_t a = 0; a < facts->node_count; a++) {
        const smc_steps wanted =
            map(smc_node_steps(facts->shape, facts->order, a), (int32_t)facts->order);
        for (uint32_t b = 0; b < facts->node_count; b++) {
            const smc_steps other = smc_node_steps(facts->shape, facts->order, b);
            if (memcmp(&other, &wanted, sizeof other) == 0)
                nodes[a] = before[b];
        }
    }
}

/* Six of these make the identity; they take in reflections. */
static smc_steps turn(smc_steps s, int32_t order)
{
    return (smc_steps){{s.along[1], s.along[2], order - s.along[0]}};
}

static void test_turned(sumac_cell_type type)
{
    sumac_mesh *const coarse = box_mesh(type, 2, 2, 2), *const direct = box_mesh(type, 4, 4, 4);
    for (size_t cell = 0; cell < coarse->cell_count; cell++)
        for (size_t k = 0; k < cell; k++)
            remap_cell(coarse, type, cell, turn);
    sumac_mesh *const fine = refined(coarse, 1);
    const size_t size = 3 * sizeof *fine->coordinates * coarse->node_count;
    tap_ok(fine->node_count == direct->node_count && is_well_formed(fine) &&
               is_straight(fine, type) && has_box_sides(fine) &&
               memcmp(fine->coordinates, coarse->coordinates, size) == 0,
           "%s conforms however its cells are turned, and keeps its nodes",
           sumac_cell_type_name(type));
    sumac_mesh_destroy(fine);
    sumac_mesh_destroy(direct);
    sumac_mesh_destroy(coarse);
}

static void test_mixed(void)
{
    sumac_mesh *const coarse = mixed_mesh(), *const fine = refined(coarse, 1),
                      *const finer = refined(coarse, 3);
    tap_ok(is_well_formed(finer) && is_positively_oriented(finer) &&
               exterior_count(finer) == 64 * exterior_count(coarse) &&
               fabs(measure_of(finer) - measure_of(coarse)) < 1e-13,
           "a mixed mesh conforms and keeps its volume");
    /* 8 + 4 tetrahedra, 8 hexahedra, 8 prisms and 6 pyramids. */
    static const uint32_t of_pyramid[] = {8, 9, 10, 11, 28, 29, 30, 31, 32, 33};
    const smc_group *const group = group_of(fine, "3:1");
    tap_ok(group->count == 10 && memcmp(group->members, of_pyramid, sizeof of_pyramid) == 0,
           "a pyramid's group holds its children of both types");
    tap_ok(group_of(finer, "3:2")->count == 2 * 512 && group_of(finer, "2:3")->count == 2 * 64 &&
               group_of(finer, "2:4")->count == 64 && group_of(finer, "1:5")->count == 8 &&
               group_of(finer, "0:6")->count == 1,
           "groups of every dimension follow");
    sumac_mesh_destroy(finer);
    sumac_mesh_destroy(fine);
    sumac_mesh_destroy(coarse);
}

static void test_numbering(void)
{
    static const double positions[][3] = {{0, 0}, {2, 0}, {2, 2}, {0, 2}, {4, 0}, {9, 9}};
    static const element cells[] = {{SUMAC_CELL_TRI3, {3, 2, 5}, 0},
                                    {SUMAC_CELL_QUAD4, {3, 4, 1, 2}, 0}};
    sumac_mesh *const coarse = SAMPLE_MESH(positions, cells), *const fine = refined(coarse, 1);
    /* Of the vertices 1 2 3 4, 1 2, 1 4, 2 3, 2 5, 3 4 and 3 5. */
    static const double expected[][2] = {{1, 1}, {1, 0}, {0, 1}, {2, 1}, {3, 0}, {1, 2}, {3, 1}};
    bool holds =
        fine->node_count == 12 && fine->unused_node_count == 1 && fine->node_numbers[4] == 5;
    for (uint32_t n = 5; holds && n < 12; n++)
        holds = fine->node_numbers[n] == n + 2 && fine->coordinates[3 * n] == expected[n - 5][0] &&
                fine->coordinates[3 * n + 1] == expected[n - 5][1];
    tap_ok(holds, "new nodes follow all the input's, by their sorted vertices");
    const smc_block *const quads = &fine->blocks[SUMAC_CELL_QUAD4];
    holds = true;
    for (uint32_t k = 0; k < 4; k++)
        holds &= quads->numbers[k] == 5 + k && quads->nodes[4 * k + k] == cells[1].nodes[k] - 1;
    tap_ok(holds, "child k of cell c is 4 c + k, at its parent's vertex k");
    sumac_mesh_destroy(fine);
    sumac_mesh_destroy(coarse);
}

/* The least ratio of a tetrahedron's volume to the cube of its edges' size. */
static double worst_shape(const sumac_mesh *mesh)
{
    const smc_scaled_mesh scaled = smc_mesh_scaled(mesh);
    double worst = INFINITY;
    for (size_t c = 0; c < mesh->cell_count; c++) {
        smc_vector3 x[4];
        smc_gather_offsets(&scaled, mesh->blocks[SUMAC_CELL_TET4].nodes + 4 * c, 4, x);
        double squares = 0;
        for (uint32_t pair = 0; pair < 16; pair++) {
            const smc_vector3 edge = smc_difference(x[pair / 4], x[pair % 4]);
            squares += smc_dot(edge, edge);
        }
        worst = fmin(worst, smc_density_of(x + 1, 3).x / pow(squares, 1.5));
    }
    return worst;
}

static bool are_identical(const sumac_mesh *a, const sumac_mesh *b)
{
    const smc_block *const these = &a->blocks[SUMAC_CELL_TET4], *const those =
                                                                    &b->blocks[SUMAC_CELL_TET4];
    bool holds = a->node_count == b->node_count && these->count == those->count &&
                 memcmp(these->nodes, those->nodes, 4 * sizeof *these->nodes * these->count) == 0;
    for (size_t i = 0; holds && i < 3 * (size_t)a->node_count; i++)
        holds = a->coordinates[i] == b->coordinates[i];
    return holds;
}

static void test_levels(void)
{
    static const double positions[][3] = {{0, 0, 0}, {1, 0.1, 0}, {0.7, 0.9, 0.1}, {0.2, 0.4, 0.6}};
    static const element cells[] = {{SUMAC_CELL_TET4, {1, 2, 3, 4}, 0}};
    sumac_mesh *const coarse = SAMPLE_MESH(positions, cells);
    use_threads("1");
    sumac_mesh *const second = refined(coarse, 2), *const sixth = refined(second, 4);
    use_threads("4");
    sumac_mesh *const at_once = refined(coarse, 6), *const same = refined(coarse, 0);
    tap_ok(worst_shape(second) > 0 && worst_shape(sixth) > 0.999 * worst_shape(second),
           "tetrahedra are no worse after six levels than after two");
    tap_ok(are_identical(sixth, at_once), "neither threads nor stages change the result");
    sumac_mesh_destroy(coarse);
    tap_ok(sumac_mesh_cell_count(same) == 1, "no levels give the mesh, to be destroyed on its own");
    sumac_mesh_destroy(same);
    sumac_mesh_destroy(at_once);
    sumac_mesh_destroy(sixth);
    sumac_mesh_destroy(second);
}

static const double wedges[][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 1},
                                   {0, 1, 1}, {0, 0, 2}, {1, 0, 2}, {0, 1, 2}};

static void test_collapsed(void)
{
    static const element cells[] = {{SUMAC_CELL_HEX8, {1, 2, 3, 3, 4, 5, 6, 6}, 0},
                                    {SUMAC_CELL_HEX8, {4, 5, 6, 6, 7, 8, 9, 9}, 0}};
    sumac_mesh *const coarse = SAMPLE_MESH(wedges, cells), *const fine = refined(coarse, 2);
    tap_ok(is_well_formed(fine) && fine->node_count == 9 * (4 * 5 + 1) &&
               exterior_count(fine) == 16 * exterior_count(coarse) &&
               fabs(measure_of(fine) - 1) < 1e-14,
           "collapsed cells conform, with no doubled nodes");
    sumac_mesh_destroy(fine);
    sumac_mesh_destroy(coarse);
}

static void test_collapsed_cubic(void)
{
    double positions[16][3] = {{0}};
    element cell = {.type = SUMAC_CELL_QUAD16};
    for (uint32_t a = 0; a < 16; a++) {
        double square[3];
        smc_cell_node(cell.type, a, square);
        smc_shape_from_cube(SMC_TRIANGLE, square, positions[a]);
        cell.nodes[a] = square[1] == 1 ? 3 : a + 1;
    }
    sumac_mesh *const coarse = sample_mesh((const double(*)[3])positions, 16, &cell, 1);
    sumac_mesh *const fine = refined(coarse, 2);
    tap_ok(is_well_formed(fine) && fine->node_count == 12 * 13 + 1 &&
               fabs(measure_of(fine) - 0.5) < 1e-14,
           "so does a collapsed cubic cell");
    sumac_mesh_destroy(fine);
    sumac_mesh_destroy(coarse);
}

static void refuse(sumac_mesh *mesh, int32_t levels, sumac_status expected, const char *part,
                   const char *description)
{
    sumac_mesh *fine = NULL;
    fails(sumac_mesh_refine(mesh, levels, &fine), expected, part, description);
    sumac_mesh_destroy(fine);
    sumac_mesh_destroy(mesh);
}

static void test_refusals(void)
{
    static const element unlike[] = {{SUMAC_CELL_HEX8, {1, 2, 3, 3, 4, 5, 6, 6}, 0},
                                     {SUMAC_CELL_TET4, {4, 5, 6, 7}, 0}};
    static const element capped[] = {{SUMAC_CELL_HEX8, {1, 2, 3, 3, 4, 5, 6, 6}, 0},
                                     {SUMAC_CELL_TRI3, {4, 5, 6}, 1}};
    static const element stray[] = {{SUMAC_CELL_PRISM6, {1, 2, 3, 4, 5, 6}, 0},
                                    {SUMAC_CELL_LINE2, {1, 5}, 1}};
    static const element flat[] = {{SUMAC_CELL_TET4, {1, 2, 4, 5}, 0}};
    refuse(mixed_mesh(), -1, SUMAC_ERROR_ARGUMENT, "negative", "negative levels are refused");
    refuse(mixed_mesh(), 11, SUMAC_ERROR_UNSUPPORTED, "sample refined 11 times would have more",
           "so are too many");
    refuse(box_mesh(SUMAC_CELL_LINE2, 1, 1, 1), INT32_MAX, SUMAC_ERROR_UNSUPPORTED,
           "would have more", "so are far too many");
    refuse(SAMPLE_MESH(wedges, flat), 1, SUMAC_ERROR_INPUT, "cell 101 is flat",
           "a bad cell is named by the input's number");
    refuse(SAMPLE_MESH(wedges, unlike), 1, SUMAC_ERROR_UNSUPPORTED,
           "tet4 element 102 and hex8 element 101", "cells that would not conform are named");
    refuse(SAMPLE_MESH(wedges, capped), 1, SUMAC_ERROR_UNSUPPORTED, "tri3 element 102",
           "so is a grouped triangle on a collapsed face");
    refuse(SAMPLE_MESH(wedges, stray), 1, SUMAC_ERROR_UNSUPPORTED, "line2 element 102",
           "so is a grouped line that is no edge");

    sumac_mesh *const mesh = mixed_mesh(), *fine = mesh;
    tap_ok(sumac_mesh_refine(NULL, 1, &fine) == SUMAC_ERROR_ARGUMENT && !fine &&
               sumac_mesh_refine(mesh, 1, NULL) == SUMAC_ERROR_ARGUMENT,
           "null handles are refused");
    mesh->last_node_number = INT64_MAX - 3;
    refuse(mesh, 1, SUMAC_ERROR_UNSUPPORTED, "no numbers are left",
           "so are node numbers that would overflow");
}

int main(void)
{
    fixture_start();
    for (sumac_cell_type type = SUMAC_CELL_LINE2; type <= SMC_LAST_CELL_TYPE; type++)
        test_type(type);
    test_turned(SUMAC_CELL_HEX64);
    test_turned(SUMAC_CELL_HEX125);
    test_mixed();
    test_numbering();
    test_levels();
    test_collapsed();
    test_collapsed_cubic();
    test_refusals();
    return fixture_finish();
}
