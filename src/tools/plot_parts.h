/* What the two kinds of plot are drawn with. Lengths are in pixels, and y runs down. */
#ifndef SUMAC_TOOLS_PLOT_PARTS_H
#define SUMAC_TOOLS_PLOT_PARTS_H

#include "tools/plot.h"

#include <stdio.h>

enum { PLOT_WIDTH = 900, PLOT_MARGIN = 20, LINE_HEIGHT = 18 };

typedef enum text_style { PLAIN, HEADING, TITLE, UPRIGHT } text_style;

/* `anchor` is "start", "middle" or "end". Any bytes stay text. */
void draw_text(FILE *svg, double x, double y, const char *anchor, text_style style,
               const char *text);

/* An estimate, since the viewer chooses the font. */
double text_width(const char *text);
void draw_grid_line(FILE *svg, double x1, double y1, double x2, double y2);

/* Such as 0.05, 200 or 9.5k. */
void draw_tick_label(FILE *svg, double x, double y, const char *anchor, double value);

/* These find the first mark of the same series or section. */
size_t first_of_series(const plot *figure, size_t mark);
size_t first_of_section(const plot *figure, size_t mark);

/* The place of the mark's series in the legend, which picks its looks. */
size_t series_number(const plot *figure, size_t mark);
const char *series_colour(size_t series);
void draw_marker(FILE *svg, size_t series, double x, double y);

/* Each starts at `top`, and gives where it ended. */
double draw_bars(FILE *svg, const plot *figure, double top);
double draw_lines(FILE *svg, const plot *figure, double top);

#endif
