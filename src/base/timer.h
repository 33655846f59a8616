/* A tree of wall-clock timers. Timing is an aid: a timer that finds no memory is left out. */
#ifndef SUMAC_BASE_TIMER_H
#define SUMAC_BASE_TIMER_H

#include "base/text.h"

typedef struct smc_timer smc_timer;

/* Starts zeroed. The caller supplies the time, which is normally smc_clock_seconds(). */
typedef struct smc_timers {
    smc_timer *first;       /* the outermost timers, in order of first use */
    smc_timer *running;     /* the innermost that runs */
    size_t unrecorded_runs; /* started since an allocation failed, and not yet stopped */
} smc_timers;

/* Monotonic, from an arbitrary origin. */
double smc_clock_seconds(void);

/* `name` must outlive the timers. Runs of one name within one parent add up. */
void smc_timers_start(smc_timers *timers, const char *name, double now);
void smc_timers_stop(smc_timers *timers, double now);

/* The finished runs of every timer called `name`, children included and no moment counted twice. */
double smc_timers_seconds(const smc_timers *timers, const char *name);

/* Appends a table of calls, seconds and shares of the parent, with what the children leave over. */
void smc_timers_report(const smc_timers *timers, smc_text *report);
void smc_timers_release(smc_timers *timers);

#endif
