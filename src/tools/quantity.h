/* Named scalars, vectors and matrices, as the summaries print them. */
#ifndef SUMAC_TOOLS_QUANTITY_H
#define SUMAC_TOOLS_QUANTITY_H

#include "tools/json.h"
#include "tools/report.h"

#include <stddef.h>

typedef struct quantity {
    const char *name; /* the problem's */
    int32_t rank, rows, columns;
    double *values; /* row by row */
} quantity;

/* Starts zeroed, and is released after a failure too. */
typedef struct quantity_list {
    size_t count;
    quantity *items;
} quantity_list;

static inline int32_t value_count(const quantity *own)
{
    return own->rows * own->columns;
}

/* Appends one of that name and shape, with room for its values. */
exit_status add_quantity(quantity_list *list, quantity shape);
void release_quantities(quantity_list *list);

/* Prints "NAME = VALUE" and ends the line. A tensor is as the form language writes it. */
void print_quantity(const quantity *own, int digits);

/* An object, whose values are numbers, lists, or lists of rows. */
void json_quantities(json_writer *json, const char *key, const quantity_list *list);

#endif
