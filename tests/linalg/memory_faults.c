/* Fails each host allocation in turn, while a new matrix gets its kernels and its index. */
#include "linalg/sample.h"
#include "support/faults.h"
#include "support/tap.h"

static sumac_context *context;

static long run(const sumac_matrix *original, uint64_t *checksum)
{
    sumac_matrix *matrix = NULL;
    sumac_vector *x = NULL, *y = NULL;
    long failures = 0;
    PERSIST(sumac_matrix_duplicate(original, &matrix));
    PERSIST(sumac_matrix_create_domain_vector(matrix, "x", 1, &x));
    PERSIST(sumac_matrix_create_range_vector(matrix, "y", 1, &y));
    PERSIST(sumac_matrix_update(matrix, 2, 1, original));
    PERSIST(sumac_matrix_diagonal(matrix, x));
    PERSIST(sumac_matrix_multiply(matrix, 1, x, 1, y));
    PERSIST(sumac_matrix_multiply_transposed(matrix, 1, y, 1, x));
    PERSIST(sumac_matrix_scale_sides(matrix, x, NULL));
    PERSIST(sumac_matrix_invariants(matrix, NULL, NULL, checksum));
    sumac_vector_destroy(x);
    sumac_vector_destroy(y);
    sumac_matrix_destroy(matrix);
    return failures;
}

int main(void)
{
    const sample shape = {20, 3, 7, SMC_BLOCK_CSR, SMC_DOUBLE, sample_irregular};
    tap_require(sumac_context_create(&context), NULL);
    long failures = 0, allowed = -1;
    uint64_t expected = 0, checksum = 0;
    bool is_right = true, is_done = false;
    /* The first round has no fault. Each has a new pattern, which must make everything anew. */
    for (; !is_done; allowed++) {
        sumac_matrix *const matrix = sample_matrix(context, &shape);
        if (allowed >= 0)
            fault_after(allowed);
        failures += run(matrix, allowed < 0 ? &expected : &checksum);
        is_done = allowed >= 0 && fault_cancel();
        is_right &= allowed < 0 || checksum == expected;
        sumac_matrix_destroy(matrix);
    }
    tap_ok(failures == allowed - 1 && failures > 0, "each of %ld faults is reported", failures);
    tap_ok(is_right && context->references == 1 && context->held_bytes == 0,
           "the call can then be made again, and nothing is left");
    sumac_context_destroy(context);
    return tap_done();
}
