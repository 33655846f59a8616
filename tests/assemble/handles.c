/* Null handles, objects that do not belong together, and the order of destruction. */
#include "assemble/meshes.h"

#include <math.h>
#include <string.h>

#define REFUSES(call) tap_ok((call) == SUMAC_ERROR_ARGUMENT, "%s", #call)

static void check_null_problems(sumac_mesh *mesh, sumac_form *form, sumac_problem *problem)
{
    const double values[9] = {0};
    sumac_problem *made = problem;
    REFUSES(sumac_problem_create(NULL, NULL, &made));
    tap_ok(!made, "a failed constructor stores NULL");
    REFUSES(sumac_problem_create(mesh, NULL, &made));
    REFUSES(sumac_problem_create(NULL, form, &made));
    REFUSES(sumac_problem_create(mesh, form, NULL));
    REFUSES(sumac_problem_set(NULL, "rho", "1", NULL));
    REFUSES(sumac_problem_set(problem, NULL, "1", NULL));
    REFUSES(sumac_problem_set(problem, "rho", NULL, NULL));
    REFUSES(sumac_problem_set_values(NULL, "rho", SUMAC_AT_NODES, values, 9, NULL));
    REFUSES(sumac_problem_set_values(problem, NULL, SUMAC_AT_NODES, values, 9, NULL));
    REFUSES(sumac_problem_set_values(problem, "rho", SUMAC_AT_NODES, NULL, 9, NULL));
    REFUSES(sumac_problem_fix(NULL, "u", "0", NULL));
    REFUSES(sumac_problem_fix(problem, NULL, "0", NULL));
    REFUSES(sumac_problem_fix(problem, "u", NULL, NULL));
    REFUSES(sumac_problem_set_state(NULL, "u", "0"));
    REFUSES(sumac_problem_set_state(problem, NULL, "0"));
    REFUSES(sumac_problem_set_state(problem, "u", NULL));
    REFUSES(sumac_problem_set_state_values(NULL, "u", values, 9));
    REFUSES(sumac_problem_set_state_values(problem, NULL, values, 9));
    REFUSES(sumac_problem_set_state_values(problem, "u", NULL, 9));
    REFUSES(sumac_problem_unknown(NULL, 0, NULL, NULL, NULL, NULL));
    REFUSES(sumac_problem_unknown(problem, -1, NULL, NULL, NULL, NULL));
    REFUSES(sumac_problem_unknown(problem, 9, NULL, NULL, NULL, NULL));
    tap_ok(sumac_problem_unknown_count(NULL) == 0, "no problem has no unknowns");
    sumac_problem_destroy(NULL);
}

static void check_options(void)
{
    static const char *const refused[][3] = {
        {"speed", "high", "unknown option 'speed'; the options are strategy, "},
        {"strategy", "fast", "strategy must be tiled, rank, globalnz or atomic, not 'fast'"},
        {"lanes", "3", "lanes must be 1, 2, 4, 8 or 16"},
        {"quadrature", "31", "quadrature must be a whole number from 0 to 30"},
        {"quadrature", "", "whole number"},
        {"quadrature", "-0", "whole number"},
        {"quadrature", "2.5", "whole number"},
        {"tile-size", "0", "whole number from 1"},
        {"tile-size", "18446744073709551617", "whole number from 1"},
        {NULL, "rank", "name is NULL"},
        {"strategy", NULL, "value is NULL"},
    };
    sumac_options *options = NULL;
    REFUSES(sumac_options_create(NULL, &options));
    REFUSES(sumac_options_create(test_context(), NULL));
    REFUSES(sumac_options_set(NULL, "strategy", "rank"));
    require(sumac_options_create(test_context(), &options));
    for (size_t k = 0; k < SMC_LENGTH(refused); k++) {
        const sumac_status status = sumac_options_set(options, refused[k][0], refused[k][1]);
        tap_fails(status, SUMAC_ERROR_ARGUMENT, sumac_context_message(test_context()),
                  refused[k][2], "%s", refused[k][2]);
    }
    sumac_options_destroy(options);
    sumac_options_destroy(NULL);
}

static void check_plans(const sumac_problem *problem)
{
    sumac_plan *plan = NULL, *other = NULL;
    sumac_matrix *matrix = NULL;
    sumac_vector *vector = NULL;
    REFUSES(sumac_plan_create(NULL, NULL, &plan));
    REFUSES(sumac_plan_create(problem, NULL, NULL));
    require(sumac_plan_create(problem, NULL, &plan));
    require(sumac_plan_create(problem, NULL, &other));
    tap_ok(strcmp(sumac_plan_strategy(plan), "tiled") == 0 && !sumac_plan_strategy(NULL),
           "the default strategy is tiled");
    REFUSES(sumac_plan_create_matrix(NULL, &matrix));
    REFUSES(sumac_plan_create_matrix(plan, NULL));
    REFUSES(sumac_plan_create_vector(NULL, &vector));
    REFUSES(sumac_plan_create_vector(plan, NULL));
    require(sumac_plan_create_matrix(plan, &matrix));
    require(sumac_plan_create_vector(plan, &vector));
    REFUSES(sumac_plan_assemble(NULL, matrix, vector));
    REFUSES(sumac_plan_assemble(other, matrix, NULL));
    tap_ok(sumac_plan_assemble(other, NULL, vector) == SUMAC_OK,
           "a plan fills the vector of another that has its numbering");
    REFUSES(sumac_plan_wait(NULL));
    tap_ok(sumac_plan_wait(plan) == SUMAC_OK, "there may be nothing to wait for");
    sumac_matrix_destroy(matrix);
    sumac_vector_destroy(vector);
    sumac_plan_destroy(plan);
    sumac_plan_destroy(other);
    sumac_plan_destroy(NULL);
}

