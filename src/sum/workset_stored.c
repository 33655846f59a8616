#include "sum/workset_stored.h"

#include "base/memory.h"

static sumac_status keep_rows(sumac_connectivity *connectivity, uint32_t first, uint32_t count)
{
    connectivity->row_count = count;
    for (size_t b = 0; b < connectivity->batch_count; b++) {
        smc_batch *const batch = &connectivity->batches[b];
        const size_t touches = batch->count * batch->rows_each;
        if (batch->adds_to_matrix && !batch->columns)
            SMC_CHECK(smc_copy_words(batch->rows, touches, &batch->columns,
                                     &connectivity->context->error));
        for (size_t k = 0; k < touches; k++)
            batch->rows[k] = batch->rows[k] - first < count ? batch->rows[k] - first : SMC_SKIPPED;
    }
    return SUMAC_OK;
}

sumac_status smc_stored_plan_workset(smc_stored_request request, sumac_connectivity *connectivity,
                                     const smc_workset *workset, smc_stored *matrix,
                                     smc_stored *vector)
{
    const uint32_t count = workset->end_row - workset->first_row;
    smc_pattern *pattern = NULL; /* a run of the whole's */
    SMC_CHECK(keep_rows(connectivity, workset->first_row, count));
    SMC_CHECK(smc_numbering_create(count, connectivity->block_size, NULL, &request.rows,
                                   &connectivity->context->error));
    request.connectivity = connectivity;
    const sumac_status status = smc_stored_plan(&request, &pattern, matrix, vector);
    smc_pattern_release(pattern);
    smc_numbering_release(request.rows);
    return status;
}

sumac_status smc_stored_cutting_create(const smc_stored_request *request, uint32_t forced_rows,
                                       smc_stored_cutting *cutting)
{
    const sumac_connectivity *const whole = request->connectivity;
    smc_error *const error = &whole->context->error;
    *cutting = (smc_stored_cutting){.request = *request};
    SMC_CHECK(SMC_NEW(error, cutting->indices, whole->batch_count));
    for (size_t b = 0; b < whole->batch_count; b++) {
        SMC_CHECK(smc_item_index_create(whole->row_count, forced_rows, whole->batches[b].count,
                                        &cutting->indices[b], error));
        SMC_CHECK(smc_item_index_note_batch(&cutting->indices[b], &whole->batches[b], NULL));
    }
    return SUMAC_OK;
}

void smc_stored_cutting_release(smc_stored_cutting *cutting)
{
    for (size_t b = 0; cutting->indices && b < cutting->request.connectivity->batch_count; b++)
        smc_item_index_release(&cutting->indices[b]);
    free(cutting->indices);
    *cutting = (smc_stored_cutting){0};
}

static void release_work(void *data)
{
    smc_stored_work *const work = data;
    if (!work)
        return;
    for (size_t b = 0; b < work->share_count; b++) {
        free(work->shares[b].items.numbers);
        smc_buffer_release(&work->shares[b].list);
    }
    free(work->shares);
    smc_buffer_release(&work->matrices);
    smc_buffer_release(&work->vectors);
    smc_stored_release(&work->matrix);
    smc_stored_release(&work->vector);
    free(work);
}

static sumac_status take_share(const smc_stored_cutting *job, size_t index,
                               const smc_workset *workset, smc_stored_share *share,
                               smc_batch *taken)
{
    const sumac_connectivity *const whole = job->request.connectivity;
    const smc_batch *const batch = &whole->batches[index];
    const uint32_t rows = batch->rows_each * whole->block_size;
    *share = (smc_stored_share){
        .matrix_values = batch->adds_to_matrix ? rows * batch->columns_each * whole->block_size : 0,
        .vector_values = batch->adds_to_vector ? rows : 0,
        .whole_count = batch->count};
    SMC_CHECK(smc_item_index_select(&job->indices[index], workset, &share->items));
    SMC_CHECK(smc_items_take_batch(&share->items, batch, taken, &whole->context->error));
    return smc_buffer_create(whole->context, "the cells' numbers",
                             share->items.count * sizeof(uint32_t), share->items.numbers,
                             &share->list);
}

static sumac_status plan_work(void *data, smc_workset *workset)
{
    sumac_status status = SUMAC_OK;
    const smc_stored_cutting *const job = data;
    sumac_connectivity own = *job->request.connectivity;
    smc_error *const error = &own.context->error;
    const size_t real_size = smc_real_size(job->request.schedule->precision);
    smc_stored_work *work = NULL;
    SMC_CHECK(SMC_NEW(error, work, 1));
    workset->work = work;
    SMC_CHECK(SMC_NEW(error, work->shares, own.batch_count));
    work->share_count = own.batch_count;
    SMC_CHECK(SMC_NEW(error, own.batches, own.batch_count));
    for (size_t b = 0; b < own.batch_count; b++)
        SMC_TRY(take_share(job, b, workset, &work->shares[b], &own.batches[b]));
    SMC_TRY(smc_stored_plan_workset(job->request, &own, workset, &work->matrix, &work->vector));
    SMC_TRY(smc_buffer_create_scratch(own.context, "the element matrices",
                                      work->matrix.value_count * real_size, &work->matrices));
    SMC_TRY(smc_buffer_create_scratch(own.context, "the element vectors",
                                      work->vector.value_count * real_size, &work->vectors));
done:
    for (size_t b = 0; b < own.batch_count; b++) {
        free(own.batches[b].rows);
        free(own.batches[b].columns);
    }
    free(own.batches);
    return status;
}

smc_cutter smc_stored_cutter(smc_stored_cutting *cutting, const smc_pattern *pattern)
{
    return (smc_cutter){plan_work, release_work, cutting, pattern};
}
