#include "sum/tiles.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "sum/pieces.h"

#include <string.h>

/* What a run of rows adds to each of the pass's arrays. */
typedef enum part_kind { TILES, NODES, VISITS, CODES, PLACES, PART_KINDS } part_kind;

typedef struct tile_worker {
    smc_tile_work work;
    smc_words listed_nodes;
    smc_tile *tiles;
    size_t tile_count, tile_capacity;
} tile_worker;

typedef struct tiling {
    const smc_draft *draft;
    const smc_tile_shape *shape;
    size_t run_count;
    smc_piece *parts; /* by kind and run */
    tile_worker *workers[SMC_MAX_WORKERS];
} tiling;

static smc_piece *part_of(const tiling *job, part_kind kind, size_t run)
{
    return &job->parts[kind * job->run_count + run];
}

sumac_status smc_words_extend(smc_words *words, size_t count, uint32_t **added, smc_error *error)
{
    SMC_CHECK(SMC_RESERVE(error, words->words, words->capacity, words->count + count + 1));
    *added = memset(words->words + words->count, 0, count * sizeof **added);
    words->count += count;
    return SUMAC_OK;
}

sumac_status smc_tile_add_entry(smc_tile_work *work, uint64_t place)
{
    SMC_CHECK(SMC_RESERVE(work->error, work->places, work->place_capacity, work->place_count + 1));
    work->places[work->place_count++] = place;
    work->tile.entry_count++;
    return SUMAC_OK;
}

static bool insert(smc_index_set *set, uint32_t index)
{
    if (set->slots[index] < set->count && set->members[set->slots[index]] == index)
        return false;
    set->slots[index] = set->count;
    set->members[set->count++] = index;
    return true;
}

static sumac_status add_row(smc_tile_work *work, const smc_incidence *incidence, uint32_t row)
{
    smc_index_set *const visits = &work->visits, *const nodes = &work->nodes;
    const size_t touches = incidence->starts[row + 1] - incidence->starts[row];
    const uint32_t listed_nodes = smc_listed_nodes(work->draft->request);
    SMC_CHECK(SMC_RESERVE(work->error, visits->members, visits->capacity, visits->count + touches));
    SMC_CHECK(SMC_RESERVE(work->error, nodes->members, nodes->capacity,
                          nodes->count + touches * listed_nodes + 1));
    for (uint32_t touch = incidence->starts[row]; touch < incidence->starts[row + 1]; touch++) {
        const uint32_t visit = smc_touch_visit(incidence, touch);
        if (insert(visits, visit))
            for (uint32_t a = 0; a < listed_nodes; a++)
                insert(nodes, smc_visit_rows(incidence, visit)[a]);
    }
    return SUMAC_OK;
}

static size_t tile_size(const smc_tile_shape *shape, size_t visits, size_t nodes)
{
    return visits * shape->visit_size + nodes * shape->node_size;
}

/* Starts a tile after the last one, and gives it as many of the rows before `end` as fit. */
static sumac_status cut_tile(smc_tile_work *work, const smc_tile_shape *shape, uint32_t end)
{
    const smc_pass_request *const request = work->draft->request;
    const uint32_t *const starts = request->incidence->starts;
    size_t entries = 0;
    work->first_row = work->end_row;
    work->visits.count = work->nodes.count = 0;
    for (; work->end_row < end; work->end_row++) {
        const uint32_t row = work->end_row, visits = work->visits.count, nodes = work->nodes.count;
        if (starts[row] == starts[row + 1])
            continue;
        SMC_CHECK(add_row(work, request->incidence, row));
        entries += smc_target_row_length(request->target, row);
        if (visits > 0 &&
            (starts[row + 1] - starts[work->first_row] > shape->max_touches ||
             entries > shape->max_entries || work->visits.count > shape->max_visits ||
             work->nodes.count > shape->max_nodes ||
             tile_size(shape, work->visits.count, work->nodes.count) > shape->max_size)) {
            work->visits.count = visits;
            work->nodes.count = nodes;
            break;
        }
    }
    return SUMAC_OK;
}

/* Rows that are stored side by side are then written together. */
static sumac_status list_rows(smc_tile_work *work)
{
    const smc_target *const target = work->draft->request->target;
    const uint32_t *const starts = work->draft->request->incidence->starts;
    uint32_t *rows = NULL;
    SMC_CHECK(smc_sorter_start(&work->sorter, work->end_row - work->first_row, work->error));
    for (uint32_t row = work->first_row; row < work->end_row; row++)
        if (starts[row] < starts[row + 1])
            smc_sorter_add(&work->sorter, smc_target_stored_row(target, row), row);
    if (target->stored_rows)
        smc_sorter_sort(&work->sorter);
    work->rows.count = 0;
    SMC_CHECK(smc_words_extend(&work->rows, work->sorter.count, &rows, work->error));
    for (size_t k = 0; k < work->sorter.count; k++)
        rows[k] = smc_sorter_value(&work->sorter, k);
    return SUMAC_OK;
}

