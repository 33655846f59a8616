#include "base/timer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

struct smc_timer {
    const char *name;
    smc_timer *parent, *first_child, *next;
    uint64_t calls;
    double seconds, started_at;
};

enum { NAME_WIDTH = 32, INDENT_WIDTH = 2 };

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
    if (!*link) {
        *link = malloc(sizeof **link);
        if (*link)
            **link = (smc_timer){.name = name, .parent = timers->running};
    }
    return *link;
}

void smc_timers_start(smc_timers *timers, const char *name, double now)
{
    smc_timer *const timer = timers->unrecorded_runs > 0 ? NULL : find_or_add(timers, name);
    if (!timer) {
        timers->unrecorded_runs++;
        return;
    }
    timer->started_at = now;
    timers->running = timer;
}

void smc_timers_stop(smc_timers *timers, double now)
{
    smc_timer *const timer = timers->running;
    if (timers->unrecorded_runs > 0) {
        timers->unrecorded_runs--;
    } else if (timer) {
        timer->calls++;
        timer->seconds += now - timer->started_at;
        timers->running = timer->parent;
    }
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

static double total_seconds(const smc_timer *first)
{
    double seconds = 0;
    for (const smc_timer *timer = first; timer; timer = timer->next)
        seconds += timer->seconds;
    return seconds;
}

static void add_name(smc_text *report, int indent, const char *name)
{
    smc_text_add(report, "%*s%-*s", indent, "", NAME_WIDTH - indent, name);
}

static void add_time(smc_text *report, double seconds, double whole)
{
    smc_text_add(report, " %12.6f %6.1f%%\n", seconds, whole > 0 ? 100 * seconds / whole : 0.0);
}

static void add_rows(smc_text *report, const smc_timer *first, int indent, double whole)
{
    for (const smc_timer *timer = first; timer; timer = timer->next) {
        add_name(report, indent, timer->name);
        smc_text_add(report, " %8" PRIu64, timer->calls);
        add_time(report, timer->seconds, whole);
        if (!timer->first_child)
            continue;
        add_rows(report, timer->first_child, indent + INDENT_WIDTH, timer->seconds);
        const double remainder = timer->seconds - total_seconds(timer->first_child);
        add_name(report, indent + INDENT_WIDTH, "(remainder)");
        smc_text_add(report, " %8s", "");
        add_time(report, remainder > 0 ? remainder : 0, timer->seconds);
    }
}

void smc_timers_report(const smc_timers *timers, smc_text *report)
{
    add_name(report, 0, "timer");
    smc_text_add(report, " %8s %12s %7s\n", "calls", "seconds", "share");
    add_rows(report, timers->first, 0, total_seconds(timers->first));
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
