/* Each scheme converges at its order, on rods whose nodal values are known exactly: a part that is
 * linear in x, which moving ends drive, and an eigenvector of the discrete problem. */
#include "model/fixture.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct known_run {
    const char *name;
    sumac_problem *problem;
    char end_state[160], end_rate[160]; /* of u, at t = 1; the second may be empty */
    bool varies_steps;
} known_run;

static double error_after(known_run *known, const char *options, int steps)
{
    sumac_model *const model = create_model(known->problem, options);
    sumac_stepper *const stepper = run(model, 1, 0);
    for (int k = 0; k < steps; k++)
        require(sumac_stepper_step(stepper, (!known->varies_steps ? 1
                                             : k % 2              ? 1.25
                                                                  : 0.75) /
                                                steps));
    double error = distance(sumac_model_state(model), known->problem, "u", known->end_state);
    if (known->end_rate[0])
        error = hypot(
            error,
            distance(sumac_stepper_rate(stepper, 1), known->problem, "u", known->end_rate) / PI);
    sumac_stepper_destroy(stepper);
    sumac_model_destroy(model);
    return error;
}

static void check_order(known_run *known, const char *scheme, int expected)
{
    char options[128];
    (void)snprintf(options, sizeof options, "rtol=1e-13 preconditioner=jacobi scheme=%s", scheme);
    const double coarse = error_after(known, options, 40), fine = error_after(known, options, 80);
    tap_note("%s, %s: errors %.2e and %.2e, order %.2f", known->name, scheme, coarse, fine,
             log2(coarse / fine));
    tap_near(log2(coarse / fine), expected, 0.15, "%s, %s: order %d", known->name, scheme,
             expected);
}

/* Of sin(waves * pi * x), for unit coefficients. */
static double eigenvalue(double waves, bool is_lumped)
{
    const double c = cos(waves * PI / CELLS);
    return 2 * CELLS * CELLS * (1 - c) / (is_lumped ? 1 : (2 + c) / 3);
}

static void check_explicit_orders(known_run *known)
{
    static const char *const schemes[] = {"rk1", "rk2", "rk3", "rk4"};
    for (int k = 0; k < 4; k++)
        check_order(known, schemes[k], k + 1);
}

/* A source, a prescribed end and a nodal load at the other all follow the time. The load makes up
 * for what lumping adds to the last node's mass. */
static known_run create_heat(const char *name, bool is_lumped)
{
    known_run known = {.name = name, .problem = create_rod("heat")};
    char load[96];
    (void)snprintf(load, sizeof load, "0.1 * sin(2 * t) + %.17g * cos(2 * t)",
                   is_lumped / (3.0 * CELLS * CELLS));
    (void)snprintf(known.end_state, sizeof known.end_state,
                   "sin(2) * (1 + x) + %.17g * sin(pi * x / 2)",
                   exp(-0.1 * eigenvalue(0.5, is_lumped)));
    set(known.problem, "k", "0.1");
    set(known.problem, "f", "2 * cos(2 * t) * (1 + x)");
    require(sumac_problem_fix(known.problem, "u", "sin(2 * t)", "xmin"));
    require(sumac_problem_load(known.problem, "u", load, "xmax"));
    require(sumac_problem_set_state(known.problem, "u", "sin(pi * x / 2)"));
    return known;
}

static void test_first_order(void)
{
    known_run known = create_heat("driven heat", false);
    check_order(&known, "backward-euler", 1);
    check_order(&known, "bdf2", 2);
    check_order(&known, "crank-nicolson", 2);
    check_order(&known, "rk4 mass=consistent", 4);
    if (tap_is_full())
        check_order(&known, "bdf2 matrix-free=yes", 2);
    known.name = "driven heat in uneven steps";
    known.varies_steps = true;
    check_order(&known, "bdf2", 2);
    check_order(&known, "crank-nicolson", 2);
    sumac_problem_destroy(known.problem);

    known = create_heat("driven heat with a lumped mass", true);
    check_explicit_orders(&known);
    sumac_problem_destroy(known.problem);
}

/* A ramp is carried along, while it decays and is fed. The upwind flux is exact for it. */
static void test_block_diagonal_mass(void)
{
    known_run known = {
        .name = "transport with a block-diagonal mass",
        .problem = create_rod("field u : scalar discontinuous\n"
                              "residual (dt(u) + u - cos(t) - sin(t) + grad(u)[0]) * test(u)\n"
                              "residual interior -jump(u) * normal[0] * (avg(test(u)) - "
                              "normal[0] * jump(test(u)) / 2)\n"),
        .end_state = "exp(-1) * (x - 1) + sin(1)"};
    require(sumac_problem_set_state(known.problem, "u", "x"));
    check_explicit_orders(&known);
    sumac_problem_destroy(known.problem);
}

