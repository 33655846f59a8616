/* sumac assemble: from the command line to a request. */
#include "tools/assemble.h"

#include "tools/refine.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_ORDER = 4 };

enum {
    OPTION_FORM,
    OPTION_SET,
    OPTION_FIX,
    OPTION_LOAD,
    OPTION_PERIODIC,
    OPTION_TIE,
    OPTION_STATE,
    OPTION_TIME,
    OPTION_MATRIX,
    OPTION_WEIGHTS,
    OPTION_LUMPED,
    OPTION_FUNCTIONALS,
    OPTION_REFINE,
    OPTION_ORDER,
    OPTION_AXISYMMETRIC,
    OPTION_QUADRATURE,
    OPTION_OUTPUT,
    OPTION_RHS,
    OPTION_DOFS,
    OPTION_SLAVES,
    OPTION_JSON,
    OPTION_DEVICE,
    OPTION_PRECISION,
    OPTION_MEMORY_LIMIT,
    OPTION_STRATEGY,
    OPTION_LAYOUT,
    OPTION_PLAN_OPTION,
    OPTION_REPEAT,
    OPTION_TIMERS,
    OPTION_TRACE,
};

static const option_spec options[] = {
    [OPTION_FORM] = {"form", "FORM", "a form file or a stock form (required)", 0},
    [OPTION_SET] = {"set", "NAME=EXPR[@GROUP]", "give a parameter a value, or a file of values", 0},
    [OPTION_FIX] = {"fix", "FIELD[.x|.y|.z]=EXPR@GROUP", "prescribe the unknowns of a group", 0},
    [OPTION_LOAD] = {"load", "FIELD[.x|.y|.z]=EXPR@GROUP", "add to F at each node of a group", 0},
    [OPTION_PERIODIC] = {"periodic", "SLAVE,MASTER[,MAP]", "make two sides periodic; or 'mesh'", 0},
    [OPTION_TIE] = {"tie", "EQUATION", "such as 'u.x@7 = 2*u.y@9 + 1'; or a file of them", 0},
    [OPTION_STATE] = {"state", "FIELD=EXPR", "linearise at this state, or rate dt(FIELD)", 0},
    [OPTION_TIME] = {"time", "T", "the value of t (default: 0)", 0},
    [OPTION_MATRIX] = {"matrix", "NAME", "K is the stiffness (default), damping or mass", 0},
    [OPTION_WEIGHTS] = {"weights", "W0,W1,W2", "or this sum of derivatives by u and its rates", 0},
    [OPTION_LUMPED] = {"lumped", NULL, "lump mass and damping at the nodes", 0},
    [OPTION_FUNCTIONALS] = {"functionals", NULL, "integrate the form's functionals too", 0},
    [OPTION_REFINE] = REFINE_OPTION,
    [OPTION_ORDER] = {"order", "P", "the fields' order (default: the form's or mesh's)", 0},
    [OPTION_AXISYMMETRIC] = {"axisymmetric", NULL, "revolve a plane mesh about the y axis", 0},
    [OPTION_QUADRATURE] = {"quadrature", "DEGREE", "integrate with rules of this degree", 0},
    [OPTION_OUTPUT] = {"output", "FILE", "write the matrix K, as Matrix Market", 'o'},
    [OPTION_RHS] = {"rhs", "FILE", "write the vector F, as Matrix Market", 0},
    [OPTION_DOFS] = {"dofs", "FILE", "write the node of each unknown, as CSV", 0},
    [OPTION_SLAVES] = {"slaves", "FILE", "write the resolved ties, as CSV", 0},
    [OPTION_JSON] = {"json", NULL, "print the summary as one JSON object", 0},
    [OPTION_DEVICE] = {"device", "SPEC", "cpu, gpu, accelerator, an index or part of a name", 0},
    [OPTION_PRECISION] = {"precision", "NAME", "double (default) or single", 0},
    [OPTION_MEMORY_LIMIT] = {"memory-limit", "BYTES", "the most device memory to use, such as 2G",
                             0},
    [OPTION_STRATEGY] = {"strategy", "NAME", "tiled (default), rank, globalnz or atomic", 0},
    [OPTION_LAYOUT] = {"layout", "NAME", "block (default) or csr, on the device", 0},
    [OPTION_PLAN_OPTION] = {"option", "NAME=VALUE", "set any option of the plan", 0},
    [OPTION_REPEAT] = {"repeat", "N", "assemble N times, and report the least time", 0},
    [OPTION_TIMERS] = {"timers", NULL, "print where time and memory went, on standard error", 0},
    [OPTION_TRACE] = {"trace", "FILE", "write a timeline that Perfetto opens", 0},
};

static exit_status add_assignment(const invocation *call, assembly_request *request,
                                  assignment_kind kind, const char *text)
{
    return parse_assignment(call, kind, text, &request->assignments[request->assignment_count++]);
}

/* These options act in the order of the command line. */
static exit_status take_in_turn(const sumac_context *context, const invocation *call,
                                const given_option *given, assembly_request *request)
{
    switch (given->option) {
    case OPTION_SET:
        return add_assignment(call, request, SET_PARAMETER, given->value);
    case OPTION_FIX:
        return add_assignment(call, request, FIX_UNKNOWN, given->value);
    case OPTION_LOAD:
        return add_assignment(call, request, LOAD_UNKNOWN, given->value);
    case OPTION_PERIODIC:
        return add_assignment(call, request, MAKE_PERIODIC, given->value);
    case OPTION_TIE:
        return add_assignment(call, request, TIE_UNKNOWNS, given->value);
    case OPTION_STATE:
        return add_assignment(call, request, SET_STATE, given->value);
    case OPTION_QUADRATURE:
    case OPTION_PRECISION:
    case OPTION_STRATEGY:
    case OPTION_LAYOUT:
        return set_plan_option(context, call, request->options, options[given->option].name,
                               given->value);
    case OPTION_LUMPED:
        return set_plan_option(context, call, request->options, "mass", "lumped");
    case OPTION_PLAN_OPTION:
        return set_named_plan_option(context, call, request->options, given->value);
    default:
        return SUCCEEDED;
    }
}

