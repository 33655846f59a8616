/* The prolongator from the next level to this one: by smoothed aggregation, or from a lower order.
 */
#ifndef SUMAC_SOLVE_MULTIGRID_TRANSFER_H
#define SUMAC_SOLVE_MULTIGRID_TRANSFER_H

#include "solve/multigrid_blocks.h"
#include "space/space.h"

/* What a level's unknowns are. Zeroed, it may be released. */
typedef struct smc_grid {
    smc_numbering *numbering; /* a node's components are the rows of a block */
    uint32_t mode_count;
    double *modes; /* the near null space, by stored node, component and mode */
    /* Only where the nodes are aggregates: how many modes stand for the first level's components.
     */
    uint32_t leading_modes;
    /* Only while the nodes are those of a space, in its order: */
    const smc_space *space;
    smc_space *own_space; /* the same, unless it is borrowed */
    uint8_t *is_held;     /* by stored row, as an anatomy's */
} smc_grid;

void smc_grid_release(smc_grid *grid);

/* So many of a node's first unknowns measure its couplings. */
static inline uint32_t smc_grid_coupled_components(const smc_grid *grid)
{
    return grid->leading_modes > 0 ? grid->leading_modes : grid->numbering->components;
}

/* Zeroed, it may be released. */
typedef struct smc_transfer_map {
    smc_blocks prolongator;
    /* Both NULL between orders, where the prolongator's values never change. */
    uint32_t *aggregate_of;
    double *bases; /* by aggregate: its unknowns as combinations of the modes */
} smc_transfer_map;

void smc_transfer_map_release(smc_transfer_map *map);

/* These fill a zeroed map and grid, which are to be released even after a failure. */

/* Gives the pattern. The coarse grid has no numbering if nothing is strongly coupled. */
sumac_status smc_coarsen_by_aggregates(const smc_blocks *matrix, const smc_grid *fine,
                                       smc_transfer_map *map, smc_grid *coarse, smc_error *error);

/* Then gives the map its bases, and the coarse grid its modes. */
sumac_status smc_find_coarse_modes(const smc_grid *fine, const smc_transpose *restrictor,
                                   smc_transfer_map *map, smc_grid *coarse, smc_error *error);

/* Gives the values: each aggregate's modes, less `damping` times D^-1 A of them. */
sumac_status smc_smooth_prolongator(const smc_blocks *matrix, const smc_grid *fine,
                                    const double *inverse_diagonal, double damping,
                                    smc_transfer_map *map, smc_error *error);

/* Whether a continuous space of lower order, or of the same if this is discontinuous, comes next.
 */
static inline bool smc_has_lower_space(const smc_space *space)
{
    return space && space->order > (space->is_discontinuous ? 0U : 1U);
}

/* The coarse space is continuous. */
sumac_status smc_coarsen_by_space(const smc_grid *fine, uint32_t order, smc_transfer_map *map,
                                  smc_grid *coarse, smc_error *error);

#endif
