/* Makes a plan fit the device. It is tried whole, and only if the device has no room for that, in
 * worksets; if it has none for those either, the message gives the least that would do. */
#ifndef SUMAC_ASSEMBLE_FITTING_H
#define SUMAC_ASSEMBLE_FITTING_H

#include "assemble/plan.h"

uint64_t smc_plan_matrix_bytes(const sumac_plan *plan);
uint64_t smc_plan_vector_bytes(const sumac_plan *plan);

/* Does all the planning that follows smc_plan_begin(), as the plan's `fit` says. It may go on from
 * SMC_FIT_WHOLE to SMC_FIT_ROOMY itself. */
typedef sumac_status smc_plan_filler(sumac_plan *plan, const void *job);

sumac_status smc_plan_make(sumac_context *context, const smc_way *way, const sumac_options *options,
                           smc_plan_filler *fill, const void *job, sumac_plan **plan);

/* For a filler that has found the pattern, and has yet to plan any sum: saves an attempt that K
 * alone would make fail. */
void smc_plan_foresee_worksets(sumac_plan *plan);

/* The buffers created from now until the cut lie on the host, if the plan is in worksets and the
 * device can use them there. */
void smc_plan_keep_on_host(const sumac_plan *plan);

/* The last step of planning, since worksets take the room that is left. It also decides where the
 * matrices will lie. */
sumac_status smc_plan_cut(sumac_plan *plan, const smc_cutter *cutters, size_t count);

/* ---- For a plan whose sums are passes ---- */

/* Its lists of worksets. */
enum { SMC_VECTOR_LIST, SMC_MATRIX_LIST, SMC_OTHER_LIST };

/* Prepares for the passes of K, or those of F, if the plan is in worksets. Only `target`,
 * `node_arrays` and `increments` need be set. */
sumac_status smc_plan_expect_passes(sumac_plan *plan, smc_passes_request request);

/* As smc_pass_create(). In worksets, `pass` stays empty and the request is kept. */
sumac_status smc_plan_add_pass(const sumac_plan *plan, const smc_pass_request *request,
                               smc_pass *pass);

/* These are for worksets only. The cutter of the other list may be zeroed, and K or F NULL. */
sumac_status smc_plan_cut_passes(sumac_plan *plan, smc_cutter other);
sumac_status smc_plan_run_passes(const sumac_plan *plan, const sumac_matrix *matrix,
                                 const sumac_vector *vector);

/* As smc_workset_passes_refresh(). */
void smc_plan_refresh_passes(const sumac_plan *plan, const smc_buffer *array);

#endif
