/* New data for a staged plan gives what a fresh plan would, and takes no memory. */
#include "staged/flow.h"
#include "support/faults.h"

#include <inttypes.h>
#include <math.h>

enum { SIDE = 3, VERTICES = (SIDE + 1) * (SIDE + 1), NODES = (2 * SIDE + 1) * (2 * SIDE + 1) };
enum { VELOCITIES = 2 * NODES, UNKNOWNS = VELOCITIES + VERTICES };

static const double viscosity = 0.7, force[] = {-3, 5};
static const int64_t fixed_nodes[] = {0, NODES - 1}, pinned = 5;

/* Each has a value for every unknown. */
typedef struct numbers {
    double *state, *rate, *prescribed;
} numbers;

static void stretch(double position[3])
{
    position[0] += position[1] * position[1] / 4;
}

static sumac_problem *describe(sumac_mesh *mesh, const double *prescribed)
{
    sumac_problem *const problem = flow_problem(mesh);
    for (size_t k = 0; k < SMC_LENGTH(fixed_nodes); k++)
        require(sumac_problem_fix_nodes(problem, "u", &fixed_nodes[k], 1,
                                        prescribed + 2 * fixed_nodes[k], 2));
    require(sumac_problem_fix_nodes(problem, "p", &pinned, 1, prescribed + VELOCITIES + pinned, 1));
    return problem;
}

static host_system assemble_afresh(sumac_mesh *mesh, const numbers *data)
{
    sumac_problem *const problem = describe(mesh, data->prescribed);
    require(sumac_problem_set_values(problem, "nu", SUMAC_UNIFORM, &viscosity, 1, NULL));
    require(sumac_problem_set_values(problem, "force", SUMAC_UNIFORM, force, 2, NULL));
    require(sumac_problem_set_state_values(problem, "u", data->state, VELOCITIES));
    require(sumac_problem_set_state_values(problem, "p", data->state + VELOCITIES, VERTICES));
    require(sumac_problem_set_state_values(problem, "dt(u)", data->rate, VELOCITIES));
    const host_system system = assemble_problem(problem, "");
    sumac_problem_destroy(problem);
    return system;
}

static int64_t counter(sumac_counter which)
{
    return sumac_context_counter(test_context(), which);
}

static void check_updates(sumac_plan *plan, const sumac_mesh *moved, const numbers *data,
                          const host_system *expected)
{
    sumac_matrix *matrix = NULL;
    sumac_vector *vector = NULL;
    sumac_array *const rate = strided_array(data->rate, NODES, 2, SUMAC_FLOAT64, true);
    require(sumac_plan_create_matrix(plan, &matrix));
    require(sumac_plan_create_vector(plan, &vector));
    const int64_t made = counter(SUMAC_COUNTER_ALLOCATIONS) + counter(SUMAC_COUNTER_BUILDS);
    const int64_t read = counter(SUMAC_COUNTER_BYTES_TO_HOST);
    fault_after(0);
    require(sumac_plan_assemble(plan, matrix, vector));
    require(sumac_plan_set_coordinates(plan, moved->coordinates, INT64_C(3) * VERTICES));
    require(sumac_plan_set_parameter(plan, "nu", &viscosity, 1, NULL));
    require(sumac_plan_set_parameter(plan, "force", force, 2, NULL));
    require(sumac_plan_set_prescribed(plan, "p", data->prescribed + VELOCITIES, VERTICES));
    require(sumac_plan_set_state(plan, "u", data->state, VELOCITIES));
    require(sumac_plan_set_state(plan, "p", data->state + VELOCITIES, VERTICES));
    require(sumac_plan_set_prescribed(plan, "u", data->prescribed, VELOCITIES));
    require(sumac_plan_set_state_array(plan, "dt(u)", rate));
    require(sumac_plan_assemble(plan, matrix, vector));
    require(sumac_plan_wait(plan));
    tap_ok(fault_cancel() &&
               counter(SUMAC_COUNTER_ALLOCATIONS) + counter(SUMAC_COUNTER_BUILDS) == made &&
               counter(SUMAC_COUNTER_BYTES_TO_HOST) == read + (int64_t)sizeof(uint32_t),
           "new data allocates and builds nothing, and only the error word goes to the host");
    host_system system = copy_system(matrix, vector);
    tap_ok(same_bits(&system, expected), "K and F are those of a fresh plan");
    release_system(&system);
    sumac_array_destroy(rate);
    sumac_matrix_destroy(matrix);
    sumac_vector_destroy(vector);
}

static void check_state_vector(sumac_plan *plan, const numbers *data, const host_system *expected)
{
    sumac_vector *state = NULL;
    require(sumac_plan_create_vector(plan, &state));
    require(sumac_plan_set_state_vector(plan, state));
    const bool has_changed = !gives_vector(plan, expected);
    require(sumac_vector_write(state, data->state, UNKNOWNS));
    require(sumac_plan_set_state_vector(plan, state));
    tap_ok(has_changed && gives_vector(plan, expected), "a vector sets the state of all fields");
    sumac_vector_destroy(state);
}

