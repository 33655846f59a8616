/* Valid files that other finite element codes have been known to misread or reject. */
#include "io/meshes.h"

#include "base/memory.h"
#include "base/text.h"
#include "support/tap.h"

#include <locale.h>
#include <stdio.h>
#include <string.h>

#define TRIANGLES41 "$Elements\n1 2 1 2\n2 1 2 2\n1 1 2 3\n2 1 3 4\n$EndElements\n"
#define BOTH " [1 2 3] [1 3 4]"

static void test_tags_out_of_order(void)
{
    check_text(
        MSH41
        "$Nodes\n1 4 1 4\n2 1 0 4\n3\n1\n4\n2\n1 1 0\n0 0 0\n0 1 0\n1 0 0\n$EndNodes\n" TRIANGLES41,
        SQUARE_DESCRIPTION, "dense tags stored out of order are not taken as positions");
}

static void test_tags_with_gaps(void)
{
    check_text(MSH41 "$Nodes\n1 3 7 9000000000000\n2 1 0 3\n9000000000000\n7\n500\n"
                     "0 0 0\n1 0 0\n0 1 0\n$EndNodes\n"
                     "$Elements\n1 1 88 88\n2 1 2 1\n88 9000000000000 7 500\n$EndElements\n",
               "7(1 0 0) 500(0 1 0) 9000000000000(0 0 0); tri3 [9000000000000 7 500]",
               "tags may have gaps and 64 bits, and the mesh keeps them");

    sumac_mesh *const mesh =
        mesh_from_text(MSH22 "$Nodes\n3\n10 0 0 0\n20 1 0 0\n30 2 0 0\n$EndNodes\n"
                             "$Elements\n1\n4711 2 0 10 20 30\n$EndElements\n");
    double measure;
    const sumac_status status = sumac_mesh_measure(mesh, &measure);
    tap_fails(status, SUMAC_ERROR_INPUT, last_message(), "4711",
              "a flat cell is reported by the file's own number");
    sumac_mesh_destroy(mesh);
}

static void test_versions_differ(void)
{
#define SECTIONS40                                                                                 \
    "$Entities\n1 0 1 0\n1 0 0 0 0 0 0 0\n7 0 0 0 1 1 0 1 5 0\n$EndEntities\n"                     \
    "$Nodes\n1 4\n7 2 0 4\n1 0 0 0\n2 1 0 0\n3 1 1 0\n4 0 1 0\n$EndNodes\n"                        \
    "$Elements\n1 2\n7 2 2 2\n1 1 2 3\n2 1 3 4\n$EndElements\n"
    check_text(MSH40 SECTIONS40, SQUARE_DESCRIPTION "; 2:5 ''" BOTH, "version \"4\" means 4.0");

    static const char mislabelled[] = MSH41 SECTIONS40;
    sumac_mesh *mesh;
    const sumac_status status = read_bytes(mislabelled, strlen(mislabelled), &mesh);
    tap_fails(status, SUMAC_ERROR_INPUT, last_message(),
              "test.msh:", "the layout of 4.0 is not accepted as 4.1");
}

static void test_entity_in_several_groups(void)
{
    check_text(MSH41
               "$Entities\n0 1 1 0\n1 0 0 0 1 0 0 2 8 9 0\n1 0 0 0 1 1 0 3 4 -5 6 0\n"
               "$EndEntities\n" SQUARE_NODES41
               "$Elements\n2 3 1 3\n1 1 1 1\n3 1 2\n2 1 2 2\n1 1 2 3\n2 1 3 4\n$EndElements\n",
               SQUARE_DESCRIPTION "; 1:8 '' [1 2]; 1:9 '' [1 2]; 2:4 ''" BOTH "; 2:5 ''" BOTH
                                  "; 2:6 ''" BOTH,
               "an entity is in every group that it lists");
}

static void test_cell_listed_twice(void)
{
    check_text(MSH22 SQUARE_NODES22
               "$Elements\n3\n1 2 2 4 1 1 2 3\n2 2 2 5 1 1 2 3\n3 2 2 0 2 1 3 4\n$EndElements\n",
               SQUARE_DESCRIPTION "; 2:4 '' [1 2 3]; 2:5 '' [1 2 3]",
               "a cell listed for two groups is one cell, and a cell in none is kept");
    check_text(MSH22 SQUARE_NODES22
               "$Elements\n3\n1 2 2 4 1 1 2 3\n2 2 2 5 1 1 3 2\n3 2 0 1 3 4\n$EndElements\n",
               SQUARE_DESCRIPTION "; 2:4 '' [1 2 3]; 2:5 '' [1 2 3]",
               "so is a cell that its second group lists reversed");
}

