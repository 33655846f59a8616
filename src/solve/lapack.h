/* The routines of LAPACK that Sumac calls. Fortran takes the length of each string last. */
#ifndef SUMAC_SOLVE_LAPACK_H
#define SUMAC_SOLVE_LAPACK_H

#include <stddef.h>

void dsygv_(const int *itype, const char *jobz, const char *uplo, const int *n, double *a,
            const int *lda, double *b, const int *ldb, double *w, double *work, const int *lwork,
            int *info, size_t jobz_length, size_t uplo_length);

#endif
