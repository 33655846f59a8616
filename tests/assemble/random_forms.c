/* Seeded random forms, assembled on the device, against the plain interpreter in a plain loop. The
 * cells are linear triangles, and the rule is that of degree 2. */
#include "fixture.h"

#include "form/tree.h"

#include <math.h>
#include <string.h>

enum { NODES = 6, CELLS = 5, MAX_UNKNOWNS = 3 * NODES };

static const double coordinates[NODES][2] = {{0, 0},     {1.1, 0.1},  {1.3, 0.9},
                                             {0.4, 1.4}, {-0.3, 0.8}, {0.5, 0.55}};
static const int64_t cells[CELLS][3] = {{5, 0, 1}, {1, 2, 5}, {3, 5, 2}, {3, 4, 5}, {0, 5, 4}};

typedef struct dense_system {
    double matrix[MAX_UNKNOWNS * MAX_UNKNOWNS], vector[MAX_UNKNOWNS];
} dense_system;

static int64_t unknown_of(int64_t node, int component)
{
    return component < 2 ? 2 * node + component : 2 * NODES + node;
}

/* Fills the point but for its test and trial functions, and the shape functions' slots. Gives the
 * weight. */
static double find_point(const int64_t *nodes, int q, const double *state, tree_point *point,
                         double shapes[3][4])
{
    const double *const x[3] = {coordinates[nodes[0]], coordinates[nodes[1]],
                                coordinates[nodes[2]]};
    const double twice_area =
        (x[1][0] - x[0][0]) * (x[2][1] - x[0][1]) - (x[2][0] - x[0][0]) * (x[1][1] - x[0][1]);
    *point = (tree_point){.sides[0] = {.k = 0.7, .b = {0.3, -1.2}}, .weights = {1}};
    tree_side *const side = point->sides;
    for (int a = 0; a < 3; a++) {
        const double *const next = x[(a + 1) % 3], *const last = x[(a + 2) % 3];
        shapes[a][0] = a == q ? 2.0 / 3 : 1.0 / 6;
        shapes[a][1] = (next[1] - last[1]) / twice_area;
        shapes[a][2] = (last[0] - next[0]) / twice_area;
        side->diameter = fmax(side->diameter, hypot(next[0] - last[0], next[1] - last[1]));
        for (int axis = 0; axis < 2; axis++)
            point->position[axis] += shapes[a][0] * x[a][axis];
        for (int c = 0; c < 3; c++)
            for (int slot = 0; slot < 3; slot++)
                side->field[0][c][slot] += shapes[a][slot] * state[unknown_of(nodes[a], c)];
    }
    return fabs(twice_area) / 6;
}

static void add_point(const random_form *form, const int64_t *nodes, int q, const double *state,
                      dense_system *system)
{
    const int count = form->choices.has_p ? 9 : 6;
    tree_point point;
    double shapes[3][4] = {{0}};
    const double weight = find_point(nodes, q, state, &point, shapes);
    for (int i = 0; i < count; i++) {
        const int64_t row = unknown_of(nodes[i % 3], i / 3);
        double residual = 0, slope = 0;
        for (int j = 0; j < count; j++) {
            tree_point varied = point;
            memcpy(varied.sides[0].test[i / 3], shapes[i % 3], sizeof *shapes);
            memcpy(varied.sides[0].trial[j / 3], shapes[j % 3], sizeof *shapes);
            interpret_form(form, &varied, &residual, &slope);
            system->matrix[row * MAX_UNKNOWNS + unknown_of(nodes[j % 3], j / 3)] += weight * slope;
        }
        system->vector[row] -= weight * residual;
    }
}

static dense_system assemble_on_device(sumac_mesh *mesh, const random_form *form,
                                       const double *state)
{
    smc_text text = {0};
    smc_text_add(&text, "field u : vector\n%sparam k : scalar, b : vector\n",
                 form->choices.has_p ? "field p : scalar\n" : "");
    write_form(form, "degree 2", &text);
    sumac_problem *const problem =
        make_problem(mesh, smc_text_string(&text), "k=0.7; b=[0.3, -1.2]");
    require(sumac_problem_set_state_values(problem, "u", state, unknown_of(0, 2)));
    if (form->choices.has_p)
        require(sumac_problem_set_state_values(problem, "p", state + unknown_of(0, 2), NODES));
    host_system sparse = assemble_problem(problem, "");
    dense_system dense = {0};
    for (size_t i = 0; i < sparse.rows; i++) {
        dense.vector[i] = sparse.vector[i];
        for (size_t j = 0; j < sparse.rows; j++)
            dense.matrix[i * MAX_UNKNOWNS + j] = entry_of(&sparse, i, j);
    }
    release_system(&sparse);
    sumac_problem_destroy(problem);
    smc_text_release(&text);
    return dense;
}

static void test_form(sumac_mesh *mesh, int number)
{
    static random_form form;
    uint64_t seed = (uint64_t)(number + 1) * 0x9e3779b97f4a7c15U;
    const tree_choices choices = {
        .dimension = 2, .has_p = number % 2 == 0, .is_energy = number % 4 >= 2, .depth = 3};
    grow_form(&seed, choices, &form);
    double state[MAX_UNKNOWNS];
    for (int i = 0; i < MAX_UNKNOWNS; i++)
        state[i] = random_number(&seed) / 2;
    dense_system expected = {0};
    for (int point = 0; point < 3 * CELLS; point++)
        add_point(&form, cells[point / 3], point % 3, state, &expected);
    const dense_system found = assemble_on_device(mesh, &form, state);
    const double of_matrix =
        relative_error(found.matrix, expected.matrix, SMC_LENGTH(found.matrix));
    const double of_vector = relative_error(found.vector, expected.vector, MAX_UNKNOWNS);
    tap_ok(of_matrix < 1e-12 && of_vector < 1e-12,
           "random %s %d, of %s, assembles as the loop does",
           choices.is_energy ? "energy" : "residual", number,
           choices.has_p ? "two fields" : "one field");
    tap_note("%d nodes; errors of %.2g in K and %.2g in F", form.node_count, of_matrix, of_vector);
}

int main(void)
{
    sumac_mesh *mesh = NULL;
    require(sumac_mesh_create(test_context(), 2, NODES, *coordinates, SUMAC_CELL_TRI3, CELLS,
                              *cells, &mesh));
    for (int number = 0; number < (tap_is_full() ? 8 : 1); number++)
        test_form(mesh, number);
    sumac_mesh_destroy(mesh);
    return finish();
}
