/* Whose memory an array has: layouts, mirrors, the caller's buffers, and what copies cost. */
#include <sumac_cl.h>

#include "device/device.h"
#include "support/tap.h"

#include <stdlib.h>
#include <string.h>

enum { ROWS = 50, COLUMNS = 4, COUNT = ROWS * COLUMNS };

static const int64_t extents[] = {ROWS, COLUMNS};
static sumac_context *context;
static const char *memory;
static bool shares;

static void must(sumac_status status)
{
    tap_require(status, context);
}

static void must_cl(cl_int code)
{
    must(code == CL_SUCCESS ? SUMAC_OK : SUMAC_ERROR_DEVICE);
}

static int64_t counter(sumac_counter which)
{
    return sumac_context_counter(context, which);
}

static int64_t bytes_moved(void)
{
    return counter(SUMAC_COUNTER_BYTES_TO_DEVICE) + counter(SUMAC_COUNTER_BYTES_TO_HOST);
}

static sumac_array *create(const char *label, sumac_order order)
{
    sumac_array *array = NULL;
    must(sumac_array_create(context, label, SUMAC_INT32, 2, extents, order, &array));
    return array;
}

static sumac_array *column_of(const sumac_array *array, int64_t column)
{
    sumac_array *slice = NULL;
    must(sumac_array_slice(array, (int64_t[]){0, column}, NULL, (int64_t[]){1, 0}, &slice));
    return slice;
}

static void test_layout(void)
{
    char label[] = "a \"table\"";
    sumac_array *const array = create(label, SUMAC_COLUMN_MAJOR), *const last = column_of(array, 3);
    sumac_profile *profile = NULL;
    label[0] = 'A';
    tap_ok(sumac_array_rank(array) == 2 && sumac_array_size(array) == COUNT &&
               sumac_array_type(array) == SUMAC_INT32 && sumac_array_extent(array, 1) == COLUMNS &&
               sumac_array_stride(array, 0) == 1 && sumac_array_stride(array, 1) == ROWS &&
               sumac_array_stride(array, 2) == -1 && !sumac_array_data(array) &&
               sumac_array_rank(last) == 1 && sumac_array_extent(last, 0) == ROWS,
           "%s: a column-major array and its column describe themselves", memory);
    sumac_array_destroy(array);
    must(sumac_profile_create(context, &profile));
    const int32_t row = sumac_profile_find(profile, SUMAC_TABLE_MEMORY, "a \"table\"");
    tap_ok(sumac_profile_value(profile, SUMAC_TABLE_MEMORY, row, SUMAC_COLUMN_BYTES) == 4 * COUNT &&
               strcmp(sumac_array_label(last), "a \"table\"") == 0,
           "%s: a slice keeps the memory, under the array's label", memory);
    int32_t values[ROWS] = {1};
    must(sumac_array_read(last, values, ROWS));
    tap_ok(memcmp(values, (int32_t[ROWS]){0}, sizeof values) == 0, "%s: it starts as zeros",
           memory);
    sumac_profile_destroy(profile);
    sumac_array_destroy(last);
}

/* Sends values to the device, copies a column there, and fetches only that column. */
static void test_mirror(sumac_array *array, const char *origin)
{
    sumac_array *mirror = NULL;
    const int64_t allocations = counter(SUMAC_COUNTER_ALLOCATIONS), moved = bytes_moved();
    must(sumac_array_create_mirror(array, &mirror));
    sumac_array *const host = sumac_array_data(array) ? array : mirror;
    sumac_array *const device = host == array ? mirror : array;
    int32_t *const values = sumac_array_data(host);
    for (int32_t v = 0; v < COUNT; v++)
        values[v] = v;
    must(sumac_array_copy(device, host));
    sumac_array *const slices[] = {column_of(device, 1), column_of(device, 2), column_of(host, 1)};
    must(sumac_array_copy(slices[0], slices[1]));
    must(sumac_array_copy(slices[2], slices[0]));
    bool is_right = true;
    for (int32_t v = 0; v < COUNT; v++)
        is_right &= values[v] == v + (v % COLUMNS == 1);
    tap_ok(is_right, "%s: a round trip through the mirror of %s", memory, origin);
    if (shares)
        tap_ok(bytes_moved() == moved && counter(SUMAC_COUNTER_ALLOCATIONS) == allocations,
               "%s: which moves and allocates nothing", memory);
    else
        tap_ok(bytes_moved() - moved == 4 * (COUNT + ROWS), "%s: which moves no gaps", memory);
    for (size_t s = 0; s < 3; s++)
        sumac_array_destroy(slices[s]);
    sumac_array_destroy(array);
    sumac_array_destroy(mirror);
}

static void test_mirrors(void)
{
    /* Aligned for its type and no more. */
    static _Alignas(8) int32_t callers[1 + COUNT];
    sumac_array *wrapped = NULL;
    must(sumac_array_wrap_host(context, "host", SUMAC_INT32, 2, extents, NULL, &callers[1],
                               &wrapped));
    test_mirror(wrapped, "the caller's memory");
    test_mirror(create("device", SUMAC_ROW_MAJOR), "a device array");
}

