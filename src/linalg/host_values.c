#include "linalg/host_values.h"

sumac_status smc_host_values_map(smc_span span, smc_precision precision, smc_host_values *values)
{
    *values = (smc_host_values){.precision = precision, .mapped = span.buffer};
    return smc_span_map(span, &values->memory);
}

void smc_host_values_unmap(smc_host_values *values)
{
    if (values->mapped)
        smc_buffer_unmap(values->mapped, values->memory);
    *values = (smc_host_values){0};
}
