/* Gmsh's numbers for element types. */
#ifndef SUMAC_IO_GMSH_TYPES_H
#define SUMAC_IO_GMSH_TYPES_H

#include "element/cell.h"

typedef struct smc_gmsh_type {
    bool is_supported;
    sumac_cell_type cell; /* if supported */
    const char *shape;    /* followed by the node count, it makes the name: "tri10" */
    uint32_t dimension, node_count;
} smc_gmsh_type;

/* False unless `number` is a type with a fixed count of nodes. */
bool smc_gmsh_find_type(int64_t number, smc_gmsh_type *type);
int32_t smc_gmsh_type_number(sumac_cell_type cell);

#endif
