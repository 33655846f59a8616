/* Matrix Market files, and outputs that put them in place together. */
#include "base/file.h"
#include "base/memory.h"
#include "linalg/sample.h"
#include "support/tap.h"

#include <float.h>
#include <glob.h>
#include <locale.h>
#include <string.h>
#include <unistd.h>

static sumac_context *context;

static char *read_scratch(const char *name)
{
    char *text = NULL;
    size_t size = 0;
    tap_require(smc_file_read(tap_scratch_path(name), &text, &size, &context->error), context);
    return text;
}

static bool scratch_holds(const char *name, const char *expected)
{
    char *const text = read_scratch(name);
    const bool is_equal = strcmp(text, expected) == 0;
    free(text);
    return is_equal;
}

static void write_sample(const sample *shape)
{
    sumac_matrix *const matrix = sample_matrix(context, shape);
    sumac_vector *const vector = sample_vector(context, shape);
    sumac_output *output = NULL;
    tap_require(sumac_output_create(context, &output), context);
    tap_require(sumac_output_add_matrix(output, tap_scratch_path("K.mtx"), matrix), context);
    tap_require(sumac_output_add_vector(output, tap_scratch_path("F.mtx"), vector), context);
    tap_require(sumac_output_commit(output), context);
    sumac_output_destroy(output);
    sumac_matrix_destroy(matrix);
    sumac_vector_destroy(vector);
}

static double quarters(uint64_t row, uint64_t column)
{
    return (double)row / 2 - (double)column / 4;
}

static const sample small = {2, 1, 1, SMC_BLOCK_CSR, SMC_DOUBLE, quarters};
static const char small_matrix[] = "%%MatrixMarket matrix coordinate real general\n"
                                   "2 2 4\n1 1 0\n1 2 -0.25\n2 1 0.5\n2 2 0.25\n";
static const char small_vector[] = "%%MatrixMarket matrix array real general\n2 1\n0\n0.5\n";

static void test_text(const char *description)
{
    write_sample(&small);
    tap_ok(scratch_holds("K.mtx", small_matrix) && scratch_holds("F.mtx", small_vector), "%s",
           description);
}

static double two_entries(uint64_t row, uint64_t column)
{
    return row == 0 && column == 4 ? 3 : row == 2 && column == 2 ? 4 : 0;
}

static void test_rectangle(uint32_t rows, const char *expected, double trace, double frobenius)
{
    const sample shape = {rows, 1, 2, SMC_CSR, SMC_DOUBLE, two_entries};
    sumac_matrix *const matrix = sample_rectangle(context, &shape, 5);
    sumac_output *output = NULL;
    double invariants[2] = {-1, -1};
    tap_require(sumac_output_create(context, &output), context);
    tap_require(sumac_output_add_matrix(output, tap_scratch_path("R.mtx"), matrix), context);
    tap_require(sumac_output_commit(output), context);
    tap_require(sumac_matrix_invariants(matrix, &invariants[0], &invariants[1], NULL), context);
    tap_ok(scratch_holds("R.mtx", expected) && invariants[0] == trace && invariants[1] == frobenius,
           "the file and the invariants of a %u by 5 matrix", rows);
    sumac_output_destroy(output);
    sumac_matrix_destroy(matrix);
}

static void test_comma_locale(void)
{
    if (!tap_use_comma_locale("the host's locale is ignored"))
        return;
    test_text("the host's locale is ignored");
    (void)setlocale(LC_ALL, "C");
}

static double awkward(uint64_t row, uint64_t column)
{
    static const double extremes[] = {-DBL_MAX, DBL_TRUE_MIN, -DBL_MIN, 0.1, 1 + DBL_EPSILON};
    return row < SMC_LENGTH(extremes) ? extremes[row] : sample_irregular(row, column);
}

static bool matrix_reads_back(const sample *shape)
{
    char *const text = read_scratch("K.mtx");
    char *at = text + strcspn(text, "\n");
    const uint64_t size = (uint64_t)shape->nodes * shape->components;
    bool is_right = strtoull(at, &at, 10) == size;
    is_right &= strtoull(at, &at, 10) == size;
    uint64_t entries_left = strtoull(at, &at, 10);
    for (uint64_t row = 0; row < size; row++)
        for (uint64_t column = 0; column < size; column++)
            if (sample_has_entry(shape, row, column)) {
                is_right &= strtoull(at, &at, 10) == row + 1;
                is_right &= strtoull(at, &at, 10) == column + 1;
                is_right &= strtod(at, &at) == sample_value(shape, row, column);
                entries_left--;
            }
    is_right &= entries_left == 0 && strcmp(at, "\n") == 0;
    free(text);
    return is_right;
}

