#include "tools/solve_history.h"

#include "tools/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static exit_status keep(gauge_history *history, const double *values, size_t count)
{
    if (history->count + count > history->capacity) {
        const size_t capacity = 2 * (history->count + count);
        double *const numbers = realloc(history->numbers, capacity * sizeof *numbers);
        if (!numbers)
            return fail("out of memory");
        history->numbers = numbers;
        history->capacity = capacity;
    }
    memcpy(history->numbers + history->count, values, count * sizeof *values);
    history->count += count;
    return SUCCEEDED;
}

/* As in the files of results. */
static void write_component(FILE *file, const quantity *own, int32_t value)
{
    const int32_t row = value / own->columns, column = value % own->columns;
    if (own->rank > 0 && own->rows <= 3 && own->columns <= 3)
        (void)fprintf(file, own->rank == 1 ? ".%c" : ".%c%c", 'x' + row, 'x' + column);
    else if (own->rank > 0)
        (void)fprintf(file, own->rank == 1 ? "[%d]" : "[%d][%d]", row, column);
}

/* Such as "u.x@0.5,1" and "reaction u.x@clamp". A place may hold commas and quotes. */
static void write_heading(FILE *file, const gauge *own, const quantity *read, int32_t value)
{
    (void)fprintf(file, ",\"%s%s", own->kind == REACTION ? "reaction " : "", read->name);
    write_component(file, read, value);
    if (own->kind != FUNCTIONALS)
        (void)fputc('@', file);
    for (const char *next = own->text; *next; next++)
        (void)fprintf(file, *next == '"' ? "\"%c" : "%c", *next);
    (void)fputc('"', file);
}

static void write_headings(const gauge_history *history)
{
    (void)fputs(history->key, history->file);
    for (size_t g = 0; g < history->gauges->count; g++) {
        const gauge *const own = &history->gauges->items[g];
        for (size_t q = 0; q < own->quantities.count; q++)
            for (int32_t value = 0; value < value_count(&own->quantities.items[q]); value++)
                write_heading(history->file, own, &own->quantities.items[q], value);
    }
    (void)fputc('\n', history->file);
}

/* Writes the numbers from `first` on. */
static exit_status write_row(gauge_history *history, size_t first)
{
    if (!history->file) {
        history->file = is_standard_output(history->path) ? stdout : fopen(history->path, "we");
        if (!history->file)
            return fail("%s: cannot write: %s", history->path, strerror(errno));
        write_headings(history);
    }
    (void)fprintf(history->file, "%.15g", history->numbers[first]);
    for (size_t k = first + 1; k < history->count; k++)
        (void)fprintf(history->file, ",%.17g", history->numbers[k]);
    (void)fputc('\n', history->file);
    if (fflush(history->file) != 0 || ferror(history->file))
        return fail("%s: cannot write: %s", history->path, strerror(errno));
    return SUCCEEDED;
}

exit_status add_history_row(gauge_history *history, double key)
{
    if (!history->is_kept)
        history->count = 0;
    const size_t first = history->count;
    CHECK(keep(history, &key, 1));
    for (size_t g = 0; g < history->gauges->count; g++) {
        const quantity_list *const read = &history->gauges->items[g].quantities;
        for (size_t q = 0; q < read->count; q++)
            CHECK(keep(history, read->items[q].values, (size_t)value_count(&read->items[q])));
    }
    return history->path ? write_row(history, first) : SUCCEEDED;
}

/* Returns the place of the next row. */
static size_t restore_readings(const gauge_history *history, size_t next)
{
    for (size_t g = 0; g < history->gauges->count; g++) {
        const quantity_list *const read = &history->gauges->items[g].quantities;
        for (size_t q = 0; q < read->count; q++)
            for (int32_t value = 0; value < value_count(&read->items[q]); value++)
                read->items[q].values[value] = history->numbers[next++];
    }
    return next;
}

void json_history(json_writer *json, const char *key, const gauge_history *history)
{
    json_begin_array(json, key);
    for (size_t next = 0; next < history->count;) {
        json_begin_object(json, NULL);
        json_real(json, history->key, history->numbers[next]);
        next = restore_readings(history, next + 1);
        json_gauges(json, history->gauges);
        json_end_object(json);
    }
    json_end_array(json);
}

void release_history(gauge_history *history)
{
    if (history->file && history->file != stdout)
        (void)fclose(history->file);
    free(history->numbers);
}
