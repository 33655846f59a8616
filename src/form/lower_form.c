/* From a form's names to their values, and the order of the lowering. */
#include "base/memory.h"
#include "form/lowering.h"
#include "form/transform.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Under axisymmetry the mesh has two dimensions, and the form's tensors three. */
static sumac_status check_frame(const smc_syntax *syntax, smc_frame frame)
{
    const bool states_axisymmetry = syntax->axisymmetry.script != NULL;
    const smc_place top = {&syntax->script, 1, 1};
    const smc_place place = states_axisymmetry ? syntax->axisymmetry : top;
    const smc_stated_number only = syntax->dimension;
    if (frame.is_axisymmetric && frame.dimension != 2)
        return SMC_REFUSE(place, "axisymmetry needs a mesh in 2D, not in %" PRIu32 "D",
                          frame.dimension);
    if (!only.place.script || only.value == smc_tensor_dimension(frame) ||
        (states_axisymmetry && only.value == 2))
        return SUMAC_OK;
    if (frame.is_axisymmetric)
        return SMC_REFUSE(only.place,
                          "this form is for %" PRIu32 "D only, and an axisymmetric body is in 3D",
                          only.value);
    return SMC_REFUSE(only.place,
                      "this form is for %" PRIu32 "D only, and cannot be used in %" PRIu32 "D",
                      only.value, frame.dimension);
}

static sumac_status check_extent(const smc_symbol *symbol, smc_frame frame)
{
    const smc_declaration *const declared = &symbol->stated.declared;
    if (smc_declared_size(declared, frame.dimension) == 0)
        return SMC_REFUSE(
            symbol->place, "in %" PRIu32 "D, the size of '%s' is not a whole number from 1 to %d",
            frame.dimension, symbol->name,
            symbol->kind == SMC_SYMBOL_FIELD ? (int)SMC_MAX_FIELD_COMPONENTS : (int)SMC_MAX_EXTENT);
    if (frame.is_axisymmetric && declared->has_extent &&
        declared->extents[1] != declared->extents[2])
        return SMC_REFUSE(symbol->place,
                          "under axisymmetry, the size of '%s' cannot be arithmetic on dim; write "
                          "a number",
                          symbol->name);
    return SUMAC_OK;
}

/* The stored components, with a third of 0 under axisymmetry. */
static smc_tensor declared_tensor(const smc_lowerer *l, const smc_declaration *declared,
                                  const smc_expr *components)
{
    const smc_frame frame = l->interpreter.frame;
    smc_tensor stored = {.shape = smc_declared_shape(declared, frame.dimension)};
    memcpy(stored.entries, components, smc_shape_size(stored.shape) * sizeof *components);
    return smc_tensor_resize(&stored, smc_declared_shape(declared, smc_tensor_dimension(frame)));
}

static smc_tensor field_tensor(const smc_lowerer *l, uint32_t field, smc_leaf leaf)
{
    const uint32_t *const first = &l->lowered->first_components[field];
    smc_expr components[SMC_MAX_FIELD_COMPONENTS] = {SMC_ZERO};
    for (uint32_t i = first[0]; i < first[1]; i++)
        components[i - first[0]] = smc_leaf_of(l->graph, leaf, SMC_SLOTS * i);
    return declared_tensor(l, &l->form->fields[field].declared, components);
}

static sumac_status number_components(smc_lowerer *l)
{
    const smc_frame frame = l->interpreter.frame;
    smc_lowered_form *const lowered = l->lowered;
    for (uint32_t i = 0; i < l->syntax->symbol_count; i++) {
        const smc_symbol *const symbol = &l->syntax->symbols[i];
        SMC_CHECK(check_extent(symbol, frame));
        if (symbol->kind != SMC_SYMBOL_FIELD)
            continue;
        lowered->components += smc_declared_size(&symbol->stated.declared, frame.dimension);
        if (lowered->components > SMC_MAX_FORM_COMPONENTS)
            return SMC_REFUSE(symbol->place, "with '%s', the fields have more than %d components",
                              symbol->name, SMC_MAX_FORM_COMPONENTS);
        lowered->first_components[++lowered->field_count] = lowered->components;
        l->test_functions[symbol->number] = field_tensor(l, symbol->number, SMC_LEAF_TEST);
    }
    return SUMAC_OK;
}

