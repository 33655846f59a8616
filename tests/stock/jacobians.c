/* K is the derivative of -F: for every stock form, against central differences along a random
 * direction in the fields and their rates. */
#include "stock/cases.h"

#include <math.h>
#include <string.h>

static const double noise = 0.02;

typedef struct trial {
    sumac_problem *problem;
    sumac_plan *plan;
    stock_state state;
    double *direction, *product;
} trial;

static void move(const trial *t, bool is_rate, double step)
{
    const size_t count = unknown_count(t->problem);
    double *const moved = allocate(count, sizeof *moved);
    for (size_t k = 0; k < count; k++)
        moved[k] = (is_rate ? t->state.rates : t->state.values)[k] + step * t->direction[k];
    set_fields(t->plan, t->problem, is_rate, moved);
    free(moved);
}

static host_system assemble_moved(const trial *t, double step)
{
    move(t, false, step);
    if (sumac_problem_time_order(t->problem) > 0)
        move(t, true, RATE_WEIGHT * step);
    return assemble_plan(t->plan);
}

static double difference_error(const trial *t, double step)
{
    host_system ahead = assemble_moved(t, step), behind = assemble_moved(t, -step);
    for (size_t k = 0; k < behind.rows; k++)
        behind.vector[k] = (behind.vector[k] - ahead.vector[k]) / (2 * step);
    const double error = relative_error(behind.vector, t->product, behind.rows);
    release_system(&ahead);
    release_system(&behind);
    return error;
}

/* An error in K would stop the errors from falling fourfold, once they came near its size. */
static void check_second_order(const trial *t, const stock_case *which, const char *cells)
{
    /* Short enough to cross no kink, and long enough for round-off not to show. */
    const double step = which->kind == STOCK_GAS ? 0x1p-10 : 0x1p-13;
    double errors[3];
    for (int k = 0; k < 3; k++)
        errors[k] = difference_error(t, ldexp(step, -k));
    const double first = errors[0] / errors[1], second = errors[1] / errors[2];
    tap_ok(fabs(first - 4) < 0.1 && fabs(second - 4) < 0.1 && errors[2] < 1e-6,
           "%s on %s: as the step halves, the error falls by %.3f and %.3f, to %.1e", which->form,
           cells, first, second, errors[2]);
}

static void check_case(const stock_case *which)
{
    /* At most eight cells, which random_state() gives different wave speeds. */
    const int64_t divisions = which->kind == STOCK_GAS && which->type == SUMAC_CELL_TET4 ? 1 : 2;
    const char *const cells = sumac_cell_type_name(which->type);
    trial t = {.problem = case_problem(which, distorted_box(which->type, divisions))};
    t.plan = make_plan(t.problem, "");
    t.state = random_state(which, t.problem, noise);
    t.direction = random_values(unknown_count(t.problem), 1, 4);
    start_plan(t.plan, t.problem, t.state, noise);
    host_system system = assemble_plan(t.plan);
    t.product = multiply(&system, t.direction);
    if (which->kind == STOCK_LINEAR || which->kind == STOCK_QUADRATIC) {
        const double error = difference_error(&t, 0.5);
        tap_ok(error <= 1e-14, "%s on %s: the error is round-off, %.1e", which->form, cells, error);
    } else {
        check_second_order(&t, which, cells);
    }
    release_system(&system);
    release_state(&t.state);
    free(t.direction);
    free(t.product);
    sumac_plan_destroy(t.plan);
    sumac_problem_destroy(t.problem);
}

static void check_coverage(void)
{
    for (int32_t index = 0; sumac_stock_form_name(index); index++) {
        size_t count = 0;
        for (size_t k = 0; k < stock_case_count; k++)
            count += strcmp(stock_cases[k].form, sumac_stock_form_name(index)) == 0;
        tap_ok(count > 0, "%s has a case", sumac_stock_form_name(index));
    }
}

int main(void)
{
    check_coverage();
    for (size_t k = 0; k < stock_case_count; k++)
        if (stock_cases[k].is_quick || tap_is_full())
            check_case(&stock_cases[k]);
    return finish();
}
