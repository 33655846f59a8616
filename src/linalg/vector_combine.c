/* Linear combinations of any number of vectors. */
#include "linalg/vector_kernels.h"

#include <inttypes.h>
#include <stdio.h>

/* The terms are whole vectors, or else the columns of a basis for one column of the result. */
typedef struct combination {
    const sumac_vector *result;
    uint32_t column;
    double beta;
    uint32_t count;
    const double *coefficients;
    const sumac_vector *const *vectors;
    const sumac_vector *basis;
} combination;

static bool term_is_result(const combination *sum, uint32_t k)
{
    if (!sum->basis)
        return smc_vectors_coincide(sum->vectors[k], sum->result);
    return smc_spans_overlap(smc_vector_column(sum->basis, k),
                             smc_vector_column(sum->result, sum->column));
}

static void add_input(smc_vector_inputs *inputs, smc_vector_columns operand, double coefficient)
{
    inputs->operands[inputs->count] = operand;
    inputs->coefficients[inputs->count++] = coefficient;
}

/* A long sum takes several launches, each of which continues from the result. So terms that are the
 * result itself join the first. */
static sumac_status combine(const combination *sum)
{
    const smc_vector_space space = sum->result->space;
    const uint32_t columns = sum->basis ? 1 : sum->result->columns;
    const smc_vector_columns result = smc_vector_operand(sum->result, sum->column);
    double own_coefficient = sum->beta;
    bool reads_result = sum->beta != 0;
    for (uint32_t k = 0; k < sum->count; k++)
        if (term_is_result(sum, k)) {
            own_coefficient += sum->coefficients[k];
            reads_result = true;
        }
    smc_vector_inputs inputs = {0};
    if (reads_result)
        add_input(&inputs, result, own_coefficient);
    for (uint32_t k = 0; k < sum->count; k++) {
        if (term_is_result(sum, k))
            continue;
        if (inputs.count == SMC_VECTOR_INPUTS) {
            SMC_CHECK(smc_vector_transform(space, columns, result, SMC_DO_COMBINE, &inputs));
            inputs.count = 0;
            add_input(&inputs, result, 1);
        }
        add_input(&inputs,
                  sum->basis ? smc_vector_operand(sum->basis, k)
                             : smc_vector_operand(sum->vectors[k], 0),
                  sum->coefficients[k]);
    }
    return smc_vector_transform(space, columns, result,
                                inputs.count > 0 ? SMC_DO_COMBINE : SMC_DO_FILL, &inputs);
}

sumac_status sumac_vector_update(sumac_vector *result, double beta, double alpha,
                                 const sumac_vector *x)
{
    SMC_CHECK(smc_vector_check_target(result, __func__));
    SMC_CHECK(smc_vector_check_input(x, result, result->columns, __func__, "x"));
    return combine(&(combination){result, 0, beta, 1, &alpha, &x, NULL});
}

sumac_status sumac_vector_combine(sumac_vector *result, double beta, int32_t count,
                                  const double *coefficients, sumac_vector *const *vectors)
{
    SMC_CHECK(smc_vector_check_target(result, __func__));
    smc_error *const error = &result->space.context->error;
    if (count < 0)
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT, "%s: the count %" PRId32 " is negative",
                        __func__, count);
    if (count > 0) {
        SMC_CHECK_GIVEN(error, coefficients);
        SMC_CHECK_GIVEN(error, vectors);
    }
    for (int32_t k = 0; k < count; k++) {
        char name[sizeof "vectors[-2147483648]"];
        (void)snprintf(name, sizeof name, "vectors[%" PRId32 "]", k);
        SMC_CHECK(smc_vector_check_input(vectors[k], result, result->columns, __func__, name));
    }
    return combine(&(combination){result, 0, beta, (uint32_t)count, coefficients,
                                  (const sumac_vector *const *)vectors, NULL});
}

static bool is_column_of(const sumac_vector *result, const sumac_vector *basis)
{
    for (uint32_t k = 0; result->columns == 1 && k < basis->columns; k++) {
        smc_span column = smc_vector_column(basis, k), own = smc_vector_span(result);
        column.bytes = own.bytes = 1;
        if (smc_spans_overlap(column, own))
            return true;
    }
    return false;
}

sumac_status sumac_vector_combine_columns(sumac_vector *result, double beta,
                                          const sumac_vector *basis, const double *coefficients,
                                          int64_t count)
{
    SMC_CHECK(smc_vector_check_target(result, __func__));
    SMC_CHECK(smc_vector_check_fit(basis, result->space, 0, __func__, "basis"));
    SMC_CHECK(smc_vector_check_count(result, coefficients, count,
                                     (uint64_t)basis->columns * result->columns, __func__,
                                     "coefficients"));
    if (smc_vectors_overlap(basis, result) && !is_column_of(result, basis))
        return SMC_FAIL(&result->space.context->error, SUMAC_ERROR_ARGUMENT,
                        "%s: the result overlaps the basis, but is not one column of it", __func__);
    for (uint32_t c = 0; c < result->columns; c++)
        SMC_CHECK(combine(&(combination){result, c, beta, basis->columns,
                                         coefficients + (size_t)c * basis->columns, NULL, basis}));
    return SUMAC_OK;
}
