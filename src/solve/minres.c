/* MINRES, after Paige and Saunders. It minimises the residual in the preconditioner's norm, which
 * can be far from the Euclidean one, so the residual itself is carried along. */
#include "solve/krylov.h"

#include <math.h>

/* The QR factorisation of Lanczos's tridiagonal matrix, as far as the next column needs it. */
typedef struct factors {
    double cosine, sine;
    double above, next_above, next_beside; /* two places above the diagonal, and one */
    double beside, diagonal;
    double step, remainder; /* of the right-hand side */
    double largest;         /* on the diagonal */
} factors;

static void add_column(factors *qr, double alpha, double beta)
{
    const double unreduced = qr->sine * qr->next_beside - qr->cosine * alpha;
    qr->above = qr->next_above;
    qr->beside = qr->cosine * qr->next_beside + qr->sine * alpha;
    qr->next_above = qr->sine * beta;
    qr->next_beside = -qr->cosine * beta;
    qr->diagonal = sqrt(unreduced * unreduced + beta * beta);
    qr->largest = fmax(qr->largest, qr->diagonal);
    qr->cosine = unreduced / qr->diagonal;
    qr->sine = beta / qr->diagonal;
    qr->step = qr->cosine * qr->remainder;
    qr->remainder *= qr->sine;
}

static void swap(sumac_vector **a, sumac_vector **b)
{
    sumac_vector *const kept = *a;
    *a = *b;
    *b = kept;
}

/* z = M v, and the root of v z. */
static sumac_status precondition(smc_krylov_pass *pass, const sumac_vector *v, sumac_vector *z,
                                 double *beta)
{
    SMC_CHECK(smc_preconditioner_apply(pass->preconditioner, v, z));
    SMC_CHECK(sumac_vector_dot(v, z, beta, 1));
    if (*beta < 0)
        pass->ending = SMC_INDEFINITE_PRECONDITIONER;
    *beta = sqrt(fabs(*beta));
    return SUMAC_OK;
}

/* Lanczos's vectors v, and z = M v, are kept `beta` times too long. */
static sumac_status run(smc_krylov_pass *pass)
{
    sumac_vector *const *const work = pass->work->vectors;
    sumac_vector *v = work[0], *last_v = work[1], *z = work[2], *q = work[3];
    sumac_vector *w = work[4], *last_w = work[5];
    const double rounding = 10 * smc_epsilon(pass->op->space.precision);
    double beta = 0, last_beta = 0;
    SMC_CHECK(sumac_vector_assign(v, pass->r));
    SMC_CHECK(sumac_vector_fill(w, 0));
    SMC_CHECK(precondition(pass, v, z, &beta));
    factors qr = {.cosine = -1, .remainder = beta};
    while (pass->ending == SMC_NOT_ENDED && smc_krylov_can_divide(pass, beta)) {
        double alpha = 0, next_beta = 0, rr = 0;
        SMC_CHECK(smc_operator_apply(pass->op, z, q));
        SMC_CHECK(sumac_vector_dot(z, q, &alpha, 1));
        alpha = alpha / beta / beta;
        SMC_CHECK(sumac_vector_combine(last_v, last_beta == 0 ? 0 : -beta / last_beta, 2,
                                       (double[]){1 / beta, -alpha / beta},
                                       (sumac_vector *[]){q, v}));
        swap(&v, &last_v);
        SMC_CHECK(precondition(pass, v, q, &next_beta));
        add_column(&qr, alpha, next_beta);
        if (pass->ending != SMC_NOT_ENDED ||
            !smc_krylov_can_divide(pass, qr.diagonal < rounding * qr.largest ? 0 : qr.diagonal))
            break;
        SMC_CHECK(sumac_vector_combine(last_w, -qr.above / qr.diagonal, 2,
                                       (double[]){1 / beta / qr.diagonal, -qr.beside / qr.diagonal},
                                       (sumac_vector *[]){z, w}));
        swap(&w, &last_w);
        swap(&z, &q);
        const smc_advance step = {.x = pass->e,
                                  .p = w,
                                  .x_gain = qr.step,
                                  .r = pass->r,
                                  .keep = qr.sine * qr.sine,
                                  .q = v,
                                  .r_gain = -qr.step / qr.diagonal,
                                  .divisor = SMC_NO_SLOT};
        SMC_CHECK(smc_vector_advance(&pass->work->sums, &step));
        SMC_CHECK(smc_sums_take(&pass->work->sums, 1, 1, &rr));
        SMC_CHECK(smc_krylov_count(pass, sqrt(rr)));
        last_beta = beta;
        beta = next_beta;
    }
    return SUMAC_OK;
}

const smc_method smc_minres = {"MINRES", 6, false, run};
