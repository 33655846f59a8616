/* Preconditioned conjugate gradients, after Hestenes and Stiefel. */
#include "solve/krylov.h"

#include <math.h>

/* A negative definite operator or preconditioner serves as well as a positive one. */
static bool keeps_sign(smc_krylov_pass *pass, double value, double last, smc_ending otherwise)
{
    if (smc_krylov_can_divide(pass, value) && last != 0 && (value < 0) != (last < 0))
        pass->ending = otherwise;
    return pass->ending == SMC_NOT_ENDED;
}

static sumac_status run(smc_krylov_pass *pass)
{
    sumac_vector *const r = pass->r, *const p = pass->work->vectors[0];
    sumac_vector *const q = pass->work->vectors[1], *const z = q;
    double last_rz = 0, last_pq = 0;
    while (pass->ending == SMC_NOT_ENDED) {
        double rz = 0, pq = 0, rr = 0;
        SMC_CHECK(smc_preconditioner_apply(pass->preconditioner, r, z));
        SMC_CHECK(sumac_vector_dot(r, z, &rz, 1));
        if (!keeps_sign(pass, rz, last_rz, SMC_INDEFINITE_PRECONDITIONER))
            break;
        SMC_CHECK(sumac_vector_update(p, last_rz == 0 ? 0 : rz / last_rz, 1, z));
        SMC_CHECK(smc_operator_apply(pass->op, p, q));
        SMC_CHECK(sumac_vector_dot(p, q, &pq, 1));
        if (!keeps_sign(pass, pq, last_pq, SMC_INDEFINITE_OPERATOR))
            break;
        SMC_CHECK(sumac_vector_update(pass->e, 1, rz / pq, p));
        SMC_CHECK(sumac_vector_update(r, 1, -rz / pq, q));
        SMC_CHECK(sumac_vector_dot(r, r, &rr, 1));
        SMC_CHECK(smc_krylov_count(pass, sqrt(rr)));
        last_rz = rz;
        last_pq = pq;
    }
    return SUMAC_OK;
}

const smc_method smc_cg = {"CG", 2, false, run};
