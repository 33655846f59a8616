#include "assemble/placing.h"

#include "assemble/form_plan.h"
#include "assemble/parked_data.h"
#include "base/memory.h"

/* Large enough to hide the latency of a transfer, and small beside any plan that fills it. */
enum { MAX_STAGE_BYTES = 2 << 20 };

static sumac_status scatter(const smc_form_data *data, const smc_numbers *numbers,
                            uint32_t first_place, const smc_destination *to)
{
    const smc_argument arguments[] = {{.buffer = numbers->buffer}, SMC_BY_VALUE(numbers->strides),
                                      SMC_BY_VALUE(first_place),   {.buffer = to->rows},
                                      {.buffer = to->buffer},      SMC_BY_VALUE(to->width),
                                      SMC_BY_VALUE(to->column)};
    return smc_data_kernel_run(&data->place, numbers->place_count, arguments,
                               SMC_LENGTH(arguments));
}

static bool is_dense(const smc_strides *strides)
{
    return strides->run == 1 && strides->rows == 1 && strides->across == 1 &&
           strides->outer == strides->columns;
}

static sumac_status stage(const smc_form_plan *plan, const smc_numbers *numbers, uint64_t first,
                          uint64_t count)
{
    const smc_precision precision = plan->base.choices.schedule.precision;
    const size_t size = smc_real_size(precision);
    if (numbers->precision == precision && is_dense(&numbers->strides)) {
        const smc_strides *const strides = &numbers->strides;
        return smc_buffer_write(&plan->data.stage, 0, count * strides->outer * size,
                                (const char *)numbers->host +
                                    (strides->offset + first * strides->outer) * size);
    }
    void *const reals = plan->data.host_stage;
    size_t filled = 0;
    for (uint64_t place = first; place < first + count; place++) {
        double values[SMC_MAX_COMPONENTS];
        const uint32_t width = smc_numbers_read(numbers, place, values);
        for (uint32_t k = 0; k < width; k++)
            if (precision == SMC_SINGLE)
                ((float *)reals)[filled++] = (float)values[k];
            else
                ((double *)reals)[filled++] = values[k];
    }
    return smc_buffer_write(&plan->data.stage, 0, filled * size, reals);
}

sumac_status smc_place_numbers(const smc_form_plan *plan, const smc_numbers *numbers,
                               const smc_destination *to)
{
    if (to->buffer->is_parked)
        return smc_parked_place(plan, numbers, to);
    if (!numbers->host)
        return scatter(&plan->data, numbers, 0, to);
    const smc_strides *const strides = &numbers->strides;
    const uint32_t width = (uint32_t)(strides->rows * strides->columns);
    const size_t place_bytes = width * smc_real_size(plan->base.choices.schedule.precision);
    const bool is_uniform = strides->run == 1 && strides->outer == 0;
    const uint64_t most = is_uniform ? numbers->place_count : plan->data.stage.bytes / place_bytes;
    smc_numbers piece = {.buffer = &plan->data.stage, .strides = smc_dense_strides(width)};
    if (is_uniform)
        piece.strides.outer = 0;
    for (uint64_t first = 0; first < numbers->place_count; first += most) {
        piece.place_count = SMC_MIN(most, numbers->place_count - first);
        SMC_CHECK(stage(plan, numbers, first, is_uniform ? 1 : piece.place_count));
        SMC_CHECK(scatter(&plan->data, &piece, (uint32_t)first, to));
    }
    return SUMAC_OK;
}

sumac_status smc_placing_prepare(smc_form_plan *plan, size_t largest_bytes)
{
    smc_form_data *const data = &plan->data;
    const size_t bytes = SMC_MIN(largest_bytes, MAX_STAGE_BYTES);
    data->host_stage = smc_allocate(&plan->base.context->error, bytes, 1);
    if (!data->host_stage)
        return SUMAC_ERROR_MEMORY;
    SMC_CHECK(
        smc_buffer_create(plan->base.context, "values from the host", bytes, NULL, &data->stage));
    SMC_CHECK(smc_data_kernel_create(plan, "place_values", &data->place));
    return scatter(data, &(smc_numbers){0}, 0, &(smc_destination){0});
}
