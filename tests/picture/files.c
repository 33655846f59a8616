/* CSV, VTU and PVD files, read back without VTK. With a folder, it writes samples for vtk.sh. */
#include "picture/files.h"

#include "base/memory.h"
#include "io/vtk_array.h"
#include "io/vtk_cells.h"

#include <string.h>

/* What GetParametricCoords() gives in VTK 9.7, times the order. */
static const struct {
    sumac_cell_type type;
    uint32_t raised_order, vtk_type;
    const char *places;
} vtk_cells[] = {
    {SUMAC_CELL_PRISM6, 0, 13, "000 100 010 001 101 011"},
    {SUMAC_CELL_PYRAMID5, 0, 14, "000 100 110 010 001"},
    {SUMAC_CELL_TET10, 0, 24, "000 200 020 002 100 110 010 001 101 011"},
    {SUMAC_CELL_HEX20, 0, 25,
     "000 200 220 020 002 202 222 022 100 210 120 010 102 212 122 012 001 201 221 021"},
    {SUMAC_CELL_HEX27, 0, 29,
     "000 200 220 020 002 202 222 022 100 210 120 010 102 212 122 012 001 201 221 021 011 211 101 "
     "121 110 112 111"},
    {SUMAC_CELL_PRISM15, 0, 26, "000 200 020 002 202 022 100 110 010 102 112 012 001 201 021"},
    {SUMAC_CELL_PRISM18, 0, 32,
     "000 200 020 002 202 022 100 110 010 102 112 012 001 201 021 101 111 011"},
    {SUMAC_CELL_TRI15, 0, 69, "000 400 040 100 200 300 310 220 130 030 020 010 110 210 120"},
    {SUMAC_CELL_QUAD16, 0, 70, "000 300 330 030 100 200 310 320 130 230 010 020 110 210 120 220"},
    {SUMAC_CELL_TET35, 0, 71,
     "000 400 040 004 100 200 300 310 220 130 030 020 010 001 002 003 301 202 103 031 022 013 101 "
     "201 102 121 112 211 011 012 021 110 120 210 111"},
    {SUMAC_CELL_HEX64, 0, 72,
     "000 300 330 030 003 303 333 033 100 200 310 320 130 230 010 020 103 203 313 323 133 233 013 "
     "023 001 002 301 302 331 332 031 032 011 021 012 022 311 321 312 322 101 201 102 202 131 231 "
     "132 232 110 210 120 220 113 213 123 223 111 211 121 221 112 212 122 222"},
    {SUMAC_CELL_PRISM6, 4, 73,
     "000 400 040 004 404 044 100 200 300 310 220 130 030 020 010 104 204 304 314 224 134 034 024 "
     "014 001 002 003 401 402 403 041 042 043 110 210 120 114 214 124 101 201 301 102 202 302 103 "
     "203 303 311 221 131 312 222 132 313 223 133 031 021 011 032 022 012 033 023 013 111 211 121 "
     "112 212 122 113 213 123"},
};

static void test_node_orders(void)
{
    for (size_t c = 0; c < SMC_LENGTH(vtk_cells); c++) {
        smc_finite_element element = smc_finite_element_of(vtk_cells[c].type);
        if (vtk_cells[c].raised_order)
            tap_require(smc_finite_element_lagrange(element.shape, vtk_cells[c].raised_order,
                                                    &element, &context->error),
                        context);
        const smc_vtk_cell cell = smc_vtk_cell_of(&element);
        smc_text places = {0};
        for (uint32_t k = 0; k < element.function_count; k++) {
            double at[3];
            smc_finite_element_node(&element, cell.functions[k], at);
            for (size_t d = 0; d < 3; d++)
                smc_text_add(&places, "%s%.0f", k > 0 && d == 0 ? " " : "", at[d] * element.order);
        }
        tap_ok(cell.type == vtk_cells[c].vtk_type &&
                   strcmp(smc_text_string(&places), vtk_cells[c].places) == 0,
               "VTK's cell type %u has its nodes where VTK has", (unsigned)vtk_cells[c].vtk_type);
        smc_text_release(&places);
    }
}

