#include "tools/report.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

void print_message(const char *format, va_list arguments)
{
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
