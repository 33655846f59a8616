/* What the parser makes of a script. Expressions are kept in postfix order, so that after the
 * parser only calls of functions recurse, however long a sum or a chain of definitions is. */
#ifndef SUMAC_FORM_SYNTAX_H
#define SUMAC_FORM_SYNTAX_H

#include "form/form.h"
#include "form/lexer.h"

typedef struct smc_builtin smc_builtin;

typedef enum smc_step_kind {
    SMC_STEP_NUMBER,
    SMC_STEP_NAME, /* these two become one of the rest when names are resolved */
    SMC_STEP_CALL,
    SMC_STEP_SYMBOL,   /* a value, or a call of one of the form's functions */
    SMC_STEP_ARGUMENT, /* of the function that the step is in */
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
        uint32_t argument; /* among those of all functions */
        const smc_builtin *builtin;
    };
} smc_formula_step;

/* An expression, as a range of steps. A missing one is empty. */
typedef struct smc_formula {
    uint32_t first, end;
    smc_excerpt span;
} smc_formula;

static inline bool smc_is_stated(const smc_formula *formula)
{
    return formula->first < formula->end;
}

typedef enum smc_symbol_kind {
    SMC_SYMBOL_FIELD,
    SMC_SYMBOL_PARAMETER,
    SMC_SYMBOL_GROUP, /* the parameter that indicates one, which the text cannot name */
    SMC_SYMBOL_DEFINITION,
    SMC_SYMBOL_FUNCTION,
} smc_symbol_kind;

typedef struct smc_symbol {
    smc_symbol_kind kind;
    char name[SMC_MAX_NAME_LENGTH + 1];
    smc_place place;
    smc_field stated;    /* all of a field, and the declaration of a parameter, but for the name */
    uint32_t number;     /* among the fields, or among the parameters and groups */
    char *group;         /* as a caller would name it */
    smc_formula formula; /* a definition, a function's body or a parameter's default */
    uint32_t first_argument, argument_count;
    bool is_varied; /* something is differentiated by it */
} smc_symbol;

typedef struct smc_argument {
    smc_excerpt name;
    bool is_varied;
} smc_argument;

typedef enum smc_integral_kind { SMC_RESIDUAL, SMC_ENERGY, SMC_FUNCTIONAL } smc_integral_kind;

typedef struct smc_integral {
    smc_integral_kind kind;
    char name[SMC_MAX_NAME_LENGTH + 1]; /* of a functional */
    smc_place place;
    smc_domain domain;
    bool has_group;
    uint32_t group; /* its symbol */
    smc_formula degree, formula;
} smc_integral;

typedef struct smc_update_statement {
    smc_formula history; /* a single name */
    smc_formula formula;
} smc_update_statement;

/* A number that a statement of its own gives. */
typedef struct smc_stated_number {
    smc_place place; /* zeroed if there is none */
    uint32_t value;
} smc_stated_number;

typedef struct smc_inclusion smc_inclusion;

/* Starts zeroed but for the script. It points into that, and so must not move. */
struct smc_syntax {
    smc_script script;
    smc_inclusion *inclusions; /* a list */
    smc_formula_step *steps;
    smc_symbol *symbols;
    smc_argument *arguments;
    smc_integral *integrals;
    smc_update_statement *updates;
    smc_formula *outputs; /* each a single name */
    uint32_t step_count, symbol_count, argument_count, integral_count, update_count, output_count;
    uint32_t field_count, parameter_count;
    size_t step_capacity, symbol_capacity, argument_capacity, integral_capacity, update_capacity,
        output_capacity;
    smc_stated_number dimension, base_order;
    smc_place axisymmetry; /* zeroed if it is not stated */
    /* Every symbol, each after those that it uses. Those that the residual needs come first. */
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

#endif
