/* No tuning file changes a bit or fails a plan, however silly it is. */
#include "assemble/bits.h"
#include "device/device.h"

#include <stdio.h>
#include <string.h>

/* The quick selection takes the first ones. */
enum { QUICK_RULES = 2 };
static const char *const rules[] = {
    "tile-size=1",
    "shape=gpu tile-size=1048576 group-size=1024 local-bytes=1048576",
    "shape=gpu tile-size=1 group-size=1 local-bytes=1024",
    "shape=gpu state=full group-size=37 local-bytes=1025",
    "shape=cpu state=compact tile-size=1048576 lanes=1 group-size=1024 local-bytes=1024",
    "shape=cpu state=full tile-size=3 lanes=16 local-bytes=1048576",
};

static void load_rule(const char *rule)
{
    char text[256];
    const int length = snprintf(text, sizeof text, "sumac-tuning 1\nfor use %s\n", rule);
    require(sumac_context_load_tuning(
        test_context(), tap_write_file(tap_scratch_path("silly.tuning"), text, (size_t)length)));
}

/* Whether the plan `takes` the rule, as expected, and gives the bits. */
static bool serves(const sumac_problem *problem, const char *options, const char *takes,
                   const host_system *expected)
{
    sumac_plan *const plan = make_plan(problem, options);
    host_system system = assemble_plan(plan);
    if (strcmp(sumac_plan_tuning(plan), takes) != 0 && !test_context()->device->traits.is_gpu)
        tap_note("the plan took '%s'", sumac_plan_tuning(plan));
    /* A GPU may be unable to run a large group, and so leave the rule aside. */
    const bool is_right =
        same_bits(&system, expected) &&
        (test_context()->device->traits.is_gpu || strcmp(sumac_plan_tuning(plan), takes) == 0);
    release_system(&system);
    sumac_plan_destroy(plan);
    return is_right;
}

/* Destroys the problem. */
static void check(const char *name, sumac_problem *problem, const char *options)
{
    require(sumac_context_load_tuning(test_context(), "none"));
    host_system expected = assemble_problem(problem, options);
    for (size_t r = 0; r < (tap_is_full() ? SMC_LENGTH(rules) : QUICK_RULES); r++) {
        load_rule(rules[r]);
        tap_ok(serves(problem, options, rules[r], &expected), "%s: %s", name, rules[r]);
    }
    release_system(&expected);
    sumac_problem_destroy(problem);
}

static sumac_problem *heat(void)
{
    sumac_mesh *const mesh = oracle_mesh("tri3");
    sumac_problem *const problem = make_problem(mesh, "poisson", "");
    sumac_mesh_destroy(mesh);
    return problem;
}

static sumac_problem *rich(const char *mesh_name, rich_physics physics)
{
    sumac_mesh *const mesh = oracle_mesh(mesh_name);
    sumac_problem *const problem = rich_problem(mesh, physics);
    sumac_mesh_destroy(mesh);
    return problem;
}

/* Small tiles take more memory than the usual ones. */
static void test_memory_limit(void)
{
    sumac_problem *const problem = heat();
    static const char *const small_tiles[] = {"tile-size=1", "tile-size=8", "tile-size=32"};
    int64_t plan = 0, matrix = 0, vector = 0;
    require(sumac_context_load_tuning(test_context(), "none"));
    host_system expected = assemble_problem(problem, "");
    require(sumac_plan_estimate(problem, NULL, &plan, &matrix, &vector));
    require(sumac_context_set_memory_limit(test_context(), plan + matrix + vector));
    for (size_t r = 0; r < SMC_LENGTH(small_tiles); r++) {
        load_rule(small_tiles[r]);
        host_system system = assemble_problem(problem, "");
        tap_ok(same_bits(&system, &expected),
               "what just fits a memory limit untuned fits it with %s", small_tiles[r]);
        release_system(&system);
    }
    require(sumac_context_set_memory_limit(test_context(), 0));
    release_system(&expected);
    sumac_problem_destroy(problem);
}

int main(void)
{
    check("heat", heat(), "coordinates=fixed");
    test_memory_limit();
    if (tap_is_full()) {
        check("a solid with loads and constraints", rich("hex8", RICH_ELASTICITY), "");
        check("a flow, staged", rich("tri6", RICH_FLOW), "fusion=off");
        check("heat by rank", heat(), "strategy=rank");
    }
    return finish();
}
