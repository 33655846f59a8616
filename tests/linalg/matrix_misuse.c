/* Wrong calls on matrices are refused by name, and change nothing. */
#include "base/memory.h"
#include "linalg/sample.h"
#include "support/tap.h"

enum { NODES = 100, ROWS = 2 * NODES };

static const sample usual = {NODES, 2, 7, SMC_BLOCK_CSR, SMC_DOUBLE, sample_scattered};
static sumac_context *context;
static sumac_matrix *wide, *square;

static void must(sumac_status status)
{
    tap_require(status, context);
}

static void refused(sumac_status status, const char *part)
{
    tap_fails(status, SUMAC_ERROR_ARGUMENT, sumac_context_message(context), part, "%s", part);
}

static void test_vectors(void)
{
    sumac_vector *x = NULL, *y = NULL, *pair = NULL, *unordered = NULL, *inside = NULL;
    sumac_array *part = NULL;
    must(sumac_matrix_create_domain_vector(wide, "x", 1, &x));
    must(sumac_matrix_create_range_vector(wide, "y", 1, &y));
    refused(sumac_matrix_create_range_vector(wide, "pair", 0, &pair),
            "sumac_matrix_create_range_vector");
    must(sumac_matrix_create_range_vector(wide, "pair", 2, &pair));
    must(sumac_vector_create(context, "unordered", SUMAC_PRECISION_DOUBLE, ROWS, 1, &unordered));
    must(sumac_array_slice(sumac_matrix_array(square), NULL, &(int64_t){ROWS}, NULL, &part));
    must(sumac_vector_wrap(part, y, &inside));
    refused(sumac_matrix_multiply(wide, 1, NULL, 0, y), "sumac_matrix_multiply: x is NULL");
    refused(sumac_matrix_multiply(wide, 1, x, 0, NULL), "y is NULL");
    refused(sumac_matrix_multiply(wide, 1, y, 0, x), "x has 200 rows, not 400");
    refused(sumac_matrix_multiply_transposed(wide, 1, x, 0, y), "x has 400 rows, not 200");
    refused(sumac_matrix_multiply(wide, 1, x, 0, pair), "y has 2 columns, not 1");
    refused(sumac_matrix_multiply(wide, 1, x, 0, unordered), "y is in another numbering");
    refused(sumac_matrix_multiply(square, 1, y, 0, y), "x and y overlap");
    refused(sumac_matrix_multiply(square, 1, y, 0, inside), "y overlaps the matrix's values");
    refused(sumac_matrix_scale_sides(square, inside, NULL), "left overlaps");
    refused(sumac_matrix_scale_sides(wide, y, y), "right has 200 rows");
    refused(sumac_matrix_diagonal(wide, y), "200 by 400, not square");
    refused(sumac_matrix_diagonal(square, pair), "diagonal has 2 columns");
    refused(sumac_matrix_add_diagonal(square, 1, y), "no diagonal entry in row 4");

    const int64_t bare = sumac_context_counter(context, SUMAC_COUNTER_HELD_BYTES);
    must(sumac_context_set_memory_limit(context, bare + sumac_matrix_entry_count(wide)));
    const sumac_status no_room = sumac_matrix_multiply(wide, 1, x, 0, y);
    tap_fails(no_room, SUMAC_ERROR_MEMORY, sumac_context_message(context), "the matrix's",
              "the first product needs room for the pattern");
    tap_ok(sumac_context_counter(context, SUMAC_COUNTER_HELD_BYTES) == bare, "and keeps no part");
    must(sumac_context_set_memory_limit(context, 0));
    must(sumac_matrix_multiply(wide, 1, x, 0, y));

    const int64_t held = sumac_context_counter(context, SUMAC_COUNTER_HELD_BYTES);
    must(sumac_context_set_memory_limit(context, held + 2 * sumac_matrix_entry_count(wide) + 1));
    const sumac_status status = sumac_matrix_multiply_transposed(wide, 1, y, 0, x);
    tap_fails(status, SUMAC_ERROR_MEMORY, sumac_context_message(context), "transpose",
              "half an index fits");
    tap_ok(sumac_context_counter(context, SUMAC_COUNTER_HELD_BYTES) == held, "and is given back");
    must(sumac_context_set_memory_limit(context, 0));
    sumac_vector *const vectors[] = {x, y, pair, unordered, inside};
    for (size_t v = 0; v < sizeof vectors / sizeof(sumac_vector *); v++)
        sumac_vector_destroy(vectors[v]);
    sumac_array_destroy(part);
}

static void refused_pair(sumac_matrix *other, const char *part)
{
    refused(sumac_matrix_update(square, 2, 1, other), part);
    sumac_matrix_destroy(other);
}

