/* The pieces of nodes and elements that every version of MSH has. */
#include "io/gmsh_reader.h"

#include <inttypes.h>
#include <stdlib.h>

int64_t smc_gmsh_read_number(smc_gmsh_reader *reader, const char *what)
{
    return reader->version == SMC_MSH_41 ? smc_gmsh_size(&reader->scanner, what)
                                         : smc_gmsh_int(&reader->scanner, what);
}

int64_t smc_gmsh_read_dimension(smc_gmsh_reader *reader)
{
    smc_gmsh_scanner *const scanner = &reader->scanner;
    const int64_t dimension = smc_gmsh_int(scanner, "a dimension");
    if (dimension >= 0 && dimension <= 3)
        return dimension;
    smc_gmsh_fail(scanner, scanner->latest, SUMAC_ERROR_INPUT,
                  "expected a dimension from 0 to 3, found %" PRId64, dimension);
    return 0;
}

int64_t smc_gmsh_read_group_tag(smc_gmsh_reader *reader)
{
    return llabs(smc_gmsh_int(&reader->scanner, "a physical tag"));
}

void smc_gmsh_read_position(smc_gmsh_reader *reader, double position[3])
{
    for (int axis = 0; axis < 3; axis++)
        position[axis] = smc_gmsh_real(&reader->scanner, "a coordinate");
}

void smc_gmsh_end_node(smc_gmsh_reader *reader, const char *place, int64_t number,
                       const double position[3])
{
    smc_gmsh_scanner *const scanner = &reader->scanner;
    if (!smc_gmsh_at_record_end(scanner))
        smc_gmsh_fail(scanner, place, SUMAC_ERROR_INPUT,
                      "node %" PRId64 " has too many or too few values, or a count is wrong",
                      number);
    if (smc_gmsh_ok(scanner))
        smc_gmsh_check(scanner, place,
                       smc_mesh_builder_add_node(reader->builder, number, position));
}

/* The refusal of a type waits for the end of the section: a mesh of tri21 cells lists its line6
 * edges first, and the user should hear about the cells. */
void smc_gmsh_read_type(smc_gmsh_reader *reader, smc_gmsh_type *type)
{
    smc_gmsh_scanner *const scanner = &reader->scanner;
    const int64_t number = smc_gmsh_int(scanner, "an element type");
    if (!smc_gmsh_find_type(number, type)) {
        *type = (smc_gmsh_type){0};
        smc_gmsh_fail(scanner, scanner->latest, SUMAC_ERROR_UNSUPPORTED,
                      "element type %" PRId64 " is not one that Sumac knows", number);
    } else if (!type->is_supported && type->dimension > reader->refused_type.dimension) {
        reader->refused_type = *type;
        reader->refused_place = scanner->latest;
    }
}

void smc_gmsh_refuse_types(smc_gmsh_reader *reader)
{
    if (!reader->refused_place)
        return;
    const smc_gmsh_type *const type = &reader->refused_type;
    smc_gmsh_fail(&reader->scanner, reader->refused_place, SUMAC_ERROR_UNSUPPORTED,
                  "%s%" PRIu32 " cells are not supported; Sumac reads cells up to order 4, but "
                  "prisms and incomplete cells (Mesh.SecondOrderIncomplete) only up to order 2, "
                  "and pyramids of order 1",
                  type->shape, type->node_count);
}

void smc_gmsh_end_element(smc_gmsh_reader *reader, const char *place, int64_t number,
                          const smc_gmsh_element_kind *kind)
{
    smc_gmsh_scanner *const scanner = &reader->scanner;
    const bool is_kept = kind->type.is_supported && !kind->is_ghost;
    int64_t nodes[SMC_MAX_CELL_NODES];
    for (uint32_t i = 0; i < kind->type.node_count; i++)
        nodes[is_kept ? i : 0] = smc_gmsh_read_number(reader, "a node number");
    if (!smc_gmsh_at_record_end(scanner))
        smc_gmsh_fail(scanner, place, SUMAC_ERROR_INPUT,
                      "element %" PRId64 " does not have the %" PRIu32
                      " nodes of its type, or a count is wrong",
                      number, kind->type.node_count);
    if (is_kept && smc_gmsh_ok(scanner))
        smc_gmsh_check(scanner, place,
                       smc_mesh_builder_add_element(reader->builder, kind->type.cell, number, nodes,
                                                    kind->groups, kind->group_count));
}
