/* The strategy `globalnz`: for each entry, the list of its contributions among the stored element
 * matrices. */
#include "base/memory.h"
#include "sum/ranks.h"
#include "sum/strategies.h"

/* What the pass has in earlier rows. */
typedef struct row_offsets {
    uint64_t entries, contributions;
} row_offsets;

typedef struct listing {
    const smc_pass_request *request;
    row_offsets *before;
    uint64_t *starts, *lists, *places;
} listing;

static void count_entries(void *data, const smc_row_ranks *ranks)
{
    const listing *const job = data;
    row_offsets *const own = &job->before[ranks->row + 1];
    own->entries = ranks->count;
    for (uint32_t k = 0; k < ranks->count; k++)
        own->contributions += ranks->summations[k].length;
}

static void list_row(void *data, const smc_row_ranks *ranks)
{
    const listing *const job = data;
    const smc_target *const target = job->request->target;
    const smc_incidence *const incidence = job->request->incidence;
    uint64_t at = job->before[ranks->row].contributions;
    for (uint32_t k = 0; k < ranks->count; k++) {
        const smc_summation *const sum = &ranks->summations[k];
        const uint64_t entry = job->before[ranks->row].entries + k;
        for (uint32_t rank = 0; rank < sum->length; rank++)
            job->lists[at++] = smc_contribution_index(target, incidence, sum->contributions[rank]);
        job->starts[entry + 1] = at;
        if (job->places)
            job->places[entry] = smc_target_place(target, ranks->row, sum->entry);
    }
}

static sumac_status upload_lists(smc_draft *draft, uint64_t *entry_count)
{
    sumac_status status = SUMAC_OK;
    static const char label[] = "the lists of contributions";
    const smc_target *const target = draft->request->target;
    const smc_incidence *const incidence = draft->request->incidence;
    listing job = {.request = draft->request};
    SMC_TRY(SMC_NEW(draft->error, job.before, (size_t)target->row_count + 1));
    SMC_TRY(smc_for_each_row(target, incidence, count_entries, &job, draft->error));
    for (size_t row = 0; row < target->row_count; row++) {
        job.before[row + 1].entries += job.before[row].entries;
        job.before[row + 1].contributions += job.before[row].contributions;
    }
    const size_t count = job.before[target->row_count].contributions;
    *entry_count = job.before[target->row_count].entries;
    smc_draft_count_entries(draft, *entry_count);

    SMC_TRY(SMC_NEW(draft->error, job.starts, *entry_count + 1));
    SMC_TRY(SMC_NEW(draft->error, job.lists, count));
    if (!draft->is_linear)
        SMC_TRY(SMC_NEW(draft->error, job.places, *entry_count));
    SMC_TRY(smc_for_each_row(target, incidence, list_row, &job, draft->error));
    SMC_TRY(smc_draft_upload_indices(draft, SMC_PASS_DIRECTORY, label, "LIST_START", job.starts,
                                     *entry_count + 1));
    SMC_TRY(
        smc_draft_upload_indices(draft, SMC_PASS_CODES, label, "CONTRIBUTION", job.lists, count));
    SMC_TRY(smc_draft_upload_indices(draft, SMC_PASS_PLACES, label, "PLACE", job.places,
                                     job.places ? *entry_count : 0));
done:
    free(job.before);
    free(job.starts);
    free(job.lists);
    free(job.places);
    return status;
}

sumac_status smc_plan_globalnz(smc_draft *draft)
{
    const smc_pass_request *const request = draft->request;
    const size_t block_size = smc_target_block_size(request->target);
    const size_t count = smc_contribution_count(request->target, request->incidence);
    uint64_t entry_count = 0;
    SMC_CHECK(smc_draft_upload(draft, SMC_PASS_SLOTS, "the element matrices",
                               count * block_size * draft->real_size, NULL));
    SMC_CHECK(upload_lists(draft, &entry_count));
    SMC_CHECK(smc_plan_sweep(draft, "kernels/globalnz.cl"));

    static const smc_pass_buffer buffers[] = {SMC_PASS_SLOTS, SMC_PASS_DIRECTORY, SMC_PASS_CODES,
                                              SMC_PASS_PLACES};
    return smc_draft_launch_plain(draft, "gather", entry_count,
                                  entry_count * smc_sweep_block_shares(draft), buffers,
                                  SMC_LENGTH(buffers));
}
