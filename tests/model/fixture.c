#include "model/fixture.h"

#include "assemble/position.h"
#include "assemble/problem.h"
#include "base/memory.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

sumac_context *context;

const char wave_form[] = "field u : scalar\n"
                         "param rho = 1, c = 0, k = 1, f = 0\n"
                         "residual (rho * dt(dt(u)) + c * dt(u) - f) * test(u)\n"
                         "residual k * dot(grad(u), grad(test(u)))\n";

void require(sumac_status status)
{
    tap_require(status, context);
}

void check_refusal(sumac_status status, sumac_status expected, const char *part)
{
    if (tap_fails(status, expected, sumac_context_message(context), part, "refused: %s", part))
        tap_note("%s", sumac_context_message(context));
}

sumac_problem *create_problem(const char *form, sumac_cell_type type, const int64_t cells[3],
                              int32_t order)
{
    sumac_mesh *mesh = NULL;
    sumac_form *parsed = NULL;
    sumac_problem *problem = NULL;
    require(sumac_mesh_create_box(context, type, cells, &mesh));
    require(strchr(form, '\n') ? sumac_form_parse(context, form, "test", &parsed)
                               : sumac_form_load(context, form, &parsed));
    require(sumac_problem_create_with(mesh, parsed, order, 0, &problem));
    sumac_form_destroy(parsed);
    sumac_mesh_destroy(mesh);
    return problem;
}

sumac_problem *create_rod(const char *form)
{
    return create_problem(form, SUMAC_CELL_LINE2, (int64_t[]){CELLS, 1, 1}, -1);
}

void set(sumac_problem *problem, const char *parameter, const char *expression)
{
    require(sumac_problem_set(problem, parameter, expression, NULL));
}

sumac_options *create_options(const char *text)
{
    sumac_options *options = NULL;
    char name[32], value[32];
    int length = 0;
    require(sumac_options_create(context, &options));
    for (; sscanf(text, " %31[^=]=%31s%n", name, value, &length) == 2; text += length)
        require(sumac_options_set(options, name, value));
    return options;
}

sumac_model *create_model(const sumac_problem *problem, const char *options)
{
    sumac_options *const parsed = create_options(options);
    sumac_model *model = NULL;
    require(sumac_model_create_for_problem(problem, parsed, &model));
    sumac_options_destroy(parsed);
    return model;
}

const double *values_of(const sumac_vector *vector)
{
    static double values[MOST_UNKNOWNS];
    require(sumac_vector_read(vector, values, SMC_MIN(sumac_vector_size(vector), MOST_UNKNOWNS)));
    return values;
}

double distance(const sumac_vector *vector, sumac_problem *problem, const char *field,
                const char *expression)
{
    static double expected[MOST_UNKNOWNS];
    const double *const values = values_of(vector);
    smc_field_part part;
    double largest = 0;
    require(smc_find_part(problem, field, &part));
    const smc_problem_field *const own = &problem->fields[part.field];
    const uint32_t width = smc_shape_size(part.shape);
    require(smc_interpolate(own->space, expression, part.shape, NULL, expected));
    for (uint32_t k = 0; k < own->space->node_count * width; k++) {
        const uint32_t unknown =
            own->first_unknown + k / width * own->components + part.first + k % width;
        const double difference = fabs(values[unknown] - expected[k]);
        largest = isnan(largest) || difference <= largest ? largest : difference;
    }
    return largest;
}

sumac_stepper *run(sumac_model *model, double end, int steps)
{
    sumac_stepper *stepper = NULL;
    require(sumac_stepper_create(model, NULL, &stepper));
    for (int k = 0; k < steps; k++)
        require(sumac_stepper_step(stepper, end / steps));
    return stepper;
}

static sumac_status note(void *data, sumac_stage stage, int64_t iteration, double value)
{
    record *const kept = data;
    (void)iteration;
    if (stage == kept->stage && kept->count < (int)SMC_LENGTH(kept->values))
        kept->values[kept->count++] = value;
    return SUMAC_OK;
}

void keep_record(sumac_model *model, sumac_stage stage, record *kept)
{
    *kept = (record){.stage = stage};
    require(sumac_model_set_monitor(model, note, kept));
}
