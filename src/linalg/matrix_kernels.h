/* Building and calling the kernels of a pattern's matrices. */
#ifndef SUMAC_LINALG_MATRIX_KERNELS_H
#define SUMAC_LINALG_MATRIX_KERNELS_H

#include "linalg/matrix.h"
#include "linalg/vector.h"

/* A kernel that takes its arguments one after another. The first failure waits for the launch. */
typedef struct smc_matrix_call {
    const smc_kernel *kernel;
    smc_precision precision;
    uint32_t argument;
    sumac_status status;
} smc_matrix_call;

/* Builds the kernel at its first use. */
smc_matrix_call smc_matrix_call_begin(const sumac_matrix *matrix, smc_matrix_operation operation);
void smc_matrix_call_buffer(smc_matrix_call *call, const smc_buffer *buffer);
void smc_matrix_call_count(smc_matrix_call *call, uint64_t count);
void smc_matrix_call_real(smc_matrix_call *call, double value);

/* Two arguments: the buffer, and the place of the span's first real. A zeroed span is null. */
void smc_matrix_call_span(smc_matrix_call *call, smc_span span);

/* Launches at least one group, so that a call with no work makes a driver finish compiling. */
sumac_status smc_matrix_call_launch(const smc_matrix_call *call, size_t groups, size_t group_size);

/* The work-items in a group of the product that stages its terms in local memory, and the terms
 * that each takes at a time; both 0 where the plain product serves. */
typedef struct smc_product_shape {
    uint32_t group_size, depth;
} smc_product_shape;

smc_product_shape smc_product_shape_of(const smc_pattern *pattern);

/* The space of y in y = A x, or of x. */
smc_vector_space smc_matrix_range(const sumac_matrix *matrix);
smc_vector_space smc_matrix_domain(const sumac_matrix *matrix);

/* As smc_vector_check_fit(), and the vector may not lie in the matrix's values. */
sumac_status smc_matrix_check_vector(const sumac_matrix *matrix, const sumac_vector *vector,
                                     smc_vector_space space, uint32_t columns, const char *function,
                                     const char *name);

/* The same for a vector that will be written. */
sumac_status smc_matrix_check_result(const sumac_matrix *matrix, const sumac_vector *vector,
                                     smc_vector_space space, uint32_t columns, const char *function,
                                     const char *name);

/* Builds the product's kernel and runs it on no rows. */
sumac_status smc_product_prepare(const sumac_matrix *matrix, bool is_transposed);

#endif
