/* Writes the caller's text at the start of a program, and fences it off from what follows: its
 * macros are undone, and what it declares is renamed by macros that are undone too. */
#include "loop/arguments.h"
#include "loop/code_parts.h"
#include "loop/names.h"
#include "loop/short_loops.h"

#include <string.h>

typedef struct writer {
    const sumac_code *code;
    smc_error *error;
    smc_precision precision;
    const smc_code_function *functions;
    size_t function_count;
    bool knows_unit_strides, has_distinct_arrays, unrolls;
    smc_text macros, declared, short_bounds; /* by the caller */
    smc_text *source;
} writer;

static const char *text_of(const writer *w, const smc_code_function *function)
{
    return function->text ? function->text : w->code->body;
}

static const char *label_of(const writer *w, const smc_code_function *function)
{
    return function->text ? function->label : w->code->name;
}

static sumac_status find_callers_names(writer *w)
{
    for (size_t k = 0; k < w->code->definition_count; k++) {
        const smc_definitions *const definitions = &w->code->definitions[k];
        SMC_CHECK(smc_names_find(definitions->text, definitions->name, &w->macros, &w->declared,
                                 w->error));
    }
    for (size_t k = 0; k < w->function_count; k++)
        SMC_CHECK(smc_names_find(text_of(w, &w->functions[k]), label_of(w, &w->functions[k]),
                                 &w->macros, NULL, w->error));
    return SUMAC_OK;
}

static bool mentions(const writer *w, const char *name)
{
    bool is_found = false;
    for (size_t k = 0; k < w->code->definition_count; k++)
        is_found = is_found || strstr(w->code->definitions[k].text, name);
    for (size_t k = 0; k < w->function_count; k++)
        is_found = is_found || strstr(text_of(w, &w->functions[k]), name);
    return is_found;
}

/* A build pays only for the parts that the caller's text mentions. */
static void write_library(const writer *w)
{
    static const char *const elementary[] = {"sumac_exp", "sumac_log",  "sumac_pow",  "sumac_sin",
                                             "sumac_cos", "sumac_tanh", "sumac_atan2"};
    const bool is_single = w->precision == SMC_SINGLE;
    smc_text_add(w->source, "#define sumac_is_single %d\n#define sumac_has_ptx %d\n", is_single,
                 w->code->context->device->traits.has_ptx);
    smc_source_include(w->source, "kernels/code.cl");
    bool needs_math = false;
    for (size_t k = 0; k < sizeof elementary / sizeof *elementary; k++)
        needs_math = needs_math || mentions(w, elementary[k]);
    if (needs_math && !is_single)
        smc_source_include(w->source, "kernels/math.cl");
    if (mentions(w, "sumac_atomic_add"))
        smc_source_include(w->source, "kernels/code_atomic.cl");
    if (w->code->is_checked)
        smc_source_include(w->source, "kernels/code_checked.cl");
}

/* Two pragmas on one loop are an error, so code that has or could have its own is left alone. */
static void prepare_unrolling(writer *w)
{
    w->unrolls = w->unrolls && !mentions(w, "unroll") && !mentions(w, "#include");
    if (!w->unrolls)
        return;
    for (size_t k = 0; k < w->code->definition_count; k++)
        smc_short_loops_find_bounds(w->code->definitions[k].text, &w->short_bounds);
    for (size_t k = 0; k < w->function_count; k++) {
        smc_short_loops_find_bounds(w->functions[k].macros, &w->short_bounds);
        smc_short_loops_find_bounds(text_of(w, &w->functions[k]), &w->short_bounds);
    }
    smc_source_include(w->source, "kernels/code_unroll.cl");
}

/* Drivers define some of OpenCL's functions as macros, so #undef alone would lose those. */
static void save_macro(smc_word name, smc_text *source)
{
    smc_text_add(source, "#pragma push_macro(\"%.*s\")\n", name.length, name.start);
}

static void hide_macro(smc_word name, smc_text *source)
{
    smc_text_add(source, "#undef %.*s\n", name.length, name.start);
}

static void restore_macros(const smc_text *names, smc_text *source)
{
    for (smc_word name = smc_names_first(names); name.length; name = smc_names_next(name)) {
        hide_macro(name, source);
        smc_text_add(source, "#pragma pop_macro(\"%.*s\")\n", name.length, name.start);
    }
}

static void open_fence(const writer *w, smc_text *saved)
{
    smc_text_add(saved, "real %s", smc_text_string(&w->macros));
    for (smc_word name = smc_names_first(saved); name.length; name = smc_names_next(name))
        save_macro(name, w->source);
    smc_text_add(w->source, "#define real sumac_real\n");
    for (smc_word name = smc_names_first(&w->declared); name.length; name = smc_names_next(name)) {
        if (smc_names_have(saved, name) || smc_name_is_component(name))
            continue;
        smc_names_add(saved, name);
        save_macro(name, w->source);
        hide_macro(name, w->source);
        smc_text_add(w->source, "#define %.*s %.*s__\n", name.length, name.start, name.length,
                     name.start);
    }
}

/* Text that ends with a backslash swallows only the blank line. */
static void write_text(const writer *w, const char *label, const char *text)
{
    smc_text_add(w->source, "#line 1 \"%s\"\n", label);
    if (w->unrolls)
        smc_short_loops_mark(text, &w->short_bounds, w->source);
    else
        smc_text_add(w->source, "%s", text);
    smc_text_add(w->source, "\n\n");
}

