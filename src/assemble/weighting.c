#include "assemble/weighting.h"

#include "base/memory.h"

#include <inttypes.h>

/* As kernels/ties.cl reads it. */
typedef struct smc_weighted_block {
    uint64_t first_value;
    uint32_t stride, row_weights, column_weights, unused;
} smc_weighted_block;

/* The batches are walked twice: to count the blocks, and then to list them. */
typedef struct walk {
    const smc_planner *planner;
    const smc_tied_rows *tied;
    bool is_vector;
    uint64_t count;
    smc_weighted_block *blocks; /* NULL while counting */
    uint32_t *rows, *columns;
} walk;

/* Where a row's contributions go: share 0 is the row itself, and is of use from `begin` on. */
typedef struct spread {
    smc_share own;
    const smc_share *others;
    uint32_t begin, end;
} spread;

static spread spread_of(const walk *job, uint32_t row)
{
    const smc_tied_rows *const tied = job->tied;
    const uint32_t own = tied->renumbered[row], first = tied->first_share[row];
    const uint32_t count = tied->first_share[row + 1] - first;
    return (spread){.own = {own, 0},
                    .others = count > 0 ? tied->shares + first : NULL,
                    .begin = job->planner->prescribed[own] == (1U << tied->size) - 1,
                    .end = 1 + count};
}

static void add_blocks(walk *job, spread rows, spread columns, uint64_t first_value,
                       uint32_t stride)
{
    if (!job->blocks) {
        job->count += (uint64_t)(rows.end - rows.begin) * (columns.end - columns.begin) -
                      (rows.begin == 0 && columns.begin == 0);
        return;
    }
    for (uint32_t i = rows.begin; i < rows.end; i++) {
        for (uint32_t j = i == 0 ? 1 : columns.begin; j < columns.end; j++) {
            const smc_share row = i == 0 ? rows.own : rows.others[i - 1];
            const smc_share column = j == 0 ? columns.own : columns.others[j - 1];
            job->rows[job->count] = row.row;
            if (job->columns)
                job->columns[job->count] = column.row;
            job->blocks[job->count++] =
                (smc_weighted_block){first_value, stride, row.weights, column.weights, 0};
        }
    }
}

static bool has_shares(const smc_tied_rows *tied, const uint32_t *rows, uint32_t count)
{
    for (uint32_t k = 0; k < count; k++)
        if (tied->first_share[rows[k] + 1] > tied->first_share[rows[k]])
            return true;
    return false;
}

static void walk_item(walk *job, const smc_batch *batch, uint64_t item, uint64_t first_value)
{
    const uint32_t size = job->tied->size;
    const uint32_t *const rows = batch->rows + item * batch->rows_each;
    const uint32_t *const columns = smc_batch_columns(batch) + item * batch->columns_each;
    const uint32_t stride = job->is_vector ? 1 : batch->columns_each * size;
    if (rows[0] == SMC_SKIPPED || !(has_shares(job->tied, rows, batch->rows_each) ||
                                    has_shares(job->tied, columns, batch->columns_each)))
        return;
    for (uint32_t a = 0; a < batch->rows_each; a++) {
        const uint64_t start = first_value + (uint64_t)a * size * stride;
        const spread own = spread_of(job, rows[a]);
        if (job->is_vector)
            add_blocks(job, own, (spread){.end = 1}, start, stride);
        for (uint32_t b = 0; b < batch->columns_each; b++)
            add_blocks(job, own, spread_of(job, columns[b]), start + (uint64_t)b * size, stride);
    }
}

static void walk_batches(walk *job, const smc_batch *batches, size_t batch_count)
{
    const uint64_t size = job->tied->size;
    uint64_t first_value = 0;
    job->count = 0;
    for (const smc_batch *batch = batches; batch < batches + batch_count; batch++) {
        if (batch->adds_to_vector != job->is_vector)
            continue;
        const uint64_t each =
            batch->rows_each * size * (job->is_vector ? 1 : batch->columns_each * size);
        for (uint64_t item = 0; item < batch->count; item++, first_value += each)
            walk_item(job, batch, item, first_value);
    }
}

