/* Multigrid's matrices on the device.
 *
 * A cycle only has to approximate, so they are stored as floats, which halves what it reads. Sums
 * are taken in the vectors' precision, and coarse matrices are made from unrounded values. */
#ifndef SUMAC_SOLVE_MULTIGRID_DEVICE_H
#define SUMAC_SOLVE_MULTIGRID_DEVICE_H

#include "kernels/multigrid_steps.h"
#include "linalg/vector.h"
#include "solve/multigrid_blocks.h"

typedef struct smc_cycle_target {
    sumac_context *context;
    smc_precision precision; /* of the vectors */
    bool has_gpu_shape;
} smc_cycle_target;

/* Zeroed, it may be released. */
typedef struct smc_device_blocks {
    smc_precision precision; /* of the vectors */
    smc_pattern *pattern;    /* borrowed, if it has the same blocks; set before the first upload */
    smc_buffer starts, columns, values;
    double scale; /* a power of two, by which the values were divided to suit a float's range */
    smc_kernel kernel;
    uint32_t row_count, share, most_share, group_size;
} smc_device_blocks;

/* Later uploads replace only the values. `magnitude` is a typical value's. */
sumac_status smc_device_blocks_upload(const smc_cycle_target *target, const smc_blocks *matrix,
                                      double magnitude, smc_device_blocks *made);

/* The same for the matrix's transpose, whose values are near 1. */
sumac_status smc_device_blocks_upload_transpose(const smc_cycle_target *target,
                                                const smc_blocks *matrix,
                                                const smc_transpose *transpose,
                                                smc_device_blocks *made);
void smc_device_blocks_release(smc_device_blocks *matrix);

/* What a kind of step does not use may be left out. */
typedef struct smc_cycle_step {
    smc_step_kind kind;
    const sumac_vector *x, *b;
    sumac_vector *y;
    const smc_buffer *inverse_diagonal;
    double momentum, weight;
} smc_cycle_step;

/* Enqueues. */
sumac_status smc_device_blocks_run(const smc_device_blocks *matrix, const smc_cycle_step *step);

#endif
