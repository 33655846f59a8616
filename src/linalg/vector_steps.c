#include "linalg/vector_steps.h"

#include "linalg/vector_kernels.h"

static void add(smc_vector_inputs *inputs, const sumac_vector *x, double coefficient)
{
    inputs->operands[inputs->count] = smc_vector_operand(x, 0);
    inputs->coefficients[inputs->count++] = coefficient;
}

/* Of the inputs before the first NULL. */
static sumac_status transform(sumac_vector *result, enum smc_transformation operation,
                              const sumac_vector *const *vectors, const double *coefficients)
{
    smc_vector_inputs inputs = {0};
    for (size_t k = 0; vectors[k]; k++)
        add(&inputs, vectors[k], coefficients ? coefficients[k] : 0);
    return smc_vector_transform(result->space, 1, smc_vector_operand(result, 0), operation,
                                &inputs);
}

#define INPUTS(...) ((const sumac_vector *[]){__VA_ARGS__, NULL})

sumac_status smc_vector_invert(sumac_vector *x)
{
    return transform(x, SMC_DO_INVERT, INPUTS(x), NULL);
}

sumac_status smc_vector_root(sumac_vector *result, const sumac_vector *x)
{
    return transform(result, SMC_DO_ROOT, INPUTS(x), NULL);
}

sumac_status smc_vector_compare(sumac_vector *result, const sumac_vector *x, const sumac_vector *y)
{
    return transform(result, SMC_DO_COMPARE, INPUTS(x, y), NULL);
}

sumac_status smc_vector_select(sumac_vector *result, const sumac_vector *mask,
                               const sumac_vector *x)
{
    return transform(result, SMC_DO_SELECT, INPUTS(mask, x, result), NULL);
}

sumac_status smc_vector_relax(sumac_vector *result, const smc_relaxation *step)
{
    const double coefficients[] = {step->gain, 0, 0, 1 + step->momentum, -step->momentum};
    return transform(result, SMC_DO_RELAX,
                     INPUTS(step->weights, step->b, step->present ? step->image : NULL,
                            step->present, step->past),
                     coefficients);
}

sumac_status smc_vector_advance(const smc_column_sums *sums, const smc_advance *step)
{
    const cl_uint2 slots = {{step->divisor, step->squares}};
    const sumac_vector *const operands[] = {step->x, step->p, step->r, step->q};
    smc_vector_launch launch;
    SMC_CHECK(
        smc_vector_launch_begin(step->x->space, 1, SMC_VECTOR_ADVANCE, "vector_advance", &launch));
    for (size_t k = 0; k < 4; k++)
        smc_vector_launch_add_operand(&launch, smc_vector_operand(operands[k], 0));
    smc_vector_launch_add_reals(&launch, 4, (double[]){step->x_gain, step->keep, step->r_gain, 0});
    smc_vector_launch_add(&launch, sizeof slots, &slots);
    smc_vector_launch_add_buffer(&launch, step->divisor == SMC_NO_SLOT ? NULL : &sums->results);
    smc_vector_launch_add_buffer(&launch, &sums->totals);
    return smc_vector_launch_run(&launch);
}
