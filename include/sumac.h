/* Sumac: finite element assembly on any OpenCL device.
 *
 * Conventions that hold for every function below:
 *
 * - A function that can fail returns a sumac_status and leaves the cause in its context, for
 *   sumac_context_message(). A failed constructor stores NULL. Nothing aborts or prints.
 * - Objects keep alive what they need, so they may be destroyed in any order. Destructors accept
 *   NULL. Strings and arrays passed in are copied; those returned belong to the object.
 * - A context and the objects made from it serve one thread at a time. Contexts are independent.
 * - Calls block until done unless they say otherwise.
 * - "File numbering" counts unknowns from 0 by ascending node number, then by component.
 */
#ifndef SUMAC_H
#define SUMAC_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define SUMAC_API __attribute__((visibility("default")))
#else
#define SUMAC_API
#endif

typedef struct sumac_context sumac_context;
typedef struct sumac_device_list sumac_device_list;
typedef struct sumac_mesh sumac_mesh;
typedef struct sumac_form sumac_form;
typedef struct sumac_problem sumac_problem;
typedef struct sumac_options sumac_options;
typedef struct sumac_plan sumac_plan;
typedef struct sumac_matrix sumac_matrix;
typedef struct sumac_vector sumac_vector;

/* Later releases may add values to any enumeration; existing ones keep their numbers. */
typedef enum sumac_status {
    SUMAC_OK = 0,
    SUMAC_ERROR_ARGUMENT = 1,    /* the call itself is wrong: a null handle, an unknown option */
    SUMAC_ERROR_INPUT = 2,       /* a mesh, form, expression or value is wrong */
    SUMAC_ERROR_FILE = 3,        /* a file cannot be read or written */
    SUMAC_ERROR_MEMORY = 4,      /* too little host or device memory */
    SUMAC_ERROR_DEVICE = 5,      /* no such device, or OpenCL failed */
    SUMAC_ERROR_UNSUPPORTED = 6, /* valid, but beyond Sumac or the device */
} sumac_status;

/* The library's version, as "MAJOR.MINOR.PATCH". */
SUMAC_API const char *sumac_version(void);

/* ---- Contexts and devices ---- */

/* Touches no device: meshes and forms need none. */
SUMAC_API sumac_status sumac_context_create(sumac_context **context);
SUMAC_API void sumac_context_destroy(sumac_context *context);

/* The cause of the latest failure, valid until the next call on the context; never NULL. */
SUMAC_API const char *sumac_context_message(const sumac_context *context);

/* Binds the context to a device, once. `choice` is "cpu", "gpu", "accelerator", an index into the
 * device list or part of a name. NULL means $SUMAC_DEVICE or, without it, a GPU with doubles if
 * there is one; the first call that needs a device makes that choice if none was made. */
SUMAC_API sumac_status sumac_context_open_device(sumac_context *context, const char *choice);

/* NULL until a device is open. */
SUMAC_API const char *sumac_context_device_name(const sumac_context *context);

/* Allocations that would take the context past `bytes` of device memory fail; 0 lifts the limit. */
SUMAC_API sumac_status sumac_context_set_memory_limit(sumac_context *context, int64_t bytes);

/* The most device memory that the context has held at once. */
SUMAC_API int64_t sumac_context_peak_bytes(const sumac_context *context);

/* Wall time spent so far in every timer called `name`, such as "read", "plan" or "build". */
SUMAC_API double sumac_context_seconds(const sumac_context *context, const char *name);

/* The nested timers as a table, valid until the next call on the context. */
SUMAC_API sumac_status sumac_context_timer_report(sumac_context *context, const char **report);

typedef enum sumac_device_text {
    SUMAC_DEVICE_NAME = 0,
    SUMAC_DEVICE_TYPE = 1, /* "cpu", "gpu", "accelerator" or "other" */
    SUMAC_DEVICE_PLATFORM = 2,
    SUMAC_DEVICE_DRIVER = 3,
    SUMAC_DEVICE_OPENCL_VERSION = 4,
} sumac_device_text;