static sumac_status lower_symbol(smc_lowerer *l, uint32_t index, const smc_value *parameters)
{
    const smc_symbol *const symbol = &l->syntax->symbols[index];
    const smc_declaration *const declared = &symbol->stated.declared;
    smc_operand *const value = &l->symbols[index];
    l->graph->origin = smc_origin_of_symbol(index);
    if (symbol->kind == SMC_SYMBOL_DEFINITION) {
        SMC_CHECK(smc_interpret(&l->interpreter, &symbol->formula, value));
    } else if (symbol->kind == SMC_SYMBOL_FIELD) {
        value->traits = SMC_IS_FIELD | SMC_USING(FIELD) | SMC_USING(UNSIDED);
        value->field = symbol->number;
        value->tensor = field_tensor(l, symbol->number, SMC_LEAF_FIELD);
    } else if (symbol->kind != SMC_SYMBOL_FUNCTION) {
        value->traits = SMC_USING(PARAMETER) | (declared->is_history ? SMC_USING(HISTORY) : 0);
        value->tensor = declared_tensor(l, declared, parameters[symbol->number].components);
        if (l->interpreter.is_interior)
            smc_combine_sides(l->graph, symbol->kind == SMC_SYMBOL_GROUP ? smc_and : smc_mean,
                              &value->tensor);
    }
    smc_interpreter_tag(&l->interpreter, index, &value->tensor);
    if (symbol->is_varied)
        smc_interpreter_vary(&l->interpreter, value);
    l->graph->origin = 0;
    return smc_interpreter_check_limits(&l->interpreter, symbol->place);
}

/* Of the interior facets' values, keeps only those that the cells do not have. */
static sumac_status keep_symbols(const smc_lowerer *l)
{
    const smc_syntax *const syntax = l->syntax;
    smc_expr *entries = NULL;
    size_t count = 0;
    for (uint32_t i = 0; i < syntax->symbol_count; i++)
        count += smc_shape_size(l->symbols[i].tensor.shape);
    SMC_CHECK(SMC_NEW(syntax->script.error, entries, count));
    for (size_t i = 0, at = 0; i < syntax->symbol_count; i++)
        for (uint32_t k = 0; k < smc_shape_size(l->symbols[i].tensor.shape); k++)
            entries[at++] = l->symbols[i].tensor.entries[k];
    smc_interpreter_settle(&l->interpreter, entries, count);
    for (size_t i = 0, at = 0; i < syntax->symbol_count; i++) {
        const smc_tensor_shape shape = l->symbols[i].tensor.shape;
        smc_tensor *const kept = &l->lowered->symbols[i];
        if (!l->interpreter.is_interior || smc_uses(&l->symbols[i], SMC_USE_SIDES)) {
            kept->shape = shape;
            memcpy(kept->entries, entries + at, smc_shape_size(shape) * sizeof *entries);
        }
        at += smc_shape_size(shape);
    }
    free(entries);
    return SUMAC_OK;
}

static sumac_status lower_symbols(smc_lowerer *l, const smc_value *parameters, bool is_interior)
{
    l->interpreter.is_interior = is_interior;
    for (uint32_t i = 0; i < l->syntax->symbol_count; i++)
        SMC_CHECK(lower_symbol(l, l->syntax->order[i], parameters));
    return keep_symbols(l);
}

/* Lists the entries of the residual's definitions that could be the source of a NaN or an
 * infinity. */
static sumac_status list_named(const smc_lowerer *l)
{
    smc_lowered_form *const lowered = l->lowered;
    size_t capacity = 0;
    for (uint32_t i = 0; i < l->syntax->needed_count; i++) {
        const uint32_t index = l->syntax->order[i];
        const smc_symbol *const symbol = &l->syntax->symbols[index];
        if (symbol->kind != SMC_SYMBOL_DEFINITION ||
            (l->symbols[index].traits & (SMC_USING(TEST) | SMC_USING(SIDES))))
            continue;
        for (uint32_t k = 0; k < smc_shape_size(lowered->symbols[index].shape); k++) {
            const smc_expr entry = lowered->symbols[index].entries[k];
            if (smc_is_constant(l->graph, entry) && isfinite(l->graph->nodes[entry].value))
                continue;
            SMC_CHECK(SMC_RESERVE(l->syntax->script.error, lowered->named, capacity,
                                  lowered->named_count + 1));
            lowered->named[lowered->named_count++] = (smc_named_value){
                symbol->name, symbol->place.script->file, symbol->place.line, entry};
        }
    }
    return SUMAC_OK;
}

static void mark_roots(uint8_t *marks, const smc_expr *roots, size_t count)
{
    for (size_t i = 0; i < count; i++)
        marks[roots[i]] = 1;
}

