/* What the statements and built-ins of coupled problems mean, each against a plainer spelling. */
#include "fixture.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define FIELDS                                                                                     \
    "field u : vector\nfield p : scalar\nparam k : scalar, b : vector\nresidual p * test(p)\n"

/* `statements` define the functionals `a` and `b`, in that order. */
typedef struct identity {
    const char *what;
    uint32_t dimension;
    const char *statements;
} identity;

#define SAME(a, b) "functional a = " a "\nfunctional b = " b "\n"
#define SAME_INSIDE(a, b) "functional a interior = " a "\nfunctional b interior = " b "\n"
#define SOLID "F = I + grad(u)\nC = transpose(F) * F\n"
#define RING "axisymmetric\n"

static const identity identities[] = {
    {"a range of a vector", 3, "q = [1, x, y, z, p]\n" SAME("q[1:dim + 1]", "position")},
    {"open ranges", 3, SAME("concat(u[:1], u[1:])", "u")},
    {"a column", 3, SAME("grad(u)[:, 1]", "transpose(grad(u))[1]")},
    {"a block", 3, "G = grad(u)\n" SAME("G[1:, 0:2]", "[[G.yx, G.yy], [G.zx, G.zy]]")},
    {"scalars and vectors joined", 2, SAME("concat(p, u, k)", "[p, u.x, u.y, k]")},
    {"rows stacked", 2, SAME("concat(u, I, b)", "[u, [1, 0], [0, 1], b]")},
    {"an embedded matrix", 2, SAME("embed(p * I, 3)", "[[p, 0, 0], [0, p, 0], zeros(3)]")},
    {"a sized identity", 1, SAME("identity(2) + zeros(2, 2)", "[[1, 0], [0, 1]]")},
    {"cofactors", 3, SOLID SAME("cof(F)", "det(F) * transpose(inv(F))")},
    {"the derivative of det", 3, SOLID SAME("diff(det(F), F)", "cof(F)")},
    {"diff through another varied name", 3,
     SOLID "W = log(det(C)) + tr(C)^2\n" SAME("diff(W, F)", "2 * F * diff(W, C)")},
    {"diff by a constant entry", 2,
     "F = embed(grad(u), 3) + identity(3)\n" SAME("diff(det(F), F).zz", "det(F[:2, :2])")},
    {"diff of a vector by a vector", 2,
     SAME("diff([u.x * u.y, p * u.y], u)", "[[u.y, u.x], [0, p]]")},
    {"diff may be 0 if the text has the name", 1,
     "w = 2 * p\n" SAME("diff(0 * w + p, w) + k", "k")},
    {"diff of diff", 1, SAME("diff(diff(k^3 * p, k), k)", "6 * k * p")},
    {"diff holds what bypasses the name", 1, "w = 2 * p\n" SAME("diff(w * p, w)", "p")},
    {"diff in a function", 2,
     "s(e) = diff(inner(e, e), e)\n" SAME("s(grad(u)) + s(I)", "2 * grad(u) + 2 * I")},
    {"dt by the chain rule", 2, SAME("dt(sin(t) * p^2)", "cos(t) * p^2 + 2 * sin(t) * p * dt(p)")},
    {"dt and grad commute", 2, SAME("dt(dt(grad(u)))", "grad(dt(dt(u)))")},
    {"an argument hides a name", 2,
     "f(k, p) = k - p * x\n" SAME("f(p, f(k, 1))", "p - (k - x) * x")},
    {"a function hides a built-in", 2, "sin(a) = 2 * a\nsin = sin(p)\n" SAME("sin", "2 * p")},
    {"a function named as a statement", 2, "energy(a) = a^2\n" SAME("energy(p)", "p * p")},
    {"the order", 2, SAME("order", "1")},
    {"a jump", 2, SAME_INSIDE("jump(k * u)", "plus(k) * plus(u) - minus(k) * minus(u)")},
    {"an unsided parameter", 2,
     "c = k^2\n" SAME_INSIDE("c / diameter", "((plus(k) + minus(k)) / 2)^2 / avg(diameter)")},
    {"a name with and without a side", 2, "c = k^2\n" SAME_INSIDE("avg(c) - c", "jump(k)^2 / 4")},
    {"the normal has no side", 2, SAME_INSIDE("jump(dot(u, normal))", "dot(jump(u), normal)")},
    {"upwind, with the flow", 2, SAME_INSIDE("upwind(p, u)", "plus(p)")},
    {"upwind, against the flow", 2, SAME_INSIDE("upwind(p, -plus(u))", "minus(p)")},
    {"the hoop strain", 2, RING SAME("grad(u)[2]", "[0, 0, u.x / x]")},
    {"the gradient of position on a ring", 2, RING SAME("grad(position)", "identity(dim)")},
    {"the divergence of a pressure on a ring", 2, RING SAME("div(p * I)", "grad(p)")},
    {"the curl of a rigid spin", 2, RING SAME("curl(cross([0, 1, 0], position))", "[0, 2, 0]")},
    {"the divergence of a dyad on a ring", 2,
     RING "w = [x * y, y, x^2]\n" SAME("div(outer(u, w))", "grad(u) * w + div(w) * u")},
};

