/* What the parser makes of a script. Expressions are kept in postfix order, so that nothing after
 * the parser recurses, however long a sum or a chain of definitions is. */
#ifndef SUMAC_FORM_SYNTAX_H
#define SUMAC_FORM_SYNTAX_H

#include "form/form.h"
#include "form/lexer.h"

typedef struct smc_builtin smc_builtin;

typedef enum smc_step_kind {
    SMC_STEP_NUMBER,
    SMC_STEP_NAME, /* these two become one of the next two when names are resolved */
    SMC_STEP_CALL,
    SMC_STEP_SYMBOL,
    SMC_STEP_BUILTIN,
} smc_step_kind;

/* Replaces the last `count` values with one. */
typedef struct smc_formula_step {
    smc_step_kind kind;
    uint32_t count;
    smc_excerpt name;
    smc_place place; /* of the name or the operator */
    smc_place start; /* of the whole expression that this step completes */
    union {
        double number;
        uint32_t symbol;
        const smc_builtin *builtin;
    };
} smc_formula_step;

/* An expression, as a range of steps. A missing one is empty. */
typedef struct smc_formula {
    uint32_t first, end;
    smc_excerpt span;
} smc_formula;

typedef enum smc_symbol_kind {
    SMC_SYMBOL_FIELD,
    SMC_SYMBOL_PARAMETER,
    SMC_SYMBOL_DEFINITION,
} smc_symbol_kind;

typedef struct smc_symbol {
    smc_symbol_kind kind;
    char name[SMC_MAX_NAME_LENGTH + 1];
    smc_place place;
    uint32_t rank;       /* of a field or a parameter */
    uint32_t parameter;  /* its number among the parameters */
    smc_formula formula; /* a definition, or a parameter's default */
} smc_symbol;

typedef struct smc_integral {
    smc_place place;
    smc_domain domain;
    int32_t degree;
    bool is_energy;
    smc_formula formula;
} smc_integral;

/* Starts zeroed but for the script, whose text it points into. */
struct smc_syntax {
    smc_script script;
    smc_formula_step *steps;
    smc_symbol *symbols;
    smc_integral *integrals;
    smc_formula *outputs; /* each a single name */
    uint32_t step_count, symbol_count, integral_count, output_count, parameter_count;
    size_t step_capacity, symbol_capacity, integral_capacity, output_capacity;
    uint32_t dimension; /* the only one allowed, or 0 */
    smc_place dimension_place;
    /* Every symbol, each after those that it uses. Those that the integrals need come first. */
    uint32_t *order;
    uint32_t needed_count;
};

/* "scalar", "vector" or "matrix". */
const char *smc_rank_name(uint32_t rank);

/* Parses the script as a form, and resolves its names. */
sumac_status smc_parse_form(smc_syntax *syntax);

/* The same for a script that is one expression. */
sumac_status smc_parse_lone_expression(smc_syntax *syntax, smc_formula *formula);
void smc_syntax_release(smc_syntax *syntax);

/* The parts of those. An expression ends at the first token that cannot continue it. */
sumac_status smc_syntax_add_step(smc_syntax *syntax, const smc_formula_step *step);
sumac_status smc_parse_expression(smc_syntax *syntax, smc_lexer *lexer, smc_formula *formula);
sumac_status smc_resolve_names(smc_syntax *syntax);
sumac_status smc_order_symbols(smc_syntax *syntax);

#endif
