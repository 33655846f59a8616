#include "sum/stored_tiles.h"

#include "base/memory.h"
#include "device/host_memory.h"

#include <string.h>

enum { NO_SLOT = UINT16_MAX, NO_TILE = UINT16_MAX, GROWTH = 16 };

typedef struct encoder {
    const smc_band *band;
    const smc_stored_shape *shape;
    smc_stored_part *packed, *listed;
    smc_error *error;
    bool is_wide;
    uint32_t *cursors; /* by entry: its count of contributions, and then where its next one goes */
    uint16_t tile_of_row[SMC_BAND_ROWS]; /* NO_TILE for a listed row */
} encoder;

size_t smc_stored_element_size(const smc_stored_shape *shape, smc_stored_kind kind,
                               smc_stored_array array)
{
    if (array == SMC_STORED_TILES)
        return sizeof(smc_stored_tile);
    if (array == SMC_STORED_ADDRESSES)
        return smc_stored_source_is_wide(shape->source) ? sizeof(uint64_t) : sizeof(uint32_t);
    return kind == SMC_LISTED ? sizeof(uint32_t) : sizeof(uint16_t);
}

sumac_status smc_stored_part_extend(smc_stored_part *part, size_t count, size_t size,
                                    smc_error *error)
{
    if (count == 0)
        return SUMAC_OK;
    part->data = smc_grow(error, part->data, &part->capacity, part->count + count, size);
    if (!part->data || part->capacity < part->count + count)
        return SUMAC_ERROR_MEMORY;
    part->count += count;
    return SUMAC_OK;
}

sumac_status smc_stored_part_extend_pages(smc_stored_part *part, size_t count, size_t size,
                                          double progress, smc_error *error)
{
    const size_t needed = part->count + count;
    if (needed > part->capacity) {
        /* Steps that end a little above the expected count copy little, and trust no early guess.
         */
        double capacity = 1.25 * (double)needed / progress;
        while (capacity > 2.0 * GROWTH * (double)needed)
            capacity /= GROWTH;
        void *const pages = smc_host_memory_reserve(error, (size_t)capacity, size);
        if (!pages)
            return SUMAC_ERROR_MEMORY;
        if (part->count > 0)
            memcpy(pages, part->data, part->count * size);
        free(part->data);
        part->data = pages;
        part->capacity = (size_t)capacity;
    }
    part->count = needed;
    return SUMAC_OK;
}

void smc_stored_code_release(smc_stored_code *code)
{
    for (size_t kind = 0; kind < SMC_STORED_KINDS; kind++)
        for (size_t array = 0; array < SMC_STORED_ARRAYS; array++)
            free(code->parts[kind][array].data);
    *code = (smc_stored_code){0};
}

static smc_stored_part *parts_of(const encoder *job, smc_stored_kind kind)
{
    return kind == SMC_PACKED ? job->packed : job->listed;
}

static sumac_status extend(const encoder *job, smc_stored_kind kind, smc_stored_array array,
                           size_t count)
{
    return smc_stored_part_extend(&parts_of(job, kind)[array], count,
                                  smc_stored_element_size(job->shape, kind, array), job->error);
}

static sumac_status add_tile(const encoder *job, smc_stored_kind kind, uint32_t first_entry,
                             uint32_t end_entry)
{
    const smc_stored_part *const part = &parts_of(job, kind)[SMC_STORED_TILES];
    SMC_CHECK(extend(job, kind, SMC_STORED_TILES, 1));
    ((smc_stored_tile *)part->data)[part->count - 1] =
        (smc_stored_tile){.first_entry = first_entry, .entry_count = end_entry - first_entry};
    return SUMAC_OK;
}

static uint32_t row_slots(const encoder *job, uint32_t row)
{
    const smc_band *const band = job->band;
    return job->shape->is_for_gpu ? band->row_contributions[row]
                                  : band->row_starts[row + 1] - band->row_starts[row];
}

static bool is_listed(const encoder *job, uint32_t row)
{
    return job->shape->slot_count == 0 || row_slots(job, row) > job->shape->slot_count;
}

