#include "multigrid/fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

sumac_context *shared_context;

typedef struct setting {
    char name[32], value[96];
} setting;

static bool read_setting(const char **words, setting *next)
{
    int length = 0;
    if (!*words || sscanf(*words, " %31[^=]=%95s%n", next->name, next->value, &length) != 2)
        return false;
    *words += length;
    return true;
}

static void *allocate(int64_t count, size_t size)
{
    void *const memory = calloc((size_t)count, size);
    if (!memory)
        abort();
    return memory;
}

sumac_options *options_of(const char *words)
{
    sumac_options *options = NULL;
    MUST(sumac_options_create(shared_context, &options));
    for (setting next; read_setting(&words, &next);)
        MUST(sumac_options_set(options, next.name, next.value));
    return options;
}

/* A stretched box has no named groups. */
static sumac_mesh *make_mesh(const recipe *made_of)
{
    sumac_mesh *box = NULL, *stretched = NULL;
    MUST(sumac_mesh_create_box(shared_context, made_of->type, made_of->divisions, &box));
    if (made_of->length == 0)
        return box;
    const int64_t nodes = sumac_mesh_node_count(box), cells = sumac_mesh_cell_count(box);
    double *const places = allocate(3 * nodes, sizeof *places);
    int64_t *const cell_nodes =
        allocate(cells * sumac_cell_type_node_count(made_of->type), sizeof *cell_nodes);
    for (int64_t k = 0; k < 3 * nodes; k++)
        places[k] = sumac_mesh_coordinates(box)[k] * (k % 3 == 0 ? made_of->length : 1);
    MUST(sumac_mesh_copy_cells(box, made_of->type, cells, NULL, cell_nodes));
    MUST(sumac_mesh_create(shared_context, 3, nodes, places, made_of->type, cells, cell_nodes,
                           &stretched));
    free(places);
    free(cell_nodes);
    sumac_mesh_destroy(box);
    return stretched;
}

static linear_system system_of_plan(sumac_plan *plan)
{
    linear_system system = {.plan = plan};
    MUST(sumac_plan_create_matrix(plan, &system.matrix));
    MUST(sumac_plan_create_vector(plan, &system.b));
    MUST(sumac_plan_create_vector(plan, &system.x));
    MUST(sumac_operator_create_for_matrix(system.matrix, plan, &system.op));
    MUST(sumac_vector_randomize(system.b, 1, -1, 1));
    return system;
}

linear_system system_create(const recipe *made_of)
{
    sumac_mesh *const mesh = make_mesh(made_of);
    sumac_options *const options = options_of(made_of->options);
    sumac_form *form = NULL;
    sumac_problem *problem = NULL;
    sumac_plan *plan = NULL;
    const char *settings = made_of->settings;
    MUST(sumac_form_load(shared_context, made_of->form, &form));
    MUST(sumac_problem_create_with(mesh, form, made_of->order > 0 ? made_of->order : -1, 0,
                                   &problem));
    for (setting next; read_setting(&settings, &next);)
        MUST(sumac_problem_set(problem, next.name, next.value, NULL));
    if (made_of->held)
        MUST(sumac_problem_fix(problem, "u", "0", made_of->held));
    if (made_of->is_periodic)
        MUST(sumac_problem_set_periodic(problem, "u", "ymax", "ymin", NULL, NULL));
    MUST(sumac_plan_create(problem, options, &plan));
    const linear_system system = system_of_plan(plan);
    MUST(sumac_plan_assemble(plan, system.matrix, NULL));
    MUST(sumac_plan_wait(plan));
    sumac_problem_destroy(problem);
    sumac_form_destroy(form);
    sumac_options_destroy(options);
    sumac_mesh_destroy(mesh);
    return system;
}

linear_system system_of_stencil(int64_t side, const double stencil[5])
{
    static const int steps[5][2] = {{0, -1}, {-1, 0}, {0, 0}, {1, 0}, {0, 1}};
    const int64_t size = side * side;
    int64_t *const rows = allocate(5 * size, sizeof *rows);
    int64_t *const columns = allocate(5 * size, sizeof *columns);
    double *const values = allocate(5 * size, sizeof *values);
    int64_t count = 0;
    for (int64_t row = 0; row < size; row++)
        for (size_t k = 0; k < 5; k++) {
            const int64_t x = row % side + steps[k][0], y = row / side + steps[k][1];
            if (x < 0 || x >= side || y < 0 || y >= side)
                continue;
            rows[count] = row;
            columns[count] = y * side + x;
            values[count++] = stencil[k];
        }
    sumac_connectivity *connectivity = NULL;
    sumac_plan *plan = NULL;
    MUST(sumac_connectivity_create(shared_context, size, size, 1, &connectivity));
    MUST(sumac_connectivity_add_triplets(connectivity, count, rows, columns));
    MUST(sumac_plan_create_sum(connectivity, NULL, &plan));
    const linear_system system = system_of_plan(plan);
    MUST(sumac_plan_sum_matrix(plan, values, count, SUMAC_REPLACE, system.matrix));
    sumac_connectivity_destroy(connectivity);
    free(values);
    free(columns);
    free(rows);
    return system;
}

void system_destroy(linear_system *system)
{
    sumac_operator_destroy(system->op);
    sumac_vector_destroy(system->b);
    sumac_vector_destroy(system->x);
    sumac_matrix_destroy(system->matrix);
    sumac_plan_destroy(system->plan);
}

sumac_solver *solver_of(const linear_system *system, const char *options)
{
    sumac_solver *solver = NULL;
    sumac_options *const chosen = options_of(options);
    MUST(sumac_solver_create(system->op, chosen, &solver));
    sumac_options_destroy(chosen);
    return solver;
}

int64_t solve_with(const linear_system *system, sumac_solver *solver)
{
    MUST(sumac_vector_fill(system->x, 0));
    MUST(sumac_solver_solve(solver, system->b, system->x));
    return sumac_solver_iterations(solver);
}

int64_t solve_once(const linear_system *system, const char *options)
{
    sumac_solver *const solver = solver_of(system, options);
    const int64_t iterations = solve_with(system, solver);
    sumac_solver_destroy(solver);
    return iterations;
}

uint64_t checksum_of(const sumac_vector *vector)
{
    uint64_t checksum = 0;
    MUST(sumac_vector_checksum(vector, &checksum));
    return checksum;
}
