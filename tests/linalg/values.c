/* Files of values, as users save them. */
#include "base/memory.h"
#include "support/tap.h"

#include <locale.h>
#include <string.h>

#define ARRAY "%%MatrixMarket matrix array real general\n"

static sumac_context *context;

static sumac_status read_bytes(const char *bytes, size_t size, double **values, int64_t *count)
{
    const char *const path = tap_write_file(tap_scratch_path("values.txt"), bytes, size);
    return sumac_values_read(context, path, values, count);
}

static void accepts(const char *text, const char *description)
{
    double *values = NULL;
    int64_t count = 0;
    const sumac_status status = read_bytes(text, strlen(text), &values, &count);
    if (!tap_ok(status == SUMAC_OK && count == 3 && values[0] == 1.5 && values[1] == -2 &&
                    values[2] == 3e-7,
                "%s", description))
        tap_note("%s", sumac_context_message(context));
    sumac_free(values);
}

static void refuses_bytes(const char *bytes, size_t size, const char *message)
{
    double *values = NULL;
    int64_t count = 0;
    const sumac_status status = read_bytes(bytes, size, &values, &count);
    tap_fails(status, SUMAC_ERROR_INPUT, sumac_context_message(context), message, "refused: %s",
              message);
    sumac_free(values);
}

static void refuses(const char *text, const char *message)
{
    refuses_bytes(text, strlen(text), message);
}

static void test_accepted(void)
{
    accepts("1.5\n-2\n3e-7\n", "one value a line");
    accepts("  +1.5\t-2.0  \n\n3E-07", "blanks, tabs and no last newline");
    accepts("\xEF\xBB\xBF"
            "1.5\r\n-2\r\n3e-7\r\n",
            "a byte order mark and CRLF");
    accepts("# k, by node\r1.5\r-2 % second\r3e-7\r", "comments, and CR alone");
    accepts(ARRAY "% from a solver, 2 of 3\n3 1\n1.5\n-2\n3e-7\n", "a Matrix Market column");
    accepts("\n%%matrixmarket MATRIX Array Real General \r\n1 3\r\n1.5\r\n-2\r\n3e-7",
            "a Matrix Market row, in any case, after a blank line");
    if (tap_use_comma_locale("the host's locale is ignored"))
        accepts("1.5 -2 3e-7", "the host's locale is ignored");
    (void)setlocale(LC_ALL, "C");
}

static void test_refused(void)
{
    refuses("", "values.txt: has no values");
    refuses("1\r\n2\r\n3,5\r\n", "values.txt:3: the comma in '3,5' could be a decimal mark");
    refuses("1, 2, 3", "values.txt:1: the comma in '1,'");
    refuses("1\nnan\n", "values.txt:2: 'nan' is not a finite number");
    refuses("1e999", "'1e999' is not a finite number");
    refuses("# k\n1\n2x\n", "values.txt:3: '2x' is not a number");
    refuses_bytes("\xFF\xFE"
                  "1\0\n\0",
                  6, "UTF-16");
    refuses(ARRAY "4 1\n1\n2\n3\n", "declares 4 values, but the file has 3");
    refuses(ARRAY "2 1\n1\n2\n3\n", "declares 2 values, but the file has 3");
    refuses(ARRAY "900000000000000 1\n1\n", "declares 900000000000000 values");
    refuses(ARRAY "2 2\n1\n2\n3\n4\n", "values.txt:2: the array is 2 by 2");
    refuses(ARRAY "-1 1\n", "'-1' is not a number of rows or columns");
    refuses(ARRAY, "ends before the size");
    refuses("%%MatrixMarket matrix coordinate real general\n1 1 1\n1 1 2\n", "has 'coordinate'");

    double *values = NULL;
    int64_t count = 0;
    const sumac_status status =
        sumac_values_read(context, tap_scratch_path("absent"), &values, &count);
    tap_fails(status, SUMAC_ERROR_FILE, sumac_context_message(context), "absent: cannot read",
              "a missing file is named");
    tap_ok(sumac_values_read(context, NULL, &values, &count) == SUMAC_ERROR_ARGUMENT &&
               sumac_values_read(NULL, "absent", &values, &count) == SUMAC_ERROR_ARGUMENT,
           "null arguments are refused");
}

int main(void)
{
    tap_require(sumac_context_create(&context), NULL);
    test_accepted();
    test_refused();
    sumac_context_destroy(context);
    return tap_done();
}
