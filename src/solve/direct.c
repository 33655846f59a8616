/* A sparse LU factorisation on the host, by SuperLU. It works in the caller's numbering, so that
 * the device's changes no bit. SuperLU takes the rows for columns, and so factorises the transpose.
 * Its expert driver leaks after a zero pivot, so the steps are called one by one. */
#include "solve/preconditioner.h"

#ifdef HAVE_SUPERLU

#include "base/memory.h"
#include "solve/direct_rows.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <superlu/slu_ddefs.h>

/* How much smaller than its column's largest entry a pivot on the diagonal may be. Refinement
 * recovers the digits that a small one costs. */
static const double loose_threshold = 1e-4, strict_threshold = 0.1;

/* Questions for sp_ienv(). */
enum { PANEL_SIZE = 1, EXPECTED_FILL = 6 };

/* Padding small subtrees into supernodes, as is the default, can double the work on a solid. */
enum { RELAXATION = 1 };

typedef struct factors {
    const sumac_operator *op;
    int size;
    SuperMatrix lower, upper;   /* with no `Store` until they are made */
    SuperLUStat_t statistics;   /* likewise with no `ops` */
    int *order, *pivots, *tree; /* the first two give each row and each column its place */
    double *row_scales, *column_scales, *vector;
} factors;

static void release_triangles(factors *own)
{
    if (own->lower.Store)
        Destroy_SuperNode_Matrix(&own->lower);
    if (own->upper.Store)
        Destroy_CompCol_Matrix(&own->upper);
    own->lower.Store = own->upper.Store = NULL;
}

static void release(void *data)
{
    factors *const own = data;
    release_triangles(own);
    if (own->statistics.ops)
        StatFree(&own->statistics);
    free(own->pivots);
    free(own->order);
    free(own->tree);
    free(own->row_scales);
    free(own->column_scales);
    free(own->vector);
    free(own);
}

/* The symmetric ordering fills least, but only while the pivots stay on the diagonal. With many
 * elsewhere it can take a hundred times as long as the general one. */
static sumac_status arrange(factors *own, const smc_direct_rows *rows, SuperMatrix *transpose,
                            superlu_options_t *options)
{
    const bool is_strong = smc_scale_by_diagonal(rows, own->row_scales);
    double row_ratio = 0, column_ratio = 0, largest = 0;
    int empty_line = 0;
    if (is_strong)
        memcpy(own->column_scales, own->row_scales, (size_t)own->size * sizeof *own->row_scales);
    else
        dgsequ(transpose, own->column_scales, own->row_scales, &column_ratio, &row_ratio, &largest,
               &empty_line);
    if (empty_line != 0)
        return SMC_FAIL(&own->op->space.context->error, SUMAC_ERROR_CONVERGENCE,
                        "the matrix is singular: a column is all zero");
    for (int row = 0; row < own->size; row++)
        for (int k = rows->starts[row]; k < rows->starts[row + 1]; k++)
            rows->values[k] =
                rows->values[k] * own->column_scales[rows->columns[k]] * own->row_scales[row];
    set_default_options(options);
    options->SymmetricMode = is_strong ? YES : NO;
    options->DiagPivotThresh = is_strong ? loose_threshold : strict_threshold;
    get_perm_c(is_strong ? MMD_AT_PLUS_A : COLAMD, transpose, own->order);
    return is_strong ? smc_delay_zero_pivots(rows, own->order, &own->op->space.context->error)
                     : SUMAC_OK;
}

static sumac_status factorize(factors *own, const smc_direct_rows *rows)
{
    smc_error *const error = &own->op->space.context->error;
    NCformat store = {rows->starts[own->size], rows->values, rows->columns, rows->starts};
    SuperMatrix transpose = {SLU_NC, SLU_D, SLU_GE, own->size, own->size, &store}, permuted;
    superlu_options_t options;
    GlobalLU_t memory = {0};
    int info = 0;
    SMC_CHECK(arrange(own, rows, &transpose, &options));
    sp_preorder(&options, &transpose, own->order, own->tree, &permuted);
    dgstrf(&options, &permuted, RELAXATION, sp_ienv(PANEL_SIZE), own->tree, NULL, 0, own->order,
           own->pivots, &own->lower, &own->upper, &memory, &own->statistics, &info);
    Destroy_CompCol_Permuted(&permuted);
    /* For want of memory `info` is a count of bytes, which may have overflowed. */
    if (!own->lower.Store)
        return SMC_FAIL(error, SUMAC_ERROR_MEMORY,
                        "out of memory for SuperLU's factors of %d unknowns", own->size);
    if (info != 0)
        return SMC_FAIL(error, SUMAC_ERROR_CONVERGENCE,
                        "the matrix is singular: SuperLU met a zero pivot");
    return SUMAC_OK;
}

static sumac_status update(void *data)
{
    factors *const own = data;
    smc_direct_rows rows = {0};
    release_triangles(own);
    sumac_status status = smc_direct_rows_create(own->op->matrix, &rows);
    if (status == SUMAC_OK && own->size > 0)
        status = factorize(own, &rows);
    smc_direct_rows_release(&rows);
    return status;
}

static sumac_status create(sumac_operator *op, const smc_solver_choices *choices, void **data)
{
    (void)choices;
    smc_error *const error = &op->space.context->error;
    if (!op->matrix)
        return SMC_FAIL(error, SUMAC_ERROR_UNSUPPORTED, "a direct solve needs an assembled matrix");
    const int64_t count = sumac_matrix_entry_count(op->matrix);
    const size_t size = op->space.size;
    /* SuperLU's first guess at the size of the factors must fit its integers. */
    if (count + (int64_t)size >= INT_MAX / sp_ienv(EXPECTED_FILL))
        return SMC_FAIL(error, SUMAC_ERROR_UNSUPPORTED,
                        "a matrix of %" PRId64 " entries is too large for SuperLU", count);
    factors *own = NULL;
    SMC_CHECK(SMC_NEW(error, own, 1));
    *data = own;
    own->op = op;
    own->size = (int)size;
    SMC_CHECK(SMC_NEW(error, own->pivots, size));
    SMC_CHECK(SMC_NEW(error, own->order, size));
    SMC_CHECK(SMC_NEW(error, own->tree, size));
    SMC_CHECK(SMC_NEW(error, own->row_scales, size));
    SMC_CHECK(SMC_NEW(error, own->column_scales, size));
    SMC_CHECK(SMC_NEW(error, own->vector, size));
    StatInit(&own->statistics);
    return update(own);
}

static void scale_vector(const factors *own, const double *scales)
{
    for (int row = 0; row < own->size; row++)
        own->vector[row] *= scales[row];
}

static sumac_status apply(void *data, const sumac_vector *r, sumac_vector *z)
{
    factors *const own = data;
    DNformat store = {own->size, own->vector};
    SuperMatrix column = {SLU_DN, SLU_D, SLU_GE, own->size, 1, &store};
    int info = 0; /* tells only of wrong arguments */
    SMC_CHECK(sumac_vector_read(r, own->vector, own->size));
    scale_vector(own, own->row_scales);
    if (own->size > 0)
        dgstrs(TRANS, &own->lower, &own->upper, own->order, own->pivots, &column, &own->statistics,
               &info);
    scale_vector(own, own->column_scales);
    return sumac_vector_write(z, own->vector, own->size);
}

static void describe(const void *data, smc_text *text)
{
    (void)data;
    smc_text_add(text, "%s", smc_preconditioner_title(SMC_PRECONDITIONER_DIRECT));
}

const smc_preconditioner_kind smc_direct = {create, update, apply, describe, release};

#endif