static void expect(sumac_status status, const char *part, const char *description)
{
    tap_fails(status, SUMAC_ERROR_INPUT, sumac_context_message(test_context()), part, "%s",
              description);
}

static sumac_status assemble_vector(sumac_plan *plan)
{
    sumac_vector *vector = NULL;
    require(sumac_plan_create_vector(plan, &vector));
    require(sumac_plan_assemble(plan, NULL, vector));
    sumac_vector_destroy(vector);
    return sumac_plan_wait(plan);
}

/* Only the device sees the NaN. */
static void check_spoiled(sumac_plan *plan, double *pressures,
                          sumac_status (*set)(sumac_plan *, const char *, const sumac_array *),
                          const char *description)
{
    const double sound = pressures[pinned];
    for (int turn = 0; turn < 2; turn++) {
        pressures[pinned] = turn == 0 ? (double)NAN : sound;
        sumac_array *const array = strided_array(pressures, VERTICES, 1, SUMAC_FLOAT64, true);
        require(set(plan, "p", array));
        sumac_array_destroy(array);
        if (turn == 0)
            expect(assemble_vector(plan), "tri3 cell 1: the form is not finite", description);
    }
}

static void check_refusals(sumac_plan *plan, const sumac_mesh *mesh, const numbers *data)
{
    double bad[VELOCITIES] = {[VELOCITIES - 1] = INFINITY};
    expect(sumac_plan_set_state(plan, "p", bad, VELOCITIES), "'p' needs 16 values",
           "each field has its own count");
    expect(sumac_plan_set_state(plan, "dt(u)", bad, VELOCITIES), "not finite at node 49",
           "a generated node is named");
    expect(sumac_plan_set_prescribed(plan, "u", bad, VELOCITIES), "not finite at node 49",
           "a prescribed value must be finite");
    expect(sumac_plan_set_state(plan, "dt(dt(u))", data->rate, VELOCITIES), "dt(dt(u))",
           "a rate that the form does not have");
    expect(sumac_plan_set_prescribed(plan, "q", bad, VERTICES), "'q'", "an unknown field");
    check_spoiled(plan, data->state + VELOCITIES, sumac_plan_set_state_array,
                  "a state that is not finite");
    check_spoiled(plan, data->prescribed + VELOCITIES, sumac_plan_set_prescribed_array,
                  "a prescribed value that is not finite");
    double *const coordinates = coordinates_of(mesh);
    coordinates[0] = 0.9;
    require(sumac_plan_set_coordinates(plan, coordinates, INT64_C(2) * VERTICES));
    expect(assemble_vector(plan), "turn it inside out", "an inverted cell");
    require(sumac_plan_set_coordinates(plan, mesh->coordinates, INT64_C(3) * VERTICES));
    free(coordinates);
}

/* Timers may lose an allocation and carry on, so a run can succeed. */
static void check_failures(const sumac_problem *problem, long stride)
{
    const int64_t held = counter(SUMAC_COUNTER_HELD_BYTES);
    int64_t failures = 0;
    bool is_clean = true, has_failed = true;
    for (long allowed = 0; is_clean && has_failed; allowed += stride) {
        sumac_plan *plan = NULL;
        fault_after(allowed);
        const sumac_status status = sumac_plan_create(problem, NULL, &plan);
        has_failed = !fault_cancel();
        sumac_plan_destroy(plan);
        failures += status != SUMAC_OK;
        is_clean = (status == SUMAC_OK || status == SUMAC_ERROR_MEMORY) &&
                   counter(SUMAC_COUNTER_HELD_BYTES) == held;
        if (!is_clean)
            tap_note("allocation %ld: %s", allowed, sumac_context_message(test_context()));
    }
    tap_ok(is_clean && failures > 0, "%" PRId64 " failed allocations leave nothing held", failures);
}

int main(void)
{
    const numbers data = {make_numbers(UNKNOWNS, -1, 1, 1), make_numbers(UNKNOWNS, -1, 1, 2),
                          make_numbers(UNKNOWNS, -1, 1, 3)};
    sumac_mesh *const mesh = plain_box(SUMAC_CELL_TRI3, SIDE);
    sumac_mesh *const moved =
        edited(plain_box(SUMAC_CELL_TRI3, SIDE), (mesh_edit){.move = stretch});
    sumac_problem *const problem = describe(mesh, data.rate);
    sumac_plan *const plan = make_plan(problem, "");
    check_failures(problem, tap_is_full() ? 1 : 29);
    sumac_problem_destroy(problem);
    host_system expected = assemble_afresh(moved, &data);
    check_updates(plan, moved, &data, &expected);
    check_state_vector(plan, &data, &expected);
    check_refusals(plan, moved, &data);
    tap_ok(gives_vector(plan, &expected), "the plan outlives its failures");
    release_system(&expected);
    sumac_plan_destroy(plan);
    sumac_mesh_destroy(moved);
    sumac_mesh_destroy(mesh);
    free(data.state);
    free(data.rate);
    free(data.prescribed);
    return finish();
}
