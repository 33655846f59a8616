/* Seeded random forms, assembled on the device, against the plain interpreter in a plain loop. The
 * cells are linear triangles, and the rules are those of degree 2. */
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

/* A quadrature point, as the cells on its sides see it. */
typedef struct sample {
    int side_count;
    const int64_t *nodes[2];
    double shapes[2][3][4]; /* by side, node and slot */
    tree_point point;       /* but for the test and trial functions */
    double weight;
} sample;

/* Adds the cell as a side of the sample, whose position is known. Gives the cell's area. */
static double add_side(sample *at, const int64_t *nodes, const double *state)
{
    const double *const x[3] = {coordinates[nodes[0]], coordinates[nodes[1]],
                                coordinates[nodes[2]]};
    const double twice_area =
        (x[1][0] - x[0][0]) * (x[2][1] - x[0][1]) - (x[2][0] - x[0][0]) * (x[1][1] - x[0][1]);
    const double *const position = at->point.position;
    tree_side *const side = &at->point.sides[at->side_count];
    *side = (tree_side){.k = 0.7, .b = {0.3, -1.2}};
    for (int a = 0; a < 3; a++) {
        const double *const next = x[(a + 1) % 3], *const last = x[(a + 2) % 3];
        double *const shape = at->shapes[at->side_count][a];
        shape[1] = (next[1] - last[1]) / twice_area;
        shape[2] = (last[0] - next[0]) / twice_area;
        shape[0] = shape[1] * (position[0] - next[0]) + shape[2] * (position[1] - next[1]);
        side->diameter = fmax(side->diameter, hypot(next[0] - last[0], next[1] - last[1]));
        for (int c = 0; c < 3; c++)
            for (int slot = 0; slot < 3; slot++)
                side->field[0][c][slot] += shape[slot] * state[unknown_of(nodes[a], c)];
    }
    at->nodes[at->side_count++] = nodes;
    return fabs(twice_area) / 2;
}

/* The functions are counted by component, side and node. */
static void add_sample(const random_form *form, const sample *at, dense_system *system)
{
    const int each = 3 * at->side_count, count = (form->choices.has_p ? 3 : 2) * each;
    for (int i = 0; i < count; i++) {
        const int test_side = i % each / 3;
        const int64_t row = unknown_of(at->nodes[test_side][i % 3], i / each);
        double residual = 0, slope = 0;
        for (int j = 0; j < count; j++) {
            const int trial_side = j % each / 3;
            const int64_t column = unknown_of(at->nodes[trial_side][j % 3], j / each);
            tree_point varied = at->point;
            memcpy(varied.sides[test_side].test[i / each], at->shapes[test_side][i % 3],
                   sizeof **at->shapes);
            memcpy(varied.sides[trial_side].trial[j / each], at->shapes[trial_side][j % 3],
                   sizeof **at->shapes);
            interpret_form(form, &varied, &residual, &slope);
            system->matrix[row * MAX_UNKNOWNS + column] += at->weight * slope;
        }
        system->vector[row] -= at->weight * residual;
    }
}

static void add_cell_point(const random_form *form, int cell, int q, const double *state,
                           dense_system *system)
{
    sample at = {.point.weights = {1}};
    for (int a = 0; a < 3; a++)
        for (int axis = 0; axis < 2; axis++)
            at.point.position[axis] += (a == q ? 4 : 1) * coordinates[cells[cell][a]][axis] / 6;
    at.weight = add_side(&at, cells[cell], state) / 3;
    add_sample(form, &at, system);
}

/* The cell across the edge that is opposite a vertex, or -1. */
static int neighbour_of(int cell, int vertex)
{
    for (int other = 0; other < CELLS; other++) {
        int shared = 0;
        for (int a = 0; a < 3; a++)
            shared += cells[other][a] == cells[cell][(vertex + 1) % 3] ||
                      cells[other][a] == cells[cell][(vertex + 2) % 3];
        if (other != cell && shared == 2)
            return other;
    }
    return -1;
}

/* The plus side of an interior edge is its earlier cell. */
static void add_edge(const random_form *form, int cell, int vertex, const double *state,
                     dense_system *system)
{
    const int other = neighbour_of(cell, vertex);
    if (form->choices.domain == ON_BOUNDARY ? other >= 0 : other < cell)
        return;
    const double *const from = coordinates[cells[cell][(vertex + 1) % 3]];
    const double *const to = coordinates[cells[cell][(vertex + 2) % 3]];
    for (int sign = -1; sign <= 1; sign += 2) {
        sample at = {.point.weights = {1}, .weight = hypot(to[0] - from[0], to[1] - from[1]) / 2};
        for (int axis = 0; axis < 2; axis++)
            at.point.position[axis] =
                from[axis] + (1 + sign / sqrt(3)) / 2 * (to[axis] - from[axis]);
        add_side(&at, cells[cell], state);
        if (other >= 0)
            add_side(&at, cells[other], state);
        const double *const inward = &at.shapes[0][vertex][1];
        for (int axis = 0; axis < 2; axis++)
            at.point.normal[axis] = -inward[axis] / hypot(inward[0], inward[1]);
        add_sample(form, &at, system);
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

static void test_form(sumac_mesh *mesh, tree_domain domain, int number)
{
    static const char *const domains[] = {"cells", "boundary", "interior facets"};
    static random_form form;
    uint64_t seed = (uint64_t)(number + 1) * 0x9e3779b97f4a7c15U;
    const tree_choices choices = {.dimension = 2,
                                  .domain = domain,
                                  .has_p = number % 2 == 0,
                                  .is_energy = number % 4 >= 2,
                                  .depth = 3};
    grow_form(&seed, choices, &form);
    double state[MAX_UNKNOWNS];
    for (int i = 0; i < MAX_UNKNOWNS; i++)
        state[i] = random_number(&seed) / 2;
    dense_system expected = {0};
    for (int point = 0; point < 3 * CELLS; point++)
        (domain == ON_CELLS ? add_cell_point : add_edge)(&form, point / 3, point % 3, state,
                                                         &expected);
    const dense_system found = assemble_on_device(mesh, &form, state);
    const double of_matrix =
        relative_error(found.matrix, expected.matrix, SMC_LENGTH(found.matrix));
    const double of_vector = relative_error(found.vector, expected.vector, MAX_UNKNOWNS);
    tap_ok(of_matrix < 1e-12 && of_vector < 1e-12,
           "random %s %d, of %s, over the %s, assembles as the loop does",
           choices.is_energy ? "energy" : "residual", number,
           choices.has_p ? "two fields" : "one field", domains[domain]);
    tap_note("%d nodes; errors of %.2g in K and %.2g in F", form.node_count, of_matrix, of_vector);
}

int main(void)
{
    sumac_mesh *mesh = NULL;
    require(sumac_mesh_create(test_context(), 2, NODES, *coordinates, SUMAC_CELL_TRI3, CELLS,
                              *cells, &mesh));
    for (int number = 0; number < (tap_is_full() ? 8 : 1); number++)
        test_form(mesh, ON_CELLS, number);
    for (int number = 0; tap_is_full() && number < 4; number++) {
        test_form(mesh, ON_BOUNDARY, number);
        test_form(mesh, ON_INTERIOR, number);
    }
    sumac_mesh_destroy(mesh);
    return finish();
}
