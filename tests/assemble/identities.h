/* What any correct assembly satisfies, on any mesh. */
#ifndef SUMAC_TESTS_ASSEMBLE_IDENTITIES_H
#define SUMAC_TESTS_ASSEMBLE_IDENTITIES_H

#include "assemble/meshes.h"

/* Checks mass, diffusion and, where the cells fill their space, elasticity. Destroys the mesh. */
void check_identities(const char *name, sumac_mesh *mesh);

/* The same on an oracle mesh, and on a copy with every other cell reversed. */
void check_oracle_identities(const char *name);

/* The same on a distorted box, and on a copy with all cells reversed. */
void check_box_identities(sumac_cell_type type);

/* The same on a box of prisms that are given as hexahedra. */
void check_collapsed_identities(void);

#endif
