#include "solve/preconditioner.h"

#include "assemble/options.h"
#include "base/memory.h"
#include "solve/choice.h"

static sumac_status copy(void *data, const sumac_vector *r, sumac_vector *z)
{
    (void)data;
    return sumac_vector_assign(z, r);
}

static void describe_none(const void *data, smc_text *text)
{
    (void)data;
    smc_text_add(text, "no preconditioner");
}

static void describe_custom(const void *data, smc_text *text)
{
    (void)data;
    smc_text_add(text, "the caller's preconditioner");
}

static const smc_preconditioner_kind none = {.apply = copy, .describe = describe_none};

static const smc_preconditioner_kind *const kinds[SMC_PRECONDITIONER_NAMES] = {
#ifdef HAVE_SUPERLU
    [SMC_PRECONDITIONER_DIRECT] = &smc_direct,
#endif
    [SMC_PRECONDITIONER_NONE] = &none,
    [SMC_PRECONDITIONER_JACOBI] = &smc_jacobi,
    [SMC_PRECONDITIONER_MULTIGRID] = &smc_multigrid,
    [SMC_PRECONDITIONER_SADDLE] = &smc_saddle,
    [SMC_PRECONDITIONER_BLOCK_JACOBI] = &smc_block_jacobi,
    [SMC_PRECONDITIONER_CHEBYSHEV] = &smc_chebyshev,
};

bool smc_has_preconditioner(smc_preconditioner_name name)
{
    return kinds[name] != NULL;
}

const char *smc_preconditioner_title(smc_preconditioner_name name)
{
    static const char *const titles[SMC_PRECONDITIONER_NAMES] = {
        [SMC_PRECONDITIONER_NONE] = "no preconditioner",
        [SMC_PRECONDITIONER_JACOBI] = "Jacobi",
        [SMC_PRECONDITIONER_BLOCK_JACOBI] = "block Jacobi",
        [SMC_PRECONDITIONER_CHEBYSHEV] = "Chebyshev",
        [SMC_PRECONDITIONER_MULTIGRID] = "multigrid",
        [SMC_PRECONDITIONER_SADDLE] = "blocks by field",
        [SMC_PRECONDITIONER_DIRECT] = "SuperLU",
    };
    return titles[name];
}

static sumac_status begin(sumac_operator *op, const smc_preconditioner_kind *kind, void *data,
                          sumac_preconditioner **made)
{
    SMC_CHECK(SMC_NEW(&op->space.context->error, *made, 1));
    **made = (sumac_preconditioner){
        .references = 1, .op = smc_operator_retain(op), .kind = *kind, .data = data};
    return SUMAC_OK;
}

sumac_status smc_preconditioner_create(sumac_operator *op, smc_preconditioner_name name,
                                       const smc_solver_choices *choices,
                                       sumac_preconditioner **preconditioner)
{
    sumac_context *const context = op->space.context;
    sumac_preconditioner *made = NULL;
    *preconditioner = NULL;
    if (!kinds[name])
        return SMC_FAIL(&context->error, SUMAC_ERROR_UNSUPPORTED,
                        "a direct solve needs SuperLU, which this Sumac was built without");
    const bool lacks_matrix = name == SMC_PRECONDITIONER_MULTIGRID && !op->matrix;
    SMC_CHECK(begin(op, lacks_matrix ? &smc_matrix_free_multigrid : kinds[name], NULL, &made));
    smc_context_start_timer(context, "precondition");
    const sumac_status status =
        made->kind.create ? made->kind.create(op, choices, &made->data) : SUMAC_OK;
    smc_context_stop_timer(context);
    if (status == SUMAC_OK)
        *preconditioner = made;
    else
        sumac_preconditioner_destroy(made);
    return status;
}

sumac_status sumac_preconditioner_create(sumac_operator *op, const sumac_options *options,
                                         sumac_preconditioner **preconditioner)
{
    if (preconditioner)
        *preconditioner = NULL;
    if (!op)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK_GIVEN(&op->space.context->error, preconditioner);
    SMC_CHECK(smc_options_check(options, op->space.context));
    const smc_solver_choices choices = smc_options_solver_choices(options);
    const smc_preconditioner_name name = choices.preconditioner == SMC_PRECONDITIONER_AUTO
                                             ? smc_default_preconditioner(op)
                                             : (smc_preconditioner_name)choices.preconditioner;
    return smc_preconditioner_create(op, name, &choices, preconditioner);
}

sumac_status sumac_preconditioner_create_custom(sumac_operator *op, sumac_apply_function apply,
                                                sumac_update_function update, void *data,
                                                sumac_preconditioner **preconditioner)
{
    if (preconditioner)
        *preconditioner = NULL;
    if (!op)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK_GIVEN(&op->space.context->error, apply);
    SMC_CHECK_GIVEN(&op->space.context->error, preconditioner);
    const smc_preconditioner_kind kind = {
        .update = update, .apply = apply, .describe = describe_custom};
    return begin(op, &kind, data, preconditioner);
}

void sumac_preconditioner_destroy(sumac_preconditioner *preconditioner)
{
    if (!preconditioner || --preconditioner->references > 0)
        return;
    if (preconditioner->kind.release && preconditioner->data)
        preconditioner->kind.release(preconditioner->data);
    sumac_operator_destroy(preconditioner->op);
    free(preconditioner);
}

sumac_status sumac_preconditioner_update(sumac_preconditioner *preconditioner)
{
    if (!preconditioner)
        return SUMAC_ERROR_ARGUMENT;
    if (!preconditioner->kind.update)
        return SUMAC_OK;
    sumac_context *const context = preconditioner->op->space.context;
    smc_context_start_timer(context, "precondition");
    const sumac_status status = preconditioner->kind.update(preconditioner->data);
    smc_context_stop_timer(context);
    preconditioner->is_broken = status != SUMAC_OK;
    return status;
}

sumac_status sumac_preconditioner_apply(sumac_preconditioner *preconditioner, const sumac_vector *r,
                                        sumac_vector *z)
{
    if (!preconditioner)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK(smc_operator_check_pair(preconditioner->op, r, z, __func__, "r", "z"));
    if (preconditioner->is_broken)
        return SMC_FAIL(&r->space.context->error, SUMAC_ERROR_ARGUMENT,
                        "%s: the preconditioner's last update failed", __func__);
    return smc_apply_by_column(preconditioner->kind.apply, preconditioner->data, r, z);
}
