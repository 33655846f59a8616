/* Plans the GPU shape of `tiled`; kernels/tiled_gpu.cl describes the codes. */
#include "base/memory.h"
#include "sum/strategies.h"
#include "sum/tiles.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static long knob(const char *name, long usual)
{
    const char *const text = getenv(name);
    return text ? atol(text) : usual;
}

enum {
    PACKET_CODES = 8,
    ENTRY_BITS = 12,
    RUN_ROWS = 4096,
    /* Keeps a cell's position and a count of packets within a wide code. */
    MAX_ROW_TOUCHES = 1 << 18,
    /* The largest state that a work-item keeps to itself. */
    MAX_PRIVATE_STATE = 256,
    /* The 32-bit registers that a work-item may spend on waiting packets and sums. */
    WAITING_REGISTERS = 64,
    RESIDENT_GROUPS_A_UNIT = 4,
};

typedef struct gpu_shape {
    bool stores_blocks;
    bool is_staged; /* sums leave through shared memory, in the order of the entries */
} gpu_shape;

static uint32_t further_packets(uint32_t length)
{
    return length / PACKET_CODES;
}

static sumac_status encode_cells(smc_tile_work *work)
{
    const smc_incidence *const incidence = work->draft->request->incidence;
    const size_t count = work->visits.count, item_nodes = incidence->item_nodes;
    uint32_t *visits = NULL, *codes = NULL;
    SMC_CHECK(smc_words_extend(&work->listed_visits, count, &visits, work->error));
    SMC_CHECK(smc_words_extend(&work->codes, smc_round_up(count * item_nodes, PACKET_CODES), &codes,
                               work->error));
    memcpy(visits, work->visits.members, count * sizeof *visits);
    for (size_t k = 0; k < count; k++)
        for (size_t a = 0; a < item_nodes; a++)
            *codes++ = work->nodes.slots[smc_visit_rows(incidence, visits[k])[a]];
    return SUMAC_OK;
}

static uint32_t code_of(const gpu_shape *shape, const smc_tile_work *work, smc_contribution which)
{
    const smc_pass_request *const request = work->draft->request;
    const uint32_t cell = work->visits.slots[which.visit], bits = request->incidence->node_bits;
    if (!shape->stores_blocks)
        return ((cell + 1) << bits | which.a) << bits | which.b;
    const uint32_t pair =
        smc_pair_index(work->draft->is_symmetric,
                       smc_column_nodes(request->target, request->incidence), which.a, which.b);
    return 1 + pair * (work->visits.count | 1) + cell;
}

/* A summation in a tile's scratch, where its codes follow it. */
enum { HELD_ROW, HELD_ENTRY, HELD_LENGTH, HELD_NUMBER, HELD_CODES };

/* Leaves the tile's summations in scratch, and their offsets there in the sorter, longest first. */
static sumac_status collect_summations(const gpu_shape *shape, smc_tile_work *work)
{
    const smc_pass_request *const request = work->draft->request;
    smc_words *const scratch = &work->scratch[0];
    uint32_t count = 0;
    scratch->count = 0;
    for (uint32_t row = work->first_row; row < work->end_row; row++) {
        SMC_CHECK(smc_row_ranks_find(&work->ranks, request->target, request->incidence, row,
                                     work->error));
        for (uint32_t k = 0; k < work->ranks.count; k++) {
            const smc_summation *const sum = &work->ranks.summations[k];
            uint32_t *held = NULL;
            SMC_CHECK(smc_words_extend(scratch, HELD_CODES + sum->length, &held, work->error));
            held[HELD_ROW] = row;
            held[HELD_ENTRY] = sum->entry;
            held[HELD_LENGTH] = sum->length;
            held[HELD_NUMBER] = count++;
            for (uint32_t rank = 0; rank < sum->length; rank++)
                held[HELD_CODES + rank] = code_of(shape, work, sum->contributions[rank]);
            if (shape->is_staged)
                SMC_CHECK(
                    smc_tile_add_entry(work, smc_target_place(request->target, row, sum->entry)));
        }
    }
    SMC_CHECK(smc_sorter_start(&work->sorter, count, work->error));
    const bool by_packets = shape->stores_blocks && knob("K_BYPACKETS", 1);
    for (uint32_t at = 0; at < scratch->count;) {
        const uint32_t length = scratch->words[at + HELD_LENGTH];
        smc_sorter_add(&work->sorter, ~(by_packets ? further_packets(length) : length), at);
        at += HELD_CODES + length;
    }
    smc_sorter_sort(&work->sorter);
    return SUMAC_OK;
}

