/* Assembles one large matrix of elasticity, on a cube of hexahedra, and checks each of its rows.
 *
 *     large_matrix [VALUES [double|single [MEMORY_LIMIT]]]
 *
 * The matrix has more than VALUES stored values. By default that is 1 % past 2^32, for which the
 * host needs about 50 GB in double precision. $SUMAC_DEVICE selects the device. */
#include "measure.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

/* Lamé's constants are both 1. */
static const char young[] = "2.5", poisson[] = "0.25";
static const double lambda = 1, mu = 1;

typedef struct cube {
    int64_t divisions, rows;
    double epsilon;
    sumac_mesh *mesh;
    sumac_matrix *matrix;
    sumac_vector *x, *y;
    double *diagonal, *field, *forces; /* in the mesh's numbering */
} cube;

static bool report(const char *what, double error, double tolerance)
{
    const bool holds = error <= tolerance;
    printf("%-44s error %.2e, tolerance %.2e: %s\n", what, error, tolerance,
           holds ? "ok" : "FAILED");
    return holds;
}

/* It keeps a NaN. */
static double worse(double error, double other)
{
    return isnan(error) || error > other ? error : other;
}

/* The number of the cube's sides that a row's node lies on. */
static int sides_at(const cube *box, int64_t row)
{
    const double *const position = sumac_mesh_coordinates(box->mesh) + row / 3 * 3;
    int sides = 0;
    for (int k = 0; k < 3; k++)
        sides += fabs(position[k] - 0.5) > 0.5 - 0.5 / (double)box->divisions;
    return sides;
}

/* Each cell at a node adds the same to its diagonal. A row that was never written fails here. */
static bool check_diagonal(const cube *box)
{
    const double each = (lambda + 4 * mu) / 9 / (double)box->divisions;
    double error = 0;
    must(sumac_matrix_diagonal(box->matrix, box->y));
    must(sumac_vector_read(box->y, box->diagonal, box->rows));
    for (int64_t row = 0; row < box->rows; row++)
        error = worse(error, fabs(box->diagonal[row] / (each * (8 >> sides_at(box, row))) - 1));
    return report("every diagonal entry is exact", error,
                  8 * box->epsilon * (double)box->divisions);
}

/* Applies K to shift + gradient (x - centre), and gives the largest force against its diagonal. */
static double apply(const cube *box, const double shift[3], const double gradient[3][3],
                    bool is_inside_only)
{
    const double *const positions = sumac_mesh_coordinates(box->mesh);
    for (int64_t row = 0; row < box->rows; row++) {
        box->field[row] = shift[row % 3];
        for (int k = 0; k < 3; k++)
            box->field[row] += gradient[row % 3][k] * (positions[row / 3 * 3 + k] - 0.5);
    }
    must(sumac_vector_write(box->x, box->field, box->rows));
    must(sumac_matrix_multiply(box->matrix, 1, box->x, 0, box->y));
    must(sumac_vector_read(box->y, box->forces, box->rows));
    double error = 0;
    for (int64_t row = 0; row < box->rows; row++)
        if (!is_inside_only || sides_at(box, row) == 0)
            error = worse(error, fabs(box->forces[row] / box->diagonal[row]));
    return error;
}

static bool check_rigid_motion(const cube *box)
{
    static const double shift[3] = {0.3, -0.5, 0.7};
    static const double spin[3][3] = {{0, -0.9, 0.4}, {0.9, 0, -0.6}, {-0.4, 0.6, 0}};
    return report("a rigid motion gives no force in any row", apply(box, shift, spin, false),
                  64 * box->epsilon);
}

static bool check_linear_field(const cube *box)
{
    static const double strain[3][3] = {{0.5, 0.2, -0.1}, {0.2, -0.3, 0.4}, {-0.1, 0.4, 0.6}};
    const bool is_balanced = report("a linear field gives none inside",
                                    apply(box, (double[3]){0}, strain, true), 64 * box->epsilon);
    const double trace = strain[0][0] + strain[1][1] + strain[2][2];
    double exact = lambda * trace * trace, energy = 0, scale = 0;
    for (int k = 0; k < 9; k++)
        exact += 2 * mu * strain[k / 3][k % 3] * strain[k / 3][k % 3];
    for (int64_t row = 0; row < box->rows; row++) {
        energy += box->field[row] * box->forces[row];
        scale += box->field[row] * box->field[row] * box->diagonal[row];
    }
    return report("and has the exact energy", fabs(energy / exact - 1),
                  16 * box->epsilon * scale / exact) &&
           is_balanced;
}

