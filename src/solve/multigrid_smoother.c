#include "solve/multigrid_smoother.h"

#include "base/parallel.h"
#include "device/host_memory.h"
#include "linalg/checksum.h"
#include "solve/spectrum.h"

#include <math.h>

enum { LANCZOS_STEPS = 10, LANCZOS_VECTORS = 3, ROWS_A_RANGE = 1 << 15 };

/* The polynomial grows fast beyond its bound, and the estimate is a little low. */
static const double margin = 1.1;

sumac_status smc_cycle_vector_create(const smc_cycle_target *target, const smc_numbering *numbering,
                                     sumac_vector **vector)
{
    const sumac_vector model = {.space = {target->context, target->precision,
                                          smc_numbering_unknown_count(numbering), NULL}};
    return sumac_vector_create_like(&model, "multigrid's vectors", 1, vector);
}

typedef struct noise {
    const smc_numbering *numbering;
    const double *inverse;
    double *values;
} noise;

/* Scaled by the root of the diagonal, so that no material or unit outweighs another. */
static sumac_status fill_noise(void *data, const smc_range *range)
{
    const noise *const job = data;
    const size_t side = job->numbering->components;
    for (size_t node = range->begin; node < range->end; node++)
        for (size_t i = 0, row = node * side; i < side; i++, row++) {
            const uint64_t word = smc_checksum_mix(job->numbering->to_file[node] * side + i);
            const double inverse = fabs(job->inverse[row * side + i]);
            job->values[row] =
                inverse > 0 ? ((double)(word >> 40) * 0x1p-23 - 1) / sqrt(inverse) : 0;
        }
    return SUMAC_OK;
}

static sumac_status write_noise(const smc_numbering *numbering, const smc_diagonal *diagonal,
                                sumac_vector *vector)
{
    sumac_status status = SUMAC_OK;
    smc_error *const error = &vector->space.context->error;
    noise job = {numbering, diagonal->inverse, NULL};
    SMC_TRY(SMC_NEW_PAGES(error, job.values, vector->space.size));
    SMC_TRY(smc_parallel_for(numbering->node_count, ROWS_A_RANGE, fill_noise, &job, error));
    SMC_TRY(sumac_vector_write(vector, job.values, (int64_t)vector->space.size));
done:
    free(job.values);
    return status;
}

/* Lanczos on D^-1 A. With z = D^-1 r, the vectors r / sqrt(r . z) are orthonormal. */
static sumac_status estimate_radius(smc_smoother *smoother, sumac_vector *work[LANCZOS_VECTORS])
{
    double diagonal[LANCZOS_STEPS] = {0}, beside[LANCZOS_STEPS] = {0}, sign = 1, last_norm = 1;
    sumac_vector *r = work[0], *before = work[1], *const z = smoother->other, *const w = work[2];
    uint32_t count = 0;
    while (count < LANCZOS_STEPS) {
        double square = 0, energy = 0;
        SMC_CHECK(smc_device_blocks_run(
            &smoother->matrix, &(smc_cycle_step){SMC_STEP_RELAX_ZERO, .b = r, .y = z, .weight = 1,
                                                 .inverse_diagonal = &smoother->inverse_diagonal}));
        SMC_CHECK(smc_device_blocks_run(&smoother->matrix,
                                        &(smc_cycle_step){SMC_STEP_MULTIPLY, .x = z, .y = w}));
        SMC_CHECK(sumac_vector_dot(r, z, &square, 1));
        SMC_CHECK(sumac_vector_dot(w, z, &energy, 1));
        if (!isfinite(square) || !isfinite(energy))
            return SMC_FAIL(&z->space.context->error, SUMAC_ERROR_CONVERGENCE,
                            "multigrid met a NaN or an infinity in the matrix");
        sign = count == 0 && square < 0 ? -1 : sign;
        if (!(sign * square > 1e-10))
            break;
        const double norm = sqrt(sign * square);
        beside[count] = norm;
        diagonal[count++] = energy / square;
        SMC_CHECK(sumac_vector_combine(before, -norm / last_norm, 2,
                                       (const double[]){1 / norm, -energy / square / norm},
                                       (sumac_vector *const[]){w, r}));
        sumac_vector *const next = before;
        before = r;
        r = next;
        last_norm = norm;
    }
    /* Its trace shows that D^-1 A has an eigenvalue of 1 or more. */
    const double largest = smc_largest_tridiagonal_eigenvalue(count, diagonal, beside + 1);
    smoother->radius = SMC_MAX(1, largest);
    return SUMAC_OK;
}

