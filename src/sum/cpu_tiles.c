/* Tiles are counted first, so that their codes, the bulk of a plan, are written where they stay. */
#include "sum/cpu_tiles.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "device/host_memory.h"
#include "sum/cpu_codes.h"
#include "sum/pieces.h"

typedef struct tile_list {
    smc_cpu_format format;
    smc_cpu_tile *tiles;
    uint32_t *first_rows; /* by tile, and one more */
    size_t count, tile_capacity, row_capacity;
    size_t visit_count, code_count;
    smc_piece *nodes, *runs; /* by tile */
    smc_cpu_encoder *encoders[SMC_MAX_WORKERS];
} tile_list;

static sumac_status cut_tiles(tile_list *list, const smc_cpu_tiling *tiling, smc_error *error)
{
    const smc_target *const target = list->format.draft->request->target;
    const uint32_t *const starts = list->format.draft->request->incidence->starts;
    smc_cpu_tile *tile = NULL;
    uint32_t rows = 0;
    for (uint32_t row = 0; row < target->row_count; row++) {
        if (starts[row] == starts[row + 1])
            continue;
        if (!tile || rows == tiling->rows || tile->entry_count >= tiling->entries) {
            SMC_CHECK(SMC_RESERVE(error, list->tiles, list->tile_capacity, list->count + 1));
            SMC_CHECK(SMC_RESERVE(error, list->first_rows, list->row_capacity, list->count + 2));
            list->first_rows[list->count] = row;
            tile = &list->tiles[list->count++];
            *tile = (smc_cpu_tile){.streams = tiling->streams};
            rows = 0;
        }
        rows++;
        tile->entry_count += smc_target_row_length(target, row);
        list->first_rows[list->count] = row + 1;
    }
    return SUMAC_OK;
}

static sumac_status get_encoder(tile_list *list, const smc_range *range, smc_cpu_encoder **encoder)
{
    smc_cpu_encoder **const own = &list->encoders[range->worker];
    if (!*own)
        SMC_CHECK(smc_cpu_encoder_create(&list->format, own, range->error));
    *encoder = *own;
    (*encoder)->error = range->error;
    return SUMAC_OK;
}

static sumac_status count_visits(void *data, const smc_range *range)
{
    tile_list *const list = data;
    smc_cpu_encoder *encoder = NULL;
    SMC_CHECK(get_encoder(list, range, &encoder));
    for (size_t k = range->begin; k < range->end; k++) {
        SMC_CHECK(smc_cpu_visits_find(&encoder->visits, list->format.draft->request->incidence,
                                      &list->first_rows[k], range->error));
        list->tiles[k].visit_count =
            (uint32_t)smc_round_up(encoder->visits.count, list->format.lanes);
    }
    return SUMAC_OK;
}

static void place_codes(tile_list *list)
{
    for (size_t k = 0; k < list->count; k++) {
        smc_cpu_tile *const tile = &list->tiles[k];
        tile->first_visit = list->visit_count;
        tile->first_code = list->code_count;
        list->visit_count += tile->visit_count;
        list->code_count += smc_cpu_code_count(&list->format, tile);
    }
}

static sumac_status encode_tiles(void *data, const smc_range *range)
{
    tile_list *const list = data;
    smc_cpu_encoder *encoder = NULL;
    SMC_CHECK(get_encoder(list, range, &encoder));
    for (size_t k = range->begin; k < range->end; k++) {
        /* A copy, so that workers do not write to one cache line. */
        smc_cpu_tile tile = list->tiles[k];
        SMC_CHECK(smc_cpu_encode(encoder, &list->format, &list->first_rows[k], &tile));
        SMC_CHECK(smc_piece_keep(&list->nodes[k], encoder->nodes, tile.node_count, sizeof(uint32_t),
                                 range->error));
        SMC_CHECK(smc_piece_keep_64(&list->runs[k], encoder->runs, 2 * (size_t)tile.run_count,
                                    range->error));
        list->tiles[k] = tile;
    }
    return SUMAC_OK;
}

/* Neighbouring tiles share cells, and each worker's arrays cost memory only where it has been. */
static sumac_status for_each_tile(tile_list *list, smc_loop_body *body, smc_error *error)
{
    enum { RANGES_A_WORKER = 16 };
    const size_t grain = list->count / ((size_t)RANGES_A_WORKER * smc_worker_count()) + 1;
    return smc_parallel_for(list->count, grain, body, list, error);
}

