/* Runs the caller's code in parallel on the device: see sumac_loop(3) and sumac_reduction(3). */
#ifndef SUMAC_LOOP_H
#define SUMAC_LOOP_H

#include <sumac/array.h>

SUMAC_BEGIN_DECLARATIONS

SUMAC_API sumac_status sumac_loop_create(sumac_code *code, sumac_loop **loop);
SUMAC_API void sumac_loop_destroy(sumac_loop *loop);

/* Of `real` in the code; double by default. */
SUMAC_API sumac_status sumac_loop_set_precision(sumac_loop *loop, sumac_precision precision);

/* The body runs once for each index from `begins`, or from 0 if that is NULL, up to `ends`. The
 * indices are called i, j, k, l, m, n and o, unless they are given other names. */
SUMAC_API sumac_status sumac_loop_set_range(sumac_loop *loop, int32_t rank, const int64_t *begins,
                                            const int64_t *ends);
SUMAC_API sumac_status sumac_loop_set_index_name(sumac_loop *loop, int32_t dimension,
                                                 const char *name);

/* These tune a range, and change no result. By default the order suits the arrays, and the size of
 * a work-group, which is a power of two or 0, suits the device. */
SUMAC_API sumac_status sumac_loop_set_order(sumac_loop *loop, sumac_order order);
SUMAC_API sumac_status sumac_loop_set_group_size(sumac_loop *loop, int32_t group_size);

/* In place of a range, the body runs once for each member of each team. It has league_rank,
 * league_size, team_rank and team_size. A `team_size` of 0 suits the device. */
SUMAC_API sumac_status sumac_loop_set_teams(sumac_loop *loop, int64_t league_size,
                                            int32_t team_size);

/* Gives each team `count` elements of local memory, as the pointer `name`. */
SUMAC_API sumac_status sumac_loop_set_scratch(sumac_loop *loop, const char *name, sumac_type type,
                                              int64_t count);

/* Builds the kernels and allocates, as the next run otherwise would. */
SUMAC_API sumac_status sumac_loop_build(sumac_loop *loop);

/* The size of a team or a work-group in the latest build; 0 before the first. */
SUMAC_API int32_t sumac_loop_team_size(const sumac_loop *loop);

/* Enqueues one run, with the arguments that the code has now. */
SUMAC_API sumac_status sumac_loop_run(sumac_loop *loop);

/* ---- Reductions and scans, whose results have the same bits on every device ---- */

typedef enum sumac_reduction {
    SUMAC_REDUCE_SUM = 0,
    SUMAC_REDUCE_MIN = 1,
    SUMAC_REDUCE_MAX = 2,
    SUMAC_REDUCE_MIN_LOCATION = 3,
    SUMAC_REDUCE_MAX_LOCATION = 4,
} sumac_reduction;

/* Gives the body the variable `name`, or an array if `width` is more than 1. It starts at the
 * identity, and what the body leaves in it is that index's contribution. */
SUMAC_API sumac_status sumac_loop_add_reduction(sumac_loop *loop, const char *name,
                                                sumac_reduction reduction, sumac_type type,
                                                int32_t width);

/* `combine` holds statements that join `right` into `left`, as in "left *= right;". They must be
 * associative, and need not commute. `identity` has `width` elements. */
SUMAC_API sumac_status sumac_loop_add_operator(sumac_loop *loop, const char *name,
                                               const char *combine, sumac_type type,
                                               const void *identity, int32_t width);

typedef enum sumac_scan { SUMAC_SCAN_EXCLUSIVE = 0, SUMAC_SCAN_INCLUSIVE = 1 } sumac_scan;

/* Also runs `statements` at each index, where every reduction's name holds its result over the
 * indices before, or up to, that one. The body then runs twice, and should only read. */
SUMAC_API sumac_status sumac_loop_set_scan(sumac_loop *loop, sumac_scan scan,
                                           const char *statements);

/* The latest run's result: `width` values, or an index for each dimension. */
SUMAC_API sumac_status sumac_loop_read(const sumac_loop *loop, const char *name, void *values,
                                       int64_t count);
SUMAC_API sumac_status sumac_loop_read_location(const sumac_loop *loop, const char *name,
                                                int64_t *indices, int64_t count);

/* The runs that follow leave the result in these device arrays. NULL means the loop's own. */
SUMAC_API sumac_status sumac_loop_set_result(sumac_loop *loop, const char *name,
                                             sumac_array *values, sumac_array *location);

SUMAC_END_DECLARATIONS

#endif
