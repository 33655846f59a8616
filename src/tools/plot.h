/* Bar and line plots, as SVG. */
#ifndef SUMAC_TOOLS_PLOT_H
#define SUMAC_TOOLS_PLOT_H

#include <stdbool.h>
#include <stddef.h>

/* A longer text is cut. */
enum { PLOT_TEXT_BYTES = 160 };
typedef char plot_text[PLOT_TEXT_BYTES];

/* Marks with equal texts share a section, panel or series. Each comes where it is first named. */
typedef struct plot_mark {
    plot_text section; /* a group of bars, or the heading of some panels of lines */
    plot_text series;
    plot_text note;             /* of a bar: what stands at its end */
    const char *panel, *y_axis; /* of a line */
    double x, y;                /* a bar has only y */
} plot_mark;

typedef enum plot_kind {
    PLOT_BARS, /* along one axis, from zero */
    PLOT_LINES /* on logarithmic axes, so x and y must be positive */
} plot_kind;

typedef struct plot {
    plot_kind kind;
    const char *title, *subtitle;
    const char *x_axis; /* the horizontal one, with its unit */
    const plot_mark *marks;
    size_t mark_count;
} plot;

/* NULL if memory ran out. Release the text with free(). */
char *draw_plot(const plot *figure);

#endif
