#include "sum/cpu_visits.h"

#include "base/builtins.h"
#include "base/memory.h"

#include <string.h>

sumac_status smc_cpu_visits_find(smc_cpu_visits *visits, const smc_incidence *incidence,
                                 const uint32_t rows[2], smc_error *error)
{
    /* Copies, which the compiler knows that no store changes. */
    const smc_incidence own = *incidence;
    const uint32_t begin = own.starts[rows[0]], end = own.starts[rows[1]], last = visits->count;
    if (!visits->places)
        SMC_CHECK(SMC_NEW_SPARSE(error, visits->places, own.item_count));
    for (uint32_t k = 0; k < last; k++)
        visits->places[visits->list[k]] = 0;
    visits->count = 0;
    SMC_CHECK(SMC_RESERVE(error, visits->list, visits->capacity, end - begin));
    uint32_t count = 0;
    for (uint32_t touch = begin; touch < end; touch++) {
        const uint32_t visit = smc_touch_visit(&own, touch);
        visits->list[count] = visit;
        count += 1 - visits->places[visit];
        visits->places[visit] = 1;
    }
    memcpy(visits->rows, rows, sizeof visits->rows);
    visits->count = count;
    return SUMAC_OK;
}

/* Keys each cell by the longest chain of earlier ones that leads to it through the tile's rows.
 * Cells with one key share no row, and sorting by it keeps the order at every row. */
static void find_levels(smc_cpu_visits *visits, smc_incidence incidence, smc_sorter *sorter)
{
    const uint32_t first = visits->rows[0], others = visits->rows[1] - first;
    const size_t count = sorter->count;
    uint32_t *const levels = memset(visits->by_row, 0, ((size_t)others + 1) * sizeof *levels);
    sorter->count = 0;
    for (size_t k = 0; k < count; k++) {
        const uint32_t visit = smc_sorter_value(sorter, k);
        const uint32_t *const rows = smc_visit_rows(&incidence, visit);
        uint32_t level = 0;
        for (uint32_t a = 0; a < incidence.item_nodes; a++)
            level = SMC_MAX(level, levels[SMC_MIN(rows[a] - first, others)]);
        for (uint32_t a = 0; a < incidence.item_nodes; a++)
            levels[SMC_MIN(rows[a] - first, others)] = level + 1;
        levels[others] = 0;
        smc_sorter_add(sorter, level, visit);
    }
    memset(levels, 0, others * sizeof *levels);
}

sumac_status smc_cpu_visits_order(smc_cpu_visits *visits, const smc_incidence *incidence,
                                  bool separates, smc_error *error)
{
    const uint32_t count = visits->count, *const items = incidence->items;
    SMC_CHECK(smc_sorter_start(&visits->sorter, count, error));
    smc_sorter sorter = visits->sorter;
    for (uint32_t k = 0; k < count; k++) {
        /* The list is still nearly in the order of memory. */
        SMC_PREFETCH(smc_visit_rows(incidence, visits->list[k]));
        smc_sorter_add(&sorter, items[visits->list[k]], visits->list[k]);
    }
    smc_sorter_sort(&sorter);
    if (separates) {
        SMC_CHECK(SMC_RESERVE(error, visits->by_row, visits->row_capacity,
                              (size_t)(visits->rows[1] - visits->rows[0]) + 1));
        find_levels(visits, *incidence, &sorter);
        smc_sorter_sort(&sorter);
    }
    for (uint32_t k = 0; k < count; k++) {
        visits->list[k] = smc_sorter_value(&sorter, k);
        visits->places[visits->list[k]] = k + 1;
    }
    return SUMAC_OK;
}

bool smc_cpu_visits_are_apart(smc_cpu_visits *visits, const smc_incidence *incidence,
                              uint32_t begin, uint32_t end)
{
    if (smc_sorter_key(&visits->sorter, begin) == smc_sorter_key(&visits->sorter, end - 1))
        return true;
    for (uint32_t k = begin; k < end; k++) {
        for (uint32_t a = 0; a < incidence->item_nodes; a++) {
            const uint32_t row = smc_visit_rows(incidence, visits->list[k])[a];
            if (row < visits->rows[0] || row >= visits->rows[1])
                continue;
            if (visits->by_row[row - visits->rows[0]] == end)
                return false;
            visits->by_row[row - visits->rows[0]] = end;
        }
    }
    return true;
}

void smc_cpu_visits_release(smc_cpu_visits *visits)
{
    free(visits->list);
    free(visits->places);
    free(visits->by_row);
    smc_sorter_release(&visits->sorter);
    *visits = (smc_cpu_visits){0};
}
