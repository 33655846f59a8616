#include "support/tap.h"

#include <ftw.h>
#include <locale.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int test_count;

static void report(bool passed, const char *skip_reason, const char *format, va_list arguments)
    SMC_PRINTF(3, 0);

static void report(bool passed, const char *skip_reason, const char *format, va_list arguments)
{
    printf("%s %d - ", passed ? "ok" : "not ok", ++test_count);
    vprintf(format, arguments);
    if (skip_reason)
        printf(" # SKIP %s", skip_reason);
    printf("\n");
    (void)fflush(stdout);
}

#define REPORT(passed, skip_reason)                                                                \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        report(passed, skip_reason, format, arguments);                                            \
        va_end(arguments);                                                                         \
    } while (0)

bool tap_ok(bool passed, const char *format, ...)
{
    REPORT(passed, NULL);
    return passed;
}

bool tap_near(double value, double expected, double tolerance, const char *format, ...)
{
    const bool passed = fabs(value - expected) <= tolerance;
    REPORT(passed, NULL);
    if (!passed)
        tap_note("got %.17g, expected %.17g within %g", value, expected, tolerance);
    return passed;
}

bool tap_fails(sumac_status status, sumac_status expected, const char *message, const char *part,
               const char *format, ...)
{
    const bool passed = status == expected && strstr(message, part);
    REPORT(passed, NULL);
    if (!passed)
        tap_note("got status %d, '%s'; expected %d, '%s'", status, message, expected, part);
    return passed;
}

void tap_skip(const char *reason, const char *format, ...)
{
    REPORT(true, reason);
}

void tap_note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    printf("# ");
    vprintf(format, arguments);
    printf("\n");
    va_end(arguments);
}

void tap_require(sumac_status status, const sumac_context *context)
{
    if (status == SUMAC_OK)
        return;
    printf("Bail out! status %d: %s\n", status, sumac_context_message(context));
    exit(EXIT_FAILURE);
}

bool tap_is_full(void)
{
    const char *const setting = getenv("SUMAC_TEST_FULL");
    return setting && *setting;
}

const char *tap_source_path(const char *format, ...)
{
    static char path[4096];
    const char *const top = getenv("top_srcdir");
    const int length = snprintf(path, sizeof path / 2, "%s/", top ? top : ".");
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(path + (length > 0 ? strlen(path) : 0), sizeof path / 2, format, arguments);
    va_end(arguments);
    return path;
}

static _Noreturn void bail_out(const char *action, const char *object)
{
    printf("Bail out! cannot %s %s\n", action, object);
    exit(EXIT_FAILURE);
}

static char scratch_folder[2048];

static int remove_entry(const char *path, const struct stat *facts, int type, struct FTW *place)
{
    (void)facts;
    (void)type;
    (void)place;
    return remove(path);
}

static void remove_scratch_folder(void)
{
    enum { OPEN_FOLDERS = 16 };
    (void)nftw(scratch_folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

const char *tap_scratch_path(const char *name)
{
    static char path[2 * sizeof scratch_folder];
    if (!*scratch_folder) {
        const char *const parent = getenv("TMPDIR");
        (void)snprintf(scratch_folder, sizeof scratch_folder, "%s/sumac-test-XXXXXX",
                       parent && *parent ? parent : "/tmp");
        if (!mkdtemp(scratch_folder) || atexit(remove_scratch_folder) != 0)
            bail_out("make", scratch_folder);
    }
    (void)snprintf(path, sizeof path, "%s/%s", scratch_folder, name);
    return path;
}

const char *tap_write_file(const char *path, const void *bytes, size_t size)
{
    /* Truncating a file makes some file systems write it out at once, which is slow. */
    (void)remove(path);
    FILE *const stream = fopen(path, "wb");
    if (!stream || fwrite(bytes, 1, size, stream) != size || fclose(stream) != 0)
        bail_out("write", path);
    return path;
}

bool tap_use_comma_locale(const char *description)
{
    const char *const name = getenv("SUMAC_TEST_COMMA_LOCALE");
    if (!name || !*name) {
        tap_skip("no comma locale could be made", "%s", description);
        return false;
    }
    if (!setlocale(LC_ALL, name) || strcmp(localeconv()->decimal_point, ",") != 0)
        bail_out("get a decimal comma from the locale", name);
    return true;
}

int tap_done(void)
{
    printf("1..%d\n", test_count);
    return EXIT_SUCCESS;
}
