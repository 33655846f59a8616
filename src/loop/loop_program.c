/* Chooses a loop's shape for the device, and builds its kernels. */
#include "base/memory.h"
#include "loop/loop.h"

#include <inttypes.h>

enum {
    GPU_GROUP_SIZE = 256,
    GPU_TEAM_SIZE = 128,
    LEAST_LEAVES = 64,
    PLAIN_CPU_TILE = 1 << 16,
    /* Leaves room for several groups in a GPU's compute unit, and suits a CPU's first cache. */
    TILE_BUDGET_BYTES = 24 << 10,
    /* The counts, buffers and range that the kernels take, at most. */
    FIXED_PARAMETER_BYTES = 8 * (4 + 2 * SUMAC_MAX_RANK),
    RESULT_PARAMETER_BYTES = 8 * 3,
};

static void count_values(const sumac_loop *loop, smc_loop_shape *shape)
{
    shape->exact.precision = SMC_SINGLE;
    shape->is_ordered = loop->scan_statements != NULL;
    for (size_t k = 0; k < loop->reduction_count; k++) {
        const smc_reduction *const reduction = &loop->reductions[k];
        shape->is_ordered |= reduction->combine != NULL;
        if (smc_reduction_is_exact(loop, reduction)) {
            shape->exact.count += reduction->width;
            if (reduction->type == SUMAC_FLOAT64)
                shape->exact.precision = SMC_DOUBLE;
            continue;
        }
        shape->joined_bytes += smc_round_up(reduction->width * smc_type_size(reduction->type), 8);
        if (smc_reduction_has_location(reduction))
            shape->joined_bytes += loop->rank * sizeof(int64_t);
    }
}

/* A group keeps its tree, and for an ordered range each leaf's run too, in local memory. */
static void fit_leaves(const smc_device_traits *traits, smc_loop_shape *shape)
{
    const size_t taken = shape->exact.count ? smc_exact_sums_local_bytes(shape->exact) : 0;
    const size_t left = traits->local_bytes > taken ? traits->local_bytes - taken : 0;
    const size_t leaf_bytes = shape->joined_bytes * (shape->is_ordered ? SMC_RUN_LENGTH + 3 : 2);
    while (shape->leaves > 2 && shape->leaves * leaf_bytes > SMC_MIN(left, TILE_BUDGET_BYTES))
        shape->leaves /= 2;
    shape->group_size = SMC_MIN(shape->group_size, shape->leaves);
}

/* Enough loads to fill a GPU's memory pipeline, unless the sums' terms would crowd the registers.
 */
static uint32_t choose_steps(const smc_loop_shape *shape)
{
    const uint32_t sums = shape->exact.count;
    if (sums > 2)
        return sums > 8 ? 1 : 2;
    const bool has_wide_sums = sums > 0 && shape->exact.precision == SMC_DOUBLE;
    return has_wide_sums || sums + shape->joined_bytes == 0 ? 4 : 8;
}

static smc_loop_shape choose_shape(const sumac_loop *loop, uint32_t group_size)
{
    const smc_device_traits *const traits = &loop->context->device->traits;
    smc_loop_shape shape = {.group_size = group_size, .leaves = LEAST_LEAVES, .lanes = 1};
    count_values(loop, &shape);
    shape.exact.is_alone = group_size == 1;
    while (shape.leaves < group_size)
        shape.leaves *= 2;
    if (loop->has_teams)
        return shape;
    fit_leaves(traits, &shape);
    shape.steps = choose_steps(&shape);
    const bool is_column_major =
        loop->has_order ? loop->order == SUMAC_COLUMN_MAJOR : smc_code_is_column_major(loop->code);
    shape.is_column_major = is_column_major && !shape.is_ordered && loop->rank > 1;
    if (shape.is_ordered || (group_size == 1 && shape.exact.count > 0))
        shape.tile_size = shape.leaves * SMC_RUN_LENGTH;
    else
        shape.tile_size = group_size == 1 ? PLAIN_CPU_TILE : shape.group_size * shape.steps;
    while (group_size == 1 && shape.exact.count > 0 && shape.lanes < 16 &&
           2 * shape.lanes <= traits->vector_width[shape.exact.precision])
        shape.lanes *= 2;
    return shape;
}

void smc_loop_program_release(smc_loop_program *program)
{
    for (int k = 0; k < SMC_LOOP_KERNELS; k++)
        smc_kernel_release(&program->kernels[k]);
    smc_buffer_release(&program->totals);
    *program = (smc_loop_program){0};
}

