#include "post/picture_canvas.h"

#include "base/memory.h"

#include <math.h>

_Static_assert(sizeof(smc_colour) == 3, "rows of pixels are handed to libpng as they are");

static const smc_box nothing = {INFINITY, INFINITY, -INFINITY, -INFINITY};

sumac_status smc_canvas_create(smc_canvas *canvas, int32_t width, int32_t height, smc_error *error)
{
    const size_t count = (size_t)width * (size_t)height;
    *canvas = (smc_canvas){.width = width, .height = height, .traced = nothing};
    SMC_CHECK(SMC_NEW(error, canvas->pixels, count));
    SMC_CHECK(SMC_NEW(error, canvas->coverage, count));
    smc_canvas_fill(canvas, (smc_box){0, 0, width, height}, SMC_PAPER);
    return SUMAC_OK;
}

void smc_canvas_release(smc_canvas *canvas)
{
    free(canvas->pixels);
    free(canvas->coverage);
    *canvas = (smc_canvas){0};
}

typedef struct pixel_range {
    size_t left, top, right, bottom;
} pixel_range;

static size_t nearest_within(double place, int32_t size)
{
    return (size_t)fmin(fmax(floor(place + 0.5), 0), size);
}

static pixel_range pixels_in(const smc_canvas *canvas, smc_box box)
{
    return (pixel_range){
        nearest_within(box.left, canvas->width), nearest_within(box.top, canvas->height),
        nearest_within(box.right, canvas->width), nearest_within(box.bottom, canvas->height)};
}

void smc_canvas_fill(smc_canvas *canvas, smc_box box, smc_colour colour)
{
    const pixel_range range = pixels_in(canvas, box);
    for (size_t y = range.top; y < range.bottom; y++)
        for (size_t x = range.left; x < range.right; x++)
            canvas->pixels[y * (size_t)canvas->width + x] = colour;
}

void smc_canvas_frame(smc_canvas *canvas, smc_box box, double width, smc_colour colour)
{
    width = fmax(1, round(width));
    const smc_box outer = {box.left - width, box.top - width, box.right + width,
                           box.bottom + width};
    smc_canvas_fill(canvas, (smc_box){outer.left, outer.top, outer.right, box.top}, colour);
    smc_canvas_fill(canvas, (smc_box){outer.left, box.bottom, outer.right, outer.bottom}, colour);
    smc_canvas_fill(canvas, (smc_box){outer.left, box.top, box.left, box.bottom}, colour);
    smc_canvas_fill(canvas, (smc_box){box.right, box.top, outer.right, box.bottom}, colour);
}

void smc_canvas_trace(smc_canvas *canvas, const double from[2], const double to[2], double width)
{
    const double reach = width / 2 + 0.5;
    const double dx = to[0] - from[0], dy = to[1] - from[1], square = dx * dx + dy * dy;
    if (!isfinite(square))
        return;
    const smc_box box = {fmin(from[0], to[0]) - reach, fmin(from[1], to[1]) - reach,
                         fmax(from[0], to[0]) + reach, fmax(from[1], to[1]) + reach};
    const pixel_range range = pixels_in(canvas, box);
    for (size_t y = range.top; y < range.bottom; y++)
        for (size_t x = range.left; x < range.right; x++) {
            const double px = (double)x + 0.5 - from[0], py = (double)y + 0.5 - from[1];
            const double along = square > 0 ? fmin(fmax((px * dx + py * dy) / square, 0), 1) : 0;
            const double inside = reach - hypot(px - along * dx, py - along * dy);
            const uint8_t covered = (uint8_t)(UINT8_MAX * fmin(fmax(inside, 0), 1));
            uint8_t *const kept = &canvas->coverage[y * (size_t)canvas->width + x];
            *kept = SMC_MAX(*kept, covered);
        }
    const smc_box before = canvas->traced;
    canvas->traced = (smc_box){fmin(before.left, box.left), fmin(before.top, box.top),
                               fmax(before.right, box.right), fmax(before.bottom, box.bottom)};
}

void smc_canvas_paint(smc_canvas *canvas, smc_colour colour)
{
    const pixel_range range = pixels_in(canvas, canvas->traced);
    for (size_t y = range.top; y < range.bottom; y++)
        for (size_t x = range.left; x < range.right; x++) {
            const size_t place = y * (size_t)canvas->width + x;
            const double share = canvas->coverage[place] / (double)UINT8_MAX;
            canvas->pixels[place] = smc_colour_mix(canvas->pixels[place], colour, share);
            canvas->coverage[place] = 0;
        }
    canvas->traced = nothing;
}

smc_colour smc_colour_mix(smc_colour first, smc_colour second, double share)
{
    smc_colour mixed;
    for (size_t c = 0; c < 3; c++)
        mixed.rgb[c] = (uint8_t)(first.rgb[c] + share * (second.rgb[c] - first.rgb[c]) + 0.5);
    return mixed;
}
