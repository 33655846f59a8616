/* The pieces of nodes and elements that every version of MSH has. */
#include "io/gmsh_reader.h"

#include "base/memory.h"

#include <inttypes.h>

enum { MAX_HELD_NODES = 1 << 17 };

int64_t smc_gmsh_read_number(smc_gmsh_reader *reader, const char *what)
{
    return reader->version == SMC_MSH_41 ? smc_gmsh_size(&reader->scanner, what)
                                         : smc_gmsh_int(&reader->scanner, what);
}

static int64_t read_dimension(smc_gmsh_scanner *scanner)
{
    const int64_t dimension = smc_gmsh_int(scanner, "a dimension");
    if (dimension >= 0 && dimension <= 3)
        return dimension;
    smc_gmsh_fail(scanner, scanner->latest, SUMAC_ERROR_INPUT,
                  "expected a dimension from 0 to 3, found %" PRId64, dimension);
    return 0;
}

int64_t smc_gmsh_read_dimension(smc_gmsh_reader *reader)
{
    return read_dimension(&reader->scanner);
}

int64_t smc_gmsh_read_group_tag(smc_gmsh_reader *reader)
{
    return llabs(smc_gmsh_int(&reader->scanner, "a physical tag"));
}

/* ---- Nodes ---- */

typedef struct node_record {
    const char *place;
    int64_t number;
    double position[3];
} node_record;

typedef struct node_list {
    smc_gmsh_reader *reader;
    const smc_gmsh_node_kind *kind;
    node_record *records; /* of a run's batch */
    size_t capacity;
} node_list;

static void read_node(const node_list *list, smc_gmsh_scanner *scanner, node_record *node)
{
    int64_t parametric_count = list->kind->parametric_count;
    node->place = smc_gmsh_place(scanner);
    if (!list->kind->numbers)
        node->number = smc_gmsh_int(scanner, "a node number");
    for (int axis = 0; axis < 3; axis++)
        node->position[axis] = smc_gmsh_real(scanner, "a coordinate");
    if (list->kind->names_entity) {
        const int64_t dimension = read_dimension(scanner);
        smc_gmsh_skip_ints(scanner, 1, "an entity's tag");
        /* Only nodes on curves and surfaces have any. */
        parametric_count = dimension < 3 ? dimension : 0;
    }
    smc_gmsh_skip_reals(scanner, parametric_count, "a parametric coordinate");
}

static void add_node(const node_list *list, const node_record *node, bool is_complete)
{
    smc_gmsh_reader *const reader = list->reader;
    smc_gmsh_scanner *const scanner = &reader->scanner, *const numbers = list->kind->numbers;
    const int64_t number = numbers ? smc_gmsh_size(numbers, "a node number") : node->number;
    if (!is_complete)
        smc_gmsh_fail(scanner, node->place, SUMAC_ERROR_INPUT,
                      "node %" PRId64 " has too many or too few values, or a count is wrong",
                      number);
    if (smc_gmsh_ok(scanner))
        smc_gmsh_check(scanner, node->place,
                       smc_mesh_builder_add_node(reader->builder, number, node->position));
    reader->least_node = SMC_MIN(reader->least_node, number);
    reader->greatest_node = SMC_MAX(reader->greatest_node, number);
}

static sumac_status reserve_nodes(void *data, size_t count)
{
    node_list *const list = data;
    return SMC_RESERVE(list->reader->scanner.error, list->records, list->capacity, count);
}

static bool read_node_of_run(const void *data, smc_gmsh_scanner *scanner, size_t record)
{
    const node_list *const list = data;
    read_node(list, scanner, &list->records[record]);
    return true;
}

static sumac_status keep_nodes(void *data, size_t count)
{
    const node_list *const list = data;
    for (size_t k = 0; k < count; k++)
        add_node(list, &list->records[k], true);
    return SUMAC_OK;
}

void smc_gmsh_read_nodes(smc_gmsh_reader *reader, const smc_gmsh_node_kind *kind, int64_t count)
{
    smc_gmsh_scanner *const scanner = &reader->scanner;
    node_list list = {.reader = reader, .kind = kind};
    for (int64_t singles = 1; count > 0 && smc_gmsh_ok(scanner); singles++) {
        node_record node = {0};
        read_node(&list, scanner, &node);
        add_node(&list, &node, smc_gmsh_at_record_end(scanner));
        count--;
        /* Binary nodes take less time to read than to add. */
        if (singles % SMC_GMSH_RUN_INTERVAL != 0 || scanner->in_binary)
            continue;
        const smc_gmsh_run run = {(size_t)(scanner->next - node.place),
                                  false,
                                  &list,
                                  reserve_nodes,
                                  read_node_of_run,
                                  keep_nodes};
        /* In parts, which bounds the memory for records. */
        for (int64_t read = MAX_HELD_NODES; read == MAX_HELD_NODES; count -= read)
            read = smc_gmsh_read_run(scanner, &run, SMC_MIN(count, MAX_HELD_NODES));
    }
    free(list.records);
}

/* ---- Elements ---- */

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

typedef struct element_run {
    const smc_gmsh_reader *reader;
    const smc_gmsh_element_head *head;
    const smc_gmsh_element_kind *kind;
} element_run;

static sumac_status reserve_elements(void *data, size_t count)
{
    const element_run *const run = data;
    return smc_mesh_builder_reserve(run->reader->builder, run->kind->type.cell, count);
}

static bool read_element_of_run(const void *data, smc_gmsh_scanner *scanner, size_t record)
{
    const element_run *const run = data;
    const smc_gmsh_element_head *const head = run->head;
    int64_t values[SMC_GMSH_MAX_HEAD + SMC_MAX_CELL_NODES];
    smc_gmsh_integers(scanner, run->reader->version == SMC_MSH_41,
                      head->length + run->kind->type.node_count, values, "a number");
    for (size_t k = 0; head->fixed >> k; k++)
        if (head->fixed >> k & 1 && values[k] != head->values[k])
            return false;
    return smc_mesh_builder_put(run->reader->builder, run->kind->type.cell, record,
                                values[head->number_at], values + head->length);
}

static sumac_status keep_elements(void *data, size_t count)
{
    const element_run *const run = data;
    return smc_mesh_builder_keep(run->reader->builder, run->kind->type.cell, count,
                                 run->kind->groups, run->kind->group_count);
}

int64_t smc_gmsh_read_like_elements(smc_gmsh_reader *reader, const char *place,
                                    const smc_gmsh_element_head *head,
                                    const smc_gmsh_element_kind *kind, int64_t most)
{
    element_run elements = {reader, head, kind};
    const smc_gmsh_run run = {(size_t)(reader->scanner.next - place),
                              reader->scanner.in_binary && head->fixed == 0,
                              &elements,
                              reserve_elements,
                              read_element_of_run,
                              keep_elements};
    if (!kind->type.is_supported || kind->is_ghost)
        return 0;
    return smc_gmsh_read_run(&reader->scanner, &run, most);
}
