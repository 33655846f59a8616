/* Triangles to pixels, with a depth buffer, light and outlines. */
#ifndef SUMAC_POST_PICTURE_RASTER_H
#define SUMAC_POST_PICTURE_RASTER_H

#include "post/picture_scale.h"

#include <stddef.h>

typedef struct smc_triangle {
    float corners[3][3]; /* to the right, upwards, and towards the eye */
    float shares[3];     /* of the colour map */
    uint32_t cell, material;
} smc_triangle;

/* Starts zeroed. Release `triangles` with free(). */
typedef struct smc_surface {
    smc_triangle *triangles;
    size_t count, capacity;
} smc_surface;

typedef struct smc_raster_style {
    const smc_palette *palette;
    double unit;      /* 1 in a picture of the usual size */
    bool shows_cells; /* besides the outline, sharp edges and the borders of materials */
} smc_raster_style;

/* Draws it in parallel projection, as large as fits in the middle of the box. */
sumac_status smc_surface_draw(const smc_surface *surface, smc_raster_style style, smc_box box,
                              smc_canvas *canvas, smc_error *error);

#endif
