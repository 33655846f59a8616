#include "post/picture_field.h"

void smc_field_weights(const smc_finite_element *element, const double point[3], double *weights)
{
    double gradients[SMC_MAX_CELL_NODES][3];
    smc_finite_element_evaluate(element, point, weights, gradients);
    for (uint32_t f = 0; f < element->function_count; f++)
        weights[f] = fabs(weights[f]) < 1e-13 ? 0 : weights[f];
}

static smc_field_sample weigh_points(const smc_drawn_field *field, const uint32_t *points,
                                     const double *weights, uint32_t count)
{
    const smc_sampling *const sampling = field->sampling;
    const uint32_t moving = field->displacement ? sampling->space->mesh->space_dimension : 0;
    const bool is_magnitude = field->component == SMC_MAGNITUDE;
    const uint32_t first = is_magnitude ? 0 : field->component;
    const uint32_t width = is_magnitude ? field->width : 1;
    smc_field_sample sample = {0};
    double components[SMC_MAX_EXTENT * SMC_MAX_EXTENT];
    for (uint32_t c = 0; c < width; c++)
        components[c] = 0;
    for (uint32_t k = 0; k < count; k++) {
        if (weights[k] == 0)
            continue;
        const size_t point = points[k], node = smc_point_node(sampling, points[k]);
        for (uint32_t d = 0; d < 3; d++)
            sample.position[d] += weights[k] * sampling->positions[3 * node + d];
        for (uint32_t d = 0; d < moving; d++)
            sample.displacement[d] += weights[k] * field->displacement[moving * point + d];
        for (uint32_t c = 0; c < width; c++)
            components[c] += weights[k] * field->values[field->width * point + first + c];
    }
    sample.value = smc_component_value(components, width, is_magnitude ? SMC_MAGNITUDE : 0);
    return sample;
}

smc_field_sample smc_field_interpolate(const smc_drawn_field *field, sumac_cell_type type,
                                       uint32_t cell, const double *weights)
{
    const uint32_t count = field->sampling->space->elements[type].function_count;
    return weigh_points(field, &field->sampling->cell_points[type][(size_t)cell * count], weights,
                        count);
}

smc_field_sample smc_field_at_point(const smc_drawn_field *field, uint32_t point)
{
    return weigh_points(field, &point, (const double[]){1}, 1);
}

smc_field_survey smc_field_survey_of(const smc_drawn_field *field)
{
    smc_field_survey survey = {
        .values = SMC_EMPTY_INTERVAL,
        .bounds = {SMC_EMPTY_INTERVAL, SMC_EMPTY_INTERVAL, SMC_EMPTY_INTERVAL}};
    for (uint32_t point = 0; point < field->sampling->point_count; point++) {
        const smc_field_sample sample = smc_field_at_point(field, point);
        const double moved = smc_length(sample.displacement);
        smc_interval_include(&survey.values, sample.value);
        for (uint32_t d = 0; d < 3; d++)
            smc_interval_include(&survey.bounds[d], sample.position[d]);
        if (isfinite(moved))
            survey.largest_displacement = fmax(survey.largest_displacement, moved);
    }
    for (uint32_t d = 0; d < 3; d++)
        survey.size = hypot(survey.size, survey.bounds[d].high - survey.bounds[d].low);
    return survey;
}
