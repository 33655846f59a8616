#include "sum/packets.h"

#include "base/memory.h"
#include "sum/packet_banks.h"

#include <string.h>

enum { BANKS_IN_CODE = 16 / SMC_BANK_BITS };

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

/* By cell, so that neighbouring work-items read the same state or the next. */
static sumac_status encode_touches(smc_tile_work *work)
{
    const uint32_t first = work->draft->request->incidence->starts[work->first_row];
    const uint32_t count = work->tile.touch_count;
    uint32_t *codes = NULL, *places = NULL;
    work->bank_scratch.count = 0;
    SMC_CHECK(smc_words_extend(&work->bank_scratch, count, &places, work->error));
    SMC_CHECK(add_section(work, count, &codes));
    SMC_CHECK(smc_sorter_start(&work->sorter, count, work->error));
    for (uint32_t k = 0; k < count; k++)
        smc_sorter_add(&work->sorter, touch_code(work, first + k), k);
    smc_sorter_sort(&work->sorter);
    for (uint32_t k = 0; k < count; k++) {
        codes[k] = smc_sorter_key(&work->sorter, k);
        places[smc_sorter_value(&work->sorter, k)] = k;
    }
    return SUMAC_OK;
}

static uint32_t contribution_code(const smc_packet_format *format, const smc_tile_work *work,
                                  smc_contribution which)
{
    const smc_incidence *const incidence = work->draft->request->incidence;
    if (format->store == SMC_STORES_STATES)
        return touch_code(work, which.touch) << format->column_bits | which.b;
    if (format->store == SMC_STORES_ROWS) {
        /* The block's number among the writes, until smc_bank_rows() has found it a position. */
        const uint32_t place =
            work->bank_scratch.words[which.touch - incidence->starts[work->first_row]];
        return which.b % format->columns_at_once * smc_row_pitch(format, work) +
               place * format->pieces + which.b / format->columns_at_once;
    }
    const uint32_t pair = smc_pair_index(work->draft->is_symmetric,
                                         smc_column_nodes(work->draft->request->target, incidence),
                                         smc_touch_node(incidence, which.touch), which.b);
    return 1 + pair * (work->visits.count | 1) + cell_of(work, which.touch);
}

static bool is_diagonal(const smc_incidence *incidence, const smc_summation *sum)
{
    for (uint32_t rank = 0; rank < sum->length; rank++)
        if (sum->contributions[rank].b != smc_touch_node(incidence, sum->contributions[rank].touch))
            return false;
    return true;
}

/* Diagonals come first, if the kernel wants them, and then the longest. A kernel that adds whole
 * packets is better served by keeping the entries' order among those with as many, since
 * neighbouring entries read the same cells. */
static sumac_status hold_summation(const smc_packet_format *format, smc_tile_work *work,
                                   uint32_t row, const smc_summation *sum)
{
    const smc_pass_request *const request = work->draft->request;
    const bool leads = format->leads_with_diagonals && is_diagonal(request->incidence, sum);
    const uint32_t size =
        format->store == SMC_STORES_CELLS ? further_packets(sum->length) : sum->length;
    const uint32_t number = (uint32_t)work->sorter.count;
    smc_sorter_add(&work->sorter, leads ? 0 : ~size, (uint32_t)work->scratch.count);
    work->tile.diagonal_count += leads;

    uint32_t *held = NULL;
    SMC_CHECK(smc_words_extend(&work->scratch, SMC_HELD_CODES + sum->length, &held, work->error));
    held[SMC_HELD_ROW] = row;
    held[SMC_HELD_ENTRY] = sum->entry;
    held[SMC_HELD_LENGTH] = sum->length;
    held[SMC_HELD_NUMBER] = number;
    for (uint32_t rank = 0; rank < sum->length; rank++)
        held[SMC_HELD_CODES + rank] = contribution_code(format, work, sum->contributions[rank]);
    if (!format->is_staged)
        return SUMAC_OK;
    return smc_tile_add_entry(work, smc_target_place(request->target, row, sum->entry));
}

