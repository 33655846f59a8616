#include "sum/pass_recipe.h"

#include "base/memory.h"

#include <string.h>

/* From `width` words by visit to as many by item, of which there are `count`. */
static sumac_status order_by_item(const smc_incidence *incidence, const uint32_t *words,
                                  size_t width, size_t count, uint32_t **ordered, smc_error *error)
{
    SMC_CHECK(SMC_NEW(error, *ordered, count * width));
    for (size_t k = 0; count > incidence->item_count && k < count * width; k++)
        (*ordered)[k] = SMC_SKIPPED;
    for (size_t visit = 0; visit < incidence->item_count; visit++)
        memcpy(*ordered + incidence->items[visit] * width, words + visit * width,
               width * sizeof *words);
    return SUMAC_OK;
}

static sumac_status copy_items(const smc_incidence *incidence, smc_batch *batch, smc_error *error)
{
    *batch = (smc_batch){.rows_each = incidence->item_nodes,
                         .columns_each = incidence->item_columns,
                         .adds_to_matrix = incidence->item_columns > 0,
                         .adds_to_vector = true};
    for (size_t visit = 0; visit < incidence->item_count; visit++)
        batch->count = SMC_MAX(batch->count, (uint64_t)incidence->items[visit] + 1);
    SMC_CHECK(order_by_item(incidence, incidence->nodes, batch->rows_each, batch->count,
                            &batch->rows, error));
    if (incidence->columns == incidence->nodes)
        return SUMAC_OK;
    return order_by_item(incidence, incidence->columns, batch->columns_each, batch->count,
                         &batch->columns, error);
}

static sumac_status copy_element(const smc_element *element, smc_pass_recipe *recipe,
                                 smc_error *error)
{
    if (element->prologue)
        SMC_CHECK(smc_copy_string(error, element->prologue, &recipe->prologue));
    SMC_CHECK(smc_copy_string(error, element->source, &recipe->source));
    recipe->arguments = smc_allocate(error, element->argument_count, sizeof(smc_buffer *));
    if (!recipe->arguments)
        return SUMAC_ERROR_MEMORY;
    for (size_t k = 0; k < element->argument_count; k++)
        recipe->arguments[k] = element->arguments[k];
    recipe->element = *element;
    recipe->element.prologue = recipe->prologue;
    recipe->element.source = recipe->source;
    return SUMAC_OK;
}

sumac_status smc_pass_recipe_create(const smc_pass_request *request, uint32_t forced_rows,
                                    smc_pass_recipe *recipe)
{
    smc_error *const error = &request->context->error;
    const smc_target *const target = request->target;
    *recipe =
        (smc_pass_recipe){.request = *request, .repeats_nodes = request->incidence->repeats_nodes};
    SMC_CHECK(copy_element(request->element, recipe, error));
    SMC_CHECK(copy_items(request->incidence, &recipe->batch, error));
    SMC_CHECK(smc_copy_words(request->labels, recipe->batch.count, &recipe->labels, error));
    SMC_CHECK(smc_copy_words(request->tags, recipe->batch.count, &recipe->tags, error));
    SMC_CHECK(smc_item_index_create(target->row_count, forced_rows, recipe->batch.count,
                                    &recipe->index, error));
    return smc_item_index_note_batch(&recipe->index, &recipe->batch, target->stored_rows);
}

void smc_pass_recipe_release(smc_pass_recipe *recipe)
{
    free(recipe->prologue);
    free(recipe->source);
    free((void *)recipe->arguments);
    free(recipe->labels);
    free(recipe->tags);
    free(recipe->batch.rows);
    free(recipe->batch.columns);
    smc_item_index_release(&recipe->index);
    free(recipe->items.numbers);
    free(recipe->taken.rows);
    free(recipe->taken.columns);
    *recipe = (smc_pass_recipe){0};
}

sumac_status smc_pass_recipe_select(smc_pass_recipe *recipe, const smc_workset *workset)
{
    SMC_CHECK(smc_item_index_select(&recipe->index, workset, &recipe->items));
    free(recipe->taken.rows);
    free(recipe->taken.columns);
    return smc_items_take_batch(&recipe->items, &recipe->batch, &recipe->taken,
                                recipe->index.error);
}

static sumac_status rank_items(const smc_pass_recipe *recipe, const smc_workset_rows *rows,
                               const smc_numbering *columns, smc_incidence *incidence)
{
    const smc_batch *const taken = &recipe->taken;
    const smc_numbering own = {.node_count = (uint32_t)rows->nodes.count, .to_device = rows->local};
    SMC_CHECK(
        smc_incidence_from_batch(taken, &own, columns ? columns : &own, incidence, rows->error));
    /* All worksets then have the same kernel. */
    incidence->repeats_nodes |= recipe->repeats_nodes;
    return SUMAC_OK;
}

sumac_status smc_pass_recipe_plan(const smc_pass_recipe *recipe, const smc_workset_rows *rows,
                                  const smc_node_arrays *arrays, const smc_buffer *copies,
                                  const smc_numbering *identity, smc_pass *pass)
{
    sumac_status status = SUMAC_OK;
    smc_pass_request request = recipe->request;
    smc_element element = recipe->element;
    smc_incidence incidence = {0};
    uint32_t *labels = NULL, *tags = NULL;
    const smc_buffer **const arguments =
        smc_allocate(rows->error, element.argument_count, sizeof(smc_buffer *));
    SMC_TRY(arguments ? SUMAC_OK : SUMAC_ERROR_MEMORY);
    for (size_t k = 0; k < element.argument_count; k++) {
        arguments[k] = recipe->arguments[k];
        for (size_t a = 0; a < arrays->count; a++)
            if (recipe->arguments[k] == arrays->arrays[a])
                arguments[k] = &copies[a];
    }
    SMC_TRY(smc_items_take(&recipe->items, recipe->labels, 1, &labels, rows->error));
    SMC_TRY(smc_items_take(&recipe->items, recipe->tags, 1, &tags, rows->error));
    SMC_TRY(rank_items(recipe, rows, identity, &incidence));
    element.arguments = arguments;
    request.element = &element;
    request.target = &rows->target;
    request.incidence = &incidence;
    request.labels = labels;
    request.tags = request.tags_are_items ? recipe->items.numbers : tags;
    request.tags_are_items = false;
    status = smc_pass_create(&request, pass);
done:
    smc_incidence_release(&incidence);
    free((void *)arguments);
    free(labels);
    free(tags);
    return status;
}
