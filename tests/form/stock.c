/* The stock forms, and others like them: their physics, and the structure that kernels rely on. */
#include "fixture.h"

#include <math.h>
#include <string.h>

enum { CELLS, BOUNDARY };

static double setting(fixture *f, const char *name, uint32_t component)
{
    return fixture_value(f, fixture_parameter(f, name)[component]);
}

static bool is_close(double value, double expected)
{
    return fabs(value - expected) <= 1e-14 * fabs(expected);
}

static bool is_symmetric(fixture *f, size_t integrand)
{
    for (uint32_t s = 0; s < FACTORS; s++)
        for (uint32_t t = 0; t < s; t++)
            if (fixture_jacobian(f, integrand, s, t) != fixture_jacobian(f, integrand, t, s))
                return false;
    return true;
}

/* The different nodes in the Jacobian, zero aside. */
static size_t count_distinct(fixture *f, size_t integrand)
{
    smc_expr seen[FACTORS * FACTORS + 1] = {SMC_ZERO};
    size_t count = 1;
    for (uint32_t i = 0; i < FACTORS * FACTORS; i++) {
        seen[count] = fixture_jacobian(f, integrand, i / FACTORS, i % FACTORS);
        size_t first = 0;
        while (seen[first] != seen[count])
            first++;
        count += first == count;
    }
    return count - 1;
}

static bool is_isotropic(fixture *f, uint32_t dimension, double lambda, double mu)
{
    for (uint32_t s = 0; s < FACTORS; s++) {
        for (uint32_t t = 0; t < FACTORS; t++) {
            /* The value's slot wraps round to an axis out of range. */
            const uint32_t i = s / SMC_SLOTS, j = s % SMC_SLOTS - 1;
            const uint32_t k = t / SMC_SLOTS, l = t % SMC_SLOTS - 1;
            const bool exists = i < dimension && j < dimension && k < dimension && l < dimension;
            const double expected =
                lambda * (i == j && k == l) + mu * ((i == k && j == l) + (i == l && j == k));
            if (!is_close(fixture_value(f, fixture_jacobian(f, CELLS, s, t)), exists * expected))
                return false;
        }
    }
    return true;
}

static void check_solid(fixture *f, const char *title, uint32_t dimension, double lambda, double mu)
{
    tap_ok(is_isotropic(f, dimension, lambda, mu), "%s in %uD has Hooke's tangent", title,
           dimension);
    tap_ok(is_symmetric(f, CELLS) && count_distinct(f, CELLS) == 3,
           "%s in %uD: the tangent is symmetric, of three distinct nodes", title, dimension);
}

static smc_expr without_field(void *data, smc_expr self, smc_leaf leaf, uint32_t index)
{
    (void)data;
    (void)index;
    return leaf == SMC_LEAF_FIELD ? SMC_ZERO : self;
}

static void check_loads(fixture *f, uint32_t dimension, double thickness)
{
    smc_expr body[FACTORS];
    smc_graph_substitute(f->graph, f->lowered.integrands[CELLS].factors, FACTORS, without_field,
                         NULL, body);
    const smc_expr *const surface = f->lowered.integrands[BOUNDARY].factors;
    bool are_right = f->lowered.integrands[BOUNDARY].domain == SMC_BOUNDARY;
    for (uint32_t s = 0; s < FACTORS; s++) {
        const uint32_t i = s / SMC_SLOTS;
        if (s % SMC_SLOTS != 0 || i >= dimension) {
            are_right &= body[s] == SMC_ZERO && surface[s] == SMC_ZERO;
            continue;
        }
        const double load =
            setting(f, "traction", i) - setting(f, "pressure", 0) * f->leaves[SMC_LEAF_NORMAL][i];
        are_right &= is_close(-fixture_value(f, body[s]), thickness * setting(f, "force", i)) &&
                     is_close(-fixture_value(f, surface[s]), thickness * load);
    }
    tap_ok(are_right, "%s in %uD: at u = 0 only the loads remain, and pressure pushes inward",
           f->form->name, dimension);
}

