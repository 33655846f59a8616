/* sumac form --source: a problem that stands for any of its kind, and the code of its plan. */
#include "tools/assignment.h"
#include "tools/form.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_ORDER = 4, MAX_COMPONENTS = 81, MAX_NAME = 63 };

typedef struct sample {
    sumac_context *context;
    const invocation *call;
    sumac_options *options;
    sumac_mesh *mesh;
    sumac_problem *problem;
} sample;

/* Two divisions give interior facets. */
static exit_status make_mesh(sample *job, const sumac_form *form, int32_t dimension)
{
    static const sumac_cell_type simplices[] = {SUMAC_CELL_LINE2, SUMAC_CELL_TRI3, SUMAC_CELL_TET4};
    static const int64_t divisions[] = {2, 2, 2};
    const char *const path = option_value(job->call, FORM_MESH);
    if (path)
        return outcome(job->context, sumac_mesh_read(job->context, path, &job->mesh));
    sumac_cell_type type = simplices[(dimension > 0 ? dimension : sumac_form_dimension(form)) - 1];
    CHECK(option_cell_type(job->call, FORM_TYPE, &type));
    return outcome(job->context, sumac_mesh_create_box(job->context, type, divisions, &job->mesh));
}

/* A constant's value shapes no code, but planning refuses coefficients that are not finite. These
 * are between 0 and 1/2, and all differ. */
static exit_status give_required_parameters(const sample *job)
{
    const char *name = NULL;
    for (int32_t p = 0, given = 0; (name = sumac_problem_parameter_name(job->problem, p)); p++) {
        int32_t rows = 0, columns = 0, has_default = 0;
        double values[MAX_COMPONENTS];
        CHECK(outcome(job->context, sumac_problem_parameter(job->problem, name, NULL, &rows,
                                                            &columns, &has_default, NULL)));
        if (has_default)
            continue;
        const int32_t count = rows * columns;
        for (int32_t k = 0; k < count; k++)
            values[k] = 1 / (2.7 + given++);
        CHECK(outcome(job->context, sumac_problem_set_values(job->problem, name, SUMAC_UNIFORM,
                                                             values, count, NULL)));
    }
    return SUCCEEDED;
}

/* A plan with no state would have the code of the state zero. */
static exit_status give_state(const sample *job)
{
    const char *const field = sumac_problem_field_name(job->problem, 0);
    for (int rate = 0; rate <= sumac_problem_time_order(job->problem); rate++) {
        char name[MAX_NAME + sizeof "dt(dt())"];
        (void)snprintf(name, sizeof name, "%.*s%s%.*s", 3 * rate, "dt(dt(", field, rate, "))");
        CHECK(outcome(job->context, sumac_problem_set_state(job->problem, name, "0")));
    }
    return SUCCEEDED;
}

static exit_status set_parameter(const sample *job, const char *text)
{
    assignment parsed = {0};
    exit_status status = parse_assignment(job->call, SET_PARAMETER, text, &parsed);
    if (status == SUCCEEDED)
        status = apply_assignment(job->context, job->problem, &parsed);
    free(parsed.storage);
    return status;
}

/* After a problem was refused. A mistake in the form leaves its own message. */
static bool is_about_mesh(const sample *job, const sumac_form *form)
{
    return sumac_form_check(form, sumac_mesh_space_dimension(job->mesh)) == SUMAC_OK;
}

static exit_status print_sample(sample *job, sumac_form *form, int32_t dimension)
{
    sumac_context *const context = job->context;
    const invocation *const call = job->call;
    const char *text = NULL;
    int32_t order = -1;
    CHECK(option_integer(call, FORM_ORDER, 0, MAX_ORDER, &order));
    CHECK(outcome(context, sumac_options_create(context, &job->options)));
    CHECK(make_mesh(job, form, dimension));
    const sumac_status status = sumac_problem_create_with(job->mesh, form, order, 0, &job->problem);
    if (status == SUMAC_ERROR_INPUT && !option_value(call, FORM_MESH) && is_about_mesh(job, form))
        return fail("%s; give --mesh for a form that names groups", sumac_context_message(context));
    CHECK(outcome(context, status));
    CHECK(give_required_parameters(job));
    CHECK(give_state(job));
    for (const given_option *own = call->given; own < call->given + call->given_count; own++) {
        if (own->option == FORM_SET)
            CHECK(set_parameter(job, own->value));
        if (own->option == FORM_OPTION)
            CHECK(set_named_plan_option(context, call, job->options, own->value));
    }
    CHECK(outcome(context, sumac_problem_source(job->problem, job->options, &text)));
    printf("%s", text);
    return SUCCEEDED;
}

exit_status print_source(sumac_context *context, const invocation *call, sumac_form *form,
                         int32_t dimension)
{
    sample job = {.context = context, .call = call};
    const exit_status status = print_sample(&job, form, dimension);
    sumac_problem_destroy(job.problem);
    sumac_mesh_destroy(job.mesh);
    sumac_options_destroy(job.options);
    return status;
}
