/* A NaN or an infinity that arises on the device is reported with the lowest cell that has one. */
#include "assemble/meshes.h"

#include <inttypes.h>
#include <stdio.h>

/* The file's number for the first triangle with at least `count` vertices at x > 0.99. */
static int64_t first_cell_at_right(const sumac_mesh *mesh, uint32_t count)
{
    const smc_block *const block = &mesh->blocks[SUMAC_CELL_TRI3];
    for (size_t cell = 0;; cell++) {
        uint32_t found = 0;
        for (size_t a = 0; a < 3; a++)
            found += mesh->coordinates[3 * (size_t)block->nodes[3 * cell + a]] > 0.99;
        if (found >= count)
            return block->numbers[cell];
    }
}

static sumac_status assemble_and_wait(sumac_plan *plan, bool fills_matrix, bool fills_vector)
{
    sumac_matrix *matrix = NULL;
    sumac_vector *vector = NULL;
    if (fills_matrix)
        require(sumac_plan_create_matrix(plan, &matrix));
    if (fills_vector)
        require(sumac_plan_create_vector(plan, &vector));
    require(sumac_plan_assemble(plan, matrix, vector));
    const sumac_status status = sumac_plan_wait(plan);
    sumac_matrix_destroy(matrix);
    sumac_vector_destroy(vector);
    return status;
}

/* The data spoils K or else F, in the cells with `vertices` on the right side. */
static void check(sumac_mesh *mesh, const char *data, bool spoils_matrix, uint32_t vertices,
                  const char *options)
{
    char blame[128];
    (void)snprintf(blame, sizeof blame, "test.msh: tri3 cell %" PRId64 ": the form is not finite",
                   first_cell_at_right(mesh, vertices));
    sumac_problem *const problem = make_problem(mesh, "poisson", data);
    sumac_plan *const plan = make_plan(problem, options);
    sumac_status status = assemble_and_wait(plan, true, true);
    tap_fails(status, SUMAC_ERROR_INPUT, sumac_context_message(test_context()), blame, "%s %s",
              data, options);
    tap_ok(assemble_and_wait(plan, !spoils_matrix, spoils_matrix) == SUMAC_OK,
           "the plan still assembles what is sound");
    status = assemble_and_wait(plan, spoils_matrix, !spoils_matrix);
    tap_fails(status, SUMAC_ERROR_INPUT, sumac_context_message(test_context()), blame,
              "and reports the same cell again");
    sumac_plan_destroy(plan);
    sumac_problem_destroy(problem);
}

/* Whether planning or assembling notices, there must be no silent infinity. */
static void check_overflow(sumac_mesh *mesh, const char *data, const char *options)
{
    sumac_problem *const problem = make_problem(mesh, "poisson", data);
    sumac_plan *plan = NULL;
    sumac_status status = try_plan(problem, options, &plan);
    if (status == SUMAC_OK)
        status = assemble_and_wait(plan, true, true);
    tap_fails(status, SUMAC_ERROR_INPUT, sumac_context_message(test_context()), "is not finite",
              "%s %s", data, options);
    sumac_plan_destroy(plan);
    sumac_problem_destroy(problem);
}

static void stretch(double p[3])
{
    p[1] *= 100;
}

int main(void)
{
    static const char *const schedules[] = {
        "strategy=tiled", "strategy=rank", "strategy=globalnz",       "strategy=atomic",
        "shape=cpu",      "shape=gpu",     "strategy=rank shape=gpu", "precision=single"};
    /* Only the last column of cells reaches past x = 0.95. */
    const mesh_edit edit = {.move = stretch, .scatters_cells = true};
    sumac_mesh *const mesh = edited(plain_box(SUMAC_CELL_TRI3, 20), edit);
    for (size_t k = 0; k < (tap_is_full() ? SMC_LENGTH(schedules) : 4); k++) {
        check(mesh, "k=sqrt(0.95-x)", true, 1, schedules[k]);
        if (!tap_is_full() && k > 0)
            continue;
        check(mesh, "f=1/max(0.95-x, 0)", false, 1, schedules[k]);
        check(mesh, "flux=sqrt(-x)@xmax", false, 2, schedules[k]);
    }
    check_overflow(mesh, "k=1e39", "precision=single");
    check_overflow(mesh, "f=1e39", "precision=single");
    check_overflow(mesh, "fix u=1e39", "precision=single");
    sumac_mesh_destroy(mesh);
    return finish();
}
