/* sumac assemble: from a request to its files and summary. */
#include "tools/assemble.h"

#include "tools/timing.h"
#include "tools/writing.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct assembly {
    sumac_context *context;
    const assembly_request *request;
    posed_problem posed;
    sumac_plan *plan;
    sumac_matrix *matrix;
    sumac_vector *vector;
    assembly_summary summary;
} assembly;

static exit_status make_plan(assembly *run)
{
    sumac_context *const context = run->context;
    const assembly_request *const request = run->request;
    CHECK(pose_requested_problem(context, &request->problem, &run->posed));
    if (request->wants_functionals)
        CHECK(request_functionals(context, run->posed.problem, &run->summary.functionals));
    CHECK(outcome(context, sumac_plan_create(run->posed.problem, request->options, &run->plan)));
    CHECK(
        outcome(context, apply_weights(&request->problem.weights, run->posed.problem, run->plan)));
    /* A plan of F alone has no entries. If its matrix is asked for, the library says why not. */
    if (sumac_plan_entry_count(run->plan) > 0 || request->outputs[MATRIX_FILE].path ||
        request->outputs[SPY_FILE].path)
        CHECK(outcome(context, sumac_plan_create_matrix(run->plan, &run->matrix)));
    return outcome(context, sumac_plan_create_vector(run->plan, &run->vector));
}

static exit_status set_up(assembly *run)
{
    assembly_summary *const summary = &run->summary;
    const double start = now();
    CHECK(read_requested_inputs(run->context, &run->request->problem, &run->posed));
    const double before_device = now();
    CHECK(open_requested_device(run->context, &run->request->problem));
    const double after_device = now();
    CHECK(load_tuning(run->context, run->request->problem.tuning));
    CHECK(make_plan(run));
    const double wall = (before_device - start) + (now() - after_device);
    summary->seconds.read = sumac_context_seconds(run->context, "read");
    summary->seconds.build = sumac_context_seconds(run->context, "build");
    summary->seconds.plan = wall - summary->seconds.read - summary->seconds.build;
    return SUCCEEDED;
}

static exit_status assemble_repeatedly(assembly *run)
{
    const int32_t repeats = run->request->problem.repeats;
    return outcome(run->context,
                   time_assembly(run->plan, run->matrix, run->vector, repeats > 0 ? repeats : 1,
                                 &run->summary.seconds.assemble));
}

static exit_status summarise(assembly *run)
{
    assembly_summary *const summary = &run->summary;
    uint64_t of_matrix = 0, of_vector = 0;
    if (run->matrix)
        CHECK(outcome(run->context, sumac_matrix_invariants(run->matrix, &summary->trace,
                                                            &summary->frobenius, &of_matrix)));
    CHECK(outcome(run->context, sumac_vector_checksum(run->vector, &of_vector)));
    CHECK(integrate_functionals(run->context, run->plan, &summary->functionals));
    summary->checksum = of_matrix + of_vector;
    summary->cells = sumac_mesh_cell_count(run->posed.mesh);
    summary->unused_nodes = sumac_mesh_unused_node_count(run->posed.mesh);
    summary->unknowns = sumac_vector_size(run->vector);
    summary->entries = run->matrix ? sumac_matrix_entry_count(run->matrix) : 0;
    summary->device = sumac_context_device_name(run->context);
    summary->strategy = sumac_plan_strategy(run->plan);
    summary->tuning = sumac_plan_tuning(run->plan);
    summary->worksets = sumac_plan_workset_count(run->plan);
    summary->is_on_host = sumac_array_data(sumac_matrix_array(run->matrix)) != NULL;
    summary->device_bytes = sumac_context_peak_bytes(run->context);
    return SUCCEEDED;
}

/* The plan checks what goes into each cell, but finite terms can still multiply or add up to an
 * infinity. */
static exit_status check_finite(const assembly *run)
{
    static const char advice[] = "check the parameters and the state, and their units";
    if (!isfinite(run->summary.frobenius))
        return fail("%s: K overflows; %s", run->request->problem.mesh, advice);
    const int64_t size = sumac_vector_size(run->vector);
    double *const values = calloc((size_t)size, sizeof *values);
    if (!values)
        return fail("out of memory");
    exit_status status = outcome(run->context, sumac_vector_read(run->vector, values, size));
    for (int64_t row = 0; status == SUCCEEDED && row < size; row++)
        if (!isfinite(values[row]))
            status = fail("%s: F overflows in row %" PRId64 "; %s", run->request->problem.mesh,
                          row + 1, advice);
    free(values);
    return status;
}

static sumac_status add_files(void *data, sumac_output *output)
{
    const assembly *const run = data;
    const named_file *const files = run->request->outputs;
    sumac_status status = SUMAC_OK;
    if (files[MATRIX_FILE].path)
        status = sumac_output_add_matrix(output, files[MATRIX_FILE].path, run->matrix);
    if (status == SUMAC_OK && files[VECTOR_FILE].path)
        status = sumac_output_add_vector(output, files[VECTOR_FILE].path, run->vector);
    if (status == SUMAC_OK && files[UNKNOWNS_FILE].path)
        status = sumac_output_add_unknowns(output, files[UNKNOWNS_FILE].path, run->posed.problem);
    if (status == SUMAC_OK && files[SLAVES_FILE].path)
        status = sumac_output_add_ties(output, files[SLAVES_FILE].path, run->plan);
    if (status == SUMAC_OK && files[SPY_FILE].path)
        status = sumac_output_add_spy(output, files[SPY_FILE].path, run->matrix);
    if (status == SUMAC_OK && files[TRACE_FILE].path)
        status = sumac_output_add_trace(output, files[TRACE_FILE].path);
    return status;
}

static exit_status print_reports(void *data)
{
    const assembly *const run = data;
    if (run->request->wants_timers)
        CHECK(print_timers(run->context));
    if (run->request->wants_json)
        print_assembly_json(&run->summary);
    else if (!run->request->writes_standard_output)
        print_assembly_summary(&run->summary);
    return flush_standard_output();
}

static exit_status in_region(assembly *run, const char *name, exit_status (*step)(assembly *))
{
    CHECK(outcome(run->context, sumac_context_begin_region(run->context, name)));
    CHECK(step(run));
    return outcome(run->context, sumac_context_end_region(run->context, name));
}

static exit_status run_steps(assembly *run)
{
    CHECK(start_profiling(run->context, run->request->wants_timers,
                          run->request->outputs[TRACE_FILE].path != NULL));
    CHECK(in_region(run, "set-up", set_up));
    CHECK(in_region(run, "assembly", assemble_repeatedly));
    CHECK(in_region(run, "summary", summarise));
    CHECK(check_finite(run));
    return write_files(run->context, add_files, print_reports, run);
}

exit_status run_assembly(sumac_context *context, const assembly_request *request)
{
    assembly run = {.context = context, .request = request};
    const exit_status status = run_steps(&run);
    release_quantities(&run.summary.functionals);
    sumac_vector_destroy(run.vector);
    sumac_matrix_destroy(run.matrix);
    sumac_plan_destroy(run.plan);
    release_posed_problem(&run.posed);
    return status;
}
