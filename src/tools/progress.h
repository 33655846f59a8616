/* One line on standard error that says how far a long run is, if that is a terminal. */
#ifndef SUMAC_TOOLS_PROGRESS_H
#define SUMAC_TOOLS_PROGRESS_H

#include "tools/report.h"

#include <stdbool.h>

typedef struct progress_line {
    bool is_on;
    int width;       /* of what it shows now */
    double next_due; /* by now() */
} progress_line;

progress_line start_progress(void);

/* Whether the line has stood long enough to be read. */
bool is_progress_due(const progress_line *line);
void show_progress(progress_line *line, const char *format, ...) PRINTF_LIKE(2, 3);

/* Must come before anything else is printed. */
void clear_progress(progress_line *line);

#endif
