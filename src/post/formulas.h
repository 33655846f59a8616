/* Some of a form's expressions, prepared for the host to evaluate at any point of a cell. */
#ifndef SUMAC_POST_FORMULAS_H
#define SUMAC_POST_FORMULAS_H

#include "post/snapshot.h"

/* One component of a function that has values at the nodes of a space. */
typedef struct smc_channel {
    const smc_space *space; /* NULL for the mesh's own */
    const double *values;
    uint32_t stride;
} smc_channel;

/* A leaf SMC_LEAF_INPUT is a slot of a channel on the reference cell. The roots are the values, and
 * then the cell's volume for a unit of reference, which is 0 where gradients cannot be had. */
typedef struct smc_formulas {
    const smc_snapshot *snapshot;
    sumac_cell_type type;
    uint32_t value_count;
    smc_evaluator *program;
    size_t channel_count, channel_capacity;
    smc_channel *channels;
    bool *is_uniform; /* by step: its value at the centre serves the whole cell */
    bool are_uniform; /* all the roots */
} smc_formulas;

/* A list that grows. Starts zeroed; release `list` with free(). */
typedef struct smc_expressions {
    size_t count, capacity;
    smc_expr *list;
} smc_expressions;

/* Gives the expression's place in the list, to which it is added if it is new. */
sumac_status smc_expressions_add(smc_expressions *all, smc_expr expr, uint32_t *place,
                                 smc_error *error);

/* The `conditions` are taken at each cell's centre, so that a node where one changes belongs to
 * the cell's own side. Release the formulas after a failure too. */
sumac_status smc_formulas_create(const smc_snapshot *snapshot, sumac_cell_type type,
                                 const smc_expressions *values, const smc_expressions *conditions,
                                 smc_formulas *formulas);
void smc_formulas_release(smc_formulas *formulas);

static inline smc_finite_element smc_channel_element(const smc_channel *channel,
                                                     sumac_cell_type type)
{
    return channel->space ? channel->space->elements[type] : smc_finite_element_of(type);
}

#endif
