/* Cuts a band into tiles and encodes them, as kernels/stored.cl describes. */
#ifndef SUMAC_SUM_STORED_TILES_H
#define SUMAC_SUM_STORED_TILES_H

#include "sum/stored_band.h"

/* As the kernels read it. Its starts count from the band's until the bands are joined. */
typedef struct smc_stored_tile {
    uint64_t first_entry, first_address, first_end;
    uint32_t entry_count, address_count;
} smc_stored_tile;

/* Rows that fit in a tile's slots are packed, and the others listed. Each kind has a kernel. */
typedef enum smc_stored_kind { SMC_PACKED, SMC_LISTED, SMC_STORED_KINDS } smc_stored_kind;

typedef enum smc_stored_array {
    SMC_STORED_TILES,
    SMC_STORED_ADDRESSES,
    SMC_STORED_CODES,
    SMC_STORED_ENDS,
    SMC_STORED_ARRAYS,
} smc_stored_array;

enum { SMC_MAX_STORED_SLOTS = UINT16_MAX };

typedef struct smc_stored_shape {
    const smc_stored_source *source;
    bool is_for_gpu;     /* a slot holds a contribution; otherwise it holds an entry */
    uint32_t slot_count; /* 0 to list every row */
    uint32_t width;      /* of a packet */
    uint32_t max_rows, max_listed_entries;
} smc_stored_shape;

/* An array that grows, and keeps its memory when it is emptied. Starts zeroed. */
typedef struct smc_stored_part {
    void *data;
    size_t count, capacity;
} smc_stored_part;

/* The encoding of one band, or of several. Starts zeroed. */
typedef struct smc_stored_code {
    smc_stored_part parts[SMC_STORED_KINDS][SMC_STORED_ARRAYS];
} smc_stored_code;

/* The bytes of one element of an array. */
size_t smc_stored_element_size(const smc_stored_shape *shape, smc_stored_kind kind,
                               smc_stored_array array);

/* Adds `count` elements, which are not set. */
sumac_status smc_stored_part_extend(smc_stored_part *part, size_t count, size_t size,
                                    smc_error *error);

/* The same for a part that only ever grows this way, in pages that a buffer can take over. It is
 * expected to have about `progress`, in (0, 1], of its final count by now. */
sumac_status smc_stored_part_extend_pages(smc_stored_part *part, size_t count, size_t size,
                                          double progress, smc_error *error);

/* Replaces what `code` held. Spoils the band's columns. */
sumac_status smc_band_encode(smc_band *band, const smc_stored_shape *shape, smc_stored_code *code,
                             smc_error *error);
void smc_stored_code_release(smc_stored_code *code);

#endif
