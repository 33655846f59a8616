/* Elements that an input lists more than once, as MSH 2.2 does for each of their groups. */
#ifndef SUMAC_MESH_REPEATS_H
#define SUMAC_MESH_REPEATS_H

#include "base/error.h"

#include <stddef.h>

/* Sets `originals[e]` to the first element with the nodes of e, which is mostly e itself. The order
 * of the nodes is ignored, since a group may list its elements reversed. */
sumac_status smc_find_repeats(const uint32_t *nodes, size_t count, size_t width,
                              uint32_t *originals, smc_error *error);

#endif
