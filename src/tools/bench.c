/* sumac bench: from the command line to a request. */
#include "tools/bench.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define DEFAULT_CASES "tet4-poisson,tet4-elasticity"
#define DEFAULT_STRATEGIES "tiled,atomic,globalnz,rank"

enum { DEFAULT_REPEATS = 10, DEFAULT_CELLS = 50000 };

enum {
    OPTION_CASE = SHARED_OPTIONS,
    OPTION_MESHES,
    OPTION_TYPE,
    OPTION_CELLS,
    OPTION_WEAK,
    OPTION_RESIDUAL,
    OPTION_JSON,
    OPTION_PLOT,
};

static const option_spec options[] = {
    [OPTION_FORM] = {"form", "FORM", "time this form on each MESH, or else on a box", 0},
    SHARED_OPTION_SPECS,
    [OPTION_REFINE] = {"refine", "N,...", "halve every edge N times", 0},
    [OPTION_DEVICE] = {"device", "SPEC,...", "cpu, gpu, accelerator, an index or part of a name",
                       0},
    [OPTION_COMPUTE_UNITS] = {"compute-units", "N,...", "use only N cores, of any device but a GPU",
                              0},
    [OPTION_STRATEGY] = {"strategy", "NAME[:OPTION=VALUE]...,...", "default: " DEFAULT_STRATEGIES,
                         0},
    [OPTION_REPEAT] = {"repeat", "N", "report the least time of N (default: 10)", 0},
    [OPTION_CASE] = {"case", "NAME,...", "standard cases; 'table' is the six main ones", 0},
    [OPTION_MESHES] = {"meshes", "FOLDER", "run those on the benchmark meshes, not on boxes", 0},
    [OPTION_TYPE] = {"type", "TYPE", "the cells of the box for --form (default: tet4)", 0},
    [OPTION_CELLS] = {"cells", "N,...", "about how many cells a box has", 0},
    [OPTION_WEAK] = {"weak", NULL, "that many for each of --compute-units", 0},
    [OPTION_RESIDUAL] = {"residual", NULL, "compute F alone", 0},
    [OPTION_JSON] = {"json", NULL, "print one JSON object instead of tables", 0},
    [OPTION_PLOT] = {"plot", "FILE", "draw the results, as SVG", 0},
};

/* The mesh is `file`, within `folder` if there is one. A pipe could not serve a second run. */
static exit_status add_case(bench_request *request, const standard_case *data, const char *folder,
                            const char *file)
{
    bench_case *const cases = realloc(request->cases, (request->case_count + 1) * sizeof *cases);
    if (!cases)
        return fail("out of memory");
    request->cases = cases;
    bench_case *const added = &cases[request->case_count++];
    *added = (bench_case){.data = *data};
    if (!file)
        return SUCCEEDED;
    const size_t bytes = (folder ? strlen(folder) + 1 : 0) + strlen(file) + 1;
    added->mesh = malloc(bytes);
    if (!added->mesh)
        return fail("out of memory");
    (void)snprintf(added->mesh, bytes, "%s%s%s", folder ? folder : "", folder ? "/" : "", file);
    struct stat facts;
    if (stat(added->mesh, &facts) != 0)
        return fail("%s: cannot read: %s", added->mesh, strerror(errno));
    if (!S_ISREG(facts.st_mode))
        return fail("%s: is not a plain file, which each run could read anew", added->mesh);
    return check_input_is_kept(request->call, (named_file){"the mesh", added->mesh}, &request->plot,
                               1);
}

static exit_status add_own_cases(const invocation *call, bench_request *request)
{
    const char *const form = request->problem.form;
    standard_case data = {form, form, .cells = DEFAULT_CELLS, .type = SUMAC_CELL_TET4, .order = -1};
    if (option_value(call, OPTION_CASE) || option_value(call, OPTION_MESHES))
        return misuse(call, "--case and --meshes are for the standard cases, not for --form");
    if (call->operand && option_value(call, OPTION_TYPE))
        return misuse(call, "--type is for a box, not for a MESH");
    CHECK(option_cell_type(call, OPTION_TYPE, &data.type));
    for (size_t m = 0; m < call->operand_count; m++) {
        data.name = call->operands[m];
        CHECK(add_case(request, &data, NULL, data.name));
    }
    return call->operand ? SUCCEEDED : add_case(request, &data, NULL, NULL);
}

static exit_status refuse_case(const invocation *call, const char *name)
{
    char names[256] = "table";
    for (size_t c = 0; c < STANDARD_CASES; c++) {
        const size_t length = strlen(names);
        (void)snprintf(names + length, sizeof names - length, ", %s", standard_cases[c].name);
    }
    return misuse(call, "unknown case '%s'; the cases are %s", name, names);
}

