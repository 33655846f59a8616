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

static void read_nodes(smc_gmsh_reader *reader, bool is_parametric)
{
    const int64_t count = begin_list(&reader->scanner, "the number of nodes");
    smc_gmsh_read_nodes(reader, &(smc_gmsh_node_kind){.names_entity = is_parametric}, count);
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

/* Binary elements come in blocks that share a type and a count of tags. Gmsh itself gives each
 * element a block of its own. */
typedef struct element_list {
    smc_gmsh_reader *reader;
    int64_t left, left_in_block, block_size;
    /* Of the latest element. */
    smc_gmsh_element_kind kind;
    int64_t tag_count, group;
} element_list;

static void begin_block(element_list *list)
{
    smc_gmsh_scanner *const scanner = &list->reader->scanner;
    smc_gmsh_read_type(list->reader, &list->kind.type);
    const int64_t count = smc_gmsh_int_count(scanner, "the number of elements in a block");
    if (count > list->left)
        smc_gmsh_fail(scanner, scanner->latest, SUMAC_ERROR_INPUT,
                      "a block has %" PRId64 " elements, but the section's count leaves %" PRId64,
                      count, list->left);
    list->left_in_block = list->block_size = count;
    list->tag_count = smc_gmsh_int_count(scanner, "the number of tags");
}

/* The first tag is the group, or 0 for none. The others give the entity and the partitions. */
static void read_element(element_list *list)
{
    smc_gmsh_reader *const reader = list->reader;
    smc_gmsh_scanner *const scanner = &reader->scanner;
    const char *const place = smc_gmsh_place(scanner);
    const int64_t number = smc_gmsh_read_number(reader, "an element number");
    if (!scanner->in_binary) {
        smc_gmsh_read_type(reader, &list->kind.type);
        list->tag_count = smc_gmsh_int_count(scanner, "the number of tags");
    }
    list->group = list->tag_count > 0 ? smc_gmsh_read_group_tag(reader) : 0;
    list->kind.group_count = list->group != 0;
    smc_gmsh_skip_ints(scanner, list->tag_count - 1, "an element's tag");
    smc_gmsh_end_element(reader, place, number, &list->kind);
    list->left--;
    list->left_in_block -= scanner->in_binary;
}

/* `place` is where the latest element starts, or its block if it is alone there. */
static void read_like_elements(element_list *list, const char *place)
{
    smc_gmsh_scanner again = list->reader->scanner;
    const bool is_in_block = again.in_binary && list->block_size > 1;
    const size_t first_tag = !again.in_binary ? 3 : is_in_block ? 1 : 4;
    if (!smc_gmsh_ok(&again) || list->tag_count > (int64_t)(SMC_GMSH_MAX_HEAD - first_tag))
        return;
    smc_gmsh_element_head head = {.length = first_tag + (size_t)list->tag_count,
                                  .number_at = again.in_binary ? first_tag - 1 : 0};
    head.fixed = ((1U << (first_tag + (list->tag_count > 0))) - 1) & ~(1U << head.number_at);
    again.next = place;
    smc_gmsh_integers(&again, false, head.length, head.values, "a number");
    const int64_t count = smc_gmsh_read_like_elements(
        list->reader, place, &head, &list->kind, is_in_block ? list->left_in_block : list->left);
    list->left -= count;
    list->left_in_block -= is_in_block ? count : 0;
}

void smc_gmsh2_read_elements(smc_gmsh_reader *reader)
{
    smc_gmsh_scanner *const scanner = &reader->scanner;
    element_list list = {.reader = reader, .left = begin_list(scanner, "the number of elements")};
    list.kind.groups = &list.group;
    for (int64_t singles = 1; list.left > 0 && smc_gmsh_ok(scanner); singles++) {
        const char *const place = smc_gmsh_place(scanner);
        if (scanner->in_binary && list.left_in_block == 0) {
            begin_block(&list);
            if (list.block_size != 1)
                continue;
        }
        read_element(&list);
        if (singles % SMC_GMSH_RUN_INTERVAL == 0)
            read_like_elements(&list, place);
    }
    smc_gmsh_refuse_types(reader);
    reader->has_elements = true;
}
