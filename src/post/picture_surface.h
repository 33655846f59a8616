/* The triangles that show a field on a mesh of two or three dimensions. */
#ifndef SUMAC_POST_PICTURE_SURFACE_H
#define SUMAC_POST_PICTURE_SURFACE_H

#include "post/picture_field.h"
#include "post/picture_raster.h"

/* Removes what lies on the eye's side of a plane, in the body before it is deformed. */
typedef struct smc_cut {
    bool is_made;
    uint32_t axis;
    double place;
} smc_cut;

typedef struct smc_scene {
    const smc_drawn_field *field;
    smc_field_survey survey;
    smc_interval range; /* of the colour map */
    double scale;       /* of the displacement */
    double axes[3][3];  /* to the right, upwards, and towards the eye */
    smc_cut cut;
} smc_scene;

/* Appends a solid's boundary and cut, or a surface's cells, divided so as to look smooth. */
sumac_status smc_surface_collect(const smc_scene *scene, smc_surface *surface, smc_error *error);

#endif