static bool holds(const char *file, const char *attribute, const void *expected, size_t size)
{
    size_t found = 0;
    void *const bytes = unpack_array(file, attribute, &found);
    const bool is_same = bytes && found == size && memcmp(bytes, expected, size) == 0;
    free(bytes);
    return is_same;
}

#define HOLDS(file, attribute, type, ...)                                                          \
    holds(file, attribute, (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__}))

static unsigned char scrambled(size_t index)
{
    return (unsigned char)(index * index * 2654435761U >> 13);
}

static void give_scrambled(const void *data, size_t index, void *item)
{
    (void)data;
    *(unsigned char *)item = scrambled(index);
}

static void test_packing(void)
{
    static const size_t counts[] = {1, 2, 3, 4, 5000, 1 << 17, (1 << 17) + 1, 3 << 17, 500000};
    static unsigned char expected[500000];
    bool are_right = true;
    for (size_t k = 0; k < sizeof expected; k++)
        expected[k] = scrambled(k);
    for (size_t c = 0; c < SMC_LENGTH(counts); c++) {
        char *text = NULL;
        size_t length = 0;
        FILE *const stream = open_memstream(&text, &length);
        (void)fputs("<DataArray>\n", stream);
        tap_require(
            smc_write_vtk_array(stream, counts[c], 1, give_scrambled, NULL, &context->error),
            context);
        (void)fputs("\n</DataArray>", stream);
        (void)fclose(stream);
        are_right &= holds(text, "<DataArray", expected, counts[c]);
        free(text);
    }
    tap_ok(are_right, "arrays of one block, of whole blocks and of several read back");
}

static void give_steps(const double position[3], double *values)
{
    for (int c = 0; c < 4; c++)
        values[c] = c + position[0] / 2;
}

static sumac_mesh *mesh_of(const char *text)
{
    sumac_mesh *mesh = NULL;
    const char *const path = tap_write_file(tap_scratch_path("cells.msh"), text, strlen(text));
    tap_require(sumac_mesh_read(context, path, &mesh), context);
    return mesh;
}

/* A triangle on nodes 20, 50 and 30, of another material than the square beside it. */
static sumac_results *two_cells(void)
{
    static const char text[] =
        "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n5\n10 0 0 0\n20 1 0 0\n"
        "30 1 1 0\n40 0 1 0\n50 2 0.1 0\n$EndNodes\n$Elements\n2\n"
        "7 3 2 1 1 10 20 30 40\n9 2 2 1 1 20 50 30\n$EndElements\n";
    sumac_results *const results = results_on(mesh_of(text), 1, false, true);
    add_field(results, "u", VECTOR(2), give_position);
    add_field(results, "p", SCALAR, give_x)[5] = -1;
    add_field(results, "s", (smc_tensor_shape){2, 2, 2}, give_steps);
    add_field(results, "q", VECTOR(4), give_steps);
    return results;
}

static void test_grid(sumac_results *results)
{
    char *const file = contents_of(save("two.vtu", sumac_output_add_vtu, results));
    tap_ok(strstr(file, "NumberOfPoints=\"7\" NumberOfCells=\"2\"") &&
               HOLDS(file, "\"node number\"", int64_t, 10, 20, 30, 40, 50, 20, 30) &&
               HOLDS(file, "Name=\"p\"", double, 0, 1, 1, 0, 2, -1, 1),
           "a node between two materials is a point of each, with its own value");
    tap_ok(HOLDS(file, "\"connectivity\"", uint32_t, 1, 4, 2, 0, 5, 6, 3) &&
               HOLDS(file, "\"offsets\"", int64_t, 3, 7) && HOLDS(file, "\"types\"", uint8_t, 5, 9),
           "cells of two types are listed");
    tap_ok(HOLDS(file, "\"cell number\"", int64_t, 9, 7) &&
               HOLDS(file, "\"material\"", uint32_t, 0, 1),
           "cells have their numbers and materials");
    const double places[] = {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, 2, 0.1, 0, 1, 0, 0, 1, 1, 0};
    tap_ok(holds(file, "Name=\"u\" NumberOfComponents=\"3\"", places, sizeof places) &&
               holds(file, "\"Float64\" NumberOfComponents=\"3\"", places, sizeof places),
           "points and plane vectors have three components");
    tap_ok(strstr(file, "Name=\"s\" NumberOfComponents=\"4\" ComponentName0=\"xx\" "
                        "ComponentName1=\"xy\" ComponentName2=\"yx\" ComponentName3=\"yy\"") &&
               strstr(file, "<PointData Scalars=\"p\" Vectors=\"u\">"),
           "components are named, and so are the arrays to show first");
    free(file);
}

