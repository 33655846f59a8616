/* What the parts of the MSH reader share. Failures are kept in the scanner. */
#ifndef SUMAC_IO_GMSH_READER_H
#define SUMAC_IO_GMSH_READER_H

#include "io/gmsh_runs.h"
#include "io/gmsh_types.h"
#include "mesh/builder.h"

typedef enum smc_gmsh_version {
    SMC_MSH_UNKNOWN, /* before $MeshFormat */
    SMC_MSH_2,
    SMC_MSH_40,
    SMC_MSH_41,
} smc_gmsh_version;

/* A part of the geometry. In MSH 4, an element is in the groups of its entity. */
typedef struct smc_gmsh_entity {
    int64_t dimension, tag;
    size_t first_group, group_count; /* a run of the table's `groups` */
} smc_gmsh_entity;

typedef struct smc_gmsh_entity_table {
    smc_gmsh_entity *entities;
    size_t count, capacity;
    size_t sorted_count; /* the entities of earlier sections, which can be looked up */
    int64_t *groups;
    size_t group_count, group_capacity;
} smc_gmsh_entity_table;

/* MSH 2.0 names a tag, in whichever dimensions it turns out to be used. */
typedef struct smc_gmsh_loose_name {
    int64_t tag;
    char *name;
} smc_gmsh_loose_name;

/* A link waits here, without its pairs, until the nodes have their indices. */
typedef struct smc_gmsh_link {
    smc_link link;
    int64_t slave_tag;
} smc_gmsh_link;

/* In MSH 4, the span of the numbers of the nodes inside a surface. */
typedef struct smc_gmsh_surface_nodes {
    int64_t tag, least, greatest;
} smc_gmsh_surface_nodes;

typedef struct smc_gmsh_links {
    smc_gmsh_link *links;
    size_t count, capacity;
    int64_t *numbers; /* of the slave and the master of each pair, link after link */
    size_t number_count, number_capacity;
    smc_gmsh_surface_nodes *surfaces;
    size_t surface_count, surface_capacity;
} smc_gmsh_links;

typedef struct smc_gmsh_reader {
    smc_gmsh_scanner scanner;
    smc_gmsh_version version;
    smc_mesh_builder *builder;
    smc_gmsh_entity_table table;
    smc_gmsh_loose_name *loose_names;
    size_t loose_name_count, loose_name_capacity;
    smc_gmsh_links links;
    int64_t least_node, greatest_node; /* the numbers so far in a block of MSH 4 */
    bool has_nodes, has_elements;
    /* The unsupported type of the highest dimension so far, and where it first appears. */
    smc_gmsh_type refused_type;
    const char *refused_place;
} smc_gmsh_reader;

/* What the elements of a block have in common. */
typedef struct smc_gmsh_element_kind {
    smc_gmsh_type type;
    const int64_t *groups;
    size_t group_count;
    bool is_ghost; /* a copy of an element that belongs to another partition's file */
} smc_gmsh_element_kind;

/* ---- gmsh_records.c: the pieces that every version has ---- */

/* The number of a node or an element: a size in MSH 4.1, and an int before. */
int64_t smc_gmsh_read_number(smc_gmsh_reader *reader, const char *what);
int64_t smc_gmsh_read_dimension(smc_gmsh_reader *reader);

/* Drops the sign, which only says that the group holds an entity reversed. */
int64_t smc_gmsh_read_group_tag(smc_gmsh_reader *reader);
void smc_gmsh_read_type(smc_gmsh_reader *reader, smc_gmsh_type *type);

/* What the records of some nodes hold beside a position. */
typedef struct smc_gmsh_node_kind {
    smc_gmsh_scanner *numbers; /* reads them from elsewhere; NULL if each starts its record */
    int64_t parametric_count;
    bool names_entity; /* and so has as many parametric values as that needs */
} smc_gmsh_node_kind;

void smc_gmsh_read_nodes(smc_gmsh_reader *reader, const smc_gmsh_node_kind *kind, int64_t count);

/* Reads the nodes that end the record that starts at `place`. */
void smc_gmsh_end_element(smc_gmsh_reader *reader, const char *place, int64_t number,
                          const smc_gmsh_element_kind *kind);

/* The values before the nodes in the records of a run of elements. Those other than its number are
 * ints, and may have to be the same in every record. */
enum { SMC_GMSH_MAX_HEAD = 16 };

typedef struct smc_gmsh_element_head {
    size_t length, number_at;
    uint32_t fixed; /* a bit for each value that must be as in `values` */
    int64_t values[SMC_GMSH_MAX_HEAD];
} smc_gmsh_element_head;

/* Reads at most `most` elements like the one that started at `place`, and returns how many. */
int64_t smc_gmsh_read_like_elements(smc_gmsh_reader *reader, const char *place,
                                    const smc_gmsh_element_head *head,
                                    const smc_gmsh_element_kind *kind, int64_t most);

/* Fails if an element so far had an unsupported type. */
void smc_gmsh_refuse_types(smc_gmsh_reader *reader);

/* ---- gmsh_names.c ---- */

void smc_gmsh_read_names(smc_gmsh_reader *reader);
sumac_status smc_gmsh_apply_loose_names(smc_gmsh_reader *reader, sumac_mesh *mesh);

/* ---- gmsh_periodic.c ---- */

/* After a block of the nodes inside a surface. */
void smc_gmsh_note_surface(smc_gmsh_reader *reader, int64_t tag);
void smc_gmsh_read_periodic(smc_gmsh_reader *reader);
sumac_status smc_gmsh_apply_links(const smc_gmsh_reader *reader, sumac_mesh *mesh);

/* ---- gmsh_entities.c ---- */

void smc_gmsh_read_entities(smc_gmsh_reader *reader);
void smc_gmsh_read_partitioned_entities(smc_gmsh_reader *reader);

/* Completes a kind, whose type is known, from the entity that the block at `place` names. */
void smc_gmsh_classify(smc_gmsh_reader *reader, const char *place, int64_t dimension, int64_t tag,
                       smc_gmsh_element_kind *kind);

/* ---- gmsh_version2.c and gmsh_version4.c ---- */

void smc_gmsh2_read_nodes(smc_gmsh_reader *reader);
void smc_gmsh2_read_parametric_nodes(smc_gmsh_reader *reader);
void smc_gmsh2_read_elements(smc_gmsh_reader *reader);
void smc_gmsh4_read_nodes(smc_gmsh_reader *reader);
void smc_gmsh4_read_elements(smc_gmsh_reader *reader);

#endif
