/* Pictures, judged by their pixels. */
#include "picture/fixture.h"

#include "base/memory.h"
#include "post/picture.h"
#include "post/picture_scale.h"
#include "support/faults.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

#ifdef HAVE_PNG
#include <png.h>
#endif

/* At this size a body lies in this box, and the legends outside it. */
#define SIZE "600x400"
static const smc_box stage = {53, 46, 498, 384};

static smc_palette palette;
static smc_canvas canvas;

static smc_colour pixel(double x, double y)
{
    return canvas.pixels[(size_t)y * (size_t)canvas.width + (size_t)x];
}

static bool is_near(smc_colour a, smc_colour b, int tolerance)
{
    return abs(a.rgb[0] - b.rgb[0]) <= tolerance && abs(a.rgb[1] - b.rgb[1]) <= tolerance &&
           abs(a.rgb[2] - b.rgb[2]) <= tolerance;
}

static smc_box bounds_of(smc_box area, smc_colour colour, bool matches)
{
    smc_box box = {area.right, area.bottom, 0, 0};
    for (int y = (int)area.top; y < area.bottom; y++)
        for (int x = (int)area.left; x < area.right; x++)
            if (is_near(pixel(x, y), colour, 0) == matches)
                box = (smc_box){fmin(box.left, x), fmin(box.top, y), fmax(box.right, x + 1),
                                fmax(box.bottom, y + 1)};
    return box;
}

/* `settings` are names and values of options, and then NULL. Returns the bounds of the body. */
static smc_box draw(sumac_results *results, const char *quantity, const char *const *settings)
{
    sumac_options *options = NULL;
    tap_require(sumac_options_create(context, &options), context);
    tap_require(sumac_options_set(options, "plot-size", SIZE), context);
    for (; *settings; settings += 2)
        tap_require(sumac_options_set(options, settings[0], settings[1]), context);
    smc_canvas_release(&canvas);
    tap_require(smc_draw_results(results, quantity, options, &canvas), context);
    sumac_options_destroy(options);
    return canvas.width < stage.right ? stage : bounds_of(stage, SMC_PAPER, false);
}

#define DRAW(results, quantity, ...)                                                               \
    draw(results, quantity, (const char *const[]){__VA_ARGS__, NULL})

/* Whether all the inside of a square body has the colours of low + rise x^power. */
static bool shows(smc_box body, double low, double rise, double power)
{
    const double width = body.right - body.left;
    bool is_right = width > 300 && fabs(body.bottom - body.top - width) <= 2;
    for (int y = (int)body.top + 3; y < body.bottom - 3; y++)
        for (int x = (int)body.left + 3; x < body.right - 3; x++) {
            const double share = low + rise * pow((x + 0.5 - body.left) / width, power);
            is_right &= is_near(pixel(x, y), smc_palette_colour(&palette, share), 7);
        }
    return is_right;
}

static void give_square(const double position[3], double *values)
{
    values[0] = position[0] * position[0];
}

static void give_zero(const double position[3], double *values)
{
    (void)position;
    values[0] = 0;
}

static void give_bubble(const double x[3], double *values)
{
    values[0] = x[0] * (1 - x[0]) * x[1] * (1 - x[1]) * x[2] * (1 - x[2]);
}

static void test_cell_type(sumac_cell_type type)
{
    const smc_cell *const cell = smc_cell_of(type);
    sumac_results *const results = results_on(unit_box(type, 1), cell->order, false, false);
    add_field(results, "u", SCALAR, cell->order > 1 ? give_square : give_x);
    add_field(results, "X", VECTOR(3), give_position);
    const double power = cell->order > 1 ? 2 : 1;
    bool is_right =
        shows(DRAW(results, NULL, "plot-view", cell->dimension == 2 ? "auto" : "-y"), 0, 1, power);
    if (cell->dimension == 3)
        is_right &= shows(DRAW(results, "X.z", "plot-view", "z", "plot-cut", "z=0.3"), 0.3, 0, 1);
    tap_ok(is_right, "%s: every pixel has the field's colour", cell->name);
    destroy_results(results);
}

static void test_solid(void)
{
    sumac_results *const results = results_on(unit_box(SUMAC_CELL_HEX8, 4), 1, false, false);
    add_field(results, "X", VECTOR(3), give_position);
    add_field(results, "bubble", SCALAR, give_bubble);
    tap_ok(shows(DRAW(results, "X.z", "plot-view", "z"), 1, 0, 1) &&
               shows(DRAW(results, "X.z", "plot-view", "-z"), 0, 0, 1),
           "the nearer face hides the farther");
    tap_ok(shows(DRAW(results, "X.z", "plot-view", "z", "plot-range", "-1,3"), 0.5, 0, 1),
           "a given range sets the colours");
    tap_ok(shows(DRAW(results, "X.z", "plot-view", "-z", "plot-cut", "z"), 0.5, 0, 1),
           "a cut along a layer of nodes leaves no hole");
    tap_ok(shows(DRAW(results, "bubble", "plot-view", "x", "plot-cut", "none"), 0, 0, 1),
           "a field may vanish on the whole boundary");
    const smc_box body = DRAW(results, "bubble", "plot-view", "x");
    tap_ok(is_near(pixel((body.left + body.right) / 2, (body.top + body.bottom) / 2),
                   smc_palette_colour(&palette, 1), 7),
           "and by default the body is then cut open at its peak");
    destroy_results(results);
}

