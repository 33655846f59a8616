/* All the functionals of a form, from their request to their printing. */
#ifndef SUMAC_TOOLS_FUNCTIONALS_H
#define SUMAC_TOOLS_FUNCTIONALS_H

#include "tools/quantity.h"

exit_status request_functionals(const sumac_context *context, sumac_problem *problem,
                                quantity_list *list);
exit_status integrate_functionals(const sumac_context *context, sumac_plan *plan,
                                  const quantity_list *list);
void print_functionals(const quantity_list *list, int digits);

#endif