sumac_status smc_smoother_prepare(smc_smoother *smoother, const smc_cycle_target *target,
                                  const smc_blocks *matrix, const smc_numbering *numbering,
                                  const smc_diagonal *diagonal)
{
    sumac_status status = SUMAC_OK;
    sumac_vector *work[LANCZOS_VECTORS] = {0};
    SMC_TRY(smc_device_blocks_upload(target, matrix, diagonal->magnitude, &smoother->matrix));
    smc_buffer_release(&smoother->inverse_diagonal);
    SMC_TRY(smc_buffer_create_reals(target->context, "multigrid's diagonals", target->precision,
                                    smc_numbering_unknown_count(numbering) * numbering->components,
                                    diagonal->inverse, &smoother->inverse_diagonal));
    if (!smoother->other)
        SMC_TRY(smc_cycle_vector_create(target, numbering, &smoother->other));
    for (size_t k = 0; k < LANCZOS_VECTORS; k++)
        SMC_TRY(smc_cycle_vector_create(target, numbering, &work[k]));
    SMC_TRY(write_noise(numbering, diagonal, work[0]));
    SMC_TRY(estimate_radius(smoother, work));
done:
    for (size_t k = 0; k < LANCZOS_VECTORS; k++)
        sumac_vector_destroy(work[k]);
    return status;
}

void smc_smoother_release(smc_smoother *smoother)
{
    smc_device_blocks_release(&smoother->matrix);
    smc_buffer_release(&smoother->inverse_diagonal);
    sumac_vector_destroy(smoother->other);
    *smoother = (smc_smoother){0};
}

static sumac_status iterate(const smc_smoother *smoother, bool is_from_zero, const sumac_vector *b,
                            sumac_vector **x, sumac_vector **spare)
{
    /* A higher degree can damp a wider range. */
    const double low = smoother->radius / (smoother->degree * smoother->degree + 4);
    smc_cycle_step step = {.kind = is_from_zero ? SMC_STEP_RELAX_ZERO : SMC_STEP_RELAX,
                           .b = b,
                           .inverse_diagonal = &smoother->inverse_diagonal};
    for (uint32_t k = 0; k < smoother->degree; k++) {
        const smc_chebyshev_step factors = smc_chebyshev_step_of(low, margin * smoother->radius, k);
        if (step.kind != SMC_STEP_RELAX_ZERO) {
            sumac_vector *const present = *x;
            *x = *spare;
            step.x = *spare = present;
        }
        step.y = *x;
        step.momentum = factors.momentum;
        step.weight = factors.gain;
        SMC_CHECK(smc_device_blocks_run(&smoother->matrix, &step));
        step.kind = step.kind == SMC_STEP_RELAX_ZERO ? SMC_STEP_RELAX : SMC_STEP_RELAX_AGAIN;
    }
    return SUMAC_OK;
}

sumac_status smc_smooth_from_zero(const smc_smoother *smoother, const sumac_vector *b,
                                  sumac_vector **x, sumac_vector **spare)
{
    return iterate(smoother, true, b, x, spare);
}

sumac_status smc_smooth(const smc_smoother *smoother, const sumac_vector *b, sumac_vector **x,
                        sumac_vector **spare)
{
    return iterate(smoother, false, b, x, spare);
}
