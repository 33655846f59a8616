#include "assemble/stage_items.h"

#include "base/memory.h"
#include "base/parallel.h"

enum { VARIANT_KEYS = SMC_MAX_CELL_FACETS * SMC_MAX_CELL_FACETS * (UINT8_MAX + 1) };

sumac_status smc_variants_find(const smc_items *items, smc_variants *variants, smc_error *error)
{
    uint16_t ends[VARIANT_KEYS] = {0}; /* 1 + the variant that has the key */
    *variants = (smc_variants){0};
    SMC_CHECK(SMC_NEW(error, variants->list, SMC_MIN(items->count, VARIANT_KEYS)));
    SMC_CHECK(SMC_NEW(error, variants->of_item, items->count));
    for (uint32_t k = 0; k < items->count; k++) {
        smc_stage_variant own = {.corners =
                                     smc_items_side_count(items) > 1 ? items->corners[k] : 0};
        for (uint32_t side = 0; side < smc_items_side_count(items); side++)
            own.facets[side] = items->sides[side].facets ? items->sides[side].facets[k] : 0;
        uint16_t *const end =
            &ends[(own.corners * SMC_MAX_CELL_FACETS + own.facets[1]) * SMC_MAX_CELL_FACETS +
                  own.facets[0]];
        if (*end == 0) {
            variants->list[variants->count++] = own;
            *end = (uint16_t)variants->count;
        }
        variants->of_item[k] = (uint16_t)(*end - 1);
    }
    return SUMAC_OK;
}

void smc_variants_release(smc_variants *variants)
{
    free(variants->list);
    free(variants->of_item);
    *variants = (smc_variants){0};
}

enum { RECORD_VARIANT, RECORD_LABEL, RECORD_FIRST_POINT, FIRST_RECORD_PART };

typedef struct device_input {
    uint16_t origin, run;
    uint32_t word, step, first;
} device_input;

/* A run of a record's words, for one side: a region, a place among values by cell, or some nodes.
 */
typedef struct record_part {
    smc_origin origin;
    uint32_t side, word, count;
    const uint32_t *cell_nodes;           /* of all cells of the type, if the words are nodes */
    smc_sided_element functions;          /* that those nodes belong to */
    uint8_t (*lists)[SMC_MAX_CELL_NODES]; /* of those functions, by variant */
    bool are_mesh_nodes;
} record_part;

typedef struct record_layout {
    uint32_t words, part_count;
    record_part parts[2 * (2 * SMC_MAX_FIELDS + 4)];
} record_layout;

static record_part part_of(const smc_planner *planner, const smc_items *items,
                           const smc_stage_input *input)
{
    const sumac_cell_type type = items->sides[input->side].type;
    if (input->origin == SMC_FROM_CELL_PARAMETERS || input->origin == SMC_FROM_SETTINGS)
        return (record_part){.origin = input->origin, .side = input->side, .count = 1};
    const smc_space *const space = planner->problem->fields[input->field].space;
    const bool are_mesh_nodes = input->origin >= SMC_FROM_COORDINATES || space->is_geometric;
    smc_sided_element functions = smc_all_functions(
        are_mesh_nodes ? smc_finite_element_of(type) : space->elements[type], input->side);
    if (input->listed_nodes > 0) {
        functions.listing = SMC_FACET_FIRST;
        functions.count = input->listed_nodes;
    }
    return (record_part){.side = input->side,
                         .count = functions.count,
                         .cell_nodes = are_mesh_nodes ? planner->problem->mesh->blocks[type].nodes
                                                      : space->cell_nodes[type],
                         .functions = functions,
                         .are_mesh_nodes = are_mesh_nodes};
}

/* Gives the first word of the part, which is added if it is new. */
static uint32_t find_part(record_layout *layout, record_part part)
{
    for (const record_part *own = layout->parts; own < layout->parts + layout->part_count; own++)
        if (own->origin == part.origin && own->side == part.side &&
            own->cell_nodes == part.cell_nodes && own->count == part.count &&
            own->functions.listing == part.functions.listing)
            return own->word;
    part.word = layout->words;
    layout->words += part.count;
    layout->parts[layout->part_count++] = part;
    return part.word;
}

static device_input locate(const smc_planner *planner, const smc_stage_source *source,
                           const smc_stage_input *input, uint32_t first_word)
{
    const smc_problem_field *const field = &planner->problem->fields[input->field];
    const uint32_t steps[SMC_ORIGINS] = {
        [SMC_FROM_COORDINATES] = planner->problem->mesh->space_dimension,
        [SMC_FROM_NODAL_PARAMETERS] = planner->plan->supplies.widths[SUMAC_AT_NODES],
        [SMC_FROM_CELL_PARAMETERS] = planner->plan->supplies.widths[SUMAC_AT_CELLS],
        [SMC_FROM_SETTINGS] = (uint32_t)source->setting_count};
    const bool is_field = input->origin < SMC_FROM_COORDINATES;
    return (device_input){(uint16_t)input->origin, 1, first_word + input->node,
                          is_field ? field->components : steps[input->origin],
                          (is_field ? field->first_unknown : 0) + input->component};
}

static void find_runs(device_input *inputs, size_t count)
{
    for (size_t k = count; k-- > 1;)
        if (inputs[k].origin == inputs[k - 1].origin && inputs[k].word == inputs[k - 1].word &&
            inputs[k].step == inputs[k - 1].step && inputs[k].first == inputs[k - 1].first + 1 &&
            inputs[k].run < UINT16_MAX)
            inputs[k - 1].run = (uint16_t)(inputs[k].run + 1);
}

