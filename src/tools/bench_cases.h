/* The standard cases that `sumac bench` and `sumac tune` run. */
#ifndef SUMAC_TOOLS_BENCH_CASES_H
#define SUMAC_TOOLS_BENCH_CASES_H

#include "tools/report.h"

#include <stdbool.h>

typedef struct standard_case {
    const char *name;      /* such as "tet4-elasticity" */
    const char *form;      /* a stock form */
    const char *mesh_file; /* as tests/bench/meshes.sh names it; NULL if it has only boxes */
    const char *state;     /* of the field u; NULL for none */
    int64_t cells;         /* of a box that outgrows the caches, and is quick to plan */
    sumac_cell_type type;
    int32_t order;    /* -1 for the default */
    bool is_solid;    /* it takes E and nu */
    bool is_residual; /* F alone is computed */
} standard_case;

/* The first TABLE_CASES are those that the targets of speed are stated for. */
enum { TABLE_CASES = 6, STANDARD_CASES = 7 };
extern const standard_case standard_cases[STANDARD_CASES];

/* NULL if there is none of that name. */
const standard_case *find_standard_case(const char *name);

/* The unit box, cut about evenly into about `cells` cells. */
sumac_status create_box_of(sumac_context *context, sumac_cell_type type, int64_t cells,
                           sumac_mesh **mesh);

/* Gives the case's parameters and state to a problem of its form and order. */
sumac_status set_standard_data(const standard_case *which, sumac_problem *problem);

#endif
