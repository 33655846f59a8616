/* Encodes a tile of the GPU shape; kernels/tiled_gpu.cl and kernels/packets.cl describe the codes.
 */
#ifndef SUMAC_SUM_PACKETS_H
#define SUMAC_SUM_PACKETS_H

#include "sum/tiles.h"

enum { SMC_PACKET_CODES = 8, SMC_PACKET_ENTRY_BITS = 12, SMC_PAIRED_NODE_BITS = 8 };

/* What a tile's work-items leave in shared memory for its sums to read. */
typedef enum smc_tile_store { SMC_STORES_STATES, SMC_STORES_CELLS, SMC_STORES_ROWS } smc_tile_store;

typedef struct smc_packet_format {
    smc_tile_store store;
    uint32_t column_bits; /* enough for a column's place in its item */
    /* Under SMC_STORES_ROWS, each of `pieces` work-items computes so many columns of a touch. */
    uint32_t pieces, columns_at_once;
    bool leads_with_diagonals; /* which the kernel sums by code of their own */
    bool banks_cells;          /* see smc_bank_cells() */
    bool is_staged;            /* sums leave through shared memory, in the order of the entries */
    bool pairs_nodes;          /* a code holds two of a cell's nodes */
} smc_packet_format;

/* An smc_tile_shape's `encode`, whose settings are an smc_packet_format. */
sumac_status smc_packets_encode(const void *settings, smc_tile_work *work);

#endif
