/* The two ways to write a cell's matrix as a state and the blocks made from it, and what they
 * share. Each has a full and a compact state, with the same bits. */
#ifndef SUMAC_FORM_KERNEL_MATRIX_H
#define SUMAC_FORM_KERNEL_MATRIX_H

#include "form/kernel_moments.h"
#include "form/kernel_point.h"

typedef struct smc_matrix_term {
    smc_tangent tangent;
    smc_moments moments;
    smc_table table;
    smc_point point;
    smc_expr values[SMC_MAX_FACTORS]; /* of the moments' factors, at the point */
    uint32_t record_start, record_size;

    /* For kernel_records.c. */
    bool keeps_mapping;            /* in place of the shape functions */
    bool has_fluxes, keeps_fluxes; /* with a mapping, blocks find them; the bits are the same */
    bool varies;
    uint32_t cell_start;

    /* For kernel_multilinear.c: the record, and by pair of reference slots a place in it plus 1. */
    smc_expr pulled[SMC_SLOTS * SMC_SLOTS];
    uint32_t places[SMC_SLOTS][SMC_SLOTS];
} smc_matrix_term;

/* Whether `copies` of the mapped shape functions are more than the request would keep. */
bool smc_wants_compact_state(const smc_kernel_request *request, const smc_matrix_term *term,
                             uint32_t copies);

/* Gives a sum that is finite only if `scale` is, and all the factors that the host cannot see. */
smc_expr smc_add_factors(smc_graph *graph, const smc_matrix_term *term, smc_expr scale);

/* Writes a loop that adds each point's record to an array, counted as state, and `own_health` to
 * `health`. */
void smc_emit_record_loop(smc_emitter *emitter, smc_matrix_term *term, const char *array,
                          const smc_expr *record, smc_expr health, smc_expr own_health);

/* kernel_records.c, which serves any term. `index` counts the terms. */
void smc_emit_records(smc_emitter *emitter, smc_matrix_term *term, smc_expr health);
void smc_emit_blocks_from_records(smc_emitter *emitter, const smc_matrix_term *term, size_t index);

/* kernel_multilinear.c, which serves a matrix if smc_pull_back() accepts all its terms. */
bool smc_pull_back(const smc_emitter *emitter, smc_matrix_term *term);
void smc_emit_multilinear_state(smc_emitter *emitter, smc_matrix_term *terms, size_t count,
                                smc_expr health);
void smc_emit_multilinear_blocks(smc_emitter *emitter, const smc_matrix_term *terms, size_t count);

#endif
