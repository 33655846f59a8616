/* The form that the fused compiler gives a nonlinear solid's tangent, and the forms that it must
 * leave alone. Each is expanded again, and compared with the plain derivative in numbers. */
#include "fixture.h"
#include "form/kernel_moments.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const char preamble[] =
    "field u : vector\nparam mu, lambda\nparam a : vector\n"
    "v = test(u)\nH = grad(u)\nF = I + H\nJ = det(F)\nC = transpose(F) * F\n"
    "E = sym(H) + transpose(H) * H / 2\nCbar = J^(-2/3) * C\n"
    "rubber = mu / 2 * (inner(F, F) - 3) - mu * log(J) + lambda / 2 * log(J)^2\n";

/* The slots are 3 for the gradient and for each matrix times it, and 1 for the value. */
typedef struct solid {
    const char *name, *text;
    uint32_t slots, most_coefficients;
    bool is_rewritten, is_symmetric;
} solid;

static const solid solids[] = {
    {"neo-Hooke", "energy rubber", 6, 4, true, true},
    {"neo-Hooke through C",
     "K = sqrt(det(C))\nenergy mu * (tr(C) / 2 - log(K)) + lambda * log(K)^2", 6, 4, true, true},
    {"neo-Hooke by its first stress",
     "residual inner(mu * F + (lambda * log(J) - mu) * transpose(inv(F)), grad(v))", 6, 4, true,
     true},
    {"neo-Hooke by its second stress",
     "residual inner(F * (mu * I + (lambda * log(J) - mu) * inv(C)), grad(v))", 6, 4, true, true},
    {"Cauchy's stress, in powers that hide its symmetry",
     "residual inner((mu * J^(-5/3) * dev(F * transpose(F)) + lambda * (J - 1) * I) * cof(F), "
     "grad(v))",
     9, 7, true, false},
    {"neo-Hooke with inertia", "energy rubber\nresidual dot(dt(dt(u)), v)", 7, 5, true, true},
    {"neo-Hooke with a value in its modulus", "energy (1 + dot(u, u)) * rubber", 7, 37, true, true},
    {"St Venant and Kirchhoff", "energy lambda / 2 * tr(E)^2 + mu * inner(E, E)", 6, 10, true,
     true},
    {"Mooney and Rivlin", "energy mu * inner(F, F) + 0.3 * inner(cof(F), cof(F)) - lambda * log(J)",
     9, 13, true, true},
    {"Mooney and Rivlin, isochoric",
     "energy mu * tr(Cbar) + 0.3 * (tr(Cbar)^2 - tr(Cbar * Cbar)) + lambda * (J - 1)^2", 3, 45,
     true, true},
    {"Yeoh", "k = tr(Cbar) - 3\nenergy 0.5 * k - 0.01 * k^2 + 0.003 * k^3 + (J - 1)^2 / 3", 9, 7,
     true, true},
    {"Gent", "energy -15 * mu * log(1 - (tr(C) - 3) / 30) - mu * log(J)", 9, 6, true, true},
    {"a stress with no energy", "residual inner(J * F - cof(F) / J, grad(v))", 9, 5, true, false},
    {"fibres", "energy rubber + exp(dot(a, C * a))", 3, 45, false, true},
    {"a small strain", "energy (1 + inner(sym(H), sym(H)))^1.5", 3, 45, false, true},
    {"a power of the strain's norm", "energy inner(E, E)^0.75", 3, 45, false, true},
    {"viscosity", "energy rubber\nresidual inner(F * grad(dt(u)), grad(v))", 3, 81, false, false},
    {"a high power of C", "energy tr(C * C * C * C)", 3, 45, false, true},
    {"a stress that only looks isotropic", "residual inner(transpose(F) * J, grad(v))", 3, 81,
     false, false},
};

/* These stay finite when they are flattened. */
static const solid flat_solids[] = {
    {"a polynomial in J", "energy mu * (inner(F, F) / 2 - J) + lambda * (J - 1)^2", 6, 20, true,
     true},
    {"a guarded logarithm", "energy mu * inner(F, F) + (J - 1)^2 - if(J > 0.1, log(J), 10 * J)", 6,
     20, true, true},
};

static smc_terms terms_of(fixture *f, const char *statements)
{
    static const uint32_t orders[] = {1};
    const smc_rule_choices choices = {.orders = orders, .degree = 2, .has_state = true};
    char text[1024];
    (void)snprintf(text, sizeof text, "%s%s\n", preamble, statements);
    fixture_load(f, text);
    fixture_lower(f, 3);
    smc_rule_terms sparse;
    smc_terms terms;
    tap_require(smc_rule_terms_create(f->graph, &f->lowered, &choices, &sparse, &f->context->error),
                f->context);
    tap_require(smc_terms_create(&sparse, &terms, &f->context->error), f->context);
    smc_rule_terms_release(&sparse);
    return terms;
}

