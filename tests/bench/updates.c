/* What changing a plan's data costs, as a ratio to assembling K with constant parameters.
 *
 *   updates [tet4|hex8|...] [DIVISIONS] [poisson|elasticity]
 *
 * Each figure is the least wall time of some repeats, up to the fence. */
#include "measure.h"

enum { REPEATS = 20 };

typedef enum change { NOTHING, PARAMETER, HOST_COORDINATES, DEVICE_COORDINATES } change;

typedef struct trial {
    const char *name;
    sumac_place place;
    change changes;
} trial;

static sumac_plan *make_plan(sumac_mesh *mesh, sumac_form *form, const char *parameter,
                             sumac_place place)
{
    sumac_problem *problem = NULL;
    sumac_options *options = NULL;
    sumac_plan *plan = NULL;
    must(sumac_problem_create(mesh, form, &problem));
    if (strcmp(parameter, "E") == 0)
        must(sumac_problem_set(problem, "nu", "0.3", NULL));
    must(place == SUMAC_UNIFORM ? sumac_problem_set(problem, parameter, "1", NULL)
                                : sumac_problem_declare(problem, parameter, place, NULL));
    must(sumac_options_create(context, &options));
    must(sumac_options_set(options, "numbering", "sumac"));
    must(sumac_plan_create(problem, options, &plan));
    sumac_options_destroy(options);
    sumac_problem_destroy(problem);
    return plan;
}

static double run(sumac_mesh *mesh, sumac_form *form, const char *parameter, const trial *own)
{
    const double one = 1, *const positions = sumac_mesh_coordinates(mesh);
    sumac_plan *const plan = make_plan(mesh, form, parameter, own->place);
    const int64_t shape[] = {sumac_mesh_node_count(mesh), 3};
    const int64_t counts[] = {1, shape[0], sumac_mesh_cell_count(mesh),
                              sumac_plan_point_count(plan)};
    sumac_matrix *matrix = NULL;
    sumac_array *coordinates = NULL, *values = NULL;
    must(sumac_plan_create_matrix(plan, &matrix));
    must(sumac_array_create(context, "x", SUMAC_FLOAT64, 2, shape, SUMAC_ROW_MAJOR, &coordinates));
    must(sumac_array_write(coordinates, positions, 3 * shape[0]));
    must(sumac_array_create(context, "values", SUMAC_FLOAT64, 1, &counts[own->place],
                            SUMAC_ROW_MAJOR, &values));
    must(sumac_array_fill(values, &one));

    double least = 0;
    for (int k = 0; k <= REPEATS; k++) {
        const double start = fenced_clock();
        if (k == 0 || own->changes == PARAMETER)
            must(own->place == SUMAC_UNIFORM
                     ? sumac_plan_set_parameter(plan, parameter, &one, 1, NULL)
                     : sumac_plan_set_parameter_array(plan, parameter, values, NULL));
        if (own->changes == HOST_COORDINATES)
            must(sumac_plan_set_coordinates(plan, positions, 3 * shape[0]));
        if (own->changes == DEVICE_COORDINATES)
            must(sumac_plan_set_coordinates_array(plan, coordinates));
        must(sumac_plan_assemble(plan, matrix, NULL));
        must(sumac_plan_wait(plan));
        const double seconds = fenced_clock() - start;
        least = k == 0 || seconds < least ? seconds : least;
    }
    sumac_array_destroy(values);
    sumac_array_destroy(coordinates);
    sumac_matrix_destroy(matrix);
    sumac_plan_destroy(plan);
    return least;
}

int main(int count, char **arguments)
{
    static const trial trials[] = {
        {"constant, unchanged", SUMAC_UNIFORM, NOTHING},
        {"new constant", SUMAC_UNIFORM, PARAMETER},
        {"by cell, unchanged", SUMAC_AT_CELLS, NOTHING},
        {"new values by cell", SUMAC_AT_CELLS, PARAMETER},
        {"new values by point", SUMAC_AT_POINTS, PARAMETER},
        {"new coordinates, device", SUMAC_UNIFORM, DEVICE_COORDINATES},
        {"new coordinates, host", SUMAC_UNIFORM, HOST_COORDINATES},
    };
    const char *const type_name = count > 1 ? arguments[1] : "tet4";
    const char *const form_name = count > 3 ? arguments[3] : "poisson";
    const int64_t side = count > 2 ? strtol(arguments[2], NULL, 10) : 48;
    const int64_t divisions[] = {side, side, side};
    sumac_cell_type type = SUMAC_CELL_TET4;
    while (sumac_cell_type_name(type) && strcmp(sumac_cell_type_name(type), type_name) != 0)
        type++;
    sumac_mesh *mesh = NULL;
    sumac_form *form = NULL;
    must(sumac_context_create(&context));
    must(sumac_mesh_create_box(context, type, divisions, &mesh));
    must(sumac_form_load(context, form_name, &form));
    double base = 0;
    for (size_t k = 0; k < sizeof trials / sizeof *trials; k++) {
        const double seconds =
            run(mesh, form, strcmp(form_name, "poisson") == 0 ? "k" : "E", &trials[k]);
        base = k == 0 ? seconds : base;
        printf("%-26s %9.3f ms %6.2f\n", trials[k].name, 1e3 * seconds, seconds / base);
    }
    printf("%s on %lld %s, on %s\n", form_name, (long long)sumac_mesh_cell_count(mesh), type_name,
           sumac_context_device_name(context));
    sumac_form_destroy(form);
    sumac_mesh_destroy(mesh);
    sumac_context_destroy(context);
    return EXIT_SUCCESS;
}
