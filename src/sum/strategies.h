/* Each strategy fills in a draft: its arrays, its source and its launches. */
#ifndef SUMAC_SUM_STRATEGIES_H
#define SUMAC_SUM_STRATEGIES_H

#include "sum/draft.h"

sumac_status smc_plan_tiled_cpu(smc_draft *draft);
sumac_status smc_plan_tiled_gpu(smc_draft *draft);
sumac_status smc_plan_rank(smc_draft *draft);
sumac_status smc_plan_globalnz(smc_draft *draft);
sumac_status smc_plan_atomic(smc_draft *draft);

/* The first phase of the last three: composes the program around the deposit() in `strategy_file`,
 * and adds a launch that computes each item once. Slots and places must have been uploaded.
 * deposit() takes ITEM_VALUES values of a block, LANES reals apart, from its `first` on, and
 * destination() says where they start. */
sumac_status smc_plan_sweep(smc_draft *draft, const char *strategy_file);

/* The work-items that share a block in either phase, with ITEM_VALUES values each. */
size_t smc_sweep_block_shares(const smc_draft *draft);

#endif
