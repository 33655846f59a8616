/* A batch is cut into pieces on the guess that binary records have one size, and that text has one
 * record a line. A piece counts only if all before it held just the records expected. */
#include "io/gmsh_runs.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/parallel.h"

#include <string.h>

/* Batches grow, so that the work lost at a run's end is in proportion to its length. */
enum { BATCH_GROWTH = 4, MAX_PIECES = 256, MIN_PIECE_BYTES = 1 << 17, COUNTED_AT_ONCE = 64 };

typedef struct piece {
    const char *begin, *end;
    size_t first, count; /* of the records expected */
    size_t read_count;
    const char *after; /* the last that was read */
    bool is_whole;
} piece;

typedef struct batch {
    const smc_gmsh_scanner *scanner;
    const smc_gmsh_run *run;
    size_t piece_count, record_count;
    piece pieces[MAX_PIECES];
} batch;

static void cut_binary(batch *job, size_t wanted)
{
    const size_t size = job->run->record_bytes;
    const char *const begin = job->scanner->next;
    const size_t count = SMC_MIN(wanted, (size_t)(job->scanner->end - begin) / size);
    const size_t step = SMC_MAX(count / MAX_PIECES, MIN_PIECE_BYTES / size) + 1;
    for (size_t first = 0; first < count; first += step) {
        const size_t end = SMC_MIN(first + step, count);
        job->pieces[job->piece_count++] =
            (piece){.begin = begin + first * size, .end = begin + end * size, .count = end - first};
    }
}

static sumac_status count_lines(void *data, const smc_range *range)
{
    piece *const own = &((batch *)data)->pieces[range->begin];
    const char *at = own->begin;
    size_t count = 0;
    /* Compilers vectorise a loop of a fixed length. */
    for (; own->end - at >= COUNTED_AT_ONCE; at += COUNTED_AT_ONCE) {
        uint8_t ends = 0;
        for (size_t k = 0; k < COUNTED_AT_ONCE; k++)
            ends = (uint8_t)(ends + (at[k] == '\n'));
        count += ends;
    }
    for (; at < own->end; at++)
        count += *at == '\n';
    own->count = count;
    return SUMAC_OK;
}

static void cut_text(batch *job, size_t wanted)
{
    const char *begin = job->scanner->next;
    const size_t left = (size_t)(job->scanner->end - begin), size = 2 * job->run->record_bytes;
    const size_t bytes = wanted < left / size ? wanted * size : left;
    const size_t step = SMC_MAX(bytes / MAX_PIECES, MIN_PIECE_BYTES) + 1;
    for (const char *const end = begin + bytes; begin < end;) {
        const char *const least = (size_t)(end - begin) > step ? begin + step : end - 1;
        const char *const line_end = memchr(least, '\n', (size_t)(end - least));
        piece *const own = &job->pieces[job->piece_count++];
        *own = (piece){.begin = begin, .end = line_end ? line_end + 1 : end};
        begin = own->end;
    }
    (void)smc_parallel_for(job->piece_count, 1, count_lines, job, job->scanner->error);
}

static void cut(batch *job, size_t wanted)
{
    job->piece_count = job->record_count = 0;
    (job->scanner->in_binary ? cut_binary : cut_text)(job, wanted);
    for (piece *own = job->pieces; own < job->pieces + job->piece_count; own++) {
        own->first = job->record_count;
        own->count = SMC_MIN(own->count, wanted - own->first);
        job->record_count += own->count;
    }
}

static sumac_status read_piece(void *data, const smc_range *range)
{
    batch *const job = data;
    piece own = job->pieces[range->begin];
    smc_gmsh_scanner scanner = *job->scanner;
    smc_locale_scope scope;
    if (!smc_locale_enter(&scope))
        return SMC_FAIL(range->error, SUMAC_ERROR_MEMORY, "out of memory");
    scanner.error = NULL;
    scanner.next = own.after = own.begin;
    while (own.read_count < own.count &&
           job->run->read(job->run->data, &scanner, own.first + own.read_count) &&
           smc_gmsh_ok(&scanner) && smc_gmsh_at_record_end(&scanner) && scanner.next <= own.end) {
        own.after = scanner.next;
        own.read_count++;
    }
    own.is_whole = own.read_count == own.count && smc_gmsh_place(&scanner) >= own.end;
    job->pieces[range->begin] = own;
    smc_locale_leave(&scope);
    return SUMAC_OK;
}

/* Gives the count of the records kept, and where they end. */
static sumac_status read_batch(batch *job, size_t *count, const char **after)
{
    SMC_CHECK(job->run->reserve(job->run->data, job->record_count));
    SMC_CHECK(smc_parallel_for(job->piece_count, 1, read_piece, job, job->scanner->error));
    for (const piece *own = job->pieces; own < job->pieces + job->piece_count; own++) {
        *count += own->read_count;
        if (own->read_count > 0)
            *after = own->after;
        if (!own->is_whole)
            break;
    }
    return *count > 0 ? job->run->keep(job->run->data, *count) : SUMAC_OK;
}

int64_t smc_gmsh_read_run(smc_gmsh_scanner *scanner, const smc_gmsh_run *run, int64_t most)
{
    batch job;
    job.scanner = scanner;
    job.run = run;
    size_t total = 0;
    size_t wanted = run->is_certain ? (size_t)most : SMC_GMSH_RUN_INTERVAL;
    while (total < (size_t)most && smc_gmsh_ok(scanner)) {
        const char *const place = smc_gmsh_place(scanner), *after = place;
        size_t count = 0;
        cut(&job, SMC_MIN(wanted, (size_t)most - total));
        if (job.record_count == 0)
            break;
        smc_gmsh_check(scanner, place, read_batch(&job, &count, &after));
        if (smc_gmsh_ok(scanner))
            scanner->next = after;
        total += count;
        if (count < job.record_count)
            break;
        wanted = BATCH_GROWTH * count;
    }
    return (int64_t)total;
}
