#include "tools/functionals.h"

#include <stdio.h>

exit_status request_functionals(const sumac_context *context, sumac_problem *problem,
                                quantity_list *list)
{
    for (int32_t k = 0; sumac_problem_functional_name(problem, k); k++) {
        quantity own = {.name = sumac_problem_functional_name(problem, k)};
        CHECK(outcome(context, sumac_problem_functional(problem, own.name, &own.rank, &own.rows,
                                                        &own.columns)));
        CHECK(outcome(context, sumac_problem_request(problem, own.name)));
        CHECK(add_quantity(list, own));
    }
    return SUCCEEDED;
}

exit_status integrate_functionals(const sumac_context *context, sumac_plan *plan,
                                  const quantity_list *list)
{
    for (size_t k = 0; k < list->count; k++) {
        const quantity *const own = &list->items[k];
        CHECK(
            outcome(context, sumac_plan_integrate(plan, own->name, own->values, value_count(own))));
    }
    return SUCCEEDED;
}

void print_functionals(const quantity_list *list, int digits)
{
    for (size_t k = 0; k < list->count; k++) {
        printf("functional ");
        print_quantity(&list->items[k], digits);
    }
}
