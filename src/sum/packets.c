#include "sum/packets.h"

#include "base/memory.h"

#include <string.h>

/* A summation in a tile's scratch, where its codes follow it. */
enum { HELD_ROW, HELD_ENTRY, HELD_LENGTH, HELD_NUMBER, HELD_CODES };

static uint32_t further_packets(uint32_t length)
{
    return length / SMC_PACKET_CODES;
}

static sumac_status add_section(smc_tile_work *work, size_t count, uint32_t **codes)
{
    return smc_words_extend(&work->codes, smc_round_up(count, SMC_PACKET_CODES), codes,
                            work->error);
}

static sumac_status encode_cells(const smc_packet_format *format, smc_tile_work *work)
{
    const smc_incidence *const incidence = work->draft->request->incidence;
    const size_t count = work->visits.count, item_nodes = smc_listed_nodes(work->draft->request);
    const size_t pairs = format->pairs_nodes, cell_codes = (item_nodes + pairs) >> pairs;
    uint32_t *visits = NULL, *codes = NULL;
    SMC_CHECK(smc_words_extend(&work->listed_visits, count, &visits, work->error));
    SMC_CHECK(add_section(work, count * cell_codes, &codes));
    memcpy(visits, work->visits.members, count * sizeof *visits);
    for (size_t k = 0; k < count; k++, codes += cell_codes) {
        const uint32_t *const rows = smc_visit_rows(incidence, visits[k]);
        for (size_t a = 0; a < item_nodes; a++)
            codes[a >> pairs] |= work->nodes.slots[rows[a]] << (a & pairs) * SMC_PAIRED_NODE_BITS;
    }
    return SUMAC_OK;
}

static inline uint32_t cell_of(const smc_tile_work *work, uint32_t touch)
{
    return work->visits.slots[smc_touch_visit(work->draft->request->incidence, touch)];
}

/* The cell in the tile, from 1, above the node in the cell. */
static inline uint32_t touch_code(const smc_tile_work *work, uint32_t touch)
{
    const smc_incidence *const incidence = work->draft->request->incidence;
    return (cell_of(work, touch) + 1) << incidence->node_bits | smc_touch_node(incidence, touch);
}

static sumac_status encode_touches(smc_tile_work *work)
{
    const uint32_t first = work->draft->request->incidence->starts[work->first_row];
    uint32_t *codes = NULL;
    SMC_CHECK(add_section(work, work->tile.touch_count, &codes));
    for (uint32_t k = 0; k < work->tile.touch_count; k++)
        codes[k] = touch_code(work, first + k);
    return SUMAC_OK;
}

static uint32_t contribution_code(const smc_packet_format *format, const smc_tile_work *work,
                                  smc_contribution which)
{
    const smc_incidence *const incidence = work->draft->request->incidence;
    if (format->store == SMC_STORES_STATES)
        return touch_code(work, which.touch) << format->column_bits | which.b;
    if (format->store == SMC_STORES_ROWS)
        return 1 + which.b * (work->tile.touch_count | 1) + which.touch -
               incidence->starts[work->first_row];
    const uint32_t pair = smc_pair_index(work->draft->is_symmetric,
                                         smc_column_nodes(work->draft->request->target, incidence),
                                         smc_touch_node(incidence, which.touch), which.b);
    return 1 + pair * (work->visits.count | 1) + cell_of(work, which.touch);
}

static sumac_status hold_summations(const smc_packet_format *format, smc_tile_work *work,
                                    uint32_t *count)
{
    const smc_pass_request *const request = work->draft->request;
    work->scratch.count = *count = 0;
    for (size_t r = 0; r < work->rows.count; r++) {
        const uint32_t row = work->rows.words[r];
        SMC_CHECK(smc_row_ranks_find(&work->ranks, request->target, request->incidence, row,
                                     work->error));
        for (uint32_t k = 0; k < work->ranks.count; k++) {
            const smc_summation *const sum = &work->ranks.summations[k];
            uint32_t *held = NULL;
            SMC_CHECK(
                smc_words_extend(&work->scratch, HELD_CODES + sum->length, &held, work->error));
            held[HELD_ROW] = row;
            held[HELD_ENTRY] = sum->entry;
            held[HELD_LENGTH] = sum->length;
            held[HELD_NUMBER] = (*count)++;
            for (uint32_t rank = 0; rank < sum->length; rank++)
                held[HELD_CODES + rank] = contribution_code(format, work, sum->contributions[rank]);
            if (format->is_staged)
                SMC_CHECK(
                    smc_tile_add_entry(work, smc_target_place(request->target, row, sum->entry)));
        }
    }
    return SUMAC_OK;
}

/* Longest first. A kernel that adds whole packets is better served by keeping the entries' order
 * among those with as many, since neighbouring entries read the same cells. */
static sumac_status sort_summations(const smc_packet_format *format, smc_tile_work *work,
                                    uint32_t count)
{
    SMC_CHECK(smc_sorter_start(&work->sorter, count, work->error));
    for (uint32_t at = 0; at < work->scratch.count;) {
        const uint32_t length = work->scratch.words[at + HELD_LENGTH];
        smc_sorter_add(&work->sorter,
                       ~(format->store == SMC_STORES_CELLS ? further_packets(length) : length), at);
        at += HELD_CODES + length;
    }
    smc_sorter_sort(&work->sorter);
    return SUMAC_OK;
}

static const uint32_t *sorted_summation(const smc_tile_work *work, size_t position)
{
    return work->scratch.words + smc_sorter_value(&work->sorter, position);
}

static sumac_status encode_summations(const smc_packet_format *format, smc_tile_work *work)
{
    const size_t count = work->sorter.count;
    const size_t rounds = further_packets(sorted_summation(work, 0)[HELD_LENGTH]);
    size_t width = 0;
    while (width < count && further_packets(sorted_summation(work, width)[HELD_LENGTH]) > 0)
        width++;
    work->tile.extent = width;
    uint32_t *packets = NULL;
    SMC_CHECK(add_section(work, (count + rounds * width) * SMC_PACKET_CODES, &packets));

    for (size_t k = 0; k < count; k++) {
        const uint32_t *const held = sorted_summation(work, k);
        packets[k * SMC_PACKET_CODES] = further_packets(held[HELD_LENGTH])
                                            << SMC_PACKET_ENTRY_BITS |
                                        (format->is_staged ? held[HELD_NUMBER] : 0);
        for (size_t at = 1; at <= held[HELD_LENGTH]; at++) {
            const size_t round = at / SMC_PACKET_CODES;
            const size_t packet = round == 0 ? k : count + (round - 1) * width + k;
            packets[packet * SMC_PACKET_CODES + at % SMC_PACKET_CODES] = held[HELD_CODES + at - 1];
        }
        if (!format->is_staged)
            SMC_CHECK(smc_tile_add_entry(work, smc_target_place(work->draft->request->target,
                                                                held[HELD_ROW], held[HELD_ENTRY])));
    }
    return SUMAC_OK;
}

sumac_status smc_packets_encode(const void *settings, smc_tile_work *work)
{
    const smc_packet_format *const format = settings;
    uint32_t count = 0;
    SMC_CHECK(encode_cells(format, work));
    if (format->store == SMC_STORES_ROWS)
        SMC_CHECK(encode_touches(work));
    SMC_CHECK(hold_summations(format, work, &count));
    if (count == 0)
        return SUMAC_OK;
    SMC_CHECK(sort_summations(format, work, count));
    return encode_summations(format, work);
}
