/* Holds matrices to the figures in tests/oracle/expected.tsv. */
#ifndef SUMAC_TESTS_ASSEMBLE_ORACLE_H
#define SUMAC_TESTS_ASSEMBLE_ORACLE_H

#include "assemble/fixture.h"

/* Checks the rows of the meshes whose names start with `prefix`, each to its own tolerance. Unless
 * the run is full, only those that `quick` lists, as in "hex8 mass gauss2, tet4 mass exact". */
void check_oracle_rows(const char *prefix, const char *quick);

/* Checks a `converged` row far within its tolerance, with options that choose a high degree. */
void check_converged_row(const char *mesh, const char *physics, const char *options);

/* Checks all the rows of a straight quadratic mesh, at order 2 on `linear` cells of its vertices.
 */
void check_raised_rows(const char *mesh, sumac_cell_type linear);

#endif
