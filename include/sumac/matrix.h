/* Sparse matrices on the device: see sumac_matrix(3). */
#ifndef SUMAC_MATRIX_H
#define SUMAC_MATRIX_H

#include <sumac/base.h>

SUMAC_BEGIN_DECLARATIONS

SUMAC_API void sumac_matrix_destroy(sumac_matrix *matrix);
SUMAC_API int64_t sumac_matrix_row_count(const sumac_matrix *matrix);

/* Entries of the pattern, which constraints do not shrink. */
SUMAC_API int64_t sumac_matrix_entry_count(const sumac_matrix *matrix);

/* Copies the matrix as CSR with ascending columns, into arrays of rows + 1, entries and entries
 * elements. Any of them may be NULL. */
SUMAC_API sumac_status sumac_matrix_copy_csr(const sumac_matrix *matrix, int64_t *row_starts,
                                             int64_t *columns, double *values);

/* Figures that no layout or device numbering changes. Outputs may be NULL. A system's checksum is
 * the sum of its matrix's and its vector's, modulo 2^64. */
SUMAC_API sumac_status sumac_matrix_invariants(const sumac_matrix *matrix, double *trace,
                                               double *frobenius, uint64_t *checksum);

SUMAC_END_DECLARATIONS

#endif
