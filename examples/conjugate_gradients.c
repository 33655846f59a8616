/* Vectors and matrices that stay on the device: conjugate gradients, with a fused operation.
 *
 * The solution of -div(grad u) = -6 with u = x^2 + y^2 + z^2 on a cube's boundary is that same
 * function, which trilinear cells on an even grid find exactly at their nodes. Only dot products
 * reach the host, and those have the same bits on every device. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sumac.h>

enum { N = 10, NODES = (N + 1) * (N + 1) * (N + 1), MAX_ITERATIONS = 200 };

/* One pass over the vectors does the work of two updates and a dot product. */
static const char advance[] = "u += alpha * p;\n"
                              "r -= alpha * q;\n"
                              "square += r * r;\n";

static sumac_context *context;

static void check(sumac_status status)
{
    if (status != SUMAC_OK) {
        (void)fprintf(stderr, "%s\n", sumac_context_message(context));
        exit(EXIT_FAILURE);
    }
}

static void assemble(sumac_mesh *mesh, sumac_matrix **matrix, sumac_vector **vector)
{
    sumac_form *form;
    sumac_problem *problem;
    sumac_plan *plan;
    check(sumac_form_load(context, "poisson", &form));
    check(sumac_problem_create(mesh, form, &problem));
    check(sumac_problem_set(problem, "f", "-6", NULL));
    check(sumac_problem_fix(problem, "u", "x*x + y*y + z*z", "boundary"));
    check(sumac_plan_create(problem, NULL, &plan));
    check(sumac_plan_create_matrix(plan, matrix));
    check(sumac_plan_create_vector(plan, vector));
    check(sumac_plan_assemble(plan, *matrix, *vector));
    check(sumac_plan_wait(plan));
    sumac_plan_destroy(plan);
    sumac_problem_destroy(problem);
    sumac_form_destroy(form);
}

/* Starts from u = 0, and turns the right-hand side r into the residual. Returns the iterations. */
static int solve(const sumac_matrix *matrix, sumac_vector *r, sumac_vector *u)
{
    sumac_vector *p, *q;
    check(sumac_vector_create_like(r, "direction", 1, &p));
    check(sumac_vector_create_like(r, "product", 1, &q));

    sumac_code *code;
    sumac_fused *fused;
    check(sumac_code_create(context, "advance", advance, &code));
    check(sumac_fused_create(code, &fused));
    check(sumac_fused_set_input(fused, "p", p));
    check(sumac_fused_set_input(fused, "q", q));
    check(sumac_fused_set_output(fused, "u", u));
    check(sumac_fused_set_output(fused, "r", r));
    sumac_loop *loop = sumac_fused_loop(fused);
    check(sumac_loop_add_reduction(loop, "square", SUMAC_REDUCE_SUM, SUMAC_FLOAT64, 1));

    double square, curvature, beta = 0;
    check(sumac_vector_dot(r, r, &square, 1));
    const double goal = 1e-24 * square;
    int iterations = 0;
    for (; square > goal && iterations < MAX_ITERATIONS; iterations++) {
        const double before = square;
        check(sumac_vector_update(p, beta, 1, r));
        check(sumac_matrix_multiply(matrix, 1, p, 0, q));
        check(sumac_vector_dot(p, q, &curvature, 1));
        check(sumac_code_set_real(code, "alpha", square / curvature));
        check(sumac_fused_run(fused));
        check(sumac_loop_read(loop, "square", &square, 1));
        beta = square / before;
    }
    sumac_fused_destroy(fused);
    sumac_code_destroy(code);
    sumac_vector_destroy(q);
    sumac_vector_destroy(p);
    return iterations;
}

int main(void)
{
    const int64_t divisions[] = {N, N, N};
    sumac_mesh *mesh;
    sumac_matrix *matrix;
    sumac_vector *load, *solution;
    check(sumac_context_create(&context));
    check(sumac_mesh_create_box(context, SUMAC_CELL_HEX8, divisions, &mesh));
    assemble(mesh, &matrix, &load);
    check(sumac_vector_create_like(load, "solution", 1, &solution));
    const int iterations = solve(matrix, load, solution);

    double u[NODES], error = 0;
    check(sumac_vector_read(solution, u, NODES));
    const double *x = sumac_mesh_coordinates(mesh);
    for (int node = 0; node < NODES; node++, x += 3)
        error = hypot(error, u[node] - (x[0] * x[0] + x[1] * x[1] + x[2] * x[2]));
    printf("after %d iterations the error is %.1e\n", iterations, error);

    sumac_vector_destroy(solution);
    sumac_vector_destroy(load);
    sumac_matrix_destroy(matrix);
    sumac_mesh_destroy(mesh);
    sumac_context_destroy(context);
    return error < 1e-8 ? EXIT_SUCCESS : EXIT_FAILURE;
}
