/* Takes prescribed unknowns out of stored element vectors: each item subtracts its matrix's
 * prescribed columns, times g - u, in the order in which they are listed. */
#ifndef SUMAC_ASSEMBLE_LIFTING_H
#define SUMAC_ASSEMBLE_LIFTING_H

#include "assemble/data_kernel.h"

/* One field's rows of one item's vector. This and the next are as kernels/lifting.cl reads them. */
typedef struct smc_lifted_rows {
    uint64_t first_value, first_column;
    uint32_t row_count, column_count;
    uint32_t cell;     /* to blame if the result is not finite */
    uint32_t has_load; /* else the rows start from zero */
} smc_lifted_rows;

typedef struct smc_lifted_column {
    uint64_t first_value; /* among the stored matrices */
    uint32_t stride, unknown;
} smc_lifted_column;

/* Starts zeroed. Release both arrays with free(). */
typedef struct smc_lifting_list {
    smc_lifted_rows *rows;
    smc_lifted_column *columns;
    size_t row_count, row_capacity, column_count, column_capacity;
} smc_lifting_list;

/* A zeroed one does nothing, and may be released. */
typedef struct smc_lifting {
    smc_data_kernel kernel;
    smc_buffer rows, columns;
    uint64_t count;
    uint32_t most_rows;
} smc_lifting;

/* Release it after a failure too. */
sumac_status smc_lifting_create(const smc_form_plan *plan, const smc_lifting_list *list,
                                smc_lifting *lifting);
void smc_lifting_release(smc_lifting *lifting);

/* Does not block. */
sumac_status smc_lifting_run(const smc_lifting *lifting, const smc_buffer *matrices,
                             const smc_buffer *increments, const smc_buffer *vectors,
                             const smc_buffer *failure);

#endif
