/* Preconditioned conjugate gradients, after Hestenes and Stiefel. An iteration waits once: the
 * device works out the step's length, and the host learns of its result with the next r . z. */
#include "solve/krylov.h"

#include <math.h>

enum { RR, RZ, PQ, SUMS };

typedef struct history {
    double rz, pq; /* 0 at first */
    double rate;   /* by which the last iteration reduced the residual */
} history;

/* A negative definite operator or preconditioner serves as well as a positive one. */
static bool keeps_sign(smc_krylov_pass *pass, double value, double last, smc_ending otherwise)
{
    if (smc_krylov_can_divide(pass, value) && last != 0 && (value < 0) != (last < 0))
        pass->ending = otherwise;
    return pass->ending == SMC_NOT_ENDED;
}

static sumac_status take_step(const smc_krylov_pass *pass, double rz, history *last)
{
    const smc_column_sums *const sums = &pass->work->sums;
    sumac_vector *const p = pass->work->vectors[0], *const z = pass->work->vectors[1], *const q = z;
    SMC_CHECK(sumac_vector_update(p, last->rz == 0 ? 0 : rz / last->rz, 1, z));
    last->rz = rz;
    SMC_CHECK(smc_operator_apply(pass->op, p, q));
    SMC_CHECK(smc_sums_add_dot(sums, PQ, p, q));
    SMC_CHECK(smc_sums_round(sums, PQ));
    return smc_vector_advance(sums, &(smc_advance){pass->e, pass->r, p, q, rz, 1, -rz, PQ, RR});
}

static sumac_status judge_step(smc_krylov_pass *pass, const double results[SUMS], history *last)
{
    if (!keeps_sign(pass, results[PQ], last->pq, SMC_INDEFINITE_OPERATOR))
        return SUMAC_OK;
    last->pq = results[PQ];
    last->rate = sqrt(results[RR]) / pass->estimate;
    return smc_krylov_count(pass, sqrt(results[RR]));
}

/* If so, a second wait costs less than applying the preconditioner in vain. */
static bool may_be_last(const smc_krylov_pass *pass, const history *last)
{
    return pass->estimate * last->rate * last->rate <= 4 * pass->aim;
}

static sumac_status run(smc_krylov_pass *pass)
{
    const smc_column_sums *const sums = &pass->work->sums;
    sumac_vector *const z = pass->work->vectors[1];
    history last = {0};
    for (bool is_judged = true; pass->ending == SMC_NOT_ENDED;) {
        double results[SUMS];
        SMC_CHECK(smc_preconditioner_apply(pass->preconditioner, pass->r, z));
        SMC_CHECK(smc_sums_add_dot(sums, RZ, pass->r, z));
        SMC_CHECK(smc_sums_take(sums, RZ + 1, SUMS, results));
        if (!is_judged)
            SMC_CHECK(judge_step(pass, results, &last));
        if (pass->ending != SMC_NOT_ENDED ||
            !keeps_sign(pass, results[RZ], last.rz, SMC_INDEFINITE_PRECONDITIONER))
            break;
        SMC_CHECK(take_step(pass, results[RZ], &last));
        is_judged = may_be_last(pass, &last);
        if (is_judged) {
            SMC_CHECK(smc_sums_take(sums, RR + 1, SUMS, results));
            SMC_CHECK(judge_step(pass, results, &last));
        }
    }
    return SUMAC_OK;
}

const smc_method smc_cg = {"CG", 2, false, run};
