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
    bool is_ungrouped; /* `rank` packs single summations, not whole rows */
    uint32_t tile_size, lanes, group_size, local_bytes, line_length;
} smc_schedule;

bool smc_schedule_is_for_gpu(const smc_schedule *schedule, const smc_device_traits *traits);

/* Sets the kernel's arguments from `first` on. */
typedef sumac_status smc_binder(const void *owner, const smc_kernel *kernel, uint32_t first);

/* OpenCL C that computes contributions, as kernels/element.cl lays down. */
typedef struct smc_element {
    /* The caller's code, or NULL. It opens the program, so none of the schedule's names reaches it.
     */
    const char *prologue;
    const char *source;
    uint32_t node_inputs; /* refused unless 0 if any row is skipped */
    uint32_t cell_inputs, state_size, parts;
    bool is_symmetric; /* bit for bit, as must be any sums that the pass continues */
    bool needs_one_lane;
    /* ELEMENT_PARAMETERS are these buffers, which must outlive the pass, and then whatever `bind`
     * sets, if it is not NULL. Planning calls it for a launch that has no work. */
    size_t argument_count;
    const smc_buffer *const *arguments;
    smc_binder *bind;
    const void *owner;
} smc_element;

typedef struct smc_pass_request {
    sumac_context *context;
    const smc_schedule *schedule;
    const smc_target *target;
    const smc_incidence *incidence;
    const smc_element *element;
    /* By item: what goes to `failure` if it is the lowest to fail. Both are NULL if none can. */
    const uint32_t *labels;
    const smc_buffer *failure;
    const uint32_t *tags; /* by item, for the element; may be NULL */
    bool tags_are_items;  /* in place of `tags`: each item's own number */
    /* The sums start from zero, not from the stored values, and entries with no sum become zero. */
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

/* Every kernel starts with TARGET_PARAMETERS, which end with a count of its work. */
typedef struct smc_launch {
    smc_kernel kernel;
    uint64_t count;
    size_t groups, group_size;
} smc_launch;

typedef struct smc_pass {
    smc_buffer buffers[SMC_PASS_BUFFERS];
    smc_launch launches[2];
    uint32_t launch_count; /* 0 if there is nothing to add */
    uint32_t first_bound;  /* where an smc_binder starts in the first launch, the element's */
    size_t real_size;
    bool needs_zeros; /* asked to overwrite, it only adds, or leaves some entries alone */
} smc_pass;

/* After a failure the pass is zeroed. */
sumac_status smc_pass_create(const smc_pass_request *request, smc_pass *pass);

/* The last pass of a target with prescribed rows. It gives a matrix the rows and columns of the
 * identity there, and a vector its values in `increments`, which is in the schedule's order. */
sumac_status smc_pass_create_prescribing(sumac_context *context, const smc_schedule *schedule,
                                         const smc_target *target, const smc_buffer *increments,
                                         smc_pass *pass);

/* Gives the element new arguments for the runs that follow. */
sumac_status smc_pass_bind(const smc_pass *pass, smc_binder *bind, const void *owner);

/* `values` is exactly the target's, and need be aligned only to a real. Does not block. */
sumac_status smc_pass_run(const smc_pass *pass, smc_span values);
void smc_pass_release(smc_pass *pass);

#endif
