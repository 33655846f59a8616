/* sumac bench: which plot a request gets, and what goes into it. */
#include "tools/bench.h"

#include "tools/plot.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MARKS_A_RUN = 6 };

typedef enum sweep { NO_SWEEP, OVER_UNITS, OVER_SIZES } sweep;

typedef struct chart {
    const bench_request *request;
    const bench_results *results;
    sweep along;
    bool names_devices; /* in the legend, since the subtitle cannot */
    plot_mark *marks;
    size_t count;
} chart;

static void append(plot_text text, const char *format, ...) PRINTF_LIKE(2, 3);

static void append(plot_text text, const char *format, ...)
{
    const size_t length = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text + length, PLOT_TEXT_BYTES - length, format, arguments);
    va_end(arguments);
}

static void append_device(plot_text text, const chart *drawn, const bench_device *device)
{
    append(text, "%s", device->name);
    if (drawn->along != OVER_UNITS)
        append(text, " (%" PRId64 " compute unit%s)", device->compute_units,
               device->compute_units == 1 ? "" : "s");
}

/* The run that a speed-up is over: the same, but on the first count of compute units. */
static const bench_run *baseline(const chart *drawn, const bench_run *run)
{
    const bench_run *other = drawn->results->runs;
    while (*other->skipped || other->which != run->which || other->size != run->size ||
           other->strategy != run->strategy || other->device->choice != run->device->choice)
        other++;
    return other;
}

static plot_mark name_mark(const chart *drawn, const bench_run *run)
{
    plot_mark mark = {0};
    append(mark.series, "%s", run->strategy);
    if (drawn->names_devices) {
        append(mark.series, " on ");
        append_device(mark.series, drawn, run->device);
    }
    append(mark.section, "%s", run->which->data.name);
    if (drawn->along == OVER_UNITS && !*run->skipped) {
        const bench_run *const first = baseline(drawn, run);
        if (drawn->request->is_weak)
            append(mark.section, ", about %" PRId64 " cells a compute unit",
                   first->cells / first->device->compute_units);
        else
            append(mark.section, ", %" PRId64 " cells", first->cells);
    }
    return mark;
}

static void add_bar(chart *drawn, const bench_run *run)
{
    plot_mark *const mark = &drawn->marks[drawn->count++];
    *mark = name_mark(drawn, run);
    if (*run->skipped) {
        append(mark->note, "%s does not fit", run->strategy);
        return;
    }
    mark->y = floor_multiple(run);
    append(mark->note, "%.1f \u00d7, %.4g ms, %.4g Mcells/s", mark->y, 1e3 * run->seconds.assemble,
           cells_a_second(run) / 1e6);
}

/* A phase that the strategy lacks has no point. */
static void add_point(chart *drawn, const bench_run *run, const char *panel, const char *axis,
                      double y)
{
    if (!(y > 0))
        return;
    plot_mark *const mark = &drawn->marks[drawn->count++];
    *mark = name_mark(drawn, run);
    mark->panel = panel;
    mark->y_axis = axis;
    mark->x = (double)(drawn->along == OVER_UNITS ? run->device->compute_units : run->cells);
    mark->y = y;
}

static void add_panel(chart *drawn, size_t panel, const bench_run *run)
{
    static const char time[] = "time (ms)";
    const bool is_over_units = drawn->along == OVER_UNITS;
    const struct {
        const char *title, *axis;
        double y;
    } panels[MARKS_A_RUN] = {
        {"Assembly", time, 1e3 * run->seconds.assemble},
        {"First phase: computing the cells", time, 1e3 * run->seconds.first_phase},
        {"Second phase: summing stored values", time, 1e3 * run->seconds.second_phase},
        {"Rate", "million cells a second", cells_a_second(run) / 1e6},
        {"Planning", time, 1e3 * run->seconds.plan},
        {is_over_units ? "Speed-up" : "Device memory", is_over_units ? "rate / first rate" : "MiB",
         is_over_units ? cells_a_second(run) / cells_a_second(baseline(drawn, run))
                       : (double)run->device_bytes / (1 << 20)},
    };
    add_point(drawn, run, panels[panel].title, panels[panel].axis, panels[panel].y);
}

static void add_marks(chart *drawn)
{
    const bench_run *const runs = drawn->results->runs, *const end =
                                                            runs + drawn->results->run_count;
    for (const bench_run *run = runs; drawn->along == NO_SWEEP && run < end; run++)
        add_bar(drawn, run);
    for (size_t panel = 0; drawn->along != NO_SWEEP && panel < MARKS_A_RUN; panel++)
        for (const bench_run *run = runs; run < end; run++)
            if (!*run->skipped)
                add_panel(drawn, panel, run);
}

static plot frame(const chart *drawn)
{
    if (drawn->along == OVER_UNITS)
        return (plot){PLOT_LINES, drawn->request->is_weak ? "Weak scaling" : "Strong scaling",
                      .x_axis = "compute units"};
    if (drawn->along == OVER_SIZES)
        return (plot){PLOT_LINES, "Scaling with the size of the mesh", .x_axis = "cells"};
    return (plot){PLOT_BARS, "Reassembly against the floor of memory traffic",
                  .x_axis = "time, as a multiple of the floor (less is better)"};
}

char *draw_bench_plot(const bench_request *request, const bench_results *results)
{
    chart drawn = {request, results,
                   .marks = calloc(MARKS_A_RUN * results->run_count, sizeof *drawn.marks)};
    if (!drawn.marks)
        return NULL;
    const size_t sizes = request->cells.count * request->refinements.count;
    const bool is_divided =
        results->device_count > 1 && results->device_count > request->devices.count;
    if (is_divided && (request->compute_units.count >= sizes || request->is_weak))
        drawn.along = OVER_UNITS;
    else if (sizes > 1)
        drawn.along = OVER_SIZES;
    drawn.names_devices =
        drawn.along == OVER_UNITS ? request->devices.count > 1 : results->device_count > 1;
    add_marks(&drawn);

    plot_text subtitle = "";
    append(subtitle, "Sumac %s, least of %" PRId32 " assemblies", sumac_version(),
           request->problem.repeats);
    if (!drawn.names_devices) {
        append(subtitle, ", on ");
        append_device(subtitle, &drawn, results->devices);
    }
    if (results->device_count == 1)
        append(subtitle, ", which copies %.0f GB/s", results->devices->copy_rate / 1e9);
    plot figure = frame(&drawn);
    figure.subtitle = subtitle;
    figure.marks = drawn.marks;
    figure.mark_count = drawn.count;
    char *const svg = draw_plot(&figure);
    free(drawn.marks);
    return svg;
}
