/* Nested timers, on a clock of the test's own. */
#include "base/timer.h"
#include "base/text.h"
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

    smc_text walk = {0};
    for (const smc_timer *timer = timers.first; timer; timer = smc_timer_after(timer))
        smc_text_add(&walk, "%s/%d/%d ", timer->name, (int)timer->depth, (int)timer->calls);
    tap_ok(strcmp(smc_text_string(&walk), "build/0/1 plan/0/1 build/1/2 order/1/1 ") == 0,
           "a walk gives each timer, with its depth and calls, before its children");
    smc_text_release(&walk);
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
}

int main(void)
{
    test_tree();
    test_odd_use();
    return tap_done();
}
