/* What multigrid refuses, and allocations that fail. */
#include "multigrid/fixture.h"
#include "support/faults.h"

#include <math.h>

static void check_refusal(const char *name, int64_t side, const double stencil[5], const char *part)
{
    sample system = sample_stencil(side, stencil);
    sumac_options *const options = sample_options("preconditioner=multigrid");
    sumac_preconditioner *cycle = NULL;
    const sumac_status status = sumac_preconditioner_create(system.op, options, &cycle);
    tap_fails(status, SUMAC_ERROR_CONVERGENCE, sumac_context_message(sample_context), part, "%s",
              name);
    sumac_preconditioner_destroy(cycle);
    sumac_options_destroy(options);
    sample_destroy(&system);
}

static long set_up_twice(sumac_context *context, sumac_cell_type type, int64_t n, uint64_t *digest)
{
    long failures = 0;
    sumac_mesh *mesh = NULL;
    sumac_form *form = NULL;
    sumac_problem *problem = NULL;
    sample system = {0};
    sumac_preconditioner *cycle = NULL;
    PERSIST(sumac_mesh_create_box(context, type, (int64_t[]){n, n, n}, &mesh));
    PERSIST(sumac_form_load(context, "poisson", &form));
    PERSIST(sumac_problem_create(mesh, form, &problem));
    PERSIST(sumac_problem_fix(problem, "u", "0", "xmin"));
    PERSIST(sumac_plan_create(problem, NULL, &system.plan));
    PERSIST(sumac_plan_create_matrix(system.plan, &system.matrix));
    PERSIST(sumac_plan_create_vector(system.plan, &system.b));
    PERSIST(sumac_plan_create_vector(system.plan, &system.x));
    PERSIST(sumac_plan_assemble(system.plan, system.matrix, NULL));
    PERSIST(sumac_vector_randomize(system.b, 1, -1, 1));
    PERSIST(sumac_operator_create_for_matrix(system.matrix, system.plan, &system.op));
    fault_start();
    PERSIST(sumac_preconditioner_create(system.op, NULL, &cycle));
    PERSIST(sumac_preconditioner_update(cycle));
    PERSIST(sumac_preconditioner_apply(cycle, system.b, system.x));
    PERSIST(sumac_vector_checksum(system.x, digest));
    sumac_preconditioner_destroy(cycle);
    sample_destroy(&system);
    sumac_problem_destroy(problem);
    sumac_form_destroy(form);
    sumac_mesh_destroy(mesh);
    return failures;
}

static long aggregate(sumac_context *context, uint64_t *digest)
{
    return set_up_twice(context, SUMAC_CELL_HEX8, 6, digest);
}

static long lower_the_order(sumac_context *context, uint64_t *digest)
{
    return set_up_twice(context, SUMAC_CELL_TET10, 3, digest);
}

void test_failures(void)
{
    const double nan = (double)NAN;
    check_refusal("a zero diagonal", 20, (const double[]){-1, -1, 0, -1, -1},
                  "zero on the diagonal");
    check_refusal("a NaN on the diagonal", 20, (const double[]){-1, -1, nan, -1, -1}, "NaN");
    check_refusal("a NaN beside it", 20, (const double[]){-1, nan, 4, -1, -1}, "NaN");
    check_refusal("a NaN in a small matrix", 5, (const double[]){-1, nan, 4, -1, -1}, "NaN");
    fault_sweep("aggregation", aggregate, 1);
    if (tap_is_full())
        fault_sweep("a lower order", lower_the_order, 1);
}
