/* A KSP as the method of a solver. */
#include "petsc/guard.h"

#include <stdlib.h>

typedef struct method {
    sumac_operator *op; /* which the solver keeps alive */
    KSP ksp;
    Mat mat; /* these three are made when the operator first has values */
    Vec b, x;
} method;

static PetscErrorCode take_values(guard *own, method *job)
{
    if (job->mat)
        CALL_SUMAC(own, sumac_petsc_refresh_mat(job->op, job->mat));
    else
        CALL_SUMAC(own, sumac_petsc_create_mat(job->op, &job->mat));
    if (!job->b)
        PetscCall(MatCreateVecs(job->mat, &job->x, &job->b));
    PetscCall(KSPSetOperators(job->ksp, job->mat, job->mat));
    /* Some preconditioners, such as those that split fields, take options only from a matrix. */
    PetscCall(KSPSetFromOptions(job->ksp));
    return KSPSetUp(job->ksp);
}

static sumac_status update(void *data)
{
    method *const job = data;
    guard own;
    const sumac_status status = raise_guard(sumac_operator_context(job->op), "the solver", &own);
    return status != SUMAC_OK ? status : lower_guard(&own, take_values(&own, job));
}

static PetscErrorCode blame(guard *own, KSP ksp, KSPConvergedReason reason, PetscInt iterations)
{
    KSPType type = NULL;
    PC pc = NULL;
    PCType pc_type = NULL;
    PCFailedReason failure = PC_NOERROR;
    char text[256];
    PetscCall(KSPGetType(ksp, &type));
    PetscCall(KSPGetPC(ksp, &pc));
    PetscCall(PCGetType(pc, &pc_type));
    PetscCall(PCGetFailedReason(pc, &failure));
    (void)snprintf(text, sizeof text,
                   "PETSc's %s with %s did not converge: %s%s%s after %" PetscInt_FMT " iterations",
                   type, pc_type, KSPConvergedReasons[reason], failure > 0 ? ", " : "",
                   failure > 0 ? PCFailedReasons[failure] : "", iterations);
    CALL_SUMAC(own, sumac_context_fail(own->context, SUMAC_ERROR_CONVERGENCE, text));
    return 0;
}

static PetscErrorCode run_ksp(guard *own, const method *job, const sumac_vector *b, sumac_vector *x,
                              double rtol, int64_t *iterations)
{
    const char *prefix = NULL;
    PetscBool has_own_tolerance = PETSC_FALSE;
    PetscInt count = 0;
    PetscReal size = 0;
    KSPConvergedReason reason = KSP_CONVERGED_ITERATING;
    PetscCall(KSPGetOptionsPrefix(job->ksp, &prefix));
    PetscCall(PetscOptionsHasName(NULL, prefix, "-ksp_rtol", &has_own_tolerance));
    if (!has_own_tolerance)
        PetscCall(KSPSetTolerances(job->ksp, rtol, PETSC_DEFAULT, PETSC_DEFAULT, PETSC_DEFAULT));
    CALL_SUMAC(own, sumac_petsc_refresh_vec(b, job->b));
    PetscCall(VecSet(job->x, 0));
    PetscCall(KSPSolve(job->ksp, job->b, job->x));
    PetscCall(KSPGetIterationNumber(job->ksp, &count));
    PetscCall(KSPGetConvergedReason(job->ksp, &reason));
    *iterations = count;
    /* A preconditioner that fails leaves infinities, which are no last iterate. */
    PetscCall(VecNorm(job->x, NORM_1, &size));
    if (reason > 0 || !PetscIsInfOrNanReal(size))
        CALL_SUMAC(own, sumac_petsc_copy_from_vec(x, job->x));
    return reason < 0 ? blame(own, job->ksp, reason, count) : 0;
}

static sumac_status solve(void *data, const sumac_vector *b, sumac_vector *x, double rtol,
                          int64_t *iterations)
{
    const method *const job = data;
    guard own;
    const sumac_status status = raise_guard(sumac_operator_context(job->op), "the solver", &own);
    return status != SUMAC_OK ? status
                              : lower_guard(&own, run_ksp(&own, job, b, x, rtol, iterations));
}

/* Once PETSc has ended, its objects can only be left. */
static void release(void *data)
{
    method *const job = data;
    if (!PetscFinalizeCalled) {
        (void)KSPDestroy(&job->ksp);
        (void)MatDestroy(&job->mat);
        (void)VecDestroy(&job->b);
        (void)VecDestroy(&job->x);
    }
    free(job);
}

static PetscErrorCode make_solver(guard *own, method *job, const sumac_options *options,
                                  const char *prefix, sumac_solver **solver)
{
    KSPType type = NULL;
    PC pc = NULL;
    PCType pc_type = NULL;
    char name[128];
    PetscCall(KSPCreate(PETSC_COMM_SELF, &job->ksp));
    PetscCall(KSPSetOptionsPrefix(job->ksp, prefix));
    PetscCall(KSPSetFromOptions(job->ksp));
    PetscCall(KSPGetType(job->ksp, &type));
    PetscCall(KSPGetPC(job->ksp, &pc));
    PetscCall(PCGetType(pc, &pc_type));
    (void)snprintf(name, sizeof name, "PETSc's %s with %s", type,
                   pc_type ? pc_type : "its default preconditioner");
    CALL_SUMAC(own, sumac_solver_create_custom(job->op, options, name, solve, update, job, solver));
    CALL_SUMAC(own, sumac_solver_set_release(*solver, release));
    return 0;
}

sumac_status sumac_petsc_create_solver(sumac_operator *op, const sumac_options *options,
                                       const char *prefix, KSP *ksp, sumac_solver **solver)
{
    sumac_context *const context = sumac_operator_context(op);
    guard own;
    if (ksp)
        *ksp = NULL;
    if (solver)
        *solver = NULL;
    if (!context)
        return SUMAC_ERROR_ARGUMENT;
    if (!solver)
        return refuse(context, __func__, "solver is NULL");
    if (!sumac_operator_matrix(op))
        return refuse(context, __func__, "the operator has no matrix");
    const sumac_status status = raise_guard(context, __func__, &own);
    if (status != SUMAC_OK)
        return status;
    method *const job = calloc(1, sizeof *job);
    if (!job)
        return lower_guard(&own, PETSC_ERR_MEM);
    job->op = op;
    const PetscErrorCode code = make_solver(&own, job, options, prefix, solver);
    if (code != 0)
        release(job);
    else if (ksp)
        *ksp = job->ksp;
    return lower_guard(&own, code);
}
