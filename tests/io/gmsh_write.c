/* What is written reads back as the same mesh. */
#include "io/meshes.h"

#include "base/memory.h"
#include "support/tap.h"

#include <signal.h>
#include <string.h>
#include <sys/resource.h>

static const char *const encoding_names[] = {"text", "binary"};

static sumac_mesh *copy_through_file(const sumac_mesh *mesh, sumac_encoding encoding)
{
    const char *const path = tap_scratch_path("copy.msh");
    tap_require(sumac_mesh_write(mesh, path, encoding), test_context());
    return mesh_from_file(path);
}

static bool same_element_numbers(const sumac_mesh *mesh, const sumac_mesh *other)
{
    for (int type = 0; type < SMC_CELL_TYPES; type++) {
        const smc_block *const a = &mesh->blocks[type], *const b = &other->blocks[type];
        if (a->count != b->count ||
            (a->count > 0 && memcmp(a->numbers, b->numbers, a->count * sizeof *a->numbers) != 0))
            return false;
    }
    return true;
}

/* Destroys the mesh. */
static void check_round_trip(sumac_mesh *mesh, const char *name)
{
    for (sumac_encoding encoding = 0; encoding <= SUMAC_ENCODING_BINARY; encoding++) {
        sumac_mesh *const copy = copy_through_file(mesh, encoding);
        tap_ok(same_mesh(copy, mesh) && same_element_numbers(copy, mesh), "%s, in %s", name,
               encoding_names[encoding]);
        sumac_mesh_destroy(copy);
    }
    sumac_mesh_destroy(mesh);
}

static void test_round_trips(void)
{
    static const char *const oracle_meshes[] = {"tri3-quad4", "tri6",  "quad8", "quad9", "tet10",
                                                "hex8",       "hex20", "hex27", "prism6"};
    for (size_t i = 0; i < SMC_LENGTH(oracle_meshes); i++)
        check_round_trip(mesh_from_file(tap_source_path("tests/oracle/%s.msh", oracle_meshes[i])),
                         oracle_meshes[i]);
    check_round_trip(mesh_from_file(tap_source_path("tests/io/samples/cube-41.msh")),
                     "overlapping groups of every dimension");
    check_round_trip(
        mesh_from_text(MSH22
                       "$PhysicalNames\n2\n1 1 \"say \"ah\" \"\n0 9 \"empty\"\n$EndPhysicalNames\n"
                       "$Nodes\n6\n60 0 0 0\n50 1 0 0\n40 2 0 0\n30 3 0 0\n20 4 0 0\n"
                       "9000000000 5 0 0\n$EndNodes\n$Elements\n9\n"
                       "9 1 1 1 60 50\n7 1 1 2 40 30\n8 1 0 50 40\n5 1 1 1 20 9000000000\n"
                       "6 1 1 2 30 20\n6 1 1 1 30 20\n6 1 1 3 30 20\n"
                       "1 15 1 1 60\n2 15 1 1 30\n$EndElements\n"),
        "cells that alternate between groups");
    check_round_trip(
        mesh_from_text(MSH22 "$Nodes\n2\n1 0.1 4.9406564584124654e-324 -0\n"
                             "2 0.30000000000000004 -1.7976931348623157e308 3.141592653589793\n"
                             "$EndNodes\n$Elements\n1\n1 1 0 1 2\n$EndElements\n"),
        "coordinates that need every digit");
}

static void test_every_cell_type(void)
{
    static const int64_t divisions[] = {2, 1, 2};
    for (sumac_cell_type type = SUMAC_CELL_LINE2; sumac_cell_type_name(type); type++) {
        sumac_mesh *mesh;
        tap_require(sumac_mesh_create_box(test_context(), type, divisions, &mesh), test_context());
        sumac_mesh *const copy = copy_through_file(mesh, SUMAC_ENCODING_BINARY);
        tap_ok(same_mesh(copy, mesh), "a box of %s", sumac_cell_type_name(type));
        sumac_mesh_destroy(copy);
        sumac_mesh_destroy(mesh);
    }
}

