/* Labelled arrays of up to seven dimensions, on the device or the host: see sumac_array(3). */
#ifndef SUMAC_ARRAY_H
#define SUMAC_ARRAY_H

#include <sumac/base.h>

SUMAC_BEGIN_DECLARATIONS

#define SUMAC_MAX_RANK 7

typedef enum sumac_type {
    SUMAC_FLOAT64 = 0,
    SUMAC_FLOAT32 = 1,
    SUMAC_INT64 = 2,
    SUMAC_INT32 = 3,
    SUMAC_UINT64 = 4,
    SUMAC_UINT32 = 5,
    SUMAC_UINT8 = 6,
} sumac_type;

typedef enum sumac_order { SUMAC_ROW_MAJOR = 0, SUMAC_COLUMN_MAJOR = 1 } sumac_order;

/* Zeroed device memory. Strides count elements, here and below. */
SUMAC_API sumac_status sumac_array_create(sumac_context *context, const char *label,
                                          sumac_type type, int32_t rank, const int64_t *extents,
                                          sumac_order order, sumac_array **array);
SUMAC_API sumac_status sumac_array_create_strided(sumac_context *context, const char *label,
                                                  sumac_type type, int32_t rank,
                                                  const int64_t *extents, const int64_t *strides,
                                                  sumac_array **array);

/* A host array in the caller's memory, which must outlive it. NULL strides mean row-major. */
SUMAC_API sumac_status sumac_array_wrap_host(sumac_context *context, const char *label,
                                             sumac_type type, int32_t rank, const int64_t *extents,
                                             const int64_t *strides, void *data,
                                             sumac_array **array);

/* Shares the elements from `begins` up to `ends`, at `steps`, in each dimension. A step of 0 takes
 * only the first and drops the dimension. NULL stands for all 0, the extents and all 1. */
SUMAC_API sumac_status sumac_array_slice(const sumac_array *array, const int64_t *begins,
                                         const int64_t *ends, const int64_t *steps,
                                         sumac_array **slice);

/* A host array with the shape and strides of a device one, or the reverse; copy to give it the
 * values. Where the device shares the host's memory, so do the two, and that moves nothing. */
SUMAC_API sumac_status sumac_array_create_mirror(const sumac_array *array, sumac_array **mirror);
SUMAC_API void sumac_array_destroy(sumac_array *array);

/* Copies between arrays of one type and shape, in any layouts; they may overlap. Enqueues if both
 * are on the device. */
SUMAC_API sumac_status sumac_array_copy(sumac_array *to, const sumac_array *from);

/* Sets every element to the one at `value`. Enqueues on the device. */
SUMAC_API sumac_status sumac_array_fill(sumac_array *array, const void *value);

/* Copy all `count` elements from or to host memory, where they lie in row-major order. */
SUMAC_API sumac_status sumac_array_write(sumac_array *array, const void *values, int64_t count);
SUMAC_API sumac_status sumac_array_read(const sumac_array *array, void *values, int64_t count);

/* The first element of a host array; NULL for a device array. */
SUMAC_API void *sumac_array_data(const sumac_array *array);
SUMAC_API const char *sumac_array_label(const sumac_array *array);
SUMAC_API sumac_type sumac_array_type(const sumac_array *array);
SUMAC_API int32_t sumac_array_rank(const sumac_array *array);
SUMAC_API int64_t sumac_array_size(const sumac_array *array);

/* These give -1 for a dimension out of range. */
SUMAC_API int64_t sumac_array_extent(const sumac_array *array, int32_t dimension);
SUMAC_API int64_t sumac_array_stride(const sumac_array *array, int32_t dimension);

SUMAC_END_DECLARATIONS

#endif
