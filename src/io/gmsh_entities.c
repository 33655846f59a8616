/* $Entities and $PartitionedEntities of MSH 4, for the groups that they give to elements. */
#include "io/gmsh_reader.h"

#include "base/memory.h"

#include <inttypes.h>

/* A file does not give the dimension of a ghost entity, so the table lists it under this one. */
enum { GHOST_DIMENSION = -1 };

static int compare_entities(const void *left, const void *right)
{
    const smc_gmsh_entity *const a = left, *const b = right;
    if (a->dimension != b->dimension)
        return a->dimension < b->dimension ? -1 : 1;
    return (a->tag > b->tag) - (a->tag < b->tag);
}

static const smc_gmsh_entity *find_entity(const smc_gmsh_entity_table *table, int64_t dimension,
                                          int64_t tag)
{
    const smc_gmsh_entity key = {.dimension = dimension, .tag = tag};
    if (table->sorted_count == 0)
        return NULL;
    return bsearch(&key, table->entities, table->sorted_count, sizeof key, compare_entities);
}

static void add_entity(smc_gmsh_reader *reader, smc_gmsh_entity entity)
{
    smc_gmsh_scanner *const scanner = &reader->scanner;
    smc_gmsh_entity_table *const table = &reader->table;
    if (smc_gmsh_ok(scanner))
        smc_gmsh_check(
            scanner, scanner->latest,
            SMC_RESERVE(scanner->error, table->entities, table->capacity, table->count + 1));
    if (smc_gmsh_ok(scanner))
        table->entities[table->count++] = entity;
}

static void read_groups(smc_gmsh_reader *reader, smc_gmsh_entity *entity)
{
    smc_gmsh_scanner *const scanner = &reader->scanner;
    smc_gmsh_entity_table *const table = &reader->table;
    const int64_t count = smc_gmsh_count(scanner, "the number of physical tags");
    entity->first_group = table->group_count;
    for (int64_t i = 0; i < count && smc_gmsh_ok(scanner); i++) {
        smc_gmsh_check(scanner, scanner->latest,
                       SMC_RESERVE(scanner->error, table->groups, table->group_capacity,
                                   table->group_count + 1));
        if (smc_gmsh_ok(scanner))
            table->groups[table->group_count++] = smc_gmsh_read_group_tag(reader);
    }
    entity->group_count = table->group_count - entity->first_group;
}

static int64_t read_partition_count(smc_gmsh_reader *reader, const char *what)
{
    return reader->version == SMC_MSH_41 ? smc_gmsh_count(&reader->scanner, what)
                                         : smc_gmsh_int_count(&reader->scanner, what);
}

/* Gives the entity that a partitioned one was cut from, or NULL if the file does not list it. */
static const smc_gmsh_entity *read_parent(smc_gmsh_reader *reader)
{
    smc_gmsh_scanner *const scanner = &reader->scanner;
    const int64_t dimension = smc_gmsh_int(scanner, "the dimension of a parent entity");
    const int64_t tag = smc_gmsh_int(scanner, "the tag of a parent entity");
    smc_gmsh_skip_ints(scanner, read_partition_count(reader, "the number of partitions"),
                       "a partition");
    return find_entity(&reader->table, dimension, tag);
}

static void read_entity(smc_gmsh_reader *reader, int64_t dimension, bool is_partitioned)
{
    smc_gmsh_scanner *const scanner = &reader->scanner;
    smc_gmsh_entity entity = {.dimension = dimension};
    entity.tag = smc_gmsh_int(scanner, "an entity's tag");
    const smc_gmsh_entity *const parent = is_partitioned ? read_parent(reader) : NULL;
    smc_gmsh_skip_reals(scanner, dimension == 0 && reader->version == SMC_MSH_41 ? 3 : 6,
                        "a coordinate of an entity");
    read_groups(reader, &entity);
    if (dimension > 0)
        smc_gmsh_skip_ints(scanner, smc_gmsh_count(scanner, "the number of bounding entities"),
                           "a bounding entity");

    if (parent && parent->dimension != dimension) {
        /* A cut between partitions is no part of the user's model. Some releases of Gmsh give it
         * its parent's tags, which in its own dimension would be those of other groups. */
        entity.group_count = 0;
    } else if (parent && parent->group_count > 0) {
        entity.first_group = parent->first_group;
        entity.group_count = parent->group_count;
    }
    add_entity(reader, entity);
}

static void read_entity_lists(smc_gmsh_reader *reader, bool is_partitioned)
{
    smc_gmsh_scanner *const scanner = &reader->scanner;
    smc_gmsh_entity_table *const table = &reader->table;
    int64_t counts[4];
    for (int dimension = 0; dimension <= 3; dimension++)
        counts[dimension] = smc_gmsh_count(scanner, "the number of entities");
    for (int dimension = 0; dimension <= 3; dimension++) {
        for (int64_t i = 0; i < counts[dimension] && smc_gmsh_ok(scanner); i++)
            read_entity(reader, dimension, is_partitioned);
    }
    if (table->count > 0)
        qsort(table->entities, table->count, sizeof *table->entities, compare_entities);
    table->sorted_count = table->count;
}

static void begin_entities(smc_gmsh_reader *reader)
{
    smc_gmsh_scanner *const scanner = &reader->scanner;
    if (reader->has_elements && reader->table.count == 0)
        smc_gmsh_fail(scanner, scanner->next, SUMAC_ERROR_INPUT,
                      "the entities must come before $Elements");
    smc_gmsh_begin_data(scanner);
}

void smc_gmsh_read_entities(smc_gmsh_reader *reader)
{
    begin_entities(reader);
    read_entity_lists(reader, false);
}

void smc_gmsh_read_partitioned_entities(smc_gmsh_reader *reader)
{
    smc_gmsh_scanner *const scanner = &reader->scanner;
    begin_entities(reader);
    (void)smc_gmsh_read_number(reader, "the number of partitions");
    const int64_t ghost_count = read_partition_count(reader, "the number of ghost entities");
    for (int64_t i = 0; i < ghost_count && smc_gmsh_ok(scanner); i++) {
        const int64_t tag = smc_gmsh_int(scanner, "a ghost entity's tag");
        smc_gmsh_skip_ints(scanner, 1, "a partition");
        add_entity(reader, (smc_gmsh_entity){.dimension = GHOST_DIMENSION, .tag = tag});
    }
    read_entity_lists(reader, true);
}

void smc_gmsh_classify(smc_gmsh_reader *reader, const char *place, int64_t dimension, int64_t tag,
                       smc_gmsh_element_kind *kind)
{
    const smc_gmsh_entity_table *const table = &reader->table;
    const smc_gmsh_entity *const entity = find_entity(table, dimension, tag);
    kind->is_ghost = !entity && find_entity(table, GHOST_DIMENSION, tag);
    /* Where no group is at stake, other programs' files are careless about entities. */
    if (kind->is_ghost || table->group_count == 0)
        return;
    if (!entity) {
        smc_gmsh_fail(&reader->scanner, place, SUMAC_ERROR_INPUT,
                      "$Entities has no entity %" PRId64 " of dimension %" PRId64, tag, dimension);
    } else if (dimension != kind->type.dimension) {
        smc_gmsh_fail(&reader->scanner, place, SUMAC_ERROR_INPUT,
                      "elements of dimension %" PRIu32
                      " cannot be in an entity of dimension %" PRId64,
                      kind->type.dimension, dimension);
    } else {
        kind->groups = table->groups + entity->first_group;
        kind->group_count = entity->group_count;
    }
}