static void test_elasticity(fixture *f, uint32_t dimension)
{
    fixture_load(f, "elasticity");
    fixture_lower(f, dimension);
    const double e = setting(f, "E", 0), nu = setting(f, "nu", 0);
    check_solid(f, "elasticity", dimension, e * nu / ((1 + nu) * (1 - 2 * nu)), e / (2 + 2 * nu));
    check_loads(f, dimension, 1);
}

static void test_plane_stress(fixture *f)
{
    fixture_load(f, "plane-stress");
    fixture_lower(f, 2);
    const double t = setting(f, "thickness", 0), e = setting(f, "E", 0), nu = setting(f, "nu", 0);
    check_solid(f, "plane-stress", 2, t * e * nu / (1 - nu * nu), t * e / (2 + 2 * nu));
    check_loads(f, 2, t);
    const char *text = NULL;
    const sumac_status status = sumac_form_describe(f->form, 3, &text);
    tap_fails(status, SUMAC_ERROR_INPUT, sumac_context_message(f->context),
              "for 2D only, and cannot be used in 3D", "plane-stress is refused in 3D");
}

static void test_other_spellings(fixture *f)
{
    static const char *const spellings[] = {
        "residual inner(stress, sym(grad(test(u))))",
        "residual 2*mu*inner(strain, sym(grad(test(u)))) + lambda*div(u)*div(test(u))",
        "residual inner(mu*(grad(u) + transpose(grad(u))) + lambda*div(u)*I, grad(test(u)))",
        "energy mu*inner(strain, strain) + lambda/2*tr(strain)^2",
    };
    for (size_t i = 0; i < SMC_LENGTH(spellings); i++) {
        smc_text text = {0};
        smc_text_add(&text,
                     "field u : vector\nparam lambda, mu\nstrain = sym(grad(u))\n"
                     "stress = 2*mu*strain + lambda*tr(strain)*I\n%s",
                     spellings[i]);
        fixture_load(f, smc_text_string(&text));
        smc_text_release(&text);
        fixture_lower(f, 3);
        check_solid(f, spellings[i], 3, setting(f, "lambda", 0), setting(f, "mu", 0));
    }
}

static void test_voigt(fixture *f)
{
    fixture_load(f, "field u : vector\nparam E, nu\n"
                    "compliance = [[1, -nu, 0], [-nu, 1, 0], [0, 0, 2 + 2*nu]] / E\n"
                    "g = grad(u)\nh = grad(test(u))\n"
                    "residual dot(inv(compliance) * [g.xx, g.yy, g.xy + g.yx],\n"
                    "             [h.xx, h.yy, h.xy + h.yx])");
    fixture_lower(f, 2);
    const double e = setting(f, "E", 0), nu = setting(f, "nu", 0);
    check_solid(f, "Voigt's notation", 2, e * nu / (1 - nu * nu), e / (2 + 2 * nu));
}

static void test_poisson(fixture *f, uint32_t dimension)
{
    fixture_load(f, "poisson");
    fixture_lower(f, dimension);
    bool is_diagonal = true;
    for (uint32_t s = 0; s < FACTORS; s++)
        for (uint32_t t = 0; t < FACTORS; t++)
            is_diagonal &=
                fixture_jacobian(f, CELLS, s, t) ==
                    (s == t && s >= 1 && s <= dimension ? *fixture_parameter(f, "k") : SMC_ZERO) &&
                fixture_jacobian(f, BOUNDARY, s, t) ==
                    (s == 0 && t == 0 ? *fixture_parameter(f, "h") : SMC_ZERO);
    tap_ok(is_diagonal, "poisson in %uD: the Jacobian is k on gradients, and h on the boundary",
           dimension);
    const double inflow =
        setting(f, "flux", 0) +
        setting(f, "h", 0) * (setting(f, "ambient", 0) - f->leaves[SMC_LEAF_FIELD][0]);
    tap_ok(f->lowered.integrands[CELLS].factors[0] ==
                   smc_negate(f->graph, *fixture_parameter(f, "f")) &&
               is_close(-fixture_value(f, f->lowered.integrands[BOUNDARY].factors[0]), inflow),
           "poisson in %uD: the source and the inflow have the right signs", dimension);
}