static exit_status add_standard_cases(const invocation *call, bench_request *request)
{
    const char *const folder = option_value(call, OPTION_MESHES);
    if (call->operand || option_value(call, OPTION_TYPE))
        return misuse(call, "%s needs --form, such as --form poisson",
                      call->operand ? "a MESH" : "--type");
    word_list names = {0};
    exit_status status = option_words(call, OPTION_CASE, folder ? "table" : DEFAULT_CASES, &names);
    for (size_t n = 0; status == SUCCEEDED && n < names.count; n++) {
        const bool is_table = strcmp(names.items[n], "table") == 0;
        const standard_case *const first =
            is_table ? standard_cases : find_standard_case(names.items[n]);
        if (!first)
            status = refuse_case(call, names.items[n]);
        for (size_t c = 0; first && status == SUCCEEDED && c < (is_table ? TABLE_CASES : 1); c++)
            status = add_case(request, &first[c], folder, folder ? first[c].mesh_file : NULL);
    }
    release_words(&names);
    return status;
}

static exit_status check_sweep(const invocation *call, const bench_request *request)
{
    if ((call->operand || option_value(call, OPTION_MESHES)) &&
        (request->is_weak || option_value(call, OPTION_CELLS)))
        return misuse(call, "--cells and --weak are for boxes; a mesh file takes --refine");
    if (request->is_weak && !option_value(call, OPTION_COMPUTE_UNITS))
        return misuse(call, "--weak needs --compute-units, such as 1,2,4");
    for (size_t g = 0; g < call->given_count; g++)
        if (call->given[g].option == OPTION_PLAN_OPTION &&
            strncmp(call->given[g].value, "strategy=", strlen("strategy=")) == 0)
            return misuse(call, "bench takes its strategies from --strategy, not from --option");
    return SUCCEEDED;
}

/* A mistake in the last strategy should not wait for the runs of the others. */
static exit_status check_strategies(sumac_context *context, const bench_request *request)
{
    for (size_t s = 0; s < request->strategies.count; s++) {
        sumac_options *trial = NULL;
        const exit_status status =
            make_strategy_options(context, request->call, request->strategies.items[s], &trial);
        sumac_options_destroy(trial);
        CHECK(status);
    }
    return SUCCEEDED;
}

static exit_status parse_request(sumac_context *context, const invocation *call,
                                 bench_request *request)
{
    *request = (bench_request){
        .call = call,
        .plot = output_file(call, OPTION_PLOT, "--plot"),
        .is_weak = option_value(call, OPTION_WEAK) != NULL,
        .is_residual = option_value(call, OPTION_RESIDUAL) != NULL,
        .wants_json = option_value(call, OPTION_JSON) != NULL,
    };
    CHECK(parse_problem_request(call, &request->problem));
    if (request->problem.repeats == 0)
        request->problem.repeats = DEFAULT_REPEATS;
    if (!request->problem.tuning)
        request->problem.tuning = "none";
    CHECK(option_words(call, OPTION_STRATEGY, DEFAULT_STRATEGIES, &request->strategies));
    CHECK(option_words(call, OPTION_DEVICE, NULL, &request->devices));
    CHECK(option_numbers(call, OPTION_CELLS, 1, INT32_MAX, &request->cells));
    CHECK(option_numbers(call, OPTION_REFINE, 0, MAX_REFINEMENTS, &request->refinements));
    CHECK(option_numbers(call, OPTION_COMPUTE_UNITS, 1, INT32_MAX, &request->compute_units));
    CHECK(check_sweep(call, request));
    CHECK(check_strategies(context, request));
    CHECK(request->problem.form ? add_own_cases(call, request) : add_standard_cases(call, request));
    if (request->wants_json && is_standard_output(request->plot.path))
        return misuse(call, "both --json and --plot would write to standard output");
    CHECK(check_inputs_are_kept(call, &request->problem, &request->plot, 1));
    return check_outputs(call, &request->plot, 1);
}

static exit_status run(sumac_context *context, const invocation *call)
{
    bench_request request;
    exit_status status = parse_request(context, call, &request);
    if (status == SUCCEEDED)
        status = run_benchmarks(context, &request);
    for (size_t c = 0; c < request.case_count; c++)
        free(request.cases[c].mesh);
    free(request.cases);
    free(request.cells.items);
    free(request.refinements.items);
    free(request.compute_units.items);
    release_words(&request.strategies);
    release_words(&request.devices);
    release_problem_request(&request.problem);
    return status;
}

const command bench_command = {
    .name = "bench",
    .operand = "[MESH]...",
    .takes_any_operands = true,
    .summary = "Time cases by strategies, against the device's own limits",
    .example = "--case tet4-elasticity --compute-units 1,2,4 \\\n"
               "      --strategy tiled,globalnz,rank:packing=lpt --plot scaling.svg",
    .options = options,
    .option_count = LENGTH(options),
    .run = run,
};
