/* Every version and encoding of MSH gives one mesh. */
#include "io/meshes.h"

#include "base/memory.h"
#include "base/text.h"
#include "support/tap.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* ---- One mesh, in the encodings that today's Gmsh on one machine cannot write ----
 *
 * Between the braces of these templates, values are marked as an
 * int (i), a size (z) or a real (r). Node 10 begins with a line feed in binary, and 32 a space. */

#define NAMES "$PhysicalNames\n2\n1 7 \"left side\"\n2 7 \"plate\"\n$EndPhysicalNames\n"
#define TEXT_MARK "$EndMeshFormat\n"
#define BINARY_MARK "{i1}\n$EndMeshFormat\n"

/* Its bytes spell markers, none of which is this section's end. */
#define DECOY                                                                                      \
    "$NodeData\n{i0 r1}\n$Nodes\n$EndNodes\n$EndNodeDatas\n{i36}$EndNodeData\n$EndNodeData\n"

/* Node 99 is not in the file. */
#define SHIFT "r1 r0 r0 r1 r0 r1 r0 r0 r0 r0 r1 r0 r0 r0 r0 r1\n"
#define TEXT_LINKS                                                                                 \
    "$Periodic\n3\n1 2 4\nAffine 1 0 0 1 0 1 0 0 0 0 1 0 0 0 0 1\n3\n32 9\n99 9\n13 10\n"          \
    "0 7 8\n1\n9 99\n0 2 1\n1\n13 10\n$EndPeriodic\n"

static const char version2_nodes[] =
    "$Nodes\n5\n{i10 r0 r0 r0\ni13 r1 r0 r0\ni32 r1 r1 r0\ni9 r0 r1 r0\ni36 r2.5 r0.5 r0}\n"
    "$EndNodes\n";
static const char version2_text_elements[] = "$Elements\n3\n1 1 2 7 1 9 10\n2 3 2 7 1 10 13 32 "
                                             "9\n3 2 2 7 1 13 36 32\n$EndElements\n" TEXT_LINKS;
static const char version2_binary_elements[] =
    "$Elements\n3\n{i1 i1 i2 i1 i7 i1 i9 i10\ni3 i1 i2 i2 i7 i1 i10 i13 i32 i9\n"
    "i2 i1 i2 i3 i7 i1 i13 i36 i32}\n$EndElements\n" TEXT_LINKS;

static const char version40_sections[] =
    "$Entities\n{z1 z1 z1 z0\ni1 r0 r0 r0 r0 r0 r0 z0\ni4 r0 r0 r0 r0 r1 r0 z1 i-7 z1 i1\n"
    "i5 r0 r0 r0 r2.5 r1 r0 z1 i7 z1 i-4}\n$EndEntities\n"
    "$PartitionedEntities\n{i1\ni0\nz0 z0 z1 z0\ni6 i2 i5 i1 i1 r0 r0 r0 r1 r1 r0 z1 i7 z0}\n"
    "$EndPartitionedEntities\n"
    "$Nodes\n{z2 z5\ni4 i1 i1 z2\ni10 r0 r0 r0 r0\ni9 r0 r1 r0 r1\n"
    "i5 i2 i0 z3\ni13 r1 r0 r0\ni32 r1 r1 r0\ni36 r2.5 r0.5 r0}\n$EndNodes\n"
    "$Elements\n{z3 z3\ni4 i1 i1 z1\ni1 i9 i10\ni6 i2 i3 z1\ni2 i10 i13 i32 i9\n"
    "i5 i2 i2 z1\ni3 i13 i36 i32}\n$EndElements\n";

static const char version41_sections[] =
    "$Entities\n{z1 z1 z1 z0\ni1 r0 r0 r0 z0\ni4 r0 r0 r0 r0 r1 r0 z1 i-7 z1 i1\n"
    "i5 r0 r0 r0 r2.5 r1 r0 z1 i7 z1 i-4}\n$EndEntities\n"
    "$PartitionedEntities\n{z1\nz0\nz0 z0 z1 z0\ni6 i2 i5 z1 i1 r0 r0 r0 r1 r1 r0 z1 i7 z0}\n"
    "$EndPartitionedEntities\n"
    "$Nodes\n{z2 z5 z9 z36\ni1 i4 i1 z2\nz10\nz9\nr0 r0 r0 r0\nr0 r1 r0 r1\n"
    "i2 i5 i0 z3\nz13\nz32\nz36\nr1 r0 r0\nr1 r1 r0\nr2.5 r0.5 r0}\n$EndNodes\n"
    "$Elements\n{z3 z3 z1 z3\ni1 i4 i1 z1\nz1 z9 z10\ni2 i6 i3 z1\nz2 z10 z13 z32 z9\n"
    "i2 i5 i2 z1\nz3 z13 z36 z32}\n$EndElements\n";

