/* Parts of buffers, buffers that are not Sumac's own, and estimates. */
#include "device/fixture.h"
#include "support/tap.h"

#include <stdlib.h>
#include <string.h>

enum { BYTES = 301 };

static bool holds(const smc_buffer *buffer, const unsigned char *expected)
{
    unsigned char contents[BYTES];
    tap_require(smc_buffer_read(buffer, 0, BYTES, contents), buffer->context);
    return memcmp(contents, expected, BYTES) == 0;
}

static void test_changes(sumac_context *context)
{
    unsigned char model[BYTES] = {0}, data[BYTES];
    smc_buffer buffer;
    tap_require(smc_buffer_create(context, "bytes", BYTES, NULL, &buffer), context);
    bool fills = true, writes = true;
    unsigned next = 0;
    for (size_t size = 1; size <= SMC_MAX_PATTERN_BYTES; size *= 2)
        for (size_t offset = 0; offset <= BYTES; offset += 5 * size)
            for (size_t bytes = 0; offset + bytes <= BYTES; bytes = 3 * bytes + size) {
                for (size_t b = 0; b < BYTES; b++)
                    data[b] = (unsigned char)(next++ % 251);
                const smc_span span = {&buffer, offset, bytes};
                tap_require(smc_span_fill(span, data, size), context);
                for (size_t b = 0; b < bytes; b++)
                    model[offset + b] = data[b % size];
                fills = holds(&buffer, model) && fills;
                tap_require(smc_span_write_small(span, data), context);
                memcpy(model + offset, data, bytes);
                writes = holds(&buffer, model) && writes;
            }
    tap_ok(fills, "a fill changes its span and nothing else, whatever the pattern's size");
    tap_ok(writes, "so does a small write");

    tap_require(smc_span_copy((smc_span){&buffer, 101, 100}, &buffer, 1), context);
    memcpy(model + 101, model + 1, 100);
    tap_ok(holds(&buffer, model), "and a copy");
    sumac_status status = smc_span_copy((smc_span){&buffer, 100, 100}, &buffer, 1);
    tap_fails(status, SUMAC_ERROR_ARGUMENT, sumac_context_message(context), "overlap",
              "a copy that overlaps by a byte is refused");
    status = smc_span_zero((smc_span){&buffer, 300, 2});
    tap_fails(status, SUMAC_ERROR_ARGUMENT, sumac_context_message(context), "outside",
              "a fill past the end is refused");
    smc_buffer_release(&buffer);
}

static cl_mem new_memory(cl_context context, cl_mem_flags flags, size_t bytes, void *initial)
{
    cl_int code = CL_SUCCESS;
    cl_mem memory = clCreateBuffer(context, flags, bytes, initial, &code);
    require_cl(code);
    return memory;
}

static void test_wrapping(sumac_context *context, host_opencl host)
{
    unsigned char model[BYTES];
    memset(model, 1, sizeof model);
    cl_mem memory = new_memory(host.context, CL_MEM_COPY_HOST_PTR, BYTES, model);
    cl_int code = CL_SUCCESS;
    cl_mem start = clCreateSubBuffer(memory, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                     &(cl_buffer_region){0, 37}, &code);
    require_cl(code);
    const int64_t allocations = sumac_context_counter(context, SUMAC_COUNTER_ALLOCATIONS);
    smc_buffer whole, part;
    tap_require(smc_buffer_wrap(context, "theirs", memory, &whole), context);
    tap_require(smc_buffer_wrap(context, "its start", start, &part), context);
    require_cl(clReleaseMemObject(start));
    require_cl(clReleaseMemObject(memory));
    tap_ok(whole.bytes == BYTES && part.bytes == 37 &&
               sumac_context_counter(context, SUMAC_COUNTER_HELD_BYTES) == 0 &&
               sumac_context_counter(context, SUMAC_COUNTER_ALLOCATIONS) == allocations,
           "a wrapped buffer has its own size, and is not counted");
    tap_require(smc_buffer_zero(&part), context);
    memset(model, 0, 37);
    tap_ok(holds(&whole, model), "it is retained, and not zeroed past its end");
    tap_ok(smc_spans_overlap(smc_whole(&part), (smc_span){&whole, 36, 1}) &&
               !smc_spans_overlap(smc_whole(&part), (smc_span){&whole, 37, 1}),
           "a sub-buffer overlaps its own part of its parent");
    smc_buffer_release(&part);
    smc_buffer_release(&whole);
}

