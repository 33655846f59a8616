/* A tree of wall-clock timers. Timing is an aid: a timer that finds no memory is left out. */
#ifndef SUMAC_BASE_TIMER_H
#define SUMAC_BASE_TIMER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Stays in place until the timers are released. */
typedef struct smc_timer {
    struct smc_timer *parent, *first_child, *next;
    uint32_t depth; /* 0 for the outermost */
    bool is_running;
    uint64_t calls; /* that have started */
    double seconds; /* of the runs that have ended */
    double started_at;
    double device_seconds; /* of the commands that were enqueued while it ran */
    char name[];
} smc_timer;

/* Starts zeroed. The caller supplies the time, which is normally smc_clock_seconds(). */
typedef struct smc_timers {
    smc_timer *first;       /* the outermost timers, in order of first use */
    smc_timer *running;     /* the innermost that runs */
    size_t unrecorded_runs; /* started since an allocation failed, and not yet stopped */
} smc_timers;

/* Monotonic, from an arbitrary origin. */
double smc_clock_seconds(void);

/* Runs of one name within one parent add up. False if the run is left out; stop it all the same. */
bool smc_timers_start(smc_timers *timers, const char *name, double now);

/* The timer that stopped, if any. */
const smc_timer *smc_timers_stop(smc_timers *timers, double now);

/* The finished runs of every timer called `name`, children included and no moment counted twice. */
double smc_timers_seconds(const smc_timers *timers, const char *name);

/* Walks the whole tree from `timers->first`, each timer before its children. NULL at the end. */
const smc_timer *smc_timer_after(const smc_timer *timer);
void smc_timers_release(smc_timers *timers);

#endif
