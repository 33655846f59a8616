/* Times a solve with the default solver, from the mesh in memory to the solution on the host, and
 * prints one JSON object.
 *
 *   solve RUNS grid hex8|tet4 N [OPTION=VALUE]...
 *   solve RUNS poisson|elasticity MESH REFINEMENTS [OPTION=VALUE]...
 *
 * A grid is a cube of N by N by N cells for Poisson's equation, held all round, with a random
 * right-hand side. A mesh is held on its group `fixed`, and has a flux or a traction on `load`.
 * As in `sumac solve`, the numbering is Sumac's and the coordinates are fixed.
 *
 * The figures are those of the fastest run. Each has a new context and a new mesh, and so loads its
 * kernels from the driver's cache, in the time called `build`; only the total includes that.
 * If TIMERS is set, each run's profile goes to standard error. */
#include "measure.h"

#include <inttypes.h>
#include <math.h>

typedef struct request {
    const char *physics, *source;
    int64_t size; /* N, or the refinements */
    bool is_grid;
    int option_count;
    char **options;
} request;

typedef struct figures {
    char device[128], solver[128];
    int64_t unknowns, iterations, peak_bytes;
    int64_t crossed_bytes; /* either way, from the end of the first iteration on */
    double total, build, assembly, set_up, iterating;
    double residual, work, norm, largest;
    uint64_t checksum;
} figures;

static sumac_mesh *make_mesh(const request *asked)
{
    sumac_mesh *mesh = NULL, *fine = NULL;
    if (asked->is_grid) {
        const sumac_cell_type type =
            strcmp(asked->source, "hex8") == 0 ? SUMAC_CELL_HEX8 : SUMAC_CELL_TET4;
        must(sumac_mesh_create_box(context, type,
                                   (int64_t[]){asked->size, asked->size, asked->size}, &mesh));
        return mesh;
    }
    must(sumac_mesh_read(context, asked->source, &mesh));
    if (asked->size == 0)
        return mesh;
    must(sumac_mesh_refine(mesh, (int32_t)asked->size, &fine));
    sumac_mesh_destroy(mesh);
    return fine;
}

static sumac_plan *make_plan(const request *asked, sumac_mesh *mesh, const sumac_options *options)
{
    sumac_form *form = NULL;
    sumac_problem *problem = NULL;
    sumac_plan *plan = NULL;
    must(sumac_form_load(context, asked->is_grid ? "poisson" : asked->physics, &form));
    must(sumac_problem_create(mesh, form, &problem));
    must(sumac_problem_fix(problem, "u", "0", asked->is_grid ? "boundary" : "fixed"));
    if (strcmp(asked->physics, "poisson") == 0)
        must(sumac_problem_set(problem, "flux", "1", "load"));
    if (strcmp(asked->physics, "elasticity") == 0) {
        must(sumac_problem_set(problem, "E", "1", NULL));
        must(sumac_problem_set(problem, "nu", "0.3", NULL));
        must(sumac_problem_set(problem, "traction", "[1, 0, -1]", "load"));
    }
    must(sumac_plan_create(problem, options, &plan));
    sumac_problem_destroy(problem);
    sumac_form_destroy(form);
    return plan;
}

static int64_t crossed_bytes(void)
{
    return sumac_context_counter(context, SUMAC_COUNTER_BYTES_TO_HOST) +
           sumac_context_counter(context, SUMAC_COUNTER_BYTES_TO_DEVICE);
}

static sumac_status note_first_iteration(void *bytes, sumac_stage stage, int64_t iteration,
                                         double value)
{
    (void)stage;
    (void)value;
    if (iteration == 1)
        *(int64_t *)bytes = crossed_bytes();
    return SUMAC_OK;
}

static double clock_without_builds(void)
{
    return fenced_clock() - sumac_context_seconds(context, "build");
}

/* A second solve finds everything set up, and so times the iterations alone. */
static double time_iterations(sumac_solver *solver, const sumac_vector *b, sumac_vector *x)
{
    must(sumac_vector_fill(x, 0));
    const double start = clock_without_builds();
    must(sumac_solver_solve(solver, b, x));
    return clock_without_builds() - start;
}

static void describe(const sumac_solver *solver, const sumac_vector *b, const sumac_vector *x,
                     figures *made)
{
    (void)snprintf(made->device, sizeof made->device, "%s", sumac_context_device_name(context));
    (void)snprintf(made->solver, sizeof made->solver, "%s", sumac_solver_description(solver));
    made->iterations = sumac_solver_iterations(solver);
    made->residual = sumac_solver_residual(solver);
    made->peak_bytes = sumac_context_peak_bytes(context);
    must(sumac_vector_dot(b, x, &made->work, 1));
    must(sumac_vector_norm(x, SUMAC_NORM_2, &made->norm, 1));
    must(sumac_vector_norm(x, SUMAC_NORM_MAX, &made->largest, 1));
    must(sumac_vector_checksum(x, &made->checksum));
}

