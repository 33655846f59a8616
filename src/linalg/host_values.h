/* A device array of reals, or a run of one, as the host reads it. */
#ifndef SUMAC_LINALG_HOST_VALUES_H
#define SUMAC_LINALG_HOST_VALUES_H

#include "linalg/matrix.h"

typedef struct smc_host_values {
    smc_precision precision;
    uint64_t first; /* the place in the array of the value at `memory` */
    void *memory;
    const smc_buffer *mapped; /* NULL unless the memory is a mapping */
} smc_host_values;

/* Waits for the queue and shows the span, without a copy where the device shares the
 * host's memory. Zeroed values may be unmapped. */
sumac_status smc_host_values_map(smc_span span, smc_precision precision, smc_host_values *values);
sumac_status smc_matrix_map(const sumac_matrix *matrix, smc_host_values *values);
void smc_host_values_unmap(smc_host_values *values);

static inline double smc_host_value(const smc_host_values *values, uint64_t place)
{
    const uint64_t offset = place - values->first;
    return values->precision == SMC_SINGLE ? (double)((const float *)values->memory)[offset]
                                           : ((const double *)values->memory)[offset];
}

/* The result of + - * / on two floats, taken in double and then rounded, is the one in float. */
static inline double smc_rounded(smc_precision precision, double value)
{
    if (precision != SMC_SINGLE)
        return value;
    /* GCC 12 drops the rounding where it vectorises two such conversions. */
    const volatile float rounded = (float)value;
    return (double)rounded;
}

/* Not for a mapping. */
static inline void smc_host_value_set(const smc_host_values *values, uint64_t place, double value)
{
    if (values->precision == SMC_SINGLE)
        ((float *)values->memory)[place - values->first] = (float)value;
    else
        ((double *)values->memory)[place - values->first] = value;
}

#endif
