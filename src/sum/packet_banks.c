#include "sum/packet_banks.h"

#include "base/builtins.h"

#include <string.h>

/* A read is of one rank, by the work-items of SMC_BANKS neighbouring summations. This gives the
 * first read of the summation at `position`, and must be asked for each in turn. The kernel starts
 * a new warp after the diagonals. */
typedef struct read_counter {
    uint32_t first, end;
} read_counter;

static uint32_t first_read(read_counter *reads, const smc_tile_work *work, size_t position)
{
    const size_t diagonals = work->tile.diagonal_count;
    if ((position < diagonals ? position : position - diagonals) % SMC_BANKS == 0)
        reads->first = reads->end;
    const uint32_t length = smc_sorted_summation(work, position)[SMC_HELD_LENGTH];
    reads->end = SMC_MAX(reads->end, reads->first + length);
    return reads->first;
}

static uint32_t count_reads(const smc_tile_work *work)
{
    read_counter reads = {0};
    for (size_t k = 0; k < work->sorter.count; k++)
        first_read(&reads, work, k);
    return reads.end;
}

sumac_status smc_bank_rows(const smc_packet_format *format, smc_tile_work *work)
{
    const size_t writes = format->columns_at_once * smc_row_pitch(format, work) / SMC_BANKS;
    read_counter reads = {0};
    SMC_CHECK(smc_banking_start(&work->banking, writes, count_reads(work), work->error));
    for (size_t k = 0; k < work->sorter.count; k++) {
        const uint32_t *const held = smc_sorted_summation(work, k);
        const uint32_t read = first_read(&reads, work, k);
        for (uint32_t rank = 0; rank < held[SMC_HELD_LENGTH]; rank++)
            smc_banking_add(&work->banking, held[SMC_HELD_CODES + rank], read + rank);
    }
    smc_banking_finish(&work->banking);
    for (size_t k = 0; k < work->sorter.count; k++) {
        uint32_t *const held = smc_sorted_summation(work, k), *const codes = held + SMC_HELD_CODES;
        for (uint32_t rank = 0; rank < held[SMC_HELD_LENGTH]; rank++)
            codes[rank] =
                1 + codes[rank] / SMC_BANKS * SMC_BANKS + work->banking.banks[codes[rank]];
    }
    return SUMAC_OK;
}

/* A load is a read of a stored block, or of one of the two nodes' parts of a state. It has a cost
 * for one more address in each bank, listed twice so that any rotation lies in a row. */
enum { LOAD_LAST_USE = 2 * SMC_BANKS, LOAD_WORDS, HIGHEST_COST = 1 << 12 };

/* A load's use of a cell, in that cell's list. Its bank is so far from that of the cell's start. */
enum { USE_NEXT, USE_LOAD, USE_OFFSET, USE_WORDS };

typedef struct spreading {
    uint32_t *loads, *uses;
    uint32_t *lists, *places; /* by cell */
    uint32_t use_count;       /* from 1 */
    bool has_states;
    uint32_t cell_stride, node_stride; /* in memory */
    uint32_t cell_bits, pair_step;     /* in codes */
} spreading;

static uint32_t cell_in(const spreading *job, uint32_t code)
{
    return job->has_states ? (code >> job->cell_bits) - 1 : (code - 1) % job->pair_step;
}

static void add_use(spreading *job, uint32_t cell, uint32_t load, uint32_t offset)
{
    uint32_t *const use = job->uses + (size_t)++job->use_count * USE_WORDS;
    use[USE_NEXT] = job->lists[cell];
    use[USE_LOAD] = load * LOAD_WORDS;
    use[USE_OFFSET] = offset % SMC_BANKS;
    job->lists[cell] = job->use_count;
}

static void list_uses(spreading *job, const smc_packet_format *format, const smc_tile_work *work)
{
    read_counter reads = {0};
    for (size_t k = 0; k < work->sorter.count; k++) {
        const uint32_t *const held = smc_sorted_summation(work, k);
        const uint32_t read = first_read(&reads, work, k);
        for (uint32_t rank = 0; rank < held[SMC_HELD_LENGTH]; rank++) {
            const uint32_t code = held[SMC_HELD_CODES + rank], cell = cell_in(job, code);
            const uint32_t a = code % (1U << job->cell_bits) >> format->column_bits;
            const uint32_t b = code % (1U << format->column_bits), load = 2 * (read + rank);
            add_use(job, cell, load, job->has_states ? a * job->node_stride : code - 1 - cell);
            if (job->has_states && k >= work->tile.diagonal_count)
                add_use(job, cell, load + 1, b * job->node_stride);
        }
    }
}