static figures run(const request *asked)
{
    figures made = {0};
    sumac_matrix *matrix = NULL;
    sumac_vector *b = NULL, *x = NULL;
    sumac_operator *op = NULL;
    sumac_solver *solver = NULL;
    int64_t bytes_before = 0;
    must(sumac_context_create(&context));
    must(sumac_context_open_device(context, NULL));
    sumac_options *options = NULL;
    must(sumac_options_create(context, &options));
    must(sumac_options_set(options, "numbering", "sumac"));
    must(sumac_options_set(options, "coordinates", "fixed"));
    set_options(options, asked->option_count, asked->options);
    sumac_mesh *const mesh = make_mesh(asked);

    const double start = clock_without_builds();
    sumac_plan *const plan = make_plan(asked, mesh, options);
    must(sumac_plan_create_matrix(plan, &matrix));
    must(sumac_plan_create_vector(plan, &b));
    must(sumac_plan_create_vector(plan, &x));
    must(sumac_plan_assemble(plan, matrix, b));
    must(sumac_plan_wait(plan));
    if (asked->is_grid)
        must(sumac_vector_randomize(b, 1, -1, 1));
    made.assembly = clock_without_builds() - start;
    must(sumac_operator_create_for_matrix(matrix, plan, &op));
    must(sumac_solver_create(op, options, &solver));
    must(sumac_solver_set_monitor(solver, note_first_iteration, &bytes_before));
    must(sumac_solver_solve(solver, b, x));
    made.crossed_bytes = crossed_bytes() - bytes_before;
    made.unknowns = sumac_vector_size(x);
    double *const solution = must_allocate(made.unknowns, sizeof *solution);
    must(sumac_vector_read(x, solution, made.unknowns));
    made.build = sumac_context_seconds(context, "build");
    made.total = fenced_clock() - start;

    describe(solver, b, x, &made);
    made.iterating = time_iterations(solver, b, x);
    made.set_up = made.total - made.build - made.assembly - made.iterating;
    const char *report = NULL;
    must(sumac_context_timer_report(context, &report));
    if (getenv("TIMERS"))
        (void)fputs(report, stderr);
    free(solution);
    sumac_solver_destroy(solver);
    sumac_operator_destroy(op);
    sumac_vector_destroy(x);
    sumac_vector_destroy(b);
    sumac_matrix_destroy(matrix);
    sumac_plan_destroy(plan);
    sumac_mesh_destroy(mesh);
    sumac_options_destroy(options);
    sumac_context_destroy(context);
    return made;
}

static void print(const figures *best)
{
    printf("{\"device\": \"%s\", \"solver\": \"%s\", \"dofs\": %" PRId64
           ", \"iterations\": %" PRId64 ", \"residual\": %.3g, \"crossed_bytes\": %" PRId64
           ", \"device_bytes\": %" PRId64
           ", \"total_s\": %.4f, \"build_s\": %.4f, \"assembly_s\": %.4f, \"setup_s\": %.4f"
           ", \"iterations_s\": %.4f, \"work\": %.17g, \"norm\": %.17g, \"largest\": %.17g"
           ", \"checksum\": \"%016" PRIx64 "\"}\n",
           best->device, best->solver, best->unknowns, best->iterations, best->residual,
           best->crossed_bytes, best->peak_bytes, best->total, best->build, best->assembly,
           best->set_up, best->iterating, best->work, best->norm, best->largest, best->checksum);
}

static bool is_either(const char *word, const char *one, const char *other)
{
    return strcmp(word, one) == 0 || strcmp(word, other) == 0;
}

int main(int count, char **words)
{
    static const char usage[] =
        "usage: solve RUNS grid hex8|tet4 N [OPTION=VALUE]...\n"
        "       solve RUNS poisson|elasticity MESH REFINEMENTS [OPTION=VALUE]...";
    if (count < 5)
        die(usage);
    const long runs = strtol(words[1], NULL, 10);
    const request asked = {
        words[2],  words[3], strtol(words[4], NULL, 10), strcmp(words[2], "grid") == 0,
        count - 5, words + 5};
    if (runs < 1 || !(asked.is_grid ? is_either(asked.source, "hex8", "tet4")
                                    : is_either(asked.physics, "poisson", "elasticity")))
        die(usage);
    figures best = run(&asked);
    for (long k = 1; k < runs; k++) {
        const figures next = run(&asked);
        if (next.checksum != best.checksum)
            die("two runs gave different bits");
        best = next.total < best.total ? next : best;
    }
    print(&best);
    return 0;
}
