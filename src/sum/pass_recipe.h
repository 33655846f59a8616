/* A pass that has been asked for, and is planned later, for one workset at a time. */
#ifndef SUMAC_SUM_PASS_RECIPE_H
#define SUMAC_SUM_PASS_RECIPE_H

#include "sum/pass.h"
#include "sum/workset_rows.h"

enum { SMC_MAX_NODE_ARRAYS = 8 };

/* Arguments of elements that have a record for each row of the whole. */
typedef struct smc_node_arrays {
    size_t count;
    const smc_buffer *arrays[SMC_MAX_NODE_ARRAYS];
} smc_node_arrays;

/* It has its own copy of all that a request points to, but for the context, the schedule, the
 * buffers and the element's `owner`. A zeroed one may be released. */
typedef struct smc_pass_recipe {
    smc_pass_request request;
    smc_element element;
    char *prologue, *source;
    const smc_buffer **arguments;
    uint32_t *labels, *tags;
    smc_batch batch; /* in the schedule's numbering */
    bool repeats_nodes;
    smc_item_index index;
    /* The items of the workset at hand. */
    smc_item_list items;
    smc_batch taken;
} smc_pass_recipe;

/* Release it after a failure too. */
sumac_status smc_pass_recipe_create(const smc_pass_request *request, uint32_t forced_rows,
                                    smc_pass_recipe *recipe);
void smc_pass_recipe_release(smc_pass_recipe *recipe);

/* Fills in `items` and `taken`. */
sumac_status smc_pass_recipe_select(smc_pass_recipe *recipe, const smc_workset *workset);

/* Plans the pass of the selected items. The element reads `copies` in place of the arrays at the
 * nodes. `identity` numbers the whole's columns, or is NULL if `rows` have been closed. */
sumac_status smc_pass_recipe_plan(const smc_pass_recipe *recipe, const smc_workset_rows *rows,
                                  const smc_node_arrays *arrays, const smc_buffer *copies,
                                  const smc_numbering *identity, smc_pass *pass);

#endif
