/* The gauges' readings at each time, load step or mode: kept for JSON, and written as CSV. */
#ifndef SUMAC_TOOLS_SOLVE_HISTORY_H
#define SUMAC_TOOLS_SOLVE_HISTORY_H

#include "tools/solve_readings.h"

#include <stdio.h>

/* The caller sets the first four, and zeroes the rest. */
typedef struct gauge_history {
    const gauge_list *gauges;
    const char *key;  /* what tells rows apart: "time", "load" or "frequency" */
    const char *path; /* NULL for no file */
    bool is_kept;     /* for JSON */
    FILE *file;
    size_t count, capacity; /* in numbers */
    double *numbers;        /* a row is its key, and then the readings */
} gauge_history;

/* Takes the gauges' present readings. The file is whole after each row. */
exit_status add_history_row(gauge_history *history, double key);

/* A list with an object for each row. This overwrites the gauges' readings. */
void json_history(json_writer *json, const char *key, const gauge_history *history);
void release_history(gauge_history *history);

#endif
