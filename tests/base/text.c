/* Growing strings, and numbers under a host program's locale. */
#include "base/text.h"
#include "base/number.h"
#include "support/tap.h"

#include <stdlib.h>
#include <string.h>

static void test_growth(void)
{
    smc_text text = {0};
    tap_ok(strcmp(smc_text_string(&text), "") == 0, "a new text is empty");
    for (int i = 0; i < 1000; i++)
        smc_text_add(&text, "%03d,", i);
    const char *const string = smc_text_string(&text);
    tap_ok(text.length == 4000 && strncmp(string, "000,001,", 8) == 0 &&
               strcmp(string + 3992, "998,999,") == 0,
           "pieces are appended in order");
    smc_text_release(&text);
}

static bool host_uses_commas(void)
{
    return strcmp(localeconv()->decimal_point, ",") == 0;
}

static void test_comma_locale(void)
{
    if (!tap_use_comma_locale("numbers ignore the host's locale"))
        return;

    smc_text text = {0};
    smc_text_add(&text, "%g %a", 0.5, 1.5);
    tap_ok(strcmp(smc_text_string(&text), "0.5 0x1.8p+0") == 0, "numbers are written with a point");
    smc_text_release(&text);

    double value = 0;
    smc_locale_scope scope;
    if (smc_locale_enter(&scope)) {
        value = strtod("2.25", NULL);
        smc_locale_leave(&scope);
    }
    tap_near(value, 2.25, 0, "numbers are read with a point");
    tap_ok(host_uses_commas(), "the host's locale is left as it was");
}

int main(void)
{
    test_growth();
    test_comma_locale();
    return tap_done();
}
