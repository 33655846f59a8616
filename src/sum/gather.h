/* Copies the records that a workset reads, out of an array for the whole mesh. */
#ifndef SUMAC_SUM_GATHER_H
#define SUMAC_SUM_GATHER_H

#include "sum/pass.h"

/* Release its kernel. */
sumac_status smc_gather_create(sumac_context *context, const smc_schedule *schedule,
                               smc_launch *gather);

/* `list` has a 32-bit index for each record, and they fill `to`. A record is whole reals. Does not
 * block. */
sumac_status smc_gather_run(const smc_launch *gather, const smc_buffer *list, smc_span from,
                            smc_span to);

/* The same on the host, for `count` records of `bytes`. */
void smc_gather_on_host(const uint32_t *list, size_t count, size_t bytes, const void *from,
                        void *to);

#endif
