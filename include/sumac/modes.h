/* Natural frequencies and their shapes: see sumac_modes(3). */
#ifndef SUMAC_MODES_H
#define SUMAC_MODES_H

#include <sumac/base.h>

SUMAC_BEGIN_DECLARATIONS

/* The `count` lowest of a problem's model about its present state, ascending, in cycles per unit of
 * time. A rigid motion has 0. `shapes` is NULL, or has `count` columns like the state, which become
 * orthonormal in the mass. Calls in several threads take turns at ARPACK. */
SUMAC_API sumac_status sumac_model_find_modes(sumac_model *model, int32_t count,
                                              double *frequencies, sumac_vector *shapes);

SUMAC_END_DECLARATIONS

#endif
