#include "tools/plot_parts.h"

#include "tools/utf8.h"

#include <string.h>

/* Okabe and Ito's colours, which the colour-blind can tell apart, with grey for their yellow. */
static const char *const colours[] = {"#0072b2", "#e69f00", "#009e73", "#d55e00",
                                      "#cc79a7", "#56b4e9", "#000000", "#8c8c8c"};

/* A square, a diamond and three triangles. There are fewer than colours, so pairs differ. */
static const char *const markers[] = {"m-3.5-3.5h7v7h-7z", "m0-5l5 5l-5 5l-5-5z", "m0-5l5 9h-10z",
                                      "m0 5l5-9h-10z", "m5 0l-9 5v-10z"};

/* XML has no way to write most control characters, U+FFFE or U+FFFF. */
static bool is_unwritable(const char *text)
{
    return (unsigned char)*text < ' ' || strncmp(text, "\xef\xbf\xbe", 3) == 0 ||
           strncmp(text, "\xef\xbf\xbf", 3) == 0;
}

static void write_escaped(FILE *svg, const char *text)
{
    while (*text) {
        const size_t length = character_length(text);
        if (length == 0 || is_unwritable(text))
            (void)fputs("&#xfffd;", svg);
        else if (strchr("<>&", *text))
            (void)fprintf(svg, "&#%d;", *text);
        else
            (void)fwrite(text, 1, length, svg);
        text += length > 0 ? length : 1;
    }
}

void draw_text(FILE *svg, double x, double y, const char *anchor, text_style style,
               const char *text)
{
    (void)fprintf(svg, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\"", x, y, anchor);
    if (style == UPRIGHT)
        (void)fprintf(svg, " transform=\"rotate(-90 %.1f %.1f)\"", x, y);
    else if (style != PLAIN)
        (void)fprintf(svg, " font-weight=\"bold\" font-size=\"%d\"", style == TITLE ? 17 : 13);
    (void)fputc('>', svg);
    write_escaped(svg, text);
    (void)fputs("</text>\n", svg);
}

double text_width(const char *text)
{
    return 6.8 * (double)strlen(text);
}

void draw_grid_line(FILE *svg, double x1, double y1, double x2, double y2)
{
    (void)fprintf(svg, "<path d=\"M%.1f %.1fL%.1f %.1f\" stroke=\"#e0e0e0\"/>\n", x1, y1, x2, y2);
}

void draw_tick_label(FILE *svg, double x, double y, const char *anchor, double value)
{
    static const char *const prefixes[] = {"", "k", "M", "G"};
    size_t thousands = 0;
    for (; value >= 999.5 && thousands < 3; thousands++)
        value /= 1000;
    char label[32];
    (void)snprintf(label, sizeof label, "%.3g%s", value, prefixes[thousands]);
    draw_text(svg, x, y, anchor, PLAIN, label);
}

size_t first_of_series(const plot *figure, size_t mark)
{
    size_t first = 0;
    while (strcmp(figure->marks[first].series, figure->marks[mark].series) != 0)
        first++;
    return first;
}

size_t first_of_section(const plot *figure, size_t mark)
{
    size_t first = 0;
    while (strcmp(figure->marks[first].section, figure->marks[mark].section) != 0)
        first++;
    return first;
}

size_t series_number(const plot *figure, size_t mark)
{
    const size_t first = first_of_series(figure, mark);
    size_t number = 0;
    for (size_t m = 0; m < first; m++)
        number += first_of_series(figure, m) == m;
    return number;
}

const char *series_colour(size_t series)
{
    return colours[series % (sizeof colours / sizeof *colours)];
}

void draw_marker(FILE *svg, size_t series, double x, double y)
{
    (void)fprintf(svg, "<path d=\"M%.1f %.1f%s\" fill=\"%s\"/>\n", x, y,
                  markers[series % (sizeof markers / sizeof *markers)], series_colour(series));
}
