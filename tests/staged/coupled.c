/* Several fields in one system: its pattern, its constraints, and its bits under each schedule. */
#include "staged/flow.h"

#include <inttypes.h>

enum { SIDE = 3, VELOCITIES = 2 * (2 * SIDE + 1) * (2 * SIDE + 1) };

static size_t count_pressure_block(const host_system *system)
{
    size_t count = 0;
    for (int64_t k = system->row_starts[VELOCITIES]; k < (int64_t)system->entries; k++)
        count += system->columns[k] >= VELOCITIES;
    return count;
}

static bool is_fixed(const sumac_problem *problem, size_t unknown)
{
    int32_t fixed = 0;
    require(sumac_problem_unknown(problem, (int64_t)unknown, NULL, NULL, NULL, &fixed));
    return fixed;
}

/* g - u, from the expressions of flow.c. */
static double increment_of(const sumac_problem *problem, size_t unknown)
{
    const char *field = NULL;
    const double *positions = NULL;
    int64_t node = 0;
    int32_t component = 0;
    require(sumac_problem_unknown(problem, (int64_t)unknown, &field, &node, &component, NULL));
    require(sumac_problem_nodes(problem, field, NULL, NULL, &positions));
    const double x = positions[3 * node], y = positions[3 * node + 1];
    if (unknown >= VELOCITIES)
        return 3 - (x + y);
    return component == 0 ? y - x * y : (y == 1 ? 0.5 : 1 + x) - (1 - x);
}

static void check_constraints(const sumac_problem *problem, const host_system *free_system,
                              const host_system *system)
{
    double *const increments = allocate(system->rows, sizeof *increments);
    for (size_t row = 0; row < system->rows; row++)
        increments[row] = is_fixed(problem, row) ? increment_of(problem, row) : 0;
    double *const expected = multiply(free_system, increments);
    size_t wrong = 0;
    for (size_t row = 0; row < system->rows; row++) {
        const bool fixed = is_fixed(problem, row);
        expected[row] = fixed ? increments[row] : free_system->vector[row] - expected[row];
        for (size_t column = 0; column < system->rows; column++)
            wrong += entry_of(system, row, column) != (fixed || is_fixed(problem, column)
                                                           ? row == column
                                                           : entry_of(free_system, row, column));
    }
    tap_ok(wrong == 0, "prescribed rows and columns are the identity's, and the rest is unchanged");
    tap_near(relative_error(system->vector, expected, system->rows), 0, 1e-14,
             "F has g - u there, and makes up for the columns elsewhere");
    tap_ok(count_pressure_block(system) == 1 && system->entries == free_system->entries + 1,
           "a pinned pressure adds its diagonal to the pattern, and nothing else does");
    free(expected);
    free(increments);
}

static void check_apart(const sumac_problem *problem, const host_system *expected)
{
    sumac_plan *const plan = make_plan(problem, "");
    host_system system = assemble_apart(plan);
    tap_ok(same_bits(&system, expected), "F alone, and then K alone, have the same bits");
    release_system(&system);
    sumac_plan_destroy(plan);
}

static int64_t estimate(const sumac_problem *problem, const char *text, int64_t *matrix_bytes)
{
    int64_t bytes = 0;
    sumac_options *const options = parse_options(text);
    require(sumac_plan_estimate(problem, options, &bytes, matrix_bytes, NULL));
    sumac_options_destroy(options);
    return bytes;
}

static void check_estimate(const sumac_problem *problem, const host_system *system)
{
    int64_t matrix_bytes = 0;
    const int64_t bytes = estimate(problem, "", &matrix_bytes);
    const int64_t before = sumac_context_counter(test_context(), SUMAC_COUNTER_HELD_BYTES);
    sumac_plan *const plan = make_plan(problem, "");
    const int64_t held = sumac_context_counter(test_context(), SUMAC_COUNTER_HELD_BYTES) - before;
    tap_ok(bytes == held && matrix_bytes == (int64_t)(system->entries * sizeof(double)),
           "the estimate is %" PRId64 " bytes, and the plan holds %" PRId64, bytes, held);
    sumac_plan_destroy(plan);
}

static void check_vector_only(const sumac_problem *problem, const host_system *expected)
{
    sumac_matrix *matrix = NULL;
    sumac_plan *const plan = make_plan(problem, "results=vector");
    tap_ok(gives_vector(plan, expected), "a plan of F alone has the same F");
    const sumac_status status = sumac_plan_create_matrix(plan, &matrix);
    tap_fails(status, SUMAC_ERROR_ARGUMENT, sumac_context_message(test_context()), "results=vector",
              "and makes no matrix");
    sumac_plan_destroy(plan);
}

static void check_vector_memory(void)
{
    sumac_mesh *const mesh = plain_box(SUMAC_CELL_TRI3, 40);
    sumac_problem *const problem = flow_problem(mesh);
    int64_t matrix_bytes = -1;
    require(give(problem, "fix u=0@xmin"));
    const int64_t both = estimate(problem, "", NULL);
    const int64_t alone = estimate(problem, "results=vector", &matrix_bytes);
    tap_ok(matrix_bytes == 0 && 4 * alone < both,
           "a plan of F alone takes %" PRId64 " bytes, against %" PRId64, alone, both);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
}

static void check_schedules(const sumac_problem *problem, const host_system *expected)
{
    static const struct {
        const char *options;
        double tolerance;
    } cases[] = {{"layout=csr numbering=sumac", 0}, {"strategy=rank", 0},
                 {"strategy=globalnz", 0},          {"shape=gpu", 0},
                 {"strategy=atomic", 1e-14},        {"precision=single", 1e-5}};
    for (size_t k = 0; k < (tap_is_full() ? SMC_LENGTH(cases) : 1); k++) {
        host_system system = assemble_problem(problem, cases[k].options);
        if (cases[k].tolerance == 0)
            tap_ok(same_bits(&system, expected), "the same bits with %s", cases[k].options);
        else
            tap_near(system_error(&system, expected), 0, cases[k].tolerance, "%s",
                     cases[k].options);
        release_system(&system);
    }
}

int main(void)
{
    sumac_mesh *const mesh = plain_box(SUMAC_CELL_TRI3, SIDE);
    sumac_problem *const problem = flow_problem(mesh);
    host_system free_system = assemble_problem(problem, "");
    tap_ok(free_system.rows == VELOCITIES + mesh->node_count &&
               count_pressure_block(&free_system) == 0,
           "the pressure's own block takes no room");
    require(give(problem, flow_constraints));
    host_system system = assemble_problem(problem, "");
    check_constraints(problem, &free_system, &system);
    check_apart(problem, &system);
    check_estimate(problem, &system);
    check_vector_memory();
    if (tap_is_full())
        check_vector_only(problem, &system);
    check_schedules(problem, &system);
    release_system(&free_system);
    release_system(&system);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
    return finish();
}
