/* A stage as it is kept for running. */
#ifndef SUMAC_ASSEMBLE_STAGE_RUN_H
#define SUMAC_ASSEMBLE_STAGE_RUN_H

#include "assemble/stage_items.h"
#include "assemble/stage_shape.h"

/* In the order of the kernel's arguments. */
enum {
    SMC_STAGE_RECORDS,
    SMC_STAGE_INPUTS,
    SMC_STAGE_TASKS,
    SMC_STAGE_STRANDS,
    SMC_STAGE_TABLES,
    SMC_STAGE_SCRATCH,
    SMC_STAGE_BUFFERS
};

typedef struct smc_visit_list {
    smc_buffer buffer;
    uint64_t count;
} smc_visit_list;

struct smc_stage {
    const smc_form_plan *plan;
    smc_stage_layout layout;
    smc_stage_shape shape;
    smc_kernel kernel; /* none if there is nothing to store */
    smc_buffer settings, buffers[SMC_STAGE_BUFFERS];
    smc_visit_list all, chosen;
    const smc_buffer *direction; /* or NULL */
    bool has_all_matrices, is_at_points, blames_no_cell;
    uint64_t vector_tasks, tasks;
};

/* Gives a stage what depends on its items. `chosen` has their variants, and needs no lanes. */
sumac_status smc_stage_upload_items(const smc_planner *planner, const smc_items *items,
                                    const smc_stage_source *source, smc_visit_request chosen,
                                    smc_stage *stage, uint32_t *record_words);

/* Launches the kernel with no work, and waits: some drivers finish compiling then. */
sumac_status smc_stage_warm_up(const smc_stage *stage);

#endif
