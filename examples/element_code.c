/* The second way in: the program's own element, in OpenCL C, with its own arrays.
 *
 * A cantilever of Euler-Bernoulli beams carries an even load. A node has two unknowns, its
 * deflection and its slope. The beams are exact at their ends, so the textbook's deflection must
 * satisfy K u = F. */
#include <stdio.h>
#include <stdlib.h>
#include <sumac.h>

enum { BEAMS = 8, UNKNOWNS = 2 * BEAMS };

static const char beam[] = "const real h = x(cell + 1) - x(cell);\n"
                           "const real k[4][4] = {{ 12,    6 * h,     -12,    6 * h},\n"
                           "                      { 6 * h, 4 * h * h, -6 * h, 2 * h * h},\n"
                           "                      {-12,   -6 * h,      12,   -6 * h},\n"
                           "                      { 6 * h, 2 * h * h, -6 * h, 4 * h * h}};\n"
                           "const real f[4] = {6, h, 6, -h};\n"
                           "for (int i = 0; i < 4; i++) {\n"
                           "    for (int j = 0; j < 4; j++)\n"
                           "        K(i, j) = rigidity * k[i][j] / (h * h * h);\n"
                           "    F(i) = load * h * f[i] / 12;\n"
                           "}\n";

static const double x[BEAMS + 1] = {0, 0.1, 0.2, 0.35, 0.5, 0.6, 0.75, 0.9, 1};
static sumac_context *context;

static void check(sumac_status status)
{
    if (status != SUMAC_OK) {
        (void)fprintf(stderr, "%s\n", sumac_context_message(context));
        exit(EXIT_FAILURE);
    }
}

static sumac_code *create_code(void)
{
    const int64_t size = BEAMS + 1;
    sumac_array *positions;
    sumac_code *code;
    check(sumac_array_create(context, "x", SUMAC_FLOAT64, 1, &size, SUMAC_ROW_MAJOR, &positions));
    check(sumac_array_write(positions, x, size));
    check(sumac_code_create(context, "beam", beam, &code));
    check(sumac_code_set_array(code, "x", positions));
    check(sumac_code_set_real(code, "rigidity", 1));
    check(sumac_code_set_real(code, "load", 1));
    sumac_array_destroy(positions);
    return code;
}

/* An index stands for a block of two unknowns. The clamped end is -1, and so has none. */
static sumac_plan *create_plan(sumac_code *code)
{
    int64_t ends[BEAMS][2];
    for (int b = 0; b < BEAMS; b++) {
        ends[b][0] = b - 1;
        ends[b][1] = b;
    }
    sumac_connectivity *connectivity;
    sumac_plan *plan;
    check(sumac_connectivity_create(context, BEAMS, BEAMS, 2, &connectivity));
    check(sumac_connectivity_add_cells(connectivity, BEAMS, 2, ends[0], 2, NULL));
    check(sumac_plan_create_elements(connectivity, &code, 1, NULL, &plan));
    sumac_connectivity_destroy(connectivity);
    return plan;
}

/* Overwrites F with F - K u, and gives its largest entry. */
static double residual(const sumac_matrix *matrix, sumac_vector *vector, double load)
{
    double exact[BEAMS][2], largest;
    for (int node = 0; node < BEAMS; node++) {
        const double s = x[node + 1];
        exact[node][0] = load * s * s * (6 - 4 * s + s * s) / 24;
        exact[node][1] = load * s * (3 - 3 * s + s * s) / 6;
    }
    sumac_vector *u;
    check(sumac_vector_create_like(vector, "u", 1, &u));
    check(sumac_vector_write(u, exact[0], UNKNOWNS));
    check(sumac_matrix_multiply(matrix, -1, u, 1, vector));
    check(sumac_vector_norm(vector, SUMAC_NORM_MAX, &largest, 1));
    sumac_vector_destroy(u);
    return largest;
}

int main(void)
{
    check(sumac_context_create(&context));
    sumac_code *code = create_code();
    sumac_plan *plan = create_plan(code);
    sumac_matrix *matrix;
    sumac_vector *vector;
    check(sumac_plan_create_matrix(plan, &matrix));
    check(sumac_plan_create_vector(plan, &vector));

    int is_right = 1;
    for (int load = 1; load <= 3; load++) {
        check(sumac_code_set_real(code, "load", load)); /* a new value builds nothing */
        check(sumac_plan_assemble(plan, matrix, vector));
        check(sumac_plan_wait(plan));
        double force;
        check(sumac_vector_norm(vector, SUMAC_NORM_MAX, &force, 1));
        const double error = residual(matrix, vector, load);
        printf("load = %d: |F| = %.3f, |F - K u| = %.1e\n", load, force, error);
        is_right &= error < 1e-10 * force;
    }

    sumac_vector_destroy(vector);
    sumac_matrix_destroy(matrix);
    sumac_plan_destroy(plan);
    sumac_code_destroy(code);
    sumac_context_destroy(context);
    return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