static void test_identity(fixture *f, const identity *stated)
{
    smc_text text = {0};
    smc_text_add(&text, FIELDS "%s", stated->statements);
    fixture_load(f, smc_text_string(&text));
    smc_text_release(&text);
    fixture_lower(f, stated->dimension);
    const smc_tensor *const a = &f->lowered.functionals[0].value;
    const smc_tensor *const b = &f->lowered.functionals[1].value;
    double error = 0, size = 0;
    for (uint32_t i = 0; i < smc_shape_size(b->shape); i++) {
        error += fabs(fixture_value(f, a->entries[i]) - fixture_value(f, b->entries[i]));
        size += fabs(fixture_value(f, b->entries[i]));
    }
    tap_ok(smc_same_shape(a->shape, b->shape) && error < 1e-12 * size, "%s", stated->what);
}

static void test_declarations(fixture *f)
{
    fixture_load(f, "order 2\nfield q : vector dim + 2 discontinuous\nfield p : scalar order - 1\n"
                    "field c : scalar discontinuous order 0\n"
                    "param C : matrix dim * (dim + 1) / 2 = 0\n"
                    "residual degree (2 * order + 1) dot(q, test(q)) + C[2, 1] * test(c)\n");
    const smc_field *const fields = f->form->fields;
    tap_ok(f->form->order == 2 && f->form->field_count == 3 && fields[0].is_discontinuous &&
               fields[0].order == 0 && !fields[0].has_own_order && !fields[1].is_discontinuous &&
               fields[1].order == -1 && !fields[1].has_own_order && fields[2].has_own_order,
           "fields keep their orders and their continuity");
    for (uint32_t dimension = 2; dimension <= 3; dimension++) {
        fixture_lower(f, dimension);
        const uint32_t first[] = {0, dimension + 2, dimension + 3, dimension + 4};
        const smc_integrand *const integrand = f->lowered.integrands;
        tap_ok(memcmp(f->lowered.first_components, first, sizeof first) == 0 &&
                   integrand->degree == 3 &&
                   integrand->factors[(size_t)SMC_SLOTS * first[2]] ==
                       fixture_parameter(f, "C")[dimension == 2 ? 7 : 13],
               "sizes follow the dimension, in %" PRIu32 "D", dimension);
    }
}

static void test_groups(fixture *f)
{
    fixture_load(f, "field u : scalar\nresidual on steel log(u) * test(u)\n"
                    "residual interior on steel jump(test(u))\n"
                    "residual on \"x < 1\" boundary test(u)\nfunctional a on 2:7 = u\n");
    fixture_lower(f, 2);
    const smc_declaration *const groups = f->form->parameters;
    tap_ok(f->form->parameter_count == 3 && strcmp(groups[0].indicated_group, "steel") == 0 &&
               strcmp(groups[1].indicated_group, "x < 1") == 0 &&
               strcmp(groups[2].indicated_group, "2:7") == 0,
           "each group has one indicator");
    bool selects = true;
    *fixture_leaf(f, SMC_LEAF_FIELD, 0) = 0;
    for (uint32_t sides = 0; sides < 4; sides++) {
        *fixture_leaf(f, SMC_LEAF_SETTING, SMC_FIRST_PARAMETER_SETTING) = sides & 1;
        *fixture_leaf(f, SMC_LEAF_SETTING, SMC_FIRST_PARAMETER_SETTING | SMC_MINUS_SIDE) =
            sides >> 1;
        selects &=
            fixture_value(f, f->lowered.integrands[0].factors[0]) == (sides & 1 ? -INFINITY : 0);
        selects &= fixture_value(f, f->lowered.integrands[1].factors[SMC_SIDE_SLOTS]) ==
                   (sides == 3 ? -1 : 0);
    }
    *fixture_leaf(f, SMC_LEAF_FIELD, 0) = 0.25;
    tap_ok(selects, "an integrand is 0 outside its group, and on the facets around it");
}