static sumac_status launch(const smc_weighting *weighting, uint64_t count, const smc_buffer *values)
{
    const smc_argument arguments[] = {SMC_BY_VALUE(weighting->size),
                                      SMC_BY_VALUE(weighting->width),
                                      {.buffer = &weighting->blocks},
                                      {.buffer = &weighting->weights},
                                      {.buffer = values},
                                      SMC_BY_VALUE(weighting->first_result)};
    return smc_data_kernel_run(&weighting->kernel, count, arguments, SMC_LENGTH(arguments));
}

static sumac_status upload(const walk *job, smc_weighting *weighting)
{
    const smc_form_plan *const plan = job->planner->plan;
    const smc_tied_rows *const tied = job->tied;
    SMC_CHECK(smc_buffer_create(plan->base.context, "the ties", job->count * sizeof *job->blocks,
                                job->blocks, &weighting->blocks));
    SMC_CHECK(smc_buffer_create_reals(
        plan->base.context, "the ties", plan->base.choices.schedule.precision,
        (1 + tied->share_count) * tied->size * tied->size, tied->weights, &weighting->weights));
    SMC_CHECK(smc_data_kernel_create(plan, "weigh_blocks", &weighting->kernel));
    return launch(weighting, 0, NULL);
}

/* Looks at the first `batch_count` batches, and adds one. */
static sumac_status create(smc_block_batches *batches, size_t batch_count, walk job,
                           smc_weighting *weighting)
{
    sumac_status status = SUMAC_OK;
    const sumac_connectivity *const all = batches->connectivity;
    smc_error *const error = job.planner->error;
    smc_batch *added = NULL;
    walk_batches(&job, all->batches, batch_count);
    if (job.count == 0)
        return SUMAC_OK;
    if (job.count > (uint64_t)SMC_MAX_INDEXED)
        return SMC_FAIL(error, SUMAC_ERROR_UNSUPPORTED,
                        "the ties make %" PRIu64 " further contributions, and the most is %" PRId64
                        "; a slave couples all its masters to each other",
                        job.count, SMC_MAX_INDEXED);
    SMC_CHECK(smc_buffer_check_room(all->context, "the ties", job.count * sizeof *job.blocks));
    *weighting = (smc_weighting){.count = job.count,
                                 .first_result = job.is_vector ? batches->values.vectors
                                                               : batches->values.matrices,
                                 .size = all->block_size,
                                 .width = job.is_vector ? 1 : all->block_size};
    SMC_TRY(smc_block_batches_append(batches, (uint32_t)job.count, all->block_size,
                                     job.is_vector ? 0 : all->block_size, &added));
    if (!job.is_vector)
        SMC_TRY(SMC_NEW(error, added->columns, job.count));
    SMC_TRY(SMC_NEW(error, job.blocks, job.count));
    job.rows = added->rows;
    job.columns = added->columns;
    walk_batches(&job, all->batches, batch_count);
    SMC_TRY(upload(&job, weighting));
done:
    free(job.blocks);
    return status;
}

static void renumber(const smc_tied_rows *tied, uint32_t *rows, uint64_t count)
{
    for (uint64_t k = 0; rows && k < count; k++)
        if (rows[k] != SMC_SKIPPED)
            rows[k] = tied->renumbered[rows[k]];
}

sumac_status smc_weightings_create(smc_block_batches *batches, const smc_tied_rows *tied,
                                   smc_weighting *matrix, smc_weighting *vector)
{
    const smc_planner *const planner = batches->planner;
    const size_t count = batches->connectivity->batch_count;
    if (tied->share_count > 0) {
        SMC_CHECK(create(batches, count, (walk){.planner = planner, .tied = tied}, matrix));
        SMC_CHECK(create(batches, count,
                         (walk){.planner = planner, .tied = tied, .is_vector = true}, vector));
    }
    for (size_t k = 0; k < count; k++) {
        const smc_batch *const batch = &batches->connectivity->batches[k];
        renumber(tied, batch->rows, batch->count * batch->rows_each);
        renumber(tied, batch->columns, batch->count * batch->columns_each);
    }
    return SUMAC_OK;
}

void smc_weighting_release(smc_weighting *weighting)
{
    smc_kernel_release(&weighting->kernel.kernel);
    smc_buffer_release(&weighting->blocks);
    smc_buffer_release(&weighting->weights);
}

sumac_status smc_weighting_run(const smc_weighting *weighting, const smc_buffer *values)
{
    if (weighting->count == 0)
        return SUMAC_OK;
    return launch(weighting, weighting->count * weighting->size * weighting->width, values);
}
