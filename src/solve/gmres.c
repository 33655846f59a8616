/* One cycle of GMRES, after Saad and Schultz. It is preconditioned on the right, so that it
 * minimises the residual itself. Classical Gram-Schmidt takes all its products in one launch. */
#include "solve/krylov.h"

#include <math.h>

/* How far from orthogonal the basis may be, before each vector is projected twice. */
static const double tolerable_loss = 1e-4;

/* The basis is not normalised, which would take a pass over each vector: `lengths` stand in. */
typedef struct cycle {
    smc_krylov_pass *pass;
    uint32_t most_steps;
    double *lengths, *products, *cosines, *sines, *rhs, *triangle;
    double loss; /* a bound on the cosine between two vectors of the basis */
} cycle;

static double *column_of(const cycle *at, uint32_t step)
{
    return at->triangle + (size_t)step * (at->most_steps + 1);
}

/* Takes the earlier vectors out of vector `next`, and scales it by what its length was. `scale`
 * turns its entries into Arnoldi's, before and after. */
static sumac_status project(const cycle *at, uint32_t next, double *scale, double *column)
{
    const smc_workspace *const work = at->pass->work;
    sumac_vector *const w = work->vectors[next];
    smc_borrowed_vector earlier, all;
    SMC_CHECK(sumac_vector_dot_pairs(smc_vector_borrow(work->basis, next + 1, &all), w,
                                     at->products, next + 1));
    const double length = sqrt(at->products[next]);
    at->lengths[next] = length;
    if (length == 0 || !isfinite(length))
        return SUMAC_OK;
    for (uint32_t i = 0; i < next; i++) {
        const double component = at->products[i] / at->lengths[i];
        column[i] += *scale * component;
        at->products[i] = -component / at->lengths[i] / length;
    }
    *scale *= length;
    SMC_CHECK(sumac_vector_combine_columns(
        w, 1 / length, smc_vector_borrow(work->basis, next, &earlier), at->products, next));
    return sumac_vector_norm(w, SUMAC_NORM_2, &at->lengths[next], 1);
}

/* Fills a column of the Hessenberg matrix. */
static sumac_status extend_basis(cycle *at, uint32_t step)
{
    const smc_krylov_pass *const pass = at->pass;
    double *const column = column_of(at, step), scale = 1 / at->lengths[step];
    SMC_CHECK(smc_preconditioner_apply(pass->preconditioner, pass->work->vectors[step], pass->r));
    SMC_CHECK(smc_operator_apply(pass->op, pass->r, pass->work->vectors[step + 1]));
    for (uint32_t i = 0; i <= step; i++)
        column[i] = 0;
    SMC_CHECK(project(at, step + 1, &scale, column));
    if (at->loss < tolerable_loss * at->lengths[step + 1])
        at->loss /= at->lengths[step + 1];
    else
        SMC_CHECK(project(at, step + 1, &scale, column));
    column[step + 1] = scale * at->lengths[step + 1];
    return SUMAC_OK;
}

/* Rotates the column into the triangle, unless that would be singular. */
static bool reduce_column(const cycle *at, uint32_t step)
{
    double *const column = column_of(at, step);
    for (uint32_t i = 0; i < step; i++) {
        const double upper = column[i], lower = column[i + 1];
        column[i] = at->cosines[i] * upper + at->sines[i] * lower;
        column[i + 1] = at->cosines[i] * lower - at->sines[i] * upper;
    }
    const double pivot = sqrt(column[step] * column[step] + column[step + 1] * column[step + 1]);
    if (!smc_krylov_can_divide(at->pass, pivot))
        return false;
    at->cosines[step] = column[step] / pivot;
    at->sines[step] = column[step + 1] / pivot;
    column[step] = pivot;
    at->rhs[step + 1] = -at->sines[step] * at->rhs[step];
    at->rhs[step] *= at->cosines[step];
    return true;
}

static sumac_status form_correction(const cycle *at, uint32_t steps)
{
    const smc_krylov_pass *const pass = at->pass;
    for (uint32_t j = steps; j-- > 0;) {
        const double *const column = column_of(at, j), weight = at->rhs[j] / column[j];
        for (uint32_t i = 0; i < j; i++)
            at->rhs[i] -= weight * column[i];
        at->rhs[j] = weight / at->lengths[j];
    }
    smc_borrowed_vector used;
    SMC_CHECK(sumac_vector_combine_columns(
        pass->r, 0, smc_vector_borrow(pass->work->basis, steps, &used), at->rhs, steps));
    return smc_preconditioner_apply(pass->preconditioner, pass->r, pass->e);
}

static sumac_status run(smc_krylov_pass *pass)
{
    const size_t size = pass->work->count;
    double *const reals = pass->work->reals;
    cycle at = {.pass = pass,
                .most_steps = pass->work->count - 1,
                .lengths = reals,
                .products = reals + size,
                .cosines = reals + 2 * size,
                .sines = reals + 3 * size,
                .rhs = reals + 4 * size,
                .triangle = reals + 5 * size,
                .loss = smc_epsilon(pass->op->space.precision)};
    at.lengths[0] = at.rhs[0] = pass->estimate;
    SMC_CHECK(sumac_vector_assign(pass->work->vectors[0], pass->r));
    uint32_t steps = 0;
    while (pass->ending == SMC_NOT_ENDED) {
        SMC_CHECK(extend_basis(&at, steps));
        if (!reduce_column(&at, steps))
            break;
        steps++;
        SMC_CHECK(smc_krylov_count(pass, fabs(at.rhs[steps])));
        if (pass->ending == SMC_NOT_ENDED && steps == at.most_steps)
            pass->ending = SMC_BASIS_FULL;
    }
    return steps > 0 ? form_correction(&at, steps) : SUMAC_OK;
}

const smc_method smc_gmres = {"GMRES", 1, true, run};
