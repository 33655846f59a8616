/* The operations of a matrix that lies on the host. They run there, since the host reads its memory
 * faster than it could send it, and give the bits of the kernels. They block, and take arguments
 * that have been checked. */
#ifndef SUMAC_LINALG_MATRIX_HOST_H
#define SUMAC_LINALG_MATRIX_HOST_H

#include "linalg/matrix.h"

sumac_status smc_host_matrix_multiply(const sumac_matrix *matrix, bool is_transposed, double alpha,
                                      const sumac_vector *x, double beta, const sumac_vector *y);

/* a = beta a + alpha b, where b may be NULL or lie anywhere. */
sumac_status smc_host_matrix_combine(const sumac_matrix *a, double beta, double alpha,
                                     const sumac_matrix *b);

sumac_status smc_host_matrix_get_diagonal(const sumac_matrix *matrix, const sumac_vector *diagonal);

/* A NULL vector is all ones. */
sumac_status smc_host_matrix_add_diagonal(const sumac_matrix *matrix, double alpha,
                                          const sumac_vector *diagonal);
sumac_status smc_host_matrix_scale_sides(const sumac_matrix *matrix, const sumac_vector *left,
                                         const sumac_vector *right);

#endif
