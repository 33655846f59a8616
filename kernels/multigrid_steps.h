/* What multigrid.cl does with a product A x. Both C and OpenCL C read this. */
#ifndef SUMAC_KERNELS_MULTIGRID_STEPS_H
#define SUMAC_KERNELS_MULTIGRID_STEPS_H

typedef enum smc_step_kind {
    SMC_STEP_MULTIPLY,    /* y = A x */
    SMC_STEP_ADD,         /* y += A x */
    SMC_STEP_RESIDUAL,    /* y = b - A x */
    SMC_STEP_RELAX_ZERO,  /* y = weight D^-1 b */
    SMC_STEP_RELAX,       /* y = x + momentum x + weight D^-1 (b - A x) */
    SMC_STEP_RELAX_AGAIN, /* y = x + momentum (x - y) + weight D^-1 (b - A x) */
} smc_step_kind;

#endif
