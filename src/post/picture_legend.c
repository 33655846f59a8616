/* The colour bar, and the small axes. */
#include "post/picture_page.h"

#include <stdio.h>

enum { BAR_WIDTH = 24, BAR_HEIGHT = 460, TICK = 6, LINE = 28, ARROW = 38 }; /* in units */

static void draw_gradient(const smc_page *page, const smc_palette *palette, smc_interval range,
                          smc_box bar)
{
    for (int32_t row = 0; row < bar.bottom - bar.top; row++) {
        const double share =
            smc_interval_is_flat(range) ? 0.5 : (row + 0.5) / (bar.bottom - bar.top);
        smc_canvas_fill(page->canvas,
                        (smc_box){bar.left, bar.bottom - row - 1, bar.right, bar.bottom - row},
                        smc_palette_colour(palette, share));
    }
    smc_canvas_frame(page->canvas, bar, page->unit, SMC_INK);
}

static void draw_ticks(const smc_page *page, const smc_ticks *ticks, smc_interval range,
                       smc_box bar)
{
    const double unit = page->unit, thickness = fmax(1, round(unit));
    for (uint32_t t = 0; t < ticks->count; t++) {
        const double share = smc_interval_share(range, ticks->values[t]);
        const double y = round(bar.bottom - share * (bar.bottom - bar.top + thickness));
        smc_canvas_fill(page->canvas,
                        (smc_box){bar.right, y, bar.right + TICK * unit, y + thickness}, SMC_INK);
        smc_font_draw(page->canvas, bar.right + 2 * TICK * unit, y,
                      smc_page_lettering(page, SMC_FLUSH_LEFT), ticks->labels[t].text);
    }
}

double smc_draw_colour_bar(const smc_page *page, smc_interval range, const smc_field_survey *survey,
                           smc_palette *palette)
{
    const double unit = page->unit;
    smc_lettering style = smc_page_lettering(page, SMC_FLUSH_LEFT);
    const double height =
        fmin(BAR_HEIGHT * unit, page->box.bottom - page->box.top - 5 * LINE * unit);
    const smc_ticks ticks = smc_ticks_of(range, (uint32_t)(height / (45 * unit)));
    smc_palette_fill(palette);
    if (page->choices->has_bands && ticks.count > 0)
        smc_palette_band(palette, range, ticks.step / 2);
    char most[48] = "", least[48] = "";
    if (survey->values.low <= survey->values.high) {
        (void)snprintf(most, sizeof most, "max %s",
                       smc_label_value(survey->values.high, survey->values).text);
        (void)snprintf(least, sizeof least, "min %s",
                       smc_label_value(survey->values.low, survey->values).text);
    }
    style.room =
        fmax(130 * unit, fmax(smc_font_width(most, style.size), smc_font_width(least, style.size)));
    for (uint32_t t = 0; t < ticks.count; t++)
        style.room = fmax(style.room, (BAR_WIDTH + 2 * TICK) * unit +
                                          smc_font_width(ticks.labels[t].text, style.size));

    const double left = round(page->box.right - style.room);
    const double top = round((page->box.top + page->box.bottom - height) / 2);
    const smc_box bar = {left, top, left + round(BAR_WIDTH * unit), top + round(height)};
    draw_gradient(page, palette, range, bar);
    draw_ticks(page, &ticks, range, bar);
    style.colour = SMC_FAINT_INK;
    smc_font_draw(page->canvas, left, bar.top - LINE * unit, style, most);
    smc_font_draw(page->canvas, left, bar.bottom + LINE * unit, style, least);
    style.colour = SMC_INK;
    style.size *= 1.15;
    smc_font_draw(page->canvas, left, bar.top - 2.1 * LINE * unit, style, page->quantity);
    return left;
}

void smc_draw_axes(const smc_page *page, const double (*axes)[3])
{
    const double unit = page->unit;
    double origin[2] = {page->box.left, page->box.bottom};
    for (size_t d = 0; d < 3; d++) {
        origin[0] = fmax(origin[0], page->box.left - axes[0][d] * ARROW * unit);
        origin[1] = fmin(origin[1], page->box.bottom + axes[1][d] * ARROW * unit);
    }
    for (size_t d = 0; d < 3; d++) {
        const double length = hypot(axes[0][d], axes[1][d]);
        if (length < 0.2)
            continue;
        const double way[2] = {unit * axes[0][d] / length, -unit * axes[1][d] / length};
        const double tip[2] = {origin[0] + ARROW * length * way[0],
                               origin[1] + ARROW * length * way[1]};
        smc_canvas_trace(page->canvas, origin, tip, 1.5 * unit);
        for (int side = -1; side <= 1; side += 2) {
            const double barb[2] = {tip[0] - 7 * way[0] + side * 3 * way[1],
                                    tip[1] - 7 * way[1] - side * 3 * way[0]};
            smc_canvas_trace(page->canvas, tip, barb, 1.5 * unit);
        }
        smc_canvas_paint(page->canvas, SMC_FAINT_INK);
        smc_font_draw(page->canvas, tip[0] + 12 * way[0], tip[1] + 12 * way[1] - 2 * unit,
                      smc_page_lettering(page, SMC_CENTRED), (const char[]){"xyz"[d], '\0'});
    }
}