typedef enum sumac_device_number {
    SUMAC_DEVICE_COMPUTE_UNITS = 0,
    SUMAC_DEVICE_MEMORY_BYTES = 1,
    SUMAC_DEVICE_BUFFER_BYTES = 2, /* the largest single buffer */
    SUMAC_DEVICE_LOCAL_BYTES = 3,
    SUMAC_DEVICE_HAS_DOUBLES = 4,
    SUMAC_DEVICE_IS_DEFAULT = 5, /* what sumac_context_open_device(context, NULL) would take */
} sumac_device_number;

/* Lists every device of every platform. Fails, saying what to install, if there is none. */
SUMAC_API sumac_status sumac_device_list_create(sumac_context *context, sumac_device_list **list);
SUMAC_API void sumac_device_list_destroy(sumac_device_list *list);
SUMAC_API int32_t sumac_device_list_count(const sumac_device_list *list);

/* These give NULL and -1 for an index or a property out of range. */
SUMAC_API const char *sumac_device_list_text(const sumac_device_list *list, int32_t index,
                                             sumac_device_text property);
SUMAC_API int64_t sumac_device_list_number(const sumac_device_list *list, int32_t index,
                                           sumac_device_number property);

/* ---- Meshes ---- */

/* A cell's nodes are in Gmsh's order. */
typedef enum sumac_cell_type {
    SUMAC_CELL_POINT = 0,
    SUMAC_CELL_LINE2 = 1,
    SUMAC_CELL_LINE3 = 2,
    SUMAC_CELL_TRI3 = 3,
    SUMAC_CELL_TRI6 = 4,
    SUMAC_CELL_QUAD4 = 5,
    SUMAC_CELL_QUAD8 = 6,
    SUMAC_CELL_QUAD9 = 7,
    SUMAC_CELL_TET4 = 8,
    SUMAC_CELL_TET10 = 9,
    SUMAC_CELL_HEX8 = 10,
    SUMAC_CELL_HEX20 = 11,
    SUMAC_CELL_HEX27 = 12,
    SUMAC_CELL_PRISM6 = 13,
    SUMAC_CELL_PRISM15 = 14,
    SUMAC_CELL_PRISM18 = 15,
    SUMAC_CELL_PYRAMID5 = 16,
} sumac_cell_type;

/* "tet4" and the like; NULL past the last type. */
SUMAC_API const char *sumac_cell_type_name(sumac_cell_type type);

/* From 0 to 3; -1 past the last type. */
SUMAC_API int32_t sumac_cell_type_dimension(sumac_cell_type type);

/* Reads Gmsh MSH 2.2, 4.0 or 4.1, text or binary. */
SUMAC_API sumac_status sumac_mesh_read(sumac_context *context, const char *path, sumac_mesh **mesh);

typedef enum sumac_encoding { SUMAC_ENCODING_TEXT = 0, SUMAC_ENCODING_BINARY = 1 } sumac_encoding;

/* Writes Gmsh MSH 4.1 with the groups. A failure leaves an earlier file at `path` as it was. */
SUMAC_API sumac_status sumac_mesh_write(const sumac_mesh *mesh, const char *path,
                                        sumac_encoding encoding);

/* The unit interval, square or cube, cut `divisions[d]` times along each of the type's dimensions,
 * with the groups "body" and "xmin" to "zmax". */
SUMAC_API sumac_status sumac_mesh_create_box(sumac_context *context, sumac_cell_type type,
                                             const int64_t *divisions, sumac_mesh **mesh);

/* A new mesh with every edge halved `levels` times. It keeps the groups and the curved geometry. */
SUMAC_API sumac_status sumac_mesh_refine(const sumac_mesh *mesh, int32_t levels, sumac_mesh **fine);
SUMAC_API void sumac_mesh_destroy(sumac_mesh *mesh);

/* The dimension of the cells, and of the space they lie in: 2 and 3 for a curved surface. */
SUMAC_API int32_t sumac_mesh_dimension(const sumac_mesh *mesh);
SUMAC_API int32_t sumac_mesh_space_dimension(const sumac_mesh *mesh);

/* Cells of the top dimension, and their nodes. Other nodes of the input are "unused". */
SUMAC_API int64_t sumac_mesh_cell_count(const sumac_mesh *mesh);
SUMAC_API int64_t sumac_mesh_type_count(const sumac_mesh *mesh, sumac_cell_type type);
SUMAC_API int64_t sumac_mesh_node_count(const sumac_mesh *mesh);
SUMAC_API int64_t sumac_mesh_unused_node_count(const sumac_mesh *mesh);