static const char version40_marked_links[] =
    "$Periodic\n{i3\ni1 i2 i4\nz-1 " SHIFT "z3\ni32 i9\ni99 i9\ni13 i10\n"
    "i0 i7 i8\nz1\ni9 i99\ni0 i2 i1\nz1\ni13 i10}\n$EndPeriodic\n";
static const char version41_links[] =
    "$Periodic\n{z3\ni1 i2 i4\nz16 " SHIFT "z3\nz32 z9\nz99 z9\nz13 z10\n"
    "i0 i7 i8\nz0\nz1\nz9 z99\ni0 i2 i1\nz0\nz1\nz13 z10}\n$EndPeriodic\n";

static const char template_mesh[] =
    "9(0 1 0) 10(0 0 0) 13(1 0 0) 32(1 1 0) 36(2.5 0.5 0); tri3 [13 36 32]; quad4 [10 13 32 9]; "
    "1:7 'left side' [9 10]; 2:7 'plate' [13 36 32] [10 13 32 9]; "
    "link 1 (1 0 0 1 0 1 0 0 0 0 1 0) 13=10 32=9; link 0 13=10";

typedef struct encoding {
    const char *name;
    bool is_binary, is_big_endian;
    int size_width;
} encoding;

static void put_bits(FILE *stream, uint64_t bits, int width, const encoding *way)
{
    for (int i = 0; i < width; i++)
        (void)fputc((int)(bits >> 8 * (way->is_big_endian ? width - 1 - i : i) & 0xff), stream);
}

/* Returns the end of the marked value at `at`. */
static const char *put_value(FILE *stream, const char *at, const encoding *way)
{
    char *end;
    const double value = strtod(at + 1, &end);
    uint64_t bits = (uint64_t)(int64_t)value;
    if (*at == 'r')
        memcpy(&bits, &value, sizeof bits);
    if (way->is_binary)
        put_bits(stream, bits, *at == 'r' ? 8 : *at == 'z' ? way->size_width : 4, way);
    else
        (void)fprintf(stream, "%g", value);
    return end;
}

static void expand(FILE *stream, const char *at, const encoding *way)
{
    bool in_data = false;
    while (*at) {
        if (in_data && strchr("izr", *at)) {
            at = put_value(stream, at, way);
            continue;
        }
        if (*at == '{' || *at == '}')
            in_data = *at == '{';
        else if (!in_data || !way->is_binary)
            (void)fputc(*at, stream);
        at++;
    }
}

static void check_encoding(const char *version, const char *sections, const char *more_sections,
                           const encoding *way)
{
    char *bytes;
    size_t size;
    FILE *const stream = open_memstream(&bytes, &size);
    tap_require(stream ? SUMAC_OK : SUMAC_ERROR_MEMORY, test_context());
    (void)fprintf(stream, "$MeshFormat\n%s %d %d\n", version, way->is_binary, way->size_width);
    const char *const parts[] = {way->is_binary ? BINARY_MARK : TEXT_MARK, NAMES, DECOY, sections,
                                 more_sections};
    for (size_t i = 0; i < SMC_LENGTH(parts); i++)
        expand(stream, parts[i], way);
    (void)fclose(stream);

    sumac_mesh *mesh;
    if (read_bytes(bytes, size, &mesh) != SUMAC_OK)
        tap_note("%s", last_message());
    tap_ok(mesh_is(mesh, template_mesh), "MSH %s, %s", version, way->name);
    sumac_mesh_destroy(mesh);
    free(bytes);
}

static void test_encodings(void)
{
    static const encoding ways[] = {
        {"text", false, false, 8},
        {"little-endian", true, false, 8},
        {"big-endian", true, true, 8},
        {"little-endian with a 4-byte size_t", true, false, 4},
        {"big-endian with a 4-byte size_t", true, true, 4},
    };
    for (const encoding *way = ways; way < ways + SMC_LENGTH(ways); way++) {
        const char *const elements =
            way->is_binary ? version2_binary_elements : version2_text_elements;
        if (way->size_width == 8) {
            check_encoding("2", version2_nodes, elements, way);
            check_encoding("2.1", version2_nodes, elements, way);
            check_encoding("2.2", version2_nodes, elements, way);
        }
        check_encoding("4", version40_sections,
                       way->is_binary ? version40_marked_links : TEXT_LINKS, way);
        check_encoding("4.0", version40_sections, version40_marked_links, way);
        check_encoding("4.1", version41_sections, version41_links, way);
    }
}

/* ---- One mesh, as Gmsh saves it ---- */

