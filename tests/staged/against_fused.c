/* The two back-ends agree to round-off on what both can assemble. */
#include "assemble/bits.h"
#include "staged/flow.h"

static void compare(const char *name, const sumac_problem *problem)
{
    host_system fused = assemble_problem(problem, "");
    host_system staged = assemble_problem(problem, "fusion=off");
    tap_near(system_error(&staged, &fused), 0, 1e-13, "%s", name);
    release_system(&fused);
    release_system(&staged);
}

static void check_rich(const char *name, sumac_mesh *mesh, rich_physics physics)
{
    sumac_problem *const problem = rich_problem(mesh, physics);
    compare(name, problem);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
}

static void give_numbers(sumac_problem *problem, const char *name, sumac_place place, int64_t count)
{
    double *const values = make_numbers((size_t)count, 1, 2, place);
    require(sumac_problem_set_values(problem, name, place, values, count, NULL));
    free(values);
}

static void check_places(void)
{
    sumac_mesh *const mesh = with_shuffled_numbers(oracle_mesh("tri3-quad4"));
    sumac_problem *const problem = make_problem(mesh, "poisson", "");
    give_numbers(problem, "k", SUMAC_AT_CELLS, mesh->cell_count);
    give_numbers(problem, "flux", SUMAC_AT_NODES, mesh->node_count);
    give_numbers(problem, "f", SUMAC_AT_POINTS,
                 3 * mesh->blocks[SUMAC_CELL_TRI3].count +
                     4 * mesh->blocks[SUMAC_CELL_QUAD4].count);
    compare("parameters at nodes, cells and points", problem);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
}

/* One field is summed in blocks, which several are not. */
static void check_blocks(void)
{
    static const char *const schedules[] = {
        "fusion=off layout=csr", "fusion=off strategy=rank numbering=sumac",
        "fusion=off strategy=globalnz layout=csr", "fusion=off shape=gpu"};
    sumac_mesh *const mesh = distorted_box(SUMAC_CELL_TRI3, 5);
    sumac_problem *const problem = rich_problem(mesh, RICH_ELASTICITY);
    host_system expected = assemble_problem(problem, "fusion=off");
    for (size_t k = 0; k < SMC_LENGTH(schedules); k++) {
        host_system system = assemble_problem(problem, schedules[k]);
        tap_ok(same_bits(&system, &expected), "the same bits with %s", schedules[k]);
        release_system(&system);
    }
    release_system(&expected);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
}

static void check_fused_vector(void)
{
    sumac_mesh *const mesh = oracle_mesh("tri3");
    sumac_problem *const problem = rich_problem(mesh, RICH_HEAT);
    host_system expected = assemble_problem(problem, "");
    sumac_plan *const plan = make_plan(problem, "results=vector");
    tap_ok(sumac_plan_entry_count(plan) == 0 && gives_vector(plan, &expected),
           "a fused plan of F alone has the same F");
    sumac_plan_destroy(plan);
    release_system(&expected);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
}

int main(void)
{
    if (!tap_is_full()) {
        tap_skip("only in the full selection", "staged plans against fused ones");
        return tap_done();
    }
    check_fused_vector();
    check_rich("heat on tri3", oracle_mesh("tri3"), RICH_HEAT);
    check_rich("heat on mixed solids", mixed_solid(), RICH_HEAT);
    check_rich("elasticity on tet10", distorted_box(SUMAC_CELL_TET10, 3), RICH_ELASTICITY);
    check_rich("flow on quad8", oracle_mesh("quad8"), RICH_FLOW);
    check_rich("a crystal on collapsed hexahedra",
               edited(distorted_box(SUMAC_CELL_PRISM6, 3), (mesh_edit){.collapses_prisms = true}),
               RICH_CRYSTAL);
    check_places();
    check_blocks();
    return finish();
}
