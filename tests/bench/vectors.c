/* Each vector operation's share of the device's copy bandwidth.
 *
 *   vectors [ENTRIES [double|single]]
 *
 * Times are wall times to the fence or the result, the least of several. Bandwidth counts the
 * bytes that an operation must read and write, once each. The copy bandwidth is the better of
 * clEnqueueCopyBuffer and a copy kernel. It needs memory for 11 vectors. */
#include "measure.h"

#include <sumac_cl.h>

#include <math.h>

enum { REPEATS = 7, BASIS_COLUMNS = 8, GPU_GROUP = 256, GPU_GROUPS = 2048, CPU_GROUPS = 256 };

/* The yardsticks, and what spreads entries over many orders of magnitude. */
static const char yardsticks[] =
    "kernel void copy(global uint4 *y, global const uint4 *x, ulong n) {\n"
    "    if (get_global_id(0) < n * sizeof(real) / 16) y[get_global_id(0)] = x[get_global_id(0)];\n"
    "}\n"
    "kernel void plain_sum(global real *sums, global const real4 *x, ulong n) {\n"
    "    local real of_item[256];\n"
    "    const uint item = get_local_id(0), items = get_local_size(0);\n"
    "    const ulong share = (n / 4 / get_num_groups(0) / items + 1) * items;\n"
    "    const ulong first = get_group_id(0) * share, end = min(first + share, n / 4);\n"
    "    real4 sum = 0;\n"
    "    for (ulong i = first + item; i < end; i += items) sum += x[i];\n"
    "    of_item[item] = sum.x + sum.y + sum.z + sum.w;\n"
    "    for (uint half_way = items / 2; half_way > 0; half_way /= 2) {\n"
    "        barrier(CLK_LOCAL_MEM_FENCE);\n"
    "        if (item < half_way) of_item[item] += of_item[item + half_way];\n"
    "    }\n"
    "    if (item == 0) sums[get_group_id(0)] = of_item[0];\n"
    "}\n"
    "kernel void spread(global real *y, global const real *x, ulong n) {\n"
    "    const ulong i = get_global_id(0);\n"
    "    if (i < n) y[i] = ldexp(y[i], (int)(x[i] * (sizeof(real) == 8 ? 300 : 40)));\n"
    "}\n";

static sumac_vector *x, *y, *z, *basis, *columns[BASIS_COLUMNS];
static cl_command_queue queue;
static cl_kernel copy_kernel, sum_kernel, spread_kernel;
static bool is_gpu;
static size_t entries, real_size;
static double copy_bandwidth, plain_sum_seconds;

static void check_cl(cl_int code)
{
    if (code != CL_SUCCESS) {
        (void)fprintf(stderr, "vectors: OpenCL failed with %d\n", code);
        exit(1);
    }
}

static cl_mem buffer_of(const sumac_vector *vector)
{
    cl_mem buffer = NULL;
    must(sumac_vector_buffer(vector, &buffer, NULL, NULL));
    return buffer;
}

static void build_yardsticks(void)
{
    cl_context opencl = NULL;
    cl_device_id device = NULL;
    cl_device_type type = 0;
    cl_int code = CL_SUCCESS;
    char name[256];
    must(sumac_context_opencl(context, &opencl, &device, &queue));
    check_cl(clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL));
    check_cl(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL));
    is_gpu = type & CL_DEVICE_TYPE_GPU;
    printf("%s, %zu entries of %zu bytes\n", name, entries, real_size);
    const char *source = yardsticks;
    cl_program program = clCreateProgramWithSource(opencl, 1, &source, NULL, &code);
    check_cl(code);
    check_cl(clBuildProgram(program, 1, &device,
                            real_size == sizeof(float) ? "-w -Dreal=float -Dreal4=float4"
                                                       : "-w -Dreal=double -Dreal4=double4",
                            NULL, NULL));
    cl_kernel *const kernels[] = {&copy_kernel, &sum_kernel, &spread_kernel};
    const char *const names[] = {"copy", "plain_sum", "spread"};
    for (int k = 0; k < 3; k++) {
        *kernels[k] = clCreateKernel(program, names[k], &code);
        check_cl(code);
    }
    check_cl(clReleaseProgram(program));
}