static bool vector_reads_back(const sample *shape)
{
    double *values = NULL;
    int64_t count = 0;
    tap_require(sumac_values_read(context, tap_scratch_path("F.mtx"), &values, &count), context);
    bool is_right = count == (int64_t)shape->nodes * shape->components;
    for (int64_t row = 0; row < count; row++)
        is_right &= values[row] == sample_value(shape, (uint64_t)row, 0);
    sumac_free(values);
    return is_right;
}

static void test_round_trip(const sample *shape, const char *threads)
{
    setenv("SUMAC_THREADS", threads, 1);
    write_sample(shape);
    tap_ok(matrix_reads_back(shape) && vector_reads_back(shape),
           "%u nodes of %u on %s threads: every entry reads back, sorted and exact", shape->nodes,
           shape->components, threads);
}

static bool has_temporary_files(void)
{
    glob_t found;
    const bool has_some = glob(tap_scratch_path(".[!.]*"), 0, NULL, &found) != GLOB_NOMATCH;
    globfree(&found);
    return has_some;
}

static void test_failures(void)
{
    write_sample(&small);
    const sample other = {5, 2, 1, SMC_CSR, SMC_DOUBLE, sample_irregular};
    sumac_matrix *const matrix = sample_matrix(context, &other);
    sumac_output *output = NULL;
    tap_require(sumac_output_create(context, &output), context);
    tap_require(sumac_output_add_matrix(output, tap_scratch_path("K.mtx"), matrix), context);
    tap_ok(scratch_holds("K.mtx", small_matrix) && has_temporary_files(),
           "a file waits under a temporary name");
    sumac_status status = sumac_output_add_matrix(output, tap_scratch_path("absent/K.mtx"), matrix);
    tap_fails(status, SUMAC_ERROR_FILE, sumac_context_message(context), "absent/K.mtx",
              "a missing folder is named");
    if (access("/dev/full", W_OK) == 0) {
        status = sumac_output_add_matrix(output, "/dev/full", matrix);
        tap_fails(status, SUMAC_ERROR_FILE, sumac_context_message(context), "No space left",
                  "a full disk is reported");
    } else {
        tap_skip("no /dev/full", "a full disk is reported");
    }
    tap_ok(sumac_output_add_matrix(output, NULL, matrix) == SUMAC_ERROR_ARGUMENT &&
               sumac_output_add_vector(output, tap_scratch_path("F.mtx"), NULL) ==
                   SUMAC_ERROR_ARGUMENT &&
               sumac_output_commit(NULL) == SUMAC_ERROR_ARGUMENT,
           "null arguments are refused");
    sumac_output_destroy(output);
    tap_ok(scratch_holds("K.mtx", small_matrix) && !has_temporary_files(),
           "an output that is not committed leaves no trace");

    sumac_context *stranger = NULL;
    tap_require(sumac_context_create(&stranger), NULL);
    tap_require(sumac_output_create(stranger, &output), stranger);
    status = sumac_output_add_matrix(output, tap_scratch_path("K.mtx"), matrix);
    tap_fails(status, SUMAC_ERROR_ARGUMENT, sumac_context_message(stranger), "another context",
              "a matrix of another context is refused");
    sumac_context_destroy(stranger);
    sumac_output_destroy(output);
    sumac_matrix_destroy(matrix);
}

int main(void)
{
    tap_require(sumac_context_create(&context), NULL);
    test_text("a small system's files, to the letter");
    test_comma_locale();
    test_rectangle(3, "%%MatrixMarket matrix coordinate real general\n3 5 2\n1 5 3\n3 3 4\n", 4, 5);
    test_rectangle(0, "%%MatrixMarket matrix coordinate real general\n0 5 0\n", 0, 0);
    /* Enough entries for several batches of chunks. */
    test_round_trip(&(sample){1500, 3, 389, SMC_BLOCK_CSR, SMC_DOUBLE, awkward}, "1");
    test_round_trip(&(sample){1500, 3, 7919, SMC_CSR, SMC_DOUBLE, awkward}, "3");
    test_round_trip(&(sample){200, 2, 37, SMC_CSR, SMC_SINGLE, sample_irregular}, "2");
    test_failures();
    sumac_context_destroy(context);
    return tap_done();
}
