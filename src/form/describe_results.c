/* The names that each result of a form needs, and the operations that each of them adds. The tagged
 * expansion tells the first, and the origins of the plain one's nodes the second. */
#include "base/memory.h"
#include "form/describe.h"
#include "form/interpreter.h"
#include "form/transform.h"

#include <string.h>

/* A long chain of outputs has quadratically many. sumac_form(3) states it. */
enum { MAX_USES = 1000000 };

const char *smc_result_word(smc_result_kind kind)
{
    static const char *const words[] = {"residual", "jacobian", "output", "functional", "update"};
    return words[kind];
}

const char *smc_symbol_word(const smc_symbol *symbol)
{
    static const char *const words[] = {[SMC_SYMBOL_FIELD] = "field",
                                        [SMC_SYMBOL_PARAMETER] = "parameter",
                                        [SMC_SYMBOL_GROUP] = "group",
                                        [SMC_SYMBOL_DEFINITION] = "expression",
                                        [SMC_SYMBOL_FUNCTION] = "function"};
    return symbol->stated.declared.is_history ? "history" : words[symbol->kind];
}

static void mark(uint8_t *marks, const smc_expr *roots, size_t count)
{
    for (size_t k = 0; k < count; k++)
        marks[roots[k]] = 1;
}

static void mark_terms(uint8_t *marks, const smc_rule_terms *terms)
{
    for (size_t t = 0; t < terms->count; t++)
        for (size_t k = 0; k < terms->terms[t].coupling_count; k++)
            marks[terms->terms[t].couplings[k].value] = 1;
}

static void mark_roots(const smc_expansion *expansion, const smc_result *result, uint8_t *marks)
{
    const smc_lowered_form *const form = &expansion->form;
    const uint32_t size = smc_shape_size(result->shape);
    memset(marks, 0, expansion->graph->count);
    switch (result->kind) {
    case SMC_RESULT_RESIDUAL:
        for (size_t k = 0; k < form->integrand_count; k++)
            mark(marks, form->integrands[k].factors, SMC_TEST_SLOTS);
        break;
    case SMC_RESULT_JACOBIAN:
        for (smc_domain domain = SMC_CELLS; domain < SMC_DOMAINS; domain++)
            mark_terms(marks, &expansion->jacobians[domain]);
        break;
    case SMC_RESULT_OUTPUT:
        mark(marks, form->outputs[result->index].value.entries, size);
        break;
    case SMC_RESULT_FUNCTIONAL:
        for (size_t k = result->index; k < form->functional_count; k++)
            if (strcmp(form->functionals[k].name, result->name) == 0)
                mark(marks, form->functionals[k].value.entries, size);
        break;
    case SMC_RESULT_UPDATE:
        mark(marks, form->updates[result->index].value.components, size);
        break;
    }
}

/* Room to study one result. */
typedef struct tally {
    uint8_t *marks;   /* by node */
    uint32_t *payers; /* by node: the origin that it is charged to */
    bool *is_used;    /* by origin */
    uint32_t *counts; /* by origin */
} tally;

static void find_uses(const smc_expansion *tagged, const smc_result *result, const tally *room)
{
    const smc_graph *const graph = tagged->graph;
    mark_roots(tagged, result, room->marks);
    smc_graph_mark(graph, NULL, 0, room->marks);
    for (smc_expr expr = 0; expr < graph->count; expr++) {
        const smc_node *const node = &graph->nodes[expr];
        if (room->marks[expr] && node->operation == SMC_OP_LEAF && node->leaf == SMC_LEAF_TABLE)
            room->is_used[smc_origin_of_symbol(smc_unmarked(node->index))] = true;
    }
}

/* A node that was first made for a name that the result does not use is charged as its user is. */
static void count_operations(const smc_expansion *plain, smc_result *result, const tally *room)
{
    const smc_graph *const graph = plain->graph;
    mark_roots(plain, result, room->marks);
    memset(room->payers, 0, graph->count * sizeof *room->payers);
    for (smc_expr expr = graph->count; expr-- > 0;) {
        const smc_node *const node = &graph->nodes[expr];
        const uint32_t operand_count = smc_operand_count(node->operation);
        if (!room->marks[expr] || operand_count == 0)
            continue;
        const uint32_t payer = room->is_used[node->origin] ? node->origin : room->payers[expr];
        room->counts[payer]++;
        result->operations++;
        for (uint32_t k = 0; k < operand_count; k++) {
            room->marks[node->operands[k]] = 1;
            room->payers[node->operands[k]] = payer;
        }
    }
    result->own_operations = room->counts[0];
}

