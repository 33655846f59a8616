#include "tools/progress.h"

#include "tools/timing.h"

#include <stdio.h>
#include <unistd.h>

/* A line that wraps could not be written over. */
enum { MAX_WIDTH = 79 };

static const double seconds_shown = 0.1;

progress_line start_progress(void)
{
    return (progress_line){.is_on = isatty(STDERR_FILENO)};
}

bool is_progress_due(const progress_line *line)
{
    return line->is_on && now() >= line->next_due;
}

void show_progress(progress_line *line, const char *format, ...)
{
    if (!line->is_on)
        return;
    char text[MAX_WIDTH + 1];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    line->width = fprintf(stderr, "\r%-*s", line->width, text) - 1;
    line->next_due = now() + seconds_shown;
}

void clear_progress(progress_line *line)
{
    if (line->width > 0)
        (void)fprintf(stderr, "\r%*s\r", line->width, "");
    line->width = 0;
}
