/* The options of pictures, whose names start with "plot-". */
#ifndef SUMAC_ASSEMBLE_PLOT_OPTIONS_H
#define SUMAC_ASSEMBLE_PLOT_OPTIONS_H

#include "base/text.h"

typedef enum smc_deformation { SMC_DEFORM_AUTO, SMC_DEFORM_FIT, SMC_DEFORM_GIVEN } smc_deformation;
typedef enum smc_cutting {
    SMC_CUT_AUTO,
    SMC_CUT_NONE,
    SMC_CUT_X,
    SMC_CUT_Y,
    SMC_CUT_Z
} smc_cutting;

/* Zero is the default of each. */
typedef struct smc_plot_choices {
    int32_t width, height;
    double eye[3]; /* the way from the body to the viewer */
    smc_deformation deformation;
    smc_cutting cut;
    double scale, cut_place, range[2];
    bool has_cut_place, has_range, has_bands, shows_cells;
    char title[200];
} smc_plot_choices;

/* NULL gives the defaults. */
smc_plot_choices smc_options_plot_choices(const sumac_options *options);

/* The rest serves options.c. */
bool smc_is_plot_option(const char *name);
sumac_status smc_plot_option_set(smc_plot_choices *choices, const char *name, const char *value,
                                 smc_error *error);

/* Adds ", NAME" for each. */
void smc_plot_options_list(smc_text *text);

#endif
