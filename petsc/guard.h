/* Runs calls of PETSc so that their errors go to a context, where PETSc would print them. These are
 * inline so that the static library has no names but its public ones. */
#ifndef SUMAC_PETSC_GUARD_H
#define SUMAC_PETSC_GUARD_H

#include <sumac_petsc.h>

#include <stdio.h>
#include <string.h>

typedef struct guard {
    sumac_context *context;
    sumac_status status; /* of the first failure, Sumac's or PETSc's */
} guard;

/* As PetscCall(), for a function of Sumac's. */
#define CALL_SUMAC(own, call)                                                                      \
    do {                                                                                           \
        (own)->status = (call);                                                                    \
        if ((own)->status != SUMAC_OK)                                                             \
            return PETSC_ERR_LIB;                                                                  \
    } while (0)

static inline PetscErrorCode keep_error(MPI_Comm comm, int line, const char *function,
                                        const char *file, PetscErrorCode code, PetscErrorType type,
                                        const char *message, void *data)
{
    guard *const own = data;
    const char *kind = NULL;
    char text[1024];
    (void)comm, (void)line, (void)file, (void)type;
    if (own->status != SUMAC_OK)
        return code;
    (void)PetscErrorMessage(code, &kind, NULL);
    (void)snprintf(text, sizeof text, "PETSc failed in %s(): %s", function,
                   message && message[strspn(message, " ")] ? message
                   : kind                                   ? kind
                                                            : "it gives no cause");
    own->status = sumac_context_fail(
        own->context, code == PETSC_ERR_MEM ? SUMAC_ERROR_MEMORY : SUMAC_ERROR_INPUT, text);
    return code;
}

static inline sumac_status refuse(sumac_context *context, const char *function, const char *cause)
{
    char text[256];
    (void)snprintf(text, sizeof text, "%s: %s", function, cause);
    (void)sumac_context_fail(context, SUMAC_ERROR_ARGUMENT, text);
    return SUMAC_ERROR_ARGUMENT;
}

/* Unless this fails, the guard stays where it is until lower_guard(). */
static inline sumac_status raise_guard(sumac_context *context, const char *function, guard *own)
{
    *own = (guard){context, SUMAC_OK};
    if (!PetscInitializeCalled || PetscFinalizeCalled)
        return refuse(context, function, "PETSc is not running; call PetscInitialize() first");
    if (PetscPushErrorHandler(keep_error, own) != 0)
        return sumac_context_fail(context, SUMAC_ERROR_MEMORY, "out of memory");
    return SUMAC_OK;
}

/* Takes what the guarded work returned. */
static inline sumac_status lower_guard(guard *own, PetscErrorCode code)
{
    if (code != 0)
        (void)keep_error(PETSC_COMM_SELF, 0, "a call", "", code, PETSC_ERROR_INITIAL, NULL, own);
    (void)PetscPopErrorHandler();
    return code != 0 ? own->status : SUMAC_OK;
}

#endif
