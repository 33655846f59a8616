/* A staged plan in worksets. Each has stages and a block sum of its own, for its items alone. */
#ifndef SUMAC_ASSEMBLE_STAGED_WORKSETS_H
#define SUMAC_ASSEMBLE_STAGED_WORKSETS_H

#include "assemble/block_sum.h"
#include "assemble/stage_part.h"

typedef struct smc_staged_integral {
    smc_stage *stage;
    bool is_constrained; /* F needs some of its matrices */
} smc_staged_integral;

/* The whole, or a workset's `work`. */
struct smc_staged {
    size_t count;
    smc_staged_integral *integrals; /* in the order of summation, and as the sum's sources */
    smc_block_sum *sum;             /* NULL in a whole that has worksets */
    smc_pass prescribing;           /* of F, in such a whole */
};

/* Gives the plan its pattern and its worksets. The models are as the sources. */
sumac_status smc_staged_cut(const smc_block_request *whole, const smc_stage_model *models);

#endif
