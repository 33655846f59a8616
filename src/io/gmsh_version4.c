/* Nodes and elements of MSH 4.0 and 4.1, which come in blocks, each on one entity. */
#include "io/gmsh_reader.h"

#include "base/memory.h"

#include <inttypes.h>

/* Reads one block, and returns its size. */
typedef int64_t block_reader(smc_gmsh_reader *reader);

static void read_blocks(smc_gmsh_reader *reader, block_reader *read_block, const char *total_name)
{
    smc_gmsh_scanner *const scanner = &reader->scanner;
    smc_gmsh_begin_data(scanner);
    const int64_t block_count = smc_gmsh_count(scanner, "the number of blocks");
    const int64_t total = smc_gmsh_count(scanner, total_name);
    const char *const total_place = scanner->latest;
    if (reader->version == SMC_MSH_41) {
        /* Only hints; the numbers themselves decide. */
        (void)smc_gmsh_size(scanner, "the least number");
        (void)smc_gmsh_size(scanner, "the greatest number");
    }
    int64_t found = 0;
    for (int64_t i = 0; i < block_count && smc_gmsh_ok(scanner); i++)
        found += read_block(reader);
    if (found != total)
        smc_gmsh_fail(scanner, total_place, SUMAC_ERROR_INPUT,
                      "%s is given as %" PRId64 ", but the blocks hold %" PRId64, total_name, total,
                      found);
}

/* MSH 4.1 swapped the two. */
static void read_block_entity(smc_gmsh_reader *reader, int64_t *dimension, int64_t *tag)
{
    if (reader->version == SMC_MSH_40) {
        *tag = smc_gmsh_int(&reader->scanner, "an entity's tag");
        *dimension = smc_gmsh_read_dimension(reader);
    } else {
        *dimension = smc_gmsh_read_dimension(reader);
        *tag = smc_gmsh_int(&reader->scanner, "an entity's tag");
    }
}

static void read_node_values(smc_gmsh_reader *reader, const char *place, int64_t number,
                             int64_t parametric_count)
{
    double position[3];
    smc_gmsh_read_position(reader, position);
    smc_gmsh_skip_reals(&reader->scanner, parametric_count, "a parametric coordinate");
    smc_gmsh_end_node(reader, place, number, position);
    reader->least_node = SMC_MIN(reader->least_node, number);
    reader->greatest_node = SMC_MAX(reader->greatest_node, number);
}

/* In MSH 4.0 each number precedes its coordinates. */
static void read_interleaved_nodes(smc_gmsh_reader *reader, int64_t count, int64_t parametric_count)
{
    for (int64_t i = 0; i < count && smc_gmsh_ok(&reader->scanner); i++) {
        const char *const place = smc_gmsh_place(&reader->scanner);
        const int64_t number = smc_gmsh_read_number(reader, "a node number");
        read_node_values(reader, place, number, parametric_count);
    }
}

/* In MSH 4.1 all the numbers come first. A second scanner goes over them again, in step with the
 * coordinates, so that they need no array. */
static void read_separated_nodes(smc_gmsh_reader *reader, int64_t count, int64_t parametric_count)
{
    smc_gmsh_scanner *const scanner = &reader->scanner;
    smc_gmsh_scanner numbers = *scanner;
    for (int64_t i = 0; i < count && smc_gmsh_ok(scanner); i++)
        (void)smc_gmsh_size(scanner, "a node number");
    for (int64_t i = 0; i < count && smc_gmsh_ok(scanner); i++)
        read_node_values(reader, smc_gmsh_place(scanner), smc_gmsh_size(&numbers, "a node number"),
                         parametric_count);
}

static int64_t read_node_block(smc_gmsh_reader *reader)
{
    smc_gmsh_scanner *const scanner = &reader->scanner;
    int64_t dimension, tag;
    read_block_entity(reader, &dimension, &tag);
    const int64_t is_parametric = smc_gmsh_int(scanner, "0 or 1 for parametric nodes");
    if (is_parametric != 0 && is_parametric != 1)
        smc_gmsh_fail(scanner, scanner->latest, SUMAC_ERROR_INPUT,
                      "expected 0 or 1 for parametric nodes, found %" PRId64, is_parametric);
    const int64_t count = smc_gmsh_count(scanner, "the number of nodes in a block");
    reader->least_node = INT64_MAX;
    reader->greatest_node = INT64_MIN;
    if (reader->version == SMC_MSH_40)
        read_interleaved_nodes(reader, count, is_parametric ? dimension : 0);
    else
        read_separated_nodes(reader, count, is_parametric ? dimension : 0);
    if (dimension == 2)
        smc_gmsh_note_surface(reader, tag);
    return count;
}

void smc_gmsh4_read_nodes(smc_gmsh_reader *reader)
{
    read_blocks(reader, read_node_block, "the number of nodes");
    reader->has_nodes = true;
}

static int64_t read_element_block(smc_gmsh_reader *reader)
{
    smc_gmsh_scanner *const scanner = &reader->scanner;
    const char *const block_place = smc_gmsh_place(scanner);
    int64_t dimension, tag;
    read_block_entity(reader, &dimension, &tag);
    smc_gmsh_element_kind kind = {0};
    smc_gmsh_read_type(reader, &kind.type);
    const int64_t count = smc_gmsh_count(scanner, "the number of elements in a block");
    smc_gmsh_classify(reader, block_place, dimension, tag, &kind);
    for (int64_t i = 0; i < count && smc_gmsh_ok(scanner); i++) {
        const char *const place = smc_gmsh_place(scanner);
        const int64_t number = smc_gmsh_read_number(reader, "an element number");
        smc_gmsh_end_element(reader, place, number, &kind);
    }
    return count;
}

void smc_gmsh4_read_elements(smc_gmsh_reader *reader)
{
    read_blocks(reader, read_element_block, "the number of elements");
    smc_gmsh_refuse_types(reader);
    reader->has_elements = true;
}
