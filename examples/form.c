/* The first way in: a weak form, on a mesh from the program's own arrays.
 *
 * A square plate is heated evenly and held at zero on two opposite sides. One plan assembles it for
 * several conductivities k, and each time u = x (1 - x) / 2k must satisfy K u = F. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sumac.h>

enum { N = 16, NODES = (N + 1) * (N + 1), CELLS = N * N };

static const char heat[] = "field u : scalar\n"
                           "param k = 1\n"
                           "residual k * dot(grad(u), grad(test(u))) - test(u)\n";

static double coordinates[NODES][2];
static sumac_context *context;

static void check(sumac_status status)
{
    if (status != SUMAC_OK) {
        (void)fprintf(stderr, "%s\n", sumac_context_message(context));
        exit(EXIT_FAILURE);
    }
}

static sumac_mesh *create_mesh(void)
{
    int64_t cells[CELLS][4];
    for (int node = 0; node < NODES; node++) {
        const int i = node % (N + 1), j = node / (N + 1);
        coordinates[node][0] = (double)i / N;
        coordinates[node][1] = (double)j / N;
    }
    for (int cell = 0; cell < CELLS; cell++) {
        const int corner = cell + cell / N;
        cells[cell][0] = corner;
        cells[cell][1] = corner + 1;
        cells[cell][2] = corner + N + 2;
        cells[cell][3] = corner + N + 1;
    }
    sumac_mesh *mesh;
    check(sumac_mesh_create(context, 2, NODES, coordinates[0], SUMAC_CELL_QUAD4, CELLS, cells[0],
                            &mesh));
    return mesh;
}

/* A plan keeps what it needs, so the objects that describe it can go at once. */
static sumac_plan *create_plan(void)
{
    sumac_mesh *mesh = create_mesh();
    sumac_form *form;
    sumac_problem *problem;
    sumac_plan *plan;
    check(sumac_form_parse(context, heat, "heat", &form));
    check(sumac_problem_create(mesh, form, &problem));
    check(sumac_problem_fix(problem, "u", "0", "x<1e-9"));
    check(sumac_problem_fix(problem, "u", "0", "x>1-1e-9"));
    check(sumac_plan_create(problem, NULL, &plan));
    sumac_problem_destroy(problem);
    sumac_form_destroy(form);
    sumac_mesh_destroy(mesh);
    return plan;
}

/* Copies the system to the host, as for a solver there, and gives the 2-norm of F - K u. */
static double residual(const sumac_matrix *matrix, const sumac_vector *vector, double k)
{
    static int64_t starts[NODES + 1], columns[9 * NODES];
    static double values[9 * NODES], load[NODES];
    check(sumac_matrix_copy_csr(matrix, starts, NODES + 1, columns, values,
                                sumac_matrix_entry_count(matrix)));
    check(sumac_vector_read(vector, load, NODES));
    double norm = 0;
    for (int row = 0; row < NODES; row++) {
        for (int64_t entry = starts[row]; entry < starts[row + 1]; entry++) {
            const double x = coordinates[columns[entry]][0];
            load[row] -= values[entry] * x * (1 - x) / (2 * k);
        }
        norm = hypot(norm, load[row]);
    }
    return norm;
}

int main(void)
{
    check(sumac_context_create(&context));
    sumac_plan *plan = create_plan();
    sumac_matrix *matrix;
    sumac_vector *vector;
    check(sumac_plan_create_matrix(plan, &matrix));
    check(sumac_plan_create_vector(plan, &vector));

    int is_right = 1;
    for (int step = 1; step <= 3; step++) {
        const double k = 1.5 * step;
        check(sumac_plan_set_parameter(plan, "k", &k, 1, NULL));
        check(sumac_plan_assemble(plan, matrix, vector));
        check(sumac_plan_wait(plan));
        const double error = residual(matrix, vector, k);
        printf("k = %g: |F - K u| = %.1e\n", k, error);
        is_right &= error < 1e-13;
    }

    sumac_vector_destroy(vector);
    sumac_matrix_destroy(matrix);
    sumac_plan_destroy(plan);
    sumac_context_destroy(context);
    return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
