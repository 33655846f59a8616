/* Times the caller's element code beside the stock form that gives the same matrix.
 *
 *   element_code MESH LEVELS [OPTION=VALUE]...
 *
 * MESH has tet4 or hex8 cells, and is refined LEVELS times. The options are a plan's. The code is
 * what a caller would write first: plain loops, with no use of symmetry. */
#include "measure.h"

#include <inttypes.h>
#include <math.h>

enum { REPEATS = 10 };

static const char tetrahedron[] =
    "real x[4][3], g[4][3];\n"
    "for (int a = 0; a < 4; a++)\n"
    "    for (int d = 0; d < 3; d++)\n"
    "        x[a][d] = coordinates(nodes(cell, a), d) - coordinates(nodes(cell, 0), d);\n"
    "for (int d = 0; d < 3; d++) {\n"
    "    for (int a = 1; a < 4; a++) {\n"
    "        const real *const u = x[a % 3 + 1], *const v = x[(a + 1) % 3 + 1];\n"
    "        g[a][d] = u[(d + 1) % 3] * v[(d + 2) % 3] - u[(d + 2) % 3] * v[(d + 1) % 3];\n"
    "    }\n"
    "    g[0][d] = -g[1][d] - g[2][d] - g[3][d];\n"
    "}\n"
    "const real w = 1 / (6 * fabs(x[1][0] * g[1][0] + x[1][1] * g[1][1] + x[1][2] * g[1][2]));\n"
    "#define DOT(a, b) (g[a][0] * g[b][0] + g[a][1] * g[b][1] + g[a][2] * g[b][2])\n"
    "for (int a = 0; a < 4; a++)\n"
    "    for (int b = 0; b < 4; b++)\n"
    "#if K_ROWS == 4\n"
    "        K(a, b) = w * DOT(a, b);\n"
    "#else\n"
    "        for (int i = 0; i < 3; i++)\n"
    "            for (int j = 0; j < 3; j++)\n"
    "                K(3 * a + i, 3 * b + j) = w * (lambda * g[a][i] * g[b][j] +\n"
    "                    mu * (g[a][j] * g[b][i] + (i == j ? DOT(a, b) : 0)));\n"
    "#endif\n";

static const char hexahedron[] =
    "const int corner[8][3] = {{-1, -1, -1}, {1, -1, -1}, {1, 1, -1}, {-1, 1, -1},\n"
    "                          {-1, -1, 1},  {1, -1, 1},  {1, 1, 1},  {-1, 1, 1}};\n"
    "for (int q = 0; q < 8; q++) {\n"
    "    real h[8][3], J[3][3] = {{0}}, C[3][3], g[8][3];\n"
    "    for (int a = 0; a < 8; a++)\n"
    "        for (int d = 0; d < 3; d++) {\n"
    "            h[a][d] = corner[a][d] / 8.0;\n"
    "            for (int e = 0; e < 3; e++)\n"
    "                h[a][d] *= e == d ? 1 : 1 + corner[a][e] * corner[q][e] * "
    "0.5773502691896257;\n"
    "            for (int e = 0; e < 3; e++)\n"
    "                J[e][d] += h[a][d] * coordinates(nodes(cell, a), e);\n"
    "        }\n"
    "    for (int d = 0; d < 3; d++)\n"
    "        for (int e = 0; e < 3; e++)\n"
    "            C[d][e] = J[(d + 1) % 3][(e + 1) % 3] * J[(d + 2) % 3][(e + 2) % 3] -\n"
    "                      J[(d + 1) % 3][(e + 2) % 3] * J[(d + 2) % 3][(e + 1) % 3];\n"
    "    const real w = 1 / fabs(J[0][0] * C[0][0] + J[0][1] * C[0][1] + J[0][2] * C[0][2]);\n"
    "    for (int a = 0; a < 8; a++)\n"
    "        for (int d = 0; d < 3; d++)\n"
    "            g[a][d] = C[d][0] * h[a][0] + C[d][1] * h[a][1] + C[d][2] * h[a][2];\n"
    "    for (int a = 0; a < 8; a++)\n"
    "        for (int b = 0; b < 8; b++) {\n"
    "            const real ab = g[a][0] * g[b][0] + g[a][1] * g[b][1] + g[a][2] * g[b][2];\n"
    "#if K_ROWS == 8\n"
    "            K(a, b) += w * ab;\n"
    "#else\n"
    "            for (int i = 0; i < 3; i++)\n"
    "                for (int j = 0; j < 3; j++)\n"
    "                    K(3 * a + i, 3 * b + j) += w * (lambda * g[a][i] * g[b][j] +\n"
    "                        mu * (g[a][j] * g[b][i] + (i == j ? ab : 0)));\n"
    "#endif\n"
    "        }\n"
    "}\n";

static const double young = 1, poisson = 0.3;

static void give_array(sumac_code *code, const char *name, sumac_type type, int64_t rows,
                       int64_t columns, const void *values)
{
    const int64_t extents[] = {rows, columns};
    sumac_array *array = NULL;
    must(sumac_array_create(context, name, type, 2, extents, SUMAC_ROW_MAJOR, &array));
    must(sumac_array_write(array, values, rows * columns));
    must(sumac_code_set_array(code, name, array));
    sumac_array_destroy(array);
}

