/* A stage for the items of one workset. It shares the kernel and the tables of a model, which is
 * made for all the items but has room for one. */
#ifndef SUMAC_ASSEMBLE_STAGE_PART_H
#define SUMAC_ASSEMBLE_STAGE_PART_H

#include "assemble/stage_items.h"
#include "sum/workset_items.h"

/* What is needed only while the parts are made. A zeroed one may be released. */
struct smc_stage_model {
    const smc_stage *stage; /* which must outlive the parts */
    smc_variants variants;
    smc_stage_source source;
};

void smc_stage_model_release(smc_stage_model *model);

/* The request's items are the listed ones of the model's, and its terms are not read. Destroy the
 * part after a failure too. */
sumac_status smc_stage_create_part(const smc_planner *planner, const smc_stage_model *model,
                                   const smc_item_list *listed, const smc_integral_request *request,
                                   smc_stage **part);

/* Accepts NULL. */
void smc_stage_destroy_part(smc_stage *part);

#endif