static size_t code_size(const smc_cpu_format *format)
{
    return format->is_wide ? sizeof(uint32_t) : sizeof(uint16_t);
}

/* Starts again with wide codes in the rare case that narrow ones were too short. */
static sumac_status encode(tile_list *list, smc_error *error)
{
    smc_cpu_format *const format = &list->format;
    free(format->codes);
    format->codes = smc_host_memory_commit(error, list->code_count, code_size(format));
    if (!format->codes)
        return SUMAC_ERROR_MEMORY;
    SMC_CHECK(for_each_tile(list, encode_tiles, error));
    for (size_t k = 0; !format->is_wide && k < list->count; k++) {
        format->is_wide = !smc_cpu_codes_are_narrow(format, &list->tiles[k]);
        if (format->is_wide)
            return encode(list, error);
    }
    return SUMAC_OK;
}

static void link_tiles(const tile_list *list, smc_cpu_totals *totals)
{
    uint64_t nodes = 0, runs = 0;
    *totals = (smc_cpu_totals){.count = list->count};
    for (size_t k = 0; k < list->count; k++) {
        smc_cpu_tile *const tile = &list->tiles[k];
        tile->first_node = nodes;
        tile->first_run = runs;
        nodes += tile->node_count;
        runs += tile->run_count;
        totals->max_nodes = SMC_MAX(totals->max_nodes, tile->node_count);
        totals->max_slots = SMC_MAX(totals->max_slots, tile->slot_count);
    }
}

static sumac_status upload(smc_draft *draft, tile_list *list)
{
    void *const codes = list->format.codes;
    size_t size = 0;
    list->format.codes = NULL;
    SMC_CHECK(smc_draft_upload_pages(draft, SMC_PASS_CODES, "the tiles",
                                     list->code_count * code_size(&list->format), codes));
    smc_draft_define_text(draft, "CODE", list->format.is_wide ? "uint" : "ushort");
    SMC_CHECK(smc_draft_upload(draft, SMC_PASS_DIRECTORY, "the tiles",
                               list->count * sizeof *list->tiles, list->tiles));
    SMC_CHECK(smc_pieces_upload(list->nodes, list->count, draft, SMC_PASS_NODES, &size));
    SMC_CHECK(smc_pieces_upload(list->runs, list->count, draft, SMC_PASS_PLACES, &size));
    smc_draft_define_text(draft, "PLACE", size == sizeof(uint32_t) ? "uint" : "ulong");
    return smc_draft_upload_labels(draft, list->format.visits, list->visit_count);
}

static void release_list(tile_list *list)
{
    for (size_t worker = 0; worker < SMC_MAX_WORKERS; worker++)
        smc_cpu_encoder_destroy(list->encoders[worker]);
    smc_pieces_destroy(list->nodes, list->count);
    smc_pieces_destroy(list->runs, list->count);
    free(list->tiles);
    free(list->first_rows);
    free(list->format.codes);
    free(list->format.visits);
}

sumac_status smc_cpu_tiles_upload(smc_draft *draft, const smc_cpu_tiling *tiling,
                                  smc_cpu_totals *totals)
{
    sumac_status status = SUMAC_OK;
    smc_error *const error = draft->error;
    tile_list list = {.format = {.draft = draft,
                                 .lanes = tiling->lanes,
                                 .separates = tiling->separates,
                                 .nodes = smc_listed_nodes(draft->request),
                                 .pairs = smc_draft_pair_count(draft)}};
    SMC_TRY(cut_tiles(&list, tiling, error));
    SMC_TRY(for_each_tile(&list, count_visits, error));
    place_codes(&list);
    SMC_TRY(SMC_NEW(error, list.nodes, list.count));
    SMC_TRY(SMC_NEW(error, list.runs, list.count));
    SMC_TRY(SMC_NEW_PAGES(error, list.format.visits, list.visit_count));
    SMC_TRY(encode(&list, error));
    link_tiles(&list, totals);
    SMC_TRY(upload(draft, &list));
done:
    release_list(&list);
    return status;
}