static void test_history_and_rates(fixture *f)
{
    fixture_load(f, "field u : vector\nparam k\nhistory e : matrix 3 = 0, peak = 1\n"
                    "residual inner(e, embed(grad(test(u)), 3))\n"
                    "update peak = max(peak, dt(dt(u)).x)\nupdate e = k * e\n");
    fixture_lower(f, 2);
    const smc_update *const updates = f->lowered.updates;
    tap_ok(!f->form->parameters[0].is_history && f->form->parameters[1].is_history &&
               f->lowered.update_count == 2 && updates[0].parameter == 2 &&
               updates[1].parameter == 1 &&
               updates[1].value.components[8] ==
                   smc_multiply(f->graph, *fixture_parameter(f, "k"), fixture_parameter(f, "e")[8]),
           "an update gives each component of its history");
    tap_ok(f->lowered.highest_rate == 2, "a rate in an update counts");
    fixture_load(f, "field u : scalar\nunused = dt(dt(u))\nresidual dt(t * u) * test(u)\n");
    fixture_lower(f, 2);
    tap_ok(f->lowered.highest_rate == 1, "one in an unused name does not");
}

static void test_circumference(fixture *f)
{
    fixture_load(f, RING "field u : scalar\nenergy boundary u\nfunctional volume = 1\n");
    fixture_lower(f, 2);
    const double expected = 2 * acos(-1) * *fixture_leaf(f, SMC_LEAF_POSITION, 0);
    tap_near(fixture_value(f, f->lowered.integrands[0].factors[0]), expected, 1e-15,
             "a ring's residual has the factor 2 pi x");
    tap_near(fixture_value(f, f->lowered.functionals[0].value.entries[0]), expected, 1e-15,
             "so has its functional");
}

static void test_untaken_branches(fixture *f)
{
    static const char *const terms[] = {
        "if(u.x > 1, sqrt(u.x - 1) * u.y / (u.y - u.x * u.x), 0)",
        "max(sqrt(dot(u, u)) - 1, 0)",
        "norm(u) + abs(u.x)",
        "diff(if(norm(u) > 1, log(norm(u)), 0), u).x",
    };
    double *const u = f->leaves[SMC_LEAF_FIELD];
    u[0] = u[SMC_SLOTS] = 0;
    for (size_t i = 0; i < SMC_LENGTH(terms); i++) {
        smc_text text = {0};
        smc_text_add(&text, "field u : vector\nresidual (%s) * test(u).x\n", terms[i]);
        fixture_load(f, smc_text_string(&text));
        smc_text_release(&text);
        fixture_lower(f, 2);
        tap_ok(fixture_value(f, f->lowered.integrands[0].factors[0]) == 0 &&
                   fixture_value(f, fixture_jacobian(f, 0, 0, 0)) == 0 &&
                   fixture_value(f, fixture_jacobian(f, 0, 0, SMC_SLOTS)) == 0,
               "at u = 0 no NaN leaves %s", terms[i]);
    }
}

static void test_lone_time(fixture *f)
{
    smc_error *const error = &f->context->error;
    const smc_tensor_shape shape = smc_vector_shape(4);
    smc_value value;
    tap_require(smc_lower_value("[0, x, 1, t]", shape, 2, SMC_OF_POSITION_AND_TIME, f->graph,
                                &value, error),
                f->context);
    tap_ok(value.components[3] == smc_leaf_of(f->graph, SMC_LEAF_SETTING, SMC_SETTING_TIME),
           "a parameter's value may use t");
    const sumac_status status =
        smc_lower_value("[0, x, 1, 0 * t]", shape, 2, SMC_OF_POSITION, f->graph, &value, error);
    tap_fails(status, SUMAC_ERROR_INPUT, smc_error_message(error),
              "column 15: this may depend on position alone, not on 't'", "other values may not");
}

int main(void)
{
    fixture f;
    fixture_open(&f);
    for (size_t i = 0; i < SMC_LENGTH(identities); i++)
        test_identity(&f, &identities[i]);
    test_declarations(&f);
    test_groups(&f);
    test_history_and_rates(&f);
    test_circumference(&f);
    test_untaken_branches(&f);
    test_lone_time(&f);
    fixture_close(&f);
    return tap_done();
}
