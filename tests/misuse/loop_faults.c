/* Fails each host allocation in turn, while the caller's code runs in loops and as an element. */
#include "support/faults.h"
#include "support/tap.h"

/* A plan stores the matrices of large cells, and fuses those of small ones. */
enum { COUNT = 4, LARGE_CELL = 40 };

static const char definitions[] = "#define TWO 2\nint twice(int a) { return TWO * a; }";

/* Code with the array x, the numbers a and n, and the function twice(). */
static long make_code(sumac_context *context, const char *body, sumac_code **code, sumac_array **x)
{
    long failures = 0;
    fault_start();
    PERSIST(
        sumac_array_create(context, "x", SUMAC_INT32, 1, (int64_t[]){COUNT}, SUMAC_ROW_MAJOR, x));
    PERSIST(sumac_array_write(*x, (int32_t[]){3, 1, 4, 2}, COUNT));
    PERSIST(sumac_code_create(context, "body", body, code));
    PERSIST(sumac_code_add_definitions(*code, "definitions", definitions));
    PERSIST(sumac_code_set_array(*code, "x", *x));
    PERSIST(sumac_code_set_real(*code, "a", 1.5));
    PERSIST(sumac_code_set_integer(*code, "n", 7));
    PERSIST(sumac_code_set_checked(*code, 1));
    return failures;
}

static long reduce(sumac_context *context, uint64_t *digest)
{
    sumac_code *code = NULL;
    sumac_array *x = NULL;
    sumac_loop *loop = NULL;
    double total = 0;
    int64_t place = 0;
    long failures =
        make_code(context, "x(i) = twice(x(i)); total = a * x(i); least = x(i) + n;", &code, &x);
    PERSIST(sumac_loop_create(code, &loop));
    PERSIST(sumac_loop_set_range(loop, 1, NULL, (int64_t[]){COUNT}));
    PERSIST(sumac_loop_add_reduction(loop, "total", SUMAC_REDUCE_SUM, SUMAC_FLOAT64, 1));
    PERSIST(sumac_loop_add_reduction(loop, "least", SUMAC_REDUCE_MIN_LOCATION, SUMAC_INT64, 1));
    PERSIST(sumac_loop_run(loop));
    PERSIST(sumac_loop_read(loop, "total", &total, 1));
    PERSIST(sumac_loop_read_location(loop, "least", &place, 1));
    fault_digest(digest, &total, sizeof total);
    fault_digest(digest, &place, sizeof place);
    sumac_loop_destroy(loop);
    sumac_array_destroy(x);
    sumac_code_destroy(code);
    return failures;
}

/* The loop is built again when it becomes a scan. */
static long rebuild_and_scan(sumac_context *context, uint64_t *digest)
{
    sumac_code *code = NULL;
    sumac_array *x = NULL, *result = NULL;
    sumac_loop *loop = NULL;
    int32_t values[COUNT + 1] = {0};
    long failures = make_code(context, "product = twice(x(0) > 0);", &code, &x);
    PERSIST(sumac_array_create(context, "result", SUMAC_INT32, 1, (int64_t[]){1}, SUMAC_ROW_MAJOR,
                               &result));
    PERSIST(sumac_loop_create(code, &loop));
    PERSIST(sumac_loop_set_range(loop, 1, (int64_t[]){1}, (int64_t[]){COUNT}));
    PERSIST(
        sumac_loop_add_operator(loop, "product", "left *= right;", SUMAC_INT32, &(int32_t){1}, 1));
    PERSIST(sumac_loop_set_result(loop, "product", result, NULL));
    PERSIST(sumac_loop_build(loop));
    PERSIST(sumac_loop_set_scan(loop, SUMAC_SCAN_INCLUSIVE, "x(i) += product;"));
    PERSIST(sumac_loop_run(loop));
    PERSIST(sumac_array_read(x, values, COUNT));
    PERSIST(sumac_array_read(result, values + COUNT, 1));
    fault_digest(digest, values, sizeof values);
    sumac_loop_destroy(loop);
    sumac_array_destroy(result);
    sumac_array_destroy(x);
    sumac_code_destroy(code);
    return failures;
}

static long run_teams(sumac_context *context, uint64_t *digest)
{
    sumac_code *code = NULL;
    sumac_array *x = NULL;
    sumac_loop *loop = NULL;
    int32_t values[COUNT] = {0};
    long failures =
        make_code(context, "kept[0] = x(league_rank); x(league_rank) = twice(kept[0]);", &code, &x);
    PERSIST(sumac_loop_create(code, &loop));
    PERSIST(sumac_loop_set_teams(loop, COUNT, 1));
    PERSIST(sumac_loop_set_scratch(loop, "kept", SUMAC_INT32, 1));
    PERSIST(sumac_loop_run(loop));
    PERSIST(sumac_array_read(x, values, COUNT));
    fault_digest(digest, values, sizeof values);
    sumac_loop_destroy(loop);
    sumac_array_destroy(x);
    sumac_code_destroy(code);
    return failures;
}

static int32_t nodes_each;

static long assemble_elements(sumac_context *context, uint64_t *digest)
{
    sumac_code *code = NULL;
    sumac_array *x = NULL;
    sumac_connectivity *chain = NULL;
    sumac_plan *plan = NULL;
    sumac_matrix *matrix = NULL;
    sumac_vector *vector = NULL;
    const int64_t size = COUNT + nodes_each - 1;
    int64_t rows[COUNT * LARGE_CELL], bytes[3] = {0};
    uint64_t checksum = 0;
    for (int32_t k = 0; k < COUNT * nodes_each; k++)
        rows[k] = k / nodes_each + k % nodes_each;
    long failures = make_code(context, "K(0, 1) = a * x(cell); F(1) = twice(x(cell));", &code, &x);
    PERSIST(sumac_connectivity_create(context, size, size, 1, &chain));
    PERSIST(sumac_connectivity_add_cells(chain, COUNT, nodes_each, rows, nodes_each, NULL));
    PERSIST(sumac_plan_estimate_elements(chain, &code, 1, NULL, bytes, bytes + 1, bytes + 2));
    PERSIST(sumac_plan_create_elements(chain, &code, 1, NULL, &plan));
    PERSIST(sumac_plan_create_matrix(plan, &matrix));
    PERSIST(sumac_plan_create_vector(plan, &vector));
    PERSIST(sumac_plan_assemble(plan, matrix, vector));
    PERSIST(sumac_plan_wait(plan));
    PERSIST(sumac_matrix_invariants(matrix, NULL, NULL, digest));
    PERSIST(sumac_vector_checksum(vector, &checksum));
    fault_digest(digest, &checksum, sizeof checksum);
    fault_digest(digest, bytes, sizeof bytes);
    sumac_vector_destroy(vector);
    sumac_matrix_destroy(matrix);
    sumac_plan_destroy(plan);
    sumac_connectivity_destroy(chain);
    sumac_array_destroy(x);
    sumac_code_destroy(code);
    return failures;
}

int main(void)
{
    fault_sweep("reductions", reduce, 1);
    if (tap_is_full()) {
        fault_sweep("an operator and a scan", rebuild_and_scan, 1);
        fault_sweep("teams", run_teams, 1);
        nodes_each = 2;
        fault_sweep("small elements", assemble_elements, 1);
        nodes_each = LARGE_CELL;
        fault_sweep("large elements", assemble_elements, 1);
    }
    return tap_done();
}
