/* Cuts the rows into worksets that fit a slot. Only planning one tells its size, so each is guessed
 * from the one before, and planned again with fewer rows if it overflows. */
#include "base/memory.h"
#include "sum/worksets.h"

enum {
    /* These bound the number of worksets, and so the time that planning them takes. */
    MAX_GRANULES = 1024,
    MIN_GRANULE_ROWS = 8,
    /* Larger slots would overlap less, and hide no more latency. */
    MAX_SLOT_BYTES = 256 << 20,
    /* A slot takes this share of the room, which leaves half for the caller's vectors. */
    SLOTS_IN_ROOM = 4,
    MAX_GROWTH = 8,
};

static const double slot_filling = 0.9;

typedef struct cutting {
    const smc_cut_request *request;
    smc_worksets *worksets;
    uint32_t granule_rows;
    bool takes_granules; /* one at a time */
    bool has_overflowed; /* with a single granule */
} cutting;

uint32_t smc_granule_rows(uint32_t row_count, uint32_t forced_rows)
{
    return forced_rows ? forced_rows
                       : (uint32_t)SMC_MAX(smc_divide_up(row_count, MAX_GRANULES),
                                           (size_t)MIN_GRANULE_ROWS);
}

static void release_workset(smc_workset *workset, void (*release)(void *work))
{
    release(workset->work);
    smc_buffer_release(&workset->window);
    smc_parcel_release(&workset->parcel);
}

void smc_worksets_release(smc_worksets *worksets)
{
    smc_stream_finish(&worksets->stream);
    for (size_t k = SMC_MAX_WORKSET_LISTS; k-- > 0;) {
        smc_workset_list *const list = &worksets->lists[k];
        for (size_t w = list->count; w-- > 0;)
            release_workset(&list->worksets[w], list->release);
        free(list->worksets);
        *list = (smc_workset_list){0};
    }
    smc_stream_close(&worksets->stream);
}

static smc_workset start_workset(const cutting *job, uint32_t first_row, uint64_t granules)
{
    const uint64_t end = first_row + granules * job->granule_rows;
    return (smc_workset){.first_row = first_row,
                         .end_row = (uint32_t)SMC_MIN(end, job->request->row_count),
                         .parcel = {.context = job->request->context}};
}

static sumac_status pack(const cutting *job, const smc_cutter *cutter, smc_workset *workset)
{
    const smc_cut_request *const request = job->request;
    const smc_pattern *const pattern = cutter->pattern;
    if (pattern)
        workset->matrix_values = smc_pattern_values_before(pattern, workset->end_row) -
                                 smc_pattern_values_before(pattern, workset->first_row);
    request->context->parcel = &workset->parcel;
    sumac_status status = cutter->plan(cutter->job, workset);
    if (status == SUMAC_OK && pattern && pattern->is_on_host)
        status = smc_buffer_create_scratch(request->context, "the matrix's values",
                                           workset->matrix_values * request->real_size,
                                           &workset->window);
    request->context->parcel = NULL;
    return status;
}

/* Builds and allocates nothing. */
static sumac_status measure(const cutting *job, const smc_cutter *cutter, smc_workset workset,
                            size_t *bytes)
{
    smc_estimate *const estimate = &job->request->context->estimate;
    const smc_estimate outer = *estimate;
    smc_device_begin_estimate(job->request->context);
    const sumac_status status = pack(job, cutter, &workset);
    *bytes = workset.parcel.bytes;
    release_workset(&workset, cutter->release);
    *estimate = outer;
    return status;
}

static sumac_status measure_largest_granule(const cutting *job, size_t *largest)
{
    const smc_cut_request *const request = job->request;
    *largest = 0;
    for (size_t k = 0; k < request->cutter_count; k++)
        for (uint64_t row = 0; request->cutters[k].plan && row < request->row_count;
             row += job->granule_rows) {
            size_t bytes = 0;
            SMC_CHECK(
                measure(job, &request->cutters[k], start_workset(job, (uint32_t)row, 1), &bytes));
            *largest = SMC_MAX(*largest, bytes);
        }
    return SUMAC_OK;
}

