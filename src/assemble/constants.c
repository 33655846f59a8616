#include "assemble/constants.h"

#include "base/memory.h"
#include "form/kernel_emit.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

/* A table up to this size travels inside commands, so that writing it does not wait for the queue.
 */
enum { SMALL_TABLE_BYTES = 1024 };

struct smc_constant_table {
    smc_evaluator *evaluator;
    size_t width;
    uint32_t region_count;
    uint32_t *chosen;
    bool *is_used;
    double *values;           /* scratch, by region */
    const smc_buffer *buffer; /* NULL if the values are only checked */
};

/* Marks the nodes that depend on a minus side, which no one region gives a value. */
static void mark_minus_sides(const smc_graph *graph, bool *marks)
{
    for (smc_expr expr = 0; expr < graph->count; expr++) {
        const smc_node *const node = &graph->nodes[expr];
        marks[expr] = node->operation == SMC_OP_LEAF && node->index & SMC_MINUS_SIDE;
        for (uint32_t k = 0; k < smc_operand_count(node->operation); k++)
            marks[expr] |= marks[node->operands[k]];
    }
}

sumac_status smc_constants_create(const smc_binding *binding, smc_precision precision,
                                  smc_constants *constants)
{
    sumac_status status = SUMAC_OK;
    smc_error *const error = binding->problem->error;
    const smc_lowered_form *const form = &binding->form;
    smc_expr *roots = NULL;
    bool *is_sided = NULL;
    *constants = (smc_constants){.supplies = binding->supplies,
                                 .precision = precision,
                                 .dimension = binding->problem->frame.dimension,
                                 .has_state = binding->problem->state != NULL};
    SMC_TRY(SMC_NEW(error, constants->leaves,
                    smc_first_flag(binding->supplies) + binding->supplies->count));
    constants->leaves[SMC_SETTING_TIME] = binding->problem->time;
    constants->leaves[SMC_SETTING_WEIGHTS] = 1;
    SMC_TRY(SMC_NEW(error, constants->named, form->named_count));
    SMC_TRY(SMC_NEW(error, constants->named_values, form->named_count));
    SMC_TRY(SMC_NEW(error, roots, form->named_count));
    SMC_TRY(SMC_NEW(error, is_sided, binding->graph->count));
    mark_minus_sides(binding->graph, is_sided);
    for (size_t k = 0; k < form->named_count; k++)
        if (smc_is_known_to_host(binding->graph, form->named[k].value) &&
            !is_sided[form->named[k].value]) {
            roots[constants->named_count] = form->named[k].value;
            constants->named[constants->named_count++] = form->named[k];
        }
    status = smc_evaluator_create(binding->graph, roots, constants->named_count,
                                  &constants->named_evaluator, error);
done:
    free(roots);
    free(is_sided);
    return status;
}

void smc_constants_release(smc_constants *constants)
{
    for (size_t k = 0; k < constants->table_count; k++) {
        smc_evaluator_destroy(constants->tables[k].evaluator);
        free(constants->tables[k].chosen);
        free(constants->tables[k].is_used);
        free(constants->tables[k].values);
    }
    free(constants->tables);
    free(constants->leaves);
    free(constants->named);
    free(constants->named_values);
    smc_evaluator_destroy(constants->named_evaluator);
    *constants = (smc_constants){0};
}

static void evaluate(const smc_constants *constants, const uint32_t *chosen,
                     smc_evaluator *evaluator, double *values)
{
    const smc_supplies *const supplies = constants->supplies;
    double *const flags = constants->leaves + smc_first_flag(supplies);
    for (size_t parameter = 0; parameter < supplies->form->parameter_count; parameter++) {
        const smc_supply *const supply = &supplies->list[chosen[parameter]];
        flags[chosen[parameter]] = 1;
        const uint32_t size =
            smc_declared_size(&supplies->form->parameters[parameter], constants->dimension);
        /* Adding 0 turns -0 into 0, which it is in an expression. */
        for (size_t k = 0; k < size; k++)
            constants->leaves[smc_setting_index((uint32_t)parameter, (uint32_t)k)] =
                supply->kind == SMC_SUPPLY_CONSTANT ? supply->constants[k] + 0.0 : 0;
    }
    const double *const leaves[SMC_LEAF_KINDS] = {[SMC_LEAF_SETTING] = constants->leaves};
    smc_evaluate(evaluator, leaves, values);
    for (size_t parameter = 0; parameter < supplies->form->parameter_count; parameter++)
        flags[chosen[parameter]] = 0;
}

