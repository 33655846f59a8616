/* What the parts of a stage's generator share. A failure is remembered in the emitter. */
#ifndef SUMAC_FORM_STAGE_BUILDER_H
#define SUMAC_FORM_STAGE_BUILDER_H

#include "base/memory.h"
#include "form/kernel_emit.h"
#include "form/kernel_mapping.h"
#include "form/stage_source.h"

/* The functions that are interpolated from a cell's nodes: position, the nodal parameters, and each
 * source of each field. */
enum {
    SMC_INTERPOLANT_POSITION,
    SMC_INTERPOLANT_NODAL,
    SMC_FIRST_FIELD_INTERPOLANT,
    SMC_INTERPOLANTS = SMC_FIRST_FIELD_INTERPOLANT + SMC_MAX_FIELDS * SMC_FIELD_SOURCES,
};

/* A unit is one component of the fields on one side; its slots start at SMC_SLOTS times it. */
enum { SMC_UNITS = 2 * SMC_MAX_FORM_COMPONENTS, SMC_SLOT_PAIRS = SMC_SLOTS * SMC_SLOTS };

/* A value that the generated code leaves in the scratch: once, or for each point in turn. */
typedef struct smc_coefficient {
    smc_expr value;
    uint32_t place;
    bool is_uniform, is_for_matrix;
} smc_coefficient;

/* What is evaluated at the points of one rule. */
typedef struct smc_stage_term {
    struct smc_stage_builder *builder;
    uint32_t number, degree, points;
    const smc_finite_element *lumped; /* at whose nodes the points are, or NULL */
    bool is_by_lines;                 /* its rule is a lattice, with the builder's `line_points` */
    bool is_mapped[2];
    smc_mapping mappings[2];
    smc_expr measure, normal[3];
    bool interpolates[2][SMC_INTERPOLANTS][2]; /* by side; values, then gradients */
    smc_expr loads[SMC_TEST_SLOTS];
    smc_expr (*couplings)[SMC_TEST_SLOTS]; /* by test slot; NULL if there are none */
    size_t coefficient_count, coefficient_capacity;
    smc_coefficient *coefficients;
} smc_stage_term;

/* The weighted tables, which are the test functions', have the points' weights in them. */
typedef enum smc_table_kind {
    SMC_PLAIN_TABLE, /* shape functions, by point, slot and function */
    SMC_WEIGHTED_TABLE,
    SMC_MOMENT_TABLE, /* integrals of products of two slots, by moment, row and column */
    /* A lattice's factors along one axis, by point, value or derivative, and function. */
    SMC_PLAIN_LINE_TABLE,
    SMC_WEIGHTED_LINE_TABLE,
    /* The products of its other factors: by the axis of the derivative, of which the first stands
     * for none, by line of functions and by line of points. */
    SMC_WEIGHTED_CROSS_TABLE,
    SMC_PLACE_TABLE, /* where each listed function is among those that are stored */
} smc_table_kind;

typedef struct smc_stage_table {
    uint32_t kind, term, place;
    smc_sided_element functions;
    uint32_t factors[2];             /* for moments: the weighted and the plain table, by index */
    uint8_t moments[SMC_SLOT_PAIRS]; /* by pair of slots: 1 + the moment that it adds to, or 0 */
} smc_stage_table;

typedef struct smc_stage_builder {
    const smc_stage_request *request;
    smc_stage_source *source;
    smc_graph *graph;
    smc_emitter emitter;
    uint32_t sides, directions;
    uint32_t tile_rows, vector_tile_rows; /* the most of a task, for matrices and for vectors */
    uint32_t most_columns;                /* of a table of moments */
    uint32_t line_points; /* along each axis, of the product rule that is summed by lines; or 0 */
    bool is_by_axes;      /* it takes kernels/stage_axes.cl, in place of strands */
    smc_text constants;   /* which come before the emitter's text */
    size_t term_count, table_count;
    smc_stage_term *terms;
    smc_stage_table *tables;
    bool has_gradients[2][SMC_INTERPOLANTS];    /* in any term */
    uint32_t first_inputs[2][SMC_INTERPOLANTS]; /* plus 1; 0 if an interpolant has none */
    size_t table_capacity, input_capacity, strand_capacity, task_capacity;
} smc_stage_builder;

#define SMC_STAGE_RESERVE(builder, pointer, capacity, needed)                                      \
    smc_emit_proceed(&(builder)->emitter,                                                          \
                     SMC_RESERVE((builder)->emitter.error, pointer, capacity, needed))

static inline smc_sided_element smc_unit_function(const smc_stage_builder *builder)
{
    const smc_shape shape = smc_cell_of(builder->request->types[0])->shape;
    return smc_all_functions((smc_finite_element){SMC_LAGRANGE, shape, 0, 1, SUMAC_CELL_POINT}, 0);
}

