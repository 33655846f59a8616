/* Each allocation of reading and lowering a form fails in turn. */
#include "support/faults.h"
#include "support/tap.h"

#include <string.h>

static sumac_status describe(sumac_context *context, const char *path)
{
    sumac_form *form = NULL;
    const char *description = NULL;
    sumac_status status = sumac_form_load(context, path, &form);
    if (status == SUMAC_OK)
        status = sumac_form_describe(form, 2, &description);
    sumac_form_destroy(form);
    return status;
}

int main(void)
{
    static const char law[] = "law(g) = diff(inner(g, g), g)\nhistory h = 0\nupdate h = dt(u)\n";
    static const char text[] = "include \"mass\"\ninclude \"law\"\nfield q : vector 4\n"
                               "flux = law(grad(u))\noutput flux\nfunctional a on left = h * q\n"
                               "residual interior on left dot(avg(flux), normal) * jump(test(u))\n";
    tap_write_file(tap_scratch_path("law"), law, strlen(law));
    const char *const path = tap_write_file(tap_scratch_path("form"), text, strlen(text));
    long count = 0, wrong = 0, leaks = 0;
    for (bool has_passed = false; !has_passed; count++) {
        sumac_context *context = NULL;
        fault_watch_blocks();
        tap_require(sumac_context_create(&context), NULL);
        fault_after(count);
        const sumac_status status = describe(context, path);
        has_passed = fault_cancel();
        wrong += status != (has_passed ? SUMAC_OK : SUMAC_ERROR_MEMORY);
        sumac_context_destroy(context);
        leaks += fault_leaked_blocks() > 0;
    }
    tap_ok(count > 1 && wrong == 0, "each of %ld failures is reported as a lack of memory",
           count - 1);
    tap_ok(leaks == 0, "none leaks");
    return tap_done();
}
