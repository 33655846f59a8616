#include "space/equations.h"

#include "base/memory.h"

#include <string.h>

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

int smc_compare_masters(const void *first, const void *second)
{
    const smc_master *const a = first, *const b = second;
    return a->unknown != b->unknown ? COMPARE(a->unknown, b->unknown)
                                    : COMPARE(a->weight, b->weight);
}

static uint32_t merge_masters(smc_master *masters, uint32_t count)
{
    uint32_t kept = 0;
    qsort(masters, count, sizeof *masters, smc_compare_masters);
    for (uint32_t k = 0; k < count;) {
        smc_master sum = masters[k++];
        while (k < count && masters[k].unknown == sum.unknown)
            sum.weight += masters[k++].weight;
        if (sum.weight != 0)
            masters[kept++] = sum;
    }
    return kept;
}

sumac_status smc_equations_add(smc_equations *equations, smc_equation equation,
                               const smc_master *masters, smc_error *error)
{
    SMC_CHECK(SMC_RESERVE(error, equations->list, equations->capacity, equations->count + 1));
    SMC_CHECK(SMC_RESERVE(error, equations->masters, equations->master_capacity,
                          equations->master_count + equation.master_count + 1));
    smc_master *const own = equations->masters + equations->master_count;
    if (equation.master_count > 0)
        memcpy(own, masters, equation.master_count * sizeof *own);
    equation.first_master = equations->master_count;
    equation.master_count = merge_masters(own, equation.master_count);
    equation.gap += 0.0; /* no -0 */
    equations->master_count += equation.master_count;
    equations->list[equations->count++] = equation;
    return SUMAC_OK;
}

void smc_equations_truncate(smc_equations *equations, size_t count)
{
    if (count >= equations->count)
        return;
    equations->master_count = equations->list[count].first_master;
    equations->count = count;
}

void smc_equations_release(smc_equations *equations)
{
    free(equations->list);
    free(equations->masters);
    *equations = (smc_equations){0};
}

typedef struct sortable {
    const smc_equation *equation;
    const smc_master *masters;
} sortable;

static int compare_equations(const void *first, const void *second)
{
    const sortable *const a = first, *const b = second;
    int order = COMPARE(a->equation->slave, b->equation->slave);
    if (order == 0)
        order = COMPARE(a->equation->master_count, b->equation->master_count);
    for (uint32_t k = 0; order == 0 && k < a->equation->master_count; k++)
        order = smc_compare_masters(&a->masters[k], &b->masters[k]);
    if (order == 0)
        order = COMPARE(a->equation->gap, b->equation->gap);
    return order != 0 ? order : COMPARE(a->equation->is_mutual, b->equation->is_mutual);
}

sumac_status smc_equations_sort(const smc_equations *equations, smc_equation **sorted,
                                smc_error *error)
{
    sumac_status status = SUMAC_OK;
    sortable *items = NULL;
    SMC_TRY(SMC_NEW(error, items, equations->count));
    SMC_TRY(SMC_NEW(error, *sorted, equations->count));
    for (size_t k = 0; k < equations->count; k++)
        items[k] = (sortable){&equations->list[k], smc_masters_of(equations, &equations->list[k])};
    qsort(items, equations->count, sizeof *items, compare_equations);
    for (size_t k = 0; k < equations->count; k++)
        (*sorted)[k] = *items[k].equation;
done:
    free(items);
    return status;
}
