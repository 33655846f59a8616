/* One order in which to visit the elements of two arrays of a shape, and moving them in it. */
#ifndef SUMAC_ARRAY_WALK_H
#define SUMAC_ARRAY_WALK_H

#include "array/array.h"
#include "device/program.h"

/* Dimensions as kernels/array_copy.cl takes them: the fastest first, and extents of 0 after. */
enum { SMC_WALK_RANK = 8 };

/* Where the elements lie, in a buffer or on the host. */
typedef struct smc_walk_side {
    const smc_buffer *buffer;
    unsigned char *host;
    uint64_t offset, strides[SMC_WALK_RANK];
} smc_walk_side;

/* A source with no memory gives `value` for every element. */
typedef struct smc_walk {
    smc_walk_side to, from;
    uint64_t extents[SMC_WALK_RANK], count;
    size_t size; /* of an element */
    const void *value;
} smc_walk;

/* Follows the memory of `leader`, which is one of the two, and joins the dimensions that run on
 * into each other in both. `from` may be NULL. There must be elements. */
smc_walk smc_walk_plan(const sumac_array *to, const sumac_array *from, const sumac_array *leader);

/* Whether the side has the elements in the walk's order, with no gaps. */
bool smc_walk_is_packed(const smc_walk *walk, const smc_walk_side *side);

/* Makes `side`, whose memory is set, such a one, with the element numbered `first` at its start. */
void smc_walk_pack(const smc_walk *walk, uint64_t first, smc_walk_side *side);

/* These move the elements numbered from `begin` up to `end`. The second enqueues, and makes the
 * kernel if that is still zeroed. */
void smc_walk_on_host(const smc_walk *walk, uint64_t begin, uint64_t end);
sumac_status smc_walk_on_device(const smc_walk *walk, uint64_t begin, uint64_t end,
                                smc_kernel *kernel);

#endif
