/* The columns that an operator nearly annihilates, as callers give and take them. */
#include "base/memory.h"
#include "solve/operator.h"

static sumac_status duplicate(const sumac_vector *modes, sumac_vector **copy)
{
    SMC_CHECK(
        sumac_vector_create_like(modes, "the near null space", (int32_t)modes->columns, copy));
    const sumac_status status = sumac_vector_assign(*copy, modes);
    if (status != SUMAC_OK) {
        sumac_vector_destroy(*copy);
        *copy = NULL;
    }
    return status;
}

sumac_status sumac_operator_set_near_null_space(sumac_operator *op, const sumac_vector *modes)
{
    if (!op)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK(smc_vector_check_fit(modes, op->space, 0, __func__, "modes"));
    if (op->anatomy)
        return SMC_FAIL(&op->space.context->error, SUMAC_ERROR_ARGUMENT,
                        "%s: the modes must be set before the first solve or preconditioner",
                        __func__);
    sumac_vector *copy = NULL;
    SMC_CHECK(duplicate(modes, &copy));
    sumac_vector_destroy(op->near_null_space);
    op->near_null_space = copy;
    return SUMAC_OK;
}

/* Each field has columns of its own, and its rows follow the last field's. */
static sumac_status list_motions(const smc_anatomy *anatomy, double *columns, smc_error *error)
{
    for (uint32_t f = 0; f < anatomy->field_count; f++) {
        const size_t rows = (size_t)anatomy->fields[f].node_count * anatomy->fields[f].components;
        uint32_t count = 0;
        double *modes = NULL;
        SMC_CHECK(smc_field_modes(anatomy, f, &count, &modes, error));
        for (size_t m = 0; m < count; m++)
            for (size_t row = 0; row < rows; row++)
                columns[m * anatomy->row_count + row] = modes[row * count + m];
        free(modes);
        if (f + 1 < anatomy->field_count)
            columns += (size_t)count * anatomy->row_count + rows;
    }
    return SUMAC_OK;
}

sumac_status sumac_operator_copy_near_null_space(sumac_operator *op, sumac_vector **modes)
{
    if (modes)
        *modes = NULL;
    if (!op)
        return SUMAC_ERROR_ARGUMENT;
    smc_error *const error = &op->space.context->error;
    SMC_CHECK_GIVEN(error, modes);
    if (op->near_null_space)
        return duplicate(op->near_null_space, modes);
    sumac_status status = SUMAC_OK;
    const smc_anatomy *anatomy = NULL;
    double *columns = NULL;
    sumac_vector *made = NULL;
    uint32_t count = 0;
    SMC_CHECK(smc_operator_anatomy(op, &anatomy));
    for (uint32_t f = 0; f < anatomy->field_count; f++)
        count += smc_motion_count(&anatomy->fields[f]);
    SMC_TRY(SMC_NEW(error, columns, count * op->space.size));
    SMC_TRY(list_motions(anatomy, columns, error));
    SMC_TRY(sumac_operator_create_vector(op, "the near null space", (int32_t)count, &made));
    SMC_TRY(sumac_vector_write(made, columns, (int64_t)(count * op->space.size)));
    *modes = made;
    made = NULL;
done:
    sumac_vector_destroy(made);
    free(columns);
    return status;
}
