/* VTK's names for Sumac's elements, and its order of their nodes. */
#ifndef SUMAC_IO_VTK_CELLS_H
#define SUMAC_IO_VTK_CELLS_H

#include "element/finite_element.h"

enum { SMC_VTK_LAGRANGE_HEXAHEDRON = 72 };

typedef struct smc_vtk_cell {
    uint8_t type;
    uint8_t functions[SMC_MAX_CELL_NODES]; /* the element's, at each of VTK's places */
    uint8_t mirrored[SMC_MAX_CELL_NODES];  /* for a solid, the same with two axes exchanged */
} smc_vtk_cell;

/* For an element of order 1 or more. The order of nodes is that of file version 2.2. */
smc_vtk_cell smc_vtk_cell_of(const smc_finite_element *element);

#endif
