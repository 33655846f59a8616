/* Reassembly with new data takes no memory, builds nothing and moves no array to the host; and
 * planning for it survives the failure of any allocation. */
#include "assemble/giving.h"
#include "support/faults.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { STEPS = 100, SIDE = 4, NODES = 25, CELLS = 32, POINTS = 3 * CELLS };
enum { POSITION, K, F, FLUX, H, STATE, PRESCRIBED, DATA_COUNT };

static const struct {
    const char *name;
    sumac_place place;
    int64_t count;
} data[DATA_COUNT] = {
    [POSITION] = {"position", SUMAC_AT_NODES, INT64_C(2) * NODES},
    [K] = {"k", SUMAC_AT_CELLS, CELLS},
    [F] = {"f", SUMAC_AT_POINTS, POINTS},
    [FLUX] = {"flux", SUMAC_AT_NODES, NODES},
    [H] = {"h", SUMAC_UNIFORM, 1},
    [STATE] = {"u", SUMAC_AT_NODES, NODES},
    [PRESCRIBED] = {"u", SUMAC_AT_NODES, NODES},
};

/* Every step's data, made beforehand on the host and on the device. */
typedef struct history {
    double *values[STEPS][DATA_COUNT];
    sumac_array *arrays[STEPS][DATA_COUNT];
} history;

static history *make_history(const sumac_mesh *mesh)
{
    history *const made = allocate(1, sizeof *made);
    for (uint64_t step = 0; step < STEPS; step++)
        for (uint64_t d = 0; d < DATA_COUNT; d++) {
            double *const values = made->values[step][d] =
                make_numbers((size_t)data[d].count, 1, 2, step * DATA_COUNT + d);
            for (int64_t k = 0; d == POSITION && k < data[d].count; k++)
                values[k] = mesh->coordinates[k / 2 * 3 + k % 2] + values[k] / 20;
            made->arrays[step][d] = strided_array(values, data[d].count, 1, SUMAC_FLOAT64, true);
        }
    return made;
}

static void destroy_history(history *own)
{
    for (size_t step = 0; step < STEPS; step++)
        for (size_t d = 0; d < DATA_COUNT; d++) {
            free(own->values[step][d]);
            sumac_array_destroy(own->arrays[step][d]);
        }
    free(own);
}

static void give_from_host(sumac_plan *plan, double *const *values)
{
    require(sumac_plan_set_coordinates(plan, values[POSITION], data[POSITION].count));
    for (size_t d = K; d <= H; d++)
        require(sumac_plan_set_parameter(plan, data[d].name, values[d], data[d].count, NULL));
    require(sumac_plan_set_state(plan, "u", values[STATE], NODES));
    require(sumac_plan_set_prescribed(plan, "u", values[PRESCRIBED], NODES));
}

static void give_from_device(sumac_plan *plan, sumac_array *const *arrays, const double *h)
{
    require(sumac_plan_set_coordinates_array(plan, arrays[POSITION]));
    for (size_t d = K; d < H; d++)
        require(sumac_plan_set_parameter_array(plan, data[d].name, arrays[d], NULL));
    require(sumac_plan_set_parameter(plan, "h", h, 1, NULL));
    require(sumac_plan_set_state_array(plan, "u", arrays[STATE]));
    require(sumac_plan_set_prescribed_array(plan, "u", arrays[PRESCRIBED]));
}

typedef struct tally {
    int64_t allocations, builds, to_device, to_host;
} tally;

static tally count_since(tally start)
{
    const sumac_context *const context = test_context();
    return (tally){sumac_context_counter(context, SUMAC_COUNTER_ALLOCATIONS) - start.allocations,
                   sumac_context_counter(context, SUMAC_COUNTER_BUILDS) - start.builds,
                   sumac_context_counter(context, SUMAC_COUNTER_BYTES_TO_DEVICE) - start.to_device,
                   sumac_context_counter(context, SUMAC_COUNTER_BYTES_TO_HOST) - start.to_host};
}

