/* A parsed form, which does not depend on the dimension, and its lowering to scalar expressions. */
#ifndef SUMAC_FORM_FORM_H
#define SUMAC_FORM_FORM_H

#include "base/text.h"
#include "device/context.h"
#include "form/graph.h"
#include "form/tensor.h"

/* Fields and parameters are scalars, vectors or matrices (rank 0, 1 or 2) of the space's size. */
enum { SMC_MAX_COMPONENTS = 9 };

static inline uint32_t smc_component_count(uint32_t rank, uint32_t dimension)
{
    return rank == 0 ? 1 : rank == 1 ? dimension : dimension * dimension;
}

/* The components of a parameter, row by row. */
typedef struct smc_value {
    smc_expr components[SMC_MAX_COMPONENTS];
} smc_value;

typedef struct smc_declaration {
    const char *name;
    uint32_t rank;
    bool has_default;
    uint32_t symbol; /* in the syntax */
} smc_declaration;

typedef struct smc_syntax smc_syntax;

struct sumac_form {
    sumac_context *context;
    uint32_t references;
    char *name; /* the file, for messages */
    smc_declaration field;
    uint32_t parameter_count;
    smc_declaration *parameters;
    char *text;
    smc_syntax *syntax;
    smc_text description;
};

/* Returns its argument; sumac_form_destroy() drops the reference. */
sumac_form *smc_form_retain(sumac_form *form);

/* Lowers a parameter's default, which is an expression of position alone. */
sumac_status smc_form_lower_default(const sumac_form *form, uint32_t parameter, uint32_t dimension,
                                    smc_graph *graph, smc_value *value);

/* Lowers a user's expression of position to `rank`. The scalar 0 stands for any zero; a vector may
 * have three components in fewer dimensions if the extra ones are 0. x, y and z are
 * SMC_LEAF_POSITION in any dimension. A message starts with "column N: ". */
sumac_status smc_lower_expression(const char *text, uint32_t rank, uint32_t dimension,
                                  smc_graph *graph, smc_value *value, smc_error *error);

/* The same for a condition, such as "x < 1e-9 and y > 0". Refuses a plain number. */
sumac_status smc_lower_condition(const char *text, uint32_t dimension, smc_graph *graph,
                                 smc_expr *condition, smc_error *error);

typedef enum smc_domain { SMC_CELLS, SMC_BOUNDARY, SMC_DOMAINS } smc_domain;

/* One `residual` or `energy` statement. Its residual is the integral of the sum of
 * `factors[SMC_SLOTS * component + slot]` times that slot of the test function. */
typedef struct smc_integrand {
    smc_domain domain;
    int32_t degree;    /* as stated, or -1 */
    bool is_potential; /* from an energy, so its Jacobian is symmetric */
    smc_expr factors[3 * SMC_SLOTS];
} smc_integrand;

/* A scalar of a named expression, kept so that a bad value can be traced to its line. */
typedef struct smc_named_value {
    const char *name;
    uint32_t line;
    smc_expr value;
} smc_named_value;

typedef struct smc_output {
    const char *name;
    smc_tensor value;
} smc_output;

/* Its names belong to the form. */
typedef struct smc_lowered_form {
    uint32_t components; /* of the field */
    size_t integrand_count, named_count, output_count;
    smc_integrand *integrands; /* in the order of the text */
    smc_named_value *named;    /* that the integrands use, each after those that it uses */
    smc_output *outputs;
} smc_lowered_form;

/* Lowers the form, each parameter standing for its entry in `parameters`, which may be built of
 * settings, position, and functions given at nodes, cells or points. Messages start
 * "FILE:LINE:COLUMN: ". */
sumac_status smc_form_lower(const sumac_form *form, uint32_t dimension, const smc_value *parameters,
                            smc_graph *graph, smc_lowered_form *lowered);

/* Accepts a zeroed one. */
void smc_lowered_form_release(smc_lowered_form *lowered);

#endif
