/* The arithmetic of extents and strides. */
#ifndef SUMAC_ARRAY_SHAPE_H
#define SUMAC_ARRAY_SHAPE_H

#include "array/array.h"

/* A shape as a caller gives it. Without strides, the elements are packed in `order`. */
typedef struct smc_given_shape {
    sumac_type type;
    int32_t rank;
    const int64_t *extents, *strides;
    sumac_order order;
} smc_given_shape;

/* Checks the shape, and that its bytes can be counted, and stores it in `array`. */
sumac_status smc_shape_accept(const smc_given_shape *shape, sumac_array *array, smc_error *error);

/* Gives the array the strides of elements with no gaps. */
void smc_shape_pack(sumac_array *array, sumac_order order);

/* The elements from the first to the last, gaps included. */
uint64_t smc_shape_reach(const sumac_array *array);

/* Lists the dimensions longer than 1 by ascending stride, and returns their number. */
uint32_t smc_shape_sort(const sumac_array *array, uint32_t dimensions[SUMAC_MAX_RANK]);

#endif
