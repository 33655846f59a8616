/* Text, in a small font of strokes. It has ASCII and the multiplication sign, and draws a box for
 * any other character of UTF-8. */
#ifndef SUMAC_POST_PICTURE_FONT_H
#define SUMAC_POST_PICTURE_FONT_H

#include "post/picture_canvas.h"

#define SMC_TIMES "\xC3\x97"

typedef enum smc_alignment { SMC_FLUSH_LEFT, SMC_CENTRED, SMC_FLUSH_RIGHT } smc_alignment;

typedef struct smc_lettering {
    double size; /* the height of a capital, in pixels */
    smc_colour colour;
    smc_alignment alignment;
    double room; /* longer text shrinks to this width, unless that is 0 */
} smc_lettering;

double smc_font_width(const char *text, double size);

/* `y` is half way up the capitals. */
void smc_font_draw(smc_canvas *canvas, double x, double y, smc_lettering style, const char *text);

#endif
