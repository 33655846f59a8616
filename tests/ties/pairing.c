/* The equations and facets that periodic boundaries give a problem, and the errors. No kernel is
 * built. */
#include "assemble/meshes.h"
#include "assemble/problem.h"
#include "mesh/facets_periodic.h"

#include <math.h>
#include <string.h>

static const char vector_form[] = "field u : vector\nresidual dot(u, test(u))\n";
static const char jump_form[] = "field u : scalar discontinuous\nparam k = 1\n"
                                "residual interior k * jump(u) * jump(test(u))\n";

/* The most that a field misses the problem's equations by. */
static double misfit_of(const sumac_problem *problem, const char *expression)
{
    sumac_problem *const other = make_problem(problem->mesh, vector_form, "");
    require(sumac_problem_set_order(other, sumac_problem_order(problem)));
    require(sumac_problem_set_state(other, "u", expression));
    double worst = 0;
    for (size_t e = 0; e < problem->ties.count; e++) {
        const smc_equation *const own = &problem->ties.list[e];
        const smc_master *const masters = smc_masters_of(&problem->ties, own);
        double misfit = own->gap - other->state[own->slave];
        for (uint32_t k = 0; k < own->master_count; k++)
            misfit += masters[k].weight * other->state[masters[k].unknown];
        worst = fmax(worst, fabs(misfit));
    }
    sumac_problem_destroy(other);
    return worst;
}

/* Numbers at random, so that the two sides order their edges and faces differently. */
static sumac_mesh *shuffled_box(sumac_cell_type type)
{
    sumac_mesh *const mesh = plain_box(type, 2);
    int64_t *const numbers = allocate(mesh->node_count, sizeof *numbers);
    for (size_t k = 0; k < mesh->node_count; k++)
        numbers[k] = 1 + (int64_t)(k * k * k % 1013); /* distinct, as 3 does not divide 1012 */
    sumac_mesh *const result = edited(mesh, (mesh_edit){.node_numbers = numbers});
    free(numbers);
    return result;
}

static void check_box(sumac_cell_type type, int32_t order)
{
    sumac_mesh *const mesh = shuffled_box(type);
    const uint32_t dimension = mesh->dimension;
    const char *const fields[] = {"[x]", "[x + y^2, y]", "[x + y^2, y + 3 * z, z^2]"};
    const char *const jumps[] = {"[1]", "[1, 0]", "[1, 0, 0]"};
    sumac_problem *const problem = make_problem(mesh, vector_form, "");
    int64_t count = 0;
    require(sumac_problem_set_order(problem, order));
    require(sumac_problem_set_periodic(problem, "u", "xmax", "x<1e-9", NULL, jumps[dimension - 1]));
    require(sumac_problem_copy_group_nodes(problem, "u", "xmax", NULL, 0, &count));
    tap_ok(problem->ties.count == (size_t)count * dimension &&
               misfit_of(problem, fields[dimension - 1]) < 1e-14,
           "%s at order %d: each node is tied to its image", smc_cell_of(type)->name, (int)order);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
}

/* The sides are a quarter turn apart, and the ends a translation. */
static void check_wedge(const char *name, int32_t order)
{
    sumac_mesh *mesh = NULL;
    require(sumac_mesh_read(test_context(), tap_source_path("tests/io/samples/%s", name), &mesh));
    sumac_problem *const linked = make_problem(mesh, vector_form, "");
    sumac_problem *const mapped = make_problem(mesh, vector_form, "");
    require(sumac_problem_set_order(linked, order));
    require(sumac_problem_set_order(mapped, order));
    require(sumac_problem_set_periodic_from_mesh(linked, NULL));
    require(sumac_problem_set_periodic(mapped, NULL, "z>1-1e-9", "z<1e-9", NULL, NULL));
    require(sumac_problem_set_periodic(mapped, NULL, "x<1e-9", "y<1e-9",
                                       "[cos(pi/2) * x - y, x + cos(pi/2) * y, z]", NULL));
    const double slack = 1e-7; /* Gmsh placed nodes 7 and 8 some 1e-9 apart in x and y */
    const char *const swirl = "[x - 2 * y, y + 2 * x, x^2 + y^2] * (1 + z * (1 - z) * (2 + z))";
    tap_ok(linked->ties.count == mapped->ties.count &&
               linked->ties.master_count == linked->ties.count &&
               misfit_of(linked, swirl) < slack && misfit_of(mapped, swirl) < slack &&
               misfit_of(linked, "[1, 0, 0]") == 1,
           "%s at order %d: its links turn a vector as a map does", name, (int)order);
    sumac_problem_destroy(linked);
    sumac_problem_destroy(mapped);
    sumac_mesh_destroy(mesh);
}

