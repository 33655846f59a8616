/* Each thread takes a band of rows, and finds the nearest triangle at several samples a pixel.
 * Lines lie wherever neighbouring samples disagree, so they need no topology, are hidden by
 * whatever is in front, and follow the outline of a curved body. */
#include "post/picture_raster.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <float.h>
#include <math.h>

enum { SAMPLES = 3, BAND_ROWS = 32 }; /* samples along a pixel's side, and rows of pixels */

#define NO_TRIANGLE UINT32_MAX

/* A linear function of a sample's column and row. */
typedef struct plane {
    double across, down, constant;
} plane;

typedef struct face {
    plane depth, share;
    float normal[3], light;
    int32_t top, bottom; /* its rows of samples */
} face;

typedef struct raster {
    const smc_surface *surface;
    smc_raster_style style;
    smc_canvas *canvas;
    double middle[2], centre[2], zoom; /* takes the surface's middle to the box's centre */
    int32_t left, top, right, bottom;  /* the pixels that the surface and its outline may touch */
    int32_t reach;                     /* half a line's width, in samples */
    face *faces;
} raster;

/* Samples have a rim of `reach` around those of the band's own pixels. */
typedef struct band {
    int32_t left, top, width, height;
    uint32_t *nearest;
    float *depths;
} band;

static double at(plane function, int32_t column, int32_t row)
{
    return function.across * column + function.down * row + function.constant;
}

static size_t place_in(const band *samples, int32_t column, int32_t row)
{
    return (size_t)(row - samples->top) * (size_t)samples->width + (size_t)(column - samples->left);
}

static void project(const raster *scene, size_t triangle, double p[3][3])
{
    for (size_t c = 0; c < 3; c++) {
        const float *const corner = scene->surface->triangles[triangle].corners[c];
        p[c][0] = scene->centre[0] + scene->zoom * (corner[0] - scene->middle[0]);
        p[c][1] = scene->centre[1] - scene->zoom * (corner[1] - scene->middle[1]);
        p[c][2] = scene->zoom * corner[2];
    }
}

static double twice_area(double p[3][3])
{
    return (p[1][0] - p[0][0]) * (p[2][1] - p[0][1]) - (p[2][0] - p[0][0]) * (p[1][1] - p[0][1]);
}

static plane plane_through(double p[3][3], double first, double second, double third)
{
    const double area = twice_area(p), rise[2] = {second - first, third - first};
    const double across = (rise[0] * (p[2][1] - p[0][1]) - rise[1] * (p[1][1] - p[0][1])) / area;
    const double down = (rise[1] * (p[1][0] - p[0][0]) - rise[0] * (p[2][0] - p[0][0])) / area;
    return (plane){across, down, first - across * p[0][0] - down * p[0][1]};
}

/* Lit from the upper left, and so mildly that colours can still be read off the bar. A face that
 * looks at the eye has the bar's very colours. */
static float light_on(const float normal[3])
{
    const float lit = -0.35F * normal[0] - 0.55F * normal[1] + 0.76F * normal[2];
    return fminf(1, 0.75F + 0.33F * fmaxf(lit, -0.2F));
}

/* No wider than the rounding of its corners, which leaves it no slope to light or to outline. */
static bool is_sliver(const raster *scene, double p[3][3])
{
    double extent = 0;
    for (size_t d = 0; d < 2; d++)
        extent += fabs(p[1][d] - p[0][d]) + fabs(p[2][d] - p[0][d]);
    return !(fabs(twice_area(p)) > 4 * (double)FLT_EPSILON * scene->zoom * extent);
}

static sumac_status prepare_faces(void *data, const smc_range *range)
{
    const raster *const scene = data;
    for (size_t t = range->begin; t < range->end; t++) {
        const float *const shares = scene->surface->triangles[t].shares;
        face *const made = &scene->faces[t];
        double p[3][3];
        project(scene, t, p);
        if (is_sliver(scene, p))
            continue;
        made->depth = plane_through(p, p[0][2], p[1][2], p[2][2]);
        made->share = plane_through(p, shares[0], shares[1], shares[2]);
        const double length = hypot(hypot(made->depth.across, made->depth.down), 1);
        made->normal[0] = (float)(-made->depth.across / length);
        made->normal[1] = (float)(-made->depth.down / length);
        made->normal[2] = (float)(1 / length);
        made->light = light_on(made->normal);
        made->top = (int32_t)floor(fmin(fmin(p[0][1], p[1][1]), p[2][1]));
        made->bottom = (int32_t)ceil(fmax(fmax(p[0][1], p[1][1]), p[2][1])) + 1;
    }
    return SUMAC_OK;
}

