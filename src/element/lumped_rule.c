#include "element/lumped_rule.h"

#include "base/memory.h"

#include <math.h>

/* Far above the round-off in a function's value, and far below any value that is not 0. */
static const double NOISE = 1e-11;

static void integrate_squares(const smc_finite_element *element, const smc_rule *rule,
                              double *squares)
{
    for (uint32_t q = 0; q < rule->count; q++) {
        double values[SMC_MAX_CELL_NODES], gradients[SMC_MAX_CELL_NODES][3];
        smc_finite_element_evaluate(element, rule->points[q], values, gradients);
        for (uint32_t a = 0; a < element->function_count; a++)
            if (fabs(values[a]) > NOISE)
                squares[a] += rule->weights[q] * values[a] * values[a];
    }
}

sumac_status smc_rule_lump(const smc_finite_element *element, smc_rule *rule, smc_error *error)
{
    sumac_status status = SUMAC_OK;
    double squares[SMC_MAX_CELL_NODES] = {0}, measure = 0, total = 0;
    smc_rule lumped = {0};
    SMC_TRY(SMC_NEW(error, lumped.points, element->function_count));
    SMC_TRY(SMC_NEW(error, lumped.weights, element->function_count));
    integrate_squares(element, rule, squares);
    for (uint32_t q = 0; q < rule->count; q++)
        measure += rule->weights[q];
    for (uint32_t a = 0; a < element->function_count; a++)
        total += squares[a];
    for (uint32_t a = 0; a < element->function_count; a++)
        if (squares[a] > 0) {
            smc_finite_element_node(element, a, lumped.points[lumped.count]);
            lumped.weights[lumped.count++] = measure * squares[a] / total;
        }
    const smc_rule replaced = *rule;
    *rule = lumped;
    lumped = replaced;
done:
    smc_rule_release(&lumped);
    return status;
}

void smc_round_nodal_values(double *values, uint32_t count)
{
    for (uint32_t a = 0; a < count; a++)
        if (fabs(values[a]) < NOISE || fabs(values[a] - 1) < NOISE)
            values[a] = values[a] > 0.5;
}
