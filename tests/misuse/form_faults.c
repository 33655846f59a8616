/* Fails each host allocation in turn, on the way from a form's text to the files of its system. */
#include "support/faults.h"
#include "support/tap.h"

#include <stdio.h>
#include <string.h>

enum { NODES = 4, CELLS = 2, MOST_POINTS = 64 };

static const char form_text[] = "field u : scalar\n"
                                "param k = 1, f = 0, h = 0, c = 1\n"
                                "residual (k + u) * dot(grad(u), grad(test(u))) - c * f * test(u)\n"
                                "residual boundary h * u * test(u)\n"
                                "output u\n";
static const double numbers[] = {1, 2, 3, 4};

static long make_problem(sumac_context *context, sumac_problem **problem)
{
    long failures = 0;
    sumac_mesh *mesh = NULL;
    sumac_form *form = NULL;
    PERSIST(sumac_mesh_create_box(context, SUMAC_CELL_TRI3, (int64_t[]){1, 1}, &mesh));
    PERSIST(sumac_form_parse(context, form_text, "heat", &form));
    PERSIST(sumac_problem_create(mesh, form, problem));
    PERSIST(sumac_problem_set_values(*problem, "k", SUMAC_AT_CELLS, numbers, CELLS, NULL));
    PERSIST(sumac_problem_declare(*problem, "f", SUMAC_AT_POINTS, NULL));
    PERSIST(sumac_problem_set(*problem, "h", "1 + y", "xmax"));
    PERSIST(sumac_problem_fix(*problem, "u", "y", "x<1e-9"));
    PERSIST(sumac_problem_fix_nodes(*problem, "u", (int64_t[]){0}, 1, numbers, 1));
    PERSIST(sumac_problem_set_state(*problem, "u", "x * y"));
    PERSIST(sumac_problem_set_state_values(*problem, "u", numbers, NODES));
    if (tap_is_full())
        PERSIST(sumac_problem_request_output(*problem, "u"));
    sumac_form_destroy(form);
    sumac_mesh_destroy(mesh);
    return failures;
}

static void digest_file(sumac_context *context, const char *name, uint64_t *digest)
{
    char text[4096];
    FILE *const file = fopen(tap_scratch_path(name), "rb");
    tap_require(file ? SUMAC_OK : SUMAC_ERROR_FILE, context);
    fault_digest(digest, text, fread(text, 1, sizeof text, file));
    (void)fclose(file);
    (void)remove(tap_scratch_path(name));
}

static long describe_and_estimate(sumac_context *context, uint64_t *digest)
{
    sumac_problem *problem = NULL;
    sumac_form *stock = NULL;
    const char *description = NULL;
    int64_t bytes[3] = {0};
    fault_start();
    long failures = make_problem(context, &problem);
    PERSIST(sumac_plan_estimate(problem, NULL, bytes, bytes + 1, bytes + 2));
    PERSIST(sumac_form_load(context, "elasticity", &stock));
    PERSIST(sumac_form_describe(stock, 2, &description));
    fault_digest(digest, bytes, sizeof bytes);
    fault_digest(digest, description, strlen(description));
    if (tap_is_full()) {
        PERSIST(sumac_form_describe_json(stock, 1, &description));
        fault_digest(digest, description, strlen(description));
        PERSIST(sumac_form_draw(stock, 1, "jacobian", &description));
        fault_digest(digest, description, strlen(description));
        PERSIST(sumac_problem_source(problem, NULL, &description));
        fault_digest(digest, description, strlen(description));
    }
    sumac_form_destroy(stock);
    sumac_problem_destroy(problem);
    return failures;
}

static long give_data(sumac_context *context, sumac_plan *plan, sumac_vector *state)
{
    long failures = 0;
    double weights[MOST_POINTS], positions[2 * MOST_POINTS];
    const int64_t points = sumac_plan_point_count(plan);
    sumac_array *on_device = NULL, *on_host = NULL, *moved = NULL;
    tap_require(points <= MOST_POINTS ? SUMAC_OK : SUMAC_ERROR_UNSUPPORTED, context);
    PERSIST(sumac_plan_set_coordinates(plan, (double[]){0, 0, 2, 0, 0, 1, 2, 1}, 2L * NODES));
    PERSIST(sumac_plan_points(plan, positions, 2 * points, weights, points));
    PERSIST(sumac_plan_set_parameter(plan, "f", weights, points, NULL));
    PERSIST(sumac_plan_set_parameter(plan, "c", numbers + 2, 1, NULL));
    PERSIST(sumac_plan_set_state(plan, "u", numbers, NODES));
    PERSIST(sumac_plan_set_prescribed(plan, "u", numbers, NODES));
    PERSIST(sumac_array_create(context, "weights", SUMAC_FLOAT64, 1, &points, SUMAC_ROW_MAJOR,
                               &on_device));
    PERSIST(sumac_plan_points_array(plan, NULL, on_device));
    PERSIST(sumac_plan_set_parameter_array(plan, "f", on_device, NULL));
    PERSIST(sumac_array_wrap_host(context, "k", SUMAC_FLOAT64, 1, (int64_t[]){CELLS},
                                  (int64_t[]){2}, weights, &on_host));
    PERSIST(sumac_plan_set_parameter_array(plan, "k", on_host, NULL));
    PERSIST(sumac_vector_write(state, (double[]){4, 3, 2, 1}, NODES));
    PERSIST(sumac_plan_set_state_array(plan, "u", sumac_vector_array(state)));
    PERSIST(sumac_plan_set_prescribed_array(plan, "u", sumac_vector_array(state)));
    PERSIST(sumac_plan_set_state_vector(plan, state));
    PERSIST(sumac_array_create(context, "x", SUMAC_FLOAT64, 2, (int64_t[]){NODES, 2},
                               SUMAC_COLUMN_MAJOR, &moved));
    PERSIST(sumac_array_write(moved, (double[]){0, 0, 3, 0, 0, 1, 3, 1}, 2L * NODES));
    PERSIST(sumac_plan_set_coordinates_array(plan, moved));
    sumac_array_destroy(moved);
    sumac_array_destroy(on_host);
    sumac_array_destroy(on_device);
    return failures;
}

