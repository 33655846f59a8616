/* A field on a solid or a surface: the choice of the view, the deformation and the cut. */
#include "post/picture_page.h"

#include "base/memory.h"
#include "post/picture_surface.h"

static void normalise(double vector[3])
{
    const double length = smc_length(vector);
    for (size_t d = 0; d < 3; d++)
        vector[d] /= length;
}

static void cross(const double a[3], const double b[3], double product[3])
{
    for (size_t d = 0; d < 3; d++)
        product[d] = a[(d + 1) % 3] * b[(d + 2) % 3] - a[(d + 2) % 3] * b[(d + 1) % 3];
}

/* From the front, the right and above, and more squarely at the broader faces of the bounds; so a
 * plane is seen from straight on. Up is z, unless the body is long that way or is seen along it. */
static void choose_view(smc_scene *scene, const double given[3])
{
    static const double usual[2][3] = {{0.72, -0.75, 0.48}, {0.80, 0.50, 0.55}};
    double extents[3], *const eye = scene->axes[2];
    for (size_t d = 0; d < 3; d++)
        extents[d] =
            (scene->survey.bounds[d].high - scene->survey.bounds[d].low) / scene->survey.size;
    const bool is_tall = extents[2] > 2 * fmax(extents[0], extents[1]);
    for (size_t d = 0; d < 3; d++) {
        const double face = extents[(d + 1) % 3] * extents[(d + 2) % 3];
        eye[d] = smc_length(given) > 0 ? given[d] : usual[is_tall][d] * pow(face, 0.2);
    }
    normalise(eye);
    const bool has_y_up = fabs(eye[2]) > 0.999 || (is_tall && fabs(eye[1]) <= 0.999);
    cross((const double[]){0, has_y_up, !has_y_up}, eye, scene->axes[0]);
    normalise(scene->axes[0]);
    cross(eye, scene->axes[0], scene->axes[1]);
}

/* A deformation that can be seen as it is stays true; others come to a twentieth of the body's size
 * or a little more. */
static double choose_scale(const smc_field_survey *survey, const smc_plot_choices *choices)
{
    if (choices->deformation == SMC_DEFORM_GIVEN)
        return choices->scale;
    const double share = survey->largest_displacement / survey->size;
    if (!(share > 1e-300 && share < 1e300))
        return 0;
    const bool is_plain = share >= 0.04 && share <= 1.5 && choices->deformation == SMC_DEFORM_AUTO;
    return is_plain ? 1 : smc_round_number_above(0.04 / share);
}

/* A solid whose boundary shows next to nothing of its field is opened where the field differs most
 * from there, by the plane that faces the eye best. */
static smc_cut cut_to_reveal(const smc_scene *scene, const smc_surface *surface)
{
    const smc_interval values = scene->survey.values;
    const double low = smc_interval_share(scene->range, values.low);
    const double high = smc_interval_share(scene->range, values.high);
    smc_interval shown = SMC_EMPTY_INTERVAL;
    for (size_t t = 0; t < surface->count; t++)
        for (size_t c = 0; c < 3; c++)
            smc_interval_include(&shown, surface->triangles[t].shares[c]);
    smc_cut cut = {.is_made = !smc_interval_is_flat(values) &&
                              shown.high - shown.low < 0.05 * (high - low)};
    for (uint32_t d = 1; d < 3; d++)
        if (fabs(scene->axes[2][d]) > fabs(scene->axes[2][cut.axis]))
            cut.axis = d;
    const double hidden = high - shown.high > shown.low - low ? values.high : values.low;
    for (uint32_t point = 0; cut.is_made && point < scene->field->sampling->point_count; point++) {
        const smc_field_sample sample = smc_field_at_point(scene->field, point);
        if (sample.value == hidden)
            cut.place = sample.position[cut.axis];
    }
    return cut;
}

sumac_status smc_check_cut(const sumac_mesh *mesh, const smc_plot_choices *choices,
                           smc_error *error)
{
    if (choices->cut < SMC_CUT_X)
        return SUMAC_OK;
    if (mesh->dimension < 3)
        return SMC_FAIL(error, SUMAC_ERROR_INPUT, "plot-cut needs a mesh of solid cells");
    const uint32_t axis = choices->cut - SMC_CUT_X;
    double low[3], high[3];
    smc_mesh_bounds(mesh, low, high);
    if (choices->has_cut_place &&
        !(choices->cut_place > low[axis] && choices->cut_place < high[axis]))
        return SMC_FAIL(error, SUMAC_ERROR_INPUT,
                        "plot-cut misses the body, in which %c runs from %g to %g", "xyz"[axis],
                        low[axis], high[axis]);
    return SUMAC_OK;
}

static smc_cut given_cut(const smc_field_survey *survey, const smc_plot_choices *choices)
{
    if (choices->cut < SMC_CUT_X)
        return (smc_cut){0};
    const uint32_t axis = choices->cut - SMC_CUT_X;
    const double middle = (survey->bounds[axis].low + survey->bounds[axis].high) / 2;
    return (smc_cut){true, axis, choices->has_cut_place ? choices->cut_place : middle};
}

static void add_notes(smc_page *page, const smc_scene *scene)
{
    if (scene->scale == 1)
        smc_text_add(&page->notes, "%sdeformed to true scale", smc_page_separator(page));
    else if (scene->scale != 0)
        smc_text_add(&page->notes, "%sdeformed " SMC_TIMES " %s", smc_page_separator(page),
                     smc_label_value(scene->scale, SMC_EMPTY_INTERVAL).text);
    if (scene->cut.is_made)
        smc_text_add(&page->notes, "%scut at %c = %s", smc_page_separator(page),
                     "xyz"[scene->cut.axis],
                     smc_label_value(scene->cut.place, scene->survey.bounds[scene->cut.axis]).text);
}

sumac_status smc_draw_body(smc_page *page, const smc_drawn_field *field, smc_error *error)
{
    const smc_plot_choices *const choices = page->choices;
    sumac_status status = SUMAC_OK;
    smc_surface surface = {0};
    smc_scene scene = {.field = field, .survey = smc_field_survey_of(field)};
    scene.range = choices->has_range ? (smc_interval){choices->range[0], choices->range[1]}
                                     : scene.survey.values;
    scene.scale = field->displacement ? choose_scale(&scene.survey, choices) : 0;
    choose_view(&scene, choices->eye);
    scene.cut = given_cut(&scene.survey, choices);
    SMC_TRY(smc_surface_collect(&scene, &surface, error));
    if (choices->cut == SMC_CUT_AUTO && field->sampling->space->mesh->dimension == 3) {
        scene.cut = cut_to_reveal(&scene, &surface);
        if (scene.cut.is_made) {
            surface.count = 0;
            SMC_TRY(smc_surface_collect(&scene, &surface, error));
        }
    }

    smc_palette palette;
    smc_box box = page->box;
    box.right = smc_draw_colour_bar(page, scene.range, &scene.survey, &palette) - 45 * page->unit;
    box.left += 70 * page->unit;
    SMC_TRY(smc_surface_draw(&surface,
                             (smc_raster_style){&palette, page->unit, choices->shows_cells}, box,
                             page->canvas, error));
    smc_draw_axes(page, (const double(*)[3])scene.axes);
    add_notes(page, &scene);
done:
    free(surface.triangles);
    return status;
}