/* The input's node numbers, ascending, and x, y, z for each of those nodes. */
SUMAC_API const int64_t *sumac_mesh_node_numbers(const sumac_mesh *mesh);
SUMAC_API const double *sumac_mesh_coordinates(const sumac_mesh *mesh);

/* Length, area or volume on the curved geometry. Fails on a flat or tangled cell. */
SUMAC_API sumac_status sumac_mesh_measure(const sumac_mesh *mesh, double *measure);

/* Groups are sorted by dimension and tag. An unnamed one has the name "". Outputs may be NULL. */
SUMAC_API int32_t sumac_mesh_group_count(const sumac_mesh *mesh);
SUMAC_API sumac_status sumac_mesh_group(const sumac_mesh *mesh, int32_t index, const char **name,
                                        int32_t *dimension, int64_t *tag, int64_t *count);

/* ---- Forms: see sumac-form(5) ---- */

/* The names of the stock forms; NULL past the last. */
SUMAC_API const char *sumac_stock_form_name(int32_t index);

/* A stock form by its name, or else the file at that path. */
SUMAC_API sumac_status sumac_form_load(sumac_context *context, const char *name_or_path,
                                       sumac_form **form);

/* A form from its text. `name` stands for the file in messages. Syntax and names are checked now;
 * shapes, which depend on the dimension, when the form is described or planned. */
SUMAC_API sumac_status sumac_form_parse(sumac_context *context, const char *text, const char *name,
                                        sumac_form **form);
SUMAC_API void sumac_form_destroy(sumac_form *form);

/* Checks the form in a space of `dimension` 1 to 3, and lists its field, parameters and integrals.
 * Dimension 0 means the one that the form states, or else 3. The text is valid until the next call
 * on the form. */
SUMAC_API sumac_status sumac_form_describe(sumac_form *form, int32_t dimension, const char **text);

/* ---- Problems: a form on a mesh, with its data ----
 *
 * An `expression` is in x, y, z and pi. A `group` is a name, a number, "DIM:TAG", "boundary" or a
 * condition such as "x<1e-9"; NULL means everywhere. Where calls overlap, the last wins. A failed
 * call leaves the problem as it was. */

SUMAC_API sumac_status sumac_problem_create(sumac_mesh *mesh, sumac_form *form,
                                            sumac_problem **problem);
SUMAC_API void sumac_problem_destroy(sumac_problem *problem);

/* Gives a parameter an expression, or `count` values by node and then by component. */
SUMAC_API sumac_status sumac_problem_set(sumac_problem *problem, const char *parameter,
                                         const char *expression, const char *group);
SUMAC_API sumac_status sumac_problem_set_nodal(sumac_problem *problem, const char *parameter,
                                               const double *values, int64_t count,
                                               const char *group);

/* Prescribes `unknown`, a field ("u") or one component ("u.x"), at the nodes of a group. */
SUMAC_API sumac_status sumac_problem_fix(sumac_problem *problem, const char *unknown,
                                         const char *expression, const char *group);

/* Sets the state at which the form is linearised, which is otherwise zero. */
SUMAC_API sumac_status sumac_problem_set_state(sumac_problem *problem, const char *field,
                                               const char *expression);
SUMAC_API sumac_status sumac_problem_set_state_nodal(sumac_problem *problem, const char *field,
                                                     const double *values, int64_t count);

SUMAC_API int64_t sumac_problem_unknown_count(const sumac_problem *problem);

/* Describes an unknown of the file numbering: its field, the index of its node in
 * sumac_mesh_node_numbers(), its component, and whether it is prescribed. Outputs may be NULL. */
SUMAC_API sumac_status sumac_problem_unknown(const sumac_problem *problem, int64_t unknown,
                                             const char **field, int64_t *node, int32_t *component,
                                             int32_t *is_fixed);

/* ---- Plans: prepare once, assemble many times ---- */

/* Choices by name, such as "strategy" = "rank" or "precision" = "single"; sumac(1) lists them.
 * Setting one checks both the name and the value. */
SUMAC_API sumac_status sumac_options_create(sumac_context *context, sumac_options **options);
SUMAC_API sumac_status sumac_options_set(sumac_options *options, const char *name,
                                         const char *value);
