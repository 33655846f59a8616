/* Elements that an input lists more than once, as MSH 2.2 does for each of their groups. */
#ifndef SUMAC_MESH_REPEATS_H
#define SUMAC_MESH_REPEATS_H

#include "base/error.h"

#include <stddef.h>

/* Gives, for each element, the first with its nodes; or NULL if that is always the element itself.
 * The order of the nodes is ignored, since a group may list its elements reversed. Free the list
 * either way. */
sumac_status smc_find_repeats(const uint32_t *nodes, size_t count, size_t width,
                              uint32_t **originals, smc_error *error);

/* That list, written out, for elements with no repeats. */
sumac_status smc_list_originals(size_t count, uint32_t **originals, smc_error *error);

#endif
