/* Seeded random forms: the compiler's residual and Jacobian against the plain interpreter's. */
#include "fixture.h"
#include "tree.h"

#include "form/terms.h"

#include <math.h>

static void fill(uint64_t *seed, double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = random_number(seed);
}

static double *slot_in(tree_slots slots, uint32_t index)
{
    return &slots[index / SMC_SLOTS][index % SMC_SLOTS];
}

/* Gives the fixture's leaves the values of a random point. */
static void choose_point(uint64_t *seed, fixture *f, tree_point *point)
{
    fill(seed, point->position, 3);
    fill(seed, point->normal, 3);
    fill(seed, point->weights, 3);
    point->time = random_number(seed);
    point->weights[0] = f->lowered.highest_rate > 0 ? point->weights[0] : 1;
    for (uint32_t i = 0; i < 3; i++) {
        *fixture_leaf(f, SMC_LEAF_POSITION, i) = point->position[i];
        *fixture_leaf(f, SMC_LEAF_NORMAL, i) = point->normal[i];
        *fixture_leaf(f, SMC_LEAF_SETTING, SMC_SETTING_WEIGHTS + i) = point->weights[i];
    }
    *fixture_leaf(f, SMC_LEAF_SETTING, SMC_SETTING_TIME) = point->time;
    for (uint32_t s = 0; s < 2; s++) {
        tree_side *const side = &point->sides[s];
        const uint32_t mark = s * SMC_MINUS_SIDE, k = SMC_FIRST_PARAMETER_SETTING | mark;
        *fixture_leaf(f, SMC_LEAF_DIAMETER, mark) = side->diameter = random_number(seed);
        *fixture_leaf(f, SMC_LEAF_SETTING, k) = side->k = random_number(seed);
        for (uint32_t i = 0; i < 3; i++)
            *fixture_leaf(f, SMC_LEAF_SETTING, k + SMC_MAX_COMPONENTS + i) = side->b[i] =
                random_number(seed);
        for (uint32_t i = 0; i < 4 * SMC_SLOTS; i++) {
            *slot_in(side->test, i) = random_number(seed);
            *slot_in(side->trial, i) = random_number(seed);
            for (uint32_t rate = 0; rate < SMC_RATES; rate++)
                *fixture_leaf(f, SMC_LEAF_FIELD, i | rate << SMC_RATE_SHIFT | mark) =
                    *slot_in(side->field[rate], i) = random_number(seed);
        }
    }
}

typedef struct total {
    double sum, size;
} total;

static void add(total *to, double term)
{
    to->sum += term;
    to->size += fabs(term);
}

static double error_of(total found, double expected)
{
    const double error = fabs(found.sum - expected) / (1 + found.size);
    return isnan(error) ? INFINITY : error;
}

/* Random test and trial functions weigh every factor and every coupling at once. */
static double compare(fixture *f, const random_form *form, tree_point *point)
{
    static const uint32_t orders[] = {2, 1};
    const smc_rule_choices choices = {.domain = f->lowered.integrands[0].domain,
                                      .orders = orders,
                                      .is_simplex = true,
                                      .degree = -1,
                                      .has_state = true};
    smc_rule_terms terms;
    tap_require(smc_rule_terms_create(f->graph, &f->lowered, &choices, &terms, &f->context->error),
                f->context);
    total residual = {0}, slope = {0};
    for (const smc_rule_term *term = terms.terms; term < terms.terms + terms.count; term++) {
        smc_expr *roots = NULL;
        double *values = NULL;
        const size_t count = SMC_TEST_SLOTS + term->coupling_count;
        tap_require(SMC_NEW(&f->context->error, roots, count), f->context);
        tap_require(SMC_NEW(&f->context->error, values, count), f->context);
        for (size_t i = 0; i < count; i++)
            roots[i] =
                i < SMC_TEST_SLOTS ? term->load[i] : term->couplings[i - SMC_TEST_SLOTS].value;
        fixture_values(f, roots, count, values);
        for (uint32_t i = 0; i < SMC_TEST_SLOTS; i++)
            if (term->load[i] != SMC_ZERO)
                add(&residual, -values[i] * *slot_in(point->sides[i / SMC_SIDE_SLOTS].test,
                                                     i % SMC_SIDE_SLOTS));
        for (size_t k = 0; k < term->coupling_count; k++) {
            const uint32_t i = term->couplings[k].test, j = term->couplings[k].trial;
            add(&slope, values[SMC_TEST_SLOTS + k] *
                            *slot_in(point->sides[i / SMC_SIDE_SLOTS].test, i % SMC_SIDE_SLOTS) *
                            *slot_in(point->sides[j / SMC_SIDE_SLOTS].trial, j % SMC_SIDE_SLOTS));
        }
        free(roots);
        free(values);
    }
    smc_rule_terms_release(&terms);
    double expected_residual = 0, expected_slope = 0;
    interpret_form(form, point, &expected_residual, &expected_slope);
    return fmax(error_of(residual, expected_residual), error_of(slope, expected_slope));
}

static double try_form(uint64_t seed, tree_choices choices, bool *has_kind, double tolerance)
{
    static random_form form;
    fixture f;
    smc_text text = {0};
    tree_point point;
    fixture_open(&f);
    grow_form(&seed, choices, &form);
    for (int i = 0; i < form.node_count; i++)
        has_kind[form.nodes[i].kind] = true;
    smc_text_add(&text,
                 "field u : vector\nfield p : scalar order - 1\nparam k : scalar, b : vector\n");
    write_form(&form, "", &text);
    fixture_load(&f, smc_text_string(&text));
    fixture_lower(&f, (uint32_t)choices.dimension);
    choose_point(&seed, &f, &point);
    const double error = compare(&f, &form, &point);
    if (error > tolerance)
        tap_note("in %dD, an error of %g in\n%s", choices.dimension, error, smc_text_string(&text));
    smc_text_release(&text);
    fixture_close(&f);
    return error;
}

int main(void)
{
    static const char *const domains[] = {"cells", "boundary", "interior facets"};
    const double tolerance = 1e-12;
    const int count = tap_is_full() ? 1000 : 60;
    bool has_kind[TREE_KINDS] = {false};
    for (int kind = 0; kind < 6; kind++) {
        double worst = 0;
        for (int n = 0; n < count && worst <= tolerance; n++) {
            const tree_choices choices = {.dimension = 1 + n % 3,
                                          .domain = (tree_domain)(kind / 2),
                                          .has_p = true,
                                          .has_rates = n % 2,
                                          .is_energy = kind % 2,
                                          .depth = 1 + n / 3 % 4};
            worst = fmax(worst, try_form((uint64_t)(6 * n + kind) * 0x9e3779b97f4a7c15U, choices,
                                         has_kind, tolerance));
        }
        tap_ok(worst <= tolerance, "%d random %s over the %s agree with the interpreter", count,
               kind % 2 ? "energies" : "residuals", domains[kind / 2]);
        tap_note("worst relative error: %.2g", worst);
    }
    int kinds = 0;
    for (int kind = 0; kind < TREE_KINDS; kind++)
        kinds += has_kind[kind];
    tap_ok(kinds == TREE_KINDS, "they hold every kind of node");
    return tap_done();
}
