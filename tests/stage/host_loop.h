/* Assembles a problem with plain loops on the host: over items, points and pairs of functions in
 * space. It shares the form's terms and the reference elements with the library, and nothing of a
 * stage. It knows neither constraints nor parameters at points. */
#ifndef SUMAC_TESTS_STAGE_HOST_LOOP_H
#define SUMAC_TESTS_STAGE_HOST_LOOP_H

#include "assemble/fixture.h"

/* The time, and the weights of the state and its rates in K. */
typedef struct host_clock {
    double values[4];
} host_clock;

/* The greater of the relative errors of K, taken as dense, and of F. */
double host_loop_error(const sumac_problem *problem, host_clock clock, const host_system *system);

#endif
