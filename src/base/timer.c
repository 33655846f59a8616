#include "base/timer.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

double smc_clock_seconds(void)
{
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static smc_timer *find_or_add(smc_timers *timers, const char *name)
{
    smc_timer **link = timers->running ? &timers->running->first_child : &timers->first;
    while (*link && strcmp((*link)->name, name) != 0)
        link = &(*link)->next;
    if (*link)
        return *link;
    const size_t size = strlen(name) + 1;
    *link = calloc(1, sizeof **link + size);
    if (*link) {
        (*link)->parent = timers->running;
        (*link)->depth = timers->running ? timers->running->depth + 1 : 0;
        memcpy((*link)->name, name, size);
    }
    return *link;
}

bool smc_timers_start(smc_timers *timers, const char *name, double now)
{
    smc_timer *const timer = timers->unrecorded_runs > 0 ? NULL : find_or_add(timers, name);
    if (!timer) {
        timers->unrecorded_runs++;
        return false;
    }
    timer->calls++;
    timer->is_running = true;
    timer->started_at = now;
    timers->running = timer;
    return true;
}

const smc_timer *smc_timers_stop(smc_timers *timers, double now)
{
    if (timers->unrecorded_runs > 0) {
        timers->unrecorded_runs--;
        return NULL;
    }
    smc_timer *const timer = timers->running;
    if (timer) {
        timer->is_running = false;
        timer->seconds += now - timer->started_at;
        timers->running = timer->parent;
    }
    return timer;
}

static double seconds_named(const smc_timer *first, const char *name)
{
    double seconds = 0;
    for (const smc_timer *timer = first; timer; timer = timer->next)
        seconds += strcmp(timer->name, name) == 0 ? timer->seconds
                                                  : seconds_named(timer->first_child, name);
    return seconds;
}

double smc_timers_seconds(const smc_timers *timers, const char *name)
{
    return seconds_named(timers->first, name);
}

const smc_timer *smc_timer_after(const smc_timer *timer)
{
    if (timer->first_child)
        return timer->first_child;
    while (timer && !timer->next)
        timer = timer->parent;
    return timer ? timer->next : NULL;
}

static void free_timers(smc_timer *timer)
{
    while (timer) {
        smc_timer *const next = timer->next;
        free_timers(timer->first_child);
        free(timer);
        timer = next;
    }
}

void smc_timers_release(smc_timers *timers)
{
    free_timers(timers->first);
    *timers = (smc_timers){0};
}
