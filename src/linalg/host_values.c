#include "linalg/host_values.h"

sumac_status smc_host_values_map(smc_span span, smc_precision precision, smc_host_values *values)
{
    *values = (smc_host_values){.precision = precision, .mapped = span.buffer};
    return smc_span_map(span, &values->memory);
}

sumac_status smc_matrix_map(const sumac_matrix *matrix, smc_host_values *values)
{
    if (!smc_matrix_is_on_host(matrix))
        return smc_host_values_map(smc_matrix_span(matrix), matrix->precision, values);
    *values = (smc_host_values){matrix->precision, .memory = sumac_array_data(matrix->values)};
    return smc_device_finish(matrix->pattern->context);
}

void smc_host_values_unmap(smc_host_values *values)
{
    if (values->mapped)
        smc_buffer_unmap(values->mapped, values->memory);
    *values = (smc_host_values){0};
}