/* Triangles overlap by a hair, lest rounding open a crack between two. */
static void cover(const raster *scene, uint32_t triangle, const band *samples)
{
    const face *const own = &scene->faces[triangle];
    const double hair = 0.03;
    double p[3][3];
    project(scene, triangle, p);
    const int32_t end = SMC_MIN(own->bottom, samples->top + samples->height);
    for (int32_t row = SMC_MAX(own->top, samples->top); row < end; row++) {
        smc_interval span = SMC_EMPTY_INTERVAL;
        for (size_t c = 0; c < 3; c++) {
            const double *const a = p[c], *const b = p[(c + 1) % 3];
            if (row < SMC_MIN(a[1], b[1]) - hair || row > SMC_MAX(a[1], b[1]) + hair)
                continue;
            const double along = a[1] == b[1] ? 0 : (row - a[1]) / (b[1] - a[1]);
            smc_interval_include(&span, a[0] + fmin(fmax(along, 0), 1) * (b[0] - a[0]));
        }
        if (span.low > span.high)
            continue;
        const int32_t last = (int32_t)fmin(span.high + hair, samples->left + samples->width - 1);
        for (int32_t column = (int32_t)ceil(fmax(span.low - hair, samples->left)); column <= last;
             column++) {
            const size_t place = place_in(samples, column, row);
            const float depth = (float)at(own->depth, column, row);
            if (samples->nearest[place] == NO_TRIANGLE || depth > samples->depths[place]) {
                samples->nearest[place] = triangle;
                samples->depths[place] = depth;
            }
        }
    }
}

/* Whether a line runs between two samples of different triangles. */
static bool are_parted(const raster *scene, uint32_t own, uint32_t other, const int32_t here[2],
                       const int32_t there[2])
{
    const float sharp = 0.86F; /* a cosine; just over 30 degrees, so that twelve sides look round */
    if (own == NO_TRIANGLE || other == NO_TRIANGLE ||
        scene->surface->triangles[own].material != scene->surface->triangles[other].material)
        return true;
    const face *const a = &scene->faces[own], *const b = &scene->faces[other];
    if (a->normal[0] * b->normal[0] + a->normal[1] * b->normal[1] + a->normal[2] * b->normal[2] <
        sharp)
        return true;
    /* Faces that meet do so between the samples, where their gap changes sign. */
    const double gap_here = at(a->depth, here[0], here[1]) - at(b->depth, here[0], here[1]);
    const double gap_there = at(a->depth, there[0], there[1]) - at(b->depth, there[0], there[1]);
    return gap_here * gap_there > 0 && fmin(fabs(gap_here), fabs(gap_there)) > 2.0 * scene->reach;
}

