#include "base/memory.h"
#include "loop/code_parts.h"
#include "loop/names.h"

#include <inttypes.h>
#include <string.h>

/* A label goes between the quotes of a #line. */
static sumac_status check_label(const char *label, const char *function, smc_error *error)
{
    bool is_plain = *label && !strpbrk(label, "\"\\\x7f") && !strstr(label, "??");
    for (const char *c = label; *c; c++)
        is_plain = is_plain && (unsigned char)*c >= ' ';
    if (!is_plain)
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT,
                        "%s: the name is empty, or has a control character, \", \\ or ??",
                        function);
    return SUMAC_OK;
}

sumac_status smc_code_copy_text(smc_error *error, const char *text, char **copy)
{
    SMC_CHECK(smc_copy_string(error, smc_skip_byte_order_mark(text), copy));
    char *to = *copy;
    for (const char *from = *copy; *from; from++) {
        if (*from != '\r' && *from != '\n') {
            *to++ = *from;
            continue;
        }
        from += smc_starts_with(from, "\r\n");
        while (to > *copy && (to[-1] == ' ' || to[-1] == '\t'))
            to--;
        *to++ = '\n';
    }
    *to = '\0';
    return SUMAC_OK;
}

sumac_status sumac_code_create(sumac_context *context, const char *name, const char *body,
                               sumac_code **code)
{
    if (code)
        *code = NULL;
    if (!context)
        return SUMAC_ERROR_ARGUMENT;
    smc_error *const error = &context->error;
    SMC_CHECK_GIVEN(error, name);
    SMC_CHECK_GIVEN(error, body);
    SMC_CHECK_GIVEN(error, code);
    SMC_CHECK(check_label(name, __func__, error));
    sumac_status status = SUMAC_OK;
    sumac_code *made = NULL;
    SMC_CHECK(SMC_NEW(error, made, 1));
    *made = (sumac_code){.context = smc_context_retain(context), .references = 1};
    SMC_TRY(smc_copy_string(error, name, &made->name));
    SMC_TRY(smc_code_copy_text(error, body, &made->body));
    *code = smc_code_retain(made);
done:
    sumac_code_destroy(made);
    return status;
}

sumac_code *smc_code_retain(sumac_code *code)
{
    code->references++;
    return code;
}

void sumac_code_destroy(sumac_code *code)
{
    if (!code || --code->references > 0)
        return;
    for (size_t k = 0; k < code->definition_count; k++) {
        free(code->definitions[k].name);
        free(code->definitions[k].text);
    }
    for (size_t k = 0; k < code->argument_count; k++)
        sumac_array_destroy(code->arguments[k].array);
    free(code->definitions);
    free(code->arguments);
    free(code->name);
    free(code->body);
    smc_buffer_release(&code->fault);
    sumac_context_destroy(code->context);
    free(code);
}

sumac_context *smc_code_context(const sumac_code *code)
{
    return code->context;
}

const char *smc_code_name(const sumac_code *code)
{
    return code->name;
}

uint64_t smc_code_revision(const sumac_code *code)
{
    return code->revision;
}

uint64_t smc_code_layout_revision(const sumac_code *code)
{
    return code->revision + code->layout_revision;
}

sumac_status sumac_code_add_definitions(sumac_code *code, const char *name, const char *text)
{
    if (!code)
        return SUMAC_ERROR_ARGUMENT;
    smc_error *const error = &code->context->error;
    SMC_CHECK_GIVEN(error, name);
    SMC_CHECK_GIVEN(error, text);
    SMC_CHECK(check_label(name, __func__, error));
    SMC_CHECK(SMC_RESERVE(error, code->definitions, code->definition_capacity,
                          code->definition_count + 1));
    smc_definitions added = {0};
    SMC_CHECK(smc_copy_string(error, name, &added.name));
    const sumac_status status = smc_code_copy_text(error, text, &added.text);
    if (status != SUMAC_OK) {
        free(added.name);
        return status;
    }
    code->definitions[code->definition_count++] = added;
    code->revision++;
    return SUMAC_OK;
}

static bool has_unit_stride(const sumac_array *array, uint32_t dimension)
{
    return array->strides[dimension] == 1 || array->extents[dimension] <= 1;
}

/* A dimension of one element says nothing of the arrays to come, so it is the last resort. */
static uint32_t find_unit_dimension(const sumac_array *array)
{
    uint32_t found = SMC_NO_DIMENSION;
    for (uint32_t d = 0; d < array->rank; d++)
        if (array->strides[d] == 1 && (found == SMC_NO_DIMENSION || array->extents[d] > 1))
            found = d;
    return found;
}

static bool has_same_declaration(const smc_argument *a, const smc_argument *b)
{
    return a->kind == b->kind &&
           (!a->array || (a->array->type == b->array->type && a->array->rank == b->array->rank));
}

