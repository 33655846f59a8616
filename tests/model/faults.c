/* A call that runs out of host memory may be made again, and then gives the same bits. */
#include "support/faults.h"
#include "model/faults.h"

static long step_a_rod(sumac_context *context, const char *scheme, uint64_t *digest)
{
    static const char text[] =
        "field u : scalar\n"
        "residual dt(dt(u)) * test(u) + (1 + u^2) * grad(u)[0] * grad(test(u))[0]\n";
    long failures = 0;
    sumac_mesh *mesh = NULL;
    sumac_form *form = NULL;
    sumac_problem *problem = NULL;
    sumac_options *options = NULL;
    sumac_model *model = NULL;
    sumac_stepper *stepper = NULL;
    PERSIST(sumac_mesh_create_box(context, SUMAC_CELL_LINE2, (int64_t[]){4, 1, 1}, &mesh));
    PERSIST(sumac_form_parse(context, text, "rod", &form));
    PERSIST(sumac_problem_create(mesh, form, &problem));
    PERSIST(sumac_options_create(context, &options));
    PERSIST(sumac_options_set(options, "scheme", scheme));
    PERSIST(sumac_options_set(options, "preconditioner", "jacobi"));
    fault_start();
    PERSIST(sumac_problem_fix(problem, "u", "sin(t)", "xmin"));
    PERSIST(sumac_problem_load(problem, "u", "t", "xmax"));
    PERSIST(sumac_model_create_for_problem(problem, options, &model));
    PERSIST(sumac_stepper_create(model, NULL, &stepper));
    for (int k = 0; k < 2; k++)
        PERSIST(sumac_stepper_step(stepper, 0.1));
    PERSIST(sumac_vector_checksum(sumac_model_state(model), digest));
    sumac_stepper_destroy(stepper);
    sumac_model_destroy(model);
    sumac_options_destroy(options);
    sumac_problem_destroy(problem);
    sumac_form_destroy(form);
    sumac_mesh_destroy(mesh);
    return failures;
}

static long step_implicitly(sumac_context *context, uint64_t *digest)
{
    return step_a_rod(context, "bdf2", digest);
}

static long step_explicitly(sumac_context *context, uint64_t *digest)
{
    return step_a_rod(context, "rk2", digest);
}

void test_faults(void)
{
    fault_sweep("implicit steps", step_implicitly, 1);
    fault_sweep("explicit steps", step_explicitly, 1);
}