static void test_tag_in_two_dimensions(void)
{
    check_text(MSH22
               "$PhysicalNames\n2\n1 1 \"edge\"\n2 1 \"plate\"\n$EndPhysicalNames\n" SQUARE_NODES22
               "$Elements\n3\n1 1 2 1 1 1 2\n2 2 2 1 1 1 2 3\n3 2 2 1 1 1 3 4\n$EndElements\n",
               SQUARE_DESCRIPTION "; 1:1 'edge' [1 2]; 2:1 'plate'" BOTH,
               "one tag in two dimensions makes two groups");
}

static void test_save_all_and_parametric(void)
{
    check_text(MSH41 "$Entities\n1 1 2 0\n1 0 0 0 0\n1 0 0 0 1 0 0 0 0\n1 0 0 0 1 1 0 1 5 0\n"
                     "2 0 0 0 1 1 0 0 0\n$EndEntities\n"
                     "$Nodes\n3 4 1 4\n0 1 1 1\n1\n0 0 0\n1 1 1 1\n2\n1 0 0 0.5\n"
                     "2 1 1 2\n3\n4\n1 1 0 7 8\n0 1 0 9 10\n$EndNodes\n"
                     "$Elements\n4 4 1 4\n0 1 15 1\n1 1\n1 1 1 1\n2 1 2\n2 1 2 1\n3 1 2 3\n"
                     "2 2 2 1\n4 1 3 4\n$EndElements\n",
               SQUARE_DESCRIPTION "; 2:5 '' [1 2 3]",
               "entities in no group are valid, and parametric values are skipped");
    check_text(MSH22 "$ParametricNodes\n4\n1 0 0 0 0 1\n2 1 0 0 1 1 0.5\n3 1 1 0 2 1 7 8\n"
                     "4 0 1 0 3 1\n$EndParametricNodes\n"
                     "$Elements\n2\n1 2 0 1 2 3\n2 2 0 1 3 4\n$EndElements\n",
               SQUARE_DESCRIPTION, "MSH 2.2's $ParametricNodes");
}

static void check_respelt(const char *start, const char *space, const char *line_end,
                          const char *test_name)
{
    static const char clean[] =
        MSH41 "$PhysicalNames\n1\n2 5 \"plate\"\n$EndPhysicalNames\n$Other\n1\n$EndOther\n"
              "$Entities\n0 0 1 0\n1 0 0 0 1 1 0 1 5 0\n$EndEntities\n" SQUARE_NODES41 TRIANGLES41;
    smc_text text = {0};
    smc_text_add(&text, "%s", start);
    /* The last line is left without its end. */
    for (const char *at = clean; at[1]; at++) {
        if (*at == ' ' || *at == '\n')
            smc_text_add(&text, "%s", *at == ' ' ? space : line_end);
        else
            smc_text_add(&text, "%c", *at);
    }
    check_text(smc_text_string(&text), SQUARE_DESCRIPTION "; 2:5 'plate'" BOTH, test_name);
    smc_text_release(&text);
}

static void test_line_ends_and_blanks(void)
{
    check_respelt("", " ", "\n", "no last newline");
    check_respelt("", " ", "\r\n", "CRLF line ends");
    check_respelt("", " ", "\r", "CR line ends");
    check_respelt("", " ", " \t\n", "trailing blanks");
    check_respelt("\n  ", " \t ", "\n\n  ", "tabs, indentation and empty lines");
    check_respelt("\xef\xbb\xbf", " ", "\r\n", "a byte order mark");

    /* Nodes 13 and 32 put a CR and a space straight after the count's line end. */
    static const char binary[] =
        "$MeshFormat \r\n2.2 1 8 \r\n\1\0\0\0\r\n$EndMeshFormat \r\n"
        "$Nodes\r\n1\r\n\r\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\r\n$EndNodes\r\n"
        "$Nodes\n1 \n \0\0\0\0\0\0\0\0\0\0\x40\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\n$EndNodes\n"
        "$Elements\n1\n\1\0\0\0\1\0\0\0\0\0\0\0\n\0\0\0\r\0\0\0 \0\0\0\n$EndElements\n";
    sumac_mesh *mesh;
    if (read_bytes(binary, sizeof binary - 1, &mesh) != SUMAC_OK)
        tap_note("%s", last_message());
    tap_ok(mesh_is(mesh, "13(0 0 0) 32(2 0 0); line2 [13 32]"),
           "blanks are ignored in a binary file's text, and never in its data");
    sumac_mesh_destroy(mesh);
}