static smc_colour colour_sample(const raster *scene, const band *samples, int32_t column,
                                int32_t row)
{
    static const int32_t ways[][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    const uint32_t own = samples->nearest[place_in(samples, column, row)];
    const smc_triangle *const triangles = scene->surface->triangles;
    double ink = 0;
    for (size_t w = 0; w < SMC_LENGTH(ways); w++) {
        const int32_t there[2] = {column + scene->reach * ways[w][0],
                                  row + scene->reach * ways[w][1]};
        const uint32_t other = samples->nearest[place_in(samples, there[0], there[1])];
        if (other != own && are_parted(scene, own, other, (const int32_t[]){column, row}, there))
            ink = 0.75;
    }
    for (size_t w = 0; scene->style.shows_cells && ink == 0 && w < SMC_LENGTH(ways); w++) {
        const uint32_t next =
            samples->nearest[place_in(samples, column + ways[w][0], row + ways[w][1])];
        if (own != NO_TRIANGLE && next != NO_TRIANGLE &&
            triangles[own].cell != triangles[next].cell)
            ink = 0.4;
    }
    smc_colour colour = SMC_PAPER;
    if (own != NO_TRIANGLE) {
        colour = smc_palette_colour(scene->style.palette, at(scene->faces[own].share, column, row));
        colour = smc_colour_mix((smc_colour){{0}}, colour, scene->faces[own].light);
    }
    return ink > 0 ? smc_colour_mix(colour, SMC_INK, ink) : colour;
}

static smc_colour colour_pixel(const raster *scene, const band *samples, int32_t x, int32_t y)
{
    uint32_t sums[3] = {0};
    for (int32_t s = 0; s < SAMPLES * SAMPLES; s++) {
        const smc_colour sample =
            colour_sample(scene, samples, SAMPLES * x + s % SAMPLES, SAMPLES * y + s / SAMPLES);
        for (size_t c = 0; c < 3; c++)
            sums[c] += sample.rgb[c];
    }
    smc_colour mean;
    for (size_t c = 0; c < 3; c++)
        mean.rgb[c] = (uint8_t)((sums[c] + SAMPLES * SAMPLES / 2) / (SAMPLES * SAMPLES));
    return mean;
}

static sumac_status draw_band(void *data, const smc_range *range)
{
    const raster *const scene = data;
    const smc_canvas *const canvas = scene->canvas;
    sumac_status status = SUMAC_OK;
    const int32_t top = scene->top + (int32_t)range->begin,
                  bottom = scene->top + (int32_t)range->end;
    band samples = {.left = SAMPLES * scene->left - scene->reach,
                    .top = SAMPLES * top - scene->reach,
                    .width = SAMPLES * (scene->right - scene->left) + 2 * scene->reach,
                    .height = SAMPLES * (bottom - top) + 2 * scene->reach};
    const size_t count = (size_t)samples.width * (size_t)samples.height;
    SMC_TRY(SMC_NEW(range->error, samples.nearest, count));
    SMC_TRY(SMC_NEW(range->error, samples.depths, count));
    for (size_t s = 0; s < count; s++)
        samples.nearest[s] = NO_TRIANGLE;
    for (uint32_t t = 0; t < scene->surface->count; t++)
        if (SMC_MAX(scene->faces[t].top, samples.top) <
            SMC_MIN(scene->faces[t].bottom, samples.top + samples.height))
            cover(scene, t, &samples);
    for (int32_t y = top; y < bottom; y++)
        for (int32_t x = scene->left; x < scene->right; x++)
            canvas->pixels[(size_t)y * (size_t)canvas->width + (size_t)x] =
                colour_pixel(scene, &samples, x, y);
done:
    free(samples.nearest);
    free(samples.depths);
    return status;
}

static void fit(raster *scene, smc_box box)
{
    const double room[2] = {box.right - box.left, box.bottom - box.top};
    double sizes[2], fill = 1e-9;
    for (size_t d = 0; d < 2; d++) {
        smc_interval extent = SMC_EMPTY_INTERVAL;
        for (size_t t = 0; t < scene->surface->count; t++)
            for (size_t c = 0; c < 3; c++)
                smc_interval_include(&extent, scene->surface->triangles[t].corners[c][d]);
        scene->middle[d] = (extent.low + extent.high) / 2;
        sizes[d] = fmax(extent.high - extent.low, 0);
        fill = fmax(fill, sizes[d] / room[d]);
    }
    scene->zoom = SAMPLES / fill;
    const double x = (box.left + box.right) / 2, y = (box.top + box.bottom) / 2;
    const double half_width = sizes[0] / fill / 2 + scene->reach + 1;
    const double half_height = sizes[1] / fill / 2 + scene->reach + 1;
    scene->centre[0] = SAMPLES * x;
    scene->centre[1] = SAMPLES * y;
    scene->left = (int32_t)fmax(x - half_width, 0);
    scene->right = (int32_t)fmin(x + half_width, scene->canvas->width);
    scene->top = (int32_t)fmax(y - half_height, 0);
    scene->bottom = (int32_t)fmin(y + half_height, scene->canvas->height);
}

sumac_status smc_surface_draw(const smc_surface *surface, smc_raster_style style, smc_box box,
                              smc_canvas *canvas, smc_error *error)
{
    sumac_status status = SUMAC_OK;
    raster scene = {.surface = surface,
                    .style = style,
                    .canvas = canvas,
                    .reach = (int32_t)fmax(1, round(1.7 * style.unit))};
    fit(&scene, box);
    SMC_TRY(SMC_NEW(error, scene.faces, surface->count));
    SMC_TRY(smc_parallel_for(surface->count, 1 << 14, prepare_faces, &scene, error));
    SMC_TRY(
        smc_parallel_for((size_t)(scene.bottom - scene.top), BAND_ROWS, draw_band, &scene, error));
done:
    free(scene.faces);
    return status;
}