/* A task's sums should stay in the 16 vector registers of the smallest CPU. */
enum { SMC_MAX_TILE_ROWS = 10 };

/* Shares some rows evenly among the fewest tasks. */
static inline uint32_t smc_stage_tile_of(uint32_t rows)
{
    return (uint32_t)smc_divide_up(rows, SMC_MAX(smc_divide_up(rows, SMC_MAX_TILE_ROWS), 1));
}

/* stage_tables.c. A variant's tables start with its reference normal. */
enum { SMC_FIRST_STAGE_TABLE = 3 };
sumac_status smc_stage_count_points(smc_stage_term *term);

/* These give a table's place, and add it if it is new. */
uint32_t smc_stage_function_table(smc_stage_term *term, smc_table_kind kind,
                                  smc_sided_element functions);
uint32_t smc_stage_moment_table(smc_stage_term *term, smc_sided_element rows,
                                smc_sided_element columns, const uint8_t moments[SMC_SLOT_PAIRS]);
sumac_status smc_stage_fill_tables(smc_stage_builder *builder);

/* stage_lines.c. The axes along which a term takes some functions one at a time, or 0. */
uint32_t smc_stage_factored_axes(const smc_stage_term *term, const smc_sided_element *functions);
void smc_stage_choose_lines(smc_stage_builder *builder);

/* The lines that a lattice has, with `count` points or functions along each of its axes. */
static inline uint32_t smc_line_count(uint32_t axes, uint32_t count)
{
    return axes == 3 ? count * count : count;
}

void smc_stage_fill_line_table(const smc_stage_term *term, const smc_stage_table *table,
                               double *into);
void smc_stage_fill_cross_table(const smc_stage_term *term, const smc_stage_table *table,
                                double *into);

/* Writes a line table as the items of an array in OpenCL C. */
void smc_stage_write_line_table(const smc_stage_term *term, uint32_t order, bool is_weighted,
                                smc_text *text);

/* stage_axes.c. The code comes with its tasks, and needs the layout. */
bool smc_stage_suits_axes(const smc_stage_request *request);
void smc_stage_emit_axes(smc_stage_builder *builder);

/* stage_interpolants.c. */
typedef struct smc_interpolant {
    uint32_t index, components;
    smc_stage_input input; /* of its first component at its first node */
    smc_sided_element functions;
} smc_interpolant;

smc_interpolant smc_stage_interpolant_of(const smc_stage_builder *builder, uint32_t side,
                                         uint32_t index);
bool smc_stage_is_linear_simplex(const smc_stage_builder *builder,
                                 const smc_finite_element *element);

/* These give a place among the inputs. An interpolant's are added when they are first asked for. */
uint32_t smc_stage_add_input(smc_stage_builder *builder, smc_stage_input input);
uint32_t smc_stage_first_input(smc_stage_builder *builder, const smc_interpolant *own);

/* Opens the loop over a term's points, and interpolates in it. */
void smc_stage_open_points(smc_stage_term *term);

/* stage_point.c. Mapping the plus side gives the measure and the normal too. */
const smc_mapping *smc_stage_mapping(smc_stage_term *term, uint32_t side);

/* Replaces the form's leaves by what the kernel has. */
void smc_stage_substitute(smc_stage_term *term, const smc_expr *roots, size_t count,
                          smc_expr *results);
smc_leaf_writer smc_stage_write_leaf;

/* stage_coefficients.c. What multiplies the slots of two units' functions in space. */
typedef struct smc_slot_factors {
    smc_sided_element rows, columns;
    smc_expr values[SMC_SLOTS][SMC_SLOTS];
    bool is_for_matrix, is_symmetric;
} smc_slot_factors;

/* Appends the strands that integrate them, and the coefficients that those read. */
void smc_stage_add_strands(smc_stage_term *term, const smc_slot_factors *factors);

/* The same for the diagonal alone, of one unit with itself, which a vector's task makes. */
void smc_stage_add_diagonal_strands(smc_stage_term *term, const smc_slot_factors *factors);
void smc_stage_add_coefficient(smc_stage_term *term, smc_expr value, bool is_uniform,
                               bool is_for_matrix);
void smc_stage_emit_term(smc_stage_term *term);

/* stage_vectors.c and stage_matrices.c. The vectors' tasks come first. */
sumac_status smc_stage_add_vector_tasks(smc_stage_builder *builder);
void smc_stage_add_value_task(smc_stage_builder *builder, uint32_t index, smc_expr value);
sumac_status smc_stage_add_matrix_tasks(smc_stage_builder *builder);

static inline void smc_stage_add_task(smc_stage_builder *builder, const smc_stage_task *task)
{
    smc_stage_source *const source = builder->source;
    if (SMC_STAGE_RESERVE(builder, source->tasks, builder->task_capacity, source->task_count + 1))
        source->tasks[source->task_count++] = *task;
}

#endif