/* Also finds the largest group that all of the kernels can run. */
static sumac_status create_kernels(const sumac_loop *loop, smc_loop_program *program,
                                   size_t *largest_group)
{
    static const char *const names[SMC_LOOP_KERNELS] = {"run", "fold", "spread", "scan"};
    const int last = loop->scan_statements   ? SMC_LOOP_SCAN
                     : loop->reduction_count ? SMC_LOOP_FOLD
                                             : SMC_LOOP_RUN;
    sumac_status status = SUMAC_OK;
    smc_text source = {0};
    SMC_TRY(smc_loop_write(loop, &program->shape, &source));
    for (int k = 0; k <= last; k++) {
        SMC_TRY(smc_kernel_create_for_caller(loop->context, &source, names[k],
                                             smc_code_name(loop->code), &program->kernels[k]));
        *largest_group = SMC_MIN(*largest_group, program->kernels[k].max_group_size);
    }
done:
    smc_text_release(&source);
    return status;
}

/* A body that needs many registers may not run in groups of the usual size. */
static sumac_status build(const sumac_loop *loop, smc_loop_program *program)
{
    const smc_device *const device = loop->context->device;
    const uint32_t asked = loop->has_teams ? loop->team_size : loop->group_size;
    const uint32_t usual = loop->has_teams ? GPU_TEAM_SIZE : GPU_GROUP_SIZE;
    uint32_t size = asked ? asked : device->traits.is_gpu ? usual : 1;
    size_t largest = device->traits.max_group_size;
    do {
        if (asked > largest)
            return SMC_FAIL(&loop->context->error, SUMAC_ERROR_UNSUPPORTED,
                            "%s: '%s' runs this code in teams or groups of at most %zu, not "
                            "%" PRIu32,
                            smc_code_name(loop->code), device->name, largest, asked);
        while (size > 1 && size > largest)
            size /= 2;
        smc_loop_program_release(program);
        program->shape = choose_shape(loop, size);
        SMC_CHECK(create_kernels(loop, program, &largest));
    } while (program->shape.group_size > SMC_MAX(largest, 1));
    const smc_exact_sums exact = program->shape.exact;
    return smc_buffer_create(loop->context, "a loop's exact sums",
                             exact.count * smc_exact_total_bytes(exact.precision), NULL,
                             &program->totals);
}

static sumac_status check_request(const sumac_loop *loop)
{
    const char *flaw = NULL;
    if (loop->rank == 0)
        flaw = "has neither a range nor teams";
    else if (loop->scratch_count > 0 && !loop->has_teams)
        flaw = "has scratch, which only teams can use";
    else if (loop->scan_statements && loop->has_teams)
        flaw = "is a scan, which needs a range, not teams";
    else if (loop->scan_statements && loop->reduction_count == 0)
        flaw = "is a scan, but has no reduction";
    if (flaw)
        return SMC_FAIL(&loop->context->error, SUMAC_ERROR_ARGUMENT, "the loop '%s' %s",
                        smc_code_name(loop->code), flaw);
    size_t results = 0;
    for (size_t k = 0; k < loop->reduction_count; k++)
        results += smc_reduction_has_location(&loop->reductions[k]) ? 2 : 1;
    const size_t others = SMC_MAX(results * RESULT_PARAMETER_BYTES, loop->scratch_count * 8);
    return smc_code_check_room(loop->code, FIXED_PARAMETER_BYTES + others);
}

sumac_status smc_loop_update_program(sumac_loop *loop, bool *is_new)
{
    if (!loop->arrays_overlap && !loop->has_teams && smc_code_arrays_may_overlap(loop->code)) {
        loop->arrays_overlap = true;
        loop->is_built = false;
    }
    const uint64_t revision = smc_code_layout_revision(loop->code);
    *is_new = !loop->is_built || loop->program.code_revision != revision;
    if (!*is_new)
        return SUMAC_OK;
    SMC_CHECK(check_request(loop));
    smc_loop_program program = {0};
    const sumac_status status = build(loop, &program);
    smc_loop_program_release(status == SUMAC_OK ? &loop->program : &program);
    if (status == SUMAC_OK) {
        loop->program = program;
        loop->program.code_revision = revision;
        loop->is_built = true;
    }
    return status;
}
