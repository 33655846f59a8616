/* A mesh that moves: a cube is stretched and sheared, and its mass matrix follows.
 *
 * The entries of a mass matrix sum to the volume. The counters show that the steps allocate no
 * device memory and build no kernel. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sumac.h>

enum { N = 6, NODES = (N + 1) * (N + 1) * (N + 1), STEPS = 10 };

static sumac_context *context;

static void check(sumac_status status)
{
    if (status != SUMAC_OK) {
        (void)fprintf(stderr, "%s\n", sumac_context_message(context));
        exit(EXIT_FAILURE);
    }
}

static sumac_plan *create_plan(sumac_mesh *mesh)
{
    sumac_form *form;
    sumac_problem *problem;
    sumac_plan *plan;
    check(sumac_form_load(context, "mass", &form));
    check(sumac_problem_create(mesh, form, &problem));
    check(sumac_plan_create(problem, NULL, &plan));
    sumac_problem_destroy(problem);
    sumac_form_destroy(form);
    return plan;
}

/* The volume at a time t is 1 + t. sumac_plan_set_coordinates_array() would take coordinates that
 * are on the device already. */
static void move(sumac_plan *plan, const sumac_mesh *mesh, double t)
{
    static double moved[NODES][3];
    const double *x = sumac_mesh_coordinates(mesh);
    for (int node = 0; node < NODES; node++, x += 3) {
        moved[node][0] = x[0] + t * sin(x[2]);
        moved[node][1] = x[1];
        moved[node][2] = x[2] * (1 + t);
    }
    check(sumac_plan_set_coordinates(plan, moved[0], 3 * NODES));
}

static double sum_entries(const sumac_matrix *matrix)
{
    static double values[27 * NODES];
    const int64_t count = sumac_matrix_entry_count(matrix);
    check(sumac_matrix_copy_csr(matrix, NULL, NODES + 1, NULL, values, count));
    double sum = 0;
    for (int64_t entry = 0; entry < count; entry++)
        sum += values[entry];
    return sum;
}

static int64_t set_up_count(void)
{
    return sumac_context_counter(context, SUMAC_COUNTER_ALLOCATIONS) +
           sumac_context_counter(context, SUMAC_COUNTER_BUILDS);
}

int main(void)
{
    const int64_t divisions[] = {N, N, N};
    sumac_mesh *mesh;
    sumac_matrix *matrix;
    check(sumac_context_create(&context));
    check(sumac_mesh_create_box(context, SUMAC_CELL_TET4, divisions, &mesh));
    sumac_plan *plan = create_plan(mesh);
    check(sumac_plan_create_matrix(plan, &matrix));

    const int64_t before = set_up_count();
    int is_right = 1;
    for (int step = 1; step <= STEPS; step++) {
        const double t = (double)step / STEPS;
        move(plan, mesh, t);
        check(sumac_plan_assemble(plan, matrix, NULL));
        check(sumac_plan_wait(plan)); /* would name a cell that has turned inside out */
        const double volume = sum_entries(matrix);
        printf("t = %.1f: the volume is %.12f\n", t, volume);
        is_right &= fabs(volume - (1 + t)) < 1e-12;
    }
    printf("allocations and builds since planning: %d\n", (int)(set_up_count() - before));
    is_right &= set_up_count() == before;

    sumac_matrix_destroy(matrix);
    sumac_plan_destroy(plan);
    sumac_mesh_destroy(mesh);
    sumac_context_destroy(context);
    return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