static void test_bad_wrapping(sumac_context *context, host_opencl host)
{
    const host_opencl stranger = host_opencl_create();
    cl_mem foreign = new_memory(stranger.context, 0, 4, NULL);
    cl_mem hidden = new_memory(host.context, CL_MEM_HOST_NO_ACCESS, 4, NULL);
    smc_buffer buffer;
    sumac_status status = smc_buffer_wrap(context, "x", foreign, &buffer);
    tap_fails(status, SUMAC_ERROR_ARGUMENT, sumac_context_message(context),
              "the cl_mem of x belongs to another OpenCL context", "a foreign buffer is refused");
    status = smc_buffer_wrap(context, "x", NULL, &buffer);
    tap_fails(status, SUMAC_ERROR_ARGUMENT, sumac_context_message(context), "is NULL",
              "so is none");
    tap_require(smc_buffer_wrap(context, "x", hidden, &buffer), context);
    char word[4];
    status = smc_buffer_read(&buffer, 0, sizeof word, word);
    tap_fails(status, SUMAC_ERROR_ARGUMENT, sumac_context_message(context),
              "do not let the host read", "the buffer's flags are obeyed");
    smc_buffer_release(&buffer);
    require_cl(clReleaseMemObject(hidden));
    require_cl(clReleaseMemObject(foreign));
    require_cl(clReleaseContext(stranger.context));
}

static void test_shared_memory(sumac_context *context)
{
    smc_buffer buffer;
    const int64_t before = sumac_context_counter(context, SUMAC_COUNTER_BYTES_TO_HOST);
    tap_require(smc_buffer_create_shared(context, "shared", 4, &buffer), context);
    tap_require(smc_span_fill(smc_whole(&buffer), "ab", 2), context);
    tap_require(smc_buffer_read(&buffer, 0, 4, buffer.host), context);
    const int64_t moved = sumac_context_counter(context, SUMAC_COUNTER_BYTES_TO_HOST) - before;
    tap_ok(memcmp(buffer.host, "abab", 4) == 0 &&
               moved == (context->device->traits.shares_host_memory ? 0 : 4),
           "reading a buffer in place moves bytes only if the device has memory of its own");
    smc_buffer_release(&buffer);

    setenv("SUMAC_SHARE_MEMORY", "0", 1);
    sumac_context *const apart = new_context();
    tap_require(sumac_context_open_device(apart, NULL), apart);
    tap_ok(!apart->device->traits.shares_host_memory, "SUMAC_SHARE_MEMORY=0 denies sharing");
    sumac_context_destroy(apart);
}

static void test_estimate(void)
{
    sumac_context *const context = new_context();
    const size_t huge = SIZE_MAX / 4;
    tap_require(sumac_context_set_memory_limit(context, 100), context);
    smc_device_begin_estimate(context);
    stepper steps = stepper_create(context);
    stepper_step(&steps);
    smc_buffer buffer;
    for (size_t turn = 0; turn < 2; turn++) {
        tap_require(smc_buffer_create(context, "too much", huge - turn, NULL, &buffer), context);
        tap_require(smc_buffer_zero(&buffer), context);
        smc_buffer_release(&buffer);
    }
    const uint32_t word = stepper_read(&steps);
    stepper_release(&steps);
    uint64_t bytes = 0;
    smc_device_end_estimate(context, &bytes);
    tap_ok(bytes == huge + sizeof word && word == 0, "an estimate is the most held at once");

    int64_t counted = sumac_context_peak_bytes(context);
    for (sumac_counter c = SUMAC_COUNTER_ALLOCATIONS; c <= SUMAC_COUNTER_HELD_BYTES; c++)
        counted += sumac_context_counter(context, c);
    tap_ok(counted == 0, "it allocates, builds, launches and moves nothing");
    tap_ok(smc_buffer_check_room(context, "more", 101) == SUMAC_ERROR_MEMORY,
           "and after it the limit holds again");
    sumac_context_destroy(context);
}

int main(void)
{
    const host_opencl host = host_opencl_create();
    sumac_context *const context = new_context();
    tap_require(sumac_context_adopt_opencl(context, host.context, host.device, NULL), context);
    test_changes(context);
    test_wrapping(context, host);
    test_bad_wrapping(context, host);
    test_shared_memory(context);
    sumac_context_destroy(context);
    require_cl(clReleaseContext(host.context));
    test_estimate();
    return tap_done();
}