static sumac_status launch(cl_kernel kernel, const sumac_vector *to, const sumac_vector *from,
                           size_t items, size_t group)
{
    cl_mem buffers[] = {buffer_of(to), buffer_of(from)};
    const cl_ulong count = entries;
    items = (items + group - 1) / group * group;
    check_cl(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffers[0]));
    check_cl(clSetKernelArg(kernel, 1, sizeof(cl_mem), &buffers[1]));
    check_cl(clSetKernelArg(kernel, 2, sizeof count, &count));
    check_cl(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL));
    return SUMAC_OK;
}

static sumac_status copy_buffer(void)
{
    check_cl(clEnqueueCopyBuffer(queue, buffer_of(x), buffer_of(z), 0, 0, entries * real_size, 0,
                                 NULL, NULL));
    return SUMAC_OK;
}

/* As far as the groups' sums on the host, which take no time to add. */
static sumac_status plain_sum(void)
{
    double sums[GPU_GROUPS];
    const size_t groups = is_gpu ? GPU_GROUPS : CPU_GROUPS, group = is_gpu ? GPU_GROUP : 1;
    must(launch(sum_kernel, z, x, groups * group, group));
    check_cl(clEnqueueReadBuffer(queue, buffer_of(z), CL_TRUE, 0, groups * real_size, sums, 0, NULL,
                                 NULL));
    return SUMAC_OK;
}

/* The first run builds the kernel. */
#define TIME(least, call)                                                                          \
    for (int repeat = 0; repeat <= REPEATS; repeat++) {                                            \
        const double start = fenced_clock();                                                       \
        must(call);                                                                                \
        (least) = repeat == 0 ? HUGE_VAL : fmin((least), fenced_clock() - start);                  \
    }

static void report(const char *name, int vectors_moved, double seconds, bool is_sum)
{
    const double bandwidth = (double)(entries * real_size) * vectors_moved / seconds;
    printf("  %-26s %9.3f ms %8.1f GB/s %5.0f %%", name, 1e3 * seconds, 1e-9 * bandwidth,
           100 * bandwidth / copy_bandwidth);
    if (is_sum)
        printf("   %.2f times the plain sum's time", seconds / plain_sum_seconds);
    putchar('\n');
    (void)fflush(stdout);
}

#define MEASURE(name, vectors_moved, call)                                                         \
    do {                                                                                           \
        double least = 0;                                                                          \
        TIME(least, call)                                                                          \
        report((name), (vectors_moved), least, strcmp((name), "sum") == 0);                        \
    } while (0)

static void measure_yardsticks(void)
{
    double by_command = 0, by_kernel = 0;
    TIME(by_command, copy_buffer())
    TIME(by_kernel, launch(copy_kernel, z, x, entries * real_size / 16, GPU_GROUP))
    TIME(plain_sum_seconds, plain_sum())
    copy_bandwidth = 2 * (double)(entries * real_size) / fmin(by_command, by_kernel);
    puts("yardsticks");
    report("clEnqueueCopyBuffer", 2, by_command, false);
    report("copy kernel", 2, by_kernel, false);
    report("plain sum", 1, plain_sum_seconds, false);
}

/* Of the inputs x and y, and the output z. The reduction is called r; -1 is none. */
static void measure_fused(const char *name, int vectors_moved, const char *body, int reduction)
{
    sumac_code *code = NULL;
    sumac_fused *fused = NULL;
    double result = 0, least = 0;
    must(sumac_code_create(context, name, body, &code));
    must(sumac_code_set_real(code, "a", 0.001));
    must(sumac_fused_create(code, &fused));
    must(sumac_fused_set_input(fused, "x", x));
    must(sumac_fused_set_input(fused, "y", y));
    must(sumac_fused_set_output(fused, "z", z));
    sumac_loop *const loop = sumac_fused_loop(fused);
    if (reduction < 0) {
        TIME(least, sumac_fused_run(fused))
    } else {
        must(sumac_loop_add_reduction(loop, "r", (sumac_reduction)reduction,
                                      sumac_array_type(sumac_vector_array(x)), 1));
        TIME(least, (must(sumac_fused_run(fused)), sumac_loop_read(loop, "r", &result, 1)))
    }
    report(name, vectors_moved, least, false);
    sumac_fused_destroy(fused);
    sumac_code_destroy(code);
}

