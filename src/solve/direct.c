/* A sparse LU factorisation on the host, by SuperLU. It works in the caller's numbering, so that
 * the device's changes no bit. */
#include "solve/preconditioner.h"

#ifdef HAVE_SUPERLU

#include "base/memory.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <superlu/slu_ddefs.h>

/* How much smaller than its column's largest entry a pivot on the diagonal may be. */
static const double loose_threshold = 1e-3, strict_threshold = 0.1;

typedef struct factors {
    const sumac_operator *op;
    int size;
    superlu_options_t options;
    SuperMatrix lower, upper; /* with no `Store` until they are made */
    NRformat rows;            /* the matrix without its zeros */
    GlobalLU_t sizes;
    int *row_order, *column_order, *tree;
    double *row_scales, *column_scales, *right_side, *solution;
    char scaling[1];
} factors;

static void release_numbers(factors *own)
{
    if (own->lower.Store)
        Destroy_SuperNode_Matrix(&own->lower);
    if (own->upper.Store)
        Destroy_CompCol_Matrix(&own->upper);
    free(own->rows.nzval);
    free(own->rows.colind);
    own->lower.Store = own->upper.Store = own->rows.nzval = own->rows.colind = NULL;
}

static void release(void *data)
{
    factors *const own = data;
    release_numbers(own);
    free(own->rows.rowptr);
    free(own->row_order);
    free(own->column_order);
    free(own->tree);
    free(own->row_scales);
    free(own->column_scales);
    free(own->right_side);
    free(own->solution);
    free(own);
}

/* Factorises if `columns` is 0, and otherwise solves. Gives SuperLU's `info`. */
static int run_superlu(factors *own, int columns)
{
    DNformat given = {own->size, own->right_side}, found = {own->size, own->solution};
    SuperMatrix matrix = {SLU_NR, SLU_D, SLU_GE, own->size, own->size, &own->rows};
    SuperMatrix b = {SLU_DN, SLU_D, SLU_GE, own->size, columns, &given}, x = b;
    x.Store = &found;
    double growth = 0, condition = 0, forward_error = 0, backward_error = 0;
    mem_usage_t memory;
    SuperLUStat_t statistics;
    int info = 0;
    StatInit(&statistics);
    own->options.Fact = columns ? FACTORED : DOFACT;
    dgssvx(&own->options, &matrix, own->column_order, own->row_order, own->tree, own->scaling,
           own->row_scales, own->column_scales, &own->lower, &own->upper, NULL, 0, &b, &x, &growth,
           &condition, &forward_error, &backward_error, &own->sizes, &memory, &statistics, &info);
    StatFree(&statistics);
    return info;
}

/* Zeros, which supports leave many of, would only fill the factors. Those on the diagonal stay,
 * since SuperLU needs a place for every pivot. */
static sumac_status drop_zeros(factors *own, const int64_t *starts, const int64_t *columns,
                               bool *has_whole_diagonal)
{
    smc_error *const error = &own->op->space.context->error;
    double *const values = own->rows.nzval;
    int kept = 0, diagonals = 0;
    for (int row = 0; row < own->size; row++) {
        double largest = 0;
        for (int64_t k = starts[row]; k < starts[row + 1]; k++) {
            if (!isfinite(values[k]))
                return SMC_FAIL(error, SUMAC_ERROR_CONVERGENCE,
                                "row %d of the matrix has a NaN or an infinity", row);
            if (values[k] == 0 && columns[k] != row)
                continue;
            largest = fmax(largest, fabs(values[k]));
            diagonals += columns[k] == row && values[k] != 0;
            own->rows.colind[kept] = (int)columns[k];
            values[kept++] = values[k];
        }
        if (largest == 0)
            return SMC_FAIL(error, SUMAC_ERROR_CONVERGENCE,
                            "the matrix is singular: row %d is all zero", row);
        own->rows.rowptr[row + 1] = kept;
    }
    own->rows.nnz = kept;
    *has_whole_diagonal = diagonals == own->size;
    return SUMAC_OK;
}