static bool are_images(const sumac_mesh *mesh, smc_interior_facet facet)
{
    uint32_t in_cell[4], plus[4], minus[4];
    bool is_right = true;
    smc_facet_vertices(mesh, facet.sides[1], in_cell, minus);
    for (uint32_t k = smc_facet_vertices(mesh, facet.sides[0], in_cell, plus); k-- > 0;)
        for (size_t i = 1; i < 3; i++)
            is_right &= mesh->coordinates[3 * (size_t)plus[k] + i] ==
                        mesh->coordinates[3 * (size_t)minus[facet.corners >> 2 * k & 3] + i];
    return is_right;
}

static void check_interior(sumac_cell_type type, const char *slave, const char *master)
{
    sumac_mesh *const mesh = shuffled_box(type);
    sumac_problem *const early = make_problem(mesh, jump_form, "k=2@y<0.5");
    sumac_problem *const late = make_problem(mesh, jump_form, "");
    const size_t expected = early->interior.count + (type == SUMAC_CELL_TET4 ? 8 : 4);
    require(sumac_problem_set_periodic(early, NULL, slave, master, NULL, NULL));
    require(sumac_problem_set_periodic(early, "u", master, slave, NULL, NULL));
    require(sumac_problem_set_periodic(late, NULL, slave, master, NULL, NULL));
    require(give(late, "k=2@y<0.5"));
    const smc_interior_facet *const facets = early->interior.facets;
    bool is_right = early->interior.count == expected && early->ties.count == 0;
    for (size_t f = 0; f < early->interior.count; f++)
        is_right &= are_images(mesh, facets[f]) &&
                    facets[f].sides[0].cell < facets[f].sides[1].cell &&
                    (f == 0 || facets[f - 1].sides[0].cell <= facets[f].sides[0].cell);
    tap_ok(is_right, "%s, %s after %s: each pair is one interior facet, in order",
           smc_cell_of(type)->name, slave, master);
    const smc_members a = early->settings[0].members[SMC_INTERIOR];
    const smc_members b = late->settings[0].members[SMC_INTERIOR];
    tap_ok(a.count == b.count && memcmp(a.indices, b.indices, a.count * sizeof *a.indices) == 0,
           "an earlier setting reaches those facets too");
    sumac_problem_destroy(early);
    sumac_problem_destroy(late);
    sumac_mesh_destroy(mesh);
}

static void lift_one_node(double position[3])
{
    position[1] += position[0] == 1 && position[1] == 0.5 ? 1e-3 : 0;
}

static void check_errors(void)
{
    static const char wide_form[] = "field q : vector 4\nresidual dot(q, test(q))\n";
    static const struct {
        const char *form, *unknown, *slave, *master, *map, *jump, *message;
        bool is_unsupported;
    } cases[] = {
        {vector_form, .slave = "xmax", "xmin",
         .message = "node 6 (1, 0.501, 0) of 'xmax' has no periodic partner in 'xmin'"},
        {vector_form, .slave = "y>0.99 and x<0.3", "ymin",
         .message = "node 3 (1, 0, 0) of 'ymin' has no"},
        {vector_form, .slave = "ymax", "boundary", .message = "share a facet"},
        {vector_form, .slave = "y>2", "ymin", .message = "'y>2' selects no exterior facet"},
        {vector_form, .slave = "top", "ymin", .message = "unknown group 'top'"},
        {vector_form, "v", "ymax", "ymin", .message = "unknown field 'v'"},
        {vector_form, "dt(u)", "ymax", "ymin", .message = "is a rate"},
        {vector_form, "u", "ymax", "ymin", "[x^2, y + 1]", .message = "is not affine"},
        {vector_form, "u", "ymax", "ymin", "[x, y / 0]", .message = "is not affine"},
        {vector_form, "u", "ymax", "ymin", "x", .message = "expected a vector of 2"},
        {vector_form, "u", "ymax", "ymin", "[x, 2 * y + 1]", .message = "stretches or shears"},
        {vector_form, "u.x", "ymax", "ymin", NULL, "1 / x", .message = "not finite at node 7"},
        {wide_form, "q", "xmin", "ymin", "[-y, x]", NULL, "no vector in space", true},
        {jump_form, "u", "xmin", "ymin", "[-y, x]", NULL, "only by a translation", true},
        {jump_form, "u", "ymax", "ymin", NULL, "1", "belongs in the form", true},
    };
    sumac_mesh *const mesh =
        edited(plain_box(SUMAC_CELL_QUAD4, 2), (mesh_edit){.move = lift_one_node});
    bool is_untouched = true;
    for (size_t k = 0; k < SMC_LENGTH(cases); k++) {
        sumac_problem *const problem = make_problem(mesh, cases[k].form, "");
        const sumac_status status =
            sumac_problem_set_periodic(problem, cases[k].unknown, cases[k].slave, cases[k].master,
                                       cases[k].map, cases[k].jump);
        tap_fails(status, cases[k].is_unsupported ? SUMAC_ERROR_UNSUPPORTED : SUMAC_ERROR_INPUT,
                  sumac_context_message(test_context()), cases[k].message, "%s", cases[k].message);
        is_untouched &= problem->ties.count == 0 && !problem->partners;
        sumac_problem_destroy(problem);
    }
    tap_ok(is_untouched, "a refusal leaves the problem as it was");
    sumac_mesh_destroy(mesh);
}

