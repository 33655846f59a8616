#include "form/kernel_table.h"

#include "base/memory.h"
#include "element/basis.h"
#include "element/lumped_rule.h"

#include <math.h>
#include <string.h>

static void fill_row(sumac_cell_type type, const smc_rule *rule, const double normal[3],
                     uint32_t point, bool is_lumped, double *row)
{
    double values[SMC_MAX_CELL_NODES], gradients[SMC_MAX_CELL_NODES][3];
    const double *const coordinates = rule->points[SMC_MIN(point, rule->count - 1)];
    smc_basis_evaluate(type, coordinates, values, gradients);
    if (is_lumped)
        smc_round_nodal_values(values, smc_cell_of(type)->node_count);
    row[SMC_TABLE_WEIGHT] = point < rule->count ? rule->weights[point] : 0;
    memcpy(row + SMC_TABLE_NORMAL, normal, 3 * sizeof *normal);
    memcpy(row + SMC_TABLE_POINT, coordinates, 3 * sizeof *coordinates);
    for (size_t a = 0; a < smc_cell_of(type)->node_count; a++) {
        double *const slots = row + SMC_TABLE_BASIS + a * SMC_SLOTS;
        slots[0] = values[a];
        memcpy(slots + 1, gradients[a], sizeof gradients[a]);
    }
}

sumac_status smc_table_create(sumac_cell_type type, smc_domain domain, const smc_term *term,
                              smc_table *table, smc_error *error)
{
    sumac_status status = SUMAC_OK;
    const smc_cell *const cell = smc_cell_of(type);
    const smc_finite_element element = smc_finite_element_of(type);
    const uint32_t rule_count = domain == SMC_BOUNDARY ? cell->facet_count : 1;
    smc_rule rules[SMC_MAX_CELL_FACETS] = {{0}};
    double normals[SMC_MAX_CELL_FACETS][3] = {{0}};
    *table = (smc_table){.columns = SMC_TABLE_BASIS + cell->node_count * SMC_SLOTS};
    for (uint32_t k = 0; k < rule_count; k++) {
        SMC_TRY(domain == SMC_BOUNDARY
                    ? smc_rule_create_on_facet(type, k, term->degree, &rules[k], normals[k], error)
                    : smc_rule_create(cell->shape, term->degree, &rules[k], error));
        if (term->is_lumped)
            SMC_TRY(smc_rule_lump(&element, &rules[k], error));
        table->points = SMC_MAX(table->points, rules[k].count);
    }
    table->rows = rule_count * table->points;
    SMC_TRY(SMC_NEW(error, table->values, (size_t)table->rows * table->columns));
    for (uint32_t row = 0; row < table->rows; row++)
        fill_row(type, &rules[row / table->points], normals[row / table->points],
                 row % table->points, term->is_lumped,
                 table->values + (size_t)row * table->columns);
done:
    for (uint32_t k = 0; k < rule_count; k++)
        smc_rule_release(&rules[k]);
    return status;
}

static bool is_uniform(const smc_table *table, uint32_t column)
{
    for (size_t row = 1; row < table->rows; row++)
        if (table->values[row * table->columns + column] != table->values[column])
            return false;
    return true;
}

void smc_table_collapse(smc_table *table)
{
    double total = 0;
    for (size_t row = 0; row < table->rows; row++)
        total += table->values[row * table->columns + SMC_TABLE_WEIGHT];
    for (uint32_t column = SMC_TABLE_POINT; column < table->columns; column++) {
        if (is_uniform(table, column))
            continue;
        double integral = 0;
        for (size_t row = 0; row < table->rows; row++) {
            const double *const values = table->values + row * table->columns;
            integral = fma(values[SMC_TABLE_WEIGHT], values[column], integral);
        }
        table->values[column] = integral / total;
    }
    table->values[SMC_TABLE_WEIGHT] = total;
    table->rows = table->points = 1;
}

smc_expr smc_table_column(const smc_table *table, uint32_t column, smc_graph *graph)
{
    return is_uniform(table, column) ? smc_constant(graph, table->values[column])
                                     : smc_leaf_of(graph, SMC_LEAF_TABLE, column);
}
