/* Building and launching kernels on the real device. */
#include "device/program.h"
#include "support/tap.h"

#include <glob.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char counting_source[] =
    "kernel void count(global ulong *out, global const ulong *absent, ulong first)\n"
    "{\n"
    "    out[get_global_id(0)] = absent ? 0 : first + get_group_id(0);\n"
    "}\n";

static sumac_status create(sumac_context *context, const char *text, const char *name,
                           smc_kernel *kernel)
{
    smc_text source = {0};
    smc_text_add(&source, "%s", text);
    const sumac_status status = smc_kernel_create(context, &source, name, kernel);
    smc_text_release(&source);
    return status;
}

static void refuses(sumac_context *context, const char *text, sumac_status expected,
                    const char *part, const char *description)
{
    smc_kernel kernel;
    const sumac_status status = create(context, text, "k", &kernel);
    tap_fails(status, expected, sumac_context_message(context), part, "%s", description);
    smc_kernel_release(&kernel);
}

static cl_program program_of(const smc_kernel *kernel)
{
    cl_program program = NULL;
    (void)clGetKernelInfo(kernel->handle, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL);
    return program;
}

static void test_launch(sumac_context *context)
{
    const uint64_t first = UINT64_C(1) << 40;
    const smc_buffer absent = {0};
    smc_kernel kernel, twin;
    smc_buffer out;
    uint64_t values[5];
    tap_require(create(context, counting_source, "count", &kernel), context);
    tap_require(create(context, counting_source, "count", &twin), context);
    tap_require(smc_buffer_create(context, "counts", sizeof values, NULL, &out), context);
    tap_ok(program_of(&kernel) && program_of(&kernel) == program_of(&twin),
           "equal sources share a program");
    tap_ok(sumac_context_seconds(context, "build") > 0, "building is timed");

    tap_require(smc_kernel_set_buffer(&kernel, 0, &out), context);
    tap_require(smc_kernel_set_buffer(&kernel, 1, &absent), context);
    tap_require(smc_kernel_set_count(&kernel, 2, first), context);
    tap_require(smc_kernel_set_count(&twin, 2, 7), context);
    tap_require(smc_kernel_launch(&kernel, 2, 2), context);
    tap_require(smc_buffer_read(&out, 0, sizeof values, values), context);
    const uint64_t expected[] = {first, first, first + 1, first + 1, 0};
    tap_ok(memcmp(values, expected, sizeof values) == 0,
           "a kernel gets its groups, its own 64-bit count, and NULL for an empty buffer");

    tap_ok(smc_kernel_launch(&twin, 0, 2) == SUMAC_OK, "no groups is no launch");
    sumac_status status = smc_kernel_launch(&twin, 1, 2);
    tap_fails(status, SUMAC_ERROR_DEVICE, sumac_context_message(context),
              "kernel count: clEnqueueNDRangeKernel failed with CL_INVALID_KERNEL_ARGS",
              "a failed launch names the kernel and the code");
    status = smc_kernel_launch(&kernel, 1, kernel.max_group_size + 1);
    tap_fails(status, SUMAC_ERROR_UNSUPPORTED, sumac_context_message(context), "its largest group",
              "too large a group is refused");
    status = smc_kernel_set_count(&kernel, 3, 0);
    tap_fails(status, SUMAC_ERROR_DEVICE, sumac_context_message(context),
              "kernel count, argument 3", "a wrong argument is named");
    smc_buffer_release(&out);
    smc_kernel_release(&twin);
    smc_kernel_release(&kernel);
}

