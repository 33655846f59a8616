/* Copies between vectors and PETSc's. */
#include "petsc/guard.h"

static PetscErrorCode copy_to_vec(guard *own, const sumac_vector *vector, Vec vec)
{
    PetscScalar *values = NULL;
    PetscCall(VecGetArrayWrite(vec, &values));
    const sumac_status status = sumac_vector_read(vector, values, sumac_vector_size(vector));
    PetscCall(VecRestoreArrayWrite(vec, &values));
    CALL_SUMAC(own, status);
    return 0;
}

static PetscErrorCode copy_from_vec(guard *own, sumac_vector *vector, Vec vec)
{
    const PetscScalar *values = NULL;
    PetscCall(VecGetArrayRead(vec, &values));
    const sumac_status status = sumac_vector_write(vector, values, sumac_vector_size(vector));
    PetscCall(VecRestoreArrayRead(vec, &values));
    CALL_SUMAC(own, status);
    return 0;
}

static PetscErrorCode check_size(guard *own, const char *function, const sumac_vector *vector,
                                 Vec vec)
{
    PetscInt size = 0;
    PetscCall(VecGetLocalSize(vec, &size));
    if (size != sumac_vector_size(vector))
        CALL_SUMAC(own, refuse(own->context, function, "the Vec and the vector differ in size"));
    return 0;
}

static sumac_status begin(const sumac_vector *vector, const void *vec, const char *function,
                          guard *own)
{
    sumac_context *const context = sumac_vector_context(vector);
    if (!context)
        return SUMAC_ERROR_ARGUMENT;
    if (!vec)
        return refuse(context, function, "vec is NULL");
    if (sumac_vector_column_count(vector) != 1)
        return refuse(context, function, "the vector has several columns; take a view of one");
    if (sumac_vector_size(vector) > PETSC_MAX_INT)
        return refuse(context, function, "the vector needs a PETSc with 64-bit indices");
    return raise_guard(context, function, own);
}

sumac_status sumac_petsc_create_vec(const sumac_vector *vector, Vec *vec)
{
    guard own;
    if (vec)
        *vec = NULL;
    const sumac_status status = begin(vector, vec, __func__, &own);
    if (status != SUMAC_OK)
        return status;
    PetscErrorCode code = VecCreateSeq(PETSC_COMM_SELF, (PetscInt)sumac_vector_size(vector), vec);
    if (code == 0)
        code = copy_to_vec(&own, vector, *vec);
    if (code != 0)
        (void)VecDestroy(vec);
    return lower_guard(&own, code);
}

sumac_status sumac_petsc_refresh_vec(const sumac_vector *vector, Vec vec)
{
    guard own;
    const sumac_status status = begin(vector, vec, __func__, &own);
    if (status != SUMAC_OK)
        return status;
    const PetscErrorCode code = check_size(&own, __func__, vector, vec);
    return lower_guard(&own, code != 0 ? code : copy_to_vec(&own, vector, vec));
}

sumac_status sumac_petsc_copy_from_vec(sumac_vector *vector, Vec vec)
{
    guard own;
    const sumac_status status = begin(vector, vec, __func__, &own);
    if (status != SUMAC_OK)
        return status;
    const PetscErrorCode code = check_size(&own, __func__, vector, vec);
    return lower_guard(&own, code != 0 ? code : copy_from_vec(&own, vector, vec));
}
