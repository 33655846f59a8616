/* Matrices and vectors with known entries, in any layout and device numbering. */
#ifndef SUMAC_TESTS_LINALG_SAMPLE_H
#define SUMAC_TESTS_LINALG_SAMPLE_H

#include "linalg/matrix.h"
#include "linalg/vector.h"

/* In the file numbering. A vector is the matrix's column 0. */
typedef double sample_entry(uint64_t row, uint64_t column);

/* Node 0's row is full; any other has the nodes within two of it. */
typedef struct sample {
    uint32_t nodes, components;
    uint32_t stride; /* device node d is file node d * stride % nodes, so the two are coprime */
    smc_layout layout;
    smc_precision precision;
    sample_entry *entry;
} sample;

bool sample_has_entry(const sample *shape, uint64_t row, uint64_t column);

/* The entry as the sample's precision stores it. */
double sample_value(const sample *shape, uint64_t row, uint64_t column);

/* Both signs, full mantissas, magnitudes over twelve decades and some zeros. */
double sample_irregular(uint64_t row, uint64_t column);

/* The same, but mostly zeros. Row 0 and column 1 are full, but for the empty rows 96 to 191 and the
 * empty columns 192 to 287. */
double sample_scattered(uint64_t row, uint64_t column);

sumac_matrix *sample_matrix(sumac_context *context, const sample *shape);

/* A matrix of another pattern: just the blocks that hold an entry other than zero. */
sumac_matrix *sample_rectangle(sumac_context *context, const sample *shape, uint32_t column_nodes);
sumac_vector *sample_vector(sumac_context *context, const sample *shape);

#endif
