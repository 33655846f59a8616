/* Binds each name to a symbol or else to a built-in. Values and functions have separate names, so
 * that `div = div(u)` means what it says. */
#include "base/memory.h"
#include "form/builtins.h"
#include "form/syntax.h"

#include <inttypes.h>
#include <string.h>

typedef struct entry {
    const char *name;
    uint32_t symbol;
} entry;

typedef struct resolver {
    smc_syntax *syntax;
    entry *entries; /* sorted by name, then by symbol */
} resolver;

static int compare_entries(const void *a, const void *b)
{
    const entry *const left = a, *const right = b;
    const int order = strcmp(left->name, right->name);
    return order ? order : (left->symbol > right->symbol) - (left->symbol < right->symbol);
}

static int compare_span_to_entry(const void *key, const void *element)
{
    const smc_excerpt *const span = key;
    const char *const name = ((const entry *)element)->name;
    const int order = strncmp(span->text, name, (size_t)span->length);
    return order ? order : -(name[span->length] != '\0');
}

static const entry *find_symbol(const resolver *r, smc_excerpt name)
{
    return bsearch(&name, r->entries, r->syntax->symbol_count, sizeof *r->entries,
                   compare_span_to_entry);
}

static sumac_status index_symbols(const resolver *r)
{
    const smc_syntax *const syntax = r->syntax;
    for (uint32_t i = 0; i < syntax->symbol_count; i++)
        r->entries[i] = (entry){syntax->symbols[i].name, i};
    qsort(r->entries, syntax->symbol_count, sizeof *r->entries, compare_entries);
    for (uint32_t i = 1; i < syntax->symbol_count; i++) {
        const smc_symbol *const first = &syntax->symbols[r->entries[i - 1].symbol];
        const smc_symbol *const second = &syntax->symbols[r->entries[i].symbol];
        if (strcmp(first->name, second->name) == 0)
            return SMC_REFUSE(&syntax->script, second->place,
                              "'%s' is already defined on line %" PRIu32, first->name,
                              first->place.line);
    }
    return SUMAC_OK;
}

static bool differ_in_more_than_case(char a, char b)
{
    return (a | ('a' - 'A')) != (b | ('a' - 'A'));
}

