/* Groups of horizontal bars. */
#include "tools/plot_parts.h"

#include <math.h>

enum { BAR_PITCH = 16, BAR_HEIGHT = 14, GROUP_GAP = 12, LABEL_GAP = 8, MOST_TICKS = 8 };

typedef struct bar_axis {
    double left, pixels_a_unit, longest;
} bar_axis;

/* Leaves room for the groups' names on the left, and for the notes on the right. */
static bar_axis fit_axis(const plot *figure)
{
    double names = 0, notes = 0, longest = 0;
    for (size_t m = 0; m < figure->mark_count; m++) {
        names = fmax(names, text_width(figure->marks[m].section));
        notes = fmax(notes, text_width(figure->marks[m].note));
        longest = fmax(longest, figure->marks[m].y);
    }
    longest = longest > 0 ? longest : 1;
    const double left = PLOT_MARGIN + fmin(names, PLOT_WIDTH / 3.0) + LABEL_GAP;
    const double right = PLOT_WIDTH - PLOT_MARGIN - fmin(notes, PLOT_WIDTH / 3.0) - LABEL_GAP;
    return (bar_axis){left, (right - left) / longest, longest};
}

static double round_step(double longest)
{
    const double least = longest / MOST_TICKS, decade = pow(10, floor(log10(least)));
    return decade * (least <= decade ? 1 : least <= 2 * decade ? 2 : least <= 5 * decade ? 5 : 10);
}

static void draw_axis(FILE *svg, const plot *figure, bar_axis axis, double top, double bottom)
{
    const double step = round_step(axis.longest);
    for (int tick = 0; tick * step <= axis.longest; tick++) {
        const double x = axis.left + tick * step * axis.pixels_a_unit;
        draw_grid_line(svg, x, top, x, bottom);
        draw_tick_label(svg, x, bottom + LINE_HEIGHT - 4, "middle", tick * step);
    }
    draw_text(svg, axis.left + axis.longest * axis.pixels_a_unit / 2, bottom + 2 * LINE_HEIGHT,
              "middle", PLAIN, figure->x_axis);
}

static double draw_group(FILE *svg, const plot *figure, bar_axis axis, size_t first, double top)
{
    double y = top;
    for (size_t m = first; m < figure->mark_count; m++) {
        if (first_of_section(figure, m) != first)
            continue;
        const double length = figure->marks[m].y * axis.pixels_a_unit;
        (void)fprintf(svg,
                      "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>\n",
                      axis.left, y, length, BAR_HEIGHT, series_colour(series_number(figure, m)));
        draw_text(svg, axis.left + length + LABEL_GAP / 2.0, y + BAR_HEIGHT - 3, "start", PLAIN,
                  figure->marks[m].note);
        y += BAR_PITCH;
    }
    draw_text(svg, axis.left - LABEL_GAP, (top + y) / 2 + 3, "end", PLAIN,
              figure->marks[first].section);
    return y + GROUP_GAP;
}

double draw_bars(FILE *svg, const plot *figure, double top)
{
    const bar_axis axis = fit_axis(figure);
    double bottom = top;
    for (size_t m = 0; m < figure->mark_count; m++)
        bottom += BAR_PITCH + (first_of_section(figure, m) == m ? GROUP_GAP : 0);
    draw_axis(svg, figure, axis, top, bottom);
    double y = top + GROUP_GAP / 2.0;
    for (size_t m = 0; m < figure->mark_count; m++)
        if (first_of_section(figure, m) == m)
            y = draw_group(svg, figure, axis, m, y);
    return bottom + 2 * LINE_HEIGHT;
}
