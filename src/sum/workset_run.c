/* Runs a list of worksets, and takes their values to a matrix that lies on the host. */
#include "linalg/vector.h"
#include "sum/worksets.h"

typedef struct running {
    const smc_worksets *worksets;
    const smc_workset_run *run;
    const smc_workset *list;
    unsigned char *host; /* the matrix's values, if they lie there */
} running;

static size_t matrix_offset(const running *job, const smc_workset *workset)
{
    return smc_pattern_values_before(job->run->matrix->pattern, workset->first_row) *
           job->worksets->real_size;
}

static smc_span vector_part(const running *job, const smc_workset *workset)
{
    if (!job->run->vector)
        return (smc_span){0};
    const smc_span whole = smc_vector_span(job->run->vector);
    const size_t row_bytes = whole.bytes / job->worksets->row_count;
    return (smc_span){whole.buffer, whole.offset + workset->first_row * row_bytes,
                      (workset->end_row - workset->first_row) * row_bytes};
}

static sumac_status run_body(const running *job, const smc_workset *workset, smc_span matrix)
{
    return job->run->body(job->run->data, workset, matrix, vector_part(job, workset));
}

/* A read at a buffer's own host address moves nothing, and hands the memory back to the host. */
static sumac_status work_in_place(const running *job, const smc_workset *workset)
{
    sumac_status status = SUMAC_OK;
    sumac_context *const context = job->worksets->stream.context;
    void *const values = job->host + matrix_offset(job, workset);
    smc_buffer lent = {0};
    SMC_TRY(
        smc_buffer_wrap_host(context, workset->window.label, workset->window.bytes, values, &lent));
    lent.is_lent_by_host = false; /* the matrix waits for the queue before it frees them */
    SMC_TRY(run_body(job, workset, smc_whole(&lent)));
    SMC_TRY(smc_span_fetch(smc_whole(&lent), context->device->queue, values));
done:
    smc_buffer_release(&lent);
    return status;
}

static sumac_status work(const void *data, size_t turn)
{
    const running *const job = data;
    const smc_workset *const workset = &job->list[turn];
    if (!job->run->matrix)
        return run_body(job, workset, (smc_span){0});
    if (job->host)
        return job->worksets->stream.queue ? run_body(job, workset, smc_whole(&workset->window))
                                           : work_in_place(job, workset);
    const smc_span whole = smc_matrix_span(job->run->matrix);
    return run_body(job, workset,
                    (smc_span){whole.buffer, whole.offset + matrix_offset(job, workset),
                               workset->matrix_values * job->worksets->real_size});
}

static sumac_status send(const void *data, size_t turn)
{
    const running *const job = data;
    const smc_workset *const workset = &job->list[turn];
    SMC_CHECK(smc_parcel_send(&workset->parcel));
    if (!job->host || !job->run->continues)
        return SUMAC_OK;
    return smc_span_send(smc_whole(&workset->window), job->worksets->stream.queue,
                         job->host + matrix_offset(job, workset));
}

static sumac_status fetch(const void *data, size_t turn)
{
    const running *const job = data;
    const smc_workset *const workset = &job->list[turn];
    if (!job->host)
        return SUMAC_OK;
    return smc_span_fetch(smc_whole(&workset->window), job->worksets->stream.queue,
                          job->host + matrix_offset(job, workset));
}

sumac_status smc_worksets_run(const smc_worksets *worksets, const smc_workset_run *run)
{
    const smc_workset_list *const list = &worksets->lists[run->list];
    const bool is_on_host = run->matrix && smc_matrix_is_on_host(run->matrix);
    const running job = {worksets, run, list->worksets,
                         is_on_host ? sumac_array_data(run->matrix->values) : NULL};
    /* A driver may read host memory as soon as it is named, so earlier sums must have arrived. */
    if (is_on_host)
        SMC_CHECK(smc_device_finish(worksets->stream.context));
    return smc_stream_run(&worksets->stream, &(smc_turns){list->count, &job, work, send, fetch});
}