/* The granules that would fill a slot, if so many take `bytes`. */
static uint64_t next_guess(const cutting *job, uint64_t granules, size_t bytes)
{
    const double room = slot_filling * (double)job->worksets->stream.slots[0].bytes;
    const double growth = SMC_MIN(room / (double)SMC_MAX(bytes, 1), MAX_GROWTH);
    const uint64_t guess = (uint64_t)(growth * (double)granules);
    return job->takes_granules ? 1 : SMC_MAX(SMC_MIN(guess, MAX_GRANULES), 1);
}

/* A first workset far smaller than the rest might need kernels of its own. */
static sumac_status first_guess(const cutting *job, const smc_cutter *cutter, uint64_t *granules)
{
    *granules = 1;
    for (uint64_t measured = 0; !job->takes_granules && job->request->row_count > 0 &&
                                *granules > MAX_GROWTH / 2 * measured;) {
        size_t bytes = 0;
        measured = *granules;
        SMC_CHECK(measure(job, cutter, start_workset(job, 0, measured), &bytes));
        *granules = next_guess(job, measured, bytes);
    }
    return SUMAC_OK;
}

static sumac_status cut_list(cutting *job, const smc_cutter *cutter, smc_workset_list *list)
{
    uint64_t granules = 0;
    list->release = cutter->release;
    SMC_CHECK(first_guess(job, cutter, &granules));
    for (uint32_t row = 0; row < job->request->row_count;) {
        SMC_CHECK(SMC_RESERVE(&job->request->context->error, list->worksets, list->capacity,
                              list->count + 1));
        smc_workset *const workset = &list->worksets[list->count];
        *workset = start_workset(job, row, granules);
        workset->parcel.stream = &job->worksets->stream;
        workset->parcel.slot = list->count % SMC_STREAM_SLOTS;
        granules = smc_divide_up(workset->end_row - row, job->granule_rows);
        const sumac_status status = pack(job, cutter, workset);
        if (status == SUMAC_OK) {
            list->count++;
            row = workset->end_row;
            granules = next_guess(job, granules, workset->parcel.bytes);
            continue;
        }
        const bool has_overflowed = workset->parcel.has_overflowed;
        release_workset(workset, cutter->release);
        job->has_overflowed = has_overflowed && granules == 1;
        if (!has_overflowed || granules == 1)
            return status;
        granules = granules * 2 / 3;
    }
    return SUMAC_OK;
}

static sumac_status cut_lists(cutting *job, size_t slot_bytes)
{
    const smc_cut_request *const request = job->request;
    const uint64_t slots = (uint64_t)SMC_STREAM_SLOTS * slot_bytes;
    const uint64_t kept = job->takes_granules ? 0 : request->room - request->room / SLOTS_IN_ROOM;
    SMC_CHECK(smc_stream_open(request->context, slot_bytes, kept - SMC_MIN(slots, kept),
                              &job->worksets->stream));
    for (size_t k = 0; k < request->cutter_count; k++)
        if (request->cutters[k].plan)
            SMC_CHECK(cut_list(job, &request->cutters[k], &job->worksets->lists[k]));
    return SUMAC_OK;
}

sumac_status smc_worksets_cut(const smc_cut_request *request, smc_worksets *worksets)
{
    const sumac_context *const context = request->context;
    cutting job = {.request = request,
                   .worksets = worksets,
                   .granule_rows = smc_granule_rows(request->row_count, request->forced_rows),
                   .takes_granules = request->forced_rows > 0 || context->estimate.is_on};
    worksets->row_count = request->row_count;
    worksets->real_size = request->real_size;
    size_t slot_bytes = SMC_MIN(SMC_MIN(request->room / SLOTS_IN_ROOM, (uint64_t)MAX_SLOT_BYTES),
                                context->device->traits.buffer_bytes);
    if (!job.takes_granules) {
        const sumac_status status = cut_lists(&job, slot_bytes);
        if (!job.has_overflowed)
            return status;
        smc_worksets_release(worksets);
    }
    SMC_CHECK(measure_largest_granule(&job, &slot_bytes));
    return cut_lists(&job, slot_bytes);
}