/* The names that a function's statements see, none of which the caller may have taken. */
static sumac_status find_given_names(const writer *w, const smc_code_function *function,
                                     smc_text *given)
{
    sumac_status status = SUMAC_OK;
    const sumac_code *const code = w->code;
    smc_text text = {0};
    smc_text_add(&text, "%s;\n%s", function->parameters, function->macros);
    SMC_TRY(smc_text_status(&text, w->error));
    SMC_TRY(smc_names_find(text.characters, code->name, given, given, w->error));
    for (size_t k = 0; k < code->argument_count && !function->hides_arguments; k++) {
        const smc_word name = smc_word_of(code->arguments[k].name.text);
        if (smc_names_have(given, name))
            SMC_TRY(SMC_FAIL(w->error, SUMAC_ERROR_INPUT,
                             "%s: the argument '%s' has a name that the body is already given",
                             code->name, name.start));
        smc_names_add(given, name);
    }
    SMC_TRY(smc_text_status(given, w->error));
    for (smc_word name = smc_names_first(given); name.length; name = smc_names_next(name))
        if (smc_names_have(&w->macros, name) || smc_names_have(&w->declared, name))
            SMC_TRY(SMC_FAIL(w->error, SUMAC_ERROR_INPUT,
                             "%s: the code defines '%.*s', which is an argument or another name "
                             "that it is given",
                             label_of(w, function), name.length, name.start));
done:
    smc_text_release(&text);
    return status;
}

static sumac_status write_function(const writer *w, const smc_code_function *function)
{
    sumac_status status = SUMAC_OK;
    smc_text *const source = w->source;
    smc_text given = {0};
    SMC_TRY(find_given_names(w, function, &given));
    smc_text_add(source, "#line 1 \"(what Sumac gives %s)\"\n", label_of(w, function));
    for (smc_word name = smc_names_first(&given); name.length; name = smc_names_next(name)) {
        save_macro(name, source);
        hide_macro(name, source);
    }
    smc_text_add(source, "sumac_inline void %s(", function->name);
    if (!function->hides_arguments)
        smc_text_add(source, "const code_arguments *sumac_arguments%s",
                     *function->parameters ? ", " : "");
    smc_text_add(source, "%s)\n{\n", function->parameters);
    if (!function->hides_arguments)
        smc_arguments_write_names(w->code, w->knows_unit_strides, source);
    smc_text_add(source, "%s\n", function->macros);
    write_text(w, label_of(w, function), text_of(w, function));
    smc_text_add(source, "}\n");
    restore_macros(&given, source);
done:
    smc_text_release(&given);
    return status;
}

static sumac_status require_device(const writer *w)
{
    SMC_CHECK(smc_device_require(w->code->context, w->precision));
    for (size_t k = 0; k < w->code->argument_count; k++) {
        const sumac_array *const array = w->code->arguments[k].array;
        if (array && array->type == SUMAC_FLOAT64)
            SMC_CHECK(smc_device_require(w->code->context, SMC_DOUBLE));
    }
    return SUMAC_OK;
}

static sumac_status write_all(writer w)
{
    sumac_status status = SUMAC_OK;
    smc_text saved = {0};
    w.error = &w.code->context->error;
    SMC_TRY(require_device(&w));
    SMC_TRY(find_callers_names(&w));
    write_library(&w);
    prepare_unrolling(&w);
    smc_arguments_write_type(w.code, w.has_distinct_arrays, w.source);
    open_fence(&w, &saved);
    for (size_t k = 0; k < w.code->definition_count; k++)
        write_text(&w, w.code->definitions[k].name, w.code->definitions[k].text);
    for (size_t k = 0; k < w.function_count; k++)
        SMC_TRY(write_function(&w, &w.functions[k]));
    restore_macros(&saved, w.source);
    smc_text_add(w.source, "#line 1 \"(generated)\"\n");
    SMC_TRY(smc_text_status(&saved, w.error));
    SMC_TRY(smc_text_status(&w.short_bounds, w.error));
    SMC_TRY(smc_text_status(w.source, w.error));
done:
    smc_text_release(&saved);
    smc_text_release(&w.macros);
    smc_text_release(&w.declared);
    smc_text_release(&w.short_bounds);
    return status;
}

sumac_status smc_code_write_functions(const sumac_code *code, smc_precision precision,
                                      bool has_distinct_arrays, const smc_code_function *functions,
                                      size_t count, smc_text *source)
{
    return write_all((writer){.code = code,
                              .precision = precision,
                              .functions = functions,
                              .function_count = count,
                              .knows_unit_strides = true,
                              .has_distinct_arrays = has_distinct_arrays,
                              .source = source});
}

sumac_status smc_code_write(const sumac_code *code, smc_precision precision, bool unrolls,
                            const char *parameters, const char *macros, smc_text *source)
{
    const smc_code_function body = {
        .name = "code_body", .parameters = parameters, .macros = macros};
    return write_all((writer){.code = code,
                              .precision = precision,
                              .functions = &body,
                              .function_count = 1,
                              .unrolls = unrolls,
                              .source = source});
}
