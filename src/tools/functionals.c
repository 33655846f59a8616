#include "tools/functionals.h"

#include <stdio.h>
#include <stdlib.h>

static int32_t size_of(const functional *own)
{
    return own->rows * own->columns;
}

exit_status request_functionals(const sumac_context *context, sumac_problem *problem,
                                functional_list *list)
{
    int32_t count = 0;
    while (sumac_problem_functional_name(problem, count))
        count++;
    list->items = calloc((size_t)count + 1, sizeof *list->items);
    if (!list->items)
        return fail("out of memory");
    for (int32_t k = 0; k < count; k++) {
        functional *const own = &list->items[list->count++];
        own->name = sumac_problem_functional_name(problem, k);
        CHECK(outcome(context, sumac_problem_functional(problem, own->name, &own->rank, &own->rows,
                                                        &own->columns)));
        CHECK(outcome(context, sumac_problem_request(problem, own->name)));
        own->values = calloc((size_t)size_of(own), sizeof *own->values);
        if (!own->values)
            return fail("out of memory");
    }
    return SUCCEEDED;
}

exit_status integrate_functionals(const sumac_context *context, sumac_plan *plan,
                                  const functional_list *list)
{
    for (size_t k = 0; k < list->count; k++) {
        const functional *const own = &list->items[k];
        CHECK(outcome(context, sumac_plan_integrate(plan, own->name, own->values, size_of(own))));
    }
    return SUCCEEDED;
}

void release_functionals(functional_list *list)
{
    for (size_t k = 0; k < list->count; k++)
        free(list->items[k].values);
    free(list->items);
}

/* As the form language writes a tensor. */
void print_functionals(const functional_list *list)
{
    for (size_t k = 0; k < list->count; k++) {
        const functional *const own = &list->items[k];
        printf("functional %s = %.*s", own->name, own->rank, "[[");
        for (int32_t v = 0; v < size_of(own); v++) {
            const bool starts_row = own->rank == 2 && v % own->columns == 0;
            printf("%s%.15g", v == 0 ? "" : starts_row ? "], [" : ", ", own->values[v]);
        }
        printf("%.*s\n", own->rank, "]]");
    }
}

static void json_list(json_writer *json, const char *key, const double *values, int32_t count)
{
    json_begin_array(json, key);
    for (int32_t k = 0; k < count; k++)
        json_real(json, NULL, values[k]);
    json_end_array(json);
}

void json_functionals(json_writer *json, const char *key, const functional_list *list)
{
    json_begin_object(json, key);
    for (size_t k = 0; k < list->count; k++) {
        const functional *const own = &list->items[k];
        if (own->rank == 0) {
            json_real(json, own->name, own->values[0]);
        } else if (own->rank == 1) {
            json_list(json, own->name, own->values, own->rows);
        } else {
            json_begin_array(json, own->name);
            for (int32_t first = 0; first < size_of(own); first += own->columns)
                json_list(json, NULL, own->values + first, own->columns);
            json_end_array(json);
        }
    }
    json_end_object(json);
}
