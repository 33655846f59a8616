#include "array/walk.h"

#include "array/shape.h"
#include "base/memory.h"

#include <string.h>

/* A CPU's work-item takes many elements, to find its place once a run and not once an element. */
enum { GPU_GROUP_SIZE = 256, LEAST_CPU_SHARE = 2048, MOST_CPU_SHARE = 16384 };

static smc_walk_side side_of(const sumac_array *array)
{
    return (smc_walk_side){array->buffer, array->host, array->offset, {1}};
}

smc_walk smc_walk_plan(const sumac_array *to, const sumac_array *from, const sumac_array *leader)
{
    smc_walk walk = {.to = side_of(to),
                     .from = from ? side_of(from) : (smc_walk_side){0},
                     .extents = {1},
                     .count = (uint64_t)sumac_array_size(to),
                     .size = smc_type_size(to->type)};
    uint32_t dimensions[SUMAC_MAX_RANK], rank = 0;
    const uint32_t count = smc_shape_sort(leader, dimensions);
    for (uint32_t k = 0; k < count; k++) {
        const uint32_t d = dimensions[k];
        const uint64_t from_stride = from ? from->strides[d] : 0;
        if (rank > 0 && to->strides[d] == walk.to.strides[rank - 1] * walk.extents[rank - 1] &&
            from_stride == walk.from.strides[rank - 1] * walk.extents[rank - 1]) {
            walk.extents[rank - 1] *= to->extents[d];
        } else {
            walk.extents[rank] = to->extents[d];
            walk.to.strides[rank] = to->strides[d];
            walk.from.strides[rank++] = from_stride;
        }
    }
    return walk;
}

void smc_walk_pack(const smc_walk *walk, uint64_t first, smc_walk_side *side)
{
    uint64_t stride = 1;
    side->offset = -first;
    for (size_t d = 0; walk->extents[d] > 0; d++) {
        side->strides[d] = stride;
        stride *= walk->extents[d];
    }
}

bool smc_walk_is_packed(const smc_walk *walk, const smc_walk_side *side)
{
    smc_walk_side packed = {0};
    smc_walk_pack(walk, 0, &packed);
    return memcmp(packed.strides, side->strides, sizeof packed.strides) == 0;
}

/* Inlined with a constant `size`, the copy is one load and one store. */
static inline void move_run(unsigned char *to, size_t to_stride, const unsigned char *from,
                            size_t from_stride, size_t length, size_t size)
{
    for (size_t k = 0; k < length; k++)
        memcpy(to + k * to_stride * size, from + k * from_stride * size, size);
}

void smc_walk_on_host(const smc_walk *walk, uint64_t begin, uint64_t end)
{
    const uint64_t to_stride = walk->to.strides[0], from_stride = walk->from.strides[0];
    for (uint64_t element = begin, length = 0; element < end; element += length) {
        uint64_t to_at = walk->to.offset, from_at = walk->from.offset, rest = element;
        length = SMC_MIN(end - element, walk->extents[0] - element % walk->extents[0]);
        for (size_t d = 0; rest > 0; d++) {
            to_at += rest % walk->extents[d] * walk->to.strides[d];
            from_at += rest % walk->extents[d] * walk->from.strides[d];
            rest /= walk->extents[d];
        }
        unsigned char *const to = walk->to.host + to_at * walk->size;
        const unsigned char *const from =
            walk->from.host ? walk->from.host + from_at * walk->size : walk->value;
        if (to_stride == 1 && from_stride == 1)
            memcpy(to, from, length * walk->size);
        else if (walk->size == 8)
            move_run(to, to_stride, from, from_stride, length, 8);
        else if (walk->size == 4)
            move_run(to, to_stride, from, from_stride, length, 4);
        else
            move_run(to, to_stride, from, from_stride, length, 1);
    }
}

static sumac_status make_kernel(sumac_context *context, smc_kernel *kernel)
{
    smc_text source = {0};
    smc_source_include(&source, "kernels/array_copy.cl");
    const sumac_status status = smc_kernel_create(context, &source, "array_copy", kernel);
    smc_text_release(&source);
    return status;
}

/* The element's bits as a number, which the kernel narrows again. */
static uint64_t value_word(const smc_walk *walk)
{
    union {
        uint64_t eight;
        uint32_t four;
        uint8_t one;
    } word = {0};
    if (walk->value)
        memcpy(&word, walk->value, walk->size);
    return walk->size == 8 ? word.eight : walk->size == 4 ? word.four : word.one;
}

sumac_status smc_walk_on_device(const smc_walk *walk, uint64_t begin, uint64_t end,
                                smc_kernel *kernel)
{
    static const smc_buffer none = {0};
    sumac_context *const context = walk->to.buffer->context;
    const smc_buffer *const from = walk->from.buffer ? walk->from.buffer : &none;
    if (walk->to.buffer->flags & CL_MEM_READ_ONLY || from->flags & CL_MEM_WRITE_ONLY)
        return SMC_FAIL(&context->error, SUMAC_ERROR_ARGUMENT,
                        "the flags of a buffer forbid the kernel that strides need");
    if (!kernel->handle)
        SMC_CHECK(make_kernel(context, kernel));
    const smc_device_traits *const traits = &context->device->traits;
    const bool is_gpu = traits->is_gpu;
    const uint64_t share =
        is_gpu ? 1 : smc_cpu_share(traits, end - begin, LEAST_CPU_SHARE, MOST_CPU_SHARE);
    const size_t group_size = is_gpu ? SMC_MIN(GPU_GROUP_SIZE, kernel->max_group_size) : 1;
    const uint64_t counts[] = {
        walk->to.offset, walk->from.offset, walk->size, value_word(walk), begin, end, share};
    const uint64_t *const lists[] = {walk->extents, walk->to.strides, walk->from.strides};
    uint32_t index = 0;
    SMC_CHECK(smc_kernel_set_buffer(kernel, index++, walk->to.buffer));
    SMC_CHECK(smc_kernel_set_buffer(kernel, index++, from));
    for (size_t k = 0; k < SMC_LENGTH(counts); k++)
        SMC_CHECK(smc_kernel_set_count(kernel, index++, counts[k]));
    for (size_t k = 0; k < SMC_LENGTH(lists); k++)
        SMC_CHECK(smc_kernel_set_value(kernel, index++, sizeof walk->extents, lists[k]));
    return smc_kernel_launch(kernel, smc_divide_up(end - begin, share * group_size), group_size);
}
