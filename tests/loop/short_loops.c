/* Which of the caller's loops are marked for unrolling. */
#include "loop/short_loops.h"
#include "base/memory.h"
#include "support/tap.h"

#include <string.h>

#define UF SMC_SHORT_FOR

static const struct {
    const char *what, *text, *marked; /* NULL if the text must stay as it is */
} cases[] = {
    {"a small bound", "for (int d = 0; d < 3; d++) f();", UF " (int d = 0; d < 3; d++) f();"},
    {"a head over lines", "for(d=1;\nd /* ; */ <=4\n;)", UF "(d=1;\nd /* ; */ <=4\n;)"},
    {"the inner of two", "for (; a < 8;) for (; d < 2;)", "for (; a < 8;) " UF " (; d < 2;)"},
    {"a macro", "#define N 3\nfor (; d < N;)", "#define N 3\n" UF " (; d < N;)"},
    {"a constant", "enum { N = 4 }; for (; d < N;)", "enum { N = 4 }; " UF " (; d < N;)"},
    {"a loop in a macro", "#define L for (; d < 3;)", "#define L " UF " (; d < 3;)"},
    {"large bounds", "#define N 30\nfor (; d < N;) for (; d < 30;)", NULL},
    {"products", "#define N 3 * M\nn = 3 * M; for (; d < N;) for (; d < n;) for (; d < 3 * M;)",
     NULL},
    {"comments and strings", "/* for (; d < 3;) */ \"for (; d < 3;)\" // for (; d < 3;)", NULL},
    {"longer words", "force(); d < 3; x_for(); d < 3;", NULL},
    {"no condition", "for (;;) d < 3;", NULL},
    {"a text cut short", "for (d = 0; d <", NULL},
    {"no text", "", NULL},
};

int main(void)
{
    for (size_t k = 0; k < SMC_LENGTH(cases); k++) {
        smc_text bounds = {0}, source = {0};
        smc_short_loops_find_bounds(cases[k].text, &bounds);
        smc_short_loops_mark(cases[k].text, &bounds, &source);
        const char *const expected = cases[k].marked ? cases[k].marked : cases[k].text;
        if (!tap_ok(strcmp(smc_text_string(&source), expected) == 0, "%s: %s", cases[k].what,
                    cases[k].marked ? "marked" : "left alone"))
            tap_note("%s", smc_text_string(&source));
        smc_text_release(&bounds);
        smc_text_release(&source);
    }
    return tap_done();
}
