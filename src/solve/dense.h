/* Arithmetic on small dense blocks, stored by rows. LAPACK's bits would depend on the host. */
#ifndef SUMAC_SOLVE_DENSE_H
#define SUMAC_SOLVE_DENSE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* For a function that is called with constant sizes of blocks, so that they unroll its loops. */
#define SMC_SIZED static inline __attribute__((always_inline))

/* sum += left right, for blocks of height by inner and inner by width. The left one may be stored
 * transposed. */
SMC_SIZED void smc_block_add_product(double *restrict sum, const double *restrict left,
                                     bool is_transposed, const double *restrict right,
                                     uint32_t height, uint32_t inner, uint32_t width)
{
    const size_t down = is_transposed ? 1 : inner, along = is_transposed ? height : 1;
    /* Compilers do not find these vectors by themselves. */
    typedef double pair __attribute__((vector_size(16), aligned(8), may_alias));
#pragma GCC unroll 6
    for (size_t i = 0; i < height; i++, sum += width, left += down) {
#pragma GCC unroll 3
        for (size_t j = 0; j < width / 2; j++) {
            pair total = *(pair *)(sum + 2 * j);
#pragma GCC unroll 6
            for (size_t k = 0; k < inner; k++)
                total += left[k * along] * *(const pair *)(right + k * width + 2 * j);
            *(pair *)(sum + 2 * j) = total;
        }
        if (width % 2 == 0)
            continue;
#pragma GCC unroll 6
        for (size_t k = 0; k < inner; k++)
            sum[width - 1] += left[k * along] * right[k * width + width - 1];
    }
}

/* Step k of Gauss-Jordan inversion in place. `factor` stands for the reciprocal of the pivot. */
SMC_SIZED void smc_block_eliminate(double *block, size_t side, size_t k, double factor)
{
    double *const row = block + k * side;
    row[k] = 1;
    for (size_t j = 0; j < side; j++)
        row[j] *= factor;
    for (size_t i = 0; i < side; i++) {
        double *const other = block + i * side;
        const double multiple = -other[k];
        if (i == k || multiple == 0)
            continue;
        other[k] = 0;
        smc_block_add_product(other, &multiple, false, row, 1, 1, (uint32_t)side);
    }
}

#endif