static long write_files(sumac_context *context, const sumac_problem *problem,
                        const sumac_matrix *matrix, const sumac_vector *vector, uint64_t *digest)
{
    long failures = 0;
    sumac_output *output = NULL;
    double *values = NULL;
    int64_t count = 0;
    PERSIST(sumac_output_create(context, &output));
    PERSIST(sumac_output_add_matrix(output, tap_scratch_path("K.mtx"), matrix));
    PERSIST(sumac_output_add_vector(output, tap_scratch_path("F.mtx"), vector));
    PERSIST(sumac_output_add_unknowns(output, tap_scratch_path("unknowns.csv"), problem));
    PERSIST(sumac_output_commit(output));
    PERSIST(sumac_values_read(context, tap_scratch_path("F.mtx"), &values, &count));
    fault_digest(digest, values, (size_t)count * sizeof *values);
    digest_file(context, "K.mtx", digest);
    digest_file(context, "unknowns.csv", digest);
    sumac_free(values);
    sumac_output_destroy(output);
    return failures;
}

static const char *strategy;

static long assemble_and_write(sumac_context *context, uint64_t *digest)
{
    sumac_problem *problem = NULL;
    sumac_options *options = NULL;
    sumac_plan *plan = NULL;
    sumac_matrix *matrix = NULL;
    sumac_vector *vector = NULL;
    long failures = make_problem(context, &problem);
    fault_start();
    PERSIST(sumac_options_create(context, &options));
    PERSIST(sumac_options_set(options, "strategy", strategy));
    PERSIST(sumac_options_set(options, "numbering", "sumac"));
    PERSIST(sumac_plan_create(problem, options, &plan));
    PERSIST(sumac_plan_create_matrix(plan, &matrix));
    PERSIST(sumac_plan_create_vector(plan, &vector));
    failures += give_data(context, plan, vector);
    PERSIST(sumac_plan_assemble(plan, matrix, vector));
    PERSIST(sumac_plan_wait(plan));
    failures += write_files(context, problem, matrix, vector, digest);
    sumac_vector_destroy(vector);
    sumac_matrix_destroy(matrix);
    sumac_plan_destroy(plan);
    sumac_options_destroy(options);
    sumac_problem_destroy(problem);
    return failures;
}

static long write_and_read_mesh(sumac_context *context, uint64_t *digest)
{
    long failures = 0;
    sumac_mesh *coarse = NULL, *fine = NULL, *read = NULL;
    double area = 0;
    fault_start();
    PERSIST(sumac_mesh_create_box(context, SUMAC_CELL_TRI6, (int64_t[]){1, 1}, &coarse));
    PERSIST(sumac_mesh_write(coarse, tap_scratch_path("coarse.msh"), SUMAC_ENCODING_TEXT));
    PERSIST(sumac_mesh_read(context, tap_scratch_path("coarse.msh"), &read));
    PERSIST(sumac_mesh_refine(read, 1, &fine));
    PERSIST(sumac_mesh_measure(fine, &area));
    PERSIST(sumac_mesh_write(fine, tap_scratch_path("fine.msh"), SUMAC_ENCODING_BINARY));
    fault_digest(digest, &area, sizeof area);
    digest_file(context, "fine.msh", digest);
    sumac_mesh_destroy(read);
    sumac_mesh_destroy(fine);
    sumac_mesh_destroy(coarse);
    return failures;
}

int main(void)
{
    static const char *const strategies[] = {"tiled", "rank", "globalnz"};
    fault_sweep("mesh files", write_and_read_mesh, 1);
    fault_sweep("forms, problems and estimates", describe_and_estimate, 7);
    for (size_t k = 0; k < sizeof strategies / sizeof *strategies && tap_is_full(); k++) {
        strategy = strategies[k];
        fault_sweep(strategy, assemble_and_write, 1);
    }
    return tap_done();
}