/* Each of these takes at least the row `*row`, and moves past those that it took. */
static sumac_status pack_rows(encoder *job, uint32_t *row)
{
    const uint32_t first = *row,
                   limit = SMC_MIN(job->band->row_count, first + job->shape->max_rows);
    for (uint32_t room = job->shape->slot_count; *row < limit && row_slots(job, *row) <= room;
         ++*row) {
        room -= row_slots(job, *row);
        job->tile_of_row[*row] = (uint16_t)job->packed[SMC_STORED_TILES].count;
    }
    return add_tile(job, SMC_PACKED, job->band->row_starts[first], job->band->row_starts[*row]);
}

static sumac_status list_rows(encoder *job, uint32_t *row)
{
    uint32_t entry = job->band->row_starts[*row];
    for (; *row < job->band->row_count && is_listed(job, *row); ++*row)
        job->tile_of_row[*row] = NO_TILE;
    while (entry < job->band->row_starts[*row]) {
        const uint32_t count =
            SMC_MIN(job->band->row_starts[*row] - entry, job->shape->max_listed_entries);
        SMC_CHECK(add_tile(job, SMC_LISTED, entry, entry + count));
        entry += count;
    }
    return SUMAC_OK;
}

static bool needs_ends(const encoder *job, smc_stored_kind kind)
{
    return kind == SMC_LISTED || job->shape->is_for_gpu;
}

/* Counts each packed tile's packets, and the contributions of the entries that need ends. */
static void count_contributions(const encoder *job)
{
    const smc_band *const band = job->band;
    const uint32_t width = job->shape->width;
    smc_stored_tile *const tiles = job->packed[SMC_STORED_TILES].data;
    memset(job->cursors, 0, band->row_starts[band->row_count] * sizeof *job->cursors);
    for (size_t s = 0; s < band->segment_count; s++) {
        const smc_band_segment segment = band->segments[s];
        const uint32_t tile = job->tile_of_row[segment.row];
        if (tile != NO_TILE)
            tiles[tile].address_count +=
                segment.length <= width ? 1 : (segment.length - 1U) / width + 1;
        if (!needs_ends(job, tile == NO_TILE ? SMC_LISTED : SMC_PACKED))
            continue;
        for (uint32_t at = segment.first; at < segment.first + segment.length; at++)
            if (band->entries[at] != SMC_SKIPPED)
                job->cursors[band->entries[at]]++;
    }
}

/* Turns counts into cursors: slots of a packed tile, or positions among the band's lists. */
static void write_ends(const encoder *job, smc_stored_kind kind, smc_stored_tile *tile)
{
    void *const ends = parts_of(job, kind)[SMC_STORED_ENDS].data;
    uint32_t *const cursors = job->cursors + tile->first_entry;
    const uint32_t origin = kind == SMC_LISTED ? (uint32_t)tile->first_address : 0;
    uint32_t end = 0;
    for (uint32_t k = 0; k < tile->entry_count; k++) {
        const uint32_t count = cursors[k];
        cursors[k] = origin + end;
        end += count;
        if (kind == SMC_LISTED)
            ((uint32_t *)ends)[tile->first_end + k] = end;
        else
            ((uint16_t *)ends)[tile->first_end + k] = (uint16_t)end;
    }
    if (kind == SMC_LISTED)
        tile->address_count = end;
}

static sumac_status lay_out(const encoder *job, smc_stored_kind kind)
{
    const smc_stored_part *const part = &parts_of(job, kind)[SMC_STORED_TILES];
    smc_stored_tile *const tiles = part->data;
    size_t ends = 0, addresses = 0;
    for (size_t t = 0; needs_ends(job, kind) && t < part->count; t++) {
        tiles[t].first_end = ends;
        ends += tiles[t].entry_count;
    }
    SMC_CHECK(extend(job, kind, SMC_STORED_ENDS, ends));
    for (size_t t = 0; t < part->count; t++) {
        tiles[t].first_address = addresses;
        if (ends > 0)
            write_ends(job, kind, &tiles[t]);
        addresses += tiles[t].address_count;
    }
    SMC_CHECK(extend(job, kind, SMC_STORED_ADDRESSES, addresses));
    return extend(job, kind, SMC_STORED_CODES,
                  kind == SMC_PACKED ? addresses * job->shape->width : 0);
}

