#include "assemble/stage_shape.h"

#include "base/memory.h"

enum {
    GPU_GROUP_SIZE = 128,
    WARP = 32,
    LEAST_TEAM = 8, /* its stores fill two sectors of memory */
    /* A work-group that keeps to this leaves room for several others on its compute unit. */
    GPU_USUAL_LOCAL_BYTES = 32 << 10,
    LOCAL_RESERVE_BYTES = 1 << 10, /* for the driver */
    MAX_CPU_LANES = 8,
    /* Global scratch is reused by one launch after another. */
    GLOBAL_GROUPS_A_UNIT = 8,
    MAX_GLOBAL_SCRATCH_BYTES = 128 << 20,
    /* PoCL compiles a kernel anew for a larger grid. */
    SMALL_GRID_SIZE = 65000,
};

static size_t cpu_lanes(const smc_schedule *schedule, const smc_device_traits *traits)
{
    size_t lanes = 1;
    while (2 * lanes <= SMC_MIN(traits->vector_width[schedule->precision], MAX_CPU_LANES))
        lanes *= 2;
    return schedule->lanes ? SMC_MIN(schedule->lanes, MAX_CPU_LANES) : lanes;
}

/* Small teams are best, as far as their scratch fits: few members are idle at the points, and the
 * teams of a warp run the same tasks, on the same tables. The tasks are shared out evenly. */
static void form_teams(const smc_stage_source *source, size_t group_size, size_t teams_that_fit,
                       smc_stage_shape *shape)
{
    const size_t matrix_tasks = source->task_count - source->vector_task_count;
    const size_t work =
        matrix_tasks > 0 ? matrix_tasks : SMC_MAX(source->vector_task_count, source->most_points);
    const size_t even = smc_divide_up(work, SMC_MAX(work / LEAST_TEAM, 1));
    const size_t wanted = source->most_rows > 0
                              ? source->most_rows
                              : SMC_MAX(even, SMC_MIN(source->most_points, LEAST_TEAM));
    shape->teams = SMC_MAX(SMC_MIN(group_size / SMC_MAX(wanted, 1), teams_that_fit), 1);
    shape->team = SMC_MAX(group_size / shape->teams, 1);
    /* Members without a row would hold registers through the longest pass, and do nothing. */
    if (source->most_rows > 0)
        shape->team = SMC_MIN(shape->team, shape->teams > 1 ? wanted : smc_round_up(wanted, WARP));
}

smc_stage_shape smc_stage_shape_of(const smc_stage_source *source, const smc_schedule *schedule,
                                   const smc_device_traits *traits)
{
    const bool is_for_gpu = smc_schedule_is_for_gpu(schedule, traits);
    smc_stage_shape shape = {
        .lanes = is_for_gpu ? 1 : cpu_lanes(schedule, traits), .team = 1, .teams = 1};
    /* Lanes collect a vector where their inputs were. */
    const size_t shared =
        SMC_MAX(source->input_count, shape.lanes > 1 ? source->most_vector_rows : 0);
    /* An odd size puts the same value of neighbouring teams in different banks. */
    shape.scratch_size = (source->coefficient_count + shared) | 1;
    const size_t bytes =
        SMC_MAX(shape.scratch_size * shape.lanes * smc_real_size(schedule->precision), 1);
    size_t room = traits->local_bytes - SMC_MIN(traits->local_bytes, LOCAL_RESERVE_BYTES);
    if (schedule->local_bytes)
        room = SMC_MIN(room, schedule->local_bytes);
    shape.is_local = bytes <= room;
    if (is_for_gpu) {
        const size_t group_size = schedule->group_size ? schedule->group_size : GPU_GROUP_SIZE;
        const size_t used = schedule->local_bytes ? room : SMC_MIN(room, GPU_USUAL_LOCAL_BYTES);
        form_teams(source, SMC_MIN(group_size, traits->max_group_size), used / bytes, &shape);
    }
    shape.most_groups = (traits->is_gpu ? INT32_MAX : SMALL_GRID_SIZE) / (shape.team * shape.teams);
    if (!shape.is_local)
        shape.most_groups = SMC_MAX(SMC_MIN((size_t)GLOBAL_GROUPS_A_UNIT * traits->compute_units,
                                            MAX_GLOBAL_SCRATCH_BYTES / bytes),
                                    1);
    return shape;
}

size_t smc_stage_groups(const smc_stage_shape *shape, uint64_t visits)
{
    return SMC_MIN(smc_divide_up(visits, shape->teams * shape->lanes), shape->most_groups);
}
