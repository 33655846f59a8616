/* Vectors on the device, in its numbering. */
#ifndef SUMAC_LINALG_VECTOR_H
#define SUMAC_LINALG_VECTOR_H

#include "device/buffer.h"
#include "space/numbering.h"

struct sumac_vector {
    sumac_context *context;
    smc_numbering *numbering;
    smc_precision precision;
    smc_buffer values;
};

static inline smc_span smc_vector_span(const sumac_vector *vector)
{
    return smc_whole(&vector->values);
}

/* All zero. */
sumac_status smc_vector_create(sumac_context *context, smc_numbering *numbering,
                               smc_precision precision, sumac_vector **vector);

#endif
