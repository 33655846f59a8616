/* An operator's matrix as PETSc's. */
#include "petsc/guard.h"

/* The Mat keeps Sumac's row starts under this name, so that refreshing needs no room for them. */
static const char starts_key[] = "sumac_row_starts";

/* What making a Mat holds, for one clean-up. */
typedef struct making {
    guard guard;
    sumac_operator *op;
    Mat mat;
    PetscContainer starts;
    int64_t *wide_columns;
    PetscInt *rows, *columns;
    sumac_vector *modes, *mode;
    PetscInt mode_count;
    Vec *basis;
    MatNullSpace space;
} making;

static PetscErrorCode copy_pattern(making *job, const sumac_matrix *matrix)
{
    const int64_t size = sumac_matrix_row_count(matrix), entries = sumac_matrix_entry_count(matrix);
    int64_t *starts = NULL;
    int32_t block_size = 1;
    CALL_SUMAC(&job->guard, sumac_matrix_format(matrix, NULL, &block_size, NULL));
    PetscCall(PetscContainerCreate(PETSC_COMM_SELF, &job->starts));
    PetscCall(PetscContainerSetUserDestroy(job->starts, PetscContainerUserDestroyDefault));
    PetscCall(PetscMalloc1(size + 1, &starts));
    PetscCall(PetscContainerSetPointer(job->starts, starts));
    PetscCall(PetscMalloc1(entries, &job->wide_columns));
    PetscCall(PetscMalloc2(size + 1, &job->rows, entries, &job->columns));
    CALL_SUMAC(&job->guard,
               sumac_matrix_copy_csr(matrix, starts, size + 1, job->wide_columns, NULL, entries));
    for (int64_t row = 0; row <= size; row++)
        job->rows[row] = (PetscInt)starts[row];
    for (int64_t k = 0; k < entries; k++)
        job->columns[k] = (PetscInt)job->wide_columns[k];
    PetscCall(PetscFree(job->wide_columns));
    PetscCall(MatCreate(PETSC_COMM_SELF, &job->mat));
    PetscCall(
        MatSetSizes(job->mat, (PetscInt)size, (PetscInt)size, (PetscInt)size, (PetscInt)size));
    PetscCall(MatSetBlockSize(job->mat, block_size));
    PetscCall(MatSetType(job->mat, MATSEQAIJ));
    PetscCall(MatSeqAIJSetPreallocationCSR(job->mat, job->rows, job->columns, NULL));
    return PetscObjectCompose((PetscObject)job->mat, starts_key, (PetscObject)job->starts);
}

static PetscErrorCode find_starts(guard *own, const sumac_matrix *matrix, Mat mat, int64_t **starts)
{
    PetscObject container = NULL;
    PetscInt size = 0;
    MatInfo info;
    PetscCall(PetscObjectQuery((PetscObject)mat, starts_key, &container));
    PetscCall(MatGetSize(mat, &size, NULL));
    PetscCall(MatGetInfo(mat, MAT_LOCAL, &info));
    if (!container || size != sumac_matrix_row_count(matrix) ||
        (int64_t)info.nz_used != sumac_matrix_entry_count(matrix))
        CALL_SUMAC(own, refuse(own->context, "sumac_petsc_refresh_mat",
                               "the Mat was not made for an operator of this pattern"));
    return PetscContainerGetPointer((PetscContainer)container, (void **)starts);
}

static PetscErrorCode copy_values(guard *own, const sumac_operator *op, Mat mat)
{
    const sumac_matrix *const matrix = sumac_operator_matrix(op);
    const sumac_symmetry symmetry = sumac_operator_symmetry(op);
    int64_t *starts = NULL;
    PetscScalar *values = NULL;
    PetscCall(find_starts(own, matrix, mat, &starts));
    PetscCall(MatSeqAIJGetArrayWrite(mat, &values));
    const sumac_status status =
        sumac_matrix_copy_csr(matrix, starts, sumac_matrix_row_count(matrix) + 1, NULL, values,
                              sumac_matrix_entry_count(matrix));
    PetscCall(MatSeqAIJRestoreArrayWrite(mat, &values));
    CALL_SUMAC(own, status);
    PetscCall(MatAssemblyBegin(mat, MAT_FINAL_ASSEMBLY));
    PetscCall(MatAssemblyEnd(mat, MAT_FINAL_ASSEMBLY));
    PetscCall(MatSetOption(mat, MAT_SYMMETRIC, symmetry != SUMAC_UNSYMMETRIC));
    return symmetry == SUMAC_DEFINITE ? MatSetOption(mat, MAT_SPD, PETSC_TRUE) : 0;
}