static sumac_status study_result(const smc_description *description, smc_result *result,
                                 const tally *room)
{
    const smc_syntax *const syntax = description->form->syntax;
    const size_t origins = smc_origin_of_symbol(syntax->symbol_count);
    memset(room->is_used, 0, origins * sizeof *room->is_used);
    memset(room->counts, 0, origins * sizeof *room->counts);
    find_uses(&description->tagged, result, room);
    count_operations(&description->plain, result, room);
    for (uint32_t k = 0; k < syntax->symbol_count; k++) {
        const uint32_t symbol = syntax->order[k], origin = smc_origin_of_symbol(symbol);
        if (!room->is_used[origin])
            continue;
        SMC_CHECK(SMC_RESERVE(description->error, result->uses, result->use_capacity,
                              result->use_count + 1));
        result->uses[result->use_count++] = (smc_used_symbol){symbol, room->counts[origin]};
    }
    return SUMAC_OK;
}

static void add_result(smc_description *description, smc_result_kind kind, const char *name,
                       size_t index, smc_tensor_shape shape)
{
    description->results[description->result_count++] =
        (smc_result){.kind = kind, .name = name, .index = index, .shape = shape};
}

static sumac_status list_results(smc_description *description)
{
    const smc_lowered_form *const form = &description->plain.form;
    SMC_CHECK(SMC_NEW(description->error, description->results,
                      2 + form->output_count + form->functional_count + form->update_count));
    add_result(description, SMC_RESULT_RESIDUAL, NULL, 0, (smc_tensor_shape){0});
    add_result(description, SMC_RESULT_JACOBIAN, NULL, 0, (smc_tensor_shape){0});
    for (size_t k = 0; k < form->output_count; k++)
        add_result(description, SMC_RESULT_OUTPUT, form->outputs[k].name, k,
                   form->outputs[k].value.shape);
    for (size_t k = 0; k < form->functional_count; k++) {
        const smc_functional *const own = &form->functionals[k];
        size_t first = 0;
        while (strcmp(form->functionals[first].name, own->name) != 0)
            first++;
        if (first == k)
            add_result(description, SMC_RESULT_FUNCTIONAL, own->name, k, own->value.shape);
    }
    for (size_t k = 0; k < form->update_count; k++) {
        const smc_declaration *const history =
            &description->form->parameters[form->updates[k].parameter];
        add_result(description, SMC_RESULT_UPDATE, history->name, k,
                   smc_declared_shape(history, description->frame.dimension));
    }
    return SUMAC_OK;
}

sumac_status smc_describe_results(smc_description *description)
{
    sumac_status status = SUMAC_OK;
    smc_error *const error = description->error;
    const size_t origins = smc_origin_of_symbol(description->form->syntax->symbol_count);
    const uint32_t nodes =
        SMC_MAX(description->plain.graph->count, description->tagged.graph->count);
    tally room = {0};
    SMC_TRY(list_results(description));
    SMC_TRY(SMC_NEW(error, room.marks, nodes));
    SMC_TRY(SMC_NEW(error, room.payers, nodes));
    SMC_TRY(SMC_NEW(error, room.is_used, origins));
    SMC_TRY(SMC_NEW(error, room.counts, origins));
    for (size_t k = 0, uses = 0; k < description->result_count; k++) {
        SMC_TRY(study_result(description, &description->results[k], &room));
        uses += description->results[k].use_count;
        if (uses > MAX_USES)
            SMC_TRY(SMC_FAIL(error, SUMAC_ERROR_UNSUPPORTED,
                             "%s: the form is correct, but its results have more than %d uses of "
                             "names to list",
                             description->form->name, MAX_USES));
    }
done:
    free(room.marks);
    free(room.payers);
    free(room.is_used);
    free(room.counts);
    return status;
}