/* Rounding must not give the cut's slivers slopes of their own, and so outlines. */
static void test_clean_cut(void)
{
    sumac_results *const results = results_on(unit_box(SUMAC_CELL_TET4, 8), 1, false, false);
    add_field(results, "u", SCALAR, give_zero);
    const smc_box body = DRAW(results, NULL, "plot-view", "0.3,-1,0.2", "plot-cut", "y");
    const double x = (body.left + body.right) / 2, y = (body.top + body.bottom) / 2;
    const smc_box middle = {round(x - 100), round(y - 100), round(x + 80), round(y + 100)};
    tap_ok(bounds_of(middle, pixel(x, y), false).right == 0, "a cut through nodes has no specks");
    destroy_results(results);
}

static void test_bands(void)
{
    sumac_results *const results = results_on(unit_box(SUMAC_CELL_TRI3, 2), 1, false, false);
    add_field(results, "u", SCALAR, give_x);
    const smc_box body = DRAW(results, NULL, "plot-colours", "bands", "plot-range", "-0.03,1.2");
    bool is_right = true;
    for (int band = 0; band < 10; band++)
        for (int side = -1; side <= 1; side += 2) {
            const double middle = (band + 0.5) / 10, x = middle + side * 0.04;
            is_right &= is_near(pixel(body.left + x * (body.right - body.left), 200),
                                smc_palette_colour(&palette, (middle + 0.03) / 1.23), 1);
        }
    tap_ok(is_right, "bands change colour at round values");
    destroy_results(results);
}

static double aspect(smc_box box)
{
    return (box.right - box.left - 1) / (box.bottom - box.top - 1);
}

static void test_deformation(void)
{
    sumac_results *const results = results_on(unit_box(SUMAC_CELL_QUAD4, 2), 1, false, false);
    double *const u = add_field(results, "u", VECTOR(2), give_x);
    tap_near(aspect(DRAW(results, NULL, NULL)), 2, 0.03, "a large displacement is true to scale");
    tap_near(aspect(DRAW(results, NULL, "plot-scale", "0.5")), 1.5, 0.02, "a scale can be given");
    tap_near(aspect(DRAW(results, NULL, "plot-scale", "fit")), 1.1, 0.01, "or fitted");
    for (uint32_t k = 0; k < 2 * results->sampling.point_count; k++)
        u[k] *= 1e-7;
    tap_near(aspect(DRAW(results, NULL, NULL)), 1.1, 0.01, "a small one is magnified");
    add_field(results, "p", SCALAR, give_x);
    tap_near(aspect(DRAW(results, NULL, NULL)), 1, 0.01,
             "a vector beside other fields moves nothing");
    destroy_results(results);
}

static void test_odd_values(void)
{
    static const double constants[] = {0, -3, DBL_MAX, DBL_TRUE_MIN};
    sumac_results *const results = results_on(unit_box(SUMAC_CELL_QUAD4, 4), 1, false, false);
    double *const u = add_field(results, "u", SCALAR, give_x);
    const uint32_t count = results->sampling.point_count;
    for (uint32_t k = 0; k < count; k++)
        u[k] = (2 * u[k] - 1) * (DBL_MAX * 0.99);
    tap_ok(shows(DRAW(results, NULL, NULL), 0, 1, 1), "a field may span the doubles");
    for (size_t c = 0; c < SMC_LENGTH(constants); c++) {
        for (uint32_t k = 0; k < count; k++)
            u[k] = constants[c] * (1 - DBL_EPSILON * (k % 2 + 2));
        tap_ok(shows(DRAW(results, NULL, NULL), 0.5, 0, 1), "a field of %g has one colour",
               constants[c]);
    }
    destroy_results(results);
}

static void test_graph(void)
{
    sumac_results *const results = results_on(unit_box(SUMAC_CELL_LINE2, 1), 2, false, false);
    add_field(results, "u", SCALAR, give_square);
    (void)DRAW(results, NULL, "plot-size", "1200x800");
    const smc_box curve = bounds_of((smc_box){0, 0, 1200, 800}, SMC_ACCENT, true);
    const double middle = (curve.left + curve.right) / 2;
    const smc_box there = bounds_of((smc_box){middle - 2, 0, middle + 2, 800}, SMC_ACCENT, true);
    tap_near((curve.bottom - (there.top + there.bottom) / 2) / (curve.bottom - curve.top), 0.25,
             0.01, "the graph of one quadratic cell is a parabola");
    destroy_results(results);
}

