/* The caller's text as editors save it gives the clean text's results, and errors at its lines. */
#include "base/text.h"
#include "loop/fixture.h"

#include <string.h>

typedef struct variant {
    const char *name, *start, *line_end, *end;
    bool is_quick;
} variant;

static const variant variants[] = {
    {"clean text", "", "\n", "\n", true},
    {"a byte-order mark", "\xef\xbb\xbf", "\n", "\n", true},
    {"CRLF", "", "\r\n", "\r\n", true},
    {"CR", "", "\r", "\r", true},
    {"blanks at the ends of lines", "", " \t\n", " \n", true},
    {"no last newline", "", "\n", "", false},
    {"a last backslash", "", "\n", " \\", false},
    {"a last backslash and CRLF", "", "\r\n", " \\\r\n", false},
    {"a last comment", "", "\n", " // }", false},
    {"a last comment with a backslash", "", "\n", " // C:\\", false},
    {"a comment in UTF-8", "/* \xce\xbc */", "\n", "\n", false},
    {"a comment in Latin-1", "/* \xb5 */", "\n", "\n", false},
};

/* Each uses TWO on its last line. RANK is also a macro of Sumac's kernels. */
static const char definitions[] = "// a comment {\n"
                                  "#define RANK(a) { \\\n"
                                  "    return a; }\n"
                                  "int join(int a) RANK(a + 1)\n"
                                  "int twice(int a) { return a * TWO; }";
static const char body[] = "// a comment that goes on \\\n"
                           "   to this line }\n"
                           "s = join(x(i)) * TWO;";
static const char combine[] = "// the sum\nleft += right * (TWO - 1);";
static const char statements[] = "\n\n\ny(i) = twice(s) + TWO;";

/* Valid until the next call. */
static const char *saved(const char *clean, const variant *as)
{
    static smc_text text;
    text.length = 0;
    smc_text_add(&text, "%s", as->start);
    for (; *clean; clean++)
        smc_text_add(&text, "%s", *clean == '\n' ? as->line_end : (char[]){*clean, 0});
    smc_text_add(&text, "%s", as->end);
    return smc_text_string(&text);
}

static job make_scan(const variant *as, const char *first_definitions, const sumac_array **y)
{
    const job scan = make_job(saved(body, as), 3);
    give_list(scan, "x", SUMAC_INT32, 3, (int32_t[]){1, 10, 100});
    *y = give_list(scan, "y", SUMAC_INT32, 3, NULL);
    MUST(sumac_code_add_definitions(scan.code, "first", saved(first_definitions, as)));
    MUST(sumac_code_add_definitions(scan.code, "more", saved(definitions, as)));
    MUST(
        sumac_loop_add_operator(scan.loop, "s", saved(combine, as), SUMAC_INT32, &(int32_t){0}, 1));
    MUST(sumac_loop_set_scan(scan.loop, SUMAC_SCAN_INCLUSIVE, saved(statements, as)));
    return scan;
}

static void test_result(const variant *as)
{
    const sumac_array *y = NULL;
    const bool has_run = sumac_loop_run(make_scan(as, "#define TWO 2", &y).loop) == SUMAC_OK;
    if (!tap_ok(has_run && memcmp(read_all(y), (int32_t[]){10, 54, 458}, 3 * sizeof(int32_t)) == 0,
                "%s: the result", as->name))
        tap_note("%s", sumac_context_message(context));
}

static void test_error_lines(const variant *as)
{
    static const char *const places[] = {"more:5:", "body:3:", "body (s):2:", "body (scan):4:"};
    const sumac_array *y = NULL;
    bool is_right = sumac_loop_build(make_scan(as, "", &y).loop) == SUMAC_ERROR_INPUT;
    for (size_t k = 0; k < sizeof places / sizeof *places; k++)
        is_right = is_right && strstr(sumac_context_message(context), places[k]);
    if (!tap_ok(is_right, "%s: the compiler's lines", as->name))
        tap_note("%s", sumac_context_message(context));
}

int main(void)
{
    fixture_begin();
    for (size_t k = 0; k < sizeof variants / sizeof *variants; k++) {
        const variant *const as = &variants[k];
        FAILS(sumac_loop_build(make_job(saved("// }\n{}\n}", as), 1).loop), SUMAC_ERROR_INPUT,
              "body:3: this }", "%s: the line of a stray brace", as->name);
        if (as->is_quick || tap_is_full())
            test_result(as);
        if (tap_is_full())
            test_error_lines(as);
    }
    return fixture_end();
}
