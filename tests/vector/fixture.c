#include "linalg/vector.h"

#include "vector/fixture.h"

#include <math.h>

sumac_context *context;
bool is_single;

enum { MAX_KEPT = 256 };

static sumac_vector *kept[MAX_KEPT];
static size_t kept_count;
static uint64_t random_state;

void require(sumac_status status)
{
    tap_require(status, context);
}

int run_in_settings(void (*tests)(void))
{
    static const struct {
        bool is_single, is_gpu;
    } settings[] = {{false, false}, {true, true}, {true, false}, {false, true}};
    for (size_t s = 0; s < (tap_is_full() ? SMC_LENGTH(settings) : 1); s++) {
        is_single = settings[s].is_single;
        random_state = 1;
        tap_require(sumac_context_create(&context), NULL);
        if (smc_device_require(context, is_single ? SMC_SINGLE : SMC_DOUBLE) == SUMAC_OK) {
            context->device->traits.is_gpu |= settings[s].is_gpu;
            tap_note("%s precision, with the kernels of a %s", is_single ? "single" : "double",
                     context->device->traits.is_gpu ? "GPU" : "CPU");
            tests();
        } else {
            tap_skip(sumac_context_message(context), "setting %zu", s);
        }
        sumac_context_destroy(context);
        while (kept_count > 0)
            sumac_vector_destroy(kept[--kept_count]);
    }
    return tap_done();
}

sumac_vector *keep(sumac_vector *vector)
{
    require(kept_count < MAX_KEPT ? SUMAC_OK : SUMAC_ERROR_MEMORY);
    kept[kept_count++] = vector;
    return vector;
}

sumac_vector *new_vector(int64_t rows, int32_t columns)
{
    sumac_vector *vector = NULL;
    require(sumac_vector_create(context, "plain",
                                is_single ? SUMAC_PRECISION_SINGLE : SUMAC_PRECISION_DOUBLE, rows,
                                columns, &vector));
    return keep(vector);
}

sumac_vector *new_permuted(int32_t columns, uint32_t components, uint32_t step)
{
    static uint32_t to_file[ROWS];
    const uint32_t nodes = ROWS / components;
    smc_numbering *numbering = NULL;
    sumac_vector *model = NULL;
    for (uint32_t node = 0; node < nodes; node++)
        to_file[node] = node * step % nodes;
    require(smc_numbering_create(nodes, components, to_file, &numbering, &context->error));
    require(smc_vector_create(context, numbering, is_single ? SMC_SINGLE : SMC_DOUBLE, &model));
    smc_numbering_release(numbering);
    return new_like(keep(model), columns);
}

sumac_vector *new_like(const sumac_vector *model, int32_t columns)
{
    sumac_vector *vector = NULL;
    require(sumac_vector_create_like(model, "alike", columns, &vector));
    return keep(vector);
}

sumac_vector *new_view(const sumac_vector *vector, int32_t first, int32_t count)
{
    sumac_vector *view = NULL;
    require(sumac_vector_view_columns(vector, first, count, &view));
    return keep(view);
}

static int64_t entry_count(const sumac_vector *vector)
{
    return sumac_vector_size(vector) * sumac_vector_column_count(vector);
}

sumac_vector *written(sumac_vector *vector, const double *values)
{
    require(sumac_vector_write(vector, values, entry_count(vector)));
    return vector;
}

sumac_vector *draw(sumac_vector *vector, double *values, int least, int greatest)
{
    for (int64_t e = 0; e < entry_count(vector); e++)
        values[e] = random_term(&random_state, least, greatest, is_single);
    return written(vector, values);
}

bool holds(const sumac_vector *vector, const double *values)
{
    const size_t count = (size_t)entry_count(vector);
    double *found = NULL;
    require(SMC_NEW(&context->error, found, count));
    require(sumac_vector_read(vector, found, (int64_t)count));
    size_t e = 0;
    while (e < count && same_bits(found[e], values[e]))
        e++;
    if (e < count)
        tap_note("entry %zu is %a, not %a", e, found[e], values[e]);
    free(found);
    return e == count;
}

double rounded(double value)
{
    return is_single ? (double)(float)value : value;
}

double fused(double a, double b, double c)
{
    return is_single ? (double)fmaf((float)a, (float)b, (float)c) : fma(a, b, c);
}

void refuses(sumac_status status, const char *part, const char *call)
{
    tap_fails(status, SUMAC_ERROR_ARGUMENT, sumac_context_message(context), part, "refuses %s",
              call);
}