static sumac_status list_nodes(const smc_variants *variants, record_part *part, smc_error *error)
{
    if (!part->cell_nodes)
        return SUMAC_OK;
    SMC_CHECK(SMC_NEW(error, part->lists, variants->count));
    for (uint32_t v = 0; v < variants->count; v++)
        smc_list_functions(&part->functions, variants->list[v], part->lists[v]);
    return SUMAC_OK;
}

static void fill_part(const smc_planner *planner, const smc_items *items, const record_part *part,
                      uint32_t item, uint32_t variant, uint32_t *words)
{
    const smc_item_side *const side = &items->sides[part->side];
    const uint32_t cell = side->cells[item];
    if (!part->cell_nodes) {
        *words = part->origin == SMC_FROM_CELL_PARAMETERS ? planner->cell_positions[cell]
                 : side->regions                          ? side->regions[item]
                                                          : 0;
        return;
    }
    const smc_numbering *const order = planner->plan->order;
    const size_t first = (size_t)(cell - planner->problem->mesh->blocks[side->type].first) *
                         part->functions.element.function_count;
    for (uint32_t a = 0; a < part->count; a++) {
        const uint32_t node = part->cell_nodes[first + part->lists[variant][a]];
        words[a] = part->are_mesh_nodes && !order->is_identity ? order->to_device[node] : node;
    }
}

enum { ITEMS_A_RANGE = 1 << 13 };

typedef struct record_job {
    const smc_planner *planner;
    const smc_items *items;
    const smc_variants *variants;
    const record_layout *layout;
    bool uses_plan_points;
    uint32_t *records;
} record_job;

static sumac_status fill_records(void *data, const smc_range *range)
{
    const record_job *const job = data;
    const record_layout *const layout = job->layout;
    for (uint32_t item = (uint32_t)range->begin; item < range->end; item++) {
        uint32_t *const record = job->records + (size_t)item * layout->words;
        const uint32_t cell = job->items->sides[0].cells[item];
        record[RECORD_VARIANT] = job->variants->of_item[item];
        record[RECORD_LABEL] = cell;
        record[RECORD_FIRST_POINT] = job->uses_plan_points ? job->planner->first_points[cell] : 0;
        for (uint32_t k = 0; k < layout->part_count; k++)
            fill_part(job->planner, job->items, &layout->parts[k], item,
                      job->variants->of_item[item], record + layout->parts[k].word);
    }
    return SUMAC_OK;
}

sumac_status smc_stage_upload_records(const smc_planner *planner, const smc_items *items,
                                      const smc_variants *variants, const smc_stage_source *source,
                                      smc_buffer *records, smc_buffer *inputs, uint32_t *words)
{
    sumac_status status = SUMAC_OK;
    sumac_context *const context = planner->plan->base.context;
    record_layout layout = {.words = FIRST_RECORD_PART};
    device_input *located = NULL;
    uint32_t *all = NULL;
    SMC_TRY(SMC_NEW(planner->error, located, source->input_count));
    for (size_t k = 0; k < source->input_count; k++)
        located[k] = locate(planner, source, &source->inputs[k],
                            find_part(&layout, part_of(planner, items, &source->inputs[k])));
    find_runs(located, source->input_count);
    for (uint32_t k = 0; k < layout.part_count; k++)
        SMC_TRY(list_nodes(variants, &layout.parts[k], planner->error));
    *words = layout.words;
    SMC_TRY(SMC_NEW(planner->error, all, (size_t)items->count * layout.words));
    record_job job = {planner, items, variants, &layout, source->uses_plan_points, all};
    SMC_TRY(smc_parallel_for(items->count, ITEMS_A_RANGE, fill_records, &job, planner->error));
    SMC_TRY(smc_buffer_create(context, "the cells' nodes",
                              (size_t)items->count * layout.words * sizeof *all, all, records));
    SMC_TRY(smc_buffer_create(context, "the cells' tasks", source->input_count * sizeof *located,
                              located, inputs));
done:
    for (uint32_t k = 0; k < layout.part_count; k++)
        free(layout.parts[k].lists);
    free(located);
    free(all);
    return status;
}

typedef struct visit {
    uint32_t item, place;
} visit;

static uint32_t item_at(const smc_visit_request *request, uint32_t k)
{
    return request->items ? request->items[k] : k;
}

sumac_status smc_stage_upload_visits(sumac_context *context, const smc_visit_request *request,
                                     smc_buffer *visits, uint64_t *count)
{
    sumac_status status = SUMAC_OK;
    const smc_variants *const variants = request->variants;
    size_t *next = NULL, total = 0, taken = 0;
    visit *all = NULL;
    SMC_TRY(SMC_NEW(&context->error, next, variants->count));
    for (uint32_t k = 0; k < request->count; k++)
        next[variants->of_item[item_at(request, k)]]++;
    for (uint32_t v = 0; v < variants->count; v++) {
        const size_t padded = smc_round_up(next[v], request->lanes);
        next[v] = total;
        total += padded;
    }
    SMC_TRY(SMC_NEW(&context->error, all, total));
    for (uint32_t k = 0; k < request->count; k++) {
        const uint32_t item = item_at(request, k);
        size_t *const own = &next[variants->of_item[item]];
        /* Lanes take turns with the variants, which read the same cells while those are cached. */
        if (request->lanes > 1 && *own % request->lanes == 0) {
            *own = taken;
            taken += request->lanes;
        }
        all[(*own)++] = (visit){item, request->is_compact ? k : item};
    }
    for (uint32_t v = 0; v < variants->count; v++)
        for (size_t k = next[v]; k % request->lanes != 0; k++)
            all[k] = all[k - 1];
    *count = total;
    SMC_TRY(smc_buffer_create(context, "the order of the cells", total * sizeof *all, all, visits));
done:
    free(next);
    free(all);
    return status;
}
