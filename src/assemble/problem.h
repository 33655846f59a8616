/* A form on a mesh, with the parameters, constraints and state that a user has given. */
#ifndef SUMAC_ASSEMBLE_PROBLEM_H
#define SUMAC_ASSEMBLE_PROBLEM_H

#include "assemble/selection.h"
#include "form/form.h"

/* Ascending indices of cells, or of exterior facets. */
typedef struct smc_members {
    size_t count;
    uint32_t *indices;
} smc_members;

/* One call of sumac_problem_set() or sumac_problem_set_nodal(). */
typedef struct smc_setting {
    uint32_t parameter;
    char *expression; /* or NULL, and values by node and component */
    double *nodal;
    bool is_everywhere;
    smc_members members[SMC_DOMAINS];
} smc_setting;

struct sumac_problem {
    sumac_mesh *mesh;
    sumac_form *form;
    smc_error *error;
    uint32_t components;
    uint8_t *parameter_domains; /* by parameter: bit 1 << domain where the form uses it */
    smc_exterior exterior;
    smc_setting *settings; /* in the order given */
    size_t setting_count, setting_capacity;
    /* These are NULL until needed, and in the file numbering. */
    uint8_t *fixed; /* by node, a bit for each prescribed component */
    double *prescribed, *state;
};

/* Copies a user's values at the nodes, after checking their count and that they are finite. */
sumac_status smc_problem_copy_nodal(const sumac_problem *problem, const smc_declaration *what,
                                    const double *values, int64_t count, double **copy);
void smc_setting_release(smc_setting *setting);

#endif
