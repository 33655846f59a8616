/* Plans the bands of a stored sum in parallel, and joins their patterns and their tiles. */
#include "base/memory.h"
#include "base/parallel.h"
#include "sum/stored.h"

#include <inttypes.h>
#include <string.h>

enum {
    CPU_SLOT_BYTES = 128 << 10,
    GPU_SLOT_BYTES = 16 << 10,
    /* What a compiler may take of local memory for itself. */
    RESERVED_LOCAL_BYTES = 64,
    CPU_LISTED_VALUES = 8192,
    GPU_LISTED_VALUES = 512,
    BANDS_A_RANGE = 4,
};

typedef struct band_result {
    smc_band_code code;
    uint32_t *columns;
    uint64_t first_entry;
    uint32_t entry_count;
} band_result;

typedef struct planner {
    const smc_stored_request *request;
    sumac_context *context;
    smc_stored_shape shape;
    smc_segments segments;
    smc_band *scratch; /* by worker */
    band_result *bands;
    size_t band_count;
    uint64_t *row_starts; /* of a matrix; from each band's first entry until they are joined */
    uint32_t *columns;
} planner;

static smc_stored_shape choose_shape(const smc_schedule *schedule, const smc_stored_source *source)
{
    const smc_device_traits *const traits = &source->connectivity->context->device->traits;
    const bool is_for_gpu = smc_schedule_is_for_gpu(schedule, traits);
    const uint32_t size = source->connectivity->block_size;
    const uint32_t block_values = source->is_vector ? size : size * size;
    const size_t usual_bytes = is_for_gpu ? GPU_SLOT_BYTES : CPU_SLOT_BYTES;
    const size_t bytes = SMC_MIN(schedule->local_bytes ? schedule->local_bytes : usual_bytes,
                                 traits->local_bytes - RESERVED_LOCAL_BYTES);
    const size_t slots = bytes / (block_values * smc_real_size(schedule->precision));
    return (smc_stored_shape){
        .source = source,
        .is_for_gpu = is_for_gpu,
        .slot_count =
            schedule->strategy == SMC_TILED ? (uint32_t)SMC_MIN(slots, SMC_MAX_STORED_SLOTS) : 0,
        .width = smc_segments_choose_width(source),
        .max_rows = schedule->tile_size ? schedule->tile_size : SMC_BAND_ROWS,
        .max_listed_entries = (is_for_gpu ? GPU_LISTED_VALUES : CPU_LISTED_VALUES) / block_values,
    };
}

static sumac_status plan_bands(void *data, const smc_range *range)
{
    const planner *const job = data;
    smc_band *const band = &job->scratch[range->worker];
    for (size_t number = range->begin; number < range->end; number++) {
        band_result *const result = &job->bands[number];
        SMC_CHECK(smc_band_load(band, job->shape.source, &job->segments, number, range->error));
        result->entry_count = band->row_starts[band->row_count];
        if (job->row_starts) {
            SMC_CHECK(SMC_NEW(range->error, result->columns, result->entry_count));
            memcpy(result->columns, band->columns, result->entry_count * sizeof *band->columns);
            for (uint32_t row = 1; row <= band->row_count; row++)
                job->row_starts[number * SMC_BAND_ROWS + row] = band->row_starts[row];
        }
        SMC_CHECK(smc_band_encode(band, &job->shape, &result->code, range->error));
    }
    return SUMAC_OK;
}

static sumac_status encode(planner *job)
{
    sumac_status status = SUMAC_OK;
    smc_error *const error = &job->context->error;
    SMC_TRY(smc_segments_create(job->shape.source, &job->segments));
    SMC_TRY(SMC_NEW(error, job->scratch, SMC_MAX_WORKERS));
    SMC_TRY(SMC_NEW(error, job->bands, job->segments.band_count));
    job->band_count = job->segments.band_count;
    SMC_TRY(smc_parallel_for(job->band_count, 1, plan_bands, job, error));
    for (size_t k = 1; k < job->band_count; k++)
        job->bands[k].first_entry = job->bands[k - 1].first_entry + job->bands[k - 1].entry_count;
done:
    for (size_t worker = 0; job->scratch && worker < SMC_MAX_WORKERS; worker++)
        smc_band_release(&job->scratch[worker]);
    free(job->scratch);
    smc_segments_release(&job->segments);
    return status;
}

static sumac_status join_rows(void *data, const smc_range *range)
{
    const planner *const job = data;
    const size_t row_count = job->request->connectivity->row_count;
    for (size_t number = range->begin; number < range->end; number++) {
        band_result *const band = &job->bands[number];
        memcpy(job->columns + band->first_entry, band->columns,
               band->entry_count * sizeof *band->columns);
        const size_t end = SMC_MIN((number + 1) * SMC_BAND_ROWS, row_count);
        for (size_t row = number * SMC_BAND_ROWS; row < end; row++)
            job->row_starts[row + 1] += band->first_entry;
    }
    return SUMAC_OK;
}

static sumac_status join_pattern(planner *job, smc_pattern **pattern)
{
    const smc_stored_request *const request = job->request;
    uint64_t entry_count = 0;
    for (size_t k = 0; k < job->band_count; k++)
        entry_count += job->bands[k].entry_count;
    SMC_CHECK(SMC_NEW(&job->context->error, job->columns, entry_count));
    SMC_CHECK(
        smc_parallel_for(job->band_count, BANDS_A_RANGE, join_rows, job, &job->context->error));
    const sumac_status status =
        smc_pattern_create(job->context, request->rows, request->columns, request->layout,
                           job->row_starts, job->columns, pattern);
    job->row_starts = NULL;
    job->columns = NULL;
    return status;
}