static void test_scales(void)
{
    static const struct {
        smc_interval interval;
        const char *labels;
    } cases[] = {{{0, 1}, "0 0.2 0.4 0.6 0.8 1.0 | 1"},
                 {{-0.31, 0.1234567}, "-0.3 -0.2 -0.1 0 0.1 | 0.1235"},
                 {{3, 123456}, "20000 40000 60000 80000 100000 120000 | 123456"},
                 {{0, 2.1e8}, "0 5e7 1.0e8 1.5e8 2.0e8 | 2.1e8"},
                 {{-1e-9, 3.3e-7}, "0 5e-8 1.0e-7 1.5e-7 2.0e-7 2.5e-7 3.0e-7 | 3.3e-7"},
                 {{293.15, 293.1531},
                  "293.1500 293.1505 293.1510 293.1515 293.1520 293.1525 293.1530 | 293.1531"},
                 {{2, 2}, "| 2"}};
    for (size_t c = 0; c < SMC_LENGTH(cases); c++) {
        const smc_ticks ticks = smc_ticks_of(cases[c].interval, 8);
        smc_text text = {0};
        for (uint32_t t = 0; t < ticks.count; t++)
            smc_text_add(&text, "%s ", ticks.labels[t].text);
        smc_text_add(&text, "| %s",
                     smc_label_value(cases[c].interval.high, cases[c].interval).text);
        tap_ok(strcmp(smc_text_string(&text), cases[c].labels) == 0, "round ticks: %s",
               smc_text_string(&text));
        smc_text_release(&text);
    }
    bool rises = true;
    double before = 0;
    for (size_t c = 0; c < SMC_PALETTE_SIZE; c += 8) {
        const uint8_t *const rgb = palette.colours[c].rgb;
        const double luminance =
            0.2126 * pow(rgb[0], 2.2) + 0.7152 * pow(rgb[1], 2.2) + 0.0722 * pow(rgb[2], 2.2);
        rises &= luminance > before;
        before = luminance;
    }
    tap_ok(rises, "the colour map grows lighter throughout");
}

/* The diagonal and the first column of blocks, with the nodes reversed on the device. */
static smc_pattern *arrow_pattern(uint32_t nodes, uint32_t components)
{
    uint32_t *const to_file = calloc(nodes, sizeof *to_file);
    uint32_t *const columns = calloc(2 * (size_t)nodes, sizeof *columns);
    uint64_t *const starts = calloc(nodes + 1, sizeof *starts);
    if (!to_file || !columns || !starts)
        abort();
    for (uint32_t node = 0; node < nodes; node++) {
        to_file[node] = nodes - 1 - node;
        columns[starts[node]] = nodes - 1;
        columns[starts[node] + 1] = node;
        starts[node + 1] = starts[node] + 1 + (node + 1 < nodes);
    }
    smc_numbering *numbering = NULL;
    smc_pattern *pattern = NULL;
    tap_require(smc_numbering_create(nodes, components, to_file, &numbering, &context->error),
                context);
    tap_require(
        smc_pattern_create(context, numbering, numbering, SMC_BLOCK_CSR, starts, columns, &pattern),
        context);
    smc_numbering_release(numbering);
    free(to_file);
    return pattern;
}

static void test_spy(uint32_t nodes, uint32_t components)
{
    smc_pattern *const pattern = arrow_pattern(nodes, components);
    smc_canvas_release(&canvas);
    tap_require(smc_draw_pattern(pattern, &canvas, &context->error), context);
    const smc_box area = bounds_of((smc_box){0, 0, canvas.width, canvas.height}, SMC_ACCENT, true);
    const int rows = (int)(nodes * components), bins = SMC_MIN(rows, 450);
    const int block = (int)SMC_MAX(components * (uint32_t)bins / (uint32_t)rows, 1),
              pitch = 900 / bins;
    bool is_right = true;
    for (int i = 0; i < bins; i++)
        for (int j = 0; j < bins; j++)
            is_right &= is_near(pixel(area.left + j * pitch, area.top + i * pitch), SMC_PAPER, 0) !=
                        (j / block == 0 || j / block == i / block);
    tap_ok(is_right, "the pattern of %d rows is drawn in the caller's numbering", rows);
    smc_pattern_release(pattern);
}

