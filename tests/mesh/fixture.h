/* Small meshes, and properties of any mesh, for the tests of this folder. */
#ifndef SUMAC_TESTS_MESH_FIXTURE_H
#define SUMAC_TESTS_MESH_FIXTURE_H

#include "base/memory.h"
#include "mesh/builder.h"
#include "support/tap.h"

extern sumac_context *context;

void fixture_start(void);

/* Gives main() its result. */
int fixture_finish(void);

/* Ends the program on failure. */
void must(sumac_status status);
bool fails(sumac_status status, sumac_status expected, const char *part, const char *description);
void use_threads(const char *count);
uint64_t next_random(void);

typedef struct element {
    sumac_cell_type type;
    int64_t nodes[SMC_MAX_CELL_NODES]; /* from 1 */
    int64_t tag;                       /* 0 for none */
} element;

/* The mesh is called "sample". Nodes are numbered from 1, and elements from 101. */
sumac_mesh *sample_mesh(const double (*positions)[3], size_t node_count, const element *elements,
                        size_t element_count);
#define SAMPLE_MESH(positions, elements)                                                           \
    sample_mesh(positions, SMC_LENGTH(positions), elements, SMC_LENGTH(elements))

/* A hexahedron with a pyramid on top, a tetrahedron on that, and a prism beside it. Its volume is
 * 1 + 1/6 + 1/12 + 1/2; group 3:1 is the pyramid, 3:2 the tetrahedron and the prism, 2:3 a triangle
 * and a quadrilateral outside, 2:4 a face inside, 1:5 an edge and 0:6 a point. */
sumac_mesh *mixed_mesh(void);
sumac_mesh *box_mesh(sumac_cell_type type, int64_t x, int64_t y, int64_t z);
sumac_mesh *refined(const sumac_mesh *mesh, int32_t levels);

/* Moves every node; the space then has at least `space_dimension` dimensions. */
void move_nodes(sumac_mesh *mesh, uint32_t space_dimension, void (*move)(double position[3]));

/* NaN if the mesh is refused. */
double measure_of(const sumac_mesh *mesh);
size_t exterior_count(const sumac_mesh *mesh);
const smc_group *group_of(const sumac_mesh *mesh, const char *text);
bool is_positively_oriented(const sumac_mesh *mesh);

/* What mesh.h promises: ascending numbers and members, every node in a cell, indices in range. */
bool is_well_formed(const sumac_mesh *mesh);

/* The sides of the unit box have their groups, whose elements are just its exterior facets. */
bool has_box_sides(const sumac_mesh *mesh);

#endif