static void check_other_context(sumac_mesh *mesh)
{
    sumac_context *other = NULL;
    sumac_form *foreign_form = NULL;
    sumac_problem *problem = NULL;
    require(sumac_context_create(&other));
    tap_require(sumac_form_load(other, "mass", &foreign_form), other);
    REFUSES(sumac_problem_create(mesh, foreign_form, &problem));
    sumac_form_destroy(foreign_form);
    sumac_context_destroy(other);
}

enum { CONTEXT, MESH, FORM, PROBLEM, OPTIONS, PLAN, MATRIX, VECTOR, OBJECTS };

typedef struct family {
    sumac_context *context;
    sumac_mesh *mesh;
    sumac_form *form;
    sumac_problem *problem;
    sumac_options *options;
    sumac_plan *plan;
    sumac_matrix *matrix;
    sumac_vector *vector;
} family;

/* The form has no parameter. The trace of K is 1/2. */
static family make_family(void)
{
    static const char form[] = "field u : scalar\nresidual (u - 1) * test(u)\n";
    family all = {0};
    require(sumac_context_create(&all.context));
    sumac_context *const context = all.context;
    tap_require(sumac_mesh_create_box(context, SUMAC_CELL_TRI3, (int64_t[]){2, 2}, &all.mesh),
                context);
    tap_require(sumac_form_parse(context, form, "test.form", &all.form), context);
    tap_require(sumac_problem_create(all.mesh, all.form, &all.problem), context);
    tap_require(sumac_options_create(context, &all.options), context);
    tap_require(sumac_plan_create(all.problem, all.options, &all.plan), context);
    tap_require(sumac_plan_create_matrix(all.plan, &all.matrix), context);
    tap_require(sumac_plan_create_vector(all.plan, &all.vector), context);
    tap_require(sumac_plan_assemble(all.plan, all.matrix, all.vector), context);
    return all;
}

#define DESTROY_IF(object, kind)                                                                   \
    if (which == (object)) {                                                                       \
        sumac_##kind##_destroy(all->kind);                                                         \
        all->kind = NULL;                                                                          \
    }

static void destroy_one(family *all, int which)
{
    DESTROY_IF(CONTEXT, context)
    DESTROY_IF(MESH, mesh)
    DESTROY_IF(FORM, form)
    DESTROY_IF(PROBLEM, problem)
    DESTROY_IF(OPTIONS, options)
    DESTROY_IF(PLAN, plan)
    DESTROY_IF(MATRIX, matrix)
    DESTROY_IF(VECTOR, vector)
}

/* An assembly is left under way, for the next destructor to meet. */
static bool survivors_work(const family *all)
{
    double trace = 0.5, values[9];
    return (!all->matrix || sumac_matrix_invariants(all->matrix, &trace, NULL, NULL) == SUMAC_OK) &&
           fabs(trace - 0.5) < 1e-14 &&
           (!all->vector || (sumac_vector_read(all->vector, values, 9) == SUMAC_OK &&
                             fabs(sum_of(values, SMC_LENGTH(values)) - 1) < 1e-14)) &&
           (!all->problem || sumac_problem_fix(all->problem, "u", "x", "xmin") == SUMAC_OK) &&
           (!all->options || sumac_options_set(all->options, "lanes", "0") != SUMAC_OK) &&
           (!all->plan || sumac_plan_assemble(all->plan, all->matrix, all->vector) == SUMAC_OK);
}

/* Each object is first once and last once, and each pair goes in both orders. */
static void check_destruction(void)
{
    for (int first = 0; first < OBJECTS; first++) {
        family all = make_family();
        bool works = true;
        for (int k = 0; k < OBJECTS; k++) {
            destroy_one(&all, (first + k) % OBJECTS);
            works &= survivors_work(&all);
        }
        tap_ok(works, "objects outlive those they were made from, in order %d", first);
    }
}

int main(void)
{
    sumac_mesh *const mesh = plain_box(SUMAC_CELL_TRI3, 2);
    sumac_form *form = NULL;
    sumac_problem *problem = NULL;
    require(sumac_form_load(test_context(), "mass", &form));
    require(sumac_problem_create(mesh, form, &problem));
    check_null_problems(mesh, form, problem);
    check_options();
    check_plans(problem);
    check_other_context(mesh);
    check_destruction();
    sumac_problem_destroy(problem);
    sumac_form_destroy(form);
    sumac_mesh_destroy(mesh);
    return finish();
}