/* The mode starts at rest, and decays as exp(-c t / 2). */
static void expect_wave(known_run *known, bool is_lumped, double c)
{
    const double w = sqrt(eigenvalue(1, is_lumped) - c * c / 4);
    (void)snprintf(known->end_state, sizeof known->end_state,
                   "sin(3) * (1 + x) + %.17g * sin(pi * x)",
                   exp(-c / 2) * (cos(w) + c / (2 * w) * sin(w)));
    (void)snprintf(known->end_rate, sizeof known->end_rate,
                   "2 * cos(3) * (1 + x) + %.17g * sin(pi * x)",
                   -exp(-c / 2) * eigenvalue(1, is_lumped) / w * sin(w));
}

static known_run create_wave(const char *name, const char *f, const char *driven)
{
    const known_run known = {.name = name, .problem = create_rod(wave_form)};
    set(known.problem, "f", f);
    require(sumac_problem_fix(known.problem, "u", "sin(2 * t + 1) * (1 + x)", driven));
    require(sumac_problem_set_state(known.problem, "u", "sin(1) * (1 + x) + sin(pi * x)"));
    require(sumac_problem_set_state(known.problem, "dt(u)", "2 * cos(1) * (1 + x)"));
    return known;
}

static void test_second_order(void)
{
    known_run known = create_wave(
        "driven damped wave", "(2 * cos(2 * t + 1) - 4 * sin(2 * t + 1)) * (1 + x)", "boundary");
    set(known.problem, "c", "1");
    expect_wave(&known, false, 1);
    check_order(&known, "newmark", 2);
    check_order(&known, "newmark newmark-beta=0.16666666666666666", 2);
    check_order(&known, "newmark newmark-gamma=0.8", 1);
    check_order(&known, "newmark newmark-beta=0 mass=consistent", 2);
    check_order(&known, "crank-nicolson", 2);
    check_order(&known, "backward-euler", 1);
    check_order(&known, "bdf2", 2);
    expect_wave(&known, true, 1);
    known.name = "driven damped wave with a lumped mass";
    check_explicit_orders(&known);
    sumac_problem_destroy(known.problem);
}

/* The far end follows a node that is driven. */
static void test_tied_wave(void)
{
    known_run known = create_wave("tied wave", "-4 * sin(2 * t + 1) * (1 + x)", "xmin");
    require(sumac_problem_tie(known.problem, 1, (int64_t[]){CELLS}, NULL, (int64_t[]){0},
                              (double[]){2}, NULL));
    expect_wave(&known, false, 0);
    check_order(&known, "newmark", 2);
    expect_wave(&known, true, 0);
    check_order(&known, "newmark newmark-beta=0", 2);
    check_order(&known, "rk4", 4);
    sumac_problem_destroy(known.problem);
}

/* In these forms u is exp(-t) + sin(t), and p is exp(-t), but starts as something else. */
static void test_multiplier(const char *name, const char *form, const char *const *schemes)
{
    known_run known = {.name = name, .problem = create_rod(form), .end_state = "exp(-1) + sin(1)"};
    require(sumac_problem_set_state(known.problem, "u", "1"));
    require(sumac_problem_set_state(known.problem, "p", "7"));
    for (; *schemes; schemes++)
        check_order(&known, *schemes, strstr(*schemes, "euler") ? 1 : 2);
    sumac_problem_destroy(known.problem);
}

static void test_fields_without_rates(void)
{
    test_multiplier("a field with no rate",
                    "field u : scalar\nfield p : scalar\n"
                    "residual (dt(u) + p - cos(t)) * test(u) + (p - u + sin(t)) * test(p)\n",
                    (const char *[]){"backward-euler", "bdf2", "crank-nicolson", NULL});
    test_multiplier("fields of all three orders",
                    "field u : scalar\nfield q : scalar\nfield p : scalar\n"
                    "residual (dt(dt(u)) - p + sin(t)) * test(u) + (p + q - 1) * test(p)\n"
                    "residual (dt(q) - u + sin(t)) * test(q)\n",
                    (const char *[]){"newmark", "bdf2", NULL});
}

void test_orders(void)
{
    test_first_order();
    test_second_order();
    if (!tap_is_full())
        return;
    test_block_diagonal_mass();
    test_fields_without_rates();
    test_tied_wave();
}
