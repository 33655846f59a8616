/* What else must leave the bits alone: repetition, node numbers, the locale, other constants. */
#include "assemble/bits.h"
#include "device/device.h"

#include <locale.h>

static void check_parts(const sumac_problem *problem, const char *options)
{
    sumac_context *const context = test_context();
    sumac_plan *const plan = make_plan(problem, options);
    sumac_matrix *matrix = NULL;
    sumac_vector *vector = NULL;
    host_system expected = assemble_plan(plan);
    require(sumac_plan_create_matrix(plan, &matrix));
    require(sumac_plan_create_vector(plan, &vector));

    const uint64_t held = context->peak_bytes = context->held_bytes;
    const double build_seconds = sumac_context_seconds(context, "build");
    require(sumac_plan_assemble(plan, NULL, NULL));
    require(sumac_plan_assemble(plan, matrix, NULL));
    require(sumac_plan_assemble(plan, NULL, vector));
    require(sumac_plan_wait(plan));
    tap_ok(context->peak_bytes == held && sumac_context_seconds(context, "build") == build_seconds,
           "%s: assembling allocates and builds nothing", options);

    host_system system = copy_system(matrix, vector);
    tap_ok(same_bits(&system, &expected), "%s: K and F, once and apart or twice and together",
           options);
    release_system(&system);
    release_system(&expected);
    sumac_matrix_destroy(matrix);
    sumac_vector_destroy(vector);
    sumac_plan_destroy(plan);
}

static void check_node_numbers(sumac_mesh *mesh, const host_system *expected)
{
    enum { PRIME = 7919, GAP = 1000 };
    const size_t count = mesh->node_count, components = expected->rows / count;
    int64_t *const numbers = allocate(count, sizeof *numbers);
    size_t *const rows = allocate(expected->rows, sizeof *rows);
    for (size_t row = 0; row < expected->rows; row++) {
        const size_t node = row / components * PRIME % count;
        numbers[row / components] = (int64_t)(node + 1) * GAP;
        rows[row] = node * components + row % components;
    }
    sumac_mesh *const other = edited(smc_mesh_retain(mesh), (mesh_edit){.node_numbers = numbers});
    sumac_problem *const problem = rich_problem(other, RICH_ELASTICITY);
    host_system system = assemble_problem(problem, "");

    bool is_same = system.entries == expected->entries;
    for (size_t row = 0; row < expected->rows; row++) {
        is_same &= system.vector[rows[row]] == expected->vector[row];
        for (int64_t k = expected->row_starts[row]; k < expected->row_starts[row + 1]; k++)
            is_same &=
                entry_of(&system, rows[row], rows[expected->columns[k]]) == expected->matrix[k];
    }
    tap_ok(is_same, "shuffled node numbers move the values and change none");
    tap_ok(system.checksum != expected->checksum, "the checksum sees them move");
    release_system(&system);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(other);
    free(numbers);
    free(rows);
}

static void check_locale(const host_system *expected)
{
    static const char name[] = "the locale changes no bit";
    if (!tap_use_comma_locale(name))
        return;
    sumac_mesh *const mesh = oracle_mesh("tet4");
    sumac_problem *const problem = rich_problem(mesh, RICH_ELASTICITY);
    host_system system = assemble_problem(problem, "");
    (void)setlocale(LC_ALL, "C");
    tap_ok(same_bits(&system, expected), "%s", name);
    release_system(&system);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
}

/* A source that the context has not built yet would head its list of programs. */
static void check_constants(sumac_mesh *mesh)
{
    static const char *const data[] = {
        "E=2; E=3@y>0.5; nu=0.3; pressure=4@x>0.3; fix u.x=5@x<0.3",
        "E=1; E=1@y>0.5; nu=0; pressure=0@x>0.3; fix u.x=0@x<0.3",
        "E=210e9; E=2*pi@y>0.5; nu=-1/3; pressure=-1@x>0.3; fix u.x=y@x<0.3"};
    const smc_program *newest[SMC_LENGTH(data) + 1] = {test_context()->device->programs};
    for (size_t k = 0; k < SMC_LENGTH(data); k++) {
        host_system system = assemble(mesh, "elasticity", data[k], "");
        newest[k + 1] = test_context()->device->programs;
        release_system(&system);
    }
    tap_ok(newest[1] != newest[0] && newest[SMC_LENGTH(data)] == newest[1],
           "other constants, even 0 and 1, take the same kernels");
}

static void check_later_changes(sumac_problem *problem, const host_system *expected)
{
    sumac_plan *const plan = make_plan(problem, "");
    require(give(problem, "E=1; fix u=0@boundary; state u=[x, y, z]"));
    host_system system = assemble_plan(plan);
    tap_ok(same_bits(&system, expected), "later changes to the problem do not reach a plan");
    release_system(&system);
    sumac_plan_destroy(plan);
}

int main(void)
{
    sumac_mesh *const mesh = oracle_mesh("tet4");
    sumac_problem *const problem = rich_problem(mesh, RICH_ELASTICITY);
    host_system expected = assemble_problem(problem, "");
    check_parts(problem, "strategy=tiled");
    check_parts(problem, "strategy=rank");
    check_parts(problem, "strategy=globalnz");
    check_node_numbers(mesh, &expected);
    check_locale(&expected);
    check_constants(mesh);
    check_later_changes(problem, &expected);
    release_system(&expected);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
    return finish();
}
