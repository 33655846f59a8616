/* A field on a mesh of lines, as a graph over the axis along which the mesh is longest. */
#include "post/picture_page.h"

#include "base/memory.h"

enum { SEGMENTS = 2000, MOST_DIVISIONS = 64, TICK = 6 };

typedef struct graph {
    const smc_page *page;
    const smc_drawn_field *field;
    uint32_t axis;
    smc_interval across, up;
    smc_box frame;
} graph;

typedef void segment_visitor(graph *chart, const smc_field_sample ends[2]);

static void visit_segments(graph *chart, segment_visitor *visit)
{
    const smc_space *const space = chart->field->sampling->space;
    const uint32_t n = SMC_MIN(SEGMENTS / space->mesh->cell_count + space->order, MOST_DIVISIONS);
    for (sumac_cell_type type = 0; type <= SMC_LAST_CELL_TYPE; type++) {
        if (!smc_has_cells(space->mesh, type))
            continue;
        double weights[MOST_DIVISIONS + 1][SMC_MAX_ORDER + 1];
        for (uint32_t k = 0; k <= n; k++)
            smc_field_weights(&space->elements[type], (const double[3]){(double)k / n}, weights[k]);
        for (uint32_t cell = 0; cell < space->mesh->blocks[type].count; cell++) {
            smc_field_sample ends[2];
            ends[1] = smc_field_interpolate(chart->field, type, cell, weights[0]);
            for (uint32_t k = 1; k <= n; k++) {
                ends[0] = ends[1];
                ends[1] = smc_field_interpolate(chart->field, type, cell, weights[k]);
                visit(chart, ends);
            }
        }
    }
}

static void include_segment(graph *chart, const smc_field_sample ends[2])
{
    smc_interval_include(&chart->up, ends[0].value);
    smc_interval_include(&chart->up, ends[1].value);
}

static double x_of(const graph *chart, double position)
{
    return chart->frame.left +
           smc_interval_share(chart->across, position) * (chart->frame.right - chart->frame.left);
}

static double y_of(const graph *chart, double value)
{
    const double share = fmin(fmax(smc_interval_share(chart->up, value), 0), 1);
    return chart->frame.bottom - share * (chart->frame.bottom - chart->frame.top);
}

static void trace_segment(graph *chart, const smc_field_sample ends[2])
{
    const double low = fmin(ends[0].value, ends[1].value),
                 high = fmax(ends[0].value, ends[1].value);
    if (!isfinite(ends[0].value) || !isfinite(ends[1].value) || low > chart->up.high ||
        high < chart->up.low)
        return;
    double places[2][2];
    for (size_t e = 0; e < 2; e++) {
        places[e][0] = x_of(chart, ends[e].position[chart->axis]);
        places[e][1] = y_of(chart, ends[e].value);
    }
    smc_canvas_trace(chart->page->canvas, places[0], places[1], 2.5 * chart->page->unit);
}

/* Leaves some room above and below the curve. */
static smc_interval with_margins(smc_interval values)
{
    if (values.low > values.high)
        return (smc_interval){-1, 1};
    double margin = values.high / 20 - values.low / 20;
    if (smc_interval_is_flat(values))
        margin = fabs(values.high) > 1e-290 ? fabs(values.high) / 10 : 1;
    const smc_interval wider = {values.low - margin, values.high + margin};
    return isfinite(wider.low) && isfinite(wider.high) ? wider : values;
}

static void draw_grid(graph *chart)
{
    static const smc_colour grid = {{226, 229, 234}};
    const smc_page *const page = chart->page;
    const double unit = page->unit, line = fmax(1, round(unit)), letter = SMC_PAGE_LETTER * unit;
    smc_box frame = {0, round(page->box.top + 2 * letter), round(page->box.right - letter),
                     round(page->box.bottom - 3 * letter)};
    const smc_ticks up =
        smc_ticks_of(chart->up, (uint32_t)((frame.bottom - frame.top) / (55 * unit)));
    for (uint32_t t = 0; t < up.count; t++)
        frame.left = fmax(frame.left, smc_font_width(up.labels[t].text, letter));
    frame.left = round(frame.left + page->box.left + 2 * TICK * unit);
    chart->frame = frame;
    for (uint32_t t = 0; t < up.count; t++) {
        const double y = round(y_of(chart, up.values[t]) - line / 2);
        smc_canvas_fill(page->canvas, (smc_box){frame.left, y, frame.right, y + line}, grid);
        smc_font_draw(page->canvas, frame.left - 2 * TICK * unit, y,
                      smc_page_lettering(page, SMC_FLUSH_RIGHT), up.labels[t].text);
    }
    const smc_ticks across =
        smc_ticks_of(chart->across, (uint32_t)((frame.right - frame.left) / (100 * unit)));
    for (uint32_t t = 0; t < across.count; t++) {
        const double x = round(x_of(chart, across.values[t]) - line / 2);
        smc_canvas_fill(page->canvas, (smc_box){x, frame.top, x + line, frame.bottom}, grid);
        smc_font_draw(page->canvas, x, frame.bottom + 1.4 * letter,
                      smc_page_lettering(page, SMC_CENTRED), across.labels[t].text);
    }
    smc_canvas_frame(page->canvas, frame, unit, SMC_FAINT_INK);
    smc_lettering names = smc_page_lettering(page, SMC_CENTRED);
    names.size *= 1.15;
    names.room = frame.right - frame.left;
    smc_font_draw(page->canvas, (frame.left + frame.right) / 2, frame.bottom + 3.2 * letter, names,
                  (const char[]){"xyz"[chart->axis], '\0'});
    names.alignment = SMC_FLUSH_LEFT;
    smc_font_draw(page->canvas, frame.left, frame.top - 1.5 * letter, names, page->quantity);
}

void smc_draw_graph(smc_page *page, const smc_drawn_field *field)
{
    const smc_field_survey survey = smc_field_survey_of(field);
    graph chart = {.page = page, .field = field, .across = survey.bounds[0], .up = survey.values};
    for (uint32_t d = 1; d < 3; d++)
        if (survey.bounds[d].high - survey.bounds[d].low > chart.across.high - chart.across.low) {
            chart.axis = d;
            chart.across = survey.bounds[d];
        }
    visit_segments(&chart, include_segment);
    const double *const given = page->choices->range;
    chart.up =
        page->choices->has_range ? (smc_interval){given[0], given[1]} : with_margins(chart.up);
    draw_grid(&chart);
    visit_segments(&chart, trace_segment);
    smc_canvas_paint(page->canvas, SMC_ACCENT);
    if (survey.values.low <= survey.values.high)
        smc_text_add(&page->notes, "%smin %s, max %s", smc_page_separator(page),
                     smc_label_value(survey.values.low, survey.values).text,
                     smc_label_value(survey.values.high, survey.values).text);
}
