/* The vectors' kernels, each built at its first use and kept for the context's life. */
#ifndef SUMAC_LINALG_VECTOR_KERNELS_H
#define SUMAC_LINALG_VECTOR_KERNELS_H

#include "device/program.h"
#include "kernels/vector_operations.h"
#include "linalg/vector.h"

typedef enum smc_vector_kernel {
    SMC_VECTOR_TRANSFORM,
    SMC_VECTOR_RANDOM,
    SMC_VECTOR_RENUMBER,
    SMC_VECTOR_SUM,
    SMC_VECTOR_ADVANCE,
    SMC_VECTOR_ROUND,
    SMC_VECTOR_MAX,
    SMC_VECTOR_KERNEL_COUNT
} smc_vector_kernel;

/* Those of one precision. The first reduction that needs a buffer makes it. */
typedef struct smc_vector_kernels {
    smc_kernel kernels[SMC_VECTOR_KERNEL_COUNT];
    smc_buffer totals, maxima, results;
    bool has_stale_totals; /* a reduction failed before it took them */
} smc_vector_kernels;

/* Columns of reals, as a kernel takes them. Offset and stride count entries. */
typedef struct smc_vector_columns {
    const smc_buffer *buffer;
    uint64_t offset, stride;
} smc_vector_columns;

/* The columns from `first` on. A vector's only column stands for any number of them. */
static inline smc_vector_columns smc_vector_operand(const sumac_vector *vector, uint64_t first)
{
    const uint64_t stride = smc_vector_stride(vector);
    return (smc_vector_columns){vector->array->buffer, vector->array->offset + first * stride,
                                stride};
}

/* One launch, whose arguments are added in order. It keeps its first failure until it runs. */
typedef struct smc_vector_launch {
    smc_vector_space space;
    smc_vector_kernels *shared;
    const smc_kernel *kernel;
    size_t group_size;
    uint64_t chunk_rows; /* that a group takes; may be raised before the run */
    uint32_t columns, next_argument;
    sumac_status status;
} smc_vector_launch;

/* For all rows of the space, in that many columns. `label` names the run in profiles. */
sumac_status smc_vector_launch_begin(smc_vector_space space, uint32_t columns,
                                     smc_vector_kernel kernel, const char *label,
                                     smc_vector_launch *launch);
void smc_vector_launch_add(smc_vector_launch *launch, size_t bytes, const void *value);

/* Up to SMC_VECTOR_INPUTS, as one argument in the space's precision. */
void smc_vector_launch_add_reals(smc_vector_launch *launch, size_t count, const double *values);

/* NULL gives a null pointer. */
void smc_vector_launch_add_buffer(smc_vector_launch *launch, const smc_buffer *buffer);
void smc_vector_launch_add_operand(smc_vector_launch *launch, smc_vector_columns operand);

/* The last two arguments of permuted(). The numbering may be NULL. */
void smc_vector_launch_add_numbering(smc_vector_launch *launch, smc_numbering *numbering,
                                     smc_direction direction);
sumac_status smc_vector_launch_run(const smc_vector_launch *launch);

/* The inputs of kernels/vector_transform.cl. A fill has no operand, but the first coefficient. */
typedef struct smc_vector_inputs {
    uint32_t count;
    smc_vector_columns operands[SMC_VECTOR_INPUTS];
    double coefficients[SMC_VECTOR_INPUTS];
} smc_vector_inputs;

/* Enqueues a transformation of operands that have been checked. */
sumac_status smc_vector_transform(smc_vector_space space, uint32_t columns,
                                  smc_vector_columns result, enum smc_transformation operation,
                                  const smc_vector_inputs *inputs);

#endif