/* Partitioning renumbers and reorders, so a group is known by its size and by where it is. */
static void summarise_group(const sumac_mesh *mesh, const smc_group *group, smc_text *text)
{
    double sum[3] = {0};
    size_t count = 0;
    for (uint32_t i = 0; i < group->count; i++) {
        const sumac_cell_type type =
            smc_mesh_element_type(mesh, group->dimension, group->members[i]);
        const smc_block *const block = &mesh->blocks[type];
        const size_t node_count = smc_cell_of(type)->node_count;
        const uint32_t *const nodes =
            &block->nodes[(group->members[i] - block->first) * node_count];
        for (size_t node = 0; node < node_count; node++, count++) {
            for (size_t axis = 0; axis < 3; axis++)
                sum[axis] += mesh->coordinates[3 * (size_t)nodes[node] + axis];
        }
    }
    smc_text_add(text, "; %" PRIu32 ":%" PRId64 " '%s' %" PRIu32 " at %.2f %.2f %.2f",
                 group->dimension, group->tag, group->name, group->count, sum[0] / (double)count,
                 sum[1] / (double)count, sum[2] / (double)count);
}

static void check_cube(const char *variant)
{
    static const char expected[] =
        "14 nodes, 24 cells, volume 1.000000000; 0:1 'corner' 1 at 0.00 0.00 1.00"
        "; 1:1 'edges' 2 at 0.00 0.25 0.75; 2:1 'x ends' 8 at 0.50 0.50 0.50"
        "; 2:2 'Rückseite' 4 at 0.00 0.50 0.50; 2:3 '' 4 at 0.50 0.00 0.50"
        "; 3:1 'solid' 24 at 0.50 0.50 0.50; 3:2 'mirrored' 24 at 0.50 0.50 0.50";
    sumac_mesh *const mesh =
        mesh_from_file(tap_source_path("tests/io/samples/cube-%s.msh", variant));
    smc_text text = {0};
    if (mesh) {
        smc_text_add(&text, "%" PRId64 " nodes, %" PRId64 " cells, volume %.9f",
                     sumac_mesh_node_count(mesh), sumac_mesh_cell_count(mesh), measure_of(mesh));
        for (uint32_t i = 0; i < mesh->group_count; i++)
            summarise_group(mesh, &mesh->groups[i], &text);
    }
    if (!tap_ok(strcmp(smc_text_string(&text), expected) == 0, "Gmsh's own cube-%s.msh", variant))
        tap_note("got %s", smc_text_string(&text));
    smc_text_release(&text);
    sumac_mesh_destroy(mesh);
}

static void test_files_from_gmsh(void)
{
    static const char *const variants[] = {
        "22",
        "22-binary",
        "22-parametric",
        "22-parametric-binary",
        "22-partitioned",
        "40",
        "40-parametric",
        "40-partitioned",
        "41",
        "41-binary",
        "41-all-parametric-binary",
        "41-partitioned",
        "41-partitioned-binary",
    };
    for (size_t i = 0; i < SMC_LENGTH(variants); i++)
        check_cube(variants[i]);

    sumac_mesh *const first =
        mesh_from_file(tap_source_path("tests/io/samples/cube-41-split_1.msh"));
    sumac_mesh *const second =
        mesh_from_file(tap_source_path("tests/io/samples/cube-41-split_2.msh"));
    tap_near(measure_of(first) + measure_of(second), 1, 1e-14,
             "the files of a split mesh add up to the whole, without their ghost cells");
    sumac_mesh_destroy(first);
    sumac_mesh_destroy(second);
}

/* ---- Less common layouts ---- */

#define TRIANGLES22 "$Elements\n2\n1 2 2 5 1 1 2 3\n2 2 2 5 1 1 3 4\n$EndElements\n"
#define IN_GROUP(name) SQUARE_DESCRIPTION "; 2:5 '" name "' [1 2 3] [1 3 4]"
#define NAMED(line)                                                                                \
    MSH22 "$PhysicalNames\n1\n" line "\n$EndPhysicalNames\n" SQUARE_NODES22 TRIANGLES22

static void test_names(void)
{
    check_text(NAMED("2 5 \" two  words \""), IN_GROUP(" two  words "), "a name keeps its spaces");
    check_text(NAMED("2 5 \"鋼 \xf0\x9f\x94\xa9\""), IN_GROUP("鋼 \xf0\x9f\x94\xa9"),
               "a name in UTF-8");
    check_text(NAMED("2 5 \"2\" pipe, $End\\\""), IN_GROUP("2\" pipe, $End\\"),
               "a name with a quote, a dollar and a backslash");
    check_text(NAMED("2 5 bare name "), IN_GROUP("bare name"), "a name without quotes");
    check_text(NAMED("2 5 \"\""), IN_GROUP(""), "an empty name");
    check_text("$MeshFormat\n2 0 8\n$EndMeshFormat\n" SQUARE_NODES22 TRIANGLES22
               "$PhysicalNames\n2\n9 \"unused\"\n5 \"plate\"\n$EndPhysicalNames\n",
               IN_GROUP("plate"), "MSH 2.0's names have no dimension, and come last");
}

