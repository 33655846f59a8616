/* Nodes and elements of MSH 2: flat lists, in which each element carries its group's tag. */
#include "io/gmsh_reader.h"

#include <inttypes.h>

/* The count is text even in a binary file. */
static int64_t begin_list(smc_gmsh_scanner *scanner, const char *what)
{
    const int64_t count = smc_gmsh_count(scanner, what);
    smc_gmsh_begin_data(scanner);
    return count;
}

static void skip_parametric_values(smc_gmsh_reader *reader)
{
    const int64_t dimension = smc_gmsh_read_dimension(reader);
    smc_gmsh_skip_ints(&reader->scanner, 1, "an entity's tag");
    /* Only nodes on curves and surfaces have any. */
    smc_gmsh_skip_reals(&reader->scanner, dimension < 3 ? dimension : 0, "a parametric coordinate");
}

static void read_nodes(smc_gmsh_reader *reader, bool is_parametric)
{
    smc_gmsh_scanner *const scanner = &reader->scanner;
    const int64_t count = begin_list(scanner, "the number of nodes");
    for (int64_t i = 0; i < count && smc_gmsh_ok(scanner); i++) {
        const char *const place = smc_gmsh_place(scanner);
        const int64_t number = smc_gmsh_read_number(reader, "a node number");
        double position[3];
        smc_gmsh_read_position(reader, position);
        if (is_parametric)
            skip_parametric_values(reader);
        smc_gmsh_end_node(reader, place, number, position);
    }
    reader->has_nodes = true;
}

void smc_gmsh2_read_nodes(smc_gmsh_reader *reader)
{
    read_nodes(reader, false);
}

void smc_gmsh2_read_parametric_nodes(smc_gmsh_reader *reader)
{
    read_nodes(reader, true);
}

/* The first tag is the group, or 0 for none. The others give the entity and the partitions. */
static void read_tags_and_nodes(smc_gmsh_reader *reader, const char *place, int64_t number,
                                const smc_gmsh_type *type, int64_t tag_count)
{
    const int64_t group = tag_count > 0 ? smc_gmsh_read_group_tag(reader) : 0;
    smc_gmsh_skip_ints(&reader->scanner, tag_count - 1, "an element's tag");
    const smc_gmsh_element_kind kind = {.type = *type, .groups = &group, .group_count = group != 0};
    smc_gmsh_end_element(reader, place, number, &kind);
}

static void read_text_element(smc_gmsh_reader *reader)
{
    smc_gmsh_scanner *const scanner = &reader->scanner;
    const char *const place = smc_gmsh_place(scanner);
    const int64_t number = smc_gmsh_read_number(reader, "an element number");
    smc_gmsh_type type;
    smc_gmsh_read_type(reader, &type);
    const int64_t tag_count = smc_gmsh_int_count(scanner, "the number of tags");
    read_tags_and_nodes(reader, place, number, &type, tag_count);
}

/* Binary elements come in blocks that share a type and a count of tags. Returns the block's size.
 */
static int64_t read_binary_block(smc_gmsh_reader *reader, int64_t remaining)
{
    smc_gmsh_scanner *const scanner = &reader->scanner;
    smc_gmsh_type type;
    smc_gmsh_read_type(reader, &type);
    const int64_t count = smc_gmsh_int_count(scanner, "the number of elements in a block");
    if (count > remaining)
        smc_gmsh_fail(scanner, scanner->latest, SUMAC_ERROR_INPUT,
                      "a block has %" PRId64 " elements, but the section's count leaves %" PRId64,
                      count, remaining);
    const int64_t tag_count = smc_gmsh_int_count(scanner, "the number of tags");
    for (int64_t i = 0; i < count && smc_gmsh_ok(scanner); i++) {
        const char *const place = smc_gmsh_place(scanner);
        const int64_t number = smc_gmsh_read_number(reader, "an element number");
        read_tags_and_nodes(reader, place, number, &type, tag_count);
    }
    return count;
}

void smc_gmsh2_read_elements(smc_gmsh_reader *reader)
{
    smc_gmsh_scanner *const scanner = &reader->scanner;
    int64_t remaining = begin_list(scanner, "the number of elements");
    while (remaining > 0 && smc_gmsh_ok(scanner)) {
        if (scanner->in_binary) {
            remaining -= read_binary_block(reader, remaining);
        } else {
            read_text_element(reader);
            remaining--;
        }
    }
    smc_gmsh_refuse_types(reader);
    reader->has_elements = true;
}
