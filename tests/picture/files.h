/* The parts of the test of files of results. */
#ifndef SUMAC_TESTS_PICTURE_FILES_H
#define SUMAC_TESTS_PICTURE_FILES_H

#include "picture/fixture.h"

void test_series(void);

/* Writes a VTU file of each cell type and order into the folder, and prints the lines that
 * vtk_reader.py takes. */
void write_samples(const char *folder);

#endif
