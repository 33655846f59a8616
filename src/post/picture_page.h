/* What the pictures of a field share: the page, its heading, and the two kinds of drawing. */
#ifndef SUMAC_POST_PICTURE_PAGE_H
#define SUMAC_POST_PICTURE_PAGE_H

#include "assemble/plot_options.h"
#include "base/text.h"
#include "post/picture_field.h"
#include "post/picture_font.h"

/* In units. */
enum { SMC_PAGE_MARGIN = 40, SMC_PAGE_LETTER = 14 };

typedef struct smc_page {
    smc_canvas *canvas;
    const smc_plot_choices *choices;
    const char *quantity; /* its name, to label a scale with */
    double unit;          /* a pixel, at the usual size */
    smc_box box;          /* all that lies under the heading, within the margins */
    smc_text notes;       /* the heading's second line, which a drawing adds to */
} smc_page;

static inline smc_lettering smc_page_lettering(const smc_page *page, smc_alignment alignment)
{
    return (smc_lettering){SMC_PAGE_LETTER * page->unit, SMC_INK, alignment, 0};
}

/* What goes before another note. */
static inline const char *smc_page_separator(const smc_page *page)
{
    return page->notes.length > 0 ? ", " : "";
}

/* Fails if the cut that was asked for cannot be made. */
sumac_status smc_check_cut(const sumac_mesh *mesh, const smc_plot_choices *choices,
                           smc_error *error);

/* On a mesh of two or three dimensions, and on one of one. */
sumac_status smc_draw_body(smc_page *page, const smc_drawn_field *field, smc_error *error);
void smc_draw_graph(smc_page *page, const smc_drawn_field *field);

/* At the right of the page's box. Gives its colours, and returns its own left edge. */
double smc_draw_colour_bar(const smc_page *page, smc_interval range, const smc_field_survey *survey,
                           smc_palette *palette);

/* In the lower left corner of the box. `axes` point right, up and at the eye. */
void smc_draw_axes(const smc_page *page, const double (*axes)[3]);

#endif
