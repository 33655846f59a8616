/* The inverse of the diagonal. */
#include "base/memory.h"
#include "solve/preconditioner.h"

typedef struct jacobi {
    sumac_operator *op;
    sumac_vector *inverse;
    bool is_positive; /* as MINRES needs */
} jacobi;

static sumac_status update(void *data)
{
    const jacobi *const self = data;
    SMC_CHECK(sumac_operator_diagonal(self->op, self->inverse));
    if (self->is_positive)
        SMC_CHECK(sumac_vector_abs(self->inverse, self->inverse));
    return smc_vector_invert(self->inverse);
}

static sumac_status create(sumac_operator *op, const smc_solver_choices *choices, void **data)
{
    jacobi *self = NULL;
    SMC_CHECK(SMC_NEW(&op->space.context->error, self, 1));
    *self = (jacobi){.op = op, .is_positive = choices->method == SMC_METHOD_MINRES};
    *data = self;
    SMC_CHECK(sumac_operator_create_vector(op, "the inverse of the diagonal", 1, &self->inverse));
    return update(self);
}

static sumac_status apply(void *data, const sumac_vector *r, sumac_vector *z)
{
    return sumac_vector_multiply(z, ((const jacobi *)data)->inverse, r);
}

static void describe(const void *data, smc_text *text)
{
    (void)data;
    smc_text_add(text, "Jacobi");
}

static void release(void *data)
{
    sumac_vector_destroy(((jacobi *)data)->inverse);
    free(data);
}

const smc_preconditioner_kind smc_jacobi = {create, update, apply, describe, release};
