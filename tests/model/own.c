/* The caller's own models, each one equation that the host evaluates. */
#include "model/fixture.h"

#include <math.h>

typedef struct equation {
    double (*value)(double u);
    double (*slope)(double u);
    double right_side;
    double jacobian; /* at the last linearization */
} equation;

static sumac_status apply(void *data, const sumac_vector *x, sumac_vector *y)
{
    return sumac_vector_update(y, 0, ((const equation *)data)->jacobian, x);
}

static sumac_status find_residual(void *data, const sumac_vector *u, sumac_vector *residual)
{
    const equation *const own = data;
    const double value = own->value(values_of(u)[0]) - own->right_side;
    return sumac_vector_write(residual, &value, 1);
}

static sumac_status linearize(void *data, const sumac_vector *u)
{
    equation *const own = data;
    own->jacobian = own->slope(values_of(u)[0]);
    return SUMAC_OK;
}

static sumac_model *create_own(equation *own, double guess, const char *text)
{
    sumac_options *const options = create_options(text);
    sumac_vector *like = NULL;
    sumac_operator *op = NULL;
    sumac_model *model = NULL;
    require(sumac_vector_create(context, "like", SUMAC_PRECISION_DOUBLE, 1, 1, &like));
    require(sumac_operator_create(like, apply, NULL, own, &op));
    require(sumac_model_create(op, find_residual, linearize, own, options, &model));
    require(sumac_vector_fill(sumac_model_state(model), guess));
    sumac_operator_destroy(op);
    sumac_vector_destroy(like);
    sumac_options_destroy(options);
    return model;
}

static double slope_of_atan(double u)
{
    return 1 / (1 + u * u);
}

static double slope_of_log(double u)
{
    return 1 / u;
}

static double solution(const sumac_model *model)
{
    return values_of(sumac_model_state(model))[0];
}

static void check_root(equation own, double guess, const char *options, double root,
                       const char *what)
{
    sumac_model *const model = create_own(&own, guess, options);
    require(sumac_model_solve(model));
    tap_near(solution(model), root, 1e-7, "%s", what);
    sumac_model_destroy(model);
}

/* Whole steps on atan(u) = 0 diverge from beyond 1.39. */
static void test_line_search(void)
{
    equation own = {atan, slope_of_atan, 0, 0};
    check_root(own, 5, "cutbacks=0", 0, "the watchdog goes back from steps that diverge");
    check_root(own, 5, "cutbacks=0 line-search=strict", 0, "a strict search finds the root too");
    check_root(own, 5, "line-search=off newton-iterations=6", 0, "and so do load steps alone");
    check_root((equation){log, slope_of_log, 0, 0}, 10, "cutbacks=0 line-search=off", 1,
               "a step that gives a NaN is cut back");
    sumac_model *const model = create_own(&own, 5, "cutbacks=0 line-search=off");
    check_refusal(sumac_model_solve(model), SUMAC_ERROR_CONVERGENCE,
                  "the relative residual is 1.1");
    tap_ok(solution(model) == 5, "without any of them it fails, and leaves the first guess");
    sumac_model_destroy(model);
}

/* sin(u) = 2 has a solution up to half the load. */
static void test_limit_load(void)
{
    equation own = {sin, cos, 2, 0};
    sumac_model *const model = create_own(&own, 0, "load-steps=3");
    check_refusal(sumac_model_solve(model), SUMAC_ERROR_CONVERGENCE,
                  "the load factor cannot rise from 0.5 to 0.500326");
    tap_near(sin(solution(model)), 1, 1e-3, "the state is that of the last step that converged");
    sumac_model_destroy(model);
}

static sumac_status stop(void *data, sumac_stage stage, int64_t iteration, double value)
{
    (void)value;
    if (stage != SUMAC_STAGE_NEWTON || iteration < 2)
        return SUMAC_OK;
    ++*(int *)data;
    return sumac_context_fail(context, SUMAC_ERROR_CONVERGENCE, "enough");
}

static void test_tolerances(void)
{
    equation own = {exp, exp, 3, 0};
    int stops = 0;
    sumac_model *model = create_own(&own, 0, "");
    for (int k = 0; k < 3; k++)
        require(sumac_model_solve(model));
    tap_near(solution(model), log(3), 1e-15, "solving again from the solution succeeds");
    require(sumac_vector_fill(sumac_model_state(model), 0));
    require(sumac_model_set_monitor(model, stop, &stops));
    check_refusal(sumac_model_solve(model), SUMAC_ERROR_CONVERGENCE, "enough");
    tap_ok(stops == 1, "a monitor that stops the work causes no cutback");
    check_refusal(sumac_stepper_create(model, NULL, &(sumac_stepper *){NULL}), SUMAC_ERROR_ARGUMENT,
                  "the caller's own has no time");
    sumac_model_destroy(model);

    model = create_own(&own, 0, "rtol=1e-30 cutbacks=0");
    check_refusal(sumac_model_solve(model), SUMAC_ERROR_CONVERGENCE, "the tolerance 1e-30");
    sumac_model_destroy(model);
}

void test_own_models(void)
{
    test_line_search();
    test_limit_load();
    test_tolerances();
}
