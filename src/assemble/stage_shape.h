/* How a stage's work is spread over a device. It never changes the bits. */
#ifndef SUMAC_ASSEMBLE_STAGE_SHAPE_H
#define SUMAC_ASSEMBLE_STAGE_SHAPE_H

#include "form/stage_source.h"
#include "sum/pass.h"

/* A team of work-items shares `lanes` items, and a scratch. */
typedef struct smc_stage_shape {
    size_t lanes, team, teams; /* `teams` in a work-group */
    size_t scratch_size;       /* of a team, in values for each lane */
    bool is_local;             /* the scratch */
    size_t most_groups;        /* in one launch */
} smc_stage_shape;

smc_stage_shape smc_stage_shape_of(const smc_stage_source *source, const smc_schedule *schedule,
                                   const smc_device_traits *traits);

/* The work-groups of the next launch, with this many visits left. */
size_t smc_stage_groups(const smc_stage_shape *shape, uint64_t visits);

#endif
