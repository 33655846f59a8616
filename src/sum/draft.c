#include "sum/draft.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "device/host_memory.h"
#include "sum/ranks.h"

#include <inttypes.h>
#include <string.h>

enum {
    /* A CPU driver keeps private variables on a thread's stack. */
    MAX_PRIVATE_BYTES = 128 << 10,
    MAX_SCRATCH_BYTES = 256 << 20,
    RESIDENT_GROUPS_A_UNIT = 4,
    MAX_LANES = 16,
    /* What a compiler may take of local memory for itself. */
    RESERVED_LOCAL_BYTES = 64,
    PLAIN_GROUP_SIZE = 128,
    VISITS_A_RANGE = 1 << 16,
};

void smc_draft_begin(const smc_pass_request *request, smc_pass *pass, smc_draft *draft)
{
    const smc_device_traits *const traits = &request->context->device->traits;
    *pass = (smc_pass){.real_size = smc_real_size(request->schedule->precision)};
    *draft = (smc_draft){
        .request = request,
        .pass = pass,
        .error = &request->context->error,
        .traits = traits,
        .is_for_gpu = smc_schedule_is_for_gpu(request->schedule, traits),
        .is_linear = !request->target->stored_rows && !smc_target_is_strided(request->target),
        .real_size = pass->real_size,
    };
    if (request->element && request->element->prologue)
        smc_text_add(&draft->source, "%s\n#line 1 \"the schedule's sizes\"\n",
                     request->element->prologue);
}

void smc_draft_count_entries(smc_draft *draft, uint64_t count)
{
    const bool writes_all = count == smc_target_entry_count(draft->request->target);
    draft->is_linear &= writes_all;
    draft->pass->needs_zeros = draft->request->overwrites && !writes_all;
}

/* Some drivers finish compiling at a kernel's first launch, which belongs to planning. */
static sumac_status warm_up(const smc_draft *draft)
{
    sumac_status status = SUMAC_OK;
    const smc_buffer no_values = {0};
    smc_context_start_timer(draft->request->context, "build");
    for (uint32_t k = 0; k < draft->pass->launch_count; k++) {
        const smc_launch *const launch = &draft->pass->launches[k];
        SMC_TRY(smc_kernel_set_buffer(&launch->kernel, SMC_VALUES_ARGUMENT, &no_values));
        SMC_TRY(smc_kernel_set_count(&launch->kernel, SMC_OFFSET_ARGUMENT, 0));
        SMC_TRY(smc_kernel_set_count(&launch->kernel, SMC_COUNT_ARGUMENT, 0));
        SMC_TRY(smc_kernel_launch(&launch->kernel, launch->groups, launch->group_size));
        SMC_TRY(smc_kernel_set_count(&launch->kernel, SMC_COUNT_ARGUMENT, launch->count));
    }
    status = smc_device_finish(draft->request->context);
done:
    smc_context_stop_timer(draft->request->context);
    return status;
}

sumac_status smc_draft_end(smc_draft *draft, sumac_status status)
{
    if (status == SUMAC_OK)
        status = warm_up(draft);
    smc_text_release(&draft->source);
    if (status != SUMAC_OK)
        smc_pass_release(draft->pass);
    return status;
}

uint32_t smc_draft_pair_count(const smc_draft *draft)
{
    const smc_incidence *const incidence = draft->request->incidence;
    const uint32_t nodes = incidence->item_nodes;
    return draft->is_symmetric ? nodes * (nodes + 1) / 2
                               : nodes * smc_column_nodes(draft->request->target, incidence);
}

/* Mirrored entries are told apart by their nodes' numbers in a tile. */
bool smc_draft_may_mirror(const smc_draft *draft)
{
    const smc_pass_request *const request = draft->request;
    return request->element->is_symmetric && request->element->node_inputs > 0 &&
           request->target->pattern && request->incidence->columns == request->incidence->nodes;
}

