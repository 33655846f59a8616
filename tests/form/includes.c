/* Forms that include files and stock forms. */
#include "fixture.h"

#include "base/file.h"
#include "form/parser.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static const char *save(const char *name, const char *text)
{
    return tap_write_file(tap_scratch_path(name), text, strlen(text));
}

static void test_finding(fixture *f)
{
    save("shared parts/st\xc3\xa4hl.form",
         "\xef\xbb\xbforder 1\r\ninclude \"../law\" # \xe4\r\nparam k\r\nq = law(k) ");
    save("law", "law(a) = 3 * a");
    fixture_load(f,
                 save("main.form", "field u : scalar\ninclude \"shared parts/st\xc3\xa4hl.form\"\n"
                                   "include \"./law\"\norder 2\nresidual q * test(u)\n"));
    fixture_lower(f, 2);
    tap_ok(fixture_value(f, f->lowered.integrands[0].factors[0]) ==
               3 * fixture_value(f, *fixture_parameter(f, "k")),
           "files are found from the including one, with any line ends, and count once");
    tap_ok(f->form->order == 2, "the including file's order holds");
    tap_ok(strstr(f->lowered.named[0].file, "shared parts/st") && f->lowered.named[0].line == 4,
           "a named value knows its file");

    fixture_load(f, "poisson");
    fixture_lower(f, 2);
    const size_t count = f->lowered.integrand_count;
    fixture_load(f, "include \"poisson\"\ninclude \"poisson\"\nresidual u^3 * test(u)\n");
    fixture_lower(f, 2);
    tap_ok(f->lowered.integrand_count == count + 1, "a stock form can be extended");

    fixture_load(f, "include \"elasticity\"\nvon_mises = 7\noutput strain, von_mises\n");
    fixture_lower(f, 2);
    tap_ok(f->lowered.output_count == 3 &&
               fixture_value(f, f->lowered.outputs[2].value.entries[0]) == 7,
           "a stock form's outputs give way to the user's");
}

/* Compares the message, less the scratch folder, from its start. */
static void check_refusal(const fixture *f, const char *text, sumac_status expected,
                          const char *start)
{
    sumac_form *form = NULL;
    const char *description = NULL;
    sumac_status status = sumac_form_load(f->context, save("m", text), &form);
    if (status == SUMAC_OK)
        status = sumac_form_describe(form, 2, &description);
    sumac_form_destroy(form);
    const char *const folder = tap_scratch_path("");
    smc_text message = {0};
    for (const char *c = sumac_context_message(f->context); *c;)
        if (smc_starts_with(c, folder))
            c += strlen(folder);
        else
            smc_text_add(&message, "%c", *c++);
    if (!tap_ok(status == expected && smc_starts_with(smc_text_string(&message), start), "%s",
                start))
        tap_note("status %d, %s", (int)status, smc_text_string(&message));
    smc_text_release(&message);
}

static void test_faults(const fixture *f)
{
    static const struct {
        const char *text, *other, *message;
    } cases[] = {
        {"include o", "", "m:1:9: expected a file or a stock form, in double quotes"},
        {"include \"o\n\"", "", "m:1:9: this '\"' is not closed on its line"},
        {"include \"\"", "", "m:1:9: there is nothing between these quotes"},
        {"include 'o'", "", "m:1:9: found a single quote"},
        {"include \xe2\x80\x9co\xe2\x80\x9d", "", "m:1:9: found a typographic quote"},
        {"include \"./m\"", "", "m:1:9: 'm' includes itself"},
        {"include \"o\"", "\ninclude \"m\"",
         "o:2:9: 'm' includes itself, through o (included at m:1)"},
        {"\ninclude \"o\"", "a = (1",
         "o:1:7: expected an operator, or ')' to close the '(' at column 5, but the text ends "
         "(included at m:2)"},
        {"include \"o\"",
         "\xff\xfe"
         "a",
         "o:1:1: found the mark of UTF-16"},
        {"include \"mass\"\ninclude \"o\"\na = 2", "\na = 1",
         "m:3:1: 'a' is already defined on line 2 of o"},
        {"include \"mass\"\ninclude \"o\"\na = f(u)", "f(s) = g(s)\ng(s) = tr(s)",
         "o:2:8: 'tr' needs a square matrix, not a scalar (included at m:2); in 'g', called at "
         "o:1:8; in 'f', called at m:3:5"},
        {"include \"elasticity\"\nstrain = 1", "", "m:2:1: 'strain' is already defined"},
        {"dimension 2\ninclude \"o\"", "dimension 3",
         "o:1:1: the dimension is already stated on line 1 of m"},
    };
    for (size_t i = 0; i < SMC_LENGTH(cases); i++) {
        save("o", cases[i].other);
        check_refusal(f, cases[i].text, SUMAC_ERROR_INPUT, cases[i].message);
    }
    check_refusal(f, "include \"absent\"", SUMAC_ERROR_FILE,
                  "m:1:9: cannot include absent: no such file or stock form");
    check_refusal(f, "include \"shared parts\"", SUMAC_ERROR_FILE,
                  "m:1:9: cannot include shared parts: ");
}

static void test_limits(const fixture *f)
{
    char name[32], text[64];
    smc_text many = {0};
    for (int i = 0; i <= SMC_MAX_INCLUSIONS; i++) {
        (void)snprintf(name, sizeof name, "deep%d", i);
        (void)snprintf(text, sizeof text, "include \"deep%d\"", i + 1);
        if (i <= SMC_MAX_INCLUSION_DEPTH)
            save(name, text);
        (void)snprintf(name, sizeof name, "wide%d", i);
        save(name, "");
        smc_text_add(&many, "include \"%s\"\n", name);
    }
    check_refusal(f, "include \"deep0\"", SUMAC_ERROR_INPUT,
                  "deep31:1:9: includes nest more than 32 deep");
    check_refusal(f, smc_text_string(&many), SUMAC_ERROR_INPUT,
                  "m:201:9: a form includes at most 200 files");
    smc_text_release(&many);

    static char large[SMC_MAX_SCRIPT_BYTES];
    memset(large, ' ', sizeof large - 1);
    save("o", large);
    check_refusal(f, "include \"o\"", SUMAC_ERROR_INPUT,
                  "m:1:9: with this file, the text is longer than the limit");
}

int main(void)
{
    fixture f;
    fixture_open(&f);
    const char *const folder = tap_scratch_path("shared parts");
    if (mkdir(folder, 0700) != 0)
        tap_require(SMC_FILE_FAIL(&f.context->error, folder, "create", errno), f.context);
    test_finding(&f);
    test_faults(&f);
    test_limits(&f);
    fixture_close(&f);
    return tap_done();
}