/* A round trip would hide a mistake that the reader shares. The elements' numbers clash here. */
static void test_exact_text(void)
{
    static const char expected[] =
        MSH41 "$PhysicalNames\n1\n2 5 \"plate\"\n$EndPhysicalNames\n"
              "$Entities\n1 1 2 0\n1 1 1 0 1 2\n1 0 0 0 1 0 0 1 3 0\n"
              "1 0 0 0 1 1 0 2 5 6 0\n2 0 0 0 1 1 0 0 0\n$EndEntities\n" SQUARE_NODES41
              "$Elements\n4 4 1 4\n0 1 15 1\n1 3\n1 1 1 1\n2 1 2\n2 1 2 1\n3 1 2 3\n"
              "2 2 2 1\n4 1 3 4\n$EndElements\n";
    sumac_mesh *const mesh =
        mesh_from_text(MSH22 "$PhysicalNames\n1\n2 5 \"plate\"\n$EndPhysicalNames\n" SQUARE_NODES22
                             "$Elements\n5\n1 15 1 2 3\n1 1 1 3 1 2\n1 2 1 5 1 2 3\n1 2 1 6 1 2 3\n"
                             "2 2 0 1 3 4\n$EndElements\n");
    const char *const path = tap_scratch_path("copy.msh");
    tap_require(sumac_mesh_write(mesh, path, SUMAC_ENCODING_TEXT), test_context());
    size_t size;
    char *const text = load_file(path, &size);
    tap_ok(strcmp(text, expected) == 0, "the text is MSH 4.1, with distinct element numbers");
    free(text);
    sumac_mesh_destroy(mesh);
}

static volatile sig_atomic_t refused_writes;

static void count_refused_write(int number)
{
    (void)signal(number, count_refused_write);
    refused_writes++;
}

/* A limit on the size of files stands in for a disk that fills up halfway. */
static void test_failed_write(const sumac_mesh *mesh)
{
    const char *const path = tap_scratch_path("earlier.msh");
    tap_write_file(path, "earlier", strlen("earlier"));
    struct rlimit limit;
    tap_require(getrlimit(RLIMIT_FSIZE, &limit) == 0 ? SUMAC_OK : SUMAC_ERROR_FILE, test_context());
    (void)signal(SIGXFSZ, count_refused_write);
    (void)setrlimit(RLIMIT_FSIZE, &(struct rlimit){10000, limit.rlim_max});
    const sumac_status status = sumac_mesh_write(mesh, path, SUMAC_ENCODING_TEXT);
    (void)setrlimit(RLIMIT_FSIZE, &limit);
    tap_fails(status, SUMAC_ERROR_FILE, last_message(), "earlier.msh: cannot write: File too large",
              "a write that fails halfway is reported");
    tap_ok(refused_writes <= 2, "and only the closing of the file tries again");
    size_t size;
    char *const kept = load_file(path, &size);
    tap_ok(strcmp(kept, "earlier") == 0, "and leaves the earlier file as it was");
    free(kept);
}

static void test_refusals(void)
{
    sumac_mesh *mesh = mesh_from_file(tap_source_path("data/meshes/bracket.msh"));
    test_failed_write(mesh);
    const char *const path = tap_scratch_path("refused.msh");
    tap_ok(sumac_mesh_write(NULL, path, SUMAC_ENCODING_TEXT) == SUMAC_ERROR_ARGUMENT &&
               sumac_mesh_write(mesh, NULL, SUMAC_ENCODING_TEXT) == SUMAC_ERROR_ARGUMENT &&
               sumac_mesh_write(mesh, path, (sumac_encoding)2) == SUMAC_ERROR_ARGUMENT,
           "bad arguments");
    sumac_mesh_destroy(mesh);

    mesh =
        mesh_from_text(MSH22 SQUARE_NODES22 "$Elements\n1\n1 2 1 4000000000 1 2 3\n$EndElements\n");
    const sumac_status status =
        sumac_mesh_write(mesh, tap_scratch_path("refused.msh"), SUMAC_ENCODING_BINARY);
    tap_fails(status, SUMAC_ERROR_UNSUPPORTED, last_message(), "the tag of group 2:4000000000",
              "a tag too large for the format");
    sumac_mesh_destroy(mesh);
}

int main(void)
{
    test_round_trips();
    test_every_cell_type();
    test_exact_text();
    test_refusals();
    return tap_done();
}
