#include "solve/multigrid_device.h"

#include "base/parallel.h"
#include "device/host_memory.h"
#include "linalg/matrix_kernels.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    STAGED_GROUP_SIZE = 256,
    MOST_LANES = 8, /* which may read past the last value */
    /* The values of a CPU's work-item: enough to hide the cost of starting it. */
    LEAST_PLAIN_VALUES = 4096,
    PLAIN_VALUES = 32768,
    VALUES_A_RANGE = 1 << 17,
};

static const char pattern_label[] = "multigrid's patterns";

static sumac_status build(const smc_cycle_target *target, const smc_blocks *matrix,
                          smc_device_blocks *made)
{
    const smc_device_traits *const traits = &target->context->device->traits;
    const uint32_t group_size = (uint32_t)SMC_MIN(STAGED_GROUP_SIZE, traits->max_group_size);
    const bool is_staged = target->has_gpu_shape && matrix->height <= group_size;
    /* A term of wide blocks has several loads of its own under way. */
    const uint32_t depth = matrix->width == 1 ? 8 : 4;
    const uint64_t blocks = smc_blocks_count(matrix), rows = SMC_MAX(matrix->row_count, 1);
    uint32_t lanes = 1;
    while (!is_staged && lanes < SMC_MIN(matrix->height, MOST_LANES))
        lanes *= 2;
    made->row_count = matrix->row_count;
    made->group_size = is_staged ? group_size : 1;
    if (is_staged) {
        /* A little under two tiles, so that few groups need another for a handful of blocks. */
        const uint64_t group_blocks = group_size * depth * 15 / 8 / matrix->height;
        made->most_share = group_size / matrix->height;
        made->share =
            (uint32_t)SMC_MAX(1, SMC_MIN(group_blocks / (blocks / rows + 1), made->most_share));
    } else {
        const uint64_t values = blocks * matrix->height * matrix->width;
        const uint64_t share = smc_cpu_share(traits, values, LEAST_PLAIN_VALUES, PLAIN_VALUES);
        made->share = made->most_share = (uint32_t)(share / (values / rows + 1) + 1);
    }
    smc_text source = {0};
    smc_text_add(&source,
                 "#define SINGLE %d\n#define LANES %" PRIu32 "\n"
                 "#define HEIGHT %" PRIu32 "u\n#define WIDTH %" PRIu32 "u\n#define STAGED %d\n"
                 "#define GROUP_SIZE %" PRIu32 "u\n#define DEPTH %" PRIu32 "u\n",
                 target->precision == SMC_SINGLE, lanes, matrix->height, matrix->width, is_staged,
                 made->group_size, depth);
    smc_source_include(&source, "kernels/real.cl");
    smc_source_include(&source, "kernels/prefetch.cl");
    smc_source_include(&source, "kernels/multigrid_steps.h");
    smc_source_include(&source, "kernels/multigrid.cl");
    const sumac_status status =
        smc_kernel_create_common(target->context, &source, "multigrid_step", &made->kernel);
    smc_text_release(&source);
    return status == SUMAC_OK ? smc_kernel_set_label(&made->kernel, "multigrid") : status;
}

static sumac_status upload_pattern(sumac_context *context, const smc_blocks *matrix,
                                   smc_device_blocks *made)
{
    if (made->pattern)
        return smc_pattern_upload(made->pattern);
    SMC_CHECK(smc_buffer_create(context, pattern_label,
                                ((size_t)matrix->row_count + 1) * sizeof *matrix->starts,
                                matrix->starts, &made->starts));
    return smc_buffer_create(context, pattern_label,
                             smc_blocks_count(matrix) * sizeof *matrix->columns, matrix->columns,
                             &made->columns);
}

typedef struct packing {
    const smc_blocks *matrix;
    const uint64_t *sources; /* as a transpose's, or NULL */
    double factor;
    float *packed;
} packing;

/* Devices may flush a float's subnormals, so none is stored. */
static inline float rounded(double value)
{
    const float near = (float)value;
    return fabsf(near) < FLT_MIN ? 0 : near;
}

SMC_SIZED void pack_sized(const packing *job, const smc_range *range, size_t height, size_t width)
{
    const double factor = job->factor;
    for (size_t at = range->begin * height * width; at < range->end * height * width;
         at += height * width) {
        const double *const block = job->matrix->values + at;
#pragma GCC unroll 6
        for (size_t j = 0; j < width; j++)
#pragma GCC unroll 6
            for (size_t i = 0; i < height; i++)
                job->packed[at + j * height + i] = rounded(factor * block[i * width + j]);
    }
}