static void replace_value(sumac_code *code, smc_argument *argument, smc_argument value, bool is_new)
{
    value.name = argument->name;
    value.unit_dimension = argument->unit_dimension;
    if (is_new || !has_same_declaration(argument, &value)) {
        value.unit_dimension = value.array ? find_unit_dimension(value.array) : SMC_NO_DIMENSION;
        code->revision++;
    } else if (value.array && value.unit_dimension != SMC_NO_DIMENSION &&
               !has_unit_stride(value.array, value.unit_dimension)) {
        value.unit_dimension = SMC_NO_DIMENSION;
        code->layout_revision++;
    }
    if (value.array)
        smc_array_retain(value.array);
    sumac_array_destroy(argument->array);
    *argument = value;
}

static sumac_status set_argument(sumac_code *code, const char *function, const char *name,
                                 smc_argument value)
{
    if (!code)
        return SUMAC_ERROR_ARGUMENT;
    smc_error *const error = &code->context->error;
    size_t k = 0;
    while (k < code->argument_count && !(name && strcmp(code->arguments[k].name.text, name) == 0))
        k++;
    const bool is_new = k == code->argument_count;
    if (is_new) {
        SMC_CHECK(smc_name_check(name, function, error));
        SMC_CHECK(SMC_RESERVE(error, code->arguments, code->argument_capacity, k + 1));
        code->arguments[code->argument_count++] = (smc_argument){.name = smc_name_of(name)};
    }
    replace_value(code, &code->arguments[k], value, is_new);
    return SUMAC_OK;
}

sumac_status sumac_code_set_array(sumac_code *code, const char *name, sumac_array *array)
{
    if (!code)
        return SUMAC_ERROR_ARGUMENT;
    smc_error *const error = &code->context->error;
    SMC_CHECK_GIVEN(error, array);
    if (array->context != code->context || !array->buffer)
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT, "%s: the array '%s' is %s", __func__,
                        array->label,
                        array->buffer ? "of another context" : "on the host, not the device");
    return set_argument(code, __func__, name,
                        (smc_argument){.kind = SMC_ARGUMENT_ARRAY, .array = array});
}

sumac_status sumac_code_set_real(sumac_code *code, const char *name, double value)
{
    return set_argument(code, __func__, name,
                        (smc_argument){.kind = SMC_ARGUMENT_REAL, .real = value});
}

sumac_status sumac_code_set_integer(sumac_code *code, const char *name, int64_t value)
{
    return set_argument(code, __func__, name,
                        (smc_argument){.kind = SMC_ARGUMENT_INTEGER, .integer = value});
}

bool smc_code_is_column_major(const sumac_code *code)
{
    int64_t balance = 0;
    for (size_t k = 0; k < code->argument_count; k++) {
        const smc_argument *const argument = &code->arguments[k];
        if (argument->array)
            balance += (argument->unit_dimension == 0) -
                       (argument->unit_dimension + 1 == argument->array->rank);
    }
    return balance > 0;
}

bool smc_code_arrays_may_overlap(const sumac_code *code)
{
    const smc_argument *const arguments = code->arguments;
    for (size_t k = 0; k < code->argument_count; k++)
        for (size_t other = 0; other < k && arguments[k].array; other++)
            if (arguments[other].array &&
                smc_arrays_may_overlap(arguments[k].array, arguments[other].array))
                return true;
    return false;
}

sumac_status sumac_code_set_checked(sumac_code *code, int32_t is_checked)
{
    if (!code)
        return SUMAC_ERROR_ARGUMENT;
    if (is_checked && !code->fault.memory) {
        SMC_CHECK(smc_device_require(code->context, SMC_SINGLE));
        SMC_CHECK(smc_buffer_create(code->context, "the check of indices", sizeof(smc_index_fault),
                                    NULL, &code->fault));
    }
    code->revision += code->is_checked != (is_checked != 0);
    code->is_checked = is_checked != 0;
    return SUMAC_OK;
}

sumac_status smc_code_check_indices(const sumac_code *code)
{
    if (!code->is_checked)
        return SUMAC_OK;
    smc_index_fault fault = {0};
    SMC_CHECK(smc_buffer_read(&code->fault, 0, sizeof fault, &fault));
    if (!fault.is_set)
        return SUMAC_OK;
    SMC_CHECK(smc_buffer_zero(&code->fault));
    /* The body can still write anywhere through a bare pointer. */
    const bool is_known = (uint64_t)fault.argument < code->argument_count;
    return SMC_FAIL(&code->context->error, SUMAC_ERROR_INPUT,
                    "%s: index %" PRId64 " is outside dimension %" PRId64
                    " of '%s', whose extent is %" PRId64,
                    code->name, fault.index, fault.dimension,
                    is_known ? code->arguments[fault.argument].name.text : "?", fault.extent);
}
