#include "solve/choice.h"

#include "assemble/plan_traits.h"
#include "linalg/matrix.h"

/* The unknowns up to which a direct solve is the first choice for a hard system, and the last. */
enum { QUICK_DIRECT_ROWS = 20000, MOST_DIRECT_ROWS = 200000 };

static bool can_factor(const sumac_operator *op, uint64_t most_rows)
{
    return op->matrix && op->space.size <= most_rows &&
           smc_has_preconditioner(SMC_PRECONDITIONER_DIRECT);
}

static smc_preconditioner_name plain_preconditioner(const sumac_operator *op)
{
    return op->kind.diagonal ? SMC_PRECONDITIONER_JACOBI : SMC_PRECONDITIONER_NONE;
}

smc_preconditioner_name smc_default_preconditioner(const sumac_operator *op)
{
    if (op->matrix && smc_traits_of(op->plan).field_count > 1)
        return SMC_PRECONDITIONER_SADDLE;
    if (op->matrix && smc_has_preconditioner(SMC_PRECONDITIONER_MULTIGRID))
        return SMC_PRECONDITIONER_MULTIGRID;
    return plain_preconditioner(op);
}

static void add(smc_attempts *attempts, smc_method_name method, smc_preconditioner_name name)
{
    attempts->list[attempts->count++] = (smc_attempt){method, name};
}

smc_attempts smc_choose_attempts(const sumac_operator *op, const smc_solver_choices *choices)
{
    const sumac_symmetry symmetry = sumac_operator_symmetry(op);
    const bool picks_method = choices->method == SMC_METHOD_AUTO;
    const bool picks_preconditioner = choices->preconditioner == SMC_PRECONDITIONER_AUTO;
    const bool picks_both = picks_method && picks_preconditioner;
    smc_attempts attempts = {0};
    if (choices->method == SMC_METHOD_DIRECT ||
        (picks_both && symmetry != SUMAC_DEFINITE && can_factor(op, QUICK_DIRECT_ROWS))) {
        add(&attempts, SMC_METHOD_DIRECT, SMC_PRECONDITIONER_DIRECT);
        return attempts;
    }
    const smc_method_name method = !picks_method                 ? (smc_method_name)choices->method
                                   : symmetry == SUMAC_DEFINITE  ? SMC_METHOD_CG
                                   : symmetry == SUMAC_SYMMETRIC ? SMC_METHOD_MINRES
                                                                 : SMC_METHOD_GMRES;
    add(&attempts, method,
        picks_preconditioner ? smc_default_preconditioner(op)
                             : (smc_preconditioner_name)choices->preconditioner);
    if (picks_both && can_factor(op, MOST_DIRECT_ROWS))
        add(&attempts, SMC_METHOD_DIRECT, SMC_PRECONDITIONER_DIRECT);
    return attempts;
}
