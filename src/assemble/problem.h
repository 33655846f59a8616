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

/* One call of sumac_problem_set(), sumac_problem_set_values() or sumac_problem_declare(). */
typedef struct smc_setting {
    uint32_t parameter;
    char *expression; /* or NULL, and numbers at `place` */
    sumac_place place;
    double *values; /* NULL if they are only promised */
    size_t value_count;
    char *group; /* NULL for everywhere */
    smc_members members[SMC_DOMAINS];
} smc_setting;

struct sumac_problem {
    sumac_mesh *mesh;
    sumac_form *form;
    smc_error *error;
    uint32_t components;
    uint8_t *parameter_domains; /* by parameter: bit 1 << domain where the form uses it */
    smc_exterior exterior;
    smc_setting *settings; /* in the order given, but for those that later ones replaced */
    size_t setting_count, setting_capacity;
    /* These are NULL until needed, and in the file numbering. */
    uint8_t *fixed; /* by node, a bit for each prescribed component */
    double *prescribed, *state;
};

/* Copies a user's values, after checking that they are finite and, but at points, their count. */
sumac_status smc_problem_copy_values(const sumac_problem *problem, const smc_declaration *what,
                                     sumac_place place, const double *values, int64_t count,
                                     double **copy);
void smc_setting_release(smc_setting *setting);
bool smc_is_same_group(const char *one, const char *other);

/* These fail with a list of what the form has. The field's name has `length` characters. */
sumac_status smc_find_parameter(const sumac_form *form, const char *name, uint32_t *index);
sumac_status smc_check_field(const sumac_form *form, const char *name, size_t length);

/* For a parameter at points that a boundary integral uses. */
sumac_status smc_refuse_boundary_points(const sumac_form *form, uint32_t parameter);

#endif
