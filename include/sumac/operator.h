/* Square linear operators: see sumac_operator(3). */
#ifndef SUMAC_OPERATOR_H
#define SUMAC_OPERATOR_H

#include <sumac/base.h>

SUMAC_BEGIN_DECLARATIONS

/* The caller's functions get vectors of one column, which they may not keep. A status other than
 * SUMAC_OK ends the work and is passed on; sumac_context_fail() leaves a cause with it. */
typedef sumac_status (*sumac_apply_function)(void *data, const sumac_vector *x, sumac_vector *y);
typedef sumac_status (*sumac_diagonal_function)(void *data, sumac_vector *diagonal);

typedef enum sumac_symmetry {
    SUMAC_UNSYMMETRIC = 0,
    SUMAC_SYMMETRIC = 1, /* and perhaps indefinite */
    SUMAC_DEFINITE = 2,  /* symmetric, and expected to be positive definite */
} sumac_symmetry;

/* The caller's own, on vectors like the model. `diagonal` may be NULL. */
SUMAC_API sumac_status sumac_operator_create(const sumac_vector *model, sumac_apply_function apply,
                                             sumac_diagonal_function diagonal, void *data,
                                             sumac_operator **op);

/* Shares the matrix's values. The plan that made it, which may be NULL, tells solvers of fields,
 * symmetry, coordinates and supports. */
SUMAC_API sumac_status sumac_operator_create_for_matrix(sumac_matrix *matrix, sumac_plan *plan,
                                                        sumac_operator **op);

/* K at the plan's present data, for a plan with matrix-free=yes: see sumac_matrix_free(3). */
SUMAC_API sumac_status sumac_operator_create_matrix_free(sumac_plan *plan, sumac_operator **op);
SUMAC_API void sumac_operator_destroy(sumac_operator *op);

/* A form's operator knows its symmetry. Any other is unsymmetric until it is told. */
SUMAC_API sumac_status sumac_operator_set_symmetry(sumac_operator *op, sumac_symmetry symmetry);
SUMAC_API sumac_symmetry sumac_operator_symmetry(const sumac_operator *op);

/* These lend; the matrix is NULL if there is none. */
SUMAC_API sumac_context *sumac_operator_context(const sumac_operator *op);
SUMAC_API sumac_matrix *sumac_operator_matrix(const sumac_operator *op);

/* For multigrid on a matrix with no form behind it: copies columns that A nearly annihilates. */
SUMAC_API sumac_status sumac_operator_set_near_null_space(sumac_operator *op,
                                                          const sumac_vector *modes);

/* A new vector with those columns, or else each field's constants or rigid motions. */
SUMAC_API sumac_status sumac_operator_copy_near_null_space(sumac_operator *op,
                                                           sumac_vector **modes);

/* A zero vector that fits as x or y. */
SUMAC_API sumac_status sumac_operator_create_vector(const sumac_operator *op, const char *label,
                                                    int32_t columns, sumac_vector **vector);

/* These enqueue. y = A x, column by column. */
SUMAC_API sumac_status sumac_operator_apply(sumac_operator *op, const sumac_vector *x,
                                            sumac_vector *y);
SUMAC_API sumac_status sumac_operator_diagonal(sumac_operator *op, sumac_vector *diagonal);

SUMAC_END_DECLARATIONS

#endif
