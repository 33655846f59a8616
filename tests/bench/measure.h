/* What the benchmark programs share. Each is one file with one context, and ends at a failure. */
#ifndef SUMAC_BENCH_MEASURE_H
#define SUMAC_BENCH_MEASURE_H

#include <sumac.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static sumac_context *context;

static inline _Noreturn void die(const char *message)
{
    (void)fprintf(stderr, "%s\n", message);
    exit(EXIT_FAILURE);
}

static inline void must(sumac_status status)
{
    if (status != SUMAC_OK)
        die(sumac_context_message(context));
}

static inline void *must_allocate(int64_t count, size_t size)
{
    void *const memory = calloc((size_t)count + 1, size);
    if (!memory)
        die("out of memory");
    return memory;
}

/* Seconds, once the device has finished. */
static inline double fenced_clock(void)
{
    struct timespec now;
    must(sumac_context_fence(context));
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* From arguments of the form NAME=VALUE. */
static inline void set_options(sumac_options *options, int count, char **arguments)
{
    for (int k = 0; k < count; k++) {
        char *const value = strchr(arguments[k], '=');
        if (!value)
            die("an option must be NAME=VALUE");
        *value = '\0';
        must(sumac_options_set(options, arguments[k], value + 1));
        *value = '=';
    }
}

static inline sumac_options *options_from(int count, char **arguments)
{
    sumac_options *options = NULL;
    must(sumac_options_create(context, &options));
    set_options(options, count, arguments);
    return options;
}

#endif
