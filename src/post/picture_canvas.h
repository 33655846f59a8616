/* An image in memory, and antialiased drawing on it. Pixel (i, j) is the unit square whose upper
 * left corner is (i, j); y runs down. Whatever lies outside the image is dropped. */
#ifndef SUMAC_POST_PICTURE_CANVAS_H
#define SUMAC_POST_PICTURE_CANVAS_H

#include "base/error.h"

typedef struct smc_colour {
    uint8_t rgb[3]; /* sRGB */
} smc_colour;

#define SMC_PAPER ((smc_colour){{255, 255, 255}})
#define SMC_INK ((smc_colour){{32, 36, 44}})
#define SMC_FAINT_INK ((smc_colour){{104, 110, 120}})
#define SMC_ACCENT ((smc_colour){{28, 88, 176}})

typedef struct smc_box {
    double left, top, right, bottom;
} smc_box;

/* Starts zeroed. */
typedef struct smc_canvas {
    int32_t width, height;
    smc_colour *pixels; /* row by row */
    /* What has been traced and not yet painted, so that strokes that cross are no darker. */
    uint8_t *coverage;
    smc_box traced;
} smc_canvas;

sumac_status smc_canvas_create(smc_canvas *canvas, int32_t width, int32_t height, smc_error *error);
void smc_canvas_release(smc_canvas *canvas);

/* Fills the pixels whose centres are in the box. */
void smc_canvas_fill(smc_canvas *canvas, smc_box box, smc_colour colour);

/* A line of whole pixels just outside the box. */
void smc_canvas_frame(smc_canvas *canvas, smc_box box, double width, smc_colour colour);

/* Adds a stroke with round ends to those that the next smc_canvas_paint() colours. */
void smc_canvas_trace(smc_canvas *canvas, const double from[2], const double to[2], double width);
void smc_canvas_paint(smc_canvas *canvas, smc_colour colour);

/* `share` of the way from the first to the second. */
smc_colour smc_colour_mix(smc_colour first, smc_colour second, double share);

#endif
