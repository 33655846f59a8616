/* Turns nodes and elements, as any input gives them, into a mesh. Memory follows what has been
 * added, never a count that the input announces. Messages name no place: the caller adds it. */
#ifndef SUMAC_MESH_BUILDER_H
#define SUMAC_MESH_BUILDER_H

#include "mesh/mesh.h"

#include <stddef.h>

typedef struct smc_mesh_builder smc_mesh_builder;

sumac_status smc_mesh_builder_create(sumac_context *context, const char *name,
                                     smc_mesh_builder **builder);
void smc_mesh_builder_destroy(smc_mesh_builder *builder);

/* Numbers may come in any order, with gaps. Refuses coordinates that are not finite. */
sumac_status smc_mesh_builder_add_node(smc_mesh_builder *builder, int64_t number,
                                       const double position[3]);

/* Its nodes must have been added. `tags` are the groups, of its own dimension, that it is in. An
 * element with the type and nodes of an earlier one, in any order, is that element, and only adds
 * to its groups. */
sumac_status smc_mesh_builder_add_element(smc_mesh_builder *builder, sumac_cell_type type,
                                          int64_t number, const int64_t *node_numbers,
                                          const int64_t *tags, size_t tag_count);

/* The same in three steps, for many elements in the same groups. The first makes room. The second,
 * which threads may call at once, fills a place in it, and is false for an unknown node. The third
 * adds the elements in the first `count` places. */
sumac_status smc_mesh_builder_reserve(smc_mesh_builder *builder, sumac_cell_type type,
                                      size_t count);
bool smc_mesh_builder_put(const smc_mesh_builder *builder, sumac_cell_type type, size_t place,
                          int64_t number, const int64_t *node_numbers);
sumac_status smc_mesh_builder_keep(smc_mesh_builder *builder, sumac_cell_type type, size_t count,
                                   const int64_t *tags, size_t tag_count);

/* May come before or after the group's elements. */
sumac_status smc_mesh_builder_name_group(smc_mesh_builder *builder, uint32_t dimension, int64_t tag,
                                         const char *name);

/* Leaves out the nodes of no cell, and the lower elements that use one or are in no group. The
 * builder can only be destroyed afterwards. */
sumac_status smc_mesh_builder_finish(smc_mesh_builder *builder, sumac_mesh **mesh);

#endif
