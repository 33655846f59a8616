/* A stage computes, for each of a list of items, element matrices and vectors or values at points,
 * and stores them. It serves any fields, spaces and domain; whoever runs it does the summing.
 *
 * It reads the plan's data arrays. The state and its rates hold a value for each unknown, and nodes
 * are in the plan's `order`. An item whose geometry or coefficients are not finite sends its (plus)
 * cell to the plan's `failure`. */
#ifndef SUMAC_ASSEMBLE_STAGE_H
#define SUMAC_ASSEMBLE_STAGE_H

#include "assemble/planner.h"
#include "assemble/regions.h"
#include "form/stage_source.h"

/* The cells, or facets of cells, on one side of some items. */
typedef struct smc_item_side {
    sumac_cell_type type;
    uint32_t *cells;   /* indices in the mesh */
    uint8_t *facets;   /* local; NULL for cells */
    uint32_t *regions; /* in the items' `regions` */
} smc_item_side;

/* Items of one domain and one type of cell, or pair of types, in the order of summation. */
typedef struct smc_items {
    const smc_regions *regions; /* which also gives the domain */
    uint32_t count;
    smc_item_side sides[2]; /* the second is for interior facets */
    uint8_t *corners;       /* as in smc_interior_facet */
} smc_items;

typedef struct smc_stage smc_stage;
typedef struct smc_stage_model smc_stage_model;

typedef struct smc_integral_request {
    const smc_items *items;
    const smc_rule_terms *terms;
    bool wants_matrices; /* of all items; else the layout has room for those of the chosen only */
    uint32_t chosen_count;
    const uint32_t *chosen;      /* ascending items, whose matrices F needs */
    const uint8_t *stored_slots; /* this and the next are as in smc_stage_request */
    bool makes_diagonal;
    bool blames_no_cell;         /* for what is not finite */
    const smc_buffer *direction; /* if the terms read one: laid out as the state, and kept */
} smc_integral_request;

/* Builds the kernels, and uploads what they need of the request, which is not kept. With a
 * `model`, which is to be released after a failure too, the stage serves only stage_part.h. */
sumac_status smc_stage_create_integral(smc_planner *planner, const smc_integral_request *request,
                                       smc_stage_model *model, smc_stage **stage);

/* Its blocks follow one another with no gaps. */
const smc_stage_layout *smc_stage_layout_of(const smc_stage *stage);

/* Enqueues -R's element vectors, K's element matrices, or both; an empty span is not wanted. With
 * `chosen_only`, the matrices of other items are left as they are. The bits never depend on what
 * else is wanted. */
sumac_status smc_stage_run_integral(const smc_stage *stage, smc_span matrices, bool chosen_only,
                                    smc_span vectors);

typedef struct smc_values_request {
    const smc_items *items;
    uint32_t degree;
    const smc_expr *values; /* with no test function */
    uint32_t value_count;
    /* Stores each value's integral over each item, by value and then by item. Otherwise stores the
     * values at each point of cells, laid out as the plan's point parameters are, but with
     * `value_count` at a point. */
    bool integrates;
} smc_values_request;

sumac_status smc_stage_create_values(smc_planner *planner, const smc_values_request *request,
                                     smc_stage **stage);
sumac_status smc_stage_run_values(const smc_stage *stage, smc_span results);

/* Accepts NULL. */
void smc_stage_destroy(smc_stage *stage);

#endif
