/* Lays out what a GPU tile keeps in local memory so that its sums meet few conflicts of banks,
 * which would otherwise be half of that memory's traffic. Both functions take the sorted
 * summations, and rewrite their codes. */
#ifndef SUMAC_SUM_PACKET_BANKS_H
#define SUMAC_SUM_PACKET_BANKS_H

#include "base/memory.h"
#include "sum/packets.h"

/* A summation in a tile's scratch, where its codes follow it. */
enum { SMC_HELD_ROW, SMC_HELD_ENTRY, SMC_HELD_LENGTH, SMC_HELD_NUMBER, SMC_HELD_CODES };

static inline uint32_t *smc_sorted_summation(const smc_tile_work *work, size_t position)
{
    return work->scratch.words + smc_sorter_value(&work->sorter, position);
}

/* The work-items that compute rows, in whole accesses. */
static inline uint32_t smc_row_pitch(const smc_packet_format *format, const smc_tile_work *work)
{
    return (uint32_t)smc_round_up((size_t)work->tile.touch_count * format->pieces, SMC_BANKS);
}

/* Under SMC_STORES_ROWS, where a code is so far its block's number among the writes. No conflict is
 * left. The blocks' banks are in the tile's `banking`. */
sumac_status smc_bank_rows(const smc_packet_format *format, smc_tile_work *work);

/* Otherwise: reorders the tile's visits, which saves a quarter of the reading. */
sumac_status smc_bank_cells(const smc_packet_format *format, smc_tile_work *work);

#endif