/* Names the first of the form's expressions to go wrong, which is nearest the cause. */
static sumac_status blame_expression(const smc_constants *constants, const uint32_t *chosen)
{
    const sumac_form *const form = constants->supplies->form;
    evaluate(constants, chosen, constants->named_evaluator, constants->named_values);
    for (size_t k = 0; k < constants->named_count; k++)
        if (!isfinite(constants->named_values[k]))
            return SMC_FAIL(&form->context->error, SUMAC_ERROR_INPUT,
                            "%s:%" PRIu32 ": '%s' is not finite with the parameters given",
                            constants->named[k].file, constants->named[k].line,
                            constants->named[k].name);
    return SMC_FAIL(&form->context->error, SUMAC_ERROR_INPUT,
                    "%s: the form is not finite with the parameters given%s", form->name,
                    constants->has_state ? "" : ", at the default state of zero");
}

/* A setting may be infinite in a branch that is not taken. Kernels take the others on trust, and a
 * finite double may be too large for a float. */
static sumac_status check_value(const smc_constants *constants, const smc_constant_table *table,
                                const uint32_t *chosen, double value)
{
    const sumac_form *const form = constants->supplies->form;
    if (!isfinite(value))
        return table->buffer ? SUMAC_OK : blame_expression(constants, chosen);
    if (table->buffer && constants->precision == SMC_SINGLE && fabs(value) > FLT_MAX)
        return SMC_FAIL(&form->context->error, SUMAC_ERROR_INPUT,
                        "%s: the parameters give the value %g, which is not finite in single "
                        "precision",
                        form->name, value);
    return SUMAC_OK;
}

static sumac_status compute_table(const smc_constants *constants, const smc_constant_table *table)
{
    const size_t parameter_count = constants->supplies->form->parameter_count;
    memset(table->values, 0, table->region_count * table->width * sizeof *table->values);
    for (size_t region = 0; region < table->region_count; region++) {
        if (!table->is_used[region])
            continue;
        const uint32_t *const chosen = table->chosen + region * parameter_count;
        double *const values = table->values + region * table->width;
        evaluate(constants, chosen, table->evaluator, values);
        for (size_t k = 0; k < table->width; k++)
            SMC_CHECK(check_value(constants, table, chosen, values[k]));
    }
    return SUMAC_OK;
}

static sumac_status add_table(smc_constants *constants, const smc_constant_request *request,
                              const smc_buffer *buffer)
{
    smc_error *const error = &constants->supplies->form->context->error;
    const size_t regions = request->region_count;
    const size_t choices = regions * constants->supplies->form->parameter_count;
    SMC_CHECK(SMC_RESERVE(error, constants->tables, constants->table_capacity,
                          constants->table_count + 1));
    smc_constant_table *const table = &constants->tables[constants->table_count++];
    *table = (smc_constant_table){
        .width = request->root_count, .region_count = request->region_count, .buffer = buffer};
    SMC_CHECK(smc_evaluator_create(request->graph, request->roots, table->width, &table->evaluator,
                                   error));
    SMC_CHECK(SMC_NEW(error, table->chosen, choices));
    SMC_CHECK(SMC_NEW(error, table->is_used, regions));
    SMC_CHECK(SMC_NEW(error, table->values, regions * table->width));
    memcpy(table->chosen, request->chosen, choices * sizeof *table->chosen);
    for (size_t region = 0; region < regions; region++)
        table->is_used[region] = !request->is_used || request->is_used[region];
    return compute_table(constants, table);
}

sumac_status smc_constants_watch(smc_constants *constants, const smc_constant_request *request)
{
    return request->root_count > 0 ? add_table(constants, request, NULL) : SUMAC_OK;
}

sumac_status smc_constants_tabulate(smc_constants *constants, const smc_constant_request *request,
                                    smc_buffer *buffer)
{
    if (request->root_count == 0)
        return SUMAC_OK;
    SMC_CHECK(add_table(constants, request, buffer));
    return smc_buffer_create_reals(constants->supplies->form->context, "the parameters",
                                   constants->precision,
                                   request->region_count * request->root_count,
                                   constants->tables[constants->table_count - 1].values, buffer);
}

static sumac_status write_table(const smc_constant_table *table, smc_precision precision)
{
    for (size_t k = 0; precision == SMC_SINGLE && k < table->region_count * table->width; k++) {
        const float rounded = (float)table->values[k];
        memcpy((char *)table->values + k * sizeof rounded, &rounded, sizeof rounded);
    }
    if (table->buffer->bytes <= SMALL_TABLE_BYTES)
        return smc_span_write_small(smc_whole(table->buffer), table->values);
    return smc_buffer_write(table->buffer, 0, table->buffer->bytes, table->values);
}

sumac_status smc_constants_update(smc_constants *constants)
{
    for (size_t k = 0; k < constants->table_count; k++)
        SMC_CHECK(compute_table(constants, &constants->tables[k]));
    for (size_t k = 0; k < constants->table_count; k++)
        if (constants->tables[k].buffer)
            SMC_CHECK(write_table(&constants->tables[k], constants->precision));
    return SUMAC_OK;
}
