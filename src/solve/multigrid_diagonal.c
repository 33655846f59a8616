#include "solve/multigrid_smoother.h"

#include "base/parallel.h"
#include "device/host_memory.h"

#include <math.h>

/* A block's diagonal is raised by this share, so that its inverse cannot blow up the rounding of A
 * to floats, even if it is singular. */
static const double lift = 1e-5;

/* An unknown with less than this share of its node's largest diagonal entry is only rounding. */
static const double least_effect = 1e-26;

enum { NODES_A_RANGE = 4096 };

typedef struct findings {
    double least, most;
    uint64_t first_zero;
} findings;

typedef struct inversion {
    const smc_blocks *matrix;
    const smc_numbering *numbering;
    double *inverse;
    findings found[SMC_MAX_WORKERS];
} inversion;

/* Gauss-Jordan elimination in place. Without pivoting, a symmetric block stays so. */
SMC_SIZED void invert(const double *block, double *inverse, size_t side)
{
    double largest = 0;
    for (size_t i = 0; i < side; i++)
        if (block[i * (side + 1)] != 1)
            largest = SMC_MAX(largest, fabs(block[i * (side + 1)]));
    for (size_t v = 0; v < side * side; v++)
        inverse[v] = block[v];
    for (size_t i = 0; side > 1 && i < side; i++)
        inverse[i * (side + 1)] *= 1 + lift;
    for (size_t k = 0; k < side; k++) {
        const double given = block[k * (side + 1)], left = inverse[k * (side + 1)];
        const double pivot = fabs(left) > lift / 2 * fabs(given) ? left : given;
        smc_block_eliminate(inverse, side, k, fabs(given) > least_effect * largest ? 1 / pivot : 0);
    }
}

static sumac_status invert_rows(void *data, const smc_range *range)
{
    static const double zeros[SMC_MAX_BLOCK_VALUES];
    inversion *const job = data;
    const size_t side = job->matrix->height;
    findings found = job->found[range->worker];
    for (size_t node = range->begin; node < range->end; node++) {
        const double *const stored = smc_blocks_diagonal(job->matrix, (uint32_t)node);
        const double *const block = stored ? stored : zeros;
        for (size_t i = 0; i < side; i++) {
            const double size = fabs(block[i * (side + 1)]);
            if (!isfinite(size))
                return SMC_FAIL(range->error, SUMAC_ERROR_CONVERGENCE,
                                "multigrid met a NaN or an infinity in the matrix");
            if (size == 0)
                found.first_zero =
                    SMC_MIN(found.first_zero, job->numbering->to_file[node] * side + i);
            else if (i == 0)
                found = (findings){SMC_MIN(found.least, size), SMC_MAX(found.most, size),
                                   found.first_zero};
        }
        if (side == 1)
            invert(block, job->inverse + node, 1);
        else if (side == 3)
            invert(block, job->inverse + node * 9, 3);
        else
            invert(block, job->inverse + node * side * side, side);
    }
    job->found[range->worker] = found;
    return SUMAC_OK;
}

sumac_status smc_diagonal_invert(const smc_blocks *matrix, const smc_numbering *numbering,
                                 smc_diagonal *diagonal, smc_error *error)
{
    findings all = {INFINITY, 0, UINT64_MAX};
    SMC_CHECK(SMC_NEW_PAGES(error, diagonal->inverse,
                            (size_t)matrix->row_count * matrix->height * matrix->height));
    inversion job = {.matrix = matrix, .numbering = numbering, .inverse = diagonal->inverse};
    for (size_t worker = 0; worker < SMC_MAX_WORKERS; worker++)
        job.found[worker] = all;
    SMC_CHECK(smc_parallel_for(matrix->row_count, NODES_A_RANGE, invert_rows, &job, error));
    for (size_t worker = 0; worker < SMC_MAX_WORKERS; worker++) {
        const findings *const own = &job.found[worker];
        all = (findings){SMC_MIN(all.least, own->least), SMC_MAX(all.most, own->most),
                         SMC_MIN(all.first_zero, own->first_zero)};
    }
    diagonal->magnitude = all.most > 0 ? sqrt(all.least) * sqrt(all.most) : 1;
    diagonal->first_zero = all.first_zero;
    return SUMAC_OK;
}
