/* Draws bars as `sumac bench` does, for the scripts here.
 *
 *   bar_chart TITLE SUBTITLE AXIS [GROUP SERIES LENGTH NOTE]... >FILE.svg
 */
#include "tools/plot.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { HEADING_WORDS = 4, BAR_WORDS = 4 };

static bool parse_bar(char *const *words, plot_mark *bar)
{
    char *end = NULL;
    (void)snprintf(bar->section, sizeof bar->section, "%s", words[0]);
    (void)snprintf(bar->series, sizeof bar->series, "%s", words[1]);
    (void)snprintf(bar->note, sizeof bar->note, "%s", words[3]);
    bar->y = strtod(words[2], &end);
    return end != words[2] && !*end && bar->y >= 0 && isfinite(bar->y);
}

int main(int argc, char **argv)
{
    plot_mark *const bars = calloc((size_t)argc, sizeof *bars);
    bool is_valid = bars && argc > HEADING_WORDS && (argc - HEADING_WORDS) % BAR_WORDS == 0;
    size_t count = 0;
    for (int word = HEADING_WORDS; is_valid && word < argc; word += BAR_WORDS)
        is_valid = parse_bar(&argv[word], &bars[count++]);
    char *const svg =
        is_valid ? draw_plot(&(plot){PLOT_BARS, argv[1], argv[2], argv[3], bars, count}) : NULL;
    const bool is_written = svg && fputs(svg, stdout) >= 0 && fflush(stdout) == 0;
    if (!is_written)
        (void)fputs(is_valid
                        ? "bar_chart: cannot write the plot\n"
                        : "usage: bar_chart TITLE SUBTITLE AXIS [GROUP SERIES LENGTH NOTE]...\n",
                    stderr);
    free(svg);
    free(bars);
    return is_written ? EXIT_SUCCESS : EXIT_FAILURE;
}
