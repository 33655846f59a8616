#include "solve/modes_pencil.h"

#include "base/memory.h"
#include "solve/lapack.h"

#include <math.h>

static sumac_status assemble(const smc_pencil *pencil, double stiffness, double mass)
{
    SMC_CHECK(smc_model_pose(pencil->model, &(smc_system){.weights = {stiffness, 0, mass}}));
    return smc_model_update_operator(pencil->model);
}

static sumac_status read_result(const smc_pencil *pencil, double *y)
{
    SMC_CHECK(sumac_vector_read(pencil->y, y, (int64_t)pencil->size));
    for (size_t row = 0; row < pencil->size; row++)
        if (pencil->is_held[row])
            y[row] = 0;
    return SUMAC_OK;
}

static sumac_status read_diagonal(const smc_pencil *pencil, double **diagonal)
{
    SMC_CHECK(SMC_NEW(pencil->model->error, *diagonal, pencil->size));
    SMC_CHECK(sumac_operator_diagonal(pencil->model->op, pencil->y));
    return read_result(pencil, *diagonal);
}

/* A harmonic mean by mass, which neither a few tiny cells nor stiff springs sway. */
static sumac_status study_diagonals(smc_pencil *pencil)
{
    double mass = 0, softness = 0;
    for (size_t row = 0; row < pencil->size; row++) {
        const double own = pencil->masses[row];
        if (own < 0)
            return SMC_FAIL(pencil->model->error, SUMAC_ERROR_INPUT,
                            "the mass is negative in places, so there are no natural frequencies");
        pencil->free_count += !pencil->is_held[row];
        pencil->massive_count += own > 0;
        if (pencil->stiffnesses[row] == 0)
            continue;
        mass += own;
        softness += own * (own / fabs(pencil->stiffnesses[row]));
    }
    pencil->typical = softness > 0 ? mass / softness : 1;
    return SUMAC_OK;
}

sumac_status smc_pencil_create(sumac_model *model, smc_pencil *pencil)
{
    *pencil = (smc_pencil){.model = model, .size = model->space.size};
    SMC_CHECK(smc_plan_list_held(model->plan, &pencil->is_held));
    SMC_CHECK(smc_model_require(model, &pencil->x));
    SMC_CHECK(smc_model_require(model, &pencil->y));
    SMC_CHECK(assemble(pencil, 0, 1));
    SMC_CHECK(read_diagonal(pencil, &pencil->masses));
    if (model->op->matrix)
        SMC_CHECK(sumac_matrix_duplicate(model->op->matrix, &pencil->mass));
    SMC_CHECK(assemble(pencil, 1, 0));
    SMC_CHECK(read_diagonal(pencil, &pencil->stiffnesses));
    return study_diagonals(pencil);
}

void smc_pencil_release(smc_pencil *pencil)
{
    free(pencil->is_held);
    free(pencil->masses);
    free(pencil->stiffnesses);
    sumac_matrix_destroy(pencil->mass);
    sumac_vector_destroy(pencil->x);
    sumac_vector_destroy(pencil->y);
}

sumac_status smc_pencil_shift(smc_pencil *pencil, double shift)
{
    pencil->shift = shift;
    return assemble(pencil, 1, shift);
}

/* An operator with no matrix is whatever the plan's weights make it. */
static sumac_status multiply_by_mass(const smc_pencil *pencil)
{
    sumac_plan *const plan = &pencil->model->plan->base;
    if (pencil->mass)
        return sumac_matrix_multiply(pencil->mass, 1, pencil->x, 0, pencil->y);
    SMC_CHECK(sumac_plan_set_weights(plan, 0, 0, 1));
    SMC_CHECK(smc_operator_apply(pencil->model->op, pencil->x, pencil->y));
    return sumac_plan_set_weights(plan, 1, 0, pencil->shift);
}

sumac_status smc_pencil_mass(const smc_pencil *pencil, const double *x, double *y)
{
    SMC_CHECK(sumac_vector_write(pencil->x, x, (int64_t)pencil->size));
    SMC_CHECK(multiply_by_mass(pencil));
    return read_result(pencil, y);
}

sumac_status smc_pencil_stiffness(const smc_pencil *pencil, const double *x, double *y)
{
    SMC_CHECK(sumac_vector_write(pencil->x, x, (int64_t)pencil->size));
    SMC_CHECK(smc_operator_apply(pencil->model->op, pencil->x, pencil->y));
    return read_result(pencil, y);
}

/* A solve that round-off stops will do, since the pairs are judged at the end. */
sumac_status smc_pencil_solve(smc_pencil *pencil, const double *x, double *y)
{
    sumac_model *const model = pencil->model;
    SMC_CHECK(sumac_vector_write(pencil->x, x, (int64_t)pencil->size));
    SMC_CHECK(sumac_vector_fill(pencil->y, 0));
    const sumac_status status = sumac_solver_solve(model->solver, pencil->x, pencil->y);
    model->iterations[SUMAC_STAGE_LINEAR] += model->solver->iterations;
    model->iterations[SUMAC_STAGE_MODES]++;
    if (status != SUMAC_ERROR_CONVERGENCE || !model->solver->met_round_off)
        SMC_CHECK(status);
    SMC_CHECK(smc_model_report(model, SUMAC_STAGE_MODES, ++pencil->solves,
                               model->solver->relative_residual));
    return read_result(pencil, y);
}

/* Gives the upper triangles of X' A X and X' M X. */
static sumac_status project(const smc_pencil *pencil, const smc_eigenpairs *pairs, double *product,
                            double *stiffness, double *mass)
{
    const size_t size = pencil->size, count = pairs->count;
    for (size_t j = 0; j < count; j++) {
        SMC_CHECK(smc_pencil_stiffness(pencil, pairs->vectors + j * size, product));
        for (size_t i = 0; i <= j; i++)
            stiffness[j * count + i] = smc_host_dot(pairs->vectors + i * size, product, size);
        SMC_CHECK(smc_pencil_mass(pencil, pairs->vectors + j * size, product));
        for (size_t i = 0; i <= j; i++)
            mass[j * count + i] = smc_host_dot(pairs->vectors + i * size, product, size);
    }
    return SUMAC_OK;
}

sumac_status smc_rayleigh_ritz(const smc_pencil *pencil, const smc_eigenpairs *pairs)
{
    sumac_status status = SUMAC_OK;
    smc_error *const error = pencil->model->error;
    const size_t size = pencil->size, count = pairs->count;
    const int kind = 1, order = (int)count, room = 3 * order;
    int info = 0;
    double *work = NULL, *rotation = NULL, *mass = NULL;
    SMC_TRY(SMC_NEW(error, work, SMC_MAX(size, 3 * count)));
    SMC_TRY(SMC_NEW(error, rotation, count * count));
    SMC_TRY(SMC_NEW(error, mass, count * count));
    SMC_TRY(project(pencil, pairs, work, rotation, mass));
    dsygv_(&kind, "V", "U", &order, rotation, &order, mass, &order, pairs->values, work, &room,
           &info, 1, 1);
    if (info != 0)
        SMC_TRY(
            SMC_FAIL(error, SUMAC_ERROR_CONVERGENCE,
                     "the modes cannot be told apart, as happens if the mass matrix is singular"));
    for (size_t row = 0; row < size; row++) {
        for (size_t j = 0; j < count; j++)
            work[j] = pairs->vectors[j * size + row];
        for (size_t j = 0; j < count; j++)
            pairs->vectors[j * size + row] = smc_host_dot(work, rotation + j * count, count);
    }
done:
    free(work);
    free(rotation);
    free(mass);
    return status;
}
