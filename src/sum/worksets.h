/* Assembly in pieces, for a plan that the device has no room for.
 *
 * A workset is a run of stored rows, with every item that touches them in the order of summation.
 * Its sums are therefore whole, and have the bits that they have in one piece. Its part of the plan
 * is a parcel of a stream, and its values go to their place in K, on the device or on the host. */
#ifndef SUMAC_SUM_WORKSETS_H
#define SUMAC_SUM_WORKSETS_H

#include "device/stream.h"
#include "linalg/matrix.h"

typedef struct smc_workset {
    uint32_t first_row, end_row;
    smc_parcel parcel;
    smc_buffer window; /* for its values of a matrix that lies on the host */
    uint64_t matrix_values;
    void *work; /* the cutter's */
} smc_workset;

/* Plans the worksets of one list. Every buffer that `plan` creates joins the parcel. A plan may be
 * tried and released, so it must leave no trace elsewhere. `release` accepts NULL and half a plan.
 */
typedef struct smc_cutter {
    sumac_status (*plan)(void *job, smc_workset *workset);
    void (*release)(void *work);
    void *job;
    const smc_pattern *pattern; /* NULL if they add to no matrix */
} smc_cutter;

typedef struct smc_workset_list {
    smc_workset *worksets;
    size_t count, capacity;
    void (*release)(void *work);
} smc_workset_list;

enum { SMC_MAX_WORKSET_LISTS = 3 };

/* Each list covers all the rows. It must stay where it is, and a zeroed one may be released. */
typedef struct smc_worksets {
    smc_stream stream;
    uint32_t row_count;
    size_t real_size;
    smc_workset_list lists[SMC_MAX_WORKSET_LISTS];
} smc_worksets;

/* Worksets are whole numbers of granules of so many rows. `forced_rows` may be 0. */
uint32_t smc_granule_rows(uint32_t row_count, uint32_t forced_rows);

typedef struct smc_cut_request {
    sumac_context *context;
    uint32_t row_count;
    uint32_t forced_rows; /* of each workset, or 0 for as many as fit */
    size_t real_size;
    uint64_t room; /* of device memory, of which they leave some if they can */
    size_t cutter_count;
    const smc_cutter *cutters; /* one for each list; a zeroed one leaves it empty */
} smc_cut_request;

/* In an estimate, each workset is one granule, which needs the least memory. */
sumac_status smc_worksets_cut(const smc_cut_request *request, smc_worksets *worksets);
void smc_worksets_release(smc_worksets *worksets);

/* Enqueues one workset's sums into its own part of K and F. A span with no buffer is not wanted. */
typedef sumac_status smc_workset_body(const void *data, const smc_workset *workset, smc_span matrix,
                                      smc_span vector);

typedef struct smc_workset_run {
    size_t list;
    const sumac_matrix *matrix; /* either may be NULL */
    const sumac_vector *vector;
    bool continues; /* the body reads the matrix's values */
    smc_workset_body *body;
    const void *data;
} smc_workset_run;

/* Does not block, unless the body does. */
sumac_status smc_worksets_run(const smc_worksets *worksets, const smc_workset_run *run);

#endif
