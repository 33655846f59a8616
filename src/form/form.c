/* The life of a form, and where its text comes from. */
#include "form/form.h"

#include "base/embedded.h"
#include "base/file.h"
#include "base/memory.h"
#include "form/syntax.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

typedef struct stock_form {
    const char *name, *path;
} stock_form;

static const stock_form stock_forms[] = {
    {"poisson", "data/forms/poisson.form"},
    {"mass", "data/forms/mass.form"},
    {"elasticity", "data/forms/elasticity.form"},
    {"plane-stress", "data/forms/plane-stress.form"},
};

const char *sumac_stock_form_name(int32_t index)
{
    return index >= 0 && (size_t)index < SMC_LENGTH(stock_forms) ? stock_forms[index].name : NULL;
}

static sumac_status list_declarations(sumac_form *form)
{
    const smc_syntax *const syntax = form->syntax;
    SMC_CHECK(SMC_NEW(&form->context->error, form->parameters, syntax->parameter_count));
    form->parameter_count = syntax->parameter_count;
    for (uint32_t i = 0; i < syntax->symbol_count; i++) {
        const smc_symbol *const symbol = &syntax->symbols[i];
        const smc_declaration declaration = {.name = symbol->name,
                                             .rank = symbol->rank,
                                             .has_default =
                                                 symbol->formula.first < symbol->formula.end,
                                             .symbol = i};
        if (symbol->kind == SMC_SYMBOL_FIELD)
            form->fields[form->field_count++].declared = declaration;
        else if (symbol->kind == SMC_SYMBOL_PARAMETER)
            form->parameters[symbol->parameter] = declaration;
    }
    return SUMAC_OK;
}

static sumac_status create(sumac_context *context, const char *name, const char *text, size_t size,
                           sumac_form **result)
{
    sumac_status status = SUMAC_OK;
    smc_error *const error = &context->error;
    sumac_form *form = NULL;
    size = SMC_MIN(size, SMC_MAX_SCRIPT_BYTES + 1); /* enough for the lexer to refuse */
    SMC_TRY(SMC_NEW(error, form, 1));
    form->context = smc_context_retain(context);
    form->references = 1;
    form->order = -1;
    SMC_TRY(smc_copy_string(error, name, &form->name));
    SMC_TRY(SMC_NEW(error, form->text, size + 1));
    memcpy(form->text, text, size);
    SMC_TRY(SMC_NEW(error, form->syntax, 1));
    form->syntax->script = (smc_script){form->name, form->text, size, error};
    SMC_TRY(smc_parse_form(form->syntax));
    SMC_TRY(list_declarations(form));
    *result = form;
    form = NULL;
done:
    sumac_form_destroy(form);
    return status;
}

static sumac_status refuse_missing(smc_error *error, const char *path)
{
    smc_text names = {0};
    for (size_t i = 0; i < SMC_LENGTH(stock_forms); i++)
        smc_text_add(&names, "%s%s", i > 0 ? ", " : "", stock_forms[i].name);
    smc_error_set(error, "%s: no such file or stock form; the stock forms are %s", path,
                  smc_text_string(&names));
    smc_text_release(&names);
    return SUMAC_ERROR_FILE;
}

static sumac_status load_file(sumac_context *context, const char *path, sumac_form **form)
{
    static const smc_file_limit limit = {SMC_MAX_SCRIPT_BYTES, "a form's limit"};
    if (access(path, F_OK) != 0 && errno == ENOENT)
        return refuse_missing(&context->error, path);
    char *text = NULL;
    size_t size = 0;
    SMC_CHECK(smc_file_read_within(path, limit, &text, &size, &context->error));
    const sumac_status status = create(context, path, text, size, form);
    free(text);
    return status;
}

sumac_status sumac_form_load(sumac_context *context, const char *name_or_path, sumac_form **form)
{
    if (form)
        *form = NULL;
    if (!context)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK_GIVEN(&context->error, name_or_path);
    SMC_CHECK_GIVEN(&context->error, form);
    for (size_t i = 0; i < SMC_LENGTH(stock_forms); i++)
        if (strcmp(name_or_path, stock_forms[i].name) == 0)
            return sumac_form_parse(context, smc_embedded_text(stock_forms[i].path), name_or_path,
                                    form);
    return load_file(context, name_or_path, form);
}

sumac_status sumac_form_parse(sumac_context *context, const char *text, const char *name,
                              sumac_form **form)
{
    if (form)
        *form = NULL;
    if (!context)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK_GIVEN(&context->error, text);
    SMC_CHECK_GIVEN(&context->error, name);
    SMC_CHECK_GIVEN(&context->error, form);
    return create(context, name, text, strlen(text), form);
}

sumac_form *smc_form_retain(sumac_form *form)
{
    form->references++;
    return form;
}

void sumac_form_destroy(sumac_form *form)
{
    if (!form || --form->references > 0)
        return;
    if (form->syntax)
        smc_syntax_release(form->syntax);
    free(form->syntax);
    free(form->parameters);
    free(form->text);
    free(form->name);
    smc_text_release(&form->description);
    sumac_context_destroy(form->context);
    free(form);
}
