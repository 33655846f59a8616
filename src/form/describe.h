/* What a form computes and what that takes, found without a mesh, and the ways of writing it. */
#ifndef SUMAC_FORM_DESCRIBE_H
#define SUMAC_FORM_DESCRIBE_H

#include "form/syntax.h"
#include "form/terms.h"

/* The form with each parameter an unknown function of position, and its Jacobian in each domain,
 * which is one term or none. */
typedef struct smc_expansion {
    smc_graph *graph;
    smc_lowered_form form;
    smc_rule_terms jacobians[SMC_DOMAINS];
} smc_expansion;

/* Each has the bit 1 << domain. */
typedef struct smc_block_facts {
    uint8_t present, nonlinear;
    uint8_t unsymmetric; /* it is not the transpose of its mirror image */
} smc_block_facts;

typedef enum smc_result_kind {
    SMC_RESULT_RESIDUAL,
    SMC_RESULT_JACOBIAN,
    SMC_RESULT_OUTPUT,
    SMC_RESULT_FUNCTIONAL,
    SMC_RESULT_UPDATE,
} smc_result_kind;

typedef struct smc_used_symbol {
    uint32_t symbol, operations;
} smc_used_symbol;

typedef struct smc_result {
    smc_result_kind kind;
    const char *name; /* these three are not for the residual or the Jacobian */
    size_t index;     /* in the lowered form; of a functional's first statement */
    smc_tensor_shape shape;
    uint32_t operations, own_operations; /* in all, and under no name */
    size_t use_count, use_capacity;
    smc_used_symbol *uses; /* each after those that it uses */
} smc_result;

typedef struct smc_description {
    const sumac_form *form;
    smc_error *error;
    smc_frame frame;
    smc_expansion plain, tagged;
    smc_block_facts blocks[SMC_MAX_FIELDS][SMC_MAX_FIELDS]; /* by test field, then trial field */
    size_t result_count;
    smc_result *results;
} smc_description;

sumac_status smc_describe_blocks(smc_description *description);
sumac_status smc_describe_results(smc_description *description);

/* "residual", "jacobian", "output", "functional" or "update". */
const char *smc_result_word(smc_result_kind kind);

/* "field", "parameter", "history", "group", "expression" or "function". */
const char *smc_symbol_word(const smc_symbol *symbol);

static inline const char *smc_symbol_label(const smc_symbol *symbol)
{
    return symbol->kind == SMC_SYMBOL_GROUP ? symbol->group : symbol->name;
}

void smc_write_listing(const smc_description *description, smc_text *text);
void smc_write_json(const smc_description *description, smc_text *text);

/* Of all results, if `only` is NULL. */
sumac_status smc_write_dot(const smc_description *description, const smc_result *only,
                           smc_text *text);

#endif
