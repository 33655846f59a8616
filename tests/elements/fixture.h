/* Short ways to the objects that the caller's element code needs. The caller destroys each. */
#ifndef SUMAC_TESTS_ELEMENTS_FIXTURE_H
#define SUMAC_TESTS_ELEMENTS_FIXTURE_H

#include "assemble/meshes.h"

sumac_code *make_code(const char *name, const char *body);

/* Gives the code a device array with a copy of `rows` by `columns` values. */
void give_array(sumac_code *code, const char *name, sumac_type type, int64_t rows, int64_t columns,
                const void *values);

/* The nodes of a mesh's cells, which are all of this type, for free(). */
int64_t *cell_nodes_of(const sumac_mesh *mesh, sumac_cell_type type);
sumac_connectivity *connectivity_of(const sumac_mesh *mesh, sumac_cell_type type,
                                    int32_t block_size);

sumac_status try_element_plan(const sumac_connectivity *connectivity, sumac_code *const *codes,
                              int32_t code_count, const char *options, sumac_plan **plan);

#endif