/* Of the free places among the SMC_BANKS from `first` on. */
static uint32_t cheapest_place(const spreading *job, uint32_t cell, uint32_t first, uint32_t open)
{
    uint32_t costs[SMC_BANKS] = {0}, best = UINT32_MAX;
    for (size_t at = job->lists[cell]; at; at = job->uses[at * USE_WORDS + USE_NEXT]) {
        const uint32_t *const use = job->uses + at * USE_WORDS;
        const uint32_t *const rotated = job->loads + use[USE_LOAD] + use[USE_OFFSET];
        for (size_t bank = 0; bank < SMC_BANKS; bank++)
            costs[bank] += rotated[bank];
    }
    for (; open; open &= open - 1) {
        const uint32_t k = smc_lowest_bit(open), cost = costs[k * job->cell_stride % SMC_BANKS];
        best = SMC_MIN(best, cost << SMC_BANK_BITS | (SMC_BANKS - 1 - k));
    }
    return first + SMC_BANKS - 1 - best % SMC_BANKS;
}

/* Work-items that read one address do not collide. */
static void charge_loads(const spreading *job, uint32_t cell)
{
    for (size_t at = job->lists[cell]; at; at = job->uses[at * USE_WORDS + USE_NEXT]) {
        const uint32_t *const use = job->uses + at * USE_WORDS;
        const uint32_t bank = (job->places[cell] * job->cell_stride + use[USE_OFFSET]) % SMC_BANKS;
        const uint32_t address = (cell + 1) * SMC_BANKS + bank;
        uint32_t *const load = job->loads + use[USE_LOAD];
        if (load[LOAD_LAST_USE] != address && load[bank] < HIGHEST_COST)
            load[bank] = load[bank + SMC_BANKS] = 4 * load[bank] + 3;
        load[LOAD_LAST_USE] = address;
    }
}

/* A cell stays among its SMC_BANKS neighbours, which share the nodes that they read. */
static void place_cells(const spreading *job, smc_index_set *visits)
{
    for (uint32_t first = 0; first < visits->count; first += SMC_BANKS) {
        const uint32_t count = SMC_MIN(visits->count - first, (uint32_t)SMC_BANKS);
        uint32_t open = (1U << count) - 1, members[SMC_BANKS];
        memcpy(members, visits->members + first, count * sizeof *members);
        for (uint32_t cell = first; cell < first + count; cell++) {
            const uint32_t place = job->places[cell] = cheapest_place(job, cell, first, open);
            open &= ~(1U << (place - first));
            charge_loads(job, cell);
            visits->members[place] = members[cell - first];
            visits->slots[members[cell - first]] = place;
        }
    }
}

sumac_status smc_bank_cells(const smc_packet_format *format, smc_tile_work *work)
{
    const smc_pass_request *const request = work->draft->request;
    const bool has_states = format->store == SMC_STORES_STATES;
    const uint32_t state_size = request->element->state_size;
    /* A state is taken to be mostly a part for each node. If it is not, only speed suffers. */
    spreading job = {.has_states = has_states,
                     .cell_stride = has_states ? state_size | 1 : 1,
                     .node_stride = state_size / request->incidence->item_nodes,
                     .cell_bits =
                         has_states ? request->incidence->node_bits + format->column_bits : 0,
                     .pair_step = work->visits.count | 1};
    const size_t cells = work->visits.count,
                 load_words = (size_t)2 * count_reads(work) * LOAD_WORDS;
    const size_t codes = work->scratch.count - work->sorter.count * SMC_HELD_CODES;
    work->bank_scratch.count = 0;
    SMC_CHECK(smc_words_extend(&work->bank_scratch,
                               2 * cells + load_words + (2 * codes + 1) * USE_WORDS, &job.lists,
                               work->error));
    job.places = job.lists + cells;
    job.loads = job.places + cells;
    job.uses = job.loads + load_words;
    list_uses(&job, format, work);
    place_cells(&job, &work->visits);
    for (size_t k = 0; k < work->sorter.count; k++) {
        uint32_t *const held = smc_sorted_summation(work, k);
        for (uint32_t rank = 0; rank < held[SMC_HELD_LENGTH]; rank++) {
            const uint32_t cell = cell_in(&job, held[SMC_HELD_CODES + rank]);
            held[SMC_HELD_CODES + rank] += (job.places[cell] - cell) << job.cell_bits;
        }
    }
    return SUMAC_OK;
}
