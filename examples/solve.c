/* From a mesh to an answer: a cube of rubber is held at one end, and pulled at the other.
 *
 * The model finds that the form is nonlinear, and picks a solver for Newton's steps. Without
 * Poisson's effect a stretch s takes the stress (s - 1 / s) E / 2, so this load doubles the length.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sumac.h>

static sumac_context *context;

static void check(sumac_status status)
{
    if (status != SUMAC_OK) {
        (void)fprintf(stderr, "%s\n", sumac_context_message(context));
        exit(EXIT_FAILURE);
    }
}

int main(void)
{
    sumac_mesh *mesh;
    sumac_form *form;
    sumac_problem *problem;
    sumac_options *options;
    sumac_model *model;
    sumac_results *results;
    double stress = 0;
    check(sumac_context_create(&context));
    check(sumac_mesh_create_box(context, SUMAC_CELL_TET4, (int64_t[]){4, 4, 4}, &mesh));
    check(sumac_form_load(context, "neohookean", &form));
    check(sumac_problem_create(mesh, form, &problem));
    check(sumac_problem_set(problem, "E", "4", NULL));
    check(sumac_problem_set(problem, "nu", "0", NULL));
    check(sumac_problem_fix(problem, "u", "0", "xmin"));
    check(sumac_problem_set(problem, "traction", "[3, 0, 0]", "xmax"));

    /* Solvers are faster in Sumac's own order of the nodes. What is read back keeps the mesh's. */
    check(sumac_options_create(context, &options));
    check(sumac_options_set(options, "numbering", "sumac"));
    check(sumac_model_create_for_problem(problem, options, &model));
    check(sumac_model_solve(model));
    printf("%d iterations of Newton's, each solved by %s\n",
           (int)sumac_model_iterations(model, SUMAC_STAGE_NEWTON),
           sumac_solver_description(sumac_model_solver(model)));

    const double tip[] = {1, 0.5, 0.5};
    double u[3];
    check(sumac_results_create(problem, sumac_model_plan(model), &results));
    check(sumac_results_update(results, sumac_model_state(model)));
    check(sumac_results_probe(results, tip, "u", u, 3));
    check(sumac_results_probe(results, tip, "von_mises", &stress, 1));
    printf("the end moves by %.6f, and its stress is %.6f\n", u[0], stress);

    sumac_results_destroy(results);
    sumac_model_destroy(model);
    sumac_options_destroy(options);
    sumac_problem_destroy(problem);
    sumac_form_destroy(form);
    sumac_mesh_destroy(mesh);
    sumac_context_destroy(context);
    return fabs(u[0] - 1) < 1e-6 && fabs(stress - 3) < 1e-6 ? EXIT_SUCCESS : EXIT_FAILURE;
}
