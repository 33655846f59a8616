#include "multigrid/fixture.h"

#include <stdlib.h>

/* A stretched box has no named groups. */
static sumac_mesh *make_mesh(const recipe *made_of)
{
    sumac_mesh *box = NULL, *stretched = NULL;
    MUST(sumac_mesh_create_box(sample_context, made_of->type, made_of->divisions, &box));
    if (made_of->length == 0)
        return box;
    const int64_t nodes = sumac_mesh_node_count(box), cells = sumac_mesh_cell_count(box);
    double *const places = sample_allocate(3 * nodes, sizeof *places);
    int64_t *const cell_nodes =
        sample_allocate(cells * sumac_cell_type_node_count(made_of->type), sizeof *cell_nodes);
    for (int64_t k = 0; k < 3 * nodes; k++)
        places[k] = sumac_mesh_coordinates(box)[k] * (k % 3 == 0 ? made_of->length : 1);
    MUST(sumac_mesh_copy_cells(box, made_of->type, cells, NULL, cell_nodes));
    MUST(sumac_mesh_create(sample_context, 3, nodes, places, made_of->type, cells, cell_nodes,
                           &stretched));
    free(places);
    free(cell_nodes);
    sumac_mesh_destroy(box);
    return stretched;
}

sample system_create(const recipe *made_of)
{
    sumac_mesh *const mesh = make_mesh(made_of);
    sumac_options *const options = sample_options(made_of->options);
    sumac_form *form = NULL;
    sumac_problem *problem = NULL;
    sumac_plan *plan = NULL;
    MUST(sumac_form_load(sample_context, made_of->form, &form));
    MUST(sumac_problem_create_with(mesh, form, made_of->order > 0 ? made_of->order : -1, 0,
                                   &problem));
    sample_set(problem, made_of->settings);
    if (made_of->held)
        MUST(sumac_problem_fix(problem, "u", "0", made_of->held));
    if (made_of->is_periodic)
        MUST(sumac_problem_set_periodic(problem, "u", "ymax", "ymin", NULL, NULL));
    MUST(sumac_plan_create(problem, options, &plan));
    const sample system = sample_of_plan(plan);
    MUST(sumac_vector_randomize(system.b, 1, -1, 1));
    MUST(sumac_plan_assemble(plan, system.matrix, NULL));
    MUST(sumac_plan_wait(plan));
    sumac_problem_destroy(problem);
    sumac_form_destroy(form);
    sumac_options_destroy(options);
    sumac_mesh_destroy(mesh);
    return system;
}

int64_t solve_with(const sample *system, sumac_solver *solver)
{
    MUST(sample_solve(system, solver));
    return sumac_solver_iterations(solver);
}

uint64_t checksum_of(const sumac_vector *vector)
{
    uint64_t checksum = 0;
    MUST(sumac_vector_checksum(vector, &checksum));
    return checksum;
}