static void test_node_of_no_cell(void)
{
    sumac_mesh *const mesh = mesh_from_text(
        MSH22 "$Nodes\n5\n1 0 0 0\n2 1 0 0\n9 5 5 5\n3 1 1 0\n4 0 1 0\n$EndNodes\n"
              "$Elements\n3\n1 15 2 0 1 9\n2 2 0 1 2 3\n3 2 0 1 3 4\n$EndElements\n");
    tap_ok(mesh_is(mesh, SQUARE_DESCRIPTION) && sumac_mesh_unused_node_count(mesh) == 1 &&
               sumac_mesh_space_dimension(mesh) == 2,
           "an arc's centre is left out of the nodes, and counted");
    sumac_mesh_destroy(mesh);
}

/* One straight cell, with a node in the middle of each edge that Gmsh's manual lists. Any other
 * order of those nodes would bend the cell and change its volume. */
static void check_edge_order(const char *name, int type, const double (*corners)[3],
                             size_t corner_count, const int (*edges)[2], size_t edge_count,
                             double volume)
{
    const size_t count = corner_count + edge_count;
    smc_text text = {0};
    smc_text_add(&text, MSH22 "$Nodes\n%zu\n", count);
    for (size_t i = 0; i < count; i++) {
        const double *const a = i < corner_count ? corners[i] : corners[edges[i - corner_count][0]];
        const double *const b = i < corner_count ? corners[i] : corners[edges[i - corner_count][1]];
        smc_text_add(&text, "%zu %g %g %g\n", i + 1, (a[0] + b[0]) / 2, (a[1] + b[1]) / 2,
                     (a[2] + b[2]) / 2);
    }
    smc_text_add(&text, "$EndNodes\n$Elements\n1\n1 %d 0", type);
    for (size_t i = 0; i < count; i++)
        smc_text_add(&text, " %zu", i + 1);
    smc_text_add(&text, "\n$EndElements\n");
    sumac_mesh *const mesh = mesh_from_text(smc_text_string(&text));
    tap_near(measure_of(mesh), volume, 1e-12, "%s's mid-side nodes are in Gmsh's order", name);
    sumac_mesh_destroy(mesh);
    smc_text_release(&text);
}

static void test_mid_side_order(void)
{
    static const double tet[][3] = {{0, 0, 0}, {2, 0, 0}, {0, 3, 0}, {0, 0, 5}};
    static const int tet_edges[][2] = {{0, 1}, {1, 2}, {2, 0}, {3, 0}, {3, 2}, {3, 1}};
    static const double hex[][3] = {{0, 0, 0}, {2, 0, 0}, {2, 3, 0}, {0, 3, 0},
                                    {0, 0, 5}, {2, 0, 5}, {2, 3, 5}, {0, 3, 5}};
    static const int hex_edges[][2] = {{0, 1}, {0, 3}, {0, 4}, {1, 2}, {1, 5}, {2, 3},
                                       {2, 6}, {3, 7}, {4, 5}, {4, 7}, {5, 6}, {6, 7}};
    static const double prism[][3] = {{0, 0, 0}, {2, 0, 0}, {0, 3, 0},
                                      {0, 0, 5}, {2, 0, 5}, {0, 3, 5}};
    static const int prism_edges[][2] = {{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 4},
                                         {2, 5}, {3, 4}, {3, 5}, {4, 5}};
    check_edge_order("tet10", 11, tet, SMC_LENGTH(tet), tet_edges, SMC_LENGTH(tet_edges), 5);
    check_edge_order("hex20", 17, hex, SMC_LENGTH(hex), hex_edges, SMC_LENGTH(hex_edges), 30);
    check_edge_order("prism15", 18, prism, SMC_LENGTH(prism), prism_edges, SMC_LENGTH(prism_edges),
                     15);
}

