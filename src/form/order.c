/* Sorts the symbols so that each follows those that it uses, by a depth-first search. */
#include "base/memory.h"
#include "base/text.h"
#include "form/parser.h"

enum { MAX_NAMES_IN_MESSAGE = 8 };

typedef enum progress { UNSEEN, ON_PATH, ORDERED } progress;

typedef struct visit {
    uint32_t symbol, next_step;
} visit;

typedef struct search {
    smc_syntax *syntax;
    progress *states; /* by symbol */
    visit *path;
    uint32_t depth, ordered_count;
} search;

/* `step` names a symbol that is on the path. */
static sumac_status refuse_cycle(const search *s, const smc_formula_step *step)
{
    const smc_symbol *const symbols = s->syntax->symbols;
    uint32_t first = 0;
    while (s->path[first].symbol != step->symbol)
        first++;
    smc_text cycle = {0};
    for (uint32_t i = first; i < s->depth && i - first <= MAX_NAMES_IN_MESSAGE; i++)
        smc_text_add(&cycle, "%s -> ",
                     i - first < MAX_NAMES_IN_MESSAGE ? symbols[s->path[i].symbol].name : "...");
    const char *const name = symbols[step->symbol].name;
    const sumac_status status = SMC_REFUSE(step->place, "'%s' is defined in terms of itself: %s%s",
                                           name, smc_text_string(&cycle), name);
    smc_text_release(&cycle);
    return status;
}

static void enter(search *s, uint32_t symbol)
{
    if (s->states[symbol] != UNSEEN)
        return;
    s->states[symbol] = ON_PATH;
    s->path[s->depth++] = (visit){symbol, s->syntax->symbols[symbol].formula.first};
}

static sumac_status order_from(search *s, uint32_t root)
{
    enter(s, root);
    while (s->depth > 0) {
        visit *const current = &s->path[s->depth - 1];
        if (current->next_step == s->syntax->symbols[current->symbol].formula.end) {
            s->states[current->symbol] = ORDERED;
            s->syntax->order[s->ordered_count++] = current->symbol;
            s->depth--;
            continue;
        }
        const smc_formula_step *const step = &s->syntax->steps[current->next_step++];
        if (step->kind != SMC_STEP_SYMBOL)
            continue;
        if (s->states[step->symbol] == ON_PATH)
            return refuse_cycle(s, step);
        enter(s, step->symbol);
    }
    return SUMAC_OK;
}

sumac_status smc_order_symbols(smc_syntax *syntax)
{
    sumac_status status = SUMAC_OK;
    smc_error *const error = syntax->script.error;
    search s = {.syntax = syntax};
    SMC_TRY(SMC_NEW(error, syntax->order, syntax->symbol_count));
    SMC_TRY(SMC_NEW(error, s.states, syntax->symbol_count));
    SMC_TRY(SMC_NEW(error, s.path, syntax->symbol_count));
    for (uint32_t i = 0; i < syntax->integral_count; i++) {
        const smc_formula *const formula = &syntax->integrals[i].formula;
        if (syntax->integrals[i].kind == SMC_FUNCTIONAL)
            continue;
        for (uint32_t at = formula->first; at < formula->end; at++)
            if (syntax->steps[at].kind == SMC_STEP_SYMBOL)
                SMC_TRY(order_from(&s, syntax->steps[at].symbol));
    }
    syntax->needed_count = s.ordered_count;
    for (uint32_t symbol = 0; symbol < syntax->symbol_count; symbol++)
        SMC_TRY(order_from(&s, symbol));
done:
    free(s.states);
    free(s.path);
    return status;
}