static sumac_status encode(const void *settings, smc_tile_work *work)
{
    const gpu_shape *const shape = settings;
    SMC_CHECK(encode_cells(work));
    SMC_CHECK(collect_summations(shape, work));

    const smc_sorter *const sorted = &work->sorter;
    const uint32_t *const scratch = work->scratch[0].words;
    size_t width = 0;
    while (width < sorted->count &&
           further_packets(scratch[smc_sorter_value(sorted, width) + HELD_LENGTH]) > 0)
        width++;
    const size_t rounds = further_packets(scratch[smc_sorter_value(sorted, 0) + HELD_LENGTH]);
    uint32_t *packets = NULL;
    work->tile.extent = (uint32_t)width;
    SMC_CHECK(smc_words_extend(&work->codes, (sorted->count + rounds * width) * PACKET_CODES,
                               &packets, work->error));

    for (size_t k = 0; k < sorted->count; k++) {
        const uint32_t *const held = scratch + smc_sorter_value(sorted, k);
        packets[k * PACKET_CODES] = further_packets(held[HELD_LENGTH]) << ENTRY_BITS |
                                    (shape->is_staged ? held[HELD_NUMBER] : 0);
        for (size_t at = 1; at <= held[HELD_LENGTH]; at++) {
            const size_t round = at / PACKET_CODES;
            const size_t packet = round == 0 ? k : sorted->count + (round - 1) * width + k;
            packets[packet * PACKET_CODES + at % PACKET_CODES] = held[HELD_CODES + at - 1];
        }
        if (!shape->is_staged)
            SMC_CHECK(smc_tile_add_entry(work, smc_target_place(work->draft->request->target,
                                                                held[HELD_ROW], held[HELD_ENTRY])));
    }
    return SUMAC_OK;
}

static sumac_status find_longest_row(const smc_draft *draft, uint32_t *longest)
{
    const uint32_t *const starts = draft->request->incidence->starts;
    *longest = 0;
    for (uint32_t row = 0; row < draft->request->target->row_count; row++) {
        const uint32_t touches = starts[row + 1] - starts[row];
        if (touches > MAX_ROW_TOUCHES)
            return SMC_FAIL(draft->error, SUMAC_ERROR_UNSUPPORTED,
                            "%" PRIu32 " cells meet at one node, and the GPU shape of 'tiled' "
                            "takes %d; use the strategy 'globalnz'",
                            touches, MAX_ROW_TOUCHES);
        if (touches > 0)
            *longest = SMC_MAX(*longest, smc_target_row_length(draft->request->target, row));
    }
    return SUMAC_OK;
}

/* Sets the limits of a tile from local memory, registers and the width of a narrow code. */
static sumac_status choose_shape(smc_draft *draft, gpu_shape *settings, smc_tile_shape *shape)
{
    const smc_element *const element = draft->request->element;
    const smc_target *const target = draft->request->target;
    const size_t block_size = smc_target_block_size(target);
    const size_t room = smc_draft_local_reals(draft);
    const uint32_t group_size = smc_draft_group_size(draft);
    settings->stores_blocks =
        (block_size == 1 || !target->pattern) &&
        element->state_size <= (uint32_t)knob("K_PRIVATE", MAX_PRIVATE_STATE) &&
        smc_draft_pair_count(draft) <= 100;
    draft->is_symmetric = settings->stores_blocks && element->is_symmetric;

    shape->node_size = element->node_inputs | 1;
    shape->visit_size = settings->stores_blocks ? smc_draft_pair_count(draft) * block_size
                                                : element->state_size | 1;
    /* Stored blocks come after a block of zeros, and their count is made odd. */
    const size_t spare = settings->stores_blocks ? shape->visit_size + block_size : 0;
    shape->max_size = room - SMC_MIN(room, spare);
    shape->max_visits = settings->stores_blocks
                            ? UINT16_MAX / smc_draft_pair_count(draft) - 1
                            : UINT16_MAX >> 2 * draft->request->incidence->node_bits;
    if (draft->request->schedule->tile_size)
        shape->max_visits = draft->request->schedule->tile_size;

    const size_t pass_registers = (PACKET_CODES * 2 + block_size * draft->real_size) / 4;
    const size_t passes = (size_t)knob("K_PASSES", (long)(WAITING_REGISTERS / pass_registers));
    const size_t entries = SMC_MIN(passes * group_size, room / block_size);
    uint32_t longest_row = 0;
    SMC_CHECK(find_longest_row(draft, &longest_row));
    shape->max_entries = (uint32_t)SMC_MIN(entries, 1U << ENTRY_BITS);
    settings->is_staged = longest_row <= shape->max_entries;
    if (!settings->is_staged)
        shape->max_entries = UINT32_MAX;
    shape->needs_places = !(draft->is_linear && settings->is_staged);
    return SUMAC_OK;
}

