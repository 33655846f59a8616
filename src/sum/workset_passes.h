/* The passes that make K, or those that make F, in worksets. Each workset has its own copy of what
 * its elements read at the nodes. */
#ifndef SUMAC_SUM_WORKSET_PASSES_H
#define SUMAC_SUM_WORKSET_PASSES_H

#include "sum/pass_recipe.h"

typedef struct smc_workset_passes smc_workset_passes;

typedef struct smc_passes_request {
    sumac_context *context;
    const smc_schedule *schedule;
    const smc_target *target;
    uint32_t forced_rows;
    smc_node_arrays node_arrays; /* none if the elements read nothing there */
    /* For a vector with prescribed rows: one of those arrays. */
    const smc_buffer *increments;
} smc_passes_request;

/* Destroy them after a failure too. */
sumac_status smc_workset_passes_create(const smc_passes_request *request,
                                       smc_workset_passes **passes);

/* Accepts NULL. */
void smc_workset_passes_destroy(smc_workset_passes *passes);

/* In the order of summation. The element's `owner` must outlive the passes, which bind it anew for
 * each run. The pass that finishes any prescribed rows follows unasked. */
sumac_status smc_workset_passes_add(smc_workset_passes *passes, const smc_pass_request *request);

smc_cutter smc_workset_passes_cutter(smc_workset_passes *passes);

/* Frees what only the cutter needs. */
void smc_workset_passes_finish(smc_workset_passes *passes);

/* Renews the copies of a parked array, or with NULL of all. The queue must be idle. */
void smc_workset_passes_refresh(const smc_workset_passes *passes, const smc_workset_list *list,
                                const smc_buffer *array);

/* The body of a run, whose data are the passes. */
sumac_status smc_workset_passes_run(const void *passes, const smc_workset *workset, smc_span matrix,
                                    smc_span vector);

#endif