static sumac_plan *plan_code(sumac_mesh *mesh, int32_t components, const sumac_options *options)
{
    const int64_t cells = sumac_mesh_cell_count(mesh), nodes = sumac_mesh_node_count(mesh);
    const bool is_hex = sumac_mesh_type_count(mesh, SUMAC_CELL_HEX8) > 0;
    const int32_t each = is_hex ? 8 : 4;
    int64_t *const cell_nodes = must_allocate(cells * each, sizeof *cell_nodes);
    sumac_connectivity *connectivity = NULL;
    sumac_code *code = NULL;
    sumac_plan *plan = NULL;
    must(sumac_mesh_copy_cells(mesh, is_hex ? SUMAC_CELL_HEX8 : SUMAC_CELL_TET4, cells, NULL,
                               cell_nodes));
    must(sumac_connectivity_create(context, nodes, nodes, components, &connectivity));
    must(sumac_connectivity_add_cells(connectivity, cells, each, cell_nodes, each, NULL));
    must(sumac_code_create(context, "cell", is_hex ? hexahedron : tetrahedron, &code));
    give_array(code, "coordinates", SUMAC_FLOAT64, nodes, 3, sumac_mesh_coordinates(mesh));
    give_array(code, "nodes", SUMAC_INT64, cells, each, cell_nodes);
    must(sumac_code_set_real(code, "mu", young / (2 * (1 + poisson))));
    must(
        sumac_code_set_real(code, "lambda", young * poisson / ((1 + poisson) * (1 - 2 * poisson))));
    must(sumac_plan_create_elements(connectivity, &code, 1, options, &plan));
    sumac_code_destroy(code);
    sumac_connectivity_destroy(connectivity);
    free(cell_nodes);
    return plan;
}

static sumac_plan *plan_form(sumac_mesh *mesh, int32_t components, const sumac_options *options)
{
    sumac_form *form = NULL;
    sumac_problem *problem = NULL;
    sumac_plan *plan = NULL;
    must(sumac_form_load(context, components == 1 ? "poisson" : "elasticity", &form));
    must(sumac_problem_create(mesh, form, &problem));
    if (components > 1) {
        must(sumac_problem_set_values(problem, "E", SUMAC_UNIFORM, &young, 1, NULL));
        must(sumac_problem_set_values(problem, "nu", SUMAC_UNIFORM, &poisson, 1, NULL));
    }
    must(sumac_plan_create(problem, options, &plan));
    sumac_problem_destroy(problem);
    sumac_form_destroy(form);
    return plan;
}

static double planning_seconds(void)
{
    return sumac_context_seconds(context, "plan") - sumac_context_seconds(context, "build");
}

/* Prints the seconds of planning and the least milliseconds of assembling K. Gives K's norm. */
static double report(sumac_mesh *mesh, int32_t components, const sumac_options *options,
                     bool is_form)
{
    const double before = planning_seconds(), built = sumac_context_seconds(context, "build");
    sumac_plan *const plan = (is_form ? plan_form : plan_code)(mesh, components, options);
    const double planning = planning_seconds() - before;
    sumac_matrix *matrix = NULL;
    must(sumac_plan_create_matrix(plan, &matrix));
    double least = HUGE_VAL, norm = 0;
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        const double start = fenced_clock();
        must(sumac_plan_assemble(plan, matrix, NULL));
        least = fmin(least, fenced_clock() - start);
    }
    must(sumac_plan_wait(plan));
    uint64_t checksum = 0;
    must(sumac_matrix_invariants(matrix, NULL, &norm, &checksum));
    printf(" %9.3f %9.3f", planning, 1e3 * least);
    if (!is_form)
        printf(" %9.3f  %016" PRIx64, sumac_context_seconds(context, "build") - built, checksum);
    sumac_matrix_destroy(matrix);
    sumac_plan_destroy(plan);
    return norm;
}

int main(int count, char **arguments)
{
    if (count < 3)
        die("usage: element_code MESH LEVELS [OPTION=VALUE]...");
    must(sumac_context_create(&context));
    sumac_options *const options = options_from(count - 3, arguments + 3);
    sumac_mesh *coarse = NULL, *mesh = NULL;
    must(sumac_mesh_read(context, arguments[1], &coarse));
    must(sumac_mesh_refine(coarse, (int32_t)strtol(arguments[2], NULL, 10), &mesh));
    printf("%-10s %9s %9s %9s %9s %9s  %s\n", "", "form: s", "ms", "code: s", "ms", "build: s",
           "checksum");
    for (int32_t components = 1; components <= 3; components += 2) {
        printf("%-10s", components == 1 ? "Poisson" : "elasticity");
        const double form = report(mesh, components, options, true);
        const double code = report(mesh, components, options, false);
        printf("\n");
        if (!(fabs(code / form - 1) < 1e-10))
            die("the two matrices differ");
    }
    sumac_mesh_destroy(mesh);
    sumac_mesh_destroy(coarse);
    sumac_options_destroy(options);
    sumac_context_destroy(context);
    return 0;
}
