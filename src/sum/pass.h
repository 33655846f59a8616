/* A pass adds the contributions of one list of items to a matrix or a vector, by one strategy. It
 * is planned once and run many times. Passes over the same values continue each other's sums. */
#ifndef SUMAC_SUM_PASS_H
#define SUMAC_SUM_PASS_H

#include "device/program.h"
#include "sum/incidence.h"
#include "sum/target.h"

typedef enum smc_strategy { SMC_TILED, SMC_RANK, SMC_GLOBALNZ, SMC_ATOMIC } smc_strategy;
typedef enum smc_schedule_shape { SMC_SHAPE_AUTO, SMC_SHAPE_CPU, SMC_SHAPE_GPU } smc_schedule_shape;
typedef enum smc_packing { SMC_PACK_BY_CUTOFF, SMC_PACK_BY_LPT } smc_packing;

/* How to sum. A size of 0 leaves the choice to the strategy. */
typedef struct smc_schedule {
    smc_strategy strategy;
    smc_precision precision;
    smc_schedule_shape shape;
    smc_packing packing;
    uint32_t tile_size, lanes, group_size, local_bytes, line_length;
} smc_schedule;

bool smc_schedule_is_for_gpu(const smc_schedule *schedule, const smc_device_traits *traits);

/* OpenCL C that computes contributions, as kernels/element.cl lays down. */
typedef struct smc_element {
    const char *source;
    uint32_t node_inputs, cell_inputs, state_size, parts;
    bool is_symmetric; /* bit for bit, as must be any sums that the pass continues */
    bool needs_one_lane;
    size_t argument_count;
    const smc_buffer *const *arguments; /* they must outlive the pass */
} smc_element;

typedef struct smc_pass_request {
    sumac_context *context;
    const smc_schedule *schedule;
    const smc_target *target;
    const smc_incidence *incidence;
    const smc_element *element;
    const uint32_t *labels; /* by item: what goes to `failure` if it is the lowest to fail */
    const uint32_t *tags;   /* by item, for the element; may be NULL */
    const smc_buffer *failure;
    /* The items touch every entry, and the sums start from zero, not from the stored values. */
    bool overwrites;
} smc_pass_request;

typedef enum smc_pass_buffer {
    SMC_PASS_LABELS,
    SMC_PASS_TAGS,
    SMC_PASS_SCRATCH,
    SMC_PASS_NODES,
    SMC_PASS_PLACES,
    SMC_PASS_SLOTS,     /* contributions between the two phases */
    SMC_PASS_DIRECTORY, /* tiles, lines or the starts of lists */
    SMC_PASS_CODES,
    SMC_PASS_COUNTER,
    SMC_PASS_BUFFERS,
} smc_pass_buffer;

/* Every kernel takes the values first, and then a count of its work. */
typedef struct smc_launch {
    smc_kernel kernel;
    uint64_t count;
    size_t groups, group_size;
} smc_launch;

typedef struct smc_pass {
    smc_buffer buffers[SMC_PASS_BUFFERS];
    smc_launch launches[2];
    uint32_t launch_count;
    bool needs_zeros; /* it only adds, though asked to overwrite */
} smc_pass;

/* After a failure the pass is zeroed. */
sumac_status smc_pass_create(const smc_pass_request *request, smc_pass *pass);

/* The last pass of a target with prescribed rows. It gives a matrix the rows and columns of the
 * identity there, and a vector its values in `increments`. */
sumac_status smc_pass_create_prescribing(sumac_context *context, const smc_schedule *schedule,
                                         const smc_target *target, const smc_buffer *increments,
                                         smc_pass *pass);

/* Does not block. */
sumac_status smc_pass_run(const smc_pass *pass, const smc_buffer *values);
void smc_pass_release(smc_pass *pass);

#endif