/* The largest difference from the term's Jacobian, relative to its largest entry. */
static double error_of(const fixture *f, const smc_term *term, const smc_tangent *tangent)
{
    enum { ROWS = 3 * SMC_TANGENT_SLOTS };
    double entries[ROWS * ROWS], rows[SMC_FURTHER_SLOTS * 3], expected[SMC_JACOBIAN_SIZE];
    smc_expr roots[ROWS * ROWS];
    memcpy(roots, tangent->entries, sizeof tangent->entries);
    fixture_values(f, roots, SMC_LENGTH(entries), entries);
    memcpy(roots, tangent->rows, sizeof tangent->rows);
    fixture_values(f, roots, SMC_LENGTH(rows), rows);
    fixture_values(f, term->jacobian, SMC_JACOBIAN_SIZE, expected);

    double shares[ROWS][SMC_FIELD_SLOTS] = {{0}}, worst = 0, largest = 0;
    for (uint32_t row = 0; row < ROWS; row++) {
        const uint32_t first = row / SMC_TANGENT_SLOTS * SMC_SLOTS, slot = row % SMC_TANGENT_SLOTS;
        if (slot < SMC_SLOTS)
            shares[row][first + slot] = 1;
        for (uint32_t axis = 0; slot >= SMC_SLOTS && axis < 3; axis++)
            shares[row][first + 1 + axis] = rows[(slot - SMC_SLOTS) * 3 + axis];
    }
    for (uint32_t k = 0; k < SMC_JACOBIAN_SIZE; k++) {
        double sum = 0;
        for (uint32_t e = 0; e < ROWS * ROWS; e++)
            sum += shares[e / ROWS][k / SMC_FIELD_SLOTS] * entries[e] *
                   shares[e % ROWS][k % SMC_FIELD_SLOTS];
        worst = isfinite(sum - expected[k]) ? fmax(worst, fabs(sum - expected[k])) : INFINITY;
        largest = fmax(largest, fabs(expected[k]));
    }
    return worst / largest;
}

static double *gradient_leaf(fixture *f, uint32_t k)
{
    return fixture_leaf(f, SMC_LEAF_FIELD, k / 3 * SMC_SLOTS + 1 + k % 3);
}

static void check_solid(const solid *own, bool flattens)
{
    static fixture f;
    smc_tangent tangent;
    smc_moments moments;
    fixture_open(&f);
    const smc_terms terms = terms_of(&f, own->text);
    tap_require(smc_tangent_choose(f.graph, terms.terms, smc_cell_of(SUMAC_CELL_TET4), &tangent,
                                   &f.context->error),
                f.context);
    smc_moments_find(&tangent, &moments);
    const bool is_rewritten =
        tangent.entries[0][1][0][1] != terms.terms->jacobian[SMC_FIELD_SLOTS + 1];
    if (!tap_ok(is_rewritten == own->is_rewritten && moments.slot_count == own->slots &&
                    moments.coefficient_count <= own->most_coefficients &&
                    smc_tangent_is_symmetric(&tangent) == own->is_symmetric,
                "%s: %s", own->name, own->is_rewritten ? "rewritten" : "left alone"))
        tap_note("rewritten: %d; %u slots, %u coefficients", is_rewritten, moments.slot_count,
                 moments.coefficient_count);

    tap_near(error_of(&f, terms.terms, &tangent), 0, 1e-14, "%s: at a large strain", own->name);
    for (uint32_t k = 0; k < 9; k++)
        *gradient_leaf(&f, k) *= 1e-7;
    tap_near(error_of(&f, terms.terms, &tangent), 0, 1e-14, "%s: at a tiny strain", own->name);
    for (uint32_t k = 6; k < 9; k++)
        *gradient_leaf(&f, k) = k == 8 ? -1 : 0;
    if (flattens)
        tap_near(error_of(&f, terms.terms, &tangent), 0, 1e-14, "%s: flattened", own->name);
    free(terms.terms);
    fixture_close(&f);
}

int main(void)
{
    for (size_t k = 0; k < SMC_LENGTH(solids); k++)
        check_solid(&solids[k], false);
    for (size_t k = 0; k < SMC_LENGTH(flat_solids); k++)
        check_solid(&flat_solids[k], true);
    return tap_done();
}
