/* Fails each host allocation in turn, in operations on vectors. */
#include "support/faults.h"
#include "support/tap.h"

enum { SIZE = 5 };

/* A vector in a numbering that is not the caller's. */
static sumac_vector *make_renumbered(sumac_context *context)
{
    static const int64_t cells[] = {3, 0, 1, 4, 0, 2, 4, 3};
    sumac_connectivity *chain = NULL;
    sumac_options *options = NULL;
    sumac_plan *plan = NULL;
    sumac_vector *vector = NULL;
    tap_require(sumac_connectivity_create(context, SIZE, SIZE, 1, &chain), context);
    tap_require(sumac_connectivity_add_cells(chain, 4, 2, cells, 0, NULL), context);
    tap_require(sumac_options_create(context, &options), context);
    tap_require(sumac_options_set(options, "numbering", "sumac"), context);
    tap_require(sumac_plan_create_sum(chain, options, &plan), context);
    tap_require(sumac_plan_create_vector(plan, &vector), context);
    sumac_plan_destroy(plan);
    sumac_options_destroy(options);
    sumac_connectivity_destroy(chain);
    return vector;
}

static long make_and_reduce(sumac_context *context, uint64_t *digest)
{
    long failures = 0;
    sumac_vector *x = NULL, *basis = NULL, *column = NULL, *wrapped = NULL;
    double results[1] = {0};
    fault_start();
    PERSIST(sumac_vector_create(context, "x", SUMAC_PRECISION_DOUBLE, SIZE, 1, &x));
    PERSIST(sumac_vector_create_like(x, "basis", 2, &basis));
    PERSIST(sumac_vector_view_columns(basis, 1, 1, &column));
    PERSIST(sumac_vector_wrap(sumac_vector_array(column), x, &wrapped));
    PERSIST(sumac_vector_write(x, (double[]){1, 2, 3, 4, 5}, SIZE));
    PERSIST(sumac_vector_write(wrapped, (double[]){5, 4, 3, 2, 1}, SIZE));
    PERSIST(sumac_vector_dot(x, column, results, 1));
    fault_digest(digest, results, sizeof results);
    sumac_vector_destroy(wrapped);
    sumac_vector_destroy(column);
    sumac_vector_destroy(basis);
    sumac_vector_destroy(x);
    return failures;
}

static long use_every_operation(sumac_context *context, uint64_t *digest)
{
    long failures = 0;
    sumac_vector *const x = make_renumbered(context), *y = NULL, *basis = NULL, *plain = NULL;
    double results[SIZE + 6] = {0};
    int64_t rows[SIZE] = {0};
    fault_start();
    PERSIST(sumac_vector_create(context, "plain", SUMAC_PRECISION_DOUBLE, SIZE, 1, &plain));
    PERSIST(sumac_vector_create_like(x, "y", 1, &y));
    PERSIST(sumac_vector_create_like(x, "basis", 2, &basis));
    PERSIST(sumac_vector_write(x, (double[]){1, -2, 3, 4, 5}, SIZE));
    PERSIST(sumac_vector_randomize(basis, 1, -1, 1));
    PERSIST(sumac_vector_fill(y, 2));
    PERSIST(sumac_vector_scale(y, 3));
    PERSIST(sumac_vector_update(y, 1, 2, x));
    PERSIST(sumac_vector_combine(y, 2, 2, (double[]){3, 4}, (sumac_vector *[]){x, y}));
    PERSIST(sumac_vector_combine_columns(y, 2, basis, (double[]){3, 4}, 2));
    PERSIST(sumac_vector_multiply(y, x, y));
    PERSIST(sumac_vector_reciprocal(y, y));
    PERSIST(sumac_vector_assign(plain, y));
    PERSIST(sumac_vector_write_array(y, sumac_vector_array(plain)));
    PERSIST(sumac_vector_abs(x, x));
    PERSIST(sumac_vector_read_array(x, sumac_vector_array(plain)));
    PERSIST(sumac_vector_read(y, results, SIZE));
    PERSIST(sumac_vector_sum(plain, results + SIZE, 1));
    PERSIST(sumac_vector_norm(y, SUMAC_NORM_2, results + SIZE + 1, 1));
    PERSIST(sumac_vector_norm(y, SUMAC_NORM_MAX, results + SIZE + 2, 1));
    PERSIST(sumac_vector_weighted_norm(y, x, results + SIZE + 3, 1));
    PERSIST(sumac_vector_dot_pairs(basis, x, results + SIZE + 4, 2));
    PERSIST(sumac_vector_copy_numbering(y, rows, SIZE));
    PERSIST(sumac_vector_checksum(y, digest));
    fault_digest(digest, results, sizeof results);
    fault_digest(digest, rows, sizeof rows);
    sumac_vector_destroy(plain);
    sumac_vector_destroy(basis);
    sumac_vector_destroy(y);
    sumac_vector_destroy(x);
    return failures;
}

static long fuse(sumac_context *context, uint64_t *digest)
{
    long failures = 0;
    sumac_vector *const x = make_renumbered(context), *y = NULL;
    sumac_code *code = NULL;
    sumac_fused *fused = NULL;
    double results[SIZE + 1] = {0};
    fault_start();
    PERSIST(sumac_vector_create_like(x, "y", 1, &y));
    PERSIST(sumac_vector_write(x, (double[]){1, 2, 3, 4, 5}, SIZE));
    PERSIST(sumac_code_create(context, "step", "y += x * row; most = y;", &code));
    PERSIST(sumac_fused_create(code, &fused));
    PERSIST(sumac_fused_set_input(fused, "x", x));
    PERSIST(sumac_fused_set_output(fused, "y", y));
    sumac_loop *const loop = sumac_fused_loop(fused);
    PERSIST(sumac_loop_add_reduction(loop, "most", SUMAC_REDUCE_MAX_LOCATION, SUMAC_FLOAT64, 1));
    PERSIST(sumac_fused_run(fused));
    PERSIST(sumac_loop_read(loop, "most", results + SIZE, 1));
    PERSIST(sumac_vector_read(y, results, SIZE));
    fault_digest(digest, results, sizeof results);
    sumac_fused_destroy(fused);
    sumac_code_destroy(code);
    sumac_vector_destroy(y);
    sumac_vector_destroy(x);
    return failures;
}

int main(void)
{
    fault_sweep("vectors", make_and_reduce, 1);
    if (tap_is_full()) {
        fault_sweep("every operation on vectors", use_every_operation, 1);
        fault_sweep("a fused operation", fuse, 1);
    }
    return tap_done();
}
