/* What a plan of sums costs when it runs again, and the misuse that it refuses. */
#include "device/device.h"
#include "stored/fixture.h"

#include <stdlib.h>
#include <sumac_cl.h>

/* Three bars in a row. */
enum { NODES = 4, VALUES = 12, LOADS = 6, ENTRIES = 10 };
static const int64_t bars[] = {0, 1, 1, 2, 2, 3};
static const double values[VALUES] = {1, -1, -1, 1, 2, -2, -2, 2, 4, -4, -4, 4};
static const double stiffness[ENTRIES] = {1, -1, -1, 3, -2, -2, 6, -4, -4, 4};

typedef struct model {
    sumac_context *context;
    sumac_connectivity *connectivity;
    sumac_plan *plan;
    sumac_matrix *matrix;
    sumac_vector *vector;
    sumac_array *array;
} model;

static sumac_array *make_array(sumac_context *context, sumac_type type, int64_t count,
                               int64_t stride)
{
    sumac_array *array = NULL;
    tap_require(sumac_array_create_strided(context, "given", type, 1, &count, &stride, &array),
                context);
    return array;
}

static model make_model(void)
{
    model made = {0};
    tap_require(sumac_context_create(&made.context), NULL);
    sumac_context *const context = made.context;
    tap_require(sumac_connectivity_create(context, NODES, NODES, 1, &made.connectivity), context);
    tap_require(sumac_connectivity_add_cells(made.connectivity, 3, 2, bars, 2, NULL), context);
    tap_require(sumac_plan_create_sum(made.connectivity, NULL, &made.plan), context);
    tap_require(sumac_plan_create_matrix(made.plan, &made.matrix), context);
    tap_require(sumac_plan_create_vector(made.plan, &made.vector), context);
    made.array = make_array(context, SUMAC_FLOAT64, VALUES, 1);
    tap_require(sumac_array_write(made.array, values, VALUES), context);
    return made;
}

static void destroy_model(const model *own)
{
    sumac_context_destroy(own->context);
    sumac_connectivity_destroy(own->connectivity);
    sumac_plan_destroy(own->plan);
    sumac_matrix_destroy(own->matrix);
    sumac_vector_destroy(own->vector);
    sumac_array_destroy(own->array);
}

static bool is_stiffness_times(const model *own, const sumac_matrix *matrix, double factor)
{
    double found[ENTRIES];
    tap_require(sumac_matrix_copy_csr(matrix, NULL, 0, NULL, found, ENTRIES), own->context);
    for (size_t k = 0; k < ENTRIES; k++)
        if (found[k] != factor * stiffness[k])
            return false;
    return true;
}

typedef struct costs {
    int64_t allocations, builds, bytes_in, bytes_out;
} costs;

static costs costs_since(const model *own, costs start)
{
    const sumac_context *const context = own->context;
    return (costs){sumac_context_counter(context, SUMAC_COUNTER_ALLOCATIONS) - start.allocations,
                   sumac_context_counter(context, SUMAC_COUNTER_BUILDS) - start.builds,
                   sumac_context_counter(context, SUMAC_COUNTER_BYTES_TO_DEVICE) - start.bytes_in,
                   sumac_context_counter(context, SUMAC_COUNTER_BYTES_TO_HOST) - start.bytes_out};
}

static void test_device_sums(const model *own)
{
    const costs start = costs_since(own, (costs){0});
    for (int k = 0; k < 100; k++)
        tap_require(sumac_plan_sum_matrix_array(own->plan, own->array, SUMAC_ADD, own->matrix),
                    own->context);
    tap_require(sumac_plan_wait(own->plan), own->context);
    const costs spent = costs_since(own, start);
    tap_ok(spent.allocations + spent.builds + spent.bytes_in + spent.bytes_out == 0 &&
               is_stiffness_times(own, own->matrix, 100),
           "a hundred sums from the device allocate, build and move nothing");
}

