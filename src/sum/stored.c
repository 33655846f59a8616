#include "sum/stored.h"

#include "base/memory.h"

static sumac_status plan_target(const smc_stored_request *request, smc_segments *segments,
                                smc_pattern **pattern, smc_stored *stored)
{
    const smc_strategy strategy = request->schedule->strategy;
    sumac_context *const context = request->connectivity->context;
    sumac_status status = SUMAC_OK;
    smc_stored_source source;
    smc_context_start_timer(context, pattern ? "matrix" : "vector");
    SMC_TRY(smc_stored_source_create(request->connectivity, !pattern, &source));
    stored->value_count = source.value_count;
    stored->real_size = smc_real_size(request->schedule->precision);
    if (!pattern && source.value_count == 0)
        goto done;
    status = strategy == SMC_TILED || strategy == SMC_GLOBALNZ
                 ? smc_stored_plan_tiles(request, &source, segments, pattern, stored)
                 : smc_stored_plan_passes(request, &source, pattern, stored);
done:
    smc_stored_source_release(&source);
    smc_context_stop_timer(context);
    return status;
}

sumac_status smc_stored_plan(const smc_stored_request *request, smc_pattern **pattern,
                             smc_stored *matrix, smc_stored *vector)
{
    sumac_status status = SUMAC_OK;
    smc_segments segments = {0};
    SMC_TRY(plan_target(request, &segments, pattern, matrix));
    if (!smc_segments_serve_both(request->connectivity))
        smc_segments_release(&segments);
    SMC_TRY(plan_target(request, &segments, NULL, vector));
done:
    smc_segments_release(&segments);
    return status;
}

sumac_status smc_stored_run(const smc_stored *stored, smc_span source, bool continues,
                            smc_span target)
{
    if (stored->value_count > 0 && !stored->passes)
        return smc_stored_run_tiles(stored, source, continues, target);
    if (!continues)
        SMC_CHECK(smc_span_zero(target));
    return smc_stored_run_passes(stored, source, target);
}

void smc_stored_release(smc_stored *stored)
{
    for (size_t kind = 0; kind < SMC_STORED_KINDS; kind++) {
        smc_kernel_release(&stored->launches[kind].kernel);
        for (size_t array = 0; array < SMC_STORED_ARRAYS; array++)
            smc_buffer_release(&stored->launches[kind].arrays[array]);
    }
    smc_buffer_release(&stored->places);
    for (size_t k = 0; k < stored->pass_count; k++)
        smc_pass_release(&stored->passes[k]);
    free(stored->passes);
    free(stored->first_values);
    *stored = (smc_stored){0};
}
