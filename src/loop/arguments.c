/* Every number is a parameter of its own, which compilers keep in registers or constant memory. */
#include "loop/arguments.h"

#include "device/cl_status.h"
#include "loop/code_parts.h"

#include <inttypes.h>

/* Names every parameter, in the order in which smc_code_bind() sets them. */
static void write_list(const sumac_code *code, bool has_types, const char *separator,
                       smc_text *source)
{
    smc_text_add(source, "%ssumac_fault", has_types ? "global long *" : "");
    const char *const integer = has_types ? "long " : "";
    for (size_t k = 0; k < code->argument_count; k++) {
        const smc_argument *const argument = &code->arguments[k];
        const sumac_array *const array = argument->array;
        smc_text_add(source, "%s", separator);
        if (has_types && array)
            smc_text_add(source, "global %s *sumac_restrict ", smc_type_name(array->type));
        else if (has_types)
            smc_text_add(source, argument->kind == SMC_ARGUMENT_REAL ? "sumac_real " : "long ");
        smc_text_add(source, "sumac_value%zu", k);
        if (!array)
            continue;
        smc_text_add(source, "%s%ssumac_offset%zu", separator, integer, k);
        for (uint32_t d = 0; d < array->rank; d++)
            smc_text_add(source, "%s%ssumac_extent%zu_%" PRIu32 "%s%ssumac_stride%zu_%" PRIu32,
                         separator, integer, k, d, separator, integer, k, d);
    }
}

void smc_arguments_write_type(const sumac_code *code, bool has_distinct_arrays, smc_text *source)
{
    smc_text_add(source, "#define sumac_restrict\ntypedef struct code_arguments {\n    ");
    write_list(code, true, ";\n    ", source);
    smc_text_add(source, ";\n} code_arguments;\n");
    if (has_distinct_arrays)
        smc_text_add(source, "#undef sumac_restrict\n#define sumac_restrict restrict\n");
    smc_text_add(source, "#define CODE_PARAMETERS ");
    write_list(code, true, ", ", source);
    smc_text_add(source, "\n#define CODE_ARGUMENTS ((code_arguments){");
    write_list(code, false, ", ", source);
    smc_text_add(source, "})\n#define CODE_UNPACK(arguments) (&(arguments))\n");
}

static void write_shape(const smc_argument *argument, size_t k, const char *what,
                        uint32_t unit_dimension, smc_text *source)
{
    smc_text_add(source, "    const long sumac_%ss_%s[] = {", what, argument->name.text);
    for (uint32_t d = 0; d < argument->array->rank; d++) {
        if (d == unit_dimension)
            smc_text_add(source, "1, ");
        else
            smc_text_add(source, "sumac_arguments->sumac_%s%zu_%" PRIu32 ", ", what, k, d);
    }
    smc_text_add(source, "0};\n");
}

/* The name alone stays a pointer, since a macro with parameters needs its parentheses. */
static void write_indexing(const sumac_code *code, size_t k, smc_text *source)
{
    const char *const name = code->arguments[k].name.text;
    const sumac_array *const array = code->arguments[k].array;
    smc_text_add(source, "#define %s(", name);
    for (uint32_t d = 0; d < array->rank; d++)
        smc_text_add(source, "%ssumac_%" PRIu32, d ? ", " : "", d);
    if (code->is_checked && array->rank > 0) {
        smc_text_add(source,
                     ") (*(global %s *)sumac_locate(sumac_arguments->sumac_fault, %zu, %s, %zu, "
                     "%" PRIu32 ", sumac_extents_%s, sumac_strides_%s",
                     smc_type_name(array->type), k, name, smc_type_size(array->type), array->rank,
                     name, name);
        for (uint32_t d = 0; d < array->rank; d++)
            smc_text_add(source, ", (sumac_%" PRIu32 ")", d);
        for (uint32_t d = array->rank; d < SUMAC_MAX_RANK; d++)
            smc_text_add(source, ", 0");
        smc_text_add(source, "))\n");
        return;
    }
    smc_text_add(source, ") %s[0", name);
    for (uint32_t d = 0; d < array->rank; d++)
        smc_text_add(source, " + (sumac_%" PRIu32 ") * sumac_strides_%s[%" PRIu32 "]", d, name, d);
    smc_text_add(source, "]\n");
}

