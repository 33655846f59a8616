/* Compiles the terms of an integral, on one type of cell, to the OpenCL C of an element. The text
 * depends on no mesh and on no parameter's value, so a cache finds it again. */
#ifndef SUMAC_FORM_KERNEL_SOURCE_H
#define SUMAC_FORM_KERNEL_SOURCE_H

#include "base/text.h"
#include "form/kernel_terms.h"

/* A tag holds a number above this many bits of local facet. */
enum { SMC_FACET_BITS = 3 };

/* What that number is: a region, a place among values by cell, or the index of a record that has
 * both. kernels/form_element.cl knows these, and the record. */
typedef enum smc_tag_kind { SMC_TAG_IS_REGION, SMC_TAG_IS_CELL, SMC_TAG_IS_ITEM } smc_tag_kind;

typedef struct smc_item_record {
    uint32_t region, cell, first_point;
} smc_item_record;

typedef struct smc_kernel_request {
    smc_graph *graph;
    const smc_terms *terms;
    sumac_cell_type type;
    smc_domain domain;
    uint32_t dimension, components;
    uint32_t nodal_components, cell_components, point_components; /* of all parameters there */
    uint32_t points;     /* in a cell, if there are values at them */
    bool is_mixed;       /* so that a cell's first point does not follow from its place */
    const double *plane; /* x, y and z, of which those past the dimension are used */
    bool is_vector;
    bool lifts;     /* a vector subtracts the matrix times the prescribed increments */
    bool by_region; /* settings differ from cell to cell */
    /* A matrix whose mapped shape functions would take more values than this keeps the inverse
     * Jacobians instead, and maps the functions block by block. The bits are the same. */
    uint32_t max_mapped_values;
} smc_kernel_request;

typedef struct smc_kernel_source {
    smc_text text;
    /* Where a node's inputs have the state, its rates and the parameters, and their count. */
    uint32_t first_state_inputs[SMC_RATES], first_nodal_input, node_inputs;
    uint32_t cell_values, cell_inputs; /* the inputs are those values, then any region's settings */
    smc_tag_kind tag_kind;
    uint32_t state_size, parts;
    bool is_symmetric;
    /* What the kernel reads as SETTING(k): expressions that the host evaluates for each region. */
    smc_expr *settings;
    size_t setting_count;
    double *tables;
    size_t table_size;
} smc_kernel_source;

sumac_status smc_kernel_source_create(const smc_kernel_request *request, smc_kernel_source *source,
                                      smc_error *error);
void smc_kernel_source_release(smc_kernel_source *source);

#endif
