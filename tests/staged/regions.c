/* Parameters by group, on both sides of interior facets, and what they leave of the pattern. */
#include "assemble/giving.h"

enum { SIDE = 4, CELLS = SIDE * SIDE };

/* A cell has one unknown, and couples to a neighbour by the product of their k, over a facet of
 * length 1 / SIDE. Cells run along x, and then y. */
static const char two_point_form[] =
    "field u : scalar order 0 discontinuous\n"
    "param k = 0\n"
    "residual interior plus(k) * minus(k) * jump(u) * jump(test(u))\n";

static void check_sides(sumac_mesh *mesh)
{
    const double seven = 7;
    sumac_problem *const problem = make_problem(mesh, two_point_form, "k=2@x>0.25; k=3@x>0.75");
    sumac_plan *const plan = make_plan(problem, "");
    host_system system = assemble_plan(plan);
    tap_near(entry_of(&system, 1, 2), -2.0 * 2 / SIDE, 1e-15, "a facet within a group");
    tap_near(entry_of(&system, 2, 3), -2.0 * 3 / SIDE, 1e-15,
             "each side has its own group's value");
    const size_t cells = CELLS - SIDE, facets = SIDE * (SIDE - 2) + (SIDE - 1) * (SIDE - 1);
    tap_ok(system.entries == cells + 2 * facets, "a facet with a zero on one side takes no room");
    release_system(&system);
    require(sumac_plan_set_parameter(plan, "k", &seven, 1, "x>0.75"));
    system = assemble_plan(plan);
    tap_near(entry_of(&system, 2, 3), -2.0 * 7 / SIDE, 1e-15, "a new value reaches a minus side");
    release_system(&system);
    sumac_plan_destroy(plan);
    sumac_problem_destroy(problem);
}

static void check_supplied(sumac_mesh *mesh)
{
    sumac_plan *plan = NULL;
    sumac_problem *const problem = make_problem(mesh,
                                                "field u : scalar order 0 discontinuous\nparam k\n"
                                                "residual interior k * jump(u) * jump(test(u))\n",
                                                "k=1@x<0.75");
    sumac_status status = try_plan(problem, "", &plan);
    tap_fails(status, SUMAC_ERROR_INPUT, sumac_context_message(test_context()),
              "cell 4: the parameter 'k' has no default, and no value on an interior facet",
              "the side that lacks a value is named");
    sumac_problem_destroy(problem);
}

/* The fields meet only in the last column of cells, and T has no terms in the first. */
static void check_blocks(sumac_mesh *mesh)
{
    sumac_problem *const problem =
        make_problem(mesh,
                     "field u : scalar order 0 discontinuous\n"
                     "field T : scalar order 0 discontinuous\n"
                     "param a = 0, b = 0\n"
                     "residual (u + a * T) * test(u) + b * T * test(T)\n",
                     "a=5@x>0.75; b=1@x>0.25");
    host_system system = assemble_problem(problem, "");
    tap_ok(system.entries == CELLS + SIDE + (CELLS - SIDE),
           "a pair of fields takes room only where it is coupled");
    tap_near(entry_of(&system, SIDE - 1, CELLS + SIDE - 1), 5.0 / CELLS, 1e-15,
             "and there has its value");
    release_system(&system);
    sumac_problem_destroy(problem);
}

/* Nothing is left to assemble, but the constraints. */
static void check_nothing(sumac_mesh *mesh)
{
    sumac_problem *const problem = make_problem(
        mesh, "field u : vector 5\nparam a = 0\nresidual a * dot(u, test(u))\n", "fix u[4]=2@xmin");
    host_system system = assemble_problem(problem, "");
    tap_ok(system.trace == SIDE + 1 && sum_of(system.vector, system.rows) == 2 * (SIDE + 1),
           "constraints hold where no integral reaches");
    release_system(&system);
    sumac_problem_destroy(problem);
}

static void check_extents(sumac_mesh *mesh)
{
    enum { EXTENT = 4, SIZE = EXTENT * EXTENT };
    double *const values = make_numbers((size_t)CELLS * SIZE, 1, 2, 1);
    sumac_problem *const problem = make_problem(mesh,
                                                "field u : vector 4 order 0 discontinuous\n"
                                                "param C : matrix 4\n"
                                                "residual dot(C * u, test(u))\n",
                                                "");
    require(sumac_problem_declare(problem, "C", SUMAC_AT_CELLS, NULL));
    sumac_plan *const plan = make_plan(problem, "");
    require(give_plan(plan, "C", NULL, values, CELLS, SIZE, BY_DEVICE_ARRAY, SUMAC_FLOAT64));
    host_system system = assemble_plan(plan);
    for (size_t k = 0; k < (size_t)CELLS * SIZE; k++)
        values[k] /= CELLS;
    tap_near(relative_error(system.matrix, values, system.entries), 0, 1e-15,
             "a parameter of a stated extent, by cell");
    release_system(&system);
    sumac_plan_destroy(plan);
    sumac_problem_destroy(problem);
    free(values);
}

int main(void)
{
    sumac_mesh *const mesh = plain_box(SUMAC_CELL_QUAD4, SIDE);
    check_supplied(mesh);
    check_sides(mesh);
    if (tap_is_full()) {
        check_blocks(mesh);
        check_nothing(mesh);
        check_extents(mesh);
    }
    sumac_mesh_destroy(mesh);
    return finish();
}