/* A block's rows are its transpose's columns. */
static sumac_status pack_transposed(void *data, const smc_range *range)
{
    const packing job = *(const packing *)data;
    const size_t size = (size_t)job.matrix->height * job.matrix->width;
    float *packed = job.packed + range->begin * size;
    for (size_t k = range->begin; k < range->end; k++)
        for (size_t v = 0; v < size; v++)
            *packed++ = rounded(job.factor * job.matrix->values[job.sources[k] * size + v]);
    return SUMAC_OK;
}

static sumac_status pack_blocks(void *data, const smc_range *range)
{
    const packing job = *(const packing *)data;
    const uint32_t height = job.matrix->height, width = job.matrix->width;
    if (height == 1 && width == 1)
        pack_sized(&job, range, 1, 1);
    else if (height == 3 && width == 3)
        pack_sized(&job, range, 3, 3);
    else if (height == 3 && width == 6)
        pack_sized(&job, range, 3, 6);
    else
        pack_sized(&job, range, height, width);
    return SUMAC_OK;
}

static sumac_status upload(const smc_cycle_target *target, const smc_blocks *matrix,
                           const uint64_t *sources, double magnitude, smc_device_blocks *made)
{
    sumac_context *const context = target->context;
    int exponent = 0;
    (void)frexp(magnitude, &exponent);
    made->precision = target->precision;
    made->scale = ldexp(1, exponent);
    if (!made->kernel.handle) {
        SMC_CHECK(build(target, matrix, made));
        SMC_CHECK(upload_pattern(context, matrix, made));
    }
    const size_t block = (size_t)matrix->height * matrix->width;
    const size_t count = smc_blocks_count(matrix) * block;
    packing job = {matrix, sources, 1 / made->scale, NULL};
    SMC_CHECK(SMC_NEW_PAGES(&context->error, job.packed, count + MOST_LANES));
    memset(job.packed + count, 0, MOST_LANES * sizeof *job.packed);
    (void)smc_parallel_for(smc_blocks_count(matrix), VALUES_A_RANGE / block + 1,
                           sources ? pack_transposed : pack_blocks, &job, &context->error);
    smc_buffer_release(&made->values);
    return smc_buffer_create_from_pages(context, "multigrid's matrices",
                                        (count + MOST_LANES) * sizeof *job.packed, job.packed,
                                        &made->values);
}

sumac_status smc_device_blocks_upload(const smc_cycle_target *target, const smc_blocks *matrix,
                                      double magnitude, smc_device_blocks *made)
{
    return upload(target, matrix, NULL, magnitude, made);
}

sumac_status smc_device_blocks_upload_transpose(const smc_cycle_target *target,
                                                const smc_blocks *matrix,
                                                const smc_transpose *transpose,
                                                smc_device_blocks *made)
{
    smc_blocks blocks = transpose->pattern;
    blocks.values = matrix->values;
    return upload(target, &blocks, transpose->sources, 1, made);
}

void smc_device_blocks_release(smc_device_blocks *matrix)
{
    smc_kernel_release(&matrix->kernel);
    smc_buffer_release(&matrix->starts);
    smc_buffer_release(&matrix->columns);
    smc_buffer_release(&matrix->values);
    *matrix = (smc_device_blocks){0};
}

static smc_span span_or_none(const sumac_vector *vector)
{
    return vector ? smc_vector_span(vector) : (smc_span){0};
}

sumac_status smc_device_blocks_run(const smc_device_blocks *matrix, const smc_cycle_step *step)
{
    const smc_pattern *const pattern = matrix->pattern;
    const uint32_t share = step->kind == SMC_STEP_RELAX_ZERO ? matrix->most_share : matrix->share;
    smc_matrix_call call = {.kernel = &matrix->kernel, .precision = matrix->precision};
    smc_matrix_call_buffer(&call, pattern ? &pattern->device_row_starts : &matrix->starts);
    smc_matrix_call_buffer(&call, pattern ? &pattern->device_columns : &matrix->columns);
    smc_matrix_call_buffer(&call, &matrix->values);
    smc_matrix_call_buffer(&call,
                           step->inverse_diagonal ? step->inverse_diagonal : &(smc_buffer){0});
    smc_matrix_call_span(&call, span_or_none(step->x));
    smc_matrix_call_span(&call, span_or_none(step->b));
    smc_matrix_call_span(&call, smc_vector_span(step->y));
    smc_matrix_call_real(&call, matrix->scale);
    smc_matrix_call_real(&call, step->momentum);
    smc_matrix_call_real(&call, step->weight);
    smc_matrix_call_count(&call, step->kind);
    smc_matrix_call_count(&call, matrix->row_count);
    smc_matrix_call_count(&call, share);
    return smc_matrix_call_launch(&call, smc_divide_up(matrix->row_count, share),
                                  matrix->group_size);
}
