/* Nested timers, on a clock of the test's own. */
#include "base/timer.h"
#include "support/tap.h"

#include <string.h>

static void run(smc_timers *timers, const char *name, double start, double stop)
{
    smc_timers_start(timers, name, start);
    smc_timers_stop(timers, stop);
}

static void test_tree(void)
{
    smc_timers timers = {0};
    run(&timers, "build", 0, 2);
    smc_timers_start(&timers, "plan", 10);
    run(&timers, "build", 10, 11);
    run(&timers, "order", 11, 13);
    run(&timers, "build", 13, 16);
    smc_timers_stop(&timers, 18);

    tap_near(smc_timers_seconds(&timers, "plan"), 8, 0, "a timer includes its children");
    tap_near(smc_timers_seconds(&timers, "build"), 6, 0, "a name is summed over the tree");
    tap_near(smc_timers_seconds(&timers, "read"), 0, 0, "an unused name has no time");

    static const char expected[] =
        "timer                               calls      seconds   share\n"
        "build                                   1     2.000000   20.0%\n"
        "plan                                    1     8.000000   80.0%\n"
        "  build                                 2     4.000000   50.0%\n"
        "  order                                 1     2.000000   25.0%\n"
        "  (remainder)                                 2.000000   25.0%\n";
    smc_text report = {0};
    smc_timers_report(&timers, &report);
    if (!tap_ok(strcmp(smc_text_string(&report), expected) == 0,
                "the report has counts, shares and the remainder"))
        tap_note("%s", smc_text_string(&report));
    smc_text_release(&report);
    smc_timers_release(&timers);
}

static void test_odd_use(void)
{
    smc_timers timers = {0};
    smc_timers_stop(&timers, 0);
    smc_timers_start(&timers, "plan", 0);
    run(&timers, "plan", 1, 2);
    smc_timers_stop(&timers, 4);
    tap_near(smc_timers_seconds(&timers, "plan"), 4, 0,
             "a name within itself counts once, and a stray stop is ignored");
    smc_timers_release(&timers);

    run(&timers, "instant", 5, 5);
    smc_text report = {0};
    smc_timers_report(&timers, &report);
    tap_ok(strstr(smc_text_string(&report), " 0.0%"), "a share of no time is zero");
    smc_text_release(&report);
    smc_timers_release(&timers);
}

int main(void)
{
    test_tree();
    test_odd_use();
    return tap_done();
}
