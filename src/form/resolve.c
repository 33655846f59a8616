/* Binds each name to a symbol or else to a built-in. Values and functions have separate names, so
 * that `div = div(u)` means what it says. */
#include "base/memory.h"
#include "form/builtins.h"
#include "form/parser.h"

#include <inttypes.h>
#include <string.h>

typedef struct entry {
    smc_excerpt name;
    bool is_function;
    uint32_t symbol;
} entry;

typedef struct resolver {
    smc_syntax *syntax;
    entry *entries; /* sorted by name and kind, then by symbol */
    uint32_t count;
} resolver;

static int compare_names(const void *a, const void *b)
{
    const entry *const left = a, *const right = b;
    if (left->name.length != right->name.length)
        return left->name.length - right->name.length;
    const int order = memcmp(left->name.text, right->name.text, (size_t)left->name.length);
    return order ? order : left->is_function - right->is_function;
}

static int compare_entries(const void *a, const void *b)
{
    const entry *const left = a, *const right = b;
    const int order = compare_names(a, b);
    return order ? order : (left->symbol > right->symbol) - (left->symbol < right->symbol);
}

static const entry *find_symbol(const resolver *r, smc_excerpt name, bool is_function)
{
    const entry key = {.name = name, .is_function = is_function};
    return bsearch(&key, r->entries, r->count, sizeof *r->entries, compare_names);
}

static sumac_status index_symbols(resolver *r)
{
    const smc_syntax *const syntax = r->syntax;
    for (uint32_t i = 0; i < syntax->symbol_count; i++) {
        const smc_symbol *const symbol = &syntax->symbols[i];
        if (symbol->kind != SMC_SYMBOL_GROUP && !smc_gives_way(syntax, symbol))
            r->entries[r->count++] = (entry){
                {symbol->name, (int)strlen(symbol->name)}, symbol->kind == SMC_SYMBOL_FUNCTION, i};
    }
    qsort(r->entries, r->count, sizeof *r->entries, compare_entries);
    for (uint32_t i = 1; i < r->count; i++) {
        const smc_symbol *const first = &syntax->symbols[r->entries[i - 1].symbol];
        const smc_symbol *const second = &syntax->symbols[r->entries[i].symbol];
        if (compare_names(&r->entries[i - 1], &r->entries[i]) == 0)
            return SMC_REFUSE(second->place, "'%s' is already defined on %s", first->name,
                              smc_name_line(first->place, second->place).text);
    }
    return SUMAC_OK;
}

static sumac_status refuse_unbound(const resolver *r, const smc_formula_step *step)
{
    const bool is_call = step->kind == SMC_STEP_CALL;
    if (find_symbol(r, step->name, !is_call) ||
        smc_find_builtin(is_call ? smc_values : smc_functions, step->name))
        return SMC_REFUSE(step->place, "'%.*s' is %s", step->name.length, step->name.text,
                          is_call ? "not a function; to multiply, write '*' before the bracket"
                                  : "a function; put its arguments in round brackets");
    smc_report_unknown(r->syntax, step);
    return SUMAC_ERROR_INPUT;
}

static sumac_status check_count(const smc_formula_step *step, uint32_t least, uint32_t most)
{
    if (step->count >= least && step->count <= most)
        return SUMAC_OK;
    const uint32_t bound = step->count < least ? least : most;
    return SMC_REFUSE(step->place, "%.*s takes %s%" PRIu32 " argument%s, not %" PRIu32,
                      step->name.length, step->name.text,
                      least == most    ? ""
                      : bound == least ? "at least "
                                       : "at most ",
                      bound, bound == 1 ? "" : "s", step->count);
}

/* `step` is the last of what something is differentiated by. */
static sumac_status vary(smc_syntax *syntax, const smc_formula_step *step)
{
    if (step->kind == SMC_STEP_ARGUMENT)
        syntax->arguments[step->argument].is_varied = true;
    else if (step->kind == SMC_STEP_SYMBOL && step->count == 0)
        syntax->symbols[step->symbol].is_varied = true;
    else if (step->kind == SMC_STEP_BUILTIN && step->count == 0)
        return SMC_REFUSE(step->start, "'diff' needs one of the form's own names here; grad and dt "
                                       "differentiate by position and time");
    else
        return SMC_REFUSE(step->start,
                          "'diff' needs a name here; give this expression one, and write what is "
                          "differentiated in terms of it");
    return SUMAC_OK;
}

