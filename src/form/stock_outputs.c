/* The outputs of an included stock form give way to the user's own. Names are not yet resolved. */
#include "form/parser.h"
#include "form/stock.h"

#include <string.h>

static bool is_stock(smc_place place)
{
    const smc_script *const script = place.script;
    return script->included_at.script && script->text == smc_stock_text(script->file);
}

static bool are_equal(smc_excerpt a, smc_excerpt b)
{
    return a.length == b.length && memcmp(a.text, b.text, (size_t)a.length) == 0;
}

static smc_excerpt name_of(const smc_symbol *symbol)
{
    return (smc_excerpt){symbol->name, (int)strlen(symbol->name)};
}

static bool user_declares(const smc_syntax *syntax, smc_excerpt name)
{
    for (uint32_t i = 0; i < syntax->symbol_count; i++) {
        const smc_symbol *const symbol = &syntax->symbols[i];
        if (symbol->kind != SMC_SYMBOL_GROUP && symbol->kind != SMC_SYMBOL_FUNCTION &&
            are_equal(name_of(symbol), name) && !is_stock(symbol->place))
            return true;
    }
    return false;
}

static bool is_output(const smc_syntax *syntax, smc_excerpt name, bool of_stock)
{
    for (uint32_t i = 0; i < syntax->output_count; i++) {
        const smc_formula_step *const step = &syntax->steps[syntax->outputs[i].first];
        if (are_equal(step->name, name) && is_stock(step->place) == of_stock)
            return true;
    }
    return false;
}

bool smc_gives_way(const smc_syntax *syntax, const smc_symbol *symbol)
{
    const smc_excerpt name = name_of(symbol);
    uint32_t mentions = 0;
    if (symbol->kind != SMC_SYMBOL_DEFINITION || !is_stock(symbol->place) ||
        !user_declares(syntax, name))
        return false;
    for (uint32_t i = 0; i < syntax->step_count; i++) {
        const smc_formula_step *const step = &syntax->steps[i];
        mentions +=
            step->kind == SMC_STEP_NAME && are_equal(step->name, name) && is_stock(step->place);
    }
    return mentions == 1 && is_output(syntax, name, true);
}

void smc_drop_stock_outputs(smc_syntax *syntax)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < syntax->output_count; i++) {
        const smc_formula_step *const step = &syntax->steps[syntax->outputs[i].first];
        if (!is_stock(step->place) ||
            !(user_declares(syntax, step->name) || is_output(syntax, step->name, false)))
            syntax->outputs[kept++] = syntax->outputs[i];
    }
    syntax->output_count = kept;
}
