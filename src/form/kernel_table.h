/* The shape functions at the points of a rule, as a kernel reads them. */
#ifndef SUMAC_FORM_KERNEL_TABLE_H
#define SUMAC_FORM_KERNEL_TABLE_H

#include "element/cell.h"
#include "form/kernel_terms.h"

/* A row has a point's weight, the reference normal, the point's coordinates, and then the slots of
 * each shape function. */
enum { SMC_TABLE_WEIGHT = 0, SMC_TABLE_NORMAL = 1, SMC_TABLE_POINT = 4, SMC_TABLE_BASIS = 7 };

/* A boundary table has rows for each facet in turn. Facets with fewer points than the others repeat
 * one with no weight. Release `values` with free(). */
typedef struct smc_table {
    uint32_t points, rows, columns;
    double *values;
} smc_table;

sumac_status smc_table_create(sumac_cell_type type, smc_domain domain, const smc_term *term,
                              smc_table *table, smc_error *error);

/* Leaves one point, with the whole weight and the mean of each function. That is the same rule for
 * an integrand whose other factors are constant. */
void smc_table_collapse(smc_table *table);

/* A column as an expression: a constant if all rows agree, which is what makes a cell affine. */
smc_expr smc_table_column(const smc_table *table, uint32_t column, smc_graph *graph);

#endif