static sumac_status encode_tile(tile_worker *worker, const smc_tile_shape *shape)
{
    smc_tile_work *const work = &worker->work;
    const uint32_t *const starts = work->draft->request->incidence->starts;
    uint32_t *nodes = NULL;
    work->tile = (smc_tile){.first_node = worker->listed_nodes.count,
                            .first_visit = work->listed_visits.count,
                            .first_code = work->codes.count,
                            .first_entry = work->place_count,
                            .node_count = work->nodes.count,
                            .touch_count = starts[work->end_row] - starts[work->first_row]};
    SMC_CHECK(smc_words_extend(&worker->listed_nodes, work->nodes.count, &nodes, work->error));
    memcpy(nodes, work->nodes.members, work->nodes.count * sizeof *nodes);
    SMC_CHECK(list_rows(work));
    SMC_CHECK(shape->encode(shape->settings, work));
    work->tile.visit_count = (uint32_t)(work->listed_visits.count - work->tile.first_visit);
    SMC_CHECK(
        SMC_RESERVE(work->error, worker->tiles, worker->tile_capacity, worker->tile_count + 1));
    worker->tiles[worker->tile_count++] = work->tile;
    return SUMAC_OK;
}

static sumac_status start_worker(const smc_draft *draft, tile_worker **worker, smc_error *error)
{
    const smc_incidence *const incidence = draft->request->incidence;
    SMC_CHECK(SMC_NEW(error, *worker, 1));
    smc_tile_work *const work = &(*worker)->work;
    work->draft = draft;
    work->error = error;
    SMC_CHECK(SMC_NEW_SPARSE(error, work->visits.slots, incidence->item_count));
    return SMC_NEW_SPARSE(error, work->nodes.slots,
                          smc_listed_nodes(draft->request) ? incidence->row_count : 0);
}

static void destroy_worker(tile_worker *worker)
{
    if (!worker)
        return;
    smc_tile_work *const work = &worker->work;
    free(work->visits.members);
    free(work->visits.slots);
    free(work->nodes.members);
    free(work->nodes.slots);
    free(work->codes.words);
    free(work->listed_visits.words);
    smc_row_ranks_release(&work->ranks);
    smc_sorter_release(&work->sorter);
    free(work->rows.words);
    smc_banking_release(&work->banking);
    free(work->scratch.words);
    free(work->bank_scratch.words);
    free(work->places);
    free(worker->listed_nodes.words);
    free(worker->tiles);
    free(worker);
}

/* In a pass that may be linear. */
static uint64_t entries_before(const tiling *job, size_t run)
{
    const smc_target *const target = job->draft->request->target;
    return smc_target_row_start(target,
                                (uint32_t)SMC_MIN(run * job->shape->run_rows, target->row_count));
}

/* Keeps no places if the run has every entry of its rows, in order. */
static sumac_status keep_run(const tiling *job, const tile_worker *worker, size_t run)
{
    const smc_tile_work *const work = &worker->work;
    const smc_words *const nodes = &worker->listed_nodes, *const visits = &work->listed_visits;
    const bool is_linear =
        job->draft->is_linear &&
        work->place_count == entries_before(job, run + 1) - entries_before(job, run);
    SMC_CHECK(smc_piece_keep(part_of(job, TILES, run), worker->tiles, worker->tile_count,
                             sizeof(smc_tile), work->error));
    SMC_CHECK(smc_piece_keep(part_of(job, NODES, run), nodes->words, nodes->count, sizeof(uint32_t),
                             work->error));
    SMC_CHECK(smc_piece_keep(part_of(job, VISITS, run), visits->words, visits->count,
                             sizeof(uint32_t), work->error));
    SMC_CHECK(smc_piece_keep_64(part_of(job, PLACES, run), work->places,
                                is_linear ? 0 : work->place_count, work->error));
    /* Codes are the bulk of a plan, and nearly always fit 16 bits. */
    return smc_piece_keep_32(part_of(job, CODES, run), work->codes.words, work->codes.count,
                             work->error);
}

static sumac_status tile_rows(void *data, const smc_range *range)
{
    tiling *const job = data;
    if (!job->workers[range->worker])
        SMC_CHECK(start_worker(job->draft, &job->workers[range->worker], range->error));
    tile_worker *const worker = job->workers[range->worker];
    smc_tile_work *const work = &worker->work;
    worker->tile_count = worker->listed_nodes.count = 0;
    work->codes.count = work->listed_visits.count = work->place_count = 0;
    for (work->end_row = (uint32_t)range->begin; work->end_row < range->end;) {
        SMC_CHECK(cut_tile(work, job->shape, (uint32_t)range->end));
        if (work->visits.count > 0)
            SMC_CHECK(encode_tile(worker, job->shape));
    }
    return keep_run(job, worker, range->begin / job->shape->run_rows);
}

