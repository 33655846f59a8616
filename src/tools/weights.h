/* The options that say which of a form's matrices is wanted. */
#ifndef SUMAC_TOOLS_WEIGHTS_H
#define SUMAC_TOOLS_WEIGHTS_H

#include "tools/command.h"

typedef struct matrix_weights {
    double values[3];
    bool is_mass; /* the derivative by the highest rate, which only the form knows */
} matrix_weights;

/* Takes the texts of the two options, which may be NULL. */
exit_status parse_weights(const invocation *call, const char *matrix, const char *numbers,
                          matrix_weights *weights);

sumac_status apply_weights(const matrix_weights *weights, const sumac_problem *problem,
                           sumac_plan *plan);

#endif
