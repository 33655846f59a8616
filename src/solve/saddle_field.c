/* The set-up of one field's share of the preconditioner, on the host. */
#include "solve/saddle_field.h"

#include "base/memory.h"
#include "solve/saddle_schur.h"

/* A's inverse exceeds that of its diagonal on the fields that B gives, by about this. */
static const double mass_factor = 2;

/* What one update of one field works with. */
typedef struct setting {
    smc_split_field *own;
    const smc_splitting *shared;
    smc_elimination elimination;
    smc_error *error;
} setting;

/* The operator takes the blocks' pattern, and has no values yet. */
static sumac_status create_operator(const setting *job, smc_blocks *blocks, sumac_operator **op)
{
    sumac_status status = SUMAC_OK;
    const smc_split_field *const own = job->own;
    sumac_matrix *matrix = NULL;
    SMC_TRY(smc_matrix_take_pattern(blocks, own->space, own->space.numbering, &matrix));
    SMC_TRY(sumac_operator_create_for_matrix(matrix, NULL, op));
    status = smc_anatomy_of_field(job->shared->anatomy, own->field, &(*op)->anatomy, job->error);
done:
    sumac_matrix_destroy(matrix);
    return status;
}

/* Makes multigrid for the field's block and `added`, or gives it their new values. */
static sumac_status invert(const setting *job, smc_block_term added, sumac_preconditioner **inverse)
{
    sumac_status status = SUMAC_OK;
    const smc_split_field *const own = job->own;
    const smc_block_term terms[] = {
        {job->elimination.matrix, own->first_row, own->first_row, own->sign}, added};
    const bool is_symmetric =
        !(smc_traits_of(job->shared->op->plan).unsymmetric[own->field] >> own->field & 1);
    smc_solver_choices choices = job->shared->choices;
    smc_blocks sum = {0};
    sumac_operator *op = NULL;
    SMC_TRY(smc_sum_terms(terms, added.matrix ? 2 : 1, job->shared->anatomy, own->field, &sum,
                          job->error));
    if (*inverse && smc_has_pattern((*inverse)->op->matrix, &sum)) {
        op = smc_operator_retain((*inverse)->op);
    } else {
        sumac_preconditioner_destroy(*inverse);
        *inverse = NULL;
        SMC_TRY(create_operator(job, &sum, &op));
    }
    SMC_TRY(smc_matrix_send(op->matrix, sum.values));
    smc_blocks_release(&sum);
    SMC_TRY(sumac_operator_set_symmetry(op, is_symmetric ? SUMAC_DEFINITE : SUMAC_UNSYMMETRIC));
    choices.method = is_symmetric ? SMC_METHOD_CG : SMC_METHOD_GMRES;
    status = *inverse
                 ? sumac_preconditioner_update(*inverse)
                 : smc_preconditioner_create(op, SMC_PRECONDITIONER_MULTIGRID, &choices, inverse);
    if (status != SUMAC_OK)
        smc_error_prefix(job->error, "in the block of %s: ", own->name);
done:
    smc_blocks_release(&sum);
    sumac_operator_destroy(op);
    return status;
}

static sumac_status invert_mass(const setting *job, const double *added_diagonal)
{
    sumac_status status = SUMAC_OK;
    smc_split_field *const own = job->own;
    smc_blocks mass = {0};
    SMC_TRY(smc_schur_mass(&job->elimination, added_diagonal, &mass));
    own->constant_energy = 0;
    for (uint64_t k = 0; k < smc_blocks_count(&mass); k++)
        own->constant_energy += mass.values[k];
    status = invert(job, (smc_block_term){&mass, 0, 0, mass_factor}, &own->main);
done:
    smc_blocks_release(&mass);
    return status;
}

/* Whether the block of a field before this one is unsymmetric, and this one's inverse may be. */
static bool convects(const setting *job)
{
    const smc_plan_traits traits = smc_traits_of(job->shared->op->plan);
    bool is_unsymmetric = false;
    for (uint32_t f = 0; f < traits.field_count; f++)
        is_unsymmetric |= (traits.unsymmetric[f] & job->own->eliminated) >> f & 1;
    return is_unsymmetric && job->shared->is_triangular;
}

static sumac_status update_convection(const setting *job, const smc_blocks *convection)
{
    sumac_status status = SUMAC_OK;
    smc_split_field *const own = job->own;
    const smc_block_term term = {convection, 0, own->first_row, own->sign};
    smc_blocks sum = {0};
    SMC_TRY(smc_sum_terms(&term, 1, job->shared->anatomy, own->field, &sum, job->error));
    if (!own->convection)
        SMC_TRY(smc_matrix_take_pattern(&sum, own->space, own->space.numbering, &own->convection));
    status = smc_matrix_send(own->convection, sum.values);
done:
    smc_blocks_release(&sum);
    return status;
}

