/* The public functions on forms: files, misuse, lifetime and the host's locale. And the manual. */
#include "fixture.h"

#include "base/file.h"
#include "form/builtins.h"

#include <locale.h>
#include <stdio.h>
#include <string.h>

static const char *write_file(const char *name, const char *bytes, size_t size)
{
    return tap_write_file(tap_scratch_path(name), bytes, size);
}

static void check_refusal(const fixture *f, const char *path, sumac_status expected,
                          const char *part)
{
    sumac_form *form = NULL;
    const sumac_status status = sumac_form_load(f->context, path, &form);
    tap_fails(status, expected, sumac_context_message(f->context), part, "%s", part);
    sumac_form_destroy(form);
}

static void test_files(fixture *f)
{
    static const char good[] = "# \0\nfield w : vector\nparam a\nresidual a * dot(w, test(w))";
    fixture_load(f, write_file("good.form", good, sizeof good - 1));
    tap_ok(strcmp(f->form->fields[0].declared.name, "w") == 0 &&
               f->form->fields[0].declared.rank == 1 && f->form->parameter_count == 1,
           "a file is read past a NUL in a comment");

    static const char bad[] = "field w : vector\n\0";
    check_refusal(f, write_file("bad.form", bad, sizeof bad - 1), SUMAC_ERROR_INPUT,
                  "bad.form:2:1: found the byte 0x00");
    check_refusal(f, write_file("empty.form", "", 0), SUMAC_ERROR_INPUT,
                  "empty.form:1:1: the form has no field");
    static char too_long[SMC_MAX_SCRIPT_BYTES + 1];
    check_refusal(f, write_file("long.form", too_long, sizeof too_long), SUMAC_ERROR_INPUT,
                  "long.form: the file is longer than a form's limit");
    check_refusal(f, tap_scratch_path("."), SUMAC_ERROR_FILE, "is a folder");
    check_refusal(f, "Poison", SUMAC_ERROR_FILE,
                  "Poison: no such file or stock form; the stock forms are poisson, mass,");
}

/* Every beginning of a valid text is accepted, or refused at a place. */
static void test_cut_texts(const fixture *f)
{
    char *text = NULL;
    size_t size = 0, unplaced = 0, accepted = 0;
    tap_require(smc_file_read(tap_source_path("data/forms/plane-stress.form"), &text, &size,
                              &f->context->error),
                f->context);
    for (size_t length = size; length-- > 0;) {
        text[length] = '\0';
        sumac_form *form = NULL;
        const char *description = NULL;
        if (sumac_form_parse(f->context, text, "cut", &form) == SUMAC_OK &&
            sumac_form_describe(form, 2, &description) == SUMAC_OK)
            accepted++;
        else
            unplaced += strncmp(sumac_context_message(f->context), "cut:", 4) != 0;
        sumac_form_destroy(form);
    }
    free(text);
    tap_ok(accepted > 0 && accepted < size && unplaced == 0, "a cut form is refused at a place");
}

static void test_misuse(fixture *f)
{
    fixture_load(f, "mass");
    sumac_form *form = f->form;
    const char *text = NULL;
    const sumac_status statuses[] = {
        sumac_form_load(NULL, "mass", &form),
        sumac_form_load(f->context, NULL, &form),
        sumac_form_load(f->context, "mass", NULL),
        sumac_form_parse(NULL, "", "name", &form),
        sumac_form_parse(f->context, NULL, "name", &form),
        sumac_form_parse(f->context, "", NULL, &form),
        sumac_form_parse(f->context, "", "name", NULL),
        sumac_form_describe(NULL, 3, &text),
        sumac_form_describe(f->form, 3, NULL),
        sumac_form_describe(f->form, -1, &text),
        sumac_form_describe(f->form, 4, &text),
    };
    bool are_refused = true;
    for (size_t i = 0; i < SMC_LENGTH(statuses); i++)
        are_refused &= statuses[i] == SUMAC_ERROR_ARGUMENT;
    tap_ok(are_refused && !form && !text, "wrong calls are refused, and store NULL");
    tap_ok(!sumac_stock_form_name(-1) && !sumac_stock_form_name(INT32_MAX),
           "there is no stock form out of range");
}

static void test_lifetime(void)
{
    sumac_context *context = NULL;
    sumac_form *form = NULL;
    char source[] = "field u : scalar\nresidual u * test(u)";
    tap_require(sumac_context_create(&context), NULL);
    tap_require(sumac_form_parse(context, source, "own", &form), context);
    sumac_context_destroy(context);
    memset(source, 0, sizeof source);
    const char *text = NULL;
    tap_ok(sumac_form_describe(form, 1, &text) == SUMAC_OK && strstr(text, "u * test(u)"),
           "a form outlives its context and its text");
    sumac_form_destroy(form);
}

static void test_locale(const fixture *f)
{
    if (!tap_use_comma_locale("numbers ignore the host's locale"))
        return;
    smc_value value;
    tap_require(smc_lower_value("[1.5,25e-2]", smc_space_shape(1, 2), 2, SMC_OF_POSITION, f->graph,
                                &value, &f->context->error),
                f->context);
    tap_ok(strcmp(localeconv()->decimal_point, ",") == 0 &&
               fixture_value(f, value.components[0]) == 1.5 &&
               fixture_value(f, value.components[1]) == 0.25,
           "numbers ignore the host's locale, and leave it as it was");
    (void)setlocale(LC_ALL, "C");
}

static size_t count_missing(const char *manual, const char *before, const char *name,
                            const char *after)
{
    smc_text entry = {0};
    smc_text_add(&entry, "%s%s%s", before, name, after);
    const bool is_missing = !strstr(manual, smc_text_string(&entry));
    if (is_missing)
        tap_note("the manual lacks %s", name);
    smc_text_release(&entry);
    return is_missing;
}

static void test_manual(const fixture *f)
{
    char *manual = NULL;
    size_t size = 0, missing = 0;
    tap_require(
        smc_file_read(tap_source_path("man/sumac-form.5"), &manual, &size, &f->context->error),
        f->context);
    for (const smc_builtin *function = smc_functions; function->name; function++)
        missing += count_missing(manual, "\\fB", function->name, "\\fR(");
    for (const smc_builtin *value = smc_values; value->name; value++)
        missing += count_missing(manual, "\\fB", value->name, "\\fR");
    tap_ok(missing == 0, "the manual has every built-in name");

    size_t examples = 0, refused = 0;
    static const char opening[] = ".EX\n#";
    for (char *start = strstr(manual, opening); start; examples++) {
        char *const end = strstr(start, ".EE");
        if (end)
            *end = '\0';
        /* Without roff's escapes, as in \- */
        char *to = start;
        for (const char *from = strchr(start, '#'); *from; from++)
            if (*from != '\\')
                *to++ = *from;
        *to = '\0';
        sumac_form *form = NULL;
        const char *text = NULL;
        refused += sumac_form_parse(f->context, start, "example", &form) != SUMAC_OK ||
                   sumac_form_describe(form, 0, &text) != SUMAC_OK;
        sumac_form_destroy(form);
        start = end ? strstr(end + 1, opening) : NULL;
    }
    if (!tap_ok(examples > 0 && refused == 0, "the manual's %zu examples are valid", examples))
        tap_note("%s", sumac_context_message(f->context));
    free(manual);
}

int main(void)
{
    fixture f;
    fixture_open(&f);
    test_files(&f);
    test_cut_texts(&f);
    test_misuse(&f);
    test_lifetime();
    test_locale(&f);
    test_manual(&f);
    fixture_close(&f);
    return tap_done();
}
