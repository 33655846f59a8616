/* The strategy `atomic`. Each contribution's place is found here, so that no kernel searches.
 * It is kept plus one, which leaves 0 for those that are skipped. */
#include "base/memory.h"
#include "sum/ranks.h"
#include "sum/strategies.h"

static const char places_label[] = "the contributions' places";

typedef struct placing {
    const smc_pass_request *request;
    uint64_t *places;
} placing;

static void place_row(void *data, const smc_row_ranks *ranks)
{
    const placing *const job = data;
    const smc_target *const target = job->request->target;
    for (uint32_t k = 0; k < ranks->count; k++) {
        const smc_summation *const sum = &ranks->summations[k];
        const uint64_t place = smc_target_place(target, ranks->row, sum->entry) + 1;
        for (uint32_t rank = 0; rank < sum->length; rank++)
            job->places[smc_contribution_index(target, job->request->incidence,
                                               sum->contributions[rank])] = place;
    }
}

sumac_status smc_plan_atomic(smc_draft *draft)
{
    sumac_status status = SUMAC_OK;
    const smc_pass_request *const request = draft->request;
    const size_t count = smc_contribution_count(request->target, request->incidence);
    placing job = {.request = request};
    if (request->schedule->precision == SMC_DOUBLE && !draft->traits->has_ptx &&
        !draft->traits->has_64_bit_atomics)
        return SMC_FAIL(draft->error, SUMAC_ERROR_UNSUPPORTED,
                        "the strategy 'atomic' needs cl_khr_int64_base_atomics in double "
                        "precision, and this device lacks it");

    SMC_TRY(smc_buffer_check_room(request->context, places_label, count * sizeof(uint32_t)));
    SMC_TRY(SMC_NEW(draft->error, job.places, count));
    SMC_TRY(smc_for_each_row(request->target, request->incidence, place_row, &job, draft->error));
    SMC_TRY(
        smc_draft_upload_indices(draft, SMC_PASS_PLACES, places_label, "PLACE", job.places, count));
    smc_draft_define(draft, "HAS_PTX", draft->traits->has_ptx);
    draft->pass->needs_zeros = request->overwrites;
    SMC_TRY(smc_plan_sweep(draft, "kernels/atomic.cl"));
done:
    free(job.places);
    return status;
}
