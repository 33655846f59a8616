/* BiCGStab, after van der Vorst, preconditioned on the right. The next pass cures a breakdown,
 * since it takes a new shadow residual. */
#include "solve/krylov.h"

#include <math.h>

enum { RR, RHO, TR, TT, SHADOW_V, SUMS };

/* z = M x and y = A z. */
static sumac_status apply_both(const smc_krylov_pass *pass, const sumac_vector *x, sumac_vector *z,
                               sumac_vector *y)
{
    SMC_CHECK(smc_preconditioner_apply(pass->preconditioner, x, z));
    return smc_operator_apply(pass->op, z, y);
}

static sumac_status run(smc_krylov_pass *pass)
{
    const smc_column_sums *const sums = &pass->work->sums;
    sumac_vector *const *const work = pass->work->vectors;
    sumac_vector *const e = pass->e, *const r = pass->r, *const shadow = work[0],
                        *const p = work[1];
    sumac_vector *const v = work[2], *const t = work[3], *const z = work[4];
    double rho = pass->estimate * pass->estimate, results[SUMS];
    SMC_CHECK(sumac_vector_assign(shadow, r));
    SMC_CHECK(sumac_vector_assign(p, r));
    for (;;) {
        SMC_CHECK(apply_both(pass, p, z, v));
        SMC_CHECK(smc_sums_add_dot(sums, SHADOW_V, shadow, v));
        SMC_CHECK(smc_sums_round(sums, SHADOW_V));
        SMC_CHECK(smc_vector_advance(sums, &(smc_advance){e, r, z, v, rho, 1, -rho, SHADOW_V, RR}));

        SMC_CHECK(apply_both(pass, r, z, t));
        SMC_CHECK(smc_sums_add_dot(sums, TR, t, r));
        SMC_CHECK(smc_sums_add_dot(sums, TT, t, t));
        SMC_CHECK(smc_sums_take(sums, TT + 1, SUMS, results));
        if (!smc_krylov_can_divide(pass, results[SHADOW_V]))
            return SUMAC_OK;
        const double alpha = rho / results[SHADOW_V];
        const double omega = results[TT] == 0 ? 0 : results[TR] / results[TT];
        SMC_CHECK(smc_vector_advance(
            sums, &(smc_advance){e, r, z, t, omega, 1, -omega, SMC_NO_SLOT, RR}));
        SMC_CHECK(smc_sums_add_dot(sums, RHO, shadow, r));
        SMC_CHECK(smc_sums_take(sums, RHO + 1, RHO + 1, results));
        SMC_CHECK(smc_krylov_count(pass, sqrt(results[RR])));
        if (pass->ending != SMC_NOT_ENDED || !smc_krylov_can_divide(pass, omega) ||
            !smc_krylov_can_divide(pass, results[RHO]))
            return SUMAC_OK;

        const double beta = results[RHO] / rho * (alpha / omega);
        rho = results[RHO];
        SMC_CHECK(sumac_vector_combine(p, beta, 2, (double[]){1, -beta * omega},
                                       (sumac_vector *[]){r, v}));
    }
}

const smc_method smc_bicgstab = {"BiCGStab", 5, false, run};
