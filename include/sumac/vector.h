/* Vectors on the device, of one column or several: see sumac_vector(3). */
#ifndef SUMAC_VECTOR_H
#define SUMAC_VECTOR_H

#include <sumac/base.h>

SUMAC_BEGIN_DECLARATIONS

SUMAC_API void sumac_vector_destroy(sumac_vector *vector);
SUMAC_API int64_t sumac_vector_size(const sumac_vector *vector);
SUMAC_API sumac_status sumac_vector_read(const sumac_vector *vector, double *values, int64_t count);
SUMAC_API sumac_status sumac_vector_checksum(const sumac_vector *vector, uint64_t *checksum);

SUMAC_END_DECLARATIONS

#endif
