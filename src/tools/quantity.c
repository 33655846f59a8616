#include "tools/quantity.h"

#include <stdio.h>
#include <stdlib.h>

exit_status add_quantity(quantity_list *list, quantity shape)
{
    quantity *const items = realloc(list->items, (list->count + 1) * sizeof *items);
    if (!items)
        return fail("out of memory");
    list->items = items;
    shape.values = calloc((size_t)value_count(&shape), sizeof *shape.values);
    items[list->count++] = shape;
    return shape.values ? SUCCEEDED : fail("out of memory");
}

void release_quantities(quantity_list *list)
{
    for (size_t k = 0; k < list->count; k++)
        free(list->items[k].values);
    free(list->items);
}

void print_quantity(const quantity *own, int digits)
{
    printf("%s = %.*s", own->name, own->rank, "[[");
    for (int32_t v = 0; v < value_count(own); v++) {
        const bool starts_row = own->rank == 2 && v % own->columns == 0;
        printf("%s%.*g", v == 0 ? "" : starts_row ? "], [" : ", ", digits, own->values[v]);
    }
    printf("%.*s\n", own->rank, "]]");
}

void json_quantities(json_writer *json, const char *key, const quantity_list *list)
{
    json_begin_object(json, key);
    for (size_t k = 0; k < list->count; k++) {
        const quantity *const own = &list->items[k];
        if (own->rank == 0) {
            json_real(json, own->name, own->values[0]);
        } else if (own->rank == 1) {
            json_reals(json, own->name, own->values, own->rows);
        } else {
            json_begin_array(json, own->name);
            for (int32_t first = 0; first < value_count(own); first += own->columns)
                json_reals(json, NULL, own->values + first, own->columns);
            json_end_array(json);
        }
    }
    json_end_object(json);
}
