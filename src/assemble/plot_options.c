#include "assemble/plot_options.h"

#include "base/memory.h"
#include "base/number.h"

#include <math.h>
#include <string.h>

/* Exactly `count` finite numbers, with commas between. */
static bool read_numbers(const char *text, double *numbers, size_t count)
{
    for (size_t k = 0; k < count; k++) {
        char *end;
        numbers[k] = strtod(text, &end);
        if (end == text || !isfinite(numbers[k]) || *end != (k + 1 < count ? ',' : '\0'))
            return false;
        text = end + 1;
    }
    return true;
}

static bool read_size(const char *text, smc_plot_choices *choices)
{
    char *end;
    const long width = strtol(text, &end, 10);
    const long height = *end == 'x' ? strtol(end + 1, &end, 10) : 0;
    choices->width = (int32_t)width;
    choices->height = (int32_t)height;
    return !*end && SMC_MIN(width, height) >= 200 && SMC_MAX(width, height) <= 8192;
}

static bool is_axis(char letter)
{
    return letter >= 'x' && letter <= 'z';
}

static bool read_view(const char *text, smc_plot_choices *choices)
{
    double *const eye = choices->eye;
    const char *const axis = text + (*text == '-' || *text == '+');
    eye[0] = eye[1] = eye[2] = 0;
    if (is_axis(axis[0]) && !axis[1]) {
        eye[*axis - 'x'] = *text == '-' ? -1 : 1;
        return true;
    }
    return strcmp(text, "auto") == 0 ||
           (read_numbers(text, eye, 3) && isnormal(fabs(eye[0]) + fabs(eye[1]) + fabs(eye[2])));
}

static bool read_scale(const char *text, smc_plot_choices *choices)
{
    choices->deformation = strcmp(text, "auto") == 0  ? SMC_DEFORM_AUTO
                           : strcmp(text, "fit") == 0 ? SMC_DEFORM_FIT
                                                      : SMC_DEFORM_GIVEN;
    return choices->deformation != SMC_DEFORM_GIVEN || read_numbers(text, &choices->scale, 1);
}

static bool read_range(const char *text, smc_plot_choices *choices)
{
    choices->has_range = strcmp(text, "auto") != 0;
    return !choices->has_range ||
           (read_numbers(text, choices->range, 2) && choices->range[0] < choices->range[1]);
}

static bool read_colours(const char *text, smc_plot_choices *choices)
{
    choices->has_bands = strcmp(text, "bands") == 0;
    return choices->has_bands || strcmp(text, "smooth") == 0;
}

static bool read_cut(const char *text, smc_plot_choices *choices)
{
    if (!is_axis(*text)) {
        choices->cut = strcmp(text, "auto") == 0 ? SMC_CUT_AUTO : SMC_CUT_NONE;
        return choices->cut == SMC_CUT_AUTO || strcmp(text, "none") == 0;
    }
    choices->cut = (smc_cutting)(SMC_CUT_X + (*text - 'x'));
    choices->has_cut_place = text[1] == '=';
    return choices->has_cut_place ? read_numbers(text + 2, &choices->cut_place, 1) : !text[1];
}

static bool read_edges(const char *text, smc_plot_choices *choices)
{
    choices->shows_cells = strcmp(text, "cells") == 0;
    return choices->shows_cells || strcmp(text, "sharp") == 0;
}

static bool read_title(const char *text, smc_plot_choices *choices)
{
    const size_t size = strlen(text) + 1;
    if (size <= sizeof choices->title)
        memcpy(choices->title, text, size);
    return size <= sizeof choices->title;
}

typedef struct plot_option {
    const char *name, *values;
    bool (*read)(const char *text, smc_plot_choices *choices);
} plot_option;

static const plot_option known[] = {
    {"plot-size", "WIDTHxHEIGHT, each from 200 to 8192", read_size},
    {"plot-view", "auto, an axis such as z or -y, or a direction such as 1,-2,1", read_view},
    {"plot-scale", "auto, fit or a number", read_scale},
    {"plot-range", "auto, or LOW,HIGH with LOW below HIGH", read_range},
    {"plot-colours", "smooth or bands", read_colours},
    {"plot-cut", "auto, none, an axis such as y, or a plane such as y=0.5", read_cut},
    {"plot-edges", "sharp or cells", read_edges},
    {"plot-title", "shorter than 200 bytes", read_title},
};

static const plot_option *find(const char *name)
{
    for (size_t k = 0; k < SMC_LENGTH(known); k++)
        if (strcmp(known[k].name, name) == 0)
            return &known[k];
    return NULL;
}

bool smc_is_plot_option(const char *name)
{
    return find(name) != NULL;
}

sumac_status smc_plot_option_set(smc_plot_choices *choices, const char *name, const char *value,
                                 smc_error *error)
{
    const plot_option *const option = find(name);
    smc_plot_choices changed = *choices;
    smc_locale_scope scope;
    if (!smc_locale_enter(&scope))
        return SMC_FAIL(error, SUMAC_ERROR_MEMORY, "out of memory");
    const bool is_valid = option->read(value, &changed);
    smc_locale_leave(&scope);
    if (!is_valid)
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT, "%s must be %s, not '%s'", name,
                        option->values, value);
    *choices = changed;
    return SUMAC_OK;
}

void smc_plot_options_list(smc_text *text)
{
    for (size_t k = 0; k < SMC_LENGTH(known); k++)
        smc_text_add(text, ", %s", known[k].name);
}
