/* What surrounds a plot: its background, titles and legend. */
#include "tools/plot_parts.h"

#include <stdlib.h>

enum { KEY_WIDTH = 24, KEY_GAP = 6, ENTRY_GAP = 18 };

static void draw_key(FILE *svg, plot_kind kind, size_t series, double x, double middle)
{
    (void)fprintf(svg, "<path d=\"M%.1f %.1fh%d\" stroke=\"%s\" stroke-width=\"%d\"/>\n", x, middle,
                  KEY_WIDTH, series_colour(series), kind == PLOT_BARS ? 12 : 2);
    if (kind == PLOT_LINES)
        draw_marker(svg, series, x + KEY_WIDTH / 2.0, middle);
}

static double draw_legend(FILE *svg, const plot *figure, double baseline)
{
    double x = PLOT_MARGIN;
    for (size_t m = 0, series = 0; m < figure->mark_count; m++) {
        if (first_of_series(figure, m) != m)
            continue;
        const char *const name = figure->marks[m].series;
        const double width = KEY_WIDTH + KEY_GAP + text_width(name);
        if (series > 0 && x + width > PLOT_WIDTH - PLOT_MARGIN) {
            x = PLOT_MARGIN;
            baseline += LINE_HEIGHT;
        }
        draw_key(svg, figure->kind, series++, x, baseline - 4);
        draw_text(svg, x + KEY_WIDTH + KEY_GAP, baseline, "start", PLAIN, name);
        x += width + ENTRY_GAP;
    }
    return baseline + LINE_HEIGHT;
}

static double draw_contents(FILE *svg, const plot *figure)
{
    double y = PLOT_MARGIN + 12;
    draw_text(svg, PLOT_MARGIN, y, "start", TITLE, figure->title);
    y += LINE_HEIGHT + 2;
    draw_text(svg, PLOT_MARGIN, y, "start", PLAIN, figure->subtitle);
    y = draw_legend(svg, figure, y + 1.5 * LINE_HEIGHT);
    return figure->kind == PLOT_BARS ? draw_bars(svg, figure, y) : draw_lines(svg, figure, y);
}

/* Gives the height that the contents took. The background is opaque, for the sake of dark pages. */
static double draw_document(FILE *svg, const plot *figure, double height)
{
    (void)fprintf(svg,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%.0f\" "
                  "viewBox=\"0 0 %d %.0f\" font-family=\"Helvetica, Arial, sans-serif\" "
                  "font-size=\"12\" fill=\"#222222\">\n"
                  "<rect width=\"100%%\" height=\"100%%\" rx=\"6\" fill=\"#ffffff\"/>\n",
                  PLOT_WIDTH, height, PLOT_WIDTH, height);
    height = draw_contents(svg, figure) + PLOT_MARGIN;
    (void)fputs("</svg>\n", svg);
    return height;
}

static char *draw_to_memory(const plot *figure, double *height)
{
    char *text = NULL;
    size_t length = 0;
    FILE *const svg = open_memstream(&text, &length);
    if (!svg)
        return NULL;
    *height = draw_document(svg, figure, *height);
    const bool has_failed = ferror(svg);
    if (fclose(svg) == 0 && !has_failed)
        return text;
    free(text);
    return NULL;
}

/* The height comes first in the file, so a first drawing finds it. */
char *draw_plot(const plot *figure)
{
    double height = 0;
    char *const draft = draw_to_memory(figure, &height);
    if (!draft)
        return NULL;
    free(draft);
    return draw_to_memory(figure, &height);
}