static sumac_status resolve(const resolver *r, smc_formula_step *step)
{
    const bool is_call = step->kind == SMC_STEP_CALL;
    const entry *const found = find_symbol(r, step->name, is_call);
    if (found) {
        const uint32_t count = r->syntax->symbols[found->symbol].argument_count;
        step->kind = SMC_STEP_SYMBOL;
        step->symbol = found->symbol;
        return check_count(step, count, count);
    }
    const smc_builtin *const builtin =
        smc_find_builtin(is_call ? smc_functions : smc_values, step->name);
    if (!builtin)
        return refuse_unbound(r, step);
    step->kind = SMC_STEP_BUILTIN;
    step->builtin = builtin;
    SMC_CHECK(check_count(step, builtin->argument_count,
                          builtin->argument_count + builtin->optional_count));
    return builtin->lower == smc_lower_diff ? vary(r->syntax, step - 1) : SUMAC_OK;
}

static sumac_status check_defaults(const smc_syntax *syntax)
{
    for (uint32_t i = 0; i < syntax->symbol_count; i++) {
        const smc_symbol *const symbol = &syntax->symbols[i];
        if (symbol->kind != SMC_SYMBOL_PARAMETER)
            continue;
        for (uint32_t at = symbol->formula.first; at < symbol->formula.end; at++) {
            const smc_formula_step *const step = &syntax->steps[at];
            if (step->kind == SMC_STEP_SYMBOL)
                return SMC_REFUSE(
                    step->place,
                    "the default of '%s' may depend on position and time alone, not on '%s'",
                    symbol->name, syntax->symbols[step->symbol].name);
        }
    }
    return SUMAC_OK;
}

/* The name in the first update of a symbol, or NULL. */
static const smc_formula_step *find_update(const smc_syntax *syntax, uint32_t symbol)
{
    for (uint32_t i = 0; i < syntax->update_count; i++)
        if (syntax->steps[syntax->updates[i].history.first].symbol == symbol)
            return &syntax->steps[syntax->updates[i].history.first];
    return NULL;
}

/* Each history has one. */
static sumac_status check_updates(const smc_syntax *syntax)
{
    for (uint32_t i = 0; i < syntax->update_count; i++) {
        const smc_formula_step *const name = &syntax->steps[syntax->updates[i].history.first];
        if (name->kind != SMC_STEP_SYMBOL ||
            !syntax->symbols[name->symbol].stated.declared.is_history)
            return SMC_REFUSE(name->place, "'%.*s' is not a history, and so has no update",
                              name->name.length, name->name.text);
        const smc_formula_step *const first = find_update(syntax, name->symbol);
        if (first && first != name)
            return SMC_REFUSE(name->place, "'%.*s' is already updated on %s", name->name.length,
                              name->name.text, smc_name_line(first->place, name->place).text);
    }
    for (uint32_t i = 0; i < syntax->symbol_count; i++) {
        const smc_symbol *const symbol = &syntax->symbols[i];
        if (symbol->stated.declared.is_history && !find_update(syntax, i))
            return SMC_REFUSE(symbol->place, "the history '%s' needs a statement 'update %s = ...'",
                              symbol->name, symbol->name);
    }
    return SUMAC_OK;
}

sumac_status smc_resolve_names(smc_syntax *syntax)
{
    sumac_status status = SUMAC_OK;
    resolver r = {.syntax = syntax};
    SMC_TRY(SMC_NEW(syntax->script.error, r.entries, syntax->symbol_count));
    SMC_TRY(index_symbols(&r));
    smc_drop_stock_outputs(syntax);
    for (uint32_t i = 0; i < syntax->step_count; i++)
        if (syntax->steps[i].kind == SMC_STEP_NAME || syntax->steps[i].kind == SMC_STEP_CALL)
            SMC_TRY(resolve(&r, &syntax->steps[i]));
    SMC_TRY(check_defaults(syntax));
    SMC_TRY(check_updates(syntax));
done:
    free(r.entries);
    return status;
}
