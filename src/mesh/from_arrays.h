/* The public builder. A call first writes beyond the draft's counts, and raises them only once
 * nothing more can fail. */
#ifndef SUMAC_MESH_FROM_ARRAYS_H
#define SUMAC_MESH_FROM_ARRAYS_H

#include "mesh/draft.h"
#include "mesh/number_map.h"

struct sumac_mesh_builder {
    sumac_context *context;
    int64_t first_number;
    smc_mesh_draft draft; /* named groups have no tags yet, and facets no numbers */
    size_t cell_count, cell_capacity;
    smc_mesh_draft_member *cells; /* of all types, as they were added */
    int64_t highest_cell_number;
    /* A map cannot forget, so a failed call empties it and the next one fills it again. */
    smc_number_map node_of_number, cell_of_number;
};

/* The public functions of these names, whose messages do not yet say which was called. */
sumac_status smc_builder_create(sumac_context *context, int32_t dimension, int64_t first_number,
                                sumac_mesh_builder **builder);
sumac_status smc_builder_add_nodes(sumac_mesh_builder *builder, int64_t count,
                                   const int64_t *numbers, const double *coordinates);
sumac_status smc_builder_add_cells(sumac_mesh_builder *builder, sumac_cell_type type, int64_t count,
                                   const int64_t *numbers, const int64_t *cell_nodes);

/* Puts the function's name before the message of a failure, and returns `status`. */
sumac_status smc_builder_outcome(sumac_context *context, const char *function, sumac_status status);

/* Whether `count` more things, at `data`, can join the `held` that there are. */
sumac_status smc_builder_check_count(smc_error *error, const char *things, int64_t count,
                                     size_t held, const void *data);

/* Makes `cell_of_number` cover the first `count` of `cells`. */
sumac_status smc_builder_index_cells(sumac_mesh_builder *builder, size_t count);

/* Checks the count, and writes the elements' nodes after the last of their block. */
sumac_status smc_builder_stage_elements(sumac_mesh_builder *builder, sumac_cell_type type,
                                        int64_t count, const int64_t *node_numbers);

#endif
