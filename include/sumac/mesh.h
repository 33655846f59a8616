/* Meshes: see sumac_mesh(3). */
#ifndef SUMAC_MESH_H
#define SUMAC_MESH_H

#include <sumac/base.h>

SUMAC_BEGIN_DECLARATIONS

/* A cell's nodes are in Gmsh's order. */
typedef enum sumac_cell_type {
    SUMAC_CELL_POINT = 0,
    SUMAC_CELL_LINE2 = 1,
    SUMAC_CELL_LINE3 = 2,
    SUMAC_CELL_TRI3 = 3,
    SUMAC_CELL_TRI6 = 4,
    SUMAC_CELL_QUAD4 = 5,
    SUMAC_CELL_QUAD8 = 6,
    SUMAC_CELL_QUAD9 = 7,
    SUMAC_CELL_TET4 = 8,
    SUMAC_CELL_TET10 = 9,
    SUMAC_CELL_HEX8 = 10,
    SUMAC_CELL_HEX20 = 11,
    SUMAC_CELL_HEX27 = 12,
    SUMAC_CELL_PRISM6 = 13,
    SUMAC_CELL_PRISM15 = 14,
    SUMAC_CELL_PRISM18 = 15,
    SUMAC_CELL_PYRAMID5 = 16,
} sumac_cell_type;

/* "tet4" and the like; NULL past the last type. */
SUMAC_API const char *sumac_cell_type_name(sumac_cell_type type);

/* From 0 to 3; -1 past the last type. */
SUMAC_API int32_t sumac_cell_type_dimension(sumac_cell_type type);

/* Reads Gmsh MSH 2.2, 4.0 or 4.1, text or binary. */
SUMAC_API sumac_status sumac_mesh_read(sumac_context *context, const char *path, sumac_mesh **mesh);

typedef enum sumac_encoding { SUMAC_ENCODING_TEXT = 0, SUMAC_ENCODING_BINARY = 1 } sumac_encoding;

/* Writes Gmsh MSH 4.1 with the groups. A failure leaves an earlier file at `path` as it was. */
SUMAC_API sumac_status sumac_mesh_write(const sumac_mesh *mesh, const char *path,
                                        sumac_encoding encoding);

/* The unit interval, square or cube, cut `divisions[d]` times along each of the type's dimensions,
 * with the groups "body" and "xmin" to "zmax". */
SUMAC_API sumac_status sumac_mesh_create_box(sumac_context *context, sumac_cell_type type,
                                             const int64_t *divisions, sumac_mesh **mesh);

/* A mesh of one type of cell from the caller's arrays: `dimension` coordinates for each node, and
 * for each cell its nodes, counted from 0. A builder makes any other. */
SUMAC_API sumac_status sumac_mesh_create(sumac_context *context, int32_t dimension,
                                         int64_t node_count, const double *coordinates,
                                         sumac_cell_type type, int64_t cell_count,
                                         const int64_t *cell_nodes, sumac_mesh **mesh);

/* A new mesh with every edge halved `levels` times. It keeps the groups and the curved geometry. */
SUMAC_API sumac_status sumac_mesh_refine(const sumac_mesh *mesh, int32_t levels, sumac_mesh **fine);
SUMAC_API void sumac_mesh_destroy(sumac_mesh *mesh);

/* The dimension of the cells, and of the space they lie in: 2 and 3 for a curved surface. */
SUMAC_API int32_t sumac_mesh_dimension(const sumac_mesh *mesh);
SUMAC_API int32_t sumac_mesh_space_dimension(const sumac_mesh *mesh);

/* Cells of the top dimension, and their nodes. Other nodes of the input are "unused". */
SUMAC_API int64_t sumac_mesh_cell_count(const sumac_mesh *mesh);
SUMAC_API int64_t sumac_mesh_type_count(const sumac_mesh *mesh, sumac_cell_type type);
SUMAC_API int64_t sumac_mesh_node_count(const sumac_mesh *mesh);
SUMAC_API int64_t sumac_mesh_unused_node_count(const sumac_mesh *mesh);

/* The input's node numbers, ascending, and x, y, z for each of those nodes. */
SUMAC_API const int64_t *sumac_mesh_node_numbers(const sumac_mesh *mesh);
SUMAC_API const double *sumac_mesh_coordinates(const sumac_mesh *mesh);

/* Length, area or volume on the curved geometry. Fails on a flat or tangled cell. */
SUMAC_API sumac_status sumac_mesh_measure(const sumac_mesh *mesh, double *measure);

/* Groups are sorted by dimension and tag. An unnamed one has the name "". Outputs may be NULL. */
SUMAC_API int32_t sumac_mesh_group_count(const sumac_mesh *mesh);
SUMAC_API sumac_status sumac_mesh_group(const sumac_mesh *mesh, int32_t index, const char **name,
                                        int32_t *dimension, int64_t *tag, int64_t *count);

SUMAC_END_DECLARATIONS

#endif