static void test_mass(fixture *f)
{
    fixture_load(f, "mass");
    fixture_lower(f, 3);
    tap_ok(fixture_jacobian(f, CELLS, 0, 0) == *fixture_parameter(f, "rho") &&
               count_distinct(f, CELLS) == 1 && is_symmetric(f, CELLS),
           "mass: the Jacobian is rho");
}

static void test_defaults(fixture *f, const char *name)
{
    fixture_load(f, name);
    bool are_right = true;
    for (uint32_t i = 0; i < f->form->parameter_count; i++) {
        const char *const parameter = f->form->parameters[i].name;
        const bool is_required = !strcmp(parameter, "E") || !strcmp(parameter, "nu");
        const bool is_one =
            !strcmp(parameter, "k") || !strcmp(parameter, "rho") || !strcmp(parameter, "thickness");
        smc_value value = {{SMC_ZERO}};
        const sumac_status status = smc_form_lower_default(f->form, i, 2, f->graph, &value);
        are_right &= status == (is_required ? SUMAC_ERROR_INPUT : SUMAC_OK) &&
                     value.components[0] == (is_one ? SMC_ONE : SMC_ZERO);
        if (!is_required)
            f->parameters[i] = value;
    }
    tap_ok(are_right, "%s: loads default to 0, coefficients to 1, and E and nu to nothing", name);

    fixture_lower(f, 2);
    bool are_gone = true;
    for (size_t i = 0; i < f->lowered.integrand_count; i++) {
        const smc_integrand *const integrand = &f->lowered.integrands[i];
        smc_expr loads[FACTORS];
        smc_graph_substitute(f->graph, integrand->factors, FACTORS, without_field, NULL, loads);
        for (uint32_t s = 0; s < FACTORS; s++)
            are_gone &= (i == BOUNDARY ? integrand->factors[s] : loads[s]) == SMC_ZERO;
    }
    tap_ok(are_gone, "%s: zero loads leave no trace in the graph", name);
}

static void test_outputs(fixture *f)
{
    fixture_load(f, "poisson");
    fixture_lower(f, 2);
    const smc_output *output = f->lowered.outputs;
    tap_ok(f->lowered.output_count == 1 &&
               is_close(fixture_value(f, output->value.entries[1]),
                        -setting(f, "k", 0) * f->leaves[SMC_LEAF_FIELD][2]),
           "poisson's output runs down the gradient");
    fixture_load(f, "elasticity");
    fixture_lower(f, 3);
    output = f->lowered.outputs;
    tap_ok(f->lowered.output_count == 3 && strcmp(output->name, "stress") == 0 &&
               output->value.entries[5] == f->lowered.integrands[CELLS].factors[SMC_SLOTS + 3],
           "elasticity's output is the stress of its residual");
}

int main(void)
{
    fixture f;
    fixture_open(&f);
    test_elasticity(&f, 2);
    test_elasticity(&f, 3);
    test_plane_stress(&f);
    test_other_spellings(&f);
    test_voigt(&f);
    for (uint32_t dimension = 1; dimension <= 3; dimension++)
        test_poisson(&f, dimension);
    test_mass(&f);
    test_defaults(&f, "poisson");
    test_defaults(&f, "mass");
    test_defaults(&f, "elasticity");
    test_defaults(&f, "plane-stress");
    test_outputs(&f);
    fixture_close(&f);
    return tap_done();
}