static sumac_status find_highest_rate(const smc_lowerer *l)
{
    const smc_graph *const graph = l->graph;
    smc_lowered_form *const lowered = l->lowered;
    uint8_t *marks = NULL;
    SMC_CHECK(SMC_NEW(l->syntax->script.error, marks, graph->count));
    for (size_t i = 0; i < lowered->integrand_count; i++)
        mark_roots(marks, lowered->integrands[i].factors, SMC_TEST_SLOTS);
    for (size_t i = 0; i < lowered->functional_count; i++)
        mark_roots(marks, lowered->functionals[i].value.entries,
                   smc_shape_size(lowered->functionals[i].value.shape));
    for (size_t i = 0; i < lowered->update_count; i++)
        mark_roots(marks, lowered->updates[i].value.components, SMC_MAX_COMPONENTS);
    smc_graph_mark(graph, NULL, 0, marks);
    for (smc_expr expr = 0; expr < graph->count; expr++) {
        const smc_node *const node = &graph->nodes[expr];
        if (marks[expr] && node->operation == SMC_OP_LEAF && node->leaf == SMC_LEAF_FIELD)
            lowered->highest_rate = SMC_MAX(lowered->highest_rate, smc_rate_of(node->index));
    }
    free(marks);
    return SUMAC_OK;
}

static sumac_status allocate(smc_lowerer *l)
{
    const smc_syntax *const syntax = l->syntax;
    smc_error *const error = syntax->script.error;
    smc_lowered_form *const lowered = l->lowered;
    for (uint32_t i = 0; i < syntax->integral_count; i++)
        lowered->functional_count += syntax->integrals[i].kind == SMC_FUNCTIONAL;
    lowered->integrand_count = syntax->integral_count - lowered->functional_count;
    SMC_CHECK(SMC_NEW(error, l->symbols, syntax->symbol_count));
    SMC_CHECK(SMC_NEW(error, lowered->symbols, syntax->symbol_count));
    SMC_CHECK(SMC_NEW(error, lowered->integrands, lowered->integrand_count));
    SMC_CHECK(SMC_NEW(error, lowered->functionals, lowered->functional_count));
    SMC_CHECK(SMC_NEW(error, lowered->updates, syntax->update_count));
    return SMC_NEW(error, lowered->outputs, syntax->output_count);
}

static bool has_interior(const smc_syntax *syntax)
{
    for (uint32_t i = 0; i < syntax->integral_count; i++)
        if (syntax->integrals[i].domain == SMC_INTERIOR)
            return true;
    return false;
}

/* Names are lowered again for the interior facets, where a parameter is the mean of two. */
static sumac_status lower_all(smc_lowerer *l, const smc_value *parameters)
{
    SMC_CHECK(number_components(l));
    SMC_CHECK(lower_symbols(l, parameters, false));
    SMC_CHECK(list_named(l));
    SMC_CHECK(smc_lower_integrals(l, false));
    SMC_CHECK(smc_lower_updates(l));
    SMC_CHECK(smc_lower_outputs(l));
    if (has_interior(l->syntax)) {
        SMC_CHECK(lower_symbols(l, parameters, true));
        SMC_CHECK(smc_lower_integrals(l, true));
    }
    SMC_CHECK(smc_graph_status(l->graph, l->syntax->script.error));
    return find_highest_rate(l);
}

sumac_status smc_form_lower(const sumac_form *form, smc_frame frame, const smc_value *parameters,
                            smc_graph *graph, smc_lowered_form *lowered)
{
    sumac_status status = SUMAC_OK;
    smc_lowerer l = {.form = form, .syntax = form->syntax, .graph = graph, .lowered = lowered};
    frame.is_axisymmetric |= form->is_axisymmetric;
    *lowered = (smc_lowered_form){.is_axisymmetric = frame.is_axisymmetric};
    SMC_TRY(smc_interpreter_start(&l.interpreter, l.syntax, frame, graph));
    SMC_TRY(check_frame(l.syntax, frame));
    SMC_TRY(allocate(&l));
    l.interpreter.symbols = l.symbols;
    l.interpreter.test_functions = l.test_functions;
    SMC_TRY(lower_all(&l, parameters));
done:
    if (status != SUMAC_OK)
        smc_lowered_form_release(lowered);
    smc_interpreter_release(&l.interpreter);
    free(l.symbols);
    return status;
}

void smc_lowered_form_release(smc_lowered_form *lowered)
{
    free(lowered->symbols);
    free(lowered->integrands);
    free(lowered->named);
    free(lowered->outputs);
    free(lowered->functionals);
    free(lowered->updates);
    *lowered = (smc_lowered_form){0};
}
