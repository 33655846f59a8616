/* From values to places and colours: ranges, their round ticks and labels, and the colour map.
 * Labels follow the thread's locale. */
#ifndef SUMAC_POST_PICTURE_SCALE_H
#define SUMAC_POST_PICTURE_SCALE_H

#include "post/picture_canvas.h"

#include <math.h>
#include <stdbool.h>

enum { SMC_MAX_TICKS = 16, SMC_PALETTE_SIZE = 512 };

typedef struct smc_interval {
    double low, high;
} smc_interval;

#define SMC_EMPTY_INTERVAL ((smc_interval){INFINITY, -INFINITY})

/* Ignores a value that is not finite. */
void smc_interval_include(smc_interval *interval, double value);

/* Whether it is empty, or its ends differ by no more than rounding. */
bool smc_interval_is_flat(smc_interval interval);

/* 0 at the low end and 1 at the high; a half throughout, if it is flat. */
double smc_interval_share(smc_interval interval, double value);

typedef struct smc_label {
    char text[32];
} smc_label;

/* With four digits, or as many more as tell the interval's ends apart. */
smc_label smc_label_value(double value, smc_interval interval);

/* The least of 1, 2 or 5 times a power of ten that is not below a positive value. */
double smc_round_number_above(double value);

typedef struct smc_ticks {
    uint32_t count;
    double step, values[SMC_MAX_TICKS];
    smc_label labels[SMC_MAX_TICKS];
} smc_ticks;

/* Round values that divide it into `most` parts or fewer; none, if it is flat. */
smc_ticks smc_ticks_of(smc_interval interval, uint32_t most);

typedef struct smc_palette {
    smc_colour colours[SMC_PALETTE_SIZE];
} smc_palette;

/* From indigo to yellow, lighter by even steps to the eye, so that it also reads in grey. */
void smc_palette_fill(smc_palette *palette);

/* Leaves one colour between each two multiples of `step`, for a range that is not flat. */
void smc_palette_band(smc_palette *palette, smc_interval range, double step);

/* Shares past 0 and 1 have the colours of the ends. */
static inline smc_colour smc_palette_colour(const smc_palette *palette, double share)
{
    const double place = share * SMC_PALETTE_SIZE;
    return palette->colours[place >= SMC_PALETTE_SIZE ? SMC_PALETTE_SIZE - 1
                            : place > 0               ? (uint32_t)place
                                                      : 0];
}

#endif