/* The caller's buffer and a sub-buffer of it are known to overlap. */
static void test_callers_buffer(void)
{
    enum { SHIFT = 1024, LENGTH = 3 * SHIFT };
    static int32_t values[SHIFT + LENGTH + 1];
    cl_context opencl = NULL;
    cl_command_queue queue = NULL;
    cl_int code = CL_SUCCESS;
    for (int32_t v = 0; v <= SHIFT + LENGTH; v++)
        values[v] = v;
    must(sumac_context_opencl(context, &opencl, NULL, &queue));
    cl_mem whole = clCreateBuffer(opencl, CL_MEM_COPY_HOST_PTR, sizeof values, values, &code);
    must_cl(code);
    cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){4 * SHIFT, 4 * LENGTH}, &code);
    must_cl(code);
    sumac_array *to = NULL, *from = NULL, *refused = NULL;
    const int64_t length = LENGTH;
    must(sumac_array_wrap_buffer(context, "to", SUMAC_INT32, 1, &length, NULL, whole, SHIFT + 1,
                                 &to));
    must(sumac_array_wrap_buffer(context, "from", SUMAC_INT32, 1, &length, NULL, part, 0, &from));
    const sumac_status status =
        sumac_array_wrap_buffer(context, "long", SUMAC_INT32, 1, &length, NULL, part, 1, &refused);
    tap_fails(status, SUMAC_ERROR_ARGUMENT, sumac_context_message(context),
              "'long': the array ends 12292 bytes into a buffer of only 12288",
              "%s: a short buffer is refused", memory);
    must_cl(clReleaseMemObject(part));
    must_cl(clReleaseMemObject(whole));
    tap_ok(counter(SUMAC_COUNTER_HELD_BYTES) == 0, "%s: the caller's buffers are not counted",
           memory);

    cl_mem lent = NULL;
    int64_t offset = 0;
    must(sumac_array_copy(to, from));
    must(sumac_array_buffer(to, &lent, &offset));
    must_cl(clEnqueueReadBuffer(queue, lent, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL));
    bool is_right = lent == whole && offset == SHIFT + 1;
    for (int32_t v = 0; v <= SHIFT + LENGTH; v++)
        is_right &= values[v] == v - (v > SHIFT);
    tap_ok(is_right, "%s: a shift from a sub-buffer to its parent, which the arrays retain",
           memory);
    sumac_array_destroy(to);
    sumac_array_destroy(from);
}

static void test_broadcast(void)
{
    int32_t row[COLUMNS] = {5, 6, 7, 8}, values[COUNT];
    sumac_array *repeated = NULL, *const array = create("table", SUMAC_COLUMN_MAJOR);
    must(sumac_array_wrap_host(context, "row", SUMAC_INT32, 2, extents, (int64_t[]){0, 1}, row,
                               &repeated));
    must(sumac_array_copy(array, repeated));
    must(sumac_array_read(array, values, COUNT));
    bool is_right = true;
    for (size_t v = 0; v < COUNT; v++)
        is_right &= values[v] == row[v % COLUMNS];
    tap_ok(is_right, "%s: a source with a stride of 0 repeats", memory);
    sumac_array_destroy(repeated);
    sumac_array_destroy(array);
}

static void test_empty(void)
{
    const int64_t none[] = {ROWS, 0};
    sumac_array *arrays[5] = {create("table", SUMAC_ROW_MAJOR)};
    must(sumac_array_slice(arrays[0], (int64_t[]){0, COLUMNS}, NULL, NULL, &arrays[1]));
    must(sumac_array_create(context, "none", SUMAC_INT32, 2, none, SUMAC_ROW_MAJOR, &arrays[2]));
    must(sumac_array_wrap_host(context, "none", SUMAC_INT32, 2, none, NULL, NULL, &arrays[3]));
    must(sumac_array_wrap_buffer(context, "none", SUMAC_INT32, 2, none, NULL, NULL, 0, &arrays[4]));
    bool is_right = true;
    for (size_t a = 1; a < 5; a++) {
        sumac_array *mirror = NULL;
        must(sumac_array_create_mirror(arrays[a], &mirror));
        must(sumac_array_copy(arrays[a], mirror));
        must(sumac_array_fill(arrays[a], &(int32_t){1}));
        must(sumac_array_read(arrays[a], NULL, 0));
        is_right &= sumac_array_size(mirror) == 0 && !sumac_array_data(mirror) == (a == 3);
        sumac_array_destroy(mirror);
        sumac_array_destroy(arrays[a]);
    }
    tap_ok(is_right, "%s: arrays with no elements work", memory);
    sumac_array_destroy(arrays[0]);
}

int main(void)
{
    for (int round = 0; round < 2; round++) {
        if (round == 1)
            setenv("SUMAC_SHARE_MEMORY", "0", 1);
        must(sumac_context_create(&context));
        must(sumac_context_open_device(context, NULL));
        shares = context->device->traits.shares_host_memory;
        memory = shares ? "shared memory" : "separate memory";
        test_layout();
        test_mirrors();
        test_callers_buffer();
        test_broadcast();
        test_empty();
        tap_ok(context->held_bytes == 0 && context->references == 1, "%s: everything was released",
               memory);
        sumac_context_destroy(context);
    }
    return tap_done();
}
