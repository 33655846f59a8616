/* Panels of lines on logarithmic axes. */
#include "tools/plot_parts.h"

#include <math.h>
#include <string.h>

enum {
    COLUMNS = 3,
    PANEL_WIDTH = (PLOT_WIDTH - 2 * PLOT_MARGIN) / COLUMNS,
    PANEL_HEIGHT = 270,
    /* Around a panel's frame: */
    LEFT_ROOM = 54,
    RIGHT_ROOM = 18,
    TOP_ROOM = 24,
    BOTTOM_ROOM = 50,
    INSET = 14, /* from the frame to the first and last x */
    LEAST_X_GAP = 36,
};

/* Maps the values from `least` to `most` onto the pixels from `start` to `end`. */
typedef struct log_axis {
    double least, most, start, end;
} log_axis;

/* A panel is known by its first mark. */
typedef struct panel {
    const plot *figure;
    size_t first;
    log_axis x, y;
} panel;

static double place(const log_axis *axis, double value)
{
    const double span = log(axis->most / axis->least);
    return axis->start +
           (axis->end - axis->start) * (span > 0 ? log(value / axis->least) / span : 0.5);
}

static bool share_panel(const plot_mark *a, const plot_mark *b)
{
    return strcmp(a->section, b->section) == 0 && strcmp(a->panel, b->panel) == 0;
}

/* The panel's mark with the least x past `after`, in a series or, for NULL, in any. */
static const plot_mark *next_mark(const panel *part, const char *series, double after)
{
    const plot_mark *const marks = part->figure->marks, *next = NULL;
    for (const plot_mark *mark = marks; mark < marks + part->figure->mark_count; mark++)
        if (share_panel(mark, &marks[part->first]) &&
            (!series || strcmp(series, mark->series) == 0) && mark->x > after &&
            (!next || mark->x < next->x))
            next = mark;
    return next;
}

/* Step 0 is 1, and the steps go on 2, 5, 10, 20. */
static double round_value(int step)
{
    static const double digits[] = {1, 2, 5};
    const int decade = (int)floor(step / 3.0);
    return digits[step - 3 * decade] * pow(10, decade);
}

static int step_below(double value)
{
    int step = 3 * (int)floor(log10(value)) + 2;
    while (round_value(step) > value)
        step--;
    return step;
}

static panel fit_panel(const plot *figure, size_t first, double left, double top)
{
    panel part = {
        figure, first,
        .x = {INFINITY, 0, left + LEFT_ROOM + INSET, left + PANEL_WIDTH - RIGHT_ROOM - INSET},
        .y = {INFINITY, 0, top + PANEL_HEIGHT - BOTTOM_ROOM, top + TOP_ROOM}};
    for (size_t m = first; m < figure->mark_count; m++) {
        const plot_mark *const mark = &figure->marks[m];
        if (!share_panel(mark, &figure->marks[first]))
            continue;
        part.x.least = fmin(part.x.least, mark->x);
        part.x.most = fmax(part.x.most, mark->x);
        part.y.least = fmin(part.y.least, round_value(step_below(mark->y)));
        part.y.most = fmax(part.y.most, round_value(step_below(mark->y) + 1));
    }
    return part;
}

static void draw_ticks(FILE *svg, const panel *part)
{
    const int lowest = step_below(part->y.least), highest = step_below(part->y.most);
    for (int step = lowest; step <= highest; step++) {
        if (highest - lowest > 9 && step % 3 != 0)
            continue;
        const double y = place(&part->y, round_value(step));
        draw_grid_line(svg, part->x.start - INSET, y, part->x.end + INSET, y);
        draw_tick_label(svg, part->x.start - INSET - 4, y + 4, "end", round_value(step));
    }
    double last = -INFINITY;
    for (const plot_mark *at = next_mark(part, NULL, 0); at; at = next_mark(part, NULL, at->x)) {
        const double x = place(&part->x, at->x);
        if (x - last < LEAST_X_GAP)
            continue;
        draw_grid_line(svg, x, part->y.start, x, part->y.end);
        draw_tick_label(svg, x, part->y.start + LINE_HEIGHT - 3, "middle", at->x);
        last = x;
    }
}

static void draw_frame(FILE *svg, const panel *part)
{
    const plot_mark *const first = &part->figure->marks[part->first];
    const double left = part->x.start - INSET, middle = (part->x.start + part->x.end) / 2;
    (void)fprintf(svg, "<path d=\"M%.1f %.1fV%.1fH%.1f\" fill=\"none\" stroke=\"#666666\"/>\n",
                  left, part->y.end, part->y.start, part->x.end + INSET);
    draw_text(svg, middle, part->y.end - 8, "middle", PLAIN, first->panel);
    draw_text(svg, middle, part->y.start + 2 * LINE_HEIGHT - 4, "middle", PLAIN,
              part->figure->x_axis);
    draw_text(svg, left - LEFT_ROOM + 12, (part->y.start + part->y.end) / 2, "middle", UPRIGHT,
              first->y_axis);
}

static void draw_series(FILE *svg, const panel *part, const char *name, size_t series)
{
    const plot_mark *const first = next_mark(part, name, 0);
    if (!first)
        return;
    (void)fprintf(svg, "<polyline fill=\"none\" stroke=\"%s\" stroke-width=\"2\" points=\"",
                  series_colour(series));
    for (const plot_mark *at = first; at; at = next_mark(part, name, at->x))
        (void)fprintf(svg, "%s%.1f,%.1f", at == first ? "" : " ", place(&part->x, at->x),
                      place(&part->y, at->y));
    (void)fputs("\"/>\n", svg);
    for (const plot_mark *at = first; at; at = next_mark(part, name, at->x))
        draw_marker(svg, series, place(&part->x, at->x), place(&part->y, at->y));
}

static void draw_panel(FILE *svg, const plot *figure, size_t first, double left, double top)
{
    const panel part = fit_panel(figure, first, left, top);
    draw_ticks(svg, &part);
    draw_frame(svg, &part);
    for (size_t m = 0, series = 0; m < figure->mark_count; m++)
        if (first_of_series(figure, m) == m)
            draw_series(svg, &part, figure->marks[m].series, series++);
}

static bool begins_panel(const plot *figure, size_t mark)
{
    for (size_t m = 0; m < mark; m++)
        if (share_panel(&figure->marks[m], &figure->marks[mark]))
            return false;
    return true;
}

static double draw_section(FILE *svg, const plot *figure, size_t first, double top)
{
    int column = 0;
    draw_text(svg, PLOT_MARGIN, top + LINE_HEIGHT - 6, "start", HEADING,
              figure->marks[first].section);
    top += LINE_HEIGHT;
    for (size_t m = first; m < figure->mark_count; m++) {
        if (first_of_section(figure, m) != first || !begins_panel(figure, m))
            continue;
        if (column == COLUMNS) {
            column = 0;
            top += PANEL_HEIGHT;
        }
        draw_panel(svg, figure, m, PLOT_MARGIN + PANEL_WIDTH * column++, top);
    }
    return top + PANEL_HEIGHT;
}

double draw_lines(FILE *svg, const plot *figure, double top)
{
    for (size_t m = 0; m < figure->mark_count; m++)
        if (first_of_section(figure, m) == m)
            top = draw_section(svg, figure, m, top);
    return top - LINE_HEIGHT;
}