static costs sum_thrice_from_host(const model *own)
{
    const costs start = costs_since(own, (costs){0});
    for (int k = 0; k < 3; k++)
        tap_require(sumac_plan_sum_matrix(own->plan, values, VALUES, k ? SUMAC_ADD : SUMAC_REPLACE,
                                          own->matrix),
                    own->context);
    return costs_since(own, start);
}

static void test_host_sums(const model *own, const model *unshared)
{
    costs spent = sum_thrice_from_host(unshared);
    tap_ok(spent.allocations == 1 && spent.bytes_in == 3 * (int64_t)sizeof values &&
               is_stiffness_times(unshared, unshared->matrix, 3),
           "a device with its own memory stages host values through one buffer");
    static const char description[] = "a device that shares the host's memory reads them in place";
    spent = sum_thrice_from_host(own);
    if (own->context->device->traits.shares_host_memory)
        tap_ok(spent.allocations + spent.bytes_in == 0 && is_stiffness_times(own, own->matrix, 3),
               description);
    else
        tap_skip("this one does not", description);
}

static void test_estimate(const model *own)
{
    int64_t estimate = 0;
    sumac_plan *plan = NULL;
    const int64_t held = sumac_context_counter(own->context, SUMAC_COUNTER_HELD_BYTES);
    tap_require(sumac_plan_estimate_sum(own->connectivity, NULL, &estimate, NULL, NULL),
                own->context);
    tap_require(sumac_plan_create_sum(own->connectivity, NULL, &plan), own->context);
    tap_ok(estimate > 0 &&
               sumac_context_counter(own->context, SUMAC_COUNTER_HELD_BYTES) == held + estimate,
           "a plan holds the memory that was estimated");
    REFUSES(own->context, sumac_plan_sum_matrix(plan, values, VALUES, SUMAC_ADD, own->matrix),
            ARGUMENT, "made from it");
    sumac_plan_destroy(plan);
}

/* The values and the matrix are slices of one array. */
static void test_shared_array(const model *own)
{
    sumac_context *const context = own->context;
    sumac_array *const whole = make_array(context, SUMAC_FLOAT64, 1 + ENTRIES + VALUES, 1);
    sumac_array *entries = NULL, *after = NULL, *across = NULL;
    sumac_matrix *matrix = NULL;
    tap_require(sumac_array_slice(whole, (int64_t[]){1}, (int64_t[]){1 + ENTRIES}, NULL, &entries),
                context);
    tap_require(sumac_array_slice(whole, (int64_t[]){1 + ENTRIES}, NULL, NULL, &after), context);
    tap_require(sumac_array_slice(whole, (int64_t[]){ENTRIES}, (int64_t[]){ENTRIES + VALUES}, NULL,
                                  &across),
                context);
    tap_require(sumac_plan_wrap_matrix(own->plan, entries, &matrix), context);
    tap_require(sumac_array_write(after, values, VALUES), context);
    tap_require(sumac_plan_sum_matrix_array(own->plan, after, SUMAC_REPLACE, matrix), context);
    REFUSES(context, sumac_plan_sum_matrix_array(own->plan, across, SUMAC_REPLACE, matrix),
            ARGUMENT, "overlap");
    tap_ok(is_stiffness_times(own, matrix, 1),
           "a matrix may lie next to its values, at any offset");
    sumac_matrix_destroy(matrix);
    sumac_array_destroy(entries);
    sumac_array_destroy(after);
    sumac_array_destroy(across);
    sumac_array_destroy(whole);
}

static sumac_array *make_write_only_array(sumac_context *context)
{
    cl_context opencl = NULL;
    sumac_array *array = NULL;
    tap_require(sumac_context_opencl(context, &opencl, NULL, NULL), context);
    cl_mem buffer = clCreateBuffer(opencl, CL_MEM_WRITE_ONLY, sizeof values, NULL, NULL);
    tap_require(sumac_array_wrap_buffer(context, "given", SUMAC_FLOAT64, 1, (int64_t[]){VALUES},
                                        NULL, buffer, 0, &array),
                context);
    (void)clReleaseMemObject(buffer);
    return array;
}

