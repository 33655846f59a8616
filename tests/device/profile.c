/* Counters, the device's times and the timeline. */
#include "base/file.h"
#include "device/fixture.h"
#include "device/recorder.h"
#include "support/tap.h"

#include <stdlib.h>
#include <string.h>

/* -1 if there is no such row. */
static double value(sumac_context *context, sumac_table table, const char *name,
                    sumac_column column)
{
    sumac_profile *profile = NULL;
    tap_require(sumac_profile_create(context, &profile), context);
    const double found =
        sumac_profile_value(profile, table, sumac_profile_find(profile, table, name), column);
    sumac_profile_destroy(profile);
    return found;
}

static void test_counts(void)
{
    sumac_context *const context = new_context();
    stepper steps = stepper_create(context), twin = stepper_create(context);
    char label[] = "scratch", data[100] = "";
    smc_buffer first, second;
    tap_require(smc_buffer_create(context, label, 100, data, &first), context);
    tap_require(smc_buffer_create(context, label, 30, NULL, &second), context);
    smc_buffer_release(&first);
    tap_require(smc_kernel_set_label(&twin.kernel, label), context);
    label[0] = 'X';
    stepper_step(&steps);
    stepper_step(&twin);
    stepper_step(&twin);
    stepper_read(&steps);

    const int64_t expected[] = {
        [SUMAC_COUNTER_ALLOCATIONS] = 4,   [SUMAC_COUNTER_BUILDS] = 1,
        [SUMAC_COUNTER_LAUNCHES] = 3,      [SUMAC_COUNTER_BYTES_TO_DEVICE] = 100,
        [SUMAC_COUNTER_BYTES_TO_HOST] = 4, [SUMAC_COUNTER_HELD_BYTES] = 38};
    for (sumac_counter c = SUMAC_COUNTER_ALLOCATIONS; c <= SUMAC_COUNTER_HELD_BYTES; c++)
        tap_near((double)sumac_context_counter(context, c), (double)expected[c], 0, "counter %d",
                 (int)c);
    tap_ok(value(context, SUMAC_TABLE_MEMORY, "scratch", SUMAC_COLUMN_PEAK_BYTES) == 130 &&
               value(context, SUMAC_TABLE_MEMORY, "scratch", SUMAC_COLUMN_BYTES) == 30,
           "memory is counted by label");
    tap_ok(value(context, SUMAC_TABLE_KERNELS, "scratch", SUMAC_COLUMN_COUNT) == 2 &&
               value(context, SUMAC_TABLE_KERNELS, "advance", SUMAC_COLUMN_COUNT) == 1,
           "and so are launches");
    tap_ok(value(context, SUMAC_TABLE_DEVICE, "busy", SUMAC_COLUMN_COUNT) == -1,
           "nothing is timed on the device unless that is asked for");
    smc_buffer_release(&second);
    stepper_release(&twin);
    stepper_release(&steps);
    sumac_context_destroy(context);
}

static void test_times(host_opencl host)
{
    sumac_context *const context = new_context();
    tap_require(sumac_context_adopt_opencl(context, host.context, host.device, NULL), context);
    stepper steps = stepper_create(context);
    stepper_step(&steps);
    const double start = smc_clock_seconds();
    tap_require(sumac_context_set_profiling(context, SUMAC_PROFILING_KERNELS), context);
    tap_require(smc_span_write_small(smc_whole(&steps.word), &(uint32_t){5}), context);
    tap_require(sumac_context_begin_region(context, "outer"), context);
    tap_require(sumac_context_begin_region(context, "inner"), context);
    stepper_step(&steps);
    stepper_step(&steps);
    tap_require(sumac_context_end_region(context, "inner"), context);
    tap_require(sumac_context_end_region(context, "outer"), context);
    tap_ok(stepper_read(&steps) == 49, "work keeps its order when profiling starts");

    const sumac_column seconds = SUMAC_COLUMN_DEVICE_SECONDS;
    const double kernel = value(context, SUMAC_TABLE_KERNELS, "advance", seconds);
    const double transfers = value(context, SUMAC_TABLE_TRANSFERS, "to device", seconds) +
                             value(context, SUMAC_TABLE_TRANSFERS, "to host", seconds);
    const double busy = value(context, SUMAC_TABLE_DEVICE, "busy", seconds),
                 idle = value(context, SUMAC_TABLE_DEVICE, "idle", seconds);
    tap_ok(kernel > 0 && value(context, SUMAC_TABLE_TIMERS, "outer", seconds) == kernel,
           "a kernel's time goes to the regions that enqueued it");
    tap_ok(busy > 0 && busy <= kernel + transfers + 1e-9,
           "the device is busy only with its commands");
    tap_ok(idle > 0 && busy + idle <= smc_clock_seconds() - start, "and idle between them");

    tap_require(sumac_context_set_profiling(context, SUMAC_PROFILING_OFF), context);
    stepper_step(&steps);
    tap_ok(value(context, SUMAC_TABLE_DEVICE, "busy", SUMAC_COLUMN_COUNT) == 4,
           "only commands enqueued while profiling is on are timed");
    stepper_release(&steps);
    sumac_context_destroy(context);
}

