/* The device judges moved cells as the host judges those of a new plan. */
#include "assemble/giving.h"
#include "mesh/geometry.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct rig {
    sumac_mesh *mesh;
    sumac_plan *plan;
    sumac_vector *vector;
    sumac_type type;
} rig;

/* Its F has no terms, so that only the check can fail, and only the check's kernel is built. */
static rig make_rig(sumac_mesh *mesh, const char *options)
{
    sumac_problem *const problem =
        make_problem(mesh, "field u : scalar\nparam f = 0\nresidual f * test(u)\n", "");
    rig made = {mesh, make_plan(problem, options), NULL,
                strstr(options, "single") ? SUMAC_FLOAT32 : SUMAC_FLOAT64};
    require(sumac_plan_create_vector(made.plan, &made.vector));
    sumac_problem_destroy(problem);
    return made;
}

static void release_rig(const rig *own)
{
    sumac_vector_destroy(own->vector);
    sumac_plan_destroy(own->plan);
    sumac_mesh_destroy(own->mesh);
}

static void move(const rig *own, const double *coordinates)
{
    require(give_plan(own->plan, "position", NULL, coordinates, own->mesh->node_count,
                      own->mesh->space_dimension, BY_DEVICE_ARRAY, own->type));
}

static sumac_status run(const rig *own)
{
    require(sumac_plan_assemble(own->plan, NULL, own->vector));
    return sumac_plan_wait(own->plan);
}

static void expect(const rig *own, const char *part, const char *description)
{
    const sumac_status status = run(own);
    tap_fails(status, SUMAC_ERROR_INPUT, sumac_context_message(test_context()), part, "%s",
              description);
}

/* Two triangles, the second reversed from the start, which share the nodes 2 and 3. */
static void check_faults(const char *options)
{
    static const double sound[] = {0, 0, 1, 0, 0, 1, 1, 1};
    static const double inverted[] = {0, 0, 1, 0, 0, 1, 0.2, 0.2};
    static const double flat[] = {0.3, 0.7, 1, 0, 0, 1, 1, 1};
    static const double broken[] = {0, 0, 1, 0, 0, 1, NAN, 1};
    smc_mesh_builder *const builder = start_mesh();
    for (int64_t k = 0; k < 4; k++)
        require(
            smc_mesh_builder_add_node(builder, k + 1, (double[3]){sound[2 * k], sound[2 * k + 1]}));
    require(
        smc_mesh_builder_add_element(builder, SUMAC_CELL_TRI3, 11, (int64_t[]){1, 2, 3}, NULL, 0));
    require(
        smc_mesh_builder_add_element(builder, SUMAC_CELL_TRI3, 12, (int64_t[]){2, 3, 4}, NULL, 0));
    const rig own = make_rig(finish_mesh(builder), options);

    move(&own, inverted);
    expect(&own, "tri3 cell 12: the new coordinates turn it inside out",
           "an inverted cell is named");
    expect(&own, "tri3 cell 12", "at every assembly on those coordinates");
    move(&own, sound);
    tap_ok(run(&own) == SUMAC_OK, "%s: a cell that was reversed from the start is sound", options);
    move(&own, flat);
    expect(&own, "tri3 cell 11: the new coordinates flatten it", "a cell flat to round-off");
    move(&own, broken);
    expect(&own, "tri3 cell 12: the new coordinates flatten it, or are not finite", "a NaN");
    move(&own, inverted);
    move(&own, sound);
    tap_ok(run(&own) == SUMAC_OK, "coordinates that were never assembled on do no harm");
    move(&own, inverted);
    require(sumac_plan_assemble(own.plan, NULL, own.vector));
    move(&own, sound);
    expect(&own, "tri3 cell 12", "a later, sound assembly does not hide a fault");

    const int64_t before = sumac_context_counter(test_context(), SUMAC_COUNTER_LAUNCHES);
    require(run(&own));
    const int64_t checked = sumac_context_counter(test_context(), SUMAC_COUNTER_LAUNCHES);
    require(run(&own));
    tap_ok(checked > before &&
               sumac_context_counter(test_context(), SUMAC_COUNTER_LAUNCHES) == checked,
           "coordinates that have passed are not checked again");
    release_rig(&own);
}

/* Shakes a mesh ever harder, and has the host look at a copy with the same coordinates. The host
 * takes a wholly inverted cell for a sound one, so it can only be the more lenient there. */
static void check_against_host(sumac_mesh *mesh, const char *name)
{
    enum { TRIALS = 40 };
    const rig own = make_rig(mesh, "");
    const size_t axes = mesh->space_dimension, count = mesh->node_count * axes;
    double *const start = coordinates_of(mesh);
    sumac_mesh copy = *mesh;
    copy.coordinates = allocate(3 * (size_t)mesh->node_count, sizeof *copy.coordinates);
    int32_t sound = 0, faulty = 0, disputed = 0;
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        const double reach = 0.002 * pow(1.15, (double)trial) * (trial > 0);
        double *const moved = make_numbers(count, -reach, reach, trial);
        for (size_t k = 0; k < count; k++)
            copy.coordinates[k / axes * 3 + k % axes] = moved[k] += start[k];
        const bool host_passes = smc_mesh_check_cells(&copy) == SUMAC_OK;
        move(&own, moved);
        const bool device_passes = run(&own) == SUMAC_OK;
        const bool is_inverted =
            !device_passes && strstr(sumac_context_message(test_context()), "inside out");
        sound += device_passes;
        faulty += !device_passes;
        disputed += host_passes != device_passes && !is_inverted;
        free(moved);
    }
    tap_ok(sound > 0 && faulty > 0 && disputed == 0,
           "%s: %" PRId32 " sound and %" PRId32 " faulty meshes, %" PRId32 " disputed by the host",
           name, sound, faulty, disputed);
    free(copy.coordinates);
    free(start);
    release_rig(&own);
}

int main(void)
{
    static const sumac_cell_type types[] = {
        SUMAC_CELL_LINE2, SUMAC_CELL_LINE3, SUMAC_CELL_TRI3,  SUMAC_CELL_TRI6,  SUMAC_CELL_QUAD4,
        SUMAC_CELL_QUAD8, SUMAC_CELL_QUAD9, SUMAC_CELL_TET4,  SUMAC_CELL_TET10, SUMAC_CELL_HEX8,
        SUMAC_CELL_HEX20, SUMAC_CELL_HEX27, SUMAC_CELL_PRISM6};
    check_faults("");
    for (size_t k = 0; k < SMC_LENGTH(types); k++)
        check_against_host(edited(plain_box(types[k], 3), (mesh_edit){.reverses_every = 2}),
                           sumac_cell_type_name(types[k]));
    check_against_host(mixed_solid(), "mixed");
    check_against_host(
        edited(plain_box(SUMAC_CELL_PRISM6, 3), (mesh_edit){.collapses_prisms = true}),
        "collapsed");
    sumac_mesh *const solid = plain_box(SUMAC_CELL_HEX8, 3);
    check_against_host(boundary_of(solid), "surface");
    sumac_mesh_destroy(solid);
    if (tap_is_full()) {
        for (sumac_cell_type type = SUMAC_CELL_LINE4; type <= SUMAC_CELL_HEX125; type++)
            check_against_host(edited(plain_box(type, 2), (mesh_edit){.reverses_every = 2}),
                               sumac_cell_type_name(type));
        check_faults("shape=gpu");
        check_faults("precision=single");
    }
    return finish();
}
