/* Scalars, vectors and matrices of expressions, and their algebra. Callers check the shapes. */
#ifndef SUMAC_FORM_TENSOR_H
#define SUMAC_FORM_TENSOR_H

#include "form/graph.h"

enum { SMC_MAX_EXTENT = 9 };

/* A vector has one column, and a scalar one row too. */
typedef struct smc_tensor_shape {
    uint32_t rank, rows, columns;
} smc_tensor_shape;

typedef struct smc_tensor {
    smc_tensor_shape shape;
    smc_expr entries[SMC_MAX_EXTENT * SMC_MAX_EXTENT]; /* row by row, with no gaps */
} smc_tensor;

static inline smc_tensor_shape smc_vector_shape(uint32_t rows)
{
    return (smc_tensor_shape){1, rows, 1};
}

static inline smc_tensor_shape smc_matrix_shape(uint32_t rows, uint32_t columns)
{
    return (smc_tensor_shape){2, rows, columns};
}

/* That of a field or a parameter. */
static inline smc_tensor_shape smc_space_shape(uint32_t rank, uint32_t dimension)
{
    return (smc_tensor_shape){rank, rank > 0 ? dimension : 1, rank > 1 ? dimension : 1};
}

static inline uint32_t smc_shape_size(smc_tensor_shape shape)
{
    return shape.rows * shape.columns;
}

static inline bool smc_same_shape(smc_tensor_shape a, smc_tensor_shape b)
{
    return a.rank == b.rank && a.rows == b.rows && a.columns == b.columns;
}

static inline smc_tensor smc_scalar(smc_expr value)
{
    return (smc_tensor){{0, 1, 1}, {value}};
}

/* "a scalar", "a vector of 3" or "a 2-by-3 matrix". */
typedef struct smc_shape_name {
    char text[40];
} smc_shape_name;

smc_shape_name smc_name_shape(smc_tensor_shape shape);

smc_tensor smc_tensor_identity(uint32_t size);
smc_tensor smc_tensor_transpose(const smc_tensor *a);

/* Cuts rows and columns off the end, or adds ones of zeros. */
smc_tensor smc_tensor_resize(const smc_tensor *a, smc_tensor_shape shape);

/* A binary operation entry by entry, a scalar operand standing for every entry. */
smc_tensor smc_tensor_apply(smc_graph *graph, smc_operation operation, const smc_tensor *a,
                            const smc_tensor *b);

/* Sums over the last index of `a` and the first of `b`; neither is a scalar. */
smc_tensor smc_tensor_contract(smc_graph *graph, const smc_tensor *a, const smc_tensor *b);
smc_expr smc_tensor_inner(smc_graph *graph, const smc_tensor *a, const smc_tensor *b);
smc_expr smc_tensor_trace(smc_graph *graph, const smc_tensor *a);
smc_expr smc_tensor_determinant(smc_graph *graph, const smc_tensor *a);

/* Symmetric node for node if `a` is. */
smc_tensor smc_tensor_cofactors(smc_graph *graph, const smc_tensor *a);
smc_tensor smc_tensor_inverse(smc_graph *graph, const smc_tensor *a);

#endif