/* Each group of 2 by 2 by 1 reverses its items' places through local memory. */
static void test_grid(sumac_context *context)
{
    static const char text[] =
        "kernel void grid(global int *out, local int *places, int2 scale)\n"
        "{\n"
        "    const int place = get_global_id(0) + 4 * (get_global_id(1) + 2 * get_global_id(2));\n"
        "    const int item = get_local_id(0) + 2 * get_local_id(1);\n"
        "    places[item] = place;\n"
        "    barrier(CLK_LOCAL_MEM_FENCE);\n"
        "    out[place] = scale.x * places[3 - item] + scale.y;\n"
        "}\n";
    const int32_t scale[] = {10, 1}, expected[] = {51,  41,  71,  61,  11, 1,  31,  21,
                                                   131, 121, 151, 141, 91, 81, 111, 101};
    int32_t values[16];
    smc_kernel kernel;
    smc_buffer out;
    tap_require(create(context, text, "grid", &kernel), context);
    tap_require(smc_buffer_create(context, "places", sizeof values, NULL, &out), context);
    const sumac_status status =
        smc_kernel_set_local(&kernel, 1, context->device->traits.local_bytes + 1);
    tap_fails(status, SUMAC_ERROR_UNSUPPORTED, sumac_context_message(context), "local memory",
              "a local argument that is too large is refused");
    tap_require(smc_kernel_set_buffer(&kernel, 0, &out), context);
    tap_require(smc_kernel_set_local(&kernel, 1, 4 * sizeof(int32_t)), context);
    tap_require(smc_kernel_set_value(&kernel, 2, sizeof scale, scale), context);
    tap_require(smc_kernel_launch_grid(&kernel, 3, (size_t[]){2, 1, 2}, (size_t[]){2, 2, 1}),
                context);
    tap_require(smc_buffer_read(&out, 0, sizeof values, values), context);
    tap_ok(memcmp(values, expected, sizeof values) == 0,
           "a grid has its dimensions, local memory and values");
    smc_buffer_release(&out);
    smc_kernel_release(&kernel);
}

static void test_callers_error(sumac_context *context)
{
    smc_text source = {0};
    smc_text_add(&source, "kernel void k(global int *a)\n{\n#line 1 \"theirs\"\na[0] = 1;\r\na[1] "
                          "= unknown;\n#line 4 \"generated\"\n}");
    smc_kernel kernel;
    const sumac_status status =
        smc_kernel_create_for_caller(context, &source, "k", "their loop", &kernel);
    tap_fails(status, SUMAC_ERROR_INPUT, sumac_context_message(context), "theirs:2:8",
              "an error in the caller's code is bad input, at their line");
    smc_text_release(&source);
}

/* The exact product is c + 2^-60, and rounds to c. */
static void test_contraction(sumac_context *context)
{
    if (!context->device->traits.has_doubles) {
        tap_skip("the device has no doubles", "a * b - c is not fused");
        return;
    }
    double values[] = {1 + 0x1p-30, 1 + 0x1p-30, 1 + 0x1p-29, -1, -1, -1};
    smc_kernel kernel;
    smc_buffer buffer;
    tap_require(create(context,
                       "kernel void probe(global double *v)\n"
                       "{\n"
                       "    v[3] = v[0] * v[1] - v[2];\n"
                       "    const double product = v[0] * v[0];\n"
                       "    v[4] = product - v[2];\n"
                       "    v[5] = fma(v[0], v[1], -v[2]);\n"
                       "}\n",
                       "probe", &kernel),
                context);
    tap_require(smc_buffer_create(context, "the probe", sizeof values, values, &buffer), context);
    tap_require(smc_kernel_set_buffer(&kernel, 0, &buffer), context);
    tap_require(smc_kernel_launch(&kernel, 1, 1), context);
    tap_require(smc_buffer_read(&buffer, 0, sizeof values, values), context);
    tap_near(values[3], 0, 0, "a * b - c is not fused");
    tap_near(values[4], 0, 0, "nor is it across statements");
    tap_near(values[5], 0x1p-60, 0, "fma() is");
    smc_buffer_release(&buffer);
    smc_kernel_release(&kernel);
}

