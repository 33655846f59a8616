/* A pass while it is being planned, and the steps that all strategies take. */
#ifndef SUMAC_SUM_DRAFT_H
#define SUMAC_SUM_DRAFT_H

#include "sum/pass.h"

/* The positions of TARGET_PARAMETERS. */
enum { SMC_VALUES_ARGUMENT, SMC_OFFSET_ARGUMENT, SMC_COUNT_ARGUMENT, SMC_TARGET_ARGUMENTS };

typedef struct smc_draft {
    const smc_pass_request *request;
    smc_pass *pass;
    smc_error *error;
    const smc_device_traits *traits;
    smc_text source; /* definitions, until the files are added */
    bool is_for_gpu;
    /* The pass writes all entries, and each lies at its number times its size. Until the entries
     * have been counted, it says only that this may be so. */
    bool is_linear;
    bool is_symmetric; /* the kernel computes only the blocks with a <= b */
    size_t real_size;
    size_t scratch_size;     /* reals a work-group */
    uint32_t most_registers; /* as in smc_kernel_create_lean(), or 0 */
} smc_draft;

void smc_draft_begin(const smc_pass_request *request, smc_pass *pass, smc_draft *draft);

/* Takes the strategy's status, and gives the pass's. */
sumac_status smc_draft_end(smc_draft *draft, sumac_status status);

/* Takes the count of the entries that the pass writes, which may be fewer than the target's. */
void smc_draft_count_entries(smc_draft *draft, uint64_t count);

/* ---- Choices ---- */

/* Whether a kernel may take block (b, a) from block (a, b). The pattern is then symmetric. */
bool smc_draft_may_mirror(const smc_draft *draft);

/* For the CPU shapes: defines the lanes, and where a state is kept. Gives the scratch it needs. */
uint32_t smc_draft_choose_lanes(smc_draft *draft, size_t *state_scratch);

/* For the GPU shapes: the caller's choice, or else the usual one, within the device's limit. */
uint32_t smc_draft_group_size(const smc_draft *draft, uint32_t usual);
size_t smc_draft_local_reals(const smc_draft *draft, uint32_t usual_bytes);

/* How many of an item's nodes a tile lists. */
static inline uint32_t smc_listed_nodes(const smc_pass_request *request)
{
    return request->element->node_inputs ? request->incidence->item_nodes : 0;
}

/* The blocks that the kernel computes for each item, and the position of (a, b) among them. */
uint32_t smc_draft_pair_count(const smc_draft *draft);

static inline uint32_t smc_pair_index(bool is_symmetric, uint32_t column_nodes, uint32_t a,
                                      uint32_t b)
{
    if (!is_symmetric)
        return a * column_nodes + b;
    const uint32_t low = a < b ? a : b, high = a < b ? b : a;
    return low * column_nodes - low * (low + 1) / 2 + high;
}

/* ---- Arrays ---- */

sumac_status smc_draft_upload(smc_draft *draft, smc_pass_buffer buffer, const char *label,
                              size_t bytes, const void *initial);

/* Takes over memory from smc_host_memory_reserve(), even if it fails. */
sumac_status smc_draft_upload_pages(smc_draft *draft, smc_pass_buffer buffer, const char *label,
                                    size_t bytes, void *pages);

/* Uploads 32 bits of each index if that is enough, spoiling `indices`, and defines `type_name`. */
sumac_status smc_draft_upload_indices(smc_draft *draft, smc_pass_buffer buffer, const char *label,
                                      const char *type_name, uint64_t *indices, size_t count);

/* Uploads any labels and tags of a list of visits; NULL lists each visit once, in order. */
sumac_status smc_draft_upload_labels(smc_draft *draft, const uint32_t *visits, size_t count);

/* Gives `size` reals to each of `*groups` work-groups, or to fewer if that is much memory or more
 * groups than a GPU runs at once. */
sumac_status smc_draft_reserve_scratch(smc_draft *draft, size_t size, size_t *groups);

/* ---- Kernels ---- */

void smc_draft_define(smc_draft *draft, const char *name, uint64_t value);
void smc_draft_define_text(smc_draft *draft, const char *name, const char *text);

/* "private", "local" or "global". */
void smc_draft_define_state_space(smc_draft *draft, const char *space);

/* Ends the definitions. Adds what every program has, and the element if there is one. */
void smc_draft_include_common(smc_draft *draft);

/* Adds a kernel that takes PASS_PARAMETERS, the listed buffers, and ELEMENT_PARAMETERS. */
sumac_status smc_draft_launch_element(smc_draft *draft, const char *name, smc_launch launch,
                                      const smc_pass_buffer *buffers, size_t buffer_count);

/* Adds a kernel of independent work-items that takes TARGET_PARAMETERS and the listed buffers. */
sumac_status smc_draft_launch_plain(smc_draft *draft, const char *name, uint64_t count,
                                    size_t work_items, const smc_pass_buffer *buffers,
                                    size_t buffer_count);

#endif