static void measure_transformations(void)
{
    static const double c[BASIS_COLUMNS] = {0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8};
    puts("transformations");
    MEASURE("fill", 1, sumac_vector_fill(z, 1.5));
    MEASURE("randomize", 1, sumac_vector_randomize(z, 3, -1, 1));
    MEASURE("assign", 2, sumac_vector_assign(z, x));
    MEASURE("scale", 2, sumac_vector_scale(z, 1.01));
    MEASURE("update", 3, sumac_vector_update(z, 0.9, 0.2, x));
    MEASURE("combine 3", 4, sumac_vector_combine(z, 0, 3, c, columns));
    MEASURE("combine 8 columns", 10, sumac_vector_combine_columns(z, 1, basis, c, BASIS_COLUMNS));
    MEASURE("multiply", 3, sumac_vector_multiply(z, x, y));
    MEASURE("abs", 2, sumac_vector_abs(z, x));
    MEASURE("reciprocal", 2, sumac_vector_reciprocal(z, x));
    measure_fused("fused: z = a x + y y", 3, "z = a * x + y * y;", -1);
}

static void measure_reductions(const char *title)
{
    double r[BASIS_COLUMNS];
    puts(title);
    must(sumac_vector_abs(y, y));
    MEASURE("sum", 1, sumac_vector_sum(x, r, 1));
    MEASURE("1-norm", 1, sumac_vector_norm(x, SUMAC_NORM_1, r, 1));
    MEASURE("2-norm", 1, sumac_vector_norm(x, SUMAC_NORM_2, r, 1));
    MEASURE("max-norm", 1, sumac_vector_norm(x, SUMAC_NORM_MAX, r, 1));
    MEASURE("weighted 2-norm", 2, sumac_vector_weighted_norm(x, y, r, 1));
    MEASURE("dot", 2, sumac_vector_dot(x, y, r, 1));
    MEASURE("dot with 8 columns", 9, sumac_vector_dot_pairs(basis, x, r, BASIS_COLUMNS));
    measure_fused("fused: sum of x", 1, "r = x;", SUMAC_REDUCE_SUM);
    measure_fused("fused: z -= a x, sum z z", 3, "z -= a * x; r = z * z;", SUMAC_REDUCE_SUM);
    measure_fused("fused: where x y is least", 2, "r = x * y;", SUMAC_REDUCE_MIN_LOCATION);
}

static void create_vectors(sumac_precision precision)
{
    sumac_vector **const singles[] = {&x, &y, &z};
    for (int v = 0; v < 3; v++) {
        must(sumac_vector_create(context, "a vector", precision, (int64_t)entries, 1, singles[v]));
        must(sumac_vector_randomize(*singles[v], v, -1, 1.1));
    }
    must(sumac_vector_create_like(x, "the basis", BASIS_COLUMNS, &basis));
    must(sumac_vector_randomize(basis, 4, -1, 1.1));
    for (int c = 0; c < BASIS_COLUMNS; c++)
        must(sumac_vector_view_columns(basis, c, 1, &columns[c]));
}

int main(int argc, char **argv)
{
    const double wanted = argc > 1 ? strtod(argv[1], NULL) : 1e8;
    const bool is_single = argc > 2 && strcmp(argv[2], "single") == 0;
    if (argc > 3 || !(wanted >= GPU_GROUPS && wanted <= 1e12) ||
        (argc > 2 && !is_single && strcmp(argv[2], "double") != 0)) {
        (void)fprintf(stderr, "usage: vectors [ENTRIES (%d or more) [double|single]]\n",
                      GPU_GROUPS);
        return 2;
    }
    entries = (size_t)wanted;
    real_size = is_single ? sizeof(float) : sizeof(double);
    must(sumac_context_create(&context));
    create_vectors(is_single ? SUMAC_PRECISION_SINGLE : SUMAC_PRECISION_DOUBLE);
    build_yardsticks();
    measure_yardsticks();
    measure_transformations();
    measure_reductions("reductions, of entries from -1 to 1.1");
    must(sumac_vector_randomize(z, 5, -1, 1));
    must(launch(spread_kernel, x, z, entries, GPU_GROUP));
    measure_reductions(is_single ? "reductions, of entries from 2^-40 to 2^40 in size"
                                 : "reductions, of entries from 2^-300 to 2^300 in size");
    return 0;
}