static void test_build_errors(sumac_context *context)
{
    static const char two_errors[] = "#line 40 \"mine.cl\"\nkernel void k(global int *a) {\na[0] = "
                                     "first_unknown;\na[1] = second_unknown; }";
    refuses(context, two_errors, SUMAC_ERROR_DEVICE, "mine.cl:41",
            "a build error gives the file and line");
    refuses(context, two_errors, SUMAC_ERROR_DEVICE, "second_unknown",
            "and the whole log, on a second try too");
    refuses(context, counting_source, SUMAC_ERROR_DEVICE, "CL_INVALID_KERNEL_NAME",
            "a missing kernel is an error");

    smc_text source = {0};
    smc_source_include(&source, "kernels/absent.cl");
    refuses(context, smc_text_string(&source), SUMAC_ERROR_DEVICE,
            "kernels/absent.cl is not embedded", "a missing embedded file is named");
    smc_text_release(&source);

    smc_text_add(&source,
                 "kernel void k(global int *a) { local int big[%" PRIu64
                 "]; big[a[0]] = a[1]; barrier(CLK_LOCAL_MEM_FENCE); a[2] = big[a[3]]; }",
                 context->device->traits.local_bytes);
    smc_kernel kernel;
    /* Some compilers refuse it themselves, and PoCL 5 does not count a kernel's own arrays. */
    static const char description[] = "too much local memory is refused before a launch";
    cl_ulong reported = CL_ULONG_MAX;
    const sumac_status status = smc_kernel_create(context, &source, "k", &kernel);
    if (status == SUMAC_OK)
        (void)clGetKernelWorkGroupInfo(kernel.handle, context->device->id, CL_KERNEL_LOCAL_MEM_SIZE,
                                       sizeof reported, &reported, NULL);
    if (reported <= context->device->traits.local_bytes)
        tap_skip("the driver does not report the array", "%s", description);
    else
        tap_ok(status != SUMAC_OK && !kernel.handle, "%s", description);
    smc_kernel_release(&kernel);
    smc_text_release(&source);
}

static void test_warnings(sumac_context *context)
{
    static const char warns[] = "#warning doubtful\nkernel void k(global int *a) { a[0] = 1; }";
    setenv("SUMAC_KERNEL_WARNINGS", "1", 1);
    refuses(context, warns, SUMAC_ERROR_DEVICE, "doubtful",
            "SUMAC_KERNEL_WARNINGS makes a warning an error");
    unsetenv("SUMAC_KERNEL_WARNINGS");
    smc_kernel kernel;
    tap_ok(create(context, warns, "k", &kernel) == SUMAC_OK, "otherwise a warning is passed over");
    smc_kernel_release(&kernel);
}

static void test_dump(void)
{
    sumac_context *context = NULL;
    tap_require(sumac_context_create(&context), NULL);
    setenv("SUMAC_DUMP_KERNELS", "/dev/null/dump", 1);
    refuses(context, counting_source, SUMAC_ERROR_FILE, "/dev/null/dump/k-",
            "a dump that cannot be written is an error");

    setenv("SUMAC_DUMP_KERNELS", tap_scratch_path("new/dump"), 1);
    smc_kernel kernel;
    tap_require(create(context, counting_source, "count", &kernel), context);
    char built[1024] = "", dumped[sizeof built] = "";
    (void)clGetProgramInfo(program_of(&kernel), CL_PROGRAM_SOURCE, sizeof built, built, NULL);
    glob_t found = {0};
    FILE *const file = glob(tap_scratch_path("new/dump/count-*.cl"), 0, NULL, &found) == 0
                           ? fopen(found.gl_pathv[0], "r")
                           : NULL;
    tap_ok(file && fread(dumped, 1, sizeof dumped - 1, file) > 0 && strcmp(dumped, built) == 0,
           "SUMAC_DUMP_KERNELS receives the source as built");
    if (file)
        (void)fclose(file);
    globfree(&found);
    smc_kernel_release(&kernel);
    sumac_context_destroy(context);
}

int main(void)
{
    /* A program that comes from a binary has no source to compare with its dump. */
    setenv("SUMAC_CACHE_DIR", "", 1);
    sumac_context *context = NULL;
    tap_require(sumac_context_create(&context), NULL);
    test_launch(context);
    test_grid(context);
    test_callers_error(context);
    test_contraction(context);
    test_build_errors(context);
    test_warnings(context);
    sumac_context_destroy(context);
    test_dump();
    return tap_done();
}
