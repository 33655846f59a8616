/* Refuses every stage, until their kernels exist. */
#include "assemble/stage.h"

sumac_status smc_stage_create_integral(smc_planner *planner, const smc_integral_request *request,
                                       smc_stage **stage)
{
    (void)request;
    *stage = NULL;
    return SMC_FAIL(planner->error, SUMAC_ERROR_UNSUPPORTED, "this form needs staged kernels");
}

const smc_stage_layout *smc_stage_layout_of(const smc_stage *stage)
{
    (void)stage;
    return NULL;
}

sumac_status smc_stage_run_integral(const smc_stage *stage, smc_span matrices, bool chosen_only,
                                    smc_span vectors)
{
    (void)stage, (void)matrices, (void)chosen_only, (void)vectors;
    return SUMAC_ERROR_UNSUPPORTED;
}

void smc_stage_destroy(smc_stage *stage)
{
    (void)stage;
}