/* Parts of scratch start where the widest vector may, and share no line of cache. */
static size_t align_scratch(const smc_draft *draft, size_t reals)
{
    const smc_device_traits *const traits = draft->traits;
    const size_t bytes = draft->is_for_gpu ? traits->line_bytes : traits->alignment_bytes;
    return smc_round_up(reals, SMC_MAX(bytes / draft->real_size, MAX_LANES));
}

uint32_t smc_draft_choose_lanes(smc_draft *draft, size_t *state_scratch)
{
    const smc_schedule *const schedule = draft->request->schedule;
    const smc_element *const element = draft->request->element;
    const uint32_t native = draft->traits->vector_width[schedule->precision];
    uint32_t lanes = 1;
    while (2 * lanes <= SMC_MIN(native, MAX_LANES))
        lanes *= 2;
    if (schedule->lanes)
        lanes = schedule->lanes;
    /* With several lanes, all their blocks wait in private memory. */
    const size_t block_bytes = smc_target_block_size(draft->request->target) * draft->real_size;
    if (element->needs_one_lane || smc_draft_pair_count(draft) * block_bytes > MAX_PRIVATE_BYTES)
        lanes = 1;

    const size_t state_reals = (size_t)element->state_size * lanes;
    const bool is_private = state_reals * draft->real_size <= MAX_PRIVATE_BYTES;
    *state_scratch = is_private ? 0 : align_scratch(draft, state_reals);
    smc_draft_define(draft, "LANES", lanes);
    smc_draft_define(draft, "GROUP_SIZE", 1);
    smc_draft_define(draft, "STATE_SCRATCH", *state_scratch);
    smc_draft_define_state_space(draft, is_private ? "private" : "global");
    return lanes;
}

uint32_t smc_draft_group_size(const smc_draft *draft, uint32_t usual)
{
    const uint32_t wanted = draft->request->schedule->group_size;
    return (uint32_t)SMC_MIN(wanted ? wanted : usual, draft->traits->max_group_size);
}

size_t smc_draft_local_reals(const smc_draft *draft, uint32_t usual_bytes)
{
    const uint32_t wanted = draft->request->schedule->local_bytes;
    const size_t bytes = SMC_MIN(wanted ? wanted : usual_bytes, draft->traits->local_bytes);
    return (bytes - SMC_MIN(bytes, RESERVED_LOCAL_BYTES)) / draft->real_size;
}

sumac_status smc_draft_upload(smc_draft *draft, smc_pass_buffer buffer, const char *label,
                              size_t bytes, const void *initial)
{
    sumac_context *const context = draft->request->context;
    smc_buffer *const own = &draft->pass->buffers[buffer];
    if (!initial && (buffer == SMC_PASS_SCRATCH || buffer == SMC_PASS_SLOTS))
        return smc_buffer_create_scratch(context, label, bytes, own);
    return smc_buffer_create(context, label, bytes, initial, own);
}

sumac_status smc_draft_upload_pages(smc_draft *draft, smc_pass_buffer buffer, const char *label,
                                    size_t bytes, void *pages)
{
    return smc_buffer_create_from_pages(draft->request->context, label, bytes, pages,
                                        &draft->pass->buffers[buffer]);
}

sumac_status smc_draft_upload_indices(smc_draft *draft, smc_pass_buffer buffer, const char *label,
                                      const char *type_name, uint64_t *indices, size_t count)
{
    uint64_t all_bits = 0;
    for (size_t k = 0; k < count; k++)
        all_bits |= indices[k];
    const bool is_wide = all_bits > UINT32_MAX;
    for (size_t k = 0; !is_wide && k < count; k++) {
        const uint32_t narrow = (uint32_t)indices[k];
        memcpy((char *)indices + k * sizeof narrow, &narrow, sizeof narrow);
    }
    smc_draft_define_text(draft, type_name, is_wide ? "ulong" : "uint");
    return smc_draft_upload(draft, buffer, label,
                            count * (is_wide ? sizeof(uint64_t) : sizeof(uint32_t)), indices);
}

typedef struct visit_list {
    const uint32_t *visits, *items, *by_item;
    uint32_t *words;
} visit_list;