/* For a pass that is not linear after all. */
static sumac_status restore_places(const tiling *job, size_t run, smc_error *error)
{
    const smc_piece *const tiles = part_of(job, TILES, run);
    size_t count = 0;
    for (size_t k = 0; k < tiles->count; k++)
        count += ((const smc_tile *)tiles->elements)[k].entry_count;
    if (count == part_of(job, PLACES, run)->count)
        return SUMAC_OK;

    const uint64_t first = entries_before(job, run);
    uint64_t *places = NULL;
    SMC_CHECK(SMC_NEW(error, places, count));
    for (size_t k = 0; k < count; k++)
        places[k] = (first + k) * smc_target_block_size(job->draft->request->target);
    const sumac_status status = smc_piece_keep_64(part_of(job, PLACES, run), places, count, error);
    free(places);
    return status;
}

/* Makes the tiles' offsets, which count from the start of their run, count from that of all. */
static void link_runs(const tiling *job, smc_tile_totals *totals)
{
    uint64_t before[PART_KINDS] = {0};
    *totals = (smc_tile_totals){0};
    for (size_t r = 0; r < job->run_count; r++) {
        smc_tile *const tiles = part_of(job, TILES, r)->elements;
        for (smc_tile *tile = tiles; tile < tiles + part_of(job, TILES, r)->count; tile++) {
            tile->first_node += before[NODES];
            tile->first_visit += before[VISITS];
            tile->first_code += before[CODES];
            tile->first_entry = totals->entry_count;
            totals->entry_count += tile->entry_count;
            const size_t size = tile_size(job->shape, tile->visit_count, tile->node_count);
            totals->max_size = SMC_MAX(totals->max_size, size);
            totals->max_entries = SMC_MAX(totals->max_entries, tile->entry_count);
        }
        for (part_kind kind = 0; kind < PART_KINDS; kind++)
            before[kind] += part_of(job, kind, r)->count;
    }
    totals->count = before[TILES];
}

static sumac_status upload_part(smc_draft *draft, const tiling *job, part_kind kind,
                                smc_pass_buffer buffer, size_t *size)
{
    return smc_pieces_upload(part_of(job, kind, 0), job->run_count, draft, buffer, size);
}

static sumac_status upload_runs(smc_draft *draft, const tiling *job)
{
    size_t size = 0;
    for (size_t run = 0; !draft->is_linear && run < job->run_count; run++)
        SMC_CHECK(restore_places(job, run, draft->error));
    SMC_CHECK(upload_part(draft, job, TILES, SMC_PASS_DIRECTORY, &size));
    SMC_CHECK(upload_part(draft, job, NODES, SMC_PASS_NODES, &size));
    SMC_CHECK(upload_part(draft, job, CODES, SMC_PASS_CODES, &size));
    smc_draft_define(draft, "CODE_BYTES", size);
    smc_draft_define_text(draft, "CODE", size == sizeof(uint16_t) ? "ushort" : "uint");
    SMC_CHECK(upload_part(draft, job, PLACES, SMC_PASS_PLACES, &size));
    smc_draft_define_text(draft, "PLACE", size == sizeof(uint32_t) ? "uint" : "ulong");
    smc_piece visits;
    SMC_CHECK(smc_pieces_join(part_of(job, VISITS, 0), job->run_count, &visits, draft->error));
    const sumac_status status = smc_draft_upload_labels(draft, visits.elements, visits.count);
    free(visits.elements);
    return status;
}

sumac_status smc_tiles_upload(smc_draft *draft, const smc_tile_shape *shape,
                              smc_tile_totals *totals)
{
    const uint32_t row_count = draft->request->target->row_count;
    tiling job = {
        .draft = draft, .shape = shape, .run_count = smc_divide_up(row_count, shape->run_rows)};
    draft->is_linear &= !shape->reorders_entries;
    SMC_CHECK(SMC_NEW(draft->error, job.parts, PART_KINDS * job.run_count));
    sumac_status status =
        smc_parallel_for(row_count, shape->run_rows, tile_rows, &job, draft->error);
    for (size_t worker = 0; worker < SMC_MAX_WORKERS; worker++)
        destroy_worker(job.workers[worker]);
    if (status == SUMAC_OK) {
        link_runs(&job, totals);
        smc_draft_count_entries(draft, totals->entry_count);
        status = upload_runs(draft, &job);
    }
    smc_pieces_destroy(job.parts, PART_KINDS * job.run_count);
    return status;
}
