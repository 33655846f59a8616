/* The third way in: the program computes its element matrices, and Sumac sums them.
 *
 * A chain of springs hangs from a wall. The wall has the index -1, so its terms are skipped. One
 * plan sums the springs, and then adds them once more, as if each had a twin. */
#include <stdio.h>
#include <stdlib.h>
#include <sumac.h>

enum { SPRINGS = 100, ENTRIES = 3 * SPRINGS - 2 };

static sumac_context *context;

static void check(sumac_status status)
{
    if (status != SUMAC_OK) {
        (void)fprintf(stderr, "%s\n", sumac_context_message(context));
        exit(EXIT_FAILURE);
    }
}

static double stiffness(int64_t spring)
{
    return spring < SPRINGS ? (double)spring + 1 : 0;
}

/* Spring s joins the unknowns s - 1 and s. */
static sumac_plan *create_plan(void)
{
    int64_t ends[SPRINGS][2];
    for (int s = 0; s < SPRINGS; s++) {
        ends[s][0] = s - 1;
        ends[s][1] = s;
    }
    sumac_connectivity *connectivity;
    sumac_plan *plan;
    check(sumac_connectivity_create(context, SPRINGS, SPRINGS, 1, &connectivity));
    check(sumac_connectivity_add_cells(connectivity, SPRINGS, 2, ends[0], 2, NULL));
    check(sumac_plan_create_sum(connectivity, NULL, &plan));
    sumac_connectivity_destroy(connectivity);
    return plan;
}

static int has_springs(const sumac_matrix *matrix, double copies)
{
    int64_t starts[SPRINGS + 1], columns[ENTRIES];
    double values[ENTRIES];
    check(sumac_matrix_copy_csr(matrix, starts, SPRINGS + 1, columns, values, ENTRIES));
    printf("the first row is %g, %g\n", values[0], values[1]);
    int is_right = 1;
    for (int64_t row = 0; row < SPRINGS; row++) {
        const double expected[] = {-stiffness(row), stiffness(row) + stiffness(row + 1),
                                   -stiffness(row + 1)};
        for (int64_t entry = starts[row]; entry < starts[row + 1]; entry++)
            is_right &= values[entry] == copies * expected[columns[entry] - row + 1];
    }
    return is_right;
}

int main(void)
{
    check(sumac_context_create(&context));
    sumac_plan *plan = create_plan();
    sumac_matrix *matrix;
    check(sumac_plan_create_matrix(plan, &matrix));

    /* sumac_plan_sum_matrix_array() would take these from device memory. */
    double elements[SPRINGS][4];
    for (int s = 0; s < SPRINGS; s++) {
        elements[s][0] = elements[s][3] = stiffness(s);
        elements[s][1] = elements[s][2] = -stiffness(s);
    }
    check(sumac_plan_sum_matrix(plan, elements[0], 4 * SPRINGS, SUMAC_REPLACE, matrix));
    int is_right = has_springs(matrix, 1);
    check(sumac_plan_sum_matrix(plan, elements[0], 4 * SPRINGS, SUMAC_ADD, matrix));
    is_right &= has_springs(matrix, 2);

    sumac_matrix_destroy(matrix);
    sumac_plan_destroy(plan);
    sumac_context_destroy(context);
    return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
