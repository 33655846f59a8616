/* Nodes and elements of MSH 4.0 and 4.1, which come in blocks, each on one entity. */
#include "io/gmsh_reader.h"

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

/* In MSH 4.0 each number precedes its coordinates. In MSH 4.1 all the numbers come first, and a
 * second scanner goes over them again, in step with the coordinates, so that they need no array. */
static void read_nodes(smc_gmsh_reader *reader, int64_t count, int64_t parametric_count)
{
    smc_gmsh_scanner *const scanner = &reader->scanner;
    smc_gmsh_scanner numbers = *scanner;
    const smc_gmsh_node_kind kind = {.numbers = reader->version == SMC_MSH_41 ? &numbers : NULL,
                                     .parametric_count = parametric_count};
    for (int64_t i = 0; kind.numbers && i < count && smc_gmsh_ok(scanner); i++)
        (void)smc_gmsh_size(scanner, "a node number");
    smc_gmsh_read_nodes(reader, &kind, count);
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
    read_nodes(reader, count, is_parametric ? dimension : 0);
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
    for (int64_t left = count, singles = 1; left > 0 && smc_gmsh_ok(scanner); singles++) {
        static const smc_gmsh_element_head head = {.length = 1};
        const char *const place = smc_gmsh_place(scanner);
        const int64_t number = smc_gmsh_read_number(reader, "an element number");
        smc_gmsh_end_element(reader, place, number, &kind);
        left--;
        if (singles % SMC_GMSH_RUN_INTERVAL == 0)
            left -= smc_gmsh_read_like_elements(reader, place, &head, &kind, left);
    }
    return count;
}

void smc_gmsh4_read_elements(smc_gmsh_reader *reader)
{
    read_blocks(reader, read_element_block, "the number of elements");
    smc_gmsh_refuse_types(reader);
    reader->has_elements = true;
}