/* The second tetrahedron is left-handed. */
static void test_mirrored(void)
{
    static const char text[] =
        "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n5\n1 0 0 0\n2 1 0 0\n3 0 1 0\n4 0 0 1\n"
        "5 0 0 -1\n$EndNodes\n$Elements\n2\n1 4 0 1 2 3 4\n2 4 0 1 2 3 5\n$EndElements\n";
    sumac_results *const results = results_on(mesh_of(text), 1, false, false);
    char *const file = contents_of(save("mirrored.vtu", sumac_output_add_vtu, results));
    tap_ok(HOLDS(file, "\"connectivity\"", uint32_t, 0, 1, 2, 3, 0, 2, 1, 4),
           "every solid cell is written right-handed");
    free(file);
    destroy_results(results);
}

static void test_table(sumac_results *results, const char *where)
{
    char *const file = contents_of(save("two.csv", sumac_output_add_csv, results));
    tap_ok(strcmp(file,
                  "node,x,y,z,u.x,u.y,u.z,p,s.xx,s.xy,s.yx,s.yy,q[0],q[1],q[2],q[3],material\n"
                  "10,0,0,0,0,0,0,0,0,1,2,3,0,1,2,3,1\n"
                  "20,1,0,0,1,0,0,1,0.5,1.5,2.5,3.5,0.5,1.5,2.5,3.5,0\n"
                  "30,1,1,0,1,1,0,1,0.5,1.5,2.5,3.5,0.5,1.5,2.5,3.5,0\n"
                  "40,0,1,0,0,1,0,0,0,1,2,3,0,1,2,3,1\n"
                  "50,2,0.10000000000000001,0,2,0.10000000000000001,0,2,1,2,3,4,1,2,3,4,0\n"
                  "20,1,0,0,1,0,0,-1,0.5,1.5,2.5,3.5,0.5,1.5,2.5,3.5,1\n"
                  "30,1,1,0,1,1,0,1,0.5,1.5,2.5,3.5,0.5,1.5,2.5,3.5,1\n") == 0,
           "CSV has a line for each node and material, %s", where);
    free(file);
}

static void test_refusals(sumac_results *results)
{
    sumac_output *output = NULL;
    tap_require(sumac_output_create(context, &output), context);
    sumac_status status = sumac_output_add_vtu(output, "/dev/full", results);
    tap_fails(status, SUMAC_ERROR_FILE, sumac_context_message(context), "disk is full",
              "a full disk is named");
    results->is_updated = false;
    status = sumac_output_add_csv(output, tap_scratch_path("none.csv"), results);
    tap_fails(status, SUMAC_ERROR_ARGUMENT, sumac_context_message(context), "no state",
              "results without a state are refused");
    results->is_updated = true;
    sumac_output_destroy(output);
}

int main(int count, char **arguments)
{
    tap_require(sumac_context_create(&context), NULL);
    if (count > 1) {
        write_samples(arguments[1]);
        sumac_context_destroy(context);
        return 0;
    }
    test_node_orders();
    test_packing();
    test_mirrored();
    sumac_results *const results = two_cells();
    test_grid(results);
    test_table(results, "in the C locale");
    test_refusals(results);
    if (tap_use_comma_locale("CSV under a decimal comma"))
        test_table(results, "under a decimal comma");
    destroy_results(results);
    test_series();
    sumac_context_destroy(context);
    return tap_done();
}