/* PETSc wants them orthonormal. Supports may leave nothing of one, which is then dropped. */
static PetscErrorCode attach_modes(making *job)
{
    PetscInt kept = 0;
    CALL_SUMAC(&job->guard, sumac_operator_copy_near_null_space(job->op, &job->modes));
    PetscCall(PetscCalloc1(sumac_vector_column_count(job->modes), &job->basis));
    job->mode_count = sumac_vector_column_count(job->modes);
    for (int32_t k = 0; k < job->mode_count; k++) {
        PetscReal before = 0, after = 0;
        if (!job->basis[kept])
            PetscCall(MatCreateVecs(job->mat, &job->basis[kept], NULL));
        sumac_vector_destroy(job->mode);
        CALL_SUMAC(&job->guard, sumac_vector_view_columns(job->modes, k, 1, &job->mode));
        CALL_SUMAC(&job->guard, sumac_petsc_refresh_vec(job->mode, job->basis[kept]));
        PetscCall(VecNorm(job->basis[kept], NORM_2, &before));
        for (PetscInt j = 0; j < kept; j++) {
            PetscScalar share = 0;
            PetscCall(VecDot(job->basis[kept], job->basis[j], &share));
            PetscCall(VecAXPY(job->basis[kept], -share, job->basis[j]));
        }
        PetscCall(VecNorm(job->basis[kept], NORM_2, &after));
        if (after > PETSC_SQRT_MACHINE_EPSILON * before)
            PetscCall(VecScale(job->basis[kept++], 1 / after));
    }
    if (kept == 0)
        return 0;
    PetscCall(MatNullSpaceCreate(PETSC_COMM_SELF, PETSC_FALSE, kept, job->basis, &job->space));
    return MatSetNearNullSpace(job->mat, job->space);
}

static PetscErrorCode make_mat(making *job)
{
    PetscCall(copy_pattern(job, sumac_operator_matrix(job->op)));
    PetscCall(copy_values(&job->guard, job->op, job->mat));
    return attach_modes(job);
}

static void release(making *job)
{
    for (PetscInt k = 0; k < job->mode_count; k++)
        (void)VecDestroy(&job->basis[k]);
    (void)PetscFree(job->basis);
    (void)MatNullSpaceDestroy(&job->space);
    sumac_vector_destroy(job->mode);
    sumac_vector_destroy(job->modes);
    (void)PetscFree2(job->rows, job->columns);
    (void)PetscFree(job->wide_columns);
    (void)PetscContainerDestroy(&job->starts);
}

static sumac_status begin(const sumac_operator *op, const void *mat, const char *function,
                          guard *own)
{
    sumac_context *const context = sumac_operator_context(op);
    const sumac_matrix *const matrix = sumac_operator_matrix(op);
    if (!context)
        return SUMAC_ERROR_ARGUMENT;
    if (!mat)
        return refuse(context, function, "mat is NULL");
    if (!matrix)
        return refuse(context, function, "the operator has no matrix");
    if (sumac_matrix_entry_count(matrix) > PETSC_MAX_INT ||
        sumac_matrix_row_count(matrix) >= PETSC_MAX_INT)
        return refuse(context, function, "the matrix needs a PETSc with 64-bit indices");
    return raise_guard(context, function, own);
}

sumac_status sumac_petsc_create_mat(sumac_operator *op, Mat *mat)
{
    making job = {.op = op};
    if (mat)
        *mat = NULL;
    const sumac_status status = begin(op, mat, __func__, &job.guard);
    if (status != SUMAC_OK)
        return status;
    const PetscErrorCode code = make_mat(&job);
    release(&job);
    if (code != 0)
        (void)MatDestroy(&job.mat);
    *mat = job.mat;
    return lower_guard(&job.guard, code);
}

sumac_status sumac_petsc_refresh_mat(const sumac_operator *op, Mat mat)
{
    guard own;
    const sumac_status status = begin(op, mat, __func__, &own);
    return status != SUMAC_OK ? status : lower_guard(&own, copy_values(&own, op, mat));
}