static host_system run_steps(const sumac_problem *problem, const history *past, bool from_device,
                             const char *options)
{
    sumac_matrix *matrix = NULL;
    sumac_vector *vector = NULL;
    const tally before_planning = count_since((tally){0});
    sumac_plan *const plan = make_plan(problem, options);
    require(sumac_plan_create_matrix(plan, &matrix));
    require(sumac_plan_create_vector(plan, &vector));
    const tally planning = count_since(before_planning), start = count_since((tally){0});
    fault_after(0);
    for (size_t step = 0; step < STEPS; step++) {
        if (from_device)
            give_from_device(plan, past->arrays[step], past->values[step][H]);
        else
            give_from_host(plan, past->values[step]);
        require(sumac_plan_assemble(plan, matrix, vector));
        require(sumac_plan_wait(plan));
    }
    const bool spared_host = fault_cancel();
    const tally used = count_since(start);
    tap_ok(planning.allocations > 0 && start.builds > 0 && spared_host && used.allocations == 0 &&
               used.builds == 0,
           "%s: %d reassemblies from the %s allocate and build nothing", options, STEPS,
           from_device ? "device" : "host");
    tap_ok(used.to_host == STEPS * (int64_t)sizeof(uint32_t),
           "only the error word goes to the host: %" PRId64 " bytes", used.to_host);
    if (from_device)
        tap_ok(used.to_device < (int64_t)sizeof(double) * STEPS * NODES,
               "only a constant's settings go to the device: %" PRId64 " bytes", used.to_device);
    const host_system system = copy_system(matrix, vector);
    sumac_matrix_destroy(matrix);
    sumac_vector_destroy(vector);
    sumac_plan_destroy(plan);
    return system;
}

static void check_steps(const sumac_problem *problem, const history *past, const char *options)
{
    host_system from_host = run_steps(problem, past, false, options);
    host_system from_device = run_steps(problem, past, true, options);
    sumac_plan *const plan = make_plan(problem, options);
    give_from_host(plan, past->values[STEPS - 1]);
    host_system at_once = assemble_plan(plan);
    const double error =
        fmax(system_error(&from_host, &at_once), system_error(&from_device, &at_once));
    tap_near(error, 0, strstr(options, "atomic") ? 1e-14 : 0,
             "both end with the last step's system");
    sumac_plan_destroy(plan);
    release_system(&from_host);
    release_system(&from_device);
    release_system(&at_once);
}

static sumac_status describe(sumac_problem *problem)
{
    static const int64_t nodes[] = {0, 1};
    static const double values[] = {1, 2};
    for (size_t d = K; d < H; d++)
        SMC_CHECK(sumac_problem_declare(problem, data[d].name, data[d].place, NULL));
    SMC_CHECK(sumac_problem_set_values(problem, "h", SUMAC_UNIFORM, values, 1, NULL));
    SMC_CHECK(sumac_problem_set_values(problem, "ambient", SUMAC_UNIFORM, values, 1, "xmax"));
    SMC_CHECK(sumac_problem_fix_nodes(problem, "u", nodes, 2, values, 2));
    return sumac_problem_set_state(problem, "u", "0");
}

static sumac_status describe_and_plan(sumac_problem *problem)
{
    sumac_plan *plan = NULL;
    double weights[POINTS];
    SMC_CHECK(describe(problem));
    SMC_CHECK(sumac_plan_create(problem, NULL, &plan));
    const sumac_status status = sumac_plan_points(plan, NULL, 0, weights, POINTS);
    sumac_plan_destroy(plan);
    return status;
}

/* Timers may lose an allocation and carry on, so a run can succeed. */
static void check_failures(sumac_mesh *mesh, long stride)
{
    const int64_t held = sumac_context_counter(test_context(), SUMAC_COUNTER_HELD_BYTES);
    int64_t failures = 0;
    bool is_clean = true, has_failed = true;
    for (long allowed = 0; is_clean && has_failed; allowed += stride) {
        sumac_problem *const problem = make_problem(mesh, "poisson", "");
        fault_after(allowed);
        const sumac_status status = describe_and_plan(problem);
        has_failed = !fault_cancel();
        failures += status != SUMAC_OK;
        is_clean = (status == SUMAC_OK || status == SUMAC_ERROR_MEMORY) &&
                   sumac_context_counter(test_context(), SUMAC_COUNTER_HELD_BYTES) == held;
        if (!is_clean)
            tap_note("allocation %ld: %s", allowed, sumac_context_message(test_context()));
        sumac_problem_destroy(problem);
    }
    tap_ok(is_clean && failures > 0, "%" PRId64 " failed allocations leave nothing held", failures);
}

int main(void)
{
    static const char *const schedules[] = {"strategy=tiled", "shape=gpu numbering=sumac",
                                            "strategy=rank", "strategy=globalnz",
                                            "strategy=atomic"};
    sumac_mesh *const mesh = plain_box(SUMAC_CELL_TRI3, SIDE);
    sumac_problem *const problem = make_problem(mesh, "poisson", "");
    history *const past = make_history(mesh);
    require(describe(problem));
    for (size_t k = 0; k < (tap_is_full() ? SMC_LENGTH(schedules) : 1); k++)
        check_steps(problem, past, schedules[k]);
    check_failures(mesh, tap_is_full() ? 1 : 13);
    destroy_history(past);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
    return finish();
}