SUMAC_API void sumac_options_destroy(sumac_options *options);

/* Orders the unknowns, finds the pattern, schedules the sums and builds the kernels. `options` may
 * be NULL. Later changes to the problem or the options do not reach the plan. */
SUMAC_API sumac_status sumac_plan_create(const sumac_problem *problem, const sumac_options *options,
                                         sumac_plan **plan);
SUMAC_API void sumac_plan_destroy(sumac_plan *plan);

/* "tiled", "rank", "globalnz" or "atomic". */
SUMAC_API const char *sumac_plan_strategy(const sumac_plan *plan);

/* A zero matrix or vector on the device, in the plan's pattern and numbering. */
SUMAC_API sumac_status sumac_plan_create_matrix(const sumac_plan *plan, sumac_matrix **matrix);
SUMAC_API sumac_status sumac_plan_create_vector(const sumac_plan *plan, sumac_vector **vector);

/* Replaces the values with K = dR/du and F = -R; either may be NULL. Does not block, allocate or
 * build. A prescribed row has 1 in K and g - u in F, and its column is eliminated. */
SUMAC_API sumac_status sumac_plan_assemble(sumac_plan *plan, sumac_matrix *matrix,
                                           sumac_vector *vector);

/* Waits for the assemblies under way. Fails, naming the cell, if the form was a NaN or an infinity
 * in one. Finite terms that overflow on the way into K or F do not fail: they leave an infinity or
 * a NaN there. */
SUMAC_API sumac_status sumac_plan_wait(sumac_plan *plan);

/* ---- Matrices and vectors. Host copies and files are in the file numbering. ---- */

SUMAC_API void sumac_matrix_destroy(sumac_matrix *matrix);
SUMAC_API int64_t sumac_matrix_row_count(const sumac_matrix *matrix);

/* Entries of the pattern, which constraints do not shrink. */
SUMAC_API int64_t sumac_matrix_entry_count(const sumac_matrix *matrix);

/* Copies the matrix as CSR with ascending columns, into arrays of rows + 1, entries and entries
 * elements. Any of them may be NULL. */
SUMAC_API sumac_status sumac_matrix_copy_csr(const sumac_matrix *matrix, int64_t *row_starts,
                                             int64_t *columns, double *values);

/* Figures that no layout or device numbering changes. Outputs may be NULL. A system's checksum is
 * the sum of its matrix's and its vector's, modulo 2^64. */
SUMAC_API sumac_status sumac_matrix_invariants(const sumac_matrix *matrix, double *trace,
                                               double *frobenius, uint64_t *checksum);

SUMAC_API void sumac_vector_destroy(sumac_vector *vector);
SUMAC_API int64_t sumac_vector_size(const sumac_vector *vector);
SUMAC_API sumac_status sumac_vector_copy(const sumac_vector *vector, double *values);
SUMAC_API sumac_status sumac_vector_checksum(const sumac_vector *vector, uint64_t *checksum);

/* ---- Files of results ----
 *
 * An output gathers files under temporary names and puts them in place together, so that a failed
 * run leaves every earlier file as it was. */

typedef struct sumac_output sumac_output;

SUMAC_API sumac_status sumac_output_create(sumac_context *context, sumac_output **output);

/* Matrix Market files, whose values read back exactly. */
SUMAC_API sumac_status sumac_output_add_matrix(sumac_output *output, const char *path,
                                               const sumac_matrix *matrix);
SUMAC_API sumac_status sumac_output_add_vector(sumac_output *output, const char *path,
                                               const sumac_vector *vector);

/* A CSV file with the columns dof,node,field,component,x,y,z,fixed. */
SUMAC_API sumac_status sumac_output_add_unknowns(sumac_output *output, const char *path,
                                                 const sumac_problem *problem);
SUMAC_API sumac_status sumac_output_commit(sumac_output *output);

/* Removes the files that were not committed. */
SUMAC_API void sumac_output_destroy(sumac_output *output);

/* Reads a file of numbers, or a Matrix Market vector. Release the values with sumac_free(). */
SUMAC_API sumac_status sumac_values_read(sumac_context *context, const char *path, double **values,
                                         int64_t *count);
SUMAC_API void sumac_free(void *memory);

#ifdef __cplusplus
}
#endif

#endif