static void test_pairs(void)
{
    static const struct {
        sample shape;
        const char *part;
    } others[] = {
        {{NODES, 2, 7, SMC_BLOCK_CSR, SMC_SINGLE, sample_scattered}, "different precisions"},
        {{NODES, 2, 7, SMC_CSR, SMC_DOUBLE, sample_scattered}, "different layouts"},
        {{NODES, 2, 3, SMC_BLOCK_CSR, SMC_DOUBLE, sample_scattered}, "different numberings"},
        {{ROWS, 1, 7, SMC_BLOCK_CSR, SMC_DOUBLE, sample_scattered}, "different block sizes"},
        {{NODES, 2, 7, SMC_BLOCK_CSR, SMC_DOUBLE, sample_irregular}, "different patterns"},
    };
    for (size_t o = 0; o < SMC_LENGTH(others); o++)
        refused_pair(sample_rectangle(context, &others[o].shape, others[o].shape.nodes),
                     others[o].part);
    sumac_context *foreign = NULL;
    must(sumac_context_create(&foreign));
    refused_pair(sample_rectangle(foreign, &usual, NODES), "different contexts");
    refused_pair(NULL, "a matrix is NULL");
    refused(sumac_matrix_assign(square, wide),
            "sumac_matrix_assign: the matrices have different sizes");
    sumac_context_destroy(foreign);
}

static sumac_status wrap(sumac_array *array, int64_t begin, int64_t end, int64_t step,
                         sumac_matrix **matrix)
{
    sumac_array *slice = NULL;
    must(sumac_array_slice(array, &begin, &end, &step, &slice));
    const sumac_status status = smc_matrix_wrap(square->pattern, SMC_DOUBLE, slice, matrix);
    sumac_array_destroy(slice);
    return status;
}

static void test_wrapping(void)
{
    const int64_t count = sumac_matrix_entry_count(square);
    sumac_array *room = NULL, *host = NULL;
    sumac_matrix *first = NULL, *second = NULL;
    must(sumac_array_create(context, "room", SUMAC_FLOAT64, 1, &(int64_t){2 * count},
                            SUMAC_ROW_MAJOR, &room));
    must(sumac_array_create_mirror(room, &host));
    refused(wrap(room, 1, count, 1, &first), "elements, not");
    refused(wrap(room, 0, 2 * count, 2, &first), "'room' has gaps");
    refused(wrap(host, 0, count, 1, &first), "'room' is on the host");
    must(wrap(room, 0, count, 1, &first));
    must(wrap(room, 1, count + 1, 1, &second));
    refused(sumac_matrix_update(first, 1, 1, second), "values overlap");
    sumac_matrix_destroy(first);
    sumac_matrix_destroy(second);
    sumac_array_destroy(room);
    sumac_array_destroy(host);
}

static void test_counts_and_nulls(void)
{
    int64_t numbers[2 * ROWS];
    sumac_matrix *matrix = wide;
    refused(sumac_matrix_copy_csr(wide, numbers, ROWS, NULL, NULL, 0),
            "start_count is 200, but must be 201");
    refused(sumac_matrix_copy_csr(wide, NULL, 0, numbers, NULL, 1), "entry_count is 1");
    refused(sumac_matrix_copy_numbering(wide, NULL, 0, numbers, ROWS), "column_count is 200");
    must(sumac_matrix_copy_numbering(wide, NULL, 0, numbers, 2 * ROWS));
    tap_ok(numbers[3] == 15 && numbers[2 * ROWS - 1] == 2 * ROWS - 13,
           "the columns have their own numbering");
    const sumac_status statuses[] = {
        sumac_matrix_duplicate(NULL, &matrix),
        sumac_matrix_duplicate(wide, NULL),
        sumac_matrix_create_domain_vector(NULL, "x", 1, NULL),
        sumac_matrix_create_range_vector(wide, NULL, 1, NULL),
        sumac_matrix_multiply(NULL, 1, NULL, 0, NULL),
        sumac_matrix_multiply_transposed(NULL, 1, NULL, 0, NULL),
        sumac_matrix_diagonal(NULL, NULL),
        sumac_matrix_add_diagonal(NULL, 1, NULL),
        sumac_matrix_zero(NULL),
        sumac_matrix_scale(NULL, 1),
        sumac_matrix_scale_sides(NULL, NULL, NULL),
        sumac_matrix_assign(NULL, NULL),
        sumac_matrix_update(NULL, 1, 1, wide),
        sumac_matrix_prepare(NULL),
        sumac_matrix_prepare_transposed(NULL),
    };
    bool are_refused = !matrix && !sumac_matrix_array(NULL);
    for (size_t s = 0; s < SMC_LENGTH(statuses); s++)
        are_refused &= statuses[s] == SUMAC_ERROR_ARGUMENT;
    tap_ok(are_refused, "null arguments");
}

int main(void)
{
    uint64_t before = 0, after = 0;
    tap_require(sumac_context_create(&context), NULL);
    wide = sample_rectangle(context, &usual, 2 * NODES);
    square = sample_rectangle(context, &usual, NODES);
    must(sumac_matrix_invariants(square, NULL, NULL, &before));
    test_vectors();
    test_pairs();
    test_wrapping();
    test_counts_and_nulls();
    must(sumac_matrix_invariants(square, NULL, NULL, &after));
    sumac_matrix_destroy(wide);
    sumac_matrix_destroy(square);
    tap_ok(after == before && context->held_bytes == 0 && context->references == 1,
           "nothing changed, and everything was released");
    sumac_context_destroy(context);
    return tap_done();
}
