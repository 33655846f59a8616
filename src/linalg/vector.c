#include "linalg/vector.h"

#include "base/memory.h"
#include "linalg/checksum.h"
#include "linalg/host_values.h"

sumac_status smc_vector_create(sumac_context *context, smc_numbering *numbering,
                               smc_precision precision, sumac_vector **vector)
{
    sumac_status status = SUMAC_OK;
    sumac_vector *made = NULL;
    *vector = NULL;
    SMC_TRY(SMC_NEW(&context->error, made, 1));
    *made = (sumac_vector){.context = smc_context_retain(context),
                           .numbering = smc_numbering_retain(numbering),
                           .precision = precision};
    SMC_TRY(smc_buffer_create_reals(context, "the vector", precision,
                                    smc_numbering_unknown_count(numbering), NULL, &made->values));
    *vector = made;
    made = NULL;
done:
    sumac_vector_destroy(made);
    return status;
}

void sumac_vector_destroy(sumac_vector *vector)
{
    if (!vector)
        return;
    smc_buffer_release(&vector->values);
    smc_numbering_release(vector->numbering);
    sumac_context_destroy(vector->context);
    free(vector);
}

int64_t sumac_vector_size(const sumac_vector *vector)
{
    return vector ? (int64_t)smc_numbering_unknown_count(vector->numbering) : 0;
}

sumac_status sumac_vector_copy(const sumac_vector *vector, double *values)
{
    if (!vector)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK_GIVEN(&vector->context->error, values);
    const uint64_t size = smc_numbering_unknown_count(vector->numbering);
    smc_host_values source;
    SMC_CHECK(smc_host_values_map(&vector->values, vector->precision, &source));
    for (uint64_t place = 0; place < size; place++)
        values[smc_numbering_file_unknown(vector->numbering, place)] =
            smc_host_value(&source, place);
    smc_host_values_unmap(&source);
    return SUMAC_OK;
}

sumac_status sumac_vector_checksum(const sumac_vector *vector, uint64_t *checksum)
{
    if (!vector)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK_GIVEN(&vector->context->error, checksum);
    const uint64_t size = smc_numbering_unknown_count(vector->numbering);
    smc_host_values source;
    SMC_CHECK(smc_host_values_map(&vector->values, vector->precision, &source));
    *checksum = 0;
    for (uint64_t place = 0; place < size; place++)
        *checksum += smc_checksum_entry(smc_numbering_file_unknown(vector->numbering, place),
                                        SMC_VECTOR_COLUMN, smc_host_value(&source, place));
    smc_host_values_unmap(&source);
    return SUMAC_OK;
}