static void test_clockwise_cells(void)
{
    sumac_mesh *mesh = mesh_from_text(MSH22 SQUARE_NODES22
                                      "$Elements\n2\n1 2 0 1 3 2\n2 2 0 1 3 4\n$EndElements\n");
    tap_near(measure_of(mesh), 1, 1e-15, "clockwise cells are valid, beside anticlockwise ones");
    sumac_mesh_destroy(mesh);

    mesh = mesh_from_text(MSH22 SQUARE_NODES22 "$Elements\n1\n815 3 0 1 2 4 3\n$EndElements\n");
    double measure;
    const sumac_status status = sumac_mesh_measure(mesh, &measure);
    tap_fails(status, SUMAC_ERROR_INPUT, last_message(), "815",
              "a change of sign inside a cell is an error that names it");
    sumac_mesh_destroy(mesh);
}

static void test_flat_and_curved_surfaces(void)
{
    sumac_mesh *mesh = mesh_from_text(MSH41 SQUARE_NODES41 TRIANGLES41);
    tap_ok(mesh && sumac_mesh_space_dimension(mesh) == 2, "a mesh with z = 0 is 2D");
    sumac_mesh_destroy(mesh);

    mesh = mesh_from_text(MSH41 "$Nodes\n1 4 1 4\n2 1 0 4\n1\n2\n3\n4\n0 0 0\n1 0 0\n1 3 4\n0 3 4\n"
                                "$EndNodes\n" TRIANGLES41);
    tap_ok(mesh && sumac_mesh_dimension(mesh) == 2 && sumac_mesh_space_dimension(mesh) == 3,
           "a tilted surface is in 3D");
    tap_near(measure_of(mesh), 5, 1e-14, "and keeps its z");
    sumac_mesh_destroy(mesh);
}

static bool prints_a_comma(void)
{
    char half[8];
    (void)snprintf(half, sizeof half, "%.1f", 0.5);
    return strcmp(half, "0,5") == 0;
}

static void test_comma_locale(void)
{
    const char *const name = getenv("SUMAC_TEST_COMMA_LOCALE");
    if (!tap_use_comma_locale("the host's locale is ignored"))
        return;

#define LINE(end)                                                                                  \
    MSH22 "$Nodes\n2\n1 0 0 0\n2 " end " 0 0\n$EndNodes\n$Elements\n1\n1 1 0 1 2\n$EndElements\n"
    sumac_mesh *const mesh = mesh_from_text(LINE("1234.5"));
    tap_ok(mesh_is(mesh, "1(0 0 0) 2(1234.5 0 0); line2 [1 2]"), "reading ignores it");

    sumac_mesh *refused;
    const sumac_status status = read_bytes(LINE("0,5"), strlen(LINE("0,5")), &refused);
    tap_fails(status, SUMAC_ERROR_INPUT, last_message(), "comma",
              "a comma is still no decimal point");

    tap_require(sumac_mesh_write(mesh, tap_scratch_path("out.msh"), SUMAC_ENCODING_TEXT),
                test_context());
    size_t size;
    char *const written = load_file(tap_scratch_path("out.msh"), &size);
    tap_ok(strstr(written, "\n1234.5 0 0\n") && !strchr(written, ','), "writing ignores it");
    free(written);
    sumac_mesh_destroy(mesh);

    tap_ok(prints_a_comma() && name && strcmp(setlocale(LC_ALL, NULL), name) == 0 &&
               uselocale((locale_t)0) == LC_GLOBAL_LOCALE,
           "the host's locale is left as it was");
    (void)setlocale(LC_ALL, "C");
}

int main(void)
{
    test_tags_out_of_order();
    test_tags_with_gaps();
    test_versions_differ();
    test_entity_in_several_groups();
    test_cell_listed_twice();
    test_tag_in_two_dimensions();
    test_save_all_and_parametric();
    test_line_ends_and_blanks();
    test_node_of_no_cell();
    test_mid_side_order();
    test_clockwise_cells();
    test_flat_and_curved_surfaces();
    test_comma_locale();
    return tap_done();
}