static sumac_status look_up_visits(void *data, const smc_range *range)
{
    const visit_list list = *(const visit_list *)data;
    for (size_t k = range->begin; k < range->end; k++) {
        const uint32_t item = list.items[list.visits ? list.visits[k] : k];
        list.words[k] = list.by_item ? list.by_item[item] : item;
    }
    return SUMAC_OK;
}

static sumac_status upload_by_visit(smc_draft *draft, smc_pass_buffer buffer,
                                    const uint32_t *by_item, const uint32_t *visits, size_t count)
{
    visit_list list = {visits, draft->request->incidence->items, by_item, NULL};
    SMC_CHECK(SMC_NEW_PAGES(draft->error, list.words, count));
    (void)smc_parallel_for(count, VISITS_A_RANGE, look_up_visits, &list, draft->error);
    return smc_draft_upload_pages(draft, buffer, "the cells' numbers", count * sizeof *list.words,
                                  list.words);
}

static bool has_tags(const smc_pass_request *request)
{
    return request->tags || request->tags_are_items;
}

sumac_status smc_draft_upload_labels(smc_draft *draft, const uint32_t *visits, size_t count)
{
    const smc_pass_request *const request = draft->request;
    if (has_tags(request))
        SMC_CHECK(upload_by_visit(draft, SMC_PASS_TAGS, request->tags, visits, count));
    if (request->labels)
        SMC_CHECK(upload_by_visit(draft, SMC_PASS_LABELS, request->labels, visits, count));
    return SUMAC_OK;
}

sumac_status smc_draft_reserve_scratch(smc_draft *draft, size_t size, size_t *groups)
{
    draft->scratch_size = align_scratch(draft, size);
    const size_t bytes = draft->scratch_size * draft->real_size;
    if (draft->is_for_gpu)
        *groups = SMC_MIN(*groups, (size_t)draft->traits->compute_units * RESIDENT_GROUPS_A_UNIT);
    if (bytes > 0)
        *groups = SMC_MIN(*groups, MAX_SCRATCH_BYTES / bytes + 1);
    return smc_draft_upload(draft, SMC_PASS_SCRATCH, "the kernels' scratch", *groups * bytes, NULL);
}

void smc_draft_define(smc_draft *draft, const char *name, uint64_t value)
{
    smc_text_add(&draft->source, "#define %s %" PRIu64 "\n", name, value);
}

void smc_draft_define_text(smc_draft *draft, const char *name, const char *text)
{
    smc_text_add(&draft->source, "#define %s %s\n", name, text);
}

void smc_draft_define_state_space(smc_draft *draft, const char *space)
{
    smc_draft_define_text(draft, "STATE_SPACE", space);
    smc_draft_define(draft, "PRIVATE_STATE", strcmp(space, "private") == 0);
}

static void include_element(smc_draft *draft)
{
    const smc_pass_request *const request = draft->request;
    smc_draft_define(draft, "NODES", request->incidence->item_nodes);
    smc_draft_define(draft, "COLUMN_NODES", smc_column_nodes(request->target, request->incidence));
    smc_draft_define(draft, "NODE_INPUTS", request->element->node_inputs);
    smc_draft_define(draft, "CELL_INPUTS", request->element->cell_inputs);
    smc_draft_define(draft, "STATE_SIZE", request->element->state_size);
    smc_draft_define(draft, "PARTS", request->element->parts);
    smc_draft_define(draft, "HAS_TAGS", has_tags(request));
    smc_draft_define(draft, "CAN_FAIL", request->labels != NULL);
    smc_draft_define(draft, "SYMMETRIC", draft->is_symmetric);
    smc_draft_define(draft, "OVERWRITES", request->overwrites);
    smc_source_include(&draft->source, "kernels/element.cl");
    smc_text_add(&draft->source, "%s", request->element->source);
    smc_source_include(&draft->source, "kernels/pass.cl");
}