static void expect(sumac_status status, const char *message)
{
    tap_fails(status, SUMAC_ERROR_INPUT, sumac_context_message(test_context()), message, "%s",
              message);
}

static void check_other_errors(void)
{
    sumac_mesh *const mesh = plain_box(SUMAC_CELL_TET4, 1);
    sumac_problem *const problem = make_problem(mesh, vector_form, "");
    const int64_t good[] = {1, 2}, bad[] = {3, 24};
    const double numbers[] = {1, NAN};
    sumac_plan *plan = NULL;
    expect(sumac_problem_set_periodic_from_mesh(problem, NULL), "no part of its boundary periodic");
    expect(sumac_problem_set_periodic(problem, NULL, "zmax", "zmin", "[1 - x, y, z + 1]", NULL),
           "the nodes match, but a facet at node");
    expect(sumac_problem_tie(problem, 2, bad, NULL, good, NULL, NULL),
           "tie 1: its slave is unknown 24");
    expect(sumac_problem_tie(problem, 2, good, NULL, bad, NULL, NULL),
           "tie 1: its master is unknown 24");
    expect(sumac_problem_tie(problem, 2, good, NULL, good, numbers, NULL),
           "a weight is not finite");
    expect(sumac_problem_tie(problem, 2, good, NULL, good, NULL, numbers), "its gap is not finite");
    expect(sumac_problem_tie(problem, 1, good, (int64_t[]){1, 0}, good, NULL, NULL),
           "cannot run from 1 to 0");
    expect(sumac_problem_load_nodes(problem, "u.x", bad, 2, numbers, 2),
           "cannot be loaded at the node of index 24");
    expect(sumac_problem_load(problem, "dt(u)", "0", NULL), "cannot be loaded");
    tap_ok(problem->ties.count + problem->ties.master_count == 0 && !problem->loaded,
           "these leave the problem as it was");
    require(sumac_problem_tie(problem, 2, good, NULL, (int64_t[]){2, 1}, NULL, NULL));
    expect(sumac_problem_set_order(problem, 2), "call this before");
    expect(try_plan(problem, "", &plan), "a cycle: u.y at node 1 follows u.z at node 1, which");
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
}

int main(void)
{
    static const sumac_cell_type types[] = {SUMAC_CELL_LINE2, SUMAC_CELL_TRI3, SUMAC_CELL_QUAD4,
                                            SUMAC_CELL_TET4,  SUMAC_CELL_HEX8, SUMAC_CELL_HEX20};
    for (size_t k = 0; k < SMC_LENGTH(types); k++)
        for (int32_t order = 1; order <= SMC_MAX_ORDER; order++)
            check_box(types[k], order);
    check_box(SUMAC_CELL_PRISM6, 2);
    check_wedge("wedge-22-binary.msh", 1);
    check_wedge("wedge-41-binary.msh", 3);
    check_wedge("wedge-tet35.msh", 4);
    check_interior(SUMAC_CELL_TET4, "xmax", "xmin");
    check_interior(SUMAC_CELL_HEX8, "xmax", "xmin");
    check_interior(SUMAC_CELL_HEX8, "xmin", "xmax");
    check_errors();
    check_other_errors();
    return finish();
}
