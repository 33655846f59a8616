/* Runs the caller's code in parallel on the device: see sumac_loop(3). */
#ifndef SUMAC_LOOP_H
#define SUMAC_LOOP_H

#include <sumac/array.h>

SUMAC_BEGIN_DECLARATIONS

SUMAC_API sumac_status sumac_loop_create(sumac_code *code, sumac_loop **loop);
SUMAC_API void sumac_loop_destroy(sumac_loop *loop);

/* The body runs once for each index from `begins`, or from 0 if that is NULL, up to `ends`. */
SUMAC_API sumac_status sumac_loop_set_range(sumac_loop *loop, int32_t rank, const int64_t *begins,
                                            const int64_t *ends);

/* Enqueues one run, with the arguments that the code has now. */
SUMAC_API sumac_status sumac_loop_run(sumac_loop *loop);

SUMAC_END_DECLARATIONS

#endif
