#include "io/chunked.h"

#include "base/memory.h"
#include "base/number.h"

#include <stdarg.h>

enum { CHUNKS_A_WORKER = 4, USUAL_LINE = 128 };

struct smc_chunk {
    char *characters;
    size_t length, capacity;
    smc_error *error;
    sumac_status status;
};

/* The chunks that are in memory at once. */
typedef struct chunk_batch {
    smc_chunk_formatter *format;
    const void *data;
    size_t first, grain;
    smc_chunk chunks[CHUNKS_A_WORKER * SMC_MAX_WORKERS];
} chunk_batch;

/* Printing doubles is most of the cost of a file, so this does not measure a line first. */
void smc_chunk_add(smc_chunk *chunk, const char *format, ...)
{
    for (size_t room = USUAL_LINE; chunk->status == SUMAC_OK;) {
        chunk->status =
            SMC_RESERVE(chunk->error, chunk->characters, chunk->capacity, chunk->length + room);
        if (chunk->status != SUMAC_OK)
            return;
        va_list arguments;
        va_start(arguments, format);
        const int length = vsnprintf(chunk->characters + chunk->length, room, format, arguments);
        va_end(arguments);
        if (length < 0) {
            chunk->status = SMC_FAIL(chunk->error, SUMAC_ERROR_MEMORY, "out of memory");
        } else if ((size_t)length < room) {
            chunk->length += (size_t)length;
            return;
        }
        room = (size_t)length + 1;
    }
}

static sumac_status format_chunk(void *data, const smc_range *range)
{
    chunk_batch *const batch = data;
    smc_range items = *range;
    items.begin += batch->first;
    items.end += batch->first;
    smc_locale_scope scope;
    if (!smc_locale_enter(&scope))
        return SMC_FAIL(range->error, SUMAC_ERROR_MEMORY, "out of memory");
    /* Works on a copy, because neighbouring chunks share a cache line. */
    smc_chunk *const kept = &batch->chunks[range->begin / batch->grain];
    smc_chunk chunk = {
        .characters = kept->characters, .capacity = kept->capacity, .error = range->error};
    const sumac_status status = batch->format(batch->data, &items, &chunk);
    *kept = chunk;
    smc_locale_leave(&scope);
    return status == SUMAC_OK ? chunk.status : status;
}

sumac_status smc_write_chunked(smc_pending_file *file, size_t count, size_t grain,
                               smc_chunk_formatter *format, const void *data, smc_error *error)
{
    sumac_status status = SUMAC_OK;
    const size_t batch_items = grain * CHUNKS_A_WORKER * smc_worker_count();
    chunk_batch batch = {.format = format, .data = data, .grain = grain};
    for (; batch.first < count && !ferror(file->stream); batch.first += batch_items) {
        const size_t items = SMC_MIN(batch_items, count - batch.first);
        SMC_TRY(smc_parallel_for(items, grain, format_chunk, &batch, error));
        for (size_t c = 0; c < smc_divide_up(items, grain) && !ferror(file->stream); c++)
            if (batch.chunks[c].length > 0)
                (void)fwrite(batch.chunks[c].characters, 1, batch.chunks[c].length, file->stream);
    }
    SMC_TRY(smc_pending_file_finish(file, error));
done:
    for (size_t c = 0; c < SMC_LENGTH(batch.chunks); c++)
        free(batch.chunks[c].characters);
    return status;
}
