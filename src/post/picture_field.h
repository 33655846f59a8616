/* The quantity that a picture shows, anywhere in the cells. */
#ifndef SUMAC_POST_PICTURE_FIELD_H
#define SUMAC_POST_PICTURE_FIELD_H

#include "post/components.h"
#include "post/picture_scale.h"
#include "post/sampling.h"

#include <math.h>

typedef struct smc_drawn_field {
    const smc_sampling *sampling;
    const double *values; /* `width` at each point */
    uint32_t width;
    uint32_t component;         /* or SMC_MAGNITUDE */
    const double *displacement; /* by point, along each axis of the mesh's space; or NULL */
} smc_drawn_field;

typedef struct smc_field_sample {
    double position[3], displacement[3], value;
} smc_field_sample;

/* An element's functions at a point, with those that vanish but for rounding made 0. */
void smc_field_weights(const smc_finite_element *element, const double point[3], double *weights);

/* `cell` counts among those of its type. */
smc_field_sample smc_field_interpolate(const smc_drawn_field *field, sumac_cell_type type,
                                       uint32_t cell, const double *weights);
smc_field_sample smc_field_at_point(const smc_drawn_field *field, uint32_t point);

/* Of the points. */
typedef struct smc_field_survey {
    smc_interval values, bounds[3];
    double size; /* the bounds' diagonal */
    double largest_displacement;
} smc_field_survey;

smc_field_survey smc_field_survey_of(const smc_drawn_field *field);

static inline double smc_length(const double vector[3])
{
    return hypot(hypot(vector[0], vector[1]), vector[2]);
}

#endif
