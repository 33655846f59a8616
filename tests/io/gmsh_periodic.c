/* Periodic links, as Gmsh writes them, through refinement and back into a file. */
#include "io/meshes.h"

#include "base/memory.h"
#include "support/tap.h"

#include <math.h>
#include <string.h>

static sumac_mesh *sample(const char *name)
{
    sumac_mesh *const mesh = mesh_from_file(tap_source_path("tests/io/samples/%s.msh", name));
    tap_require(mesh ? SUMAC_OK : SUMAC_ERROR_INPUT, test_context());
    return mesh;
}

static sumac_mesh *refined(const sumac_mesh *mesh, int32_t levels)
{
    sumac_mesh *fine;
    tap_require(sumac_mesh_refine(mesh, levels, &fine), test_context());
    return fine;
}

static bool follows_transforms(const sumac_mesh *mesh)
{
    bool holds = mesh->link_count > 0;
    for (const smc_link *link = mesh->links; link < mesh->links + mesh->link_count; link++) {
        holds &= link->has_transform;
        for (size_t p = 0; p < link->count; p++) {
            const double *const slave = mesh->coordinates + 3 * (size_t)link->pairs[p].slave;
            const double *const x = mesh->coordinates + 3 * (size_t)link->pairs[p].master;
            for (size_t d = 0; d < 3; d++) {
                const double *const row = link->transform[d];
                holds &=
                    fabs(row[0] * x[0] + row[1] * x[1] + row[2] * x[2] + row[3] - slave[d]) < 1e-8;
            }
            holds &= p == 0 || link->pairs[p - 1].slave < link->pairs[p].slave;
        }
    }
    return holds;
}

/* Some link of a surface has as its slaves just the nodes that meet the condition. */
static bool links_side(const sumac_mesh *mesh, const char *condition)
{
    int64_t *nodes = NULL, count = 0;
    tap_require(SMC_NEW(&test_context()->error, nodes, mesh->node_count), test_context());
    tap_require(sumac_mesh_copy_group_nodes(mesh, condition, nodes, mesh->node_count, &count),
                test_context());
    bool is_found = false;
    for (const smc_link *link = mesh->links; link < mesh->links + mesh->link_count; link++) {
        bool agrees = link->dimension == 2 && link->count == (size_t)count;
        for (size_t p = 0; agrees && p < link->count; p++)
            agrees = link->pairs[p].slave == nodes[p];
        is_found |= agrees;
    }
    free(nodes);
    return is_found;
}

static void check_round_trip(const sumac_mesh *mesh, const char *name)
{
    const char *const path = tap_scratch_path("copy.msh");
    for (sumac_encoding encoding = 0; encoding <= SUMAC_ENCODING_BINARY; encoding++) {
        tap_require(sumac_mesh_write(mesh, path, encoding), test_context());
        sumac_mesh *const copy = mesh_from_file(path);
        tap_ok(same_mesh(copy, mesh), "%s keeps its links in encoding %d", name, (int)encoding);
        sumac_mesh_destroy(copy);
    }
}

static void test_wedge(const char *name)
{
    sumac_mesh *const mesh = sample(name), *const fine = refined(mesh, 2);
    tap_ok(follows_transforms(mesh), "%s: each slave is the image of its master", name);
    tap_ok(
        follows_transforms(fine) && fine->link_count == mesh->link_count &&
            links_side(fine, "z>1-1e-9") && links_side(fine, "x<1e-9"),
        "%s: refinement pairs every node of the top, and of the side that has no pairs in the file",
        name);
    check_round_trip(mesh, name);
    sumac_mesh_destroy(fine);
    sumac_mesh_destroy(mesh);
}

static void test_half_periodic(void)
{
    sumac_mesh *const mesh = sample("blocks"), *const fine = refined(mesh, 1);
    const smc_link *const link = &fine->links[fine->link_count - 1];
    bool holds = follows_transforms(fine) && link->dimension == 2 && link->count == 5 * 5;
    for (size_t p = 0; p < link->count; p++)
        holds &= fine->coordinates[3 * (size_t)link->pairs[p].slave] <= 1;
    tap_ok(holds, "the search for pairs keeps to the surface that is periodic");
    sumac_mesh_destroy(fine);
    sumac_mesh_destroy(mesh);
}

#define SQUARE MSH22 SQUARE_NODES22 "$Elements\n2\n1 2 0 1 2 3\n2 2 0 1 3 4\n$EndElements\n"

static void test_small_cases(void)
{
    check_text(MSH22 "$Periodic\n1\n1 1 2\n3\n4 1\n5 2\n4 1\n$EndPeriodic\n"
                     "$Nodes\n4\n1 0 0 0\n2 9 0 0\n4 1 0 0\n5 8 0 0\n$EndNodes\n"
                     "$Elements\n1\n1 1 0 1 4\n$EndElements\n",
               "1(0 0 0) 4(1 0 0); line2 [1 4]; link 1 4=1",
               "links may come first; repeated pairs and those of unused nodes are dropped");
    check_text(SQUARE "$Periodic\n1\n1 1 2\nAffine 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2\n1\n2 1\n"
                      "$EndPeriodic\n",
               SQUARE_DESCRIPTION "; link 1 2=1", "a transform that is not affine is left out");

    sumac_mesh *mesh = mesh_from_text(SQUARE "$Periodic\n1\n1 1 2\n2\n2 4\n3 1\n$EndPeriodic\n");
    sumac_mesh *const fine = refined(mesh, 1);
    char *const description = describe_mesh(fine);
    tap_ok(strstr(description, "7(0 0.5 0) 8(1 0.5 0)") && strstr(description, "1 2=4 3=1 8=7"),
           "refinement needs no transform");
    check_round_trip(fine, "a mesh with no transform");
    free(description);
    sumac_mesh_destroy(fine);
    sumac_mesh_destroy(mesh);

    static const char cut_short[] = SQUARE "$Periodic\n1\n1 1 2\n2\n2 1\n$EndPeriodic\n";
    const sumac_status status = read_bytes(cut_short, strlen(cut_short), &mesh);
    tap_fails(status, SUMAC_ERROR_INPUT, last_message(), ":21: expected a node number",
              "a missing pair is reported at its line");
}

int main(void)
{
    static const char *const wedges[] = {"wedge-22-binary", "wedge-40", "wedge-41-binary",
                                         "wedge-tet35"};
    for (size_t i = 0; i < SMC_LENGTH(wedges); i++)
        test_wedge(wedges[i]);
    test_half_periodic();
    test_small_cases();
    return tap_done();
}
