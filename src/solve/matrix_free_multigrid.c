/* Multigrid for an operator of high order that has no matrix: Chebyshev smoothing with its own
 * action, around a V-cycle on an assembled level of order 1. */
#include "assemble/form_plan.h"
#include "base/memory.h"
#include "solve/matrix_free_coarse.h"
#include "solve/preconditioner.h"

enum { LEAST_DEGREE = 2 };

typedef struct two_levels {
    sumac_operator *op;
    sumac_preconditioner *smoother, *cycle;
    smc_coarse_level coarse;
    sumac_vector *residual, *change;
} two_levels;

static const smc_space *space_of(const sumac_operator *op)
{
    return ((const smc_form_plan *)op->plan)->fields[0].space;
}

bool smc_suits_matrix_free_multigrid(const sumac_operator *op)
{
    return !op->matrix && smc_traits_of(op->plan).field_count == 1 &&
           smc_has_lower_space(space_of(op));
}

static sumac_status apply(void *data, const sumac_vector *r, sumac_vector *z)
{
    const two_levels *const self = data;
    const smc_coarse_level *const coarse = &self->coarse;
    SMC_CHECK(smc_preconditioner_apply(self->smoother, r, z));
    SMC_CHECK(smc_operator_residual(self->op, r, z, self->residual));
    SMC_CHECK(smc_device_blocks_run(
        &coarse->restrictor,
        &(smc_cycle_step){SMC_STEP_MULTIPLY, .x = self->residual, .y = coarse->b}));
    SMC_CHECK(smc_preconditioner_apply(self->cycle, coarse->b, coarse->x));
    SMC_CHECK(smc_device_blocks_run(&coarse->prolongator,
                                    &(smc_cycle_step){SMC_STEP_ADD, .x = coarse->x, .y = z}));
    SMC_CHECK(smc_operator_residual(self->op, r, z, self->residual));
    SMC_CHECK(smc_preconditioner_apply(self->smoother, self->residual, self->change));
    return sumac_vector_update(z, 1, 1, self->change);
}

static sumac_status probe(const two_levels *self)
{
    SMC_CHECK(sumac_operator_set_symmetry(self->coarse.op, sumac_operator_symmetry(self->op)));
    return smc_coarse_level_probe(&self->coarse, self->op, self->residual, self->change);
}

static sumac_status update(void *data)
{
    const two_levels *const self = data;
    SMC_CHECK(sumac_preconditioner_update(self->smoother));
    SMC_CHECK(probe(self));
    return sumac_preconditioner_update(self->cycle);
}

static sumac_status create(sumac_operator *op, const smc_solver_choices *choices, void **data)
{
    sumac_context *const context = op->space.context;
    const smc_cycle_target target = smc_cycle_target_of(op, choices);
    smc_solver_choices smoothing = *choices;
    two_levels *self = NULL;
    if (!smc_suits_matrix_free_multigrid(op))
        return SMC_FAIL(
            &context->error, SUMAC_ERROR_UNSUPPORTED,
            "multigrid needs a matrix, or else a form with one field of order 2 or more");
    SMC_CHECK(SMC_NEW(&context->error, self, 1));
    *data = self;
    self->op = op;
    /* The step from a high order to order 1 is a long one, and leaves more to the smoother. */
    smoothing.chebyshev_degree = SMC_MAX(LEAST_DEGREE, space_of(op)->order);
    SMC_CHECK(smc_coarse_level_create(op, &target, &self->coarse));
    SMC_CHECK(sumac_operator_create_vector(op, "multigrid's vectors", 1, &self->residual));
    SMC_CHECK(sumac_operator_create_vector(op, "multigrid's vectors", 1, &self->change));
    SMC_CHECK(
        smc_preconditioner_create(op, SMC_PRECONDITIONER_CHEBYSHEV, &smoothing, &self->smoother));
    SMC_CHECK(probe(self));
    return smc_preconditioner_create(self->coarse.op, SMC_PRECONDITIONER_MULTIGRID, choices,
                                     &self->cycle);
}

static void describe(const void *data, smc_text *text)
{
    const sumac_preconditioner *const cycle = ((const two_levels *)data)->cycle;
    smc_text_add(text, "Chebyshev smoothing and, at order 1, ");
    cycle->kind.describe(cycle->data, text);
}

static void release(void *data)
{
    two_levels *const self = data;
    sumac_preconditioner_destroy(self->smoother);
    sumac_preconditioner_destroy(self->cycle);
    smc_coarse_level_release(&self->coarse);
    sumac_vector_destroy(self->residual);
    sumac_vector_destroy(self->change);
    free(self);
}

const smc_preconditioner_kind smc_matrix_free_multigrid = {create, update, apply, describe,
                                                           release};
