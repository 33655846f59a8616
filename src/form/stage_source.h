/* Compiles terms, or values, on one kind of item to the OpenCL C and the tables of a stage.
 *
 * The kernel gathers an item's inputs, and evaluates the generated code at the points. That leaves
 * coefficients, pulled back to the reference cell. Tasks, which know no physics, then contract them
 * with tables. The text depends on no mesh and on no parameter's value. */
#ifndef SUMAC_FORM_STAGE_SOURCE_H
#define SUMAC_FORM_STAGE_SOURCE_H

#include "base/text.h"
#include "form/stage_functions.h"
#include "form/terms.h"

/* A field's leaf with this for its rate stands for the vector that K is applied to. */
enum { SMC_DIRECTION = SMC_RATES, SMC_FIELD_SOURCES };

/* For each item in turn, a dense matrix row by row, or a vector. A field's unknowns in an item run
 * by side, by function of its element, and by component. */
typedef struct smc_stage_block {
    uint32_t row_field, column_field;
    uint32_t rows, columns; /* a vector has no columns */
    uint64_t first;         /* value, within the stage's matrices or its vectors */
    /* A vector of facets may have only this many functions on each side, which are listed by the
     * side's local facet. With 0 it has all. */
    uint32_t facet_counts[2];
    uint8_t facet_functions[2][SMC_MAX_CELL_FACETS][SMC_MAX_FACET_NODES];
} smc_stage_block;

/* What a stage stores. Pairs of fields with no coupling, and fields with no load, have no block. */
typedef struct smc_stage_layout {
    size_t matrix_count, vector_count;
    smc_stage_block *matrices, *vectors; /* by row field, then by column field */
    uint64_t matrix_values, vector_values;
} smc_stage_layout;

typedef struct smc_stage_request {
    smc_graph *graph;
    const smc_lowered_form *form;
    smc_domain domain;
    uint32_t dimension;
    const double *plane; /* x, y and z, of which those past the dimension are used */
    sumac_cell_type types[2];
    smc_finite_element elements[2][SMC_MAX_FIELDS]; /* by side, then by field */
    bool has_rate[SMC_RATES];                       /* else the state, or that rate, is zero */
    uint32_t nodal_components, point_components;    /* of all parameters there */
    uint32_t variant_count;
    const smc_stage_variant *variants;
    uint32_t vector_items, matrix_items; /* that the layout has room for */
    bool stores_all_rows;                /* of vectors, as of matrices; it changes no bit */
    /* For a plan without a matrix, whose stages share one layout; else NULL. By field: the slots,
     * as bits, that its vector is to have room for. */
    const uint8_t *stored_slots;
    bool makes_diagonal; /* the vectors are the diagonals of the matrices */

    const smc_rule_terms *terms; /* or NULL, and the following */
    uint32_t degree, value_count;
    const smc_expr *values;
    bool integrates;
} smc_stage_request;

/* Where an input comes from. The state, its rates and the direction are in that order. */
typedef enum smc_origin {
    SMC_FROM_STATE,
    SMC_FROM_COORDINATES = SMC_FIELD_SOURCES,
    SMC_FROM_NODAL_PARAMETERS,
    SMC_FROM_CELL_PARAMETERS,
    SMC_FROM_SETTINGS,
    SMC_ORIGINS,
} smc_origin;

typedef struct smc_stage_input {
    smc_origin origin;
    uint32_t side, field, node, component; /* those that the origin has */
    uint32_t listed_nodes; /* unless 0, `node` counts among so many, listed facet first */
} smc_stage_input;

/* These three are as in kernels/stage_task.cl, which describes them. */
enum { SMC_LINE_STRAND = SMC_SLOTS + 1 };

typedef struct smc_stage_strand {
    uint32_t slots, count, rows, row_step, columns, column_functions, coefficients[SMC_SLOTS];
} smc_stage_strand;

typedef struct smc_stage_target {
    uint64_t first;
    uint32_t item_step, row_step;
} smc_stage_target;

typedef struct smc_stage_task {
    uint32_t first_strand, end_strand, column, first_row, rows, copies, places, first_place;
    smc_stage_target targets[2];
} smc_stage_task;

typedef struct smc_stage_source {
    smc_text text; /* follows kernels/real.cl, and needs the shape that stage_sum.cl lists */
    smc_stage_layout layout;
    uint32_t coefficient_count; /* an item's scratch holds these, and then its inputs */
    uint32_t most_vector_rows;  /* of any block */
    uint32_t most_rows;         /* of points, if the stage goes by axes; else 0 */
    uint32_t most_points;       /* of any rule */
    uint32_t unlumped_points;   /* the same, but for those at nodes */
    bool uses_plan_points;
    size_t input_count, setting_count, strand_count, task_count;
    size_t vector_task_count; /* the first tasks; the others make matrices */
    smc_stage_input *inputs;
    smc_expr *settings; /* expressions that the host evaluates for each region */
    smc_stage_strand *strands;
    smc_stage_task *tasks;
    size_t table_size; /* of one variant */
    double *tables;
} smc_stage_source;

/* Release it after a failure too. */
sumac_status smc_stage_source_create(const smc_stage_request *request, smc_stage_source *source,
                                     smc_error *error);
void smc_stage_source_release(smc_stage_source *source);

#endif
