/* What a stage's kernel is told of its items: their variants, their records, and the order in which
 * to visit them. kernels/stage_sum.cl knows the same layouts. */
#ifndef SUMAC_ASSEMBLE_STAGE_ITEMS_H
#define SUMAC_ASSEMBLE_STAGE_ITEMS_H

#include "assemble/items.h"

/* The variants that some items have. */
typedef struct smc_variants {
    uint32_t count;
    smc_stage_variant *list;
    uint16_t *of_item;
} smc_variants;

/* Release them after a failure too. */
sumac_status smc_variants_find(const smc_items *items, smc_variants *variants, smc_error *error);
void smc_variants_release(smc_variants *variants);

/* Uploads a record of `*words` for each item, and the way from a record to each input. */
sumac_status smc_stage_upload_records(const smc_planner *planner, const smc_items *items,
                                      const smc_variants *variants, const smc_stage_source *source,
                                      smc_buffer *records, smc_buffer *inputs, uint32_t *words);

typedef struct smc_visit_request {
    const smc_variants *variants;
    uint32_t lanes, count;
    const uint32_t *items; /* NULL for all */
    bool is_compact;       /* results are stored by place in that list, and not by item */
} smc_visit_request;

/* Groups the items by variant, and pads each group to whole lanes by repeating its last. */
sumac_status smc_stage_upload_visits(sumac_context *context, const smc_visit_request *request,
                                     smc_buffer *visits, uint64_t *count);

#endif
