/* Meshes for the tests of assembly. The caller destroys each. */
#ifndef SUMAC_TESTS_ASSEMBLE_MESHES_H
#define SUMAC_TESTS_ASSEMBLE_MESHES_H

#include "assemble/fixture.h"
#include "mesh/builder.h"

/* One of tests/oracle, by a name such as "tet4". */
sumac_mesh *oracle_mesh(const char *name);

sumac_mesh *plain_box(sumac_cell_type type, int64_t divisions);

/* The unit box with all its nodes moved smoothly, which bends its sides and second-order edges. */
sumac_mesh *distorted_box(sumac_cell_type type, int64_t divisions);

/* Distorted hexahedra, prisms, pyramids and tetrahedra that share faces. */
sumac_mesh *mixed_solid(void);

/* Triangles round node 1, in the unit circle. */
sumac_mesh *fan_mesh(int64_t triangles);

/* The exterior facets, as the cells of a mesh. */
sumac_mesh *boundary_of(const sumac_mesh *mesh);

/* With this edit, element k of dimension d is the group "d:TAG", where TAG is FIRST_OWN_TAG + k. */
enum { FIRST_OWN_TAG = 1000 };

typedef struct mesh_edit {
    void (*move)(double position[3]);
    const int64_t *node_numbers; /* new ones, by index */
    uint32_t reverses_every;     /* 1 for all cells, 2 for every other one */
    bool scatters_cells;         /* so that neighbours in space are far apart in the file */
    bool collapses_prisms;       /* into hexahedra that repeat two nodes */
    bool groups_each_element;
} mesh_edit;

/* Destroys `mesh`, and gives an edited copy with the same groups. */
sumac_mesh *edited(sumac_mesh *mesh, mesh_edit edit);

smc_mesh_builder *start_mesh(void);
sumac_mesh *finish_mesh(smc_mesh_builder *builder);

double measure_of(const sumac_mesh *mesh);

/* Values at the nodes, for free(). `field` gives three components, and the first ones are kept. */
double *interpolate(const sumac_mesh *mesh, size_t components,
                    void (*field)(const double position[3], double values[3]));

#endif
