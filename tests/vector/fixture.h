/* What the tests of vectors share. Vectors made here live until the setting ends. */
#ifndef SUMAC_TESTS_VECTOR_FIXTURE_H
#define SUMAC_TESTS_VECTOR_FIXTURE_H

#include "base/memory.h"
#include "exact/reference.h"
#include "support/tap.h"

/* More than a CPU's least chunk and several of a GPU's, and a multiple of no vector width. */
enum { ROWS = 3 * 2819, COLUMNS = 3, ENTRIES = ROWS * COLUMNS };

extern sumac_context *context;
extern bool is_single;

/* Runs the tests on a new context for each setting, and gives main() its result. The quick setting
 * is double precision; the full ones add single, and a GPU's kernels on any device. */
int run_in_settings(void (*tests)(void));

void require(sumac_status status);
sumac_vector *keep(sumac_vector *vector);

/* In the caller's numbering. */
sumac_vector *new_vector(int64_t rows, int32_t columns);

/* Of ROWS, in a numbering that takes nodes of that many components in strides of `step`. */
sumac_vector *new_permuted(int32_t columns, uint32_t components, uint32_t step);
sumac_vector *new_like(const sumac_vector *model, int32_t columns);
sumac_vector *new_view(const sumac_vector *vector, int32_t first, int32_t count);

/* Gives random values with exponents in that range to `values` and to the vector. */
sumac_vector *draw(sumac_vector *vector, double *values, int least, int greatest);
sumac_vector *written(sumac_vector *vector, const double *values);
bool holds(const sumac_vector *vector, const double *values);

/* Arithmetic in the setting's precision. */
double rounded(double value);
double fused(double a, double b, double c);

#define REFUSES(call, part) refuses((call), (part), #call)
void refuses(sumac_status status, const char *part, const char *call);

#endif
