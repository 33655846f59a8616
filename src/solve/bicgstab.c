/* BiCGStab, after van der Vorst, preconditioned on the right. The next pass cures a breakdown,
 * since it takes a new shadow residual. */
#include "solve/krylov.h"

#include <math.h>

/* z = M x and y = A z. */
static sumac_status apply_both(const smc_krylov_pass *pass, const sumac_vector *x, sumac_vector *z,
                               sumac_vector *y)
{
    SMC_CHECK(smc_preconditioner_apply(pass->preconditioner, x, z));
    return smc_operator_apply(pass->op, z, y);
}

static sumac_status run(smc_krylov_pass *pass)
{
    sumac_vector *const *const work = pass->work->vectors;
    sumac_vector *const r = pass->r, *const shadow = work[0], *const p = work[1];
    sumac_vector *const v = work[2], *const t = work[3], *const z = work[4];
    double rho = pass->estimate * pass->estimate;
    SMC_CHECK(sumac_vector_assign(shadow, r));
    SMC_CHECK(sumac_vector_assign(p, r));
    for (;;) {
        double along = 0, with_t[2], with_r[2];
        SMC_CHECK(apply_both(pass, p, z, v));
        SMC_CHECK(sumac_vector_dot(shadow, v, &along, 1));
        if (!smc_krylov_can_divide(pass, along))
            return SUMAC_OK;
        const double alpha = rho / along;
        SMC_CHECK(sumac_vector_update(pass->e, 1, alpha, z));
        SMC_CHECK(sumac_vector_update(r, 1, -alpha, v));

        SMC_CHECK(apply_both(pass, r, z, t));
        SMC_CHECK(smc_vector_dots(2, (smc_vector_pair[]){{t, r}, {t, t}}, with_t));
        const double omega = with_t[1] == 0 ? 0 : with_t[0] / with_t[1];
        SMC_CHECK(sumac_vector_update(pass->e, 1, omega, z));
        SMC_CHECK(sumac_vector_update(r, 1, -omega, t));
        SMC_CHECK(smc_vector_dots(2, (smc_vector_pair[]){{r, shadow}, {r, r}}, with_r));
        SMC_CHECK(smc_krylov_count(pass, sqrt(with_r[1])));
        if (pass->ending != SMC_NOT_ENDED || !smc_krylov_can_divide(pass, omega) ||
            !smc_krylov_can_divide(pass, with_r[0]))
            return SUMAC_OK;

        const double beta = with_r[0] / rho * (alpha / omega);
        rho = with_r[0];
        SMC_CHECK(sumac_vector_combine(p, beta, 2, (double[]){1, -beta * omega},
                                       (sumac_vector *[]){r, v}));
    }
}

const smc_method smc_bicgstab = {"BiCGStab", 5, false, run};
