/* The reproducibility contract: no schedule changes a bit. */
#ifndef SUMAC_TESTS_ASSEMBLE_BITS_H
#define SUMAC_TESTS_ASSEMBLE_BITS_H

#include "assemble/meshes.h"

/* These have coefficients that vary in space and by group, boundary terms and constraints. */
typedef enum rich_physics {
    RICH_HEAT,
    RICH_ELASTICITY,
    RICH_FLOW,    /* of a vector; nonlinear and unsymmetric */
    RICH_CRYSTAL, /* of a vector; anisotropic and symmetric */
    RICH_PHYSICS_COUNT,
} rich_physics;

const char *rich_name(rich_physics physics);

/* The mesh must have nodes on both sides of x = 0.3, and cells on both sides of y = 0.5. */
sumac_problem *rich_problem(sumac_mesh *mesh, rich_physics physics);

/* Compares each list of options, up to a NULL, with a plain schedule. Destroys the mesh. */
void check_schedules(const char *name, sumac_mesh *mesh, rich_physics physics,
                     const char *const *schedules);

/* The same for every reproducible strategy. */
void check_strategies(const char *name, sumac_mesh *mesh, rich_physics physics);

/* The same on an oracle mesh, for heat and for elasticity. */
void check_oracle_strategies(const char *name);

#endif
