/* The kernels of kernels/form_data.cl and lifting.cl. Their source depends only on the precision,
 * and on whether the mesh is above the second order, so the plans of a context share a program. */
#ifndef SUMAC_ASSEMBLE_DATA_KERNEL_H
#define SUMAC_ASSEMBLE_DATA_KERNEL_H

#include "assemble/plan.h"

typedef struct smc_form_plan smc_form_plan;

/* It always has the same launch, for which a driver compiles once. */
typedef struct smc_data_kernel {
    smc_kernel kernel;
    size_t groups, group_size;
} smc_data_kernel;

sumac_status smc_data_kernel_create(const smc_form_plan *plan, const char *name,
                                    smc_data_kernel *kernel);

/* A buffer, or else `bytes` at `value`. A zeroed one is a null pointer. */
typedef struct smc_argument {
    const smc_buffer *buffer;
    const void *value;
    size_t bytes;
} smc_argument;

#define SMC_BY_VALUE(object)                                                                       \
    {                                                                                              \
        .value = &(object), .bytes = sizeof(object)                                                \
    }

/* Every kernel takes a count of its work first, and then the arguments. Does not block, unless
 * there is no work: planning runs each kernel so, since some drivers finish compiling then. */
sumac_status smc_data_kernel_run(const smc_data_kernel *kernel, uint64_t count,
                                 const smc_argument *arguments, size_t argument_count);

#endif
