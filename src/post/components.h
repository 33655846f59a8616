/* How files and pictures name the components of a result: as the form language does. */
#ifndef SUMAC_POST_COMPONENTS_H
#define SUMAC_POST_COMPONENTS_H

#include "form/tensor.h"

#include <math.h>

/* In the place of a component: the root of the sum of all their squares. */
#define SMC_MAGNITUDE UINT32_MAX

static inline double smc_component_value(const double *values, uint32_t width, uint32_t component)
{
    if (component != SMC_MAGNITUDE)
        return values[component];
    double magnitude = 0;
    for (uint32_t c = 0; c < width; c++)
        magnitude = hypot(magnitude, values[c]);
    return magnitude;
}

typedef struct smc_suffix {
    char text[8];
} smc_suffix;

/* "" for a scalar, and otherwise such as ".x" and ".xy", or "[3]" and "[3][0]" past three rows or
 * columns. Components run row by row. */
static inline smc_suffix smc_component_suffix(smc_tensor_shape shape, uint32_t component)
{
    const uint32_t indices[2] = {component / shape.columns, component % shape.columns};
    const bool has_letters = shape.rows <= 3 && shape.columns <= 3;
    smc_suffix suffix = {""};
    char *end = suffix.text;
    for (uint32_t k = 0; k < shape.rank && k < 2; k++) {
        if (k == 0 || !has_letters)
            *end++ = has_letters ? '.' : '[';
        *end++ = (char)((has_letters ? 'x' : '0') + indices[k]);
        if (!has_letters)
            *end++ = ']';
    }
    return suffix;
}

/* In a file, a shorter vector has zeros up to three components. */
static inline uint32_t smc_written_width(smc_tensor_shape shape)
{
    return shape.rank == 1 && shape.rows < 3 ? 3 : shape.rows * shape.columns;
}

#endif