/* The insertions, deletions, changes and swaps of neighbours between two names, ignoring case. */
static int edit_distance(smc_excerpt a, const char *b)
{
    const int b_length = (int)strlen(b);
    int rows[3][SMC_MAX_NAME_LENGTH + 1] = {{0}};
    for (int j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (int i = 1; i <= a.length; i++) {
        int *const row = rows[i % 3];
        const int *const above = rows[(i + 2) % 3], *const two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (int j = 1; j <= b_length; j++) {
            const int change = above[j - 1] + differ_in_more_than_case(a.text[i - 1], b[j - 1]);
            const int gap = SMC_MIN(above[j], row[j - 1]) + 1;
            row[j] = SMC_MIN(change, gap);
            if (i > 1 && j > 1 && a.text[i - 1] == b[j - 2] && a.text[i - 2] == b[j - 1])
                row[j] = SMC_MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a.length % 3][b_length];
}

typedef struct suggestion {
    const char *name;
    int distance;
} suggestion;

static void consider(suggestion *best, smc_excerpt unknown, const char *name)
{
    const int distance = edit_distance(unknown, name);
    if (distance < best->distance)
        *best = (suggestion){name, distance};
}

/* What users bring from textbooks and other form languages. */
static const struct {
    const char *name;
    bool is_call;
    const char *advice;
} habits[] = {
    {"ln", true, "did you mean 'log'?"},
    {"Identity", true, "the identity matrix is 'I'"},
    {"conditional", true, "did you mean 'if'?"},
    {"dx", false, "leave it out, since an integral is over the cells unless it says 'boundary'"},
    {"ds", false, "leave it out, and start the integral with 'boundary'"},
    {"n", false, "the outward normal is 'normal'"},
};

static sumac_status refuse_unknown(const smc_syntax *syntax, const smc_formula_step *step)
{
    const smc_excerpt name = step->name;
    const bool is_call = step->kind == SMC_STEP_CALL;
    suggestion best = {NULL, name.length / 3 + 1};
    for (uint32_t i = 0; !is_call && i < syntax->symbol_count; i++)
        consider(&best, name, syntax->symbols[i].name);
    for (const smc_builtin *b = is_call ? smc_functions : smc_values; b->name; b++)
        consider(&best, name, b->name);
    const char *const kind = is_call ? "function" : "name";
    for (size_t i = 0; i < SMC_LENGTH(habits); i++)
        if (habits[i].is_call == is_call && smc_excerpt_is(name, habits[i].name) &&
            (is_call || syntax->script.file))
            return SMC_REFUSE(&syntax->script, step->place, "unknown %s '%s'; %s", kind,
                              habits[i].name, habits[i].advice);
    if (best.name)
        return SMC_REFUSE(&syntax->script, step->place, "unknown %s '%.*s'; did you mean '%s'?",
                          kind, name.length, name.text, best.name);
    return SMC_REFUSE(
        &syntax->script, step->place, "unknown %s '%.*s'%s", kind, name.length, name.text,
        is_call || syntax->script.file ? "" : "; an expression may use x, y, z and pi");
}

static sumac_status resolve_name(const resolver *r, smc_formula_step *step)
{
    const entry *const found = find_symbol(r, step->name);
    const smc_builtin *const builtin = smc_find_builtin(smc_values, step->name);
    if (found) {
        step->kind = SMC_STEP_SYMBOL;
        step->symbol = found->symbol;
    } else if (builtin) {
        step->kind = SMC_STEP_BUILTIN;
        step->builtin = builtin;
    } else if (smc_find_builtin(smc_functions, step->name)) {
        return SMC_REFUSE(&r->syntax->script, step->place,
                          "'%.*s' is a function; put its arguments in round brackets",
                          step->name.length, step->name.text);
    } else {
        return refuse_unknown(r->syntax, step);
    }
    return SUMAC_OK;
}

static sumac_status resolve_call(const resolver *r, smc_formula_step *step)
{
    const smc_script *const script = &r->syntax->script;
    const smc_builtin *const builtin = smc_find_builtin(smc_functions, step->name);
    if (!builtin && (find_symbol(r, step->name) || smc_find_builtin(smc_values, step->name)))
        return SMC_REFUSE(script, step->place,
                          "'%.*s' is not a function; to multiply, write '*' before the bracket",
                          step->name.length, step->name.text);
    if (!builtin)
        return refuse_unknown(r->syntax, step);
    if (step->count != builtin->argument_count)
        return SMC_REFUSE(script, step->place, "%s takes %" PRIu32 " argument%s, not %" PRIu32,
                          builtin->name, builtin->argument_count,
                          builtin->argument_count == 1 ? "" : "s", step->count);
    step->kind = SMC_STEP_BUILTIN;
    step->builtin = builtin;
    return SUMAC_OK;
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
                return SMC_REFUSE(&syntax->script, step->place,
                                  "the default of '%s' may depend on position alone, not on '%s'",
                                  symbol->name, syntax->symbols[step->symbol].name);
        }
    }
    return SUMAC_OK;
}

sumac_status smc_resolve_names(smc_syntax *syntax)
{
    sumac_status status = SUMAC_OK;
    resolver r = {.syntax = syntax};
    SMC_TRY(SMC_NEW(syntax->script.error, r.entries, syntax->symbol_count));
    SMC_TRY(index_symbols(&r));
    for (uint32_t i = 0; i < syntax->step_count; i++) {
        smc_formula_step *const step = &syntax->steps[i];
        if (step->kind == SMC_STEP_NAME)
            SMC_TRY(resolve_name(&r, step));
        else if (step->kind == SMC_STEP_CALL)
            SMC_TRY(resolve_call(&r, step));
    }
    SMC_TRY(check_defaults(syntax));
done:
    free(r.entries);
    return status;
}
