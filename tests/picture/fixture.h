/* Results that hold given functions. They are made without a plan, so no kernel is built. */
#ifndef SUMAC_TESTS_PICTURE_FIXTURE_H
#define SUMAC_TESTS_PICTURE_FIXTURE_H

#include "post/results.h"
#include "support/tap.h"

extern sumac_context *context;

typedef void position_function(const double position[3], double *values);

sumac_mesh *unit_box(sumac_cell_type type, int64_t divisions);

/* With no quantities yet. Destroys the mesh. Cells in the second half of their numbers are of
 * another material if `has_two_materials`. */
sumac_results *results_on(sumac_mesh *mesh, uint32_t order, bool is_discontinuous,
                          bool has_two_materials);

/* Adds a field, and returns its values. */
double *add_field(sumac_results *results, const char *name, smc_tensor_shape shape,
                  position_function *function);
void destroy_results(sumac_results *results);

/* Commits one file in the scratch folder, and returns its path as tap_scratch_path() does. */
typedef sumac_status results_writer(sumac_output *output, const char *path, sumac_results *results);
const char *save(const char *name, results_writer *add, sumac_results *results);

/* A file's bytes and a NUL, for free(). */
char *contents_of(const char *path);

/* The bytes of the VTU array whose element has `attribute`, for free(); NULL if they are not
 * packed as VTK's manual says. */
void *unpack_array(const char *file, const char *attribute, size_t *size);

void give_position(const double position[3], double *values);
void give_x(const double position[3], double *values);

#define SCALAR ((smc_tensor_shape){0, 1, 1})
#define VECTOR(rows) ((smc_tensor_shape){1, rows, 1})

#endif