static sumac_status copy_rows(factors *own, bool *has_whole_diagonal)
{
    sumac_status status = SUMAC_OK;
    smc_error *const error = &own->op->space.context->error;
    const int64_t count = sumac_matrix_entry_count(own->op->matrix);
    int64_t *starts = NULL, *columns = NULL;
    double *values = NULL;
    SMC_TRY(SMC_NEW(error, values, (size_t)count));
    own->rows.nzval = values;
    SMC_TRY(SMC_NEW(error, own->rows.colind, (size_t)count));
    SMC_TRY(SMC_NEW(error, starts, (size_t)own->size + 1));
    SMC_TRY(SMC_NEW(error, columns, (size_t)count));
    SMC_TRY(sumac_matrix_copy_csr(own->op->matrix, starts, own->size + 1, columns, values, count));
    status = drop_zeros(own, starts, columns, has_whole_diagonal);
done:
    free(starts);
    free(columns);
    return status;
}

static sumac_status factorize(void *data)
{
    factors *const own = data;
    smc_error *const error = &own->op->space.context->error;
    bool has_whole_diagonal = false;
    release_numbers(own);
    SMC_CHECK(copy_rows(own, &has_whole_diagonal));
    /* The symmetric ordering fills least, but only while the pivots stay on the diagonal. */
    set_default_options(&own->options);
    own->options.PrintStat = NO;
    own->options.SymmetricMode = has_whole_diagonal ? YES : NO;
    own->options.ColPerm = has_whole_diagonal ? MMD_AT_PLUS_A : COLAMD;
    own->options.DiagPivotThresh = has_whole_diagonal ? loose_threshold : strict_threshold;
    const int info = own->size > 0 ? run_superlu(own, 0) : 0;
    if (info > own->size)
        return SMC_FAIL(error, SUMAC_ERROR_MEMORY,
                        "too little host memory for SuperLU's factors of %d unknowns", own->size);
    if (info != 0)
        return SMC_FAIL(error, SUMAC_ERROR_CONVERGENCE,
                        "the matrix is singular: SuperLU met a zero pivot");
    return SUMAC_OK;
}

static sumac_status create(sumac_operator *op, const smc_solver_choices *choices, void **data)
{
    (void)choices;
    smc_error *const error = &op->space.context->error;
    if (!op->matrix)
        return SMC_FAIL(error, SUMAC_ERROR_UNSUPPORTED, "a direct solve needs an assembled matrix");
    const int64_t count = sumac_matrix_entry_count(op->matrix);
    const size_t size = op->space.size;
    if (count >= INT_MAX || size >= INT_MAX)
        return SMC_FAIL(error, SUMAC_ERROR_UNSUPPORTED,
                        "SuperLU cannot count the %" PRId64 " entries of this matrix", count);
    factors *own = NULL;
    SMC_CHECK(SMC_NEW(error, own, 1));
    *data = own;
    own->op = op;
    own->size = (int)size;
    SMC_CHECK(SMC_NEW(error, own->rows.rowptr, size + 1));
    SMC_CHECK(SMC_NEW(error, own->row_order, size));
    SMC_CHECK(SMC_NEW(error, own->column_order, size));
    SMC_CHECK(SMC_NEW(error, own->tree, size));
    SMC_CHECK(SMC_NEW(error, own->row_scales, size));
    SMC_CHECK(SMC_NEW(error, own->column_scales, size));
    SMC_CHECK(SMC_NEW(error, own->right_side, size));
    SMC_CHECK(SMC_NEW(error, own->solution, size));
    return factorize(own);
}

static sumac_status apply(void *data, const sumac_vector *r, sumac_vector *z)
{
    factors *const own = data;
    SMC_CHECK(sumac_vector_read(r, own->right_side, own->size));
    if (own->size > 0 && run_superlu(own, 1) != 0)
        return SMC_FAIL(&own->op->space.context->error, SUMAC_ERROR_CONVERGENCE,
                        "SuperLU could not solve with its factors");
    return sumac_vector_write(z, own->solution, own->size);
}

static void describe(const void *data, smc_text *text)
{
    (void)data;
    smc_text_add(text, "%s", smc_preconditioner_title(SMC_PRECONDITIONER_DIRECT));
}

const smc_preconditioner_kind smc_direct = {create, factorize, apply, describe, release};

#endif
