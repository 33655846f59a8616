/* sumac_cl.h: lends the OpenCL objects behind matrices and vectors. */
#include <sumac_cl.h>

#include "linalg/vector.h"

static sumac_precision public_precision(smc_precision precision)
{
    return precision == SMC_SINGLE ? SUMAC_PRECISION_SINGLE : SUMAC_PRECISION_DOUBLE;
}

sumac_status sumac_vector_buffer(const sumac_vector *vector, cl_mem *values,
                                 sumac_precision *precision)
{
    if (!vector)
        return SUMAC_ERROR_ARGUMENT;
    if (values)
        *values = vector->values.memory;
    if (precision)
        *precision = public_precision(vector->space.precision);
    return SUMAC_OK;
}

static void copy_numbering(const smc_numbering *numbering, int64_t *file_unknowns)
{
    for (uint64_t unknown = 0; unknown < smc_numbering_unknown_count(numbering); unknown++)
        file_unknowns[unknown] = (int64_t)smc_numbering_file_unknown(numbering, unknown);
}

sumac_status sumac_vector_copy_numbering(const sumac_vector *vector, int64_t *file_unknowns)
{
    if (!vector)
        return SUMAC_ERROR_ARGUMENT;
    if (file_unknowns)
        copy_numbering(vector->space.numbering, file_unknowns);
    return SUMAC_OK;
}
