/* Evaluates formulas in several cells at once, a step at a time, so that the compiler can use the
 * host's vectors. Every cell gets the same operations, and so bits that no thread count changes. */
#ifndef SUMAC_POST_PACK_H
#define SUMAC_POST_PACK_H

#include "post/formulas.h"

enum { SMC_PACK_CELLS = 16 };

typedef struct smc_lanes {
    double of[SMC_PACK_CELLS];
} smc_lanes;

/* The functions of the formulas' channels at some points of the reference cell. */
typedef struct smc_stations {
    uint32_t count, element_count;
    uint32_t *elements;           /* by channel: one of those that differ */
    struct smc_stencil *stencils; /* by point, element and slot */
} smc_stations;

/* With NULL for `points`, the one station is the centre. Release them after a failure too. */
sumac_status smc_stations_create(const smc_formulas *formulas, double (*points)[3], uint32_t count,
                                 smc_stations *stations);
void smc_stations_release(smc_stations *stations);

/* One thread's scratch. Starts zeroed. */
typedef struct smc_pack {
    const smc_formulas *formulas;
    uint32_t cells[SMC_PACK_CELLS]; /* among the mesh's; a short pack repeats its last */
    smc_lanes *steps;
    smc_lanes *nodal; /* by channel, then by node */
} smc_pack;

/* Takes `count` cells from the `first` of the formulas' type on, and evaluates at their centres. */
sumac_status smc_pack_load(smc_pack *pack, const smc_formulas *formulas, const smc_stations *centre,
                           size_t first, size_t count, smc_error *error);
void smc_pack_release(smc_pack *pack);

/* Evaluates at one station. Formulas that read the plan's points need those as stations. */
void smc_pack_visit(const smc_pack *pack, const smc_stations *stations, uint32_t station);

static inline const smc_lanes *smc_pack_root(const smc_pack *pack, uint32_t root)
{
    return &pack->steps[pack->formulas->program->roots[root]];
}

#endif
