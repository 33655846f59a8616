/* Meshes whose neighbouring cells agree on nothing but their nodes. */
#ifndef SUMAC_TESTS_SPACE_TURNING_H
#define SUMAC_TESTS_SPACE_TURNING_H

#include "assemble/meshes.h"

/* Renumbers each cell's nodes, in place, by a random turn or reflection of its shape. */
sumac_mesh *turned(sumac_mesh *mesh);

/* Destroys `mesh`, and gives a turned copy whose nodes have their numbers at random. */
sumac_mesh *shuffled(sumac_mesh *mesh);

/* Distorted hexahedra, prisms and tetrahedra that share faces. */
sumac_mesh *layered_solid(void);

#endif
