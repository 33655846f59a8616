/* Sum factorisation. Where functions and points both form a lattice, a sum over all of either is
 * taken one axis at a time, from tables of the factors. */
#include "element/gauss.h"
#include "form/stage_builder.h"

static uint32_t line_points_of(const smc_stage_term *term)
{
    const smc_stage_request *const request = term->builder->request;
    const smc_shape shape = smc_cell_of(request->types[0])->shape;
    const bool is_product =
        shape == SMC_HEXAHEDRON || (shape == SMC_QUADRILATERAL && request->domain == SMC_CELLS);
    return is_product && !term->lumped ? smc_gauss_rule_of(term->degree, 0).count : 0;
}

/* The kernel is built for one length of line, so it goes to the rule that costs most. */
void smc_stage_choose_lines(smc_stage_builder *builder)
{
    for (size_t k = 0; k < builder->term_count; k++)
        builder->line_points = SMC_MAX(builder->line_points, line_points_of(&builder->terms[k]));
    if (builder->line_points == 1)
        builder->line_points = 0;
    for (size_t k = 0; builder->line_points > 0 && k < builder->term_count; k++)
        builder->terms[k].is_by_lines = line_points_of(&builder->terms[k]) == builder->line_points;
}

uint32_t smc_stage_factored_axes(const smc_stage_term *term, const smc_sided_element *functions)
{
    return term->is_by_lines ? smc_lattice_axes(functions) : 0;
}

typedef struct line_factors {
    uint32_t points, functions;
    double at[SMC_MAX_GAUSS_POINTS][2][SMC_MAX_ORDER + 1];
} line_factors;

static line_factors factors_of(const smc_stage_term *term, const smc_stage_table *table,
                               uint32_t axis)
{
    const uint32_t order = table->functions.element.order, partner = table->functions.partner;
    const smc_gauss_rule rule = smc_gauss_rule_of(term->degree, 0);
    line_factors factors = {.points = rule.count, .functions = order + 1};
    for (uint32_t q = 0; q < rule.count; q++) {
        smc_evaluate_line(order, rule.points[q], factors.at[q]);
        for (uint32_t a = 0; table->kind != SMC_PLAIN_LINE_TABLE && a <= order; a++) {
            const double scale =
                rule.weights[q] * (partner > 0 ? factors.at[q][partner == 2 + axis][a] : 1);
            factors.at[q][0][a] *= scale;
            factors.at[q][1][a] *= scale;
        }
    }
    return factors;
}

void smc_stage_fill_line_table(const smc_stage_term *term, const smc_stage_table *table,
                               double *into)
{
    const line_factors line = factors_of(term, table, 0);
    for (uint32_t q = 0; q < line.points; q++)
        for (uint32_t k = 0; k < 2 * line.functions; k++)
            *into++ = line.at[q][k / line.functions][k % line.functions];
}

void smc_stage_fill_cross_table(const smc_stage_term *term, const smc_stage_table *table,
                                double *into)
{
    const line_factors line = factors_of(term, table, 1), last = factors_of(term, table, 2);
    const uint32_t axes = smc_lattice_axes(&table->functions);
    for (uint32_t axis = 0; axis < axes; axis++)
        for (uint32_t a = 0; a < smc_line_count(axes, line.functions); a++)
            for (uint32_t q = 0; q < smc_line_count(axes, line.points); q++)
                *into++ = line.at[q % line.points][axis == 1][a % line.functions] *
                          (axes == 3 ? last.at[q / line.points][axis == 2][a / line.functions] : 1);
}

void smc_stage_write_line_table(const smc_stage_term *term, uint32_t order, bool is_weighted,
                                smc_text *text)
{
    const smc_stage_table table = {.kind =
                                       is_weighted ? SMC_WEIGHTED_LINE_TABLE : SMC_PLAIN_LINE_TABLE,
                                   .functions.element.order = order};
    const line_factors line = factors_of(term, &table, 0);
    for (uint32_t q = 0; q < line.points; q++)
        for (uint32_t k = 0; k < 2 * line.functions; k++) {
            smc_write_real(text, line.at[q][k / line.functions][k % line.functions]);
            smc_text_add(text, ",");
        }
}
