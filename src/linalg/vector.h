/* Vectors on the device, of one column or several. Each column is contiguous. */
#ifndef SUMAC_LINALG_VECTOR_H
#define SUMAC_LINALG_VECTOR_H

#include "device/buffer.h"
#include "space/numbering.h"

/* What vectors must share to meet in an operation. */
typedef struct smc_vector_space {
    sumac_context *context;
    smc_precision precision;
    uint64_t size;
    smc_numbering *numbering; /* NULL for the caller's */
} smc_vector_space;

struct sumac_vector {
    smc_vector_space space;
    uint32_t columns;
    smc_buffer values;
};

static inline smc_vector_space smc_numbered_space(sumac_context *context, smc_numbering *numbering,
                                                  smc_precision precision)
{
    return (smc_vector_space){context, precision, smc_numbering_unknown_count(numbering),
                              numbering};
}

/* One column, all zero. */
sumac_status smc_vector_create(sumac_context *context, smc_numbering *numbering,
                               smc_precision precision, sumac_vector **vector);

/* The bytes of a column, which may start at any multiple of a real's size. */
smc_span smc_vector_column(const sumac_vector *vector, uint32_t column);

static inline smc_span smc_vector_span(const sumac_vector *vector)
{
    return smc_vector_column(vector, 0);
}

/* Whether any entry of one lies in the other. */
bool smc_vectors_overlap(const sumac_vector *a, const sumac_vector *b);

/* Fails unless the vector is given, is of the space and, unless `columns` is 0, has that many.
 * The message goes to the space's context, and starts as in "FUNCTION: NAME has ...". */
sumac_status smc_vector_check_fit(const sumac_vector *vector, smc_vector_space space,
                                  uint32_t columns, const char *function, const char *name);

#endif
