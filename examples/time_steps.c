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

static sumac_plan *create_plan(void)
{
    sumac_mesh *mesh;
    sumac_form *form;
    sumac_problem *problem;
    sumac_options *options;
    sumac_plan *plan;
    check(sumac_mesh_create_box(context, SUMAC_CELL_LINE2, (int64_t[]){CELLS, 1, 1}, &mesh));
    check(sumac_form_parse(context, form_text, "bar", &form));
    check(sumac_problem_create(mesh, form, &problem));
    check(sumac_problem_fix(problem, "u", "0", "xmin"));
    check(sumac_problem_set_state(problem, "u", "0"));
    check(sumac_problem_request(problem, "energies"));
    check(sumac_options_create(context, &options));
    check(sumac_options_set(options, "mass", "lumped"));
    check(sumac_plan_create(problem, options, &plan));
    sumac_options_destroy(options);
    sumac_problem_destroy(problem);
    sumac_form_destroy(form);
    sumac_mesh_destroy(mesh);
    return plan;
}

/* With these weights K is the mass matrix, and K a = F gives the accelerations. */
static void invert_mass(sumac_plan *plan, sumac_vector *inverse)
{
    sumac_matrix *mass;
    check(sumac_plan_set_weights(plan, 0, 0, 1));
    check(sumac_plan_create_matrix(plan, &mass));
    check(sumac_plan_assemble(plan, mass, NULL));
    check(sumac_matrix_diagonal(mass, inverse));
    check(sumac_vector_reciprocal(inverse, inverse));
    sumac_matrix_destroy(mass);
}

static double report(sumac_plan *plan, const sumac_vector *velocity, double t, double *energies)
{
    check(sumac_plan_set_rate_vector(plan, 1, velocity));
    check(sumac_plan_integrate(plan, "energies", energies, ENERGIES));
    printf("t = %.1f: kinetic %.3e, elastic %.3e, plastic %.3e\n", t, energies[KINETIC],
           energies[ELASTIC], energies[PLASTIC]);
    return energies[KINETIC] + energies[ELASTIC] + energies[PLASTIC];
}

int main(void)
{
    const double h = 0.5 / CELLS;
    double speeds[CELLS + 1] = {0}, energies[ENERGIES];
    sumac_vector *u, *v, *a, *inverse_mass;
    check(sumac_context_create(&context));
    sumac_plan *plan = create_plan();
    check(sumac_plan_create_vector(plan, &u));
    check(sumac_plan_create_vector(plan, &v));
    check(sumac_plan_create_vector(plan, &a));
    check(sumac_plan_create_vector(plan, &inverse_mass));
    invert_mass(plan, inverse_mass);
    for (int node = 1; node <= CELLS; node++)
        speeds[node] = -0.03 * tanh(20.0 * node / CELLS);
    check(sumac_vector_write(v, speeds, CELLS + 1));

    const double total = report(plan, v, 0, energies);
    int is_right = 1;
    for (int step = 1; step <= STEPS; step++) {
        check(sumac_vector_update(v, 1, h / 2, a));
        check(sumac_vector_update(u, 1, h, v));
        check(sumac_plan_set_state_vector(plan, u));
        check(sumac_plan_assemble(plan, NULL, a));
        check(sumac_vector_multiply(a, inverse_mass, a));
        check(sumac_vector_update(v, 1, h / 2, a));
        check(sumac_plan_accept(plan));
        if (step % (STEPS / 5) == 0)
            is_right &= fabs(report(plan, v, step * h, energies) - total) < 0.01 * total;
    }
    is_right &= energies[PLASTIC] > total / 2;

    sumac_vector_destroy(u);
    sumac_vector_destroy(v);
    sumac_vector_destroy(a);
    sumac_vector_destroy(inverse_mass);
    sumac_plan_destroy(plan);
    sumac_context_destroy(context);
    return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