static void test_resources(void)
{
    sumac_context *const context = new_context();
    smc_text source = {0};
    smc_kernel kernel;
    smc_text_add(&source, "kernel void hold(local int *words) { words[get_local_id(0)] = 0; }");
    tap_require(smc_kernel_create(context, &source, "hold", &kernel), context);
    tap_require(sumac_context_set_profiling(context, SUMAC_PROFILING_KERNELS), context);
    for (size_t bytes = 4096; bytes >= 1024; bytes /= 4) {
        tap_require(smc_kernel_set_local(&kernel, 0, bytes), context);
        tap_require(smc_kernel_launch_grid(&kernel, 2, (size_t[]){5, 1}, (size_t[]){2, 3}),
                    context);
    }
    tap_ok(value(context, SUMAC_TABLE_KERNELS, "hold", SUMAC_COLUMN_GROUP_SIZE) == 6,
           "a kernel's group size counts every dimension");
    /* A driver may add a few bytes of its own. */
    const double local = value(context, SUMAC_TABLE_KERNELS, "hold", SUMAC_COLUMN_LOCAL_BYTES);
    tap_ok(local >= 4096 && local < 4096 + 1024, "and its local memory is the most of any launch");
    smc_kernel_release(&kernel);
    smc_text_release(&source);
    sumac_context_destroy(context);
}

static void test_callers_queues(host_opencl host)
{
    cl_command_queue plain = host_queue(host, 0);
    sumac_context *context = new_context();
    tap_require(sumac_context_adopt_opencl(context, NULL, NULL, plain), context);
    sumac_status status = sumac_context_set_profiling(context, SUMAC_PROFILING_KERNELS);
    tap_fails(status, SUMAC_ERROR_UNSUPPORTED, sumac_context_message(context),
              "CL_QUEUE_PROFILING_ENABLE", "an adopted queue must be able to profile");
    sumac_context_destroy(context);

    context = new_context();
    tap_require(sumac_context_set_profiling(context, SUMAC_PROFILING_KERNELS), context);
    status = sumac_context_adopt_opencl(context, NULL, NULL, plain);
    tap_fails(status, SUMAC_ERROR_UNSUPPORTED, sumac_context_message(context),
              "CL_QUEUE_PROFILING_ENABLE", "whichever call comes first");
    sumac_context_destroy(context);
    require_cl(clReleaseCommandQueue(plain));

    context = new_context();
    cl_command_queue before = NULL, after = NULL;
    tap_require(sumac_context_opencl(context, NULL, NULL, &before), context);
    tap_require(sumac_context_set_profiling(context, SUMAC_PROFILING_KERNELS), context);
    tap_require(sumac_context_opencl(context, NULL, NULL, &after), context);
    tap_ok(before == after, "a queue that was lent stays Sumac's queue");
    sumac_context_destroy(context);
}

static void test_backlog(host_opencl host)
{
    static const char description[] = "a long backlog neither blocks nor grows without bound";
    if (!tap_is_full()) {
        tap_skip("only in make check-full", "%s", description);
        return;
    }
    sumac_context *const context = new_context();
    tap_require(sumac_context_adopt_opencl(context, host.context, host.device, NULL), context);
    stepper steps = stepper_create(context);
    tap_require(sumac_context_set_profiling(context, SUMAC_PROFILING_KERNELS), context);
    cl_event gate = gate_create(host.context);
    tap_require(sumac_context_wait_for_events(context, &gate, 1), context);
    for (int step = 0; step < SMC_MAX_PENDING_COMMANDS + 3; step++)
        stepper_step(&steps);
    gate_open(gate);
    tap_ok(value(context, SUMAC_TABLE_DEVICE, "busy", SUMAC_COLUMN_COUNT) ==
                   SMC_MAX_PENDING_COMMANDS &&
               value(context, SUMAC_TABLE_DEVICE, "untimed", SUMAC_COLUMN_COUNT) == 3,
           "%s", description);
    stepper_release(&steps);
    sumac_context_destroy(context);
}

static void test_trace(void)
{
    sumac_context *const context = new_context();
    sumac_output *output = NULL;
    const char *const path = tap_scratch_path("trace.json");
    tap_require(sumac_output_create(context, &output), context);
    const sumac_status status = sumac_output_add_trace(output, path);
    tap_fails(status, SUMAC_ERROR_ARGUMENT, sumac_context_message(context), "SUMAC_PROFILING_TRACE",
              "a trace must be asked for first");
    tap_require(sumac_context_set_profiling(context, SUMAC_PROFILING_TRACE), context);
    /* After two good characters: an overlong one, a surrogate, one too high and one cut short. */
    tap_require(
        sumac_context_begin_region(
            context,
            "\"\\\n\xc3\xa9\xf0\x9f\x8c\xbf|\xc0\x80|\xed\xa0\x80|\xf4\x90\x80\x80|\xe2\x82"),
        context);
    tap_require(sumac_output_add_trace(output, path), context);
    tap_require(sumac_output_commit(output), context);
    char *trace = NULL;
    size_t size = 0;
    tap_require(smc_file_read(path, &trace, &size, &context->error), context);
    tap_ok(strstr(trace,
                  "\"name\":\"\\u0022\\u005c\\u000a\xc3\xa9\xf0\x9f\x8c\xbf|\\ufffd\\ufffd|"
                  "\\ufffd\\ufffd\\ufffd|\\ufffd\\ufffd\\ufffd\\ufffd|\\ufffd\\ufffd\",\"ts\":"),
           "a region that still runs is in it, with its name as valid JSON");
    free(trace);
    sumac_output_destroy(output);
    sumac_context_destroy(context);
}

int main(void)
{
    const host_opencl host = host_opencl_create();
    test_counts();
    test_times(host);
    test_resources();
    test_callers_queues(host);
    test_backlog(host);
    test_trace();
    require_cl(clReleaseContext(host.context));
    return tap_done();
}
