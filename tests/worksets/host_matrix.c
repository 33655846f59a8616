/* A matrix on the host does what one on the device does, to the bit. */
#include "base/memory.h"
#include "linalg/sample.h"
#include "support/tap.h"

#include <sumac_cl.h>

static sumac_context *context;

static void must(sumac_status status)
{
    tap_require(status, context);
}

typedef enum step { MULTIPLY, TRANSPOSE, SCALE_SIDES, SHIFT, DIAGONAL, UPDATE, SCALE, ZERO } step;

static const char *const step_names[] = {
    "product", "transposed product", "scaled sides", "shift", "diagonal",
    "sum",     "multiple",           "zero"};

static sumac_status take_step(step which, sumac_matrix *matrix, const sumac_matrix *other,
                              const sumac_vector *x, sumac_vector *y)
{
    switch (which) {
    case MULTIPLY:
        return sumac_matrix_multiply(matrix, 0.3, x, -1.7, y);
    case TRANSPOSE:
        return sumac_matrix_multiply_transposed(matrix, 1.1, x, 0, y);
    case SCALE_SIDES:
        return sumac_matrix_scale_sides(matrix, x, x);
    case SHIFT:
        return sumac_matrix_add_diagonal(matrix, 0.7, x);
    case DIAGONAL:
        return sumac_matrix_diagonal(matrix, y);
    case UPDATE:
        return sumac_matrix_update(matrix, 0.9, 1.3, other);
    case SCALE:
        return sumac_matrix_scale(matrix, 0.1);
    case ZERO:
        break;
    }
    return sumac_matrix_zero(matrix);
}

static uint64_t checksum_of(const sumac_matrix *matrix, const sumac_vector *vector)
{
    uint64_t of_matrix = 0, of_vector = 0;
    must(sumac_matrix_invariants(matrix, NULL, NULL, &of_matrix));
    must(sumac_vector_checksum(vector, &of_vector));
    return of_matrix + of_vector;
}

static void check(const char *name, const sample *shape)
{
    sumac_matrix *const other = sample_matrix(context, shape);
    sumac_vector *const x = sample_vector(context, shape);
    sumac_matrix *matrices[2] = {NULL};
    sumac_vector *results[2] = {NULL};
    for (size_t k = 0; k < 2; k++) {
        other->pattern->is_on_host = k == 1;
        must(sumac_matrix_duplicate(other, &matrices[k]));
        results[k] = sample_vector(context, shape);
    }
    tap_ok(smc_matrix_is_on_host(matrices[1]), "%s: the copy lies on the host", name);
    for (step which = MULTIPLY; which <= ZERO; which++) {
        const uint64_t before = checksum_of(matrices[1], results[1]);
        for (size_t k = 0; k < 2; k++)
            must(take_step(which, matrices[k], other, x, results[k]));
        const uint64_t after = checksum_of(matrices[1], results[1]);
        tap_ok(after != before && after == checksum_of(matrices[0], results[0]), "%s: %s", name,
               step_names[which]);
    }
    cl_mem values = NULL;
    sumac_status status = sumac_matrix_buffers(matrices[1], NULL, NULL, &values, NULL);
    tap_fails(status, SUMAC_ERROR_UNSUPPORTED, sumac_context_message(context), "lies on the host",
              "%s: it has no cl_mem", name);
    status = sumac_matrix_update(matrices[0], 1, 1, matrices[1]);
    tap_fails(status, SUMAC_ERROR_UNSUPPORTED, sumac_context_message(context), "lies on the host",
              "%s: the device cannot add it", name);
    for (size_t k = 0; k < 2; k++) {
        sumac_matrix_destroy(matrices[k]);
        sumac_vector_destroy(results[k]);
    }
    sumac_vector_destroy(x);
    sumac_matrix_destroy(other);
}

int main(void)
{
    must(sumac_context_create(&context));
    check("blocks", &(sample){2501, 3, 7, SMC_BLOCK_CSR, SMC_DOUBLE, sample_irregular});
    if (tap_is_full())
        check("csr in single precision",
              &(sample){2501, 2, 7, SMC_CSR, SMC_SINGLE, sample_irregular});
    sumac_context_destroy(context);
    return tap_done();
}
