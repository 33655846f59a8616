/* Steps in time, for the model of a problem: see sumac_stepper(3). */
#ifndef SUMAC_STEPPER_H
#define SUMAC_STEPPER_H

#include <sumac/base.h>

SUMAC_BEGIN_DECLARATIONS

/* Starts from the model's present time, state and rates. NULL for `options` takes the model's. */
SUMAC_API sumac_status sumac_stepper_create(sumac_model *model, const sumac_options *options,
                                            sumac_stepper **stepper);
SUMAC_API void sumac_stepper_destroy(sumac_stepper *stepper);

/* Advances the model's state and its plan, and accepts the history. A failed step changes nothing,
 * so it may be tried again with a smaller `dt`. */
SUMAC_API sumac_status sumac_stepper_step(sumac_stepper *stepper, double dt);
SUMAC_API double sumac_stepper_time(const sumac_stepper *stepper);

/* A value of the option "scheme", or "static" for a form with no rates. */
SUMAC_API const char *sumac_stepper_scheme(const sumac_stepper *stepper);

/* Lends the state's first or second `derivative` in time; NULL if the form has none such. */
SUMAC_API sumac_vector *sumac_stepper_rate(const sumac_stepper *stepper, int32_t derivative);

SUMAC_END_DECLARATIONS

#endif