void smc_arguments_write_names(const sumac_code *code, bool knows_unit_strides, smc_text *source)
{
    for (size_t k = 0; k < code->argument_count; k++) {
        const smc_argument *const argument = &code->arguments[k];
        if (!argument->array) {
            smc_text_add(source, "    const %s %s = sumac_arguments->sumac_value%zu;\n",
                         argument->kind == SMC_ARGUMENT_REAL ? "sumac_real" : "long",
                         argument->name.text, k);
            continue;
        }
        smc_text_add(
            source,
            "    global %s *const %s =\n"
            "        sumac_arguments->sumac_value%zu + sumac_arguments->sumac_offset%zu;\n",
            smc_type_name(argument->array->type), argument->name.text, k, k);
        write_shape(argument, k, "extent", SMC_NO_DIMENSION, source);
        write_shape(argument, k, "stride",
                    knows_unit_strides ? argument->unit_dimension : SMC_NO_DIMENSION, source);
        write_indexing(code, k, source);
    }
}

sumac_status smc_code_check_room(const sumac_code *code, size_t other_bytes)
{
    SMC_CHECK(smc_device_require(code->context, SMC_SINGLE));
    size_t words = 1;
    for (size_t k = 0; k < code->argument_count; k++) {
        const sumac_array *const array = code->arguments[k].array;
        words += array ? 2 + 2 * (size_t)array->rank : 1;
    }
    const smc_device *const device = code->context->device;
    const size_t bytes = words * sizeof(int64_t) + other_bytes;
    size_t limit = 0;
    SMC_CHECK(SMC_CL(&code->context->error, clGetDeviceInfo, device->id,
                     CL_DEVICE_MAX_PARAMETER_SIZE, sizeof limit, &limit, NULL));
    if (bytes > limit)
        return SMC_FAIL(&code->context->error, SUMAC_ERROR_UNSUPPORTED,
                        "%s: its %zu arguments need %zu bytes of kernel parameters, but '%s' "
                        "takes %zu; an array needs 16, and 16 more for each dimension",
                        code->name, code->argument_count, bytes, device->name, limit);
    return SUMAC_OK;
}

static sumac_status bind_array(const sumac_array *array, const smc_kernel *kernel, uint32_t *index)
{
    SMC_CHECK(smc_kernel_set_buffer(kernel, (*index)++, array->buffer));
    SMC_CHECK(smc_kernel_set_count(kernel, (*index)++, array->offset));
    for (uint32_t d = 0; d < array->rank; d++) {
        SMC_CHECK(smc_kernel_set_count(kernel, (*index)++, array->extents[d]));
        SMC_CHECK(smc_kernel_set_count(kernel, (*index)++, array->strides[d]));
    }
    return SUMAC_OK;
}

static sumac_status bind_real(double value, smc_precision precision, const smc_kernel *kernel,
                              uint32_t index)
{
    const float single = (float)value;
    return precision == SMC_SINGLE ? smc_kernel_set_value(kernel, index, sizeof single, &single)
                                   : smc_kernel_set_value(kernel, index, sizeof value, &value);
}

sumac_status smc_code_bind(const sumac_code *code, smc_precision precision,
                           const smc_kernel *kernel, uint32_t *index)
{
    SMC_CHECK(smc_kernel_set_buffer(kernel, (*index)++, &code->fault));
    for (size_t k = 0; k < code->argument_count; k++) {
        const smc_argument *const argument = &code->arguments[k];
        if (argument->array)
            SMC_CHECK(bind_array(argument->array, kernel, index));
        else if (argument->kind == SMC_ARGUMENT_REAL)
            SMC_CHECK(bind_real(argument->real, precision, kernel, (*index)++));
        else
            SMC_CHECK(smc_kernel_set_count(kernel, (*index)++, (uint64_t)argument->integer));
    }
    return SUMAC_OK;
}