static sumac_status update_inertia(const setting *job)
{
    sumac_status status = SUMAC_OK;
    smc_split_field *const own = job->own;
    smc_inertia inertia = {0};
    if (own->is_complement)
        SMC_TRY(smc_schur_inertia(&job->elimination, convects(job), &inertia));
    own->has_mass = inertia.has_mass;
    if (inertia.laplacian.starts) {
        SMC_TRY(invert(job, (smc_block_term){&inertia.laplacian, 0, own->first_row, own->sign},
                       &own->inertial));
    } else {
        sumac_preconditioner_destroy(own->inertial);
        own->inertial = NULL;
    }
    if (inertia.convection.starts) {
        status = update_convection(job, &inertia.convection);
    } else {
        sumac_matrix_destroy(own->convection);
        own->convection = NULL;
    }
done:
    smc_blocks_release(&inertia.laplacian);
    smc_blocks_release(&inertia.convection);
    return status;
}

/* What elimination adds counts only if it has the block's own sign, as at a saddle point. Otherwise
 * the approximation might take away more than there is. */
static sumac_status find_pivots(const setting *job, const double *added, double *pivots)
{
    smc_split_field *const own = job->own;
    const uint8_t *const is_held = job->shared->anatomy->is_held + own->first_row;
    double trace = 0, added_trace = 0;
    bool is_all_held = true;
    for (uint32_t k = 0; k < own->space.size; k++) {
        const double *const entry =
            smc_blocks_diagonal(job->elimination.matrix, own->first_row + k);
        pivots[k] = entry && !is_held[k] ? *entry : 0;
        trace += pivots[k];
        added_trace += is_held[k] ? 0 : added[k];
        is_all_held &= is_held[k] != 0;
    }
    own->sign = (trace != 0 ? trace : added_trace) < 0 ? -1 : 1;
    own->is_complement = own->sign * added_trace > 0;
    for (uint32_t k = 0; own->is_complement && k < own->space.size; k++)
        pivots[k] += is_held[k] ? 0 : added[k];
    if (trace != 0 || own->is_complement || is_all_held)
        return SUMAC_OK;
    return SMC_FAIL(job->error, SUMAC_ERROR_CONVERGENCE,
                    "the block preconditioner finds no diagonal for %s, even after eliminating "
                    "other fields",
                    own->name);
}

static sumac_status update_coupling(const setting *job)
{
    sumac_status status = SUMAC_OK;
    smc_split_field *const own = job->own;
    smc_blocks rows = {0};
    SMC_TRY(smc_take_entries(job->elimination.matrix, job->shared->anatomy, own->first_row,
                             (uint32_t)own->space.size, ~(own->eliminated | 1U << own->field),
                             &rows, job->error));
    if (!own->coupling && smc_blocks_count(&rows) > 0) {
        smc_vector_space range = own->space;
        SMC_TRY(smc_numbering_create(rows.row_count, 1, NULL, &range.numbering, job->error));
        status =
            smc_matrix_take_pattern(&rows, range, job->shared->op->space.numbering, &own->coupling);
        smc_numbering_release(range.numbering);
    }
    if (status == SUMAC_OK && own->coupling)
        status = smc_matrix_send(own->coupling, rows.values);
done:
    smc_blocks_release(&rows);
    return status;
}

static sumac_status prepare(smc_split_field *own, const smc_splitting *shared)
{
    const smc_anatomy_field *const field = &shared->anatomy->fields[own->field];
    const smc_vector_space whole = shared->op->space;
    smc_numbering *numbering = NULL;
    SMC_CHECK(smc_numbering_create(field->node_count, field->components, NULL, &numbering,
                                   &whole.context->error));
    own->name = field->name;
    own->first_row = smc_first_row(field);
    own->space = smc_numbered_space(whole.context, numbering, whole.precision);
    SMC_CHECK(smc_vector_create(whole.context, numbering, whole.precision, &own->load));
    return smc_vector_create(whole.context, numbering, whole.precision, &own->addend);
}

sumac_status smc_split_field_update(smc_split_field *own, const smc_splitting *shared,
                                    const smc_blocks *matrix, double *pivots)
{
    sumac_status status = SUMAC_OK;
    smc_error *const error = &shared->op->space.context->error;
    const double rounding = smc_epsilon(shared->op->space.precision);
    const setting job = {
        own,
        shared,
        {matrix, shared->anatomy, own->field, own->eliminated, pivots, rounding, error},
        error};
    double *added = NULL, *own_pivots = NULL;
    if (!own->name)
        SMC_CHECK(prepare(own, shared));
    SMC_TRY(SMC_NEW(error, added, own->space.size));
    SMC_TRY(SMC_NEW(error, own_pivots, own->space.size));
    if (own->eliminated)
        smc_schur_diagonal(&job.elimination, added);
    SMC_TRY(find_pivots(&job, added, own_pivots));
    SMC_TRY(own->is_complement ? invert_mass(&job, added)
                               : invert(&job, (smc_block_term){0}, &own->main));
    SMC_TRY(update_inertia(&job));
    for (size_t k = 0; k < own->space.size; k++)
        pivots[own->first_row + k] = own_pivots[k];
    if (shared->is_triangular)
        status = update_coupling(&job);
done:
    free(added);
    free(own_pivots);
    return status;
}

void smc_split_field_release(smc_split_field *own)
{
    sumac_preconditioner_destroy(own->main);
    sumac_preconditioner_destroy(own->inertial);
    sumac_matrix_destroy(own->convection);
    sumac_matrix_destroy(own->coupling);
    sumac_vector_destroy(own->constant);
    sumac_vector_destroy(own->load);
    sumac_vector_destroy(own->addend);
    smc_numbering_release(own->space.numbering);
}
