#include "tools/report.h"

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { USUAL_COLUMNS = 80 };

static int progress_width; /* of the line that stands on the terminal */

void show_progress(const char *format, ...)
{
    if (tcgetpgrp(STDERR_FILENO) != getpgrp())
        return;
    char text[USUAL_COLUMNS];
    /* A line that wraps could not be written over. */
    struct winsize window = {0};
    (void)ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    const bool is_narrow = window.ws_col > 0 && window.ws_col < sizeof text;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, is_narrow ? window.ws_col : sizeof text, format, arguments);
    va_end(arguments);
    progress_width = fprintf(stderr, "\r%-*s", progress_width, text) - 1;
}

void clear_progress(void)
{
    if (progress_width > 0)
        (void)fprintf(stderr, "\r%*s\r", progress_width, "");
    progress_width = 0;
}

void print_message(const char *format, va_list arguments)
{
    clear_progress();
    (void)fputs("sumac: ", stderr);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
}

exit_status fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_message(format, arguments);
    va_end(arguments);
    return FAILED;
}

exit_status outcome(const sumac_context *context, sumac_status status)
{
    return status == SUMAC_OK ? SUCCEEDED : fail("%s", sumac_context_message(context));
}

exit_status flush_standard_output(void)
{
    if (fflush(stdout) != 0 || ferror(stdout))
        return fail("standard output: cannot write: %s", strerror(errno));
    return SUCCEEDED;
}
