/* How one term of a stage goes through kernels/stage_axes.cl, which describes the method. */
#ifndef SUMAC_FORM_STAGE_AXES_H
#define SUMAC_FORM_STAGE_AXES_H

#include "form/stage_builder.h"

/* What is interpolated, or the test functions of a field. */
typedef struct smc_lattice {
    uint32_t index, order, components;
    uint32_t first_input, places; /* of the one kind, and the table of the other */
    bool has_values, has_gradients;
} smc_lattice;

typedef struct smc_lattices {
    const char *name;
    uint32_t count;
    smc_lattice list[SMC_INTERPOLANTS];
} smc_lattices;

/* The scratch has the planes, and then the rows. */
typedef struct smc_axis_passes {
    smc_stage_term *term;
    uint32_t points, rows, plane_step, row_step, first_row;
    smc_lattices given, tested;
    smc_expr loads[SMC_SIDE_SLOTS];
} smc_axis_passes;

static inline uint32_t smc_row_size(const smc_axis_passes *own, const smc_lattice *one)
{
    return (one->order + 1) * one->components *
           (one->has_gradients ? own->term->builder->directions : 1);
}

static inline uint32_t smc_plane_size(const smc_axis_passes *own, const smc_lattice *one)
{
    const uint32_t line = one->order + 1;
    return own->term->builder->directions == 3
               ? line * line * one->components * (one->has_gradients ? 2 : 1)
               : 0;
}

/* Any term but the first adds to the vectors. */
void smc_stage_emit_passes(const smc_axis_passes *own, bool is_first);

#endif
