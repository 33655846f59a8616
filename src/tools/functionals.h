/* All the functionals of a form, from their request to their printing. */
#ifndef SUMAC_TOOLS_FUNCTIONALS_H
#define SUMAC_TOOLS_FUNCTIONALS_H

#include "tools/json.h"
#include "tools/report.h"

#include <stddef.h>

typedef struct functional {
    const char *name; /* the problem's */
    int32_t rank, rows, columns;
    double *values;
} functional;

/* Starts zeroed, and is released after a failure too. */
typedef struct functional_list {
    size_t count;
    functional *items;
} functional_list;

exit_status request_functionals(const sumac_context *context, sumac_problem *problem,
                                functional_list *list);
exit_status integrate_functionals(const sumac_context *context, sumac_plan *plan,
                                  const functional_list *list);
void release_functionals(functional_list *list);

void print_functionals(const functional_list *list);
void json_functionals(json_writer *json, const char *key, const functional_list *list);

#endif
