/* Problems that between them take every way through a stage. */
#ifndef SUMAC_TESTS_STAGE_CASES_H
#define SUMAC_TESTS_STAGE_CASES_H

#include "assemble/fixture.h"

typedef enum mesh_kind { BOX, MIXED_SOLID, SURFACE_OF_BOX } mesh_kind;

typedef struct stage_case {
    const char *name;
    mesh_kind kind;
    sumac_cell_type type;
    int32_t divisions, order;
    const char *form, *data;
    bool is_symmetric;
} stage_case;

/* The first is the quick selection's. */
extern const stage_case stage_cases[];
size_t stage_case_count(void);

/* On a distorted mesh whose cells are turned at random. Parameters named `nodal` and `cellwise` get
 * numbers at the nodes and at the cells, and every field gets a state near 1, and rates. */
sumac_problem *make_case(const stage_case *own);

#endif
