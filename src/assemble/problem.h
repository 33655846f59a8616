/* A form on a mesh, with the parameters, constraints and state that a user has given. */
#ifndef SUMAC_ASSEMBLE_PROBLEM_H
#define SUMAC_ASSEMBLE_PROBLEM_H

#include "assemble/selection.h"
#include "form/form.h"
#include "space/space.h"

/* Ascending indices of cells, of exterior facets, or of sides: 2 f is the plus side of interior
 * facet f, and 2 f + 1 its minus side. */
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

/* A field on the mesh. The files number unknowns by field, node and component. */
typedef struct smc_problem_field {
    smc_space *space;
    uint32_t components;
    uint32_t first_node, first_unknown; /* counted through all the fields */
} smc_problem_field;

struct sumac_problem {
    sumac_mesh *mesh;
    sumac_form *form;
    smc_error *error;
    smc_frame frame;
    uint32_t components; /* of all fields */
    smc_problem_field fields[SMC_MAX_FIELDS];
    uint32_t node_count, unknown_count; /* of all fields */
    uint8_t *parameter_domains;         /* by parameter: bit 1 << domain where the form uses it */
    smc_exterior exterior;
    smc_interior_list interior; /* found at once if the form has an integral there */
    smc_setting *settings;      /* in the order given, but for those that later ones replaced */
    size_t setting_count, setting_capacity;
    /* These are NULL until needed, and in the file numbering. */
    uint8_t *fixed; /* by node, a bit for each prescribed component */
    double *prescribed, *state;
    double *rates[SMC_RATES - 1]; /* dt(u) and dt(dt(u)); with either there is a state */
};

/* Gives each field its space in the problem's frame, and counts nodes and unknowns. */
sumac_status smc_problem_make_fields(sumac_problem *problem);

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