/* Makes the starts of the tiles count from the first band's. */
static size_t join_tiles(const planner *job, smc_stored_kind kind)
{
    size_t tile_count = 0, addresses = 0, ends = 0;
    for (const band_result *band = job->bands; band < job->bands + job->band_count; band++) {
        const smc_stored_part *const parts = band->code.parts[kind];
        smc_stored_tile *const tiles = parts[SMC_STORED_TILES].data;
        for (size_t t = 0; t < parts[SMC_STORED_TILES].count; t++) {
            tiles[t].first_entry += band->first_entry;
            tiles[t].first_address += addresses;
            tiles[t].first_end += ends;
        }
        tile_count += parts[SMC_STORED_TILES].count;
        addresses += parts[SMC_STORED_ADDRESSES].count;
        ends += parts[SMC_STORED_ENDS].count;
    }
    return tile_count;
}

/* One array of every band, on its way into one piece of memory. */
typedef struct joining {
    const band_result *bands;
    smc_stored_kind kind;
    smc_stored_array array;
    size_t *offsets; /* in bytes, by band, and one more */
    char *joined;
} joining;

static sumac_status join_parts(void *data, const smc_range *range)
{
    const joining *const job = data;
    for (size_t k = range->begin; k < range->end; k++)
        if (job->offsets[k + 1] > job->offsets[k])
            memcpy(job->joined + job->offsets[k],
                   job->bands[k].code.parts[job->kind][job->array].data,
                   job->offsets[k + 1] - job->offsets[k]);
    return SUMAC_OK;
}

static sumac_status upload(const planner *job, smc_stored_kind kind, smc_stored_array array,
                           smc_buffer *buffer)
{
    static const char label[] = "the schedule of the sum";
    sumac_status status = SUMAC_OK;
    smc_error *const error = &job->context->error;
    const size_t size = smc_stored_element_size(&job->shape, kind, array);
    joining join = {.bands = job->bands, .kind = kind, .array = array};
    SMC_CHECK(SMC_NEW(error, join.offsets, job->band_count + 1));
    for (size_t k = 0; k < job->band_count; k++)
        join.offsets[k + 1] = join.offsets[k] + job->bands[k].code.parts[kind][array].count * size;
    const size_t bytes = join.offsets[job->band_count];
    if (bytes == 0)
        goto done;
    SMC_TRY(SMC_NEW(error, join.joined, bytes));
    SMC_TRY(smc_parallel_for(job->band_count, BANDS_A_RANGE, join_parts, &join, error));
    SMC_TRY(smc_buffer_create(job->context, label, bytes, join.joined, buffer));
done:
    free(join.offsets);
    free(join.joined);
    return status;
}

static sumac_status upload_places(const planner *job, const smc_target *target, smc_buffer *buffer)
{
    sumac_status status = SUMAC_OK;
    smc_error *const error = &job->context->error;
    const uint64_t max_length = (UINT64_MAX >> SMC_PLACE_OFFSET_BITS) / target->block_rows;
    const uint64_t count = target->pattern->row_starts[target->row_count];
    uint64_t *places = NULL;
    SMC_CHECK(SMC_NEW(error, places, count));
    for (uint32_t row = 0; row < target->row_count; row++) {
        const uint32_t length = smc_target_row_length(target, row);
        if (length > max_length)
            SMC_TRY(SMC_FAIL(error, SUMAC_ERROR_UNSUPPORTED,
                             "a row of %" PRIu32 " blocks is too long for the csr layout, which "
                             "takes %" PRIu64 "; use the block layout",
                             length, max_length));
        for (uint32_t k = 0; k < length; k++)
            places[smc_target_row_start(target, row) + k] = smc_target_place(target, row, k);
    }
    SMC_TRY(smc_buffer_create(job->context, "the places of the matrix's blocks",
                              count * sizeof *places, places, buffer));
done:
    free(places);
    return status;
}

static void release(planner *job)
{
    for (size_t k = 0; k < job->band_count; k++) {
        free(job->bands[k].columns);
        for (size_t kind = 0; kind < SMC_STORED_KINDS; kind++)
            for (size_t array = 0; array < SMC_STORED_ARRAYS; array++)
                free(job->bands[k].code.parts[kind][array].data);
    }
    free(job->bands);
    free(job->row_starts);
    free(job->columns);
}

sumac_status smc_stored_plan_tiles(const smc_stored_request *request,
                                   const smc_stored_source *source, smc_pattern **pattern,
                                   smc_stored *stored)
{
    sumac_status status = SUMAC_OK;
    const sumac_connectivity *const connectivity = request->connectivity;
    planner job = {.request = request,
                   .context = connectivity->context,
                   .shape = choose_shape(request->schedule, source)};
    smc_target target = {.row_count = connectivity->row_count,
                         .block_rows = connectivity->block_size};
    if (pattern)
        SMC_TRY(SMC_NEW(&job.context->error, job.row_starts, (size_t)target.row_count + 1));
    SMC_TRY(encode(&job));
    if (pattern) {
        SMC_TRY(join_pattern(&job, pattern));
        target.pattern = *pattern;
    }
    if (source->value_count == 0)
        goto done;
    for (smc_stored_kind kind = SMC_PACKED; kind < SMC_STORED_KINDS; kind++) {
        stored->launches[kind].tile_count = join_tiles(&job, kind);
        for (smc_stored_array array = SMC_STORED_TILES; array < SMC_STORED_ARRAYS; array++)
            SMC_TRY(upload(&job, kind, array, &stored->launches[kind].arrays[array]));
    }
    if (pattern && smc_target_is_strided(&target))
        SMC_TRY(upload_places(&job, &target, &stored->places));
    SMC_TRY(smc_stored_build_kernels(request->schedule, &job.shape, &target, stored));
done:
    release(&job);
    return status;
}
