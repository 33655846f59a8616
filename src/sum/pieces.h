/* Arrays that threads make piece by piece, with integers no wider than they need be. */
#ifndef SUMAC_SUM_PIECES_H
#define SUMAC_SUM_PIECES_H

#include "sum/draft.h"

/* Starts zeroed. Release `elements` with free(). */
typedef struct smc_piece {
    void *elements;
    size_t count, element_size;
} smc_piece;

/* Each replaces the piece with a copy of `elements`; NULL gives zeros. */
sumac_status smc_piece_keep(smc_piece *piece, const void *elements, size_t count,
                            size_t element_size, smc_error *error);

/* These halve the width if every element allows it. */
sumac_status smc_piece_keep_32(smc_piece *piece, const uint32_t *elements, size_t count,
                               smc_error *error);
sumac_status smc_piece_keep_64(smc_piece *piece, const uint64_t *elements, size_t count,
                               smc_error *error);

/* Gives a new array of the pieces, which it releases on the way. Narrow ones widen if any is wide.
 */
sumac_status smc_pieces_join(smc_piece *pieces, size_t count, smc_piece *whole, smc_error *error);

/* Joins them into one of the tiles' buffers, and gives the size of its elements. */
sumac_status smc_pieces_upload(smc_piece *pieces, size_t count, smc_draft *draft,
                               smc_pass_buffer buffer, size_t *element_size);

/* Releases the array too, which may be NULL. */
void smc_pieces_destroy(smc_piece *pieces, size_t count);

#endif
