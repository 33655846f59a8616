#include "sum/pieces.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "device/host_memory.h"

#include <string.h>

enum { BYTES_A_RANGE = 4 << 20 };

sumac_status smc_piece_keep(smc_piece *piece, const void *elements, size_t count,
                            size_t element_size, smc_error *error)
{
    free(piece->elements);
    *piece = (smc_piece){smc_allocate(error, count, element_size), count, element_size};
    if (!piece->elements)
        return SUMAC_ERROR_MEMORY;
    if (elements)
        memcpy(piece->elements, elements, count * element_size);
    return SUMAC_OK;
}

sumac_status smc_piece_keep_32(smc_piece *piece, const uint32_t *elements, size_t count,
                               smc_error *error)
{
    uint32_t all_bits = 0;
    for (size_t k = 0; k < count; k++)
        all_bits |= elements[k];
    if (all_bits > UINT16_MAX)
        return smc_piece_keep(piece, elements, count, sizeof *elements, error);
    SMC_CHECK(smc_piece_keep(piece, NULL, count, sizeof(uint16_t), error));
    uint16_t *const narrow = piece->elements;
    for (size_t k = 0; k < count; k++)
        narrow[k] = (uint16_t)elements[k];
    return SUMAC_OK;
}

sumac_status smc_piece_keep_64(smc_piece *piece, const uint64_t *elements, size_t count,
                               smc_error *error)
{
    uint64_t all_bits = 0;
    for (size_t k = 0; k < count; k++)
        all_bits |= elements[k];
    if (all_bits > UINT32_MAX)
        return smc_piece_keep(piece, elements, count, sizeof *elements, error);
    SMC_CHECK(smc_piece_keep(piece, NULL, count, sizeof(uint32_t), error));
    uint32_t *const narrow = piece->elements;
    for (size_t k = 0; k < count; k++)
        narrow[k] = (uint32_t)elements[k];
    return SUMAC_OK;
}

typedef struct joining {
    smc_piece *pieces;
    const smc_piece *whole;
} joining;

static void copy_piece(const smc_piece *piece, size_t size, void *to)
{
    if (piece->element_size == size)
        memcpy(to, piece->elements, piece->count * size);
    else if (size == sizeof(uint32_t))
        for (size_t k = 0; k < piece->count; k++)
            ((uint32_t *)to)[k] = ((const uint16_t *)piece->elements)[k];
    else
        for (size_t k = 0; k < piece->count; k++)
            ((uint64_t *)to)[k] = ((const uint32_t *)piece->elements)[k];
}

static sumac_status join_range(void *data, const smc_range *range)
{
    const joining *const job = data;
    const size_t size = job->whole->element_size;
    char *to = job->whole->elements;
    for (size_t k = 0; k < range->end; to += job->pieces[k++].count * size) {
        if (k < range->begin)
            continue;
        copy_piece(&job->pieces[k], size, to);
        free(job->pieces[k].elements);
        job->pieces[k].elements = NULL;
    }
    return SUMAC_OK;
}

sumac_status smc_pieces_join(smc_piece *pieces, size_t count, smc_piece *whole, smc_error *error)
{
    size_t total = 0, size = 1;
    for (size_t k = 0; k < count; k++) {
        total += pieces[k].count;
        size = SMC_MAX(size, pieces[k].element_size);
    }
    *whole = (smc_piece){smc_host_memory_commit(error, total, size), total, size};
    if (!whole->elements)
        return SUMAC_ERROR_MEMORY;
    joining job = {pieces, whole};
    const size_t ranges = SMC_MIN(total * size / BYTES_A_RANGE + 1, SMC_MAX_WORKERS);
    (void)smc_parallel_for(count, count / ranges + 1, join_range, &job, error);
    return SUMAC_OK;
}

sumac_status smc_pieces_upload(smc_piece *pieces, size_t count, smc_draft *draft,
                               smc_pass_buffer buffer, size_t *element_size)
{
    smc_piece whole;
    SMC_CHECK(smc_pieces_join(pieces, count, &whole, draft->error));
    *element_size = whole.element_size;
    return smc_draft_upload_pages(draft, buffer, "the tiles", whole.count * whole.element_size,
                                  whole.elements);
}

void smc_pieces_destroy(smc_piece *pieces, size_t count)
{
    for (size_t k = 0; pieces && k < count; k++)
        free(pieces[k].elements);
    free(pieces);
}