static bool is_stock_form(const char *name)
{
    for (int32_t index = 0; sumac_stock_form_name(index); index++)
        if (strcmp(name, sumac_stock_form_name(index)) == 0)
            return true;
    return false;
}

static exit_status check_files(const invocation *call, assembly_request *request)
{
    const named_file *const outputs = request->outputs;
    CHECK(
        check_input_is_kept(call, (named_file){"the mesh", request->mesh}, outputs, OUTPUT_FILES));
    if (!is_stock_form(request->form))
        CHECK(check_input_is_kept(call, (named_file){"the form", request->form}, outputs,
                                  OUTPUT_FILES));
    for (size_t a = 0; a < request->assignment_count; a++) {
        const assignment *const given = &request->assignments[a];
        const named_file values = {"a file of values", given->expression};
        const named_file ties = {"a file of ties", given->text};
        if (given->kind == SET_PARAMETER || given->kind == SET_STATE)
            CHECK(check_input_is_kept(call, values, outputs, OUTPUT_FILES));
        if (given->kind == TIE_UNKNOWNS)
            CHECK(check_input_is_kept(call, ties, outputs, OUTPUT_FILES));
    }
    for (size_t o = 0; o < OUTPUT_FILES; o++) {
        if (!is_standard_output(outputs[o].path))
            continue;
        if (request->wants_json)
            return misuse(call, "both --json and %s would write to standard output",
                          outputs[o].role);
        request->writes_standard_output = true;
    }
    return check_outputs(call, outputs, OUTPUT_FILES);
}

static exit_status parse_request(sumac_context *context, const invocation *call,
                                 assembly_request *request)
{
    *request = (assembly_request){
        .mesh = call->operand,
        .form = option_value(call, OPTION_FORM),
        .device = option_value(call, OPTION_DEVICE),
        .outputs = {[MATRIX_FILE] = output_file(call, OPTION_OUTPUT, "-o"),
                    [VECTOR_FILE] = output_file(call, OPTION_RHS, "--rhs"),
                    [UNKNOWNS_FILE] = output_file(call, OPTION_DOFS, "--dofs"),
                    [SLAVES_FILE] = output_file(call, OPTION_SLAVES, "--slaves"),
                    [TRACE_FILE] = output_file(call, OPTION_TRACE, "--trace")},
        .order = -1,
        .repeats = 1,
        .is_axisymmetric = option_value(call, OPTION_AXISYMMETRIC) != NULL,
        .wants_functionals = option_value(call, OPTION_FUNCTIONALS) != NULL,
        .wants_json = option_value(call, OPTION_JSON) != NULL,
        .wants_timers = option_value(call, OPTION_TIMERS) != NULL,
    };
    if (!request->form)
        return misuse(call, "assemble needs --form, such as --form poisson");
    CHECK(option_integer(call, OPTION_REFINE, 0, MAX_REFINEMENTS, &request->refinements));
    CHECK(option_integer(call, OPTION_ORDER, 0, MAX_ORDER, &request->order));
    CHECK(option_integer(call, OPTION_REPEAT, 1, INT32_MAX, &request->repeats));
    CHECK(option_bytes(call, OPTION_MEMORY_LIMIT, &request->memory_limit));
    CHECK(parse_time(call, option_value(call, OPTION_TIME), &request->time));
    CHECK(parse_weights(call, option_value(call, OPTION_MATRIX), option_value(call, OPTION_WEIGHTS),
                        &request->weights));
    CHECK(outcome(context, sumac_options_create(context, &request->options)));
    /* Files follow the mesh's numbering either way, and the device is faster in Sumac's. */
    CHECK(set_plan_option(context, call, request->options, "numbering", "sumac"));
    CHECK(set_plan_option(context, call, request->options, "coordinates", "fixed"));
    request->assignments = calloc(call->given_count, sizeof *request->assignments);
    if (!request->assignments)
        return fail("out of memory");
    for (size_t g = 0; g < call->given_count; g++)
        CHECK(take_in_turn(context, call, &call->given[g], request));
    return check_files(call, request);
}

static exit_status run(sumac_context *context, const invocation *call)
{
    assembly_request request;
    exit_status status = parse_request(context, call, &request);
    if (status == SUCCEEDED)
        status = run_assembly(context, &request);
    for (size_t a = 0; a < request.assignment_count; a++)
        free(request.assignments[a].storage);
    free(request.assignments);
    sumac_options_destroy(request.options);
    return status;
}

const command assemble_command = {
    .name = "assemble",
    .operand = "MESH",
    .summary = "Assemble the matrix K and the vector F of a form on a mesh",
    .example = "bracket.msh --form elasticity --set E=210e3 --set nu=0.3 \\\n"
               "      --set pressure=5@top --fix u=0@clamp -o K.mtx --rhs F.mtx",
    .options = options,
    .option_count = LENGTH(options),
    .run = run,
};