static void test_sections(void)
{
    check_text(
        "$Comments\n$Nodes\nends at $EndComments\n$EndComments\n" MSH22 SQUARE_NODES22 TRIANGLES22,
        IN_GROUP(""), "$Comments before $MeshFormat");
    check_text(MSH22 "made by a script\n" SQUARE_NODES22 "// cells\n" TRIANGLES22, IN_GROUP(""),
               "text between sections is ignored, as in Gmsh");
    check_text(MSH22 SQUARE_NODES22 TRIANGLES22 MSH22 "$NodeData\n1\n\"T\"\n$EndNodeData\n",
               IN_GROUP(""), "an appended view repeats $MeshFormat");
    check_text(MSH22 "$Nodes\n3\n1 0 0 0\n2 1 0 0\n3 1 1 0\n$EndNodes\n"
                     "$Elements\n1\n1 2 0 1 2 3\n$EndElements\n$Nodes\n1\n4 0 1 0\n$EndNodes\n"
                     "$Elements\n1\n2 2 0 1 3 4\n$EndElements\n",
               SQUARE_DESCRIPTION, "repeated $Nodes and $Elements add up in MSH 2.2");
    check_text(MSH41 "$Nodes\n1 2 3 4\n2 1 0 2\n3 4\n1 1 0\n0 1 0\n$EndNodes\n"
                     "$Nodes\n1 2 1 2\n2 1 0 2\n1 2\n0 0 0\n1 0 0\n$EndNodes\n"
                     "$Elements\n1 1 1 1\n2 1 2 1\n1 1 2 3\n$EndElements\n"
                     "$Elements\n1 1 2 2\n2 1 2 1\n2 1 3 4\n$EndElements\n",
               SQUARE_DESCRIPTION, "repeated $Nodes and $Elements add up in MSH 4.1");
    check_text(MSH22 "$Nodes\n4\n+1 0. .0 0e0\n2 +1 0 0\n3 1.0E+000 1 0\n004 0 10e-1 0\n$EndNodes\n"
                     "$Elements\n2\n1 2 0\n 1 2 3\n2 2 0 1 3\n 4\n$EndElements\n",
               SQUARE_DESCRIPTION, "numbers spelt in other ways, and wrapped records");
}

static void test_partitions(void)
{
#define PARTITIONED(surface_groups)                                                                \
    MSH41 "$Entities\n0 0 1 0\n1 0 0 0 1 1 0 1 5 0\n$EndEntities\n"                                \
          "$PartitionedEntities\n2\n0\n0 1 2 0\n1 2 1 2 1 2 0 0 0 1 1 0 1 5 0\n"                   \
          "2 2 1 1 1 0 0 0 1 1 0 " surface_groups " 0\n3 2 1 1 2 0 0 0 1 1 0 " surface_groups      \
          " 0\n$EndPartitionedEntities\n" SQUARE_NODES41                                           \
          "$Elements\n3 3 1 3\n1 1 1 1\n3 1 3\n2 2 2 1\n1 1 2 3\n2 3 2 1\n2 1 3 4\n$EndElements\n"
    check_text(PARTITIONED("1 5"), IN_GROUP(""), "a cut between partitions joins no group");
    check_text(PARTITIONED("0"), IN_GROUP(""), "a partitioned entity is in its parent's groups");
}

static void test_sample(void)
{
    sumac_mesh *const mesh = mesh_from_file(tap_source_path("data/meshes/bracket.msh"));
    tap_ok(mesh && sumac_mesh_type_count(mesh, SUMAC_CELL_TET4) == 4466 && mesh->group_count == 3 &&
               strcmp(mesh->groups[0].name, "fixed") == 0 &&
               strcmp(mesh->groups[1].name, "load") == 0 &&
               strcmp(mesh->groups[2].name, "solid") == 0,
           "the sample bracket has its cells and groups");
    /* Foot, upright and rib, less the holes, which straight edges make a little smaller. */
    const double holes = M_PI * 0.3 * (4 * 0.12 * 0.12 + 0.22 * 0.22);
    tap_near(measure_of(mesh), 0.72 + 0.468 + 0.06 - holes, 0.15 * holes, "and its volume");
    tap_ok(sumac_context_seconds(test_context(), "read") > 0, "reading is timed as \"read\"");
    sumac_mesh_destroy(mesh);
}

int main(void)
{
    test_encodings();
    test_files_from_gmsh();
    test_names();
    test_sections();
    test_partitions();
    test_sample();
    return tap_done();
}