sumac_status smc_plan_tiled_gpu(smc_draft *draft)
{
    static const smc_pass_buffer buffers[] = {SMC_PASS_DIRECTORY, SMC_PASS_NODES, SMC_PASS_CODES,
                                              SMC_PASS_PLACES};
    gpu_shape settings;
    smc_tile_shape shape = {.run_rows = RUN_ROWS, .encode = encode, .settings = &settings};
    smc_tile_totals totals;
    SMC_CHECK(choose_shape(draft, &settings, &shape));
    SMC_CHECK(smc_tiles_upload(draft, &shape, &totals));

    const size_t block_size = smc_target_block_size(draft->request->target);
    const bool is_local = totals.max_size <= shape.max_size;
    smc_launch launch = {
        .count = totals.count, .groups = totals.count, .group_size = smc_draft_group_size(draft)};
    if (!is_local) {
        launch.groups =
            SMC_MIN(totals.count, (size_t)draft->traits->compute_units * RESIDENT_GROUPS_A_UNIT);
        const size_t cells = totals.max_size + shape.visit_size + block_size;
        SMC_CHECK(smc_draft_reserve_scratch(draft, SMC_MAX(cells, totals.max_entries * block_size),
                                            &launch.groups));
    }
    if (knob("K_STATS", 0))
        fprintf(stderr, "tiles %zu redundancy %.2f codes %.1f B/cell entries %u local %d\n",
                totals.count,
                (double)draft->pass->buffers[SMC_PASS_LABELS].bytes / 4 /
                    draft->request->incidence->item_count,
                (double)draft->pass->buffers[SMC_PASS_CODES].bytes /
                    draft->request->incidence->item_count,
                totals.max_entries, is_local);
    smc_draft_define(draft, "EARLY_PACKETS", (uint64_t)knob("K_EARLY", 1));
    smc_draft_define(draft, "PREFETCH", (uint64_t)knob("K_PREFETCH", 0));
    smc_draft_define(draft, "LANES", 1);
    smc_draft_define(draft, "GROUP_SIZE", launch.group_size);
    smc_draft_define(draft, "LOCAL_SIZE", is_local ? smc_draft_local_reals(draft) : 0);
    smc_draft_define(draft, "STORES_BLOCKS", settings.stores_blocks);
    smc_draft_define(draft, "PASSES",
                     settings.is_staged ? smc_divide_up(totals.max_entries, launch.group_size) : 0);
    smc_draft_define(draft, "ENTRY_BITS", ENTRY_BITS);
    smc_draft_define(draft, "NODE_BITS", draft->request->incidence->node_bits);
    smc_draft_define_text(draft, "STATE_SPACE",
                          settings.stores_blocks ? "private"
                          : is_local             ? "local"
                                                 : "global");
    smc_draft_include_common(draft);
    smc_source_include(&draft->source, "kernels/tile.cl");
    smc_source_include(&draft->source, "kernels/tiled_gpu.cl");
    return smc_draft_launch_element(draft, "sum_tiles", launch, buffers, SMC_LENGTH(buffers));
}