static void test_refusals(sumac_results *results)
{
    static const char *const quantities[][2] = {{"u.z", "from u.x to u.y"},
                                                {"p.x", "p is a scalar"}};
    static const char *const settings[][2] = {{"plot-size", "100x800"}, {"plot-size", "800"},
                                              {"plot-view", "0,0,0"},   {"plot-view", "-"},
                                              {"plot-scale", "nan"},    {"plot-range", "1,1"},
                                              {"plot-cut", "x="},       {"plot-edges", ""}};
    sumac_options *options = NULL;
    tap_require(sumac_options_create(context, &options), context);
    for (size_t q = 0; q < SMC_LENGTH(quantities); q++) {
        const sumac_status status = sumac_results_check_plot(results, quantities[q][0], NULL);
        tap_fails(status, SUMAC_ERROR_INPUT, sumac_context_message(context), quantities[q][1],
                  "%s is refused", quantities[q][0]);
    }
    for (size_t s = 0; s < SMC_LENGTH(settings); s++) {
        const sumac_status status = sumac_options_set(options, settings[s][0], settings[s][1]);
        tap_fails(status, SUMAC_ERROR_ARGUMENT, sumac_context_message(context), " must be ",
                  "%s=%s is refused", settings[s][0], settings[s][1]);
    }
    tap_require(sumac_options_set(options, "plot-cut", "x"), context);
    const sumac_status status = sumac_results_check_plot(results, NULL, options);
    tap_fails(status, SUMAC_ERROR_INPUT, sumac_context_message(context), "solid",
              "a plane has no cut");
    sumac_options_destroy(options);
}

/* A call may succeed in spite of its fault, if all that it loses is a timer. */
static bool was_faulted(sumac_status status, long *failures)
{
    long own = 0;
    *failures += fault_should_retry(status, context, &own);
    return !fault_cancel();
}

/* Each file is tried with each of its allocations failing in turn. */
static void test_files(sumac_results *results)
{
    sumac_output *output = NULL;
    sumac_options *options = NULL;
    sumac_series *series = NULL;
    long failures = 0;
    tap_require(sumac_output_create(context, &output), context);
    tap_require(sumac_options_create(context, &options), context);
    tap_require(sumac_options_set(options, "plot-size", "200x200"), context);
#define AT_EVERY_FAULT(call)                                                                       \
    for (long spared = 0; fault_after(spared), was_faulted(call, &failures);)                      \
    spared++
    AT_EVERY_FAULT(sumac_series_create(context, tap_scratch_path("u.pvd"), &series));
    AT_EVERY_FAULT(sumac_series_add(series, 0, results));
    AT_EVERY_FAULT(sumac_output_add_csv(output, tap_scratch_path("u.csv"), results));
    tap_ok(failures > 40, "writing survives the failure of each of %ld allocations", failures);
#ifdef HAVE_PNG
    AT_EVERY_FAULT(sumac_output_add_plot(output, tap_scratch_path("u.png"), results, "p", options));
    tap_require(sumac_output_commit(output), context);
    static smc_colour pixels[200 * 200];
    png_image image = {.version = PNG_IMAGE_VERSION};
    (void)DRAW(results, "p", "plot-size", "200x200");
    tap_ok(png_image_begin_read_from_file(&image, tap_scratch_path("u.png")) &&
               PNG_IMAGE_SIZE(image) == sizeof pixels &&
               png_image_finish_read(&image, NULL, pixels, 0, NULL) &&
               memcmp(pixels, canvas.pixels, sizeof pixels) == 0,
           "libpng reads back the pixels");
#else
    const sumac_status status =
        sumac_output_add_plot(output, tap_scratch_path("u.png"), results, "p", options);
    tap_fails(status, SUMAC_ERROR_UNSUPPORTED, sumac_context_message(context), "libpng",
              "a build without libpng says so");
#endif
    sumac_series_destroy(series);
    sumac_options_destroy(options);
    sumac_output_destroy(output);
}

int main(void)
{
    tap_require(sumac_context_create(&context), NULL);
    smc_palette_fill(&palette);
    test_scales();
    for (sumac_cell_type type = 0; type <= SMC_LAST_CELL_TYPE; type++)
        if (smc_cell_of(type)->dimension > 1 &&
            (tap_is_full() || smc_cell_of(type)->node_count <= 10))
            test_cell_type(type);
    test_solid();
    test_clean_cut();
    test_bands();
    test_deformation();
    test_odd_values();
    test_graph();
    test_spy(1, 1);
    test_spy(5, 3);
    test_spy(450 * 66, 3);
    sumac_results *const results = results_on(unit_box(SUMAC_CELL_TRI3, 1), 1, false, false);
    add_field(results, "u", VECTOR(2), give_position);
    add_field(results, "p", SCALAR, give_x);
    test_refusals(results);
    test_files(results);
    destroy_results(results);
    smc_canvas_release(&canvas);
    sumac_context_destroy(context);
    return tap_done();
}