static void write_address(const encoder *job, const smc_stored_part *parts, size_t position,
                          uint64_t address)
{
    if (job->is_wide)
        ((uint64_t *)parts[SMC_STORED_ADDRESSES].data)[position] = address;
    else
        ((uint32_t *)parts[SMC_STORED_ADDRESSES].data)[position] = (uint32_t)address;
}

static void list_segment(const encoder *job, smc_band_segment segment)
{
    const uint64_t step = smc_stored_address_step(job->shape->source, segment.address);
    const uint32_t *const entries = job->band->entries + segment.first;
    for (uint32_t k = 0; k < segment.length; k++)
        if (entries[k] != SMC_SKIPPED)
            write_address(job, job->listed, job->cursors[entries[k]]++, segment.address + k * step);
}

/* Appends to the tile's packets, of which it has `address_count` so far. */
static void pack_segment(const encoder *job, smc_band_segment segment, smc_stored_tile *tile)
{
    const uint32_t width = job->shape->width, first_entry = (uint32_t)tile->first_entry;
    const uint64_t step = smc_stored_address_step(job->shape->source, segment.address);
    const uint32_t *const entries = job->band->entries + segment.first;
    const size_t first_packet = tile->first_address + tile->address_count;
    uint16_t *const codes = (uint16_t *)job->packed[SMC_STORED_CODES].data + first_packet * width;
    uint32_t packets = 0;
    for (uint32_t k = 0; k < segment.length; k += width)
        write_address(job, job->packed, first_packet + packets++, segment.address + k * step);
    tile->address_count += packets;

    if (job->shape->is_for_gpu)
        for (uint32_t k = 0; k < segment.length; k++)
            codes[k] = (uint16_t)(entries[k] == SMC_SKIPPED ? NO_SLOT : job->cursors[entries[k]]++);
    else
        for (uint32_t k = 0; k < segment.length; k++)
            codes[k] = (uint16_t)(entries[k] == SMC_SKIPPED ? NO_SLOT : entries[k] - first_entry);
    for (uint32_t k = segment.length; k < packets * width; k++)
        codes[k] = NO_SLOT;
}

sumac_status smc_band_encode(smc_band *band, const smc_stored_shape *shape, smc_stored_code *code,
                             smc_error *error)
{
    SMC_CHECK(SMC_RESERVE(error, band->columns, band->column_capacity,
                          band->row_starts[band->row_count]));
    encoder job = {.band = band,
                   .shape = shape,
                   .packed = code->parts[SMC_PACKED],
                   .listed = code->parts[SMC_LISTED],
                   .error = error,
                   .is_wide = smc_stored_source_is_wide(shape->source),
                   .cursors = band->columns};
    for (size_t array = 0; array < SMC_STORED_ARRAYS; array++)
        job.packed[array].count = job.listed[array].count = 0;
    for (uint32_t row = 0; row < band->row_count;)
        SMC_CHECK(is_listed(&job, row) ? list_rows(&job, &row) : pack_rows(&job, &row));
    count_contributions(&job);
    SMC_CHECK(lay_out(&job, SMC_PACKED));
    SMC_CHECK(lay_out(&job, SMC_LISTED));

    smc_stored_tile *const tiles = job.packed[SMC_STORED_TILES].data;
    for (size_t t = 0; t < job.packed[SMC_STORED_TILES].count; t++)
        tiles[t].address_count = 0;
    for (size_t s = 0; s < band->segment_count; s++) {
        const uint32_t tile = job.tile_of_row[band->segments[s].row];
        if (tile == NO_TILE)
            list_segment(&job, band->segments[s]);
        else
            pack_segment(&job, band->segments[s], &tiles[tile]);
    }
    return SUMAC_OK;
}
