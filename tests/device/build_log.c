/* Places in the log of a compiler that ignores #line. */
#include "device/build_log.h"
#include "support/tap.h"

#include <string.h>

static const char source[] = "#pragma once\n"                         /* 1 */
                             "#line 1 \"generated\"\n"                /* 2 */
                             "first\n"                                /* 3 */
                             "#line 1 \"a \\\"b\\\" \\\\ 100%s\"\r\n" /* 4 */
                             "one\r\n"                                /* 5 */
                             "two\r"                                  /* 6 */
                             "three\n"                                /* 7 */
                             "  #  line 70\n"                         /* 8 */
                             "#lineage 5\n"                           /* 9 */
                             "#line 1 \"kernels/tail.cl\"\n"          /* 10 */
                             "last";                                  /* 11 */

static void becomes(const char *log, const char *expected, const char *description)
{
    smc_text text = {0};
    smc_build_log_add(&text, log, source);
    if (!tap_ok(strcmp(smc_text_string(&text), expected) == 0, "%s", description))
        tap_note("%s", smc_text_string(&text));
    smc_text_release(&text);
}

int main(void)
{
    becomes("<kernel>:3:9: error: x\nfirst\n  ^\n<kernel>:11:1: note: y",
            "generated:1:9: error: x\nfirst\n  ^\nkernels/tail.cl:1:1: note: y",
            "each message gets its own file and line");
    becomes("<kernel>:7:2: e", "a \"b\" \\ 100%s:3:2: e",
            "names lose their escapes, and lines may end in any way");
    becomes("<kernel>:9:1: e\n<kernel>:10:1: e",
            "a \"b\" \\ 100%s:70:1: e\na \"b\" \\ 100%s:71:1: e",
            "a directive without a name keeps the file");
    becomes("<kernel>:1:1: e", "<kernel>:1:1: e", "a line before any directive stays");
    becomes("<kernel>:99999999999999999999999:1: e", "kernels/tail.cl:2:1: e",
            "a line past the end is the end");
    static const char obeying[] = "error: mine:7:2: e\n  // <kernel>:3:1\n<kernel>: e\n";
    becomes(obeying, obeying, "any other text stays");
    return tap_done();
}