static void test_misuse(const model *own, const model *other)
{
    sumac_context *const context = own->context;
    sumac_plan *const plan = own->plan, *made = NULL;
    sumac_matrix *const matrix = own->matrix;
    const sumac_sum_mode mode = SUMAC_REPLACE;
    tap_require(sumac_plan_sum_matrix(plan, values, VALUES, mode, matrix), context);
    REFUSES(context, sumac_plan_sum_matrix(plan, values, 11, mode, matrix), ARGUMENT,
            "have 12 values, not 11");
    REFUSES(context, sumac_plan_sum_vector(plan, values, -1, mode, own->vector), ARGUMENT,
            "have 6 values, not -1");
    REFUSES(context, sumac_plan_sum_matrix(plan, NULL, VALUES, mode, matrix), ARGUMENT,
            "values is NULL");
    REFUSES(context, sumac_plan_sum_matrix(plan, values, VALUES, mode, NULL), ARGUMENT,
            "matrix is NULL");
    REFUSES(context, sumac_plan_sum_vector(plan, values, LOADS, mode, NULL), ARGUMENT,
            "vector is NULL");
    REFUSES(context, sumac_plan_sum_matrix(plan, values, VALUES, (sumac_sum_mode)2, matrix),
            ARGUMENT, "SUMAC_ADD, not 2");
    REFUSES(context, sumac_plan_sum_vector(plan, values, LOADS, mode, other->vector), ARGUMENT,
            "context");
    REFUSES(context, sumac_plan_assemble(plan, matrix, NULL), ARGUMENT, "computes nothing");
    REFUSES(context, sumac_plan_create_sum(own->connectivity, NULL, NULL), ARGUMENT,
            "plan is NULL");

    const struct {
        sumac_array *array;
        const char *cause;
    } wrong[] = {{NULL, "the array is NULL"},
                 {make_array(context, SUMAC_FLOAT32, VALUES, 1), "float, not double"},
                 {make_array(context, SUMAC_FLOAT64, VALUES - 1, 1), "11 elements, not 12"},
                 {make_array(context, SUMAC_FLOAT64, VALUES, 2), "has gaps"},
                 {make_array(other->context, SUMAC_FLOAT64, VALUES, 1), "another context"},
                 {make_write_only_array(context), "CL_MEM_WRITE_ONLY"}};
    for (size_t k = 0; k < sizeof wrong / sizeof *wrong; k++) {
        REFUSES(context, sumac_plan_sum_matrix_array(plan, wrong[k].array, mode, matrix), ARGUMENT,
                wrong[k].cause);
        sumac_array_destroy(wrong[k].array);
    }
    tap_ok(sumac_plan_create_sum(NULL, NULL, &made) == SUMAC_ERROR_ARGUMENT && !made &&
               sumac_plan_sum_matrix(NULL, values, VALUES, mode, matrix) == SUMAC_ERROR_ARGUMENT &&
               sumac_plan_sum_vector_array(NULL, own->array, mode, own->vector) ==
                   SUMAC_ERROR_ARGUMENT &&
               sumac_plan_matrix_value_count(NULL) == 0 && sumac_plan_vector_value_count(NULL) == 0,
           "null handles are refused");
    tap_ok(is_stiffness_times(own, matrix, 1), "no refusal changes the matrix");
}

int main(void)
{
    const model own = make_model();
    if (setenv("SUMAC_SHARE_MEMORY", "0", 1) != 0)
        abort();
    const model unshared = make_model();
    test_device_sums(&own);
    test_host_sums(&own, &unshared);
    test_estimate(&own);
    test_shared_array(&own);
    test_misuse(&own, &unshared);
    destroy_model(&own);
    destroy_model(&unshared);
    return tap_done();
}
