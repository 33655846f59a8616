/* The inverse of the diagonal, alone and within a Chebyshev polynomial. */
#include "base/memory.h"
#include "linalg/vector_steps.h"
#include "solve/preconditioner.h"
#include "solve/spectrum.h"

#include <inttypes.h>

typedef struct jacobi {
    sumac_operator *op;
    sumac_vector *inverse;
    bool is_positive; /* as MINRES needs */
    /* The rest is for a polynomial. */
    uint32_t degree;
    double low, high; /* the eigenvalues that it is fitted to */
    sumac_vector *other, *image;
} jacobi;

static sumac_status update(void *data)
{
    jacobi *const self = data;
    SMC_CHECK(sumac_operator_diagonal(self->op, self->inverse));
    if (self->is_positive)
        SMC_CHECK(sumac_vector_abs(self->inverse, self->inverse));
    SMC_CHECK(smc_vector_invert(self->inverse));
    if (self->degree == 0)
        return SUMAC_OK;
    SMC_CHECK(smc_bound_spectrum(self->op, self->inverse, &self->high));
    /* A polynomial of degree n can damp real eigenvalues down to about 1 / n^2 of the largest. It
     * amplifies complex ones, unless it is fitted to a shorter interval. */
    const bool is_real = sumac_operator_symmetry(self->op) != SUMAC_UNSYMMETRIC;
    self->low = self->high / (is_real ? 2.0 * self->degree * self->degree : 4);
    return SUMAC_OK;
}

static sumac_status create(sumac_operator *op, smc_method_name method, uint32_t degree, void **data)
{
    static const char label[] = "the preconditioner's vectors";
    jacobi *self = NULL;
    SMC_CHECK(SMC_NEW(&op->space.context->error, self, 1));
    *self = (jacobi){.op = op, .is_positive = method == SMC_METHOD_MINRES, .degree = degree};
    *data = self;
    SMC_CHECK(sumac_operator_create_vector(op, label, 1, &self->inverse));
    if (degree > 1) {
        SMC_CHECK(sumac_operator_create_vector(op, label, 1, &self->other));
        SMC_CHECK(sumac_operator_create_vector(op, label, 1, &self->image));
    }
    return update(self);
}

static void release(void *data)
{
    jacobi *const self = data;
    sumac_vector_destroy(self->inverse);
    sumac_vector_destroy(self->other);
    sumac_vector_destroy(self->image);
    free(self);
}

static sumac_status create_jacobi(sumac_operator *op, const smc_solver_choices *choices,
                                  void **data)
{
    return create(op, (smc_method_name)choices->method, 0, data);
}

static sumac_status apply_jacobi(void *data, const sumac_vector *r, sumac_vector *z)
{
    return sumac_vector_multiply(z, ((const jacobi *)data)->inverse, r);
}

static void describe_jacobi(const void *data, smc_text *text)
{
    (void)data;
    smc_text_add(text, "Jacobi");
}

const smc_preconditioner_kind smc_jacobi = {create_jacobi, update, apply_jacobi, describe_jacobi,
                                            release};

static sumac_status create_chebyshev(sumac_operator *op, const smc_solver_choices *choices,
                                     void **data)
{
    return create(op, (smc_method_name)choices->method, choices->chebyshev_degree, data);
}

/* Two vectors take turns to hold the iterates, so that the last lands in z. */
static sumac_status apply_chebyshev(void *data, const sumac_vector *r, sumac_vector *z)
{
    const jacobi *const self = data;
    sumac_vector *const iterates[] = {self->degree % 2 ? z : self->other,
                                      self->degree % 2 ? self->other : z};
    for (uint32_t k = 0; k < self->degree; k++) {
        const smc_chebyshev_step step = smc_chebyshev_step_of(self->low, self->high, k);
        sumac_vector *const next = iterates[k % 2];
        const sumac_vector *const present = k > 0 ? iterates[1 - k % 2] : NULL;
        if (present)
            SMC_CHECK(smc_operator_apply(self->op, present, self->image));
        SMC_CHECK(smc_vector_relax(next, &(smc_relaxation){.weights = self->inverse,
                                                           .b = r,
                                                           .present = present,
                                                           .image = self->image,
                                                           .past = k > 1 ? next : NULL,
                                                           .momentum = step.momentum,
                                                           .gain = step.gain}));
    }
    return SUMAC_OK;
}

static void describe_chebyshev(const void *data, smc_text *text)
{
    smc_text_add(text, "Chebyshev (degree %" PRIu32 ")", ((const jacobi *)data)->degree);
}

const smc_preconditioner_kind smc_chebyshev = {create_chebyshev, update, apply_chebyshev,
                                               describe_chebyshev, release};
