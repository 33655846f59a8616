#include "linalg/vector.h"

#include "base/memory.h"
#include "linalg/checksum.h"
#include "linalg/host_values.h"

#include <inttypes.h>

sumac_status smc_vector_create(sumac_context *context, smc_numbering *numbering,
                               smc_precision precision, sumac_vector **vector)
{
    sumac_status status = SUMAC_OK;
    sumac_vector *made = NULL;
    *vector = NULL;
    SMC_TRY(SMC_NEW(&context->error, made, 1));
    *made = (sumac_vector){.space = smc_numbered_space(smc_context_retain(context),
                                                       smc_numbering_retain(numbering), precision),
                           .columns = 1};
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
    smc_numbering_release(vector->space.numbering);
    sumac_context_destroy(vector->space.context);
    free(vector);
}

int64_t sumac_vector_size(const sumac_vector *vector)
{
    return vector ? (int64_t)smc_numbering_unknown_count(vector->space.numbering) : 0;
}

sumac_status sumac_vector_read(const sumac_vector *vector, double *values, int64_t count)
{
    if (!vector)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK_GIVEN(&vector->space.context->error, values);
    const uint64_t size = smc_numbering_unknown_count(vector->space.numbering);
    if (count != (int64_t)size)
        return SMC_FAIL(&vector->space.context->error, SUMAC_ERROR_ARGUMENT,
                        "%s: the count is %" PRId64 ", but the vector has %" PRIu64 " entries",
                        __func__, count, size);
    smc_host_values source;
    SMC_CHECK(smc_host_values_map(smc_vector_span(vector), vector->space.precision, &source));
    for (uint64_t place = 0; place < size; place++)
        values[smc_numbering_file_unknown(vector->space.numbering, place)] =
            smc_host_value(&source, place);
    smc_host_values_unmap(&source);
    return SUMAC_OK;
}

sumac_status sumac_vector_checksum(const sumac_vector *vector, uint64_t *checksum)
{
    if (!vector)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK_GIVEN(&vector->space.context->error, checksum);
    const uint64_t size = smc_numbering_unknown_count(vector->space.numbering);
    smc_host_values source;
    SMC_CHECK(smc_host_values_map(smc_vector_span(vector), vector->space.precision, &source));
    *checksum = 0;
    for (uint64_t place = 0; place < size; place++)
        *checksum += smc_checksum_entry(smc_numbering_file_unknown(vector->space.numbering, place),
                                        SMC_VECTOR_COLUMN, smc_host_value(&source, place));
    smc_host_values_unmap(&source);
    return SUMAC_OK;
}

smc_span smc_vector_column(const sumac_vector *vector, uint32_t column)
{
    const size_t bytes = vector->space.size * smc_real_size(vector->space.precision);
    return (smc_span){&vector->values, column * bytes, bytes};
}

bool smc_vectors_overlap(const sumac_vector *a, const sumac_vector *b)
{
    return a == b && a->space.size > 0;
}

sumac_status smc_vector_check_fit(const sumac_vector *vector, smc_vector_space space,
                                  uint32_t columns, const char *function, const char *name)
{
    smc_error *const error = &space.context->error;
    const sumac_status misuse = SUMAC_ERROR_ARGUMENT;
    if (!vector)
        return SMC_FAIL(error, misuse, "%s: %s is NULL", function, name);
    if (vector->space.context != space.context)
        return SMC_FAIL(error, misuse, "%s: %s belongs to another context", function, name);
    if (vector->space.precision != space.precision)
        return SMC_FAIL(error, misuse, "%s: %s must be in %s precision", function, name,
                        space.precision == SMC_SINGLE ? "single" : "double");
    if (vector->space.size != space.size)
        return SMC_FAIL(error, misuse, "%s: %s has %" PRIu64 " rows, not %" PRIu64, function, name,
                        vector->space.size, space.size);
    if (columns > 0 && vector->columns != columns)
        return SMC_FAIL(error, misuse, "%s: %s has %" PRIu32 " column%s, not %" PRIu32, function,
                        name, vector->columns, vector->columns == 1 ? "" : "s", columns);
    if (!smc_numberings_agree(vector->space.numbering, space.numbering))
        return SMC_FAIL(
            error, misuse,
            "%s: %s is in another numbering; sumac_vector_assign() converts between them", function,
            name);
    return SUMAC_OK;
}