static sumac_status sort_summations(const smc_packet_format *format, smc_tile_work *work)
{
    const smc_pass_request *const request = work->draft->request;
    size_t entries = 0;
    for (size_t r = 0; r < work->rows.count; r++)
        entries += smc_target_row_length(request->target, work->rows.words[r]);
    work->scratch.count = 0;
    SMC_CHECK(smc_sorter_start(&work->sorter, entries, work->error));
    for (size_t r = 0; r < work->rows.count; r++) {
        const uint32_t row = work->rows.words[r];
        SMC_CHECK(smc_row_ranks_find(&work->ranks, request->target, request->incidence, row,
                                     work->error));
        for (uint32_t k = 0; k < work->ranks.count; k++)
            SMC_CHECK(hold_summation(format, work, row, &work->ranks.summations[k]));
    }
    smc_sorter_sort(&work->sorter);
    return SUMAC_OK;
}

/* Tells the work-items where to store their blocks. */
static sumac_status encode_banks(const smc_packet_format *format, smc_tile_work *work)
{
    const size_t pitch = smc_row_pitch(format, work), columns = format->columns_at_once;
    const uint8_t *const banks = work->banking.banks;
    uint32_t *codes = NULL;
    SMC_CHECK(add_section(work, smc_divide_up(columns, BANKS_IN_CODE) * pitch, &codes));
    for (size_t n = 0; n < columns; n++)
        for (size_t item = 0; item < pitch; item++)
            codes[n / BANKS_IN_CODE * pitch + item] |= (uint32_t)banks[n * pitch + item]
                                                       << n % BANKS_IN_CODE * SMC_BANK_BITS;
    return SUMAC_OK;
}

static sumac_status encode_summations(const smc_packet_format *format, smc_tile_work *work)
{
    const size_t count = work->sorter.count;
    size_t rounds = 0, width = 0;
    for (size_t k = 0; k < count; k++) {
        const size_t further = further_packets(smc_sorted_summation(work, k)[SMC_HELD_LENGTH]);
        rounds = SMC_MAX(rounds, further);
        width = further > 0 ? k + 1 : width;
    }
    work->tile.round_width = (uint32_t)width;
    work->tile.round_count = (uint32_t)rounds;
    uint32_t *packets = NULL;
    SMC_CHECK(add_section(work, (count + rounds * width) * SMC_PACKET_CODES, &packets));

    for (size_t k = 0; k < count; k++) {
        const uint32_t *const held = smc_sorted_summation(work, k);
        packets[k * SMC_PACKET_CODES] = further_packets(held[SMC_HELD_LENGTH])
                                            << SMC_PACKET_ENTRY_BITS |
                                        (format->is_staged ? held[SMC_HELD_NUMBER] : 0);
        for (size_t at = 1; at <= held[SMC_HELD_LENGTH]; at++) {
            const size_t round = at / SMC_PACKET_CODES;
            const size_t packet = round == 0 ? k : count + (round - 1) * width + k;
            packets[packet * SMC_PACKET_CODES + at % SMC_PACKET_CODES] =
                held[SMC_HELD_CODES + at - 1];
        }
        if (!format->is_staged)
            SMC_CHECK(smc_tile_add_entry(work, smc_target_place(work->draft->request->target,
                                                                held[SMC_HELD_ROW],
                                                                held[SMC_HELD_ENTRY])));
    }
    return SUMAC_OK;
}

sumac_status smc_packets_encode(const void *settings, smc_tile_work *work)
{
    const smc_packet_format *const format = settings;
    if (format->store == SMC_STORES_ROWS) {
        SMC_CHECK(encode_cells(format, work));
        SMC_CHECK(encode_touches(work));
        SMC_CHECK(sort_summations(format, work));
        SMC_CHECK(smc_bank_rows(format, work));
        SMC_CHECK(encode_banks(format, work));
    } else {
        SMC_CHECK(sort_summations(format, work));
        if (format->banks_cells)
            SMC_CHECK(smc_bank_cells(format, work));
        SMC_CHECK(encode_cells(format, work));
    }
    return encode_summations(format, work);
}
