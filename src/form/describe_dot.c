/* The graph of a form's names, in Graphviz's DOT. Nodes go by number, so that the user's text is
 * only ever a label. An arrow runs from a name to the formula that mentions it. */
#include "base/memory.h"
#include "form/describe.h"

#include <inttypes.h>
#include <string.h>

typedef struct drawing {
    const smc_syntax *syntax;
    smc_text *text;
    bool *is_drawn;    /* by symbol */
    size_t *last_head; /* by symbol: 1 + the node that its latest arrow points to */
} drawing;

/* A label gives a meaning to backslashes and to HTML's entities. */
static void add_label_text(smc_text *text, const char *at)
{
    while (*at) {
        const size_t length = smc_character_length(at);
        if (length == 0 || (unsigned char)*at < ' ')
            smc_text_add(text, "\xef\xbf\xbd");
        else if (*at == '&')
            smc_text_add(text, "&amp;");
        else
            smc_text_add(text, "%s%.*s", *at == '"' || *at == '\\' ? "\\" : "", (int)length, at);
        at += SMC_MAX(length, 1);
    }
}

static void add_count(smc_text *text, uint32_t operations)
{
    if (operations > 0)
        smc_text_add(text, "\\n%" PRIu32 " operation%s", operations, operations > 1 ? "s" : "");
}

static void draw_symbol(const drawing *job, smc_used_symbol use)
{
    static const struct {
        const char *before, *after, *look;
    } kinds[] = {
        [SMC_SYMBOL_FIELD] = {"field ", "", "style=filled, fillcolor=lightblue"},
        [SMC_SYMBOL_PARAMETER] = {"param ", "", "style=filled, fillcolor=lightyellow"},
        [SMC_SYMBOL_GROUP] = {"on ", "", "style=dashed"},
        [SMC_SYMBOL_DEFINITION] = {"", "", "shape=box"},
        [SMC_SYMBOL_FUNCTION] = {"", "()", "shape=box, style=rounded"},
    };
    const smc_symbol *const symbol = &job->syntax->symbols[use.symbol];
    job->is_drawn[use.symbol] = true;
    smc_text_add(job->text, "    n%" PRIu32 " [label=\"%s", use.symbol,
                 symbol->stated.declared.is_history ? "history " : kinds[symbol->kind].before);
    add_label_text(job->text, smc_symbol_label(symbol));
    smc_text_add(job->text, "%s", kinds[symbol->kind].after);
    add_count(job->text, use.operations);
    smc_text_add(job->text, "\", %s];\n", kinds[symbol->kind].look);
}

static void draw_arrow(const drawing *job, uint32_t symbol, size_t head)
{
    if (!job->is_drawn[symbol] || job->last_head[symbol] == head + 1)
        return;
    job->last_head[symbol] = head + 1;
    smc_text_add(job->text, "    n%" PRIu32 " -> n%zu;\n", symbol, head);
}

static void draw_mentions(const drawing *job, const smc_formula *formula, size_t head)
{
    for (uint32_t k = formula->first; k < formula->end; k++)
        if (job->syntax->steps[k].kind == SMC_STEP_SYMBOL)
            draw_arrow(job, job->syntax->steps[k].symbol, head);
}

static bool is_part_of(const smc_integral *integral, const smc_result *result)
{
    if (integral->kind != SMC_FUNCTIONAL)
        return !result->name;
    return result->kind == SMC_RESULT_FUNCTIONAL && strcmp(integral->name, result->name) == 0;
}

static void draw_result_node(const drawing *job, const smc_result *result, size_t node)
{
    smc_text_add(job->text, "    n%zu [label=\"%s%s", node, smc_result_word(result->kind),
                 result->name ? " " : "");
    add_label_text(job->text, result->name ? result->name : "");
    add_count(job->text, result->operations);
    smc_text_add(job->text, "%s\", shape=box, style=filled, fillcolor=lightgrey];\n",
                 result->operations > 0 ? " in all" : "");
}

static void draw_result(const drawing *job, const smc_result *result, size_t node)
{
    const smc_syntax *const syntax = job->syntax;
    draw_result_node(job, result, node);
    if (result->kind == SMC_RESULT_OUTPUT)
        draw_mentions(job, &syntax->outputs[result->index], node);
    if (result->kind == SMC_RESULT_UPDATE)
        draw_mentions(job, &syntax->updates[result->index].formula, node);
    for (uint32_t k = 0; k < syntax->integral_count; k++) {
        const smc_integral *const integral = &syntax->integrals[k];
        if (!is_part_of(integral, result))
            continue;
        draw_mentions(job, &integral->formula, node);
        if (integral->has_group)
            draw_arrow(job, integral->group, node);
    }
}

/* Among all results, the Jacobian is drawn as what the residual gives. */
static void draw_all_results(const drawing *job, const smc_description *description)
{
    const size_t first = job->syntax->symbol_count;
    for (size_t k = 0; k < description->result_count; k++) {
        if (description->results[k].kind == SMC_RESULT_JACOBIAN) {
            draw_result_node(job, &description->results[k], first + k);
            smc_text_add(job->text, "    n%zu -> n%zu [style=dashed];\n", first, first + k);
        } else {
            draw_result(job, &description->results[k], first + k);
        }
    }
}

sumac_status smc_write_dot(const smc_description *description, const smc_result *only,
                           smc_text *text)
{
    sumac_status status = SUMAC_OK;
    const smc_syntax *const syntax = description->form->syntax;
    drawing job = {.syntax = syntax, .text = text};
    SMC_TRY(SMC_NEW(description->error, job.is_drawn, syntax->symbol_count));
    SMC_TRY(SMC_NEW(description->error, job.last_head, syntax->symbol_count));
    smc_text_add(text, "digraph form {\n    labelloc=t;\n    label=\"");
    add_label_text(text, description->form->name);
    smc_text_add(text, ", in %" PRIu32 "D\";\n", description->frame.dimension);
    for (uint32_t k = 0; k < (only ? only->use_count : syntax->symbol_count); k++)
        draw_symbol(&job, only ? only->uses[k] : (smc_used_symbol){.symbol = k});
    for (uint32_t k = 0; k < syntax->symbol_count; k++)
        if (job.is_drawn[k])
            draw_mentions(&job, &syntax->symbols[k].formula, k);
    if (only)
        draw_result(&job, only, syntax->symbol_count);
    else
        draw_all_results(&job, description);
    smc_text_add(text, "}\n");
done:
    free(job.is_drawn);
    free(job.last_head);
    return status;
}