void smc_draft_include_common(smc_draft *draft)
{
    const smc_target *const target = draft->request->target;
    smc_draft_define(draft, "SINGLE", draft->request->schedule->precision == SMC_SINGLE);
    smc_draft_define(draft, "IS_VECTOR", !target->pattern);
    smc_draft_define(draft, "BLOCK_ROWS", target->block_rows);
    smc_draft_define(draft, "BLOCK_COLUMNS", smc_target_block_columns(target));
    smc_draft_define(draft, "STRIDED", smc_target_is_strided(target));
    smc_draft_define(draft, "LINEAR", draft->is_linear);
    smc_draft_define(draft, "PLACE_OFFSET_BITS", SMC_PLACE_OFFSET_BITS);
    smc_source_include(&draft->source, "kernels/real.cl");
    smc_source_include(&draft->source, "kernels/place.cl");
    if (draft->request->element)
        include_element(draft);
}

static sumac_status add_launch(smc_draft *draft, const char *name, smc_launch **launch)
{
    *launch = &draft->pass->launches[draft->pass->launch_count++];
    const smc_pass_request *const request = draft->request;
    if (!request->element)
        return smc_kernel_create_common(request->context, &draft->source, name, &(*launch)->kernel);
    if (request->element->prologue)
        return smc_kernel_create_for_caller(request->context, &draft->source, name, name,
                                            &(*launch)->kernel);
    return smc_kernel_create_lean(request->context, &draft->source, name, draft->most_registers,
                                  &(*launch)->kernel);
}

sumac_status smc_draft_launch_element(smc_draft *draft, const char *name, smc_launch launch,
                                      const smc_pass_buffer *buffers, size_t buffer_count)
{
    const smc_element *const element = draft->request->element;
    const smc_buffer *const own = draft->pass->buffers;
    smc_launch *added = NULL;
    SMC_CHECK(add_launch(draft, name, &added));
    launch.kernel = added->kernel;
    *added = launch;

    const smc_kernel *const kernel = &added->kernel;
    const smc_buffer none = {0}, *const failure = draft->request->failure;
    uint32_t index = SMC_TARGET_ARGUMENTS;
    SMC_CHECK(smc_kernel_set_buffer(kernel, index++, failure ? failure : &none));
    SMC_CHECK(smc_kernel_set_buffer(kernel, index++, &own[SMC_PASS_LABELS]));
    SMC_CHECK(smc_kernel_set_buffer(kernel, index++, &own[SMC_PASS_TAGS]));
    SMC_CHECK(smc_kernel_set_buffer(kernel, index++, &own[SMC_PASS_SCRATCH]));
    SMC_CHECK(smc_kernel_set_count(kernel, index++, draft->scratch_size));
    for (size_t k = 0; k < buffer_count; k++)
        SMC_CHECK(smc_kernel_set_buffer(kernel, index++, &own[buffers[k]]));
    for (size_t k = 0; k < element->argument_count; k++)
        SMC_CHECK(smc_kernel_set_buffer(kernel, index++, element->arguments[k]));
    draft->pass->first_bound = index;
    return element->bind ? element->bind(element->owner, kernel, index) : SUMAC_OK;
}

sumac_status smc_draft_launch_plain(smc_draft *draft, const char *name, uint64_t count,
                                    size_t work_items, const smc_pass_buffer *buffers,
                                    size_t buffer_count)
{
    smc_launch *launch = NULL;
    SMC_CHECK(add_launch(draft, name, &launch));
    launch->count = count;
    launch->group_size = SMC_MIN(PLAIN_GROUP_SIZE, launch->kernel.max_group_size);
    /* A CPU runs a work-group on one core, so a few long tasks must not share one. */
    if (!draft->is_for_gpu && work_items < (size_t)PLAIN_GROUP_SIZE * PLAIN_GROUP_SIZE)
        launch->group_size = 1;
    launch->groups = smc_divide_up(work_items, launch->group_size);
    for (uint32_t k = 0; k < buffer_count; k++)
        SMC_CHECK(smc_kernel_set_buffer(&launch->kernel, SMC_TARGET_ARGUMENTS + k,
                                        &draft->pass->buffers[buffers[k]]));
    return SUMAC_OK;
}