static void assemble(cube *box, const char *precision)
{
    sumac_form *form = NULL;
    sumac_problem *problem = NULL;
    sumac_options *options = NULL;
    sumac_plan *plan = NULL;
    must(sumac_form_load(context, "elasticity", &form));
    must(sumac_problem_create(box->mesh, form, &problem));
    must(sumac_problem_set(problem, "E", young, NULL));
    must(sumac_problem_set(problem, "nu", poisson, NULL));
    must(sumac_options_create(context, &options));
    must(sumac_options_set(options, "precision", precision));
    must(sumac_options_set(options, "numbering", "sumac"));
    must(sumac_options_set(options, "coordinates", "fixed"));
    must(sumac_plan_create(problem, options, &plan));
    must(sumac_plan_create_matrix(plan, &box->matrix));
    printf("%s: %" PRId64 " cells, %" PRId64 " values, %" PRId64 " worksets, K on the %s\n",
           sumac_context_device_name(context), sumac_mesh_cell_count(box->mesh),
           sumac_plan_entry_count(plan), sumac_plan_workset_count(plan),
           sumac_array_data(sumac_matrix_array(box->matrix)) ? "host" : "device");
    printf("plan %.2f s, of which kernels %.2f s\n", sumac_context_seconds(context, "plan"),
           sumac_context_seconds(context, "build"));
    /* The first also touches the matrix's memory. */
    for (int repeat = 0; repeat < 2; repeat++) {
        const double start = fenced_clock();
        must(sumac_plan_assemble(plan, box->matrix, NULL));
        must(sumac_plan_wait(plan));
        printf("assemble %.3f s\n", fenced_clock() - start);
    }
    printf("device memory %" PRId64 " bytes\n", sumac_context_peak_bytes(context));
    sumac_plan_destroy(plan);
    sumac_options_destroy(options);
    sumac_problem_destroy(problem);
    sumac_form_destroy(form);
}

static double number_at(int argc, char **argv, int index, double otherwise)
{
    char *end = NULL;
    const double number = index < argc ? strtod(argv[index], &end) : otherwise;
    if (argc > 4 || (end && (*end || end == argv[index])) || !(number >= 0 && number < 1e15))
        die("usage: large_matrix [VALUES [double|single [MEMORY_LIMIT]]]");
    return number;
}

int main(int argc, char **argv)
{
    const double values = number_at(argc, argv, 1, 1.01 * 0x1p32);
    const char *const precision = argc > 2 ? argv[2] : "double";
    cube box = {.divisions = 2,
                .epsilon = strcmp(precision, "single") == 0 ? (double)FLT_EPSILON : DBL_EPSILON};
    while (9 * pow(3 * (double)box.divisions + 1, 3) <= values)
        box.divisions++;
    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    must(sumac_context_create(&context));
    must(sumac_context_set_memory_limit(context, (int64_t)number_at(argc, argv, 3, 0)));
    must(sumac_mesh_create_box(context, SUMAC_CELL_HEX8,
                               (int64_t[]){box.divisions, box.divisions, box.divisions},
                               &box.mesh));
    assemble(&box, precision);

    box.rows = sumac_matrix_row_count(box.matrix);
    box.diagonal = must_allocate(box.rows, sizeof(double));
    box.field = must_allocate(box.rows, sizeof(double));
    box.forces = must_allocate(box.rows, sizeof(double));
    must(sumac_matrix_create_domain_vector(box.matrix, "x", 1, &box.x));
    must(sumac_matrix_create_range_vector(box.matrix, "y", 1, &box.y));
    bool holds = check_diagonal(&box);
    holds &= check_rigid_motion(&box);
    holds &= check_linear_field(&box);
    uint64_t checksum = 0;
    must(sumac_matrix_invariants(box.matrix, NULL, NULL, &checksum));
    printf("checksum %016" PRIx64 "\n", checksum);

    free(box.diagonal);
    free(box.field);
    free(box.forces);
    sumac_vector_destroy(box.x);
    sumac_vector_destroy(box.y);
    sumac_matrix_destroy(box.matrix);
    sumac_mesh_destroy(box.mesh);
    sumac_context_destroy(context);
    return holds ? EXIT_SUCCESS : EXIT_FAILURE;
}
