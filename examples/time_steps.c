/* Explicit dynamics with plasticity: a bar strikes a wall, yields, and keeps a dent.
 *
 * Central differences with a lumped mass need no solver, and the steps stay on the device. The
 * kinetic energy that the bar loses must turn up as elastic energy and plastic work. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sumac.h>

enum { CELLS = 200, STEPS = 800 };
enum { KINETIC, ELASTIC, PLASTIC, ENERGIES };

static const char form_text[] =
    "field u : scalar\n"
    "param rho = 1, E = 1, yield = 0.01\n"
    "history slip = 0, work = 0\n"
    "strain = grad(u)[0]\n"
    "stress = max(-yield, min(yield, E * (strain - slip)))\n"
    "update slip = strain - stress / E\n"
    "update work = work + stress * (strain - stress / E - slip)\n"
    "residual rho * dt(dt(u)) * test(u) + stress * grad(test(u))[0]\n"
    "functional energies = [rho * dt(u)^2 / 2, stress^2 / (2 * E), work]\n";

static sumac_context *context;

static void check(sumac_status status)
{
    if (status != SUMAC_OK) {
        (void)fprintf(stderr, "%s\n", sumac_context_message(context));
        exit(EXIT_FAILURE);
    }
}

/* For an explicit scheme the model lumps the mass, and has no matrix. */
static sumac_model *create_model(void)
{
    sumac_mesh *mesh;
    sumac_form *form;
    sumac_problem *problem;
    sumac_options *options;
    sumac_model *model;
    check(sumac_mesh_create_box(context, SUMAC_CELL_LINE2, (int64_t[]){CELLS, 1, 1}, &mesh));
    check(sumac_form_parse(context, form_text, "bar", &form));
    check(sumac_problem_create(mesh, form, &problem));
    check(sumac_problem_fix(problem, "u", "0", "xmin"));
    check(sumac_problem_set_state(problem, "dt(u)", "-0.03 * tanh(20 * x)"));
    check(sumac_problem_request(problem, "energies"));
    check(sumac_options_create(context, &options));
    check(sumac_options_set(options, "scheme", "newmark"));
    check(sumac_options_set(options, "newmark-beta", "0"));
    check(sumac_model_create_for_problem(problem, options, &model));
    sumac_options_destroy(options);
    sumac_problem_destroy(problem);
    sumac_form_destroy(form);
    sumac_mesh_destroy(mesh);
    return model;
}

static double report(const sumac_model *model, const sumac_stepper *stepper, double *energies)
{
    check(sumac_plan_integrate(sumac_model_plan(model), "energies", energies, ENERGIES));
    printf("t = %.1f: kinetic %.3e, elastic %.3e, plastic %.3e\n", sumac_stepper_time(stepper),
           energies[KINETIC], energies[ELASTIC], energies[PLASTIC]);
    return energies[KINETIC] + energies[ELASTIC] + energies[PLASTIC];
}

int main(void)
{
    double energies[ENERGIES];
    sumac_stepper *stepper;
    check(sumac_context_create(&context));
    sumac_model *model = create_model();
    check(sumac_stepper_create(model, NULL, &stepper));

    const double total = report(model, stepper, energies);
    int is_right = 1;
    for (int step = 1; step <= STEPS; step++) {
        check(sumac_stepper_step(stepper, 0.5 / CELLS));
        if (step % (STEPS / 5) == 0)
            is_right &= fabs(report(model, stepper, energies) - total) < 0.01 * total;
    }
    is_right &= energies[PLASTIC] > total / 2;

    sumac_stepper_destroy(stepper);
    sumac_model_destroy(model);
    sumac_context_destroy(context);
    return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
