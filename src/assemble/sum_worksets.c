#include "assemble/sum_worksets.h"

#include "base/memory.h"
#include "sum/gather.h"

static sumac_status count_values(const sumac_connectivity *connectivity, bool is_vector,
                                 smc_stored *stored)
{
    smc_stored_source source;
    const sumac_status status = smc_stored_source_create(connectivity, is_vector, &source);
    stored->value_count = source.value_count;
    smc_stored_source_release(&source);
    return status;
}

static sumac_status cut(sumac_plan *plan, const smc_stored_request *request, smc_stored *matrix,
                        smc_stored *vector)
{
    sumac_status status = SUMAC_OK;
    smc_stored_cutting cutting = {0};
    SMC_TRY(count_values(request->connectivity, false, matrix));
    SMC_TRY(count_values(request->connectivity, true, vector));
    SMC_TRY(smc_stored_find_pattern(request, &plan->pattern));
    SMC_TRY(smc_stored_cutting_create(request, plan->choices.workset_size, &cutting));
    const smc_cutter cutter = smc_stored_cutter(&cutting, plan->pattern);
    status = smc_plan_cut(plan, &cutter, 1);
done:
    smc_stored_cutting_release(&cutting);
    return status;
}

sumac_status smc_plan_stored_sums(sumac_plan *plan, const sumac_connectivity *connectivity,
                                  smc_stored *matrix, smc_stored *vector)
{
    smc_error *const error = &plan->context->error;
    SMC_CHECK(smc_numbering_create(connectivity->row_count, connectivity->block_size, NULL,
                                   &plan->numbering, error));
    smc_stored_request request = {.connectivity = connectivity,
                                  .schedule = &plan->choices.schedule,
                                  .rows = plan->numbering,
                                  .layout = plan->choices.layout};
    if (connectivity->column_count == connectivity->row_count)
        request.columns = smc_numbering_retain(plan->numbering);
    else
        SMC_CHECK(smc_numbering_create(connectivity->column_count, connectivity->block_size, NULL,
                                       &request.columns, error));
    const sumac_status status = plan->fit == SMC_FIT_WHOLE
                                    ? smc_stored_plan(&request, &plan->pattern, matrix, vector)
                                    : cut(plan, &request, matrix, vector);
    smc_numbering_release(request.columns);
    return status;
}

typedef struct summing {
    const smc_launch *gather;
    const smc_given_values *values;
    bool continues;
    size_t real_size;
    void *staging; /* for values on the host, and as large as a slot */
} summing;

static void gather_rounded(const smc_item_list *items, size_t width, const double *from, float *to)
{
    for (size_t k = 0; k < items->count; k++)
        for (size_t v = 0; v < width; v++)
            *to++ = (float)from[items->numbers[k] * width + v];
}

/* The batch has `width` values an item, from value `first` of all. */
static sumac_status fill_share(const summing *job, const smc_stored_share *share, size_t width,
                               uint64_t first, smc_span to)
{
    const smc_given_values *const given = job->values;
    if (!given->host)
        return smc_gather_run(job->gather, &share->list,
                              (smc_span){given->device.buffer,
                                         given->device.offset + first * job->real_size,
                                         share->whole_count * width * job->real_size},
                              to);
    if (given->needs_rounding)
        gather_rounded(&share->items, width, (const double *)given->host + first, job->staging);
    else
        smc_gather_on_host(share->items.numbers, share->items.count, width * job->real_size,
                           (const char *)given->host + first * job->real_size, job->staging);
    return smc_buffer_write(to.buffer, to.offset, to.bytes, job->staging);
}

static sumac_status sum_workset(const void *data, const smc_workset *workset, smc_span matrix,
                                smc_span vector)
{
    const summing *const job = data;
    const smc_stored_work *const work = workset->work;
    smc_span to = {matrix.buffer ? &work->matrices : &work->vectors, 0, 0};
    uint64_t first = 0;
    for (size_t k = 0; k < work->share_count; k++) {
        const smc_stored_share *const share = &work->shares[k];
        const size_t width = matrix.buffer ? share->matrix_values : share->vector_values;
        to.offset += to.bytes;
        to.bytes = share->items.count * width * job->real_size;
        if (to.bytes > 0)
            SMC_CHECK(fill_share(job, share, width, first, to));
        first += share->whole_count * width;
    }
    return smc_stored_run(matrix.buffer ? &work->matrix : &work->vector, smc_whole(to.buffer),
                          job->continues, matrix.buffer ? matrix : vector);
}

sumac_status smc_plan_sum_worksets(const sumac_plan *plan, const smc_launch *gather,
                                   const smc_given_values *values, bool continues,
                                   const sumac_matrix *matrix, const sumac_vector *vector)
{
    summing job = {gather, values, continues, plan->worksets.real_size, NULL};
    if (values->host) {
        job.staging = smc_allocate(&plan->context->error, plan->worksets.stream.slots[0].bytes, 1);
        if (!job.staging)
            return SUMAC_ERROR_MEMORY;
    }
    const smc_workset_run run = {0, matrix, vector, continues, sum_workset, &job};
    const sumac_status status = smc_worksets_run(&plan->worksets, &run);
    free(job.staging);
    return status;
}
