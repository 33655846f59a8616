/* A context on a part of a device. */
#include "device/device.h"
#include "support/tap.h"

enum { ROUNDS = 200 };

static sumac_status open_with(int32_t units, sumac_context **context)
{
    tap_require(sumac_context_create(context), NULL);
    tap_require(sumac_context_set_compute_units(*context, units), *context);
    return sumac_context_open_device(*context, NULL);
}

static cl_uint units_by_driver(const sumac_context *context)
{
    cl_uint units = 0;
    (void)clGetDeviceInfo(context->device->id, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units,
                          NULL);
    return units;
}

/* A driver's threads may still be tidying up when the context goes. */
static bool works_and_closes(void)
{
    sumac_context *context = NULL;
    sumac_array *array = NULL;
    double value = 0;
    tap_require(open_with(1, &context), context);
    tap_require(sumac_array_create(context, "a", SUMAC_FLOAT64, 1, (const int64_t[]){1},
                                   SUMAC_ROW_MAJOR, &array),
                context);
    tap_require(sumac_array_fill(array, &(double){3}), context);
    tap_require(sumac_array_read(array, &value, 1), context);
    tap_require(sumac_array_fill(array, &(double){4}), context);
    sumac_array_destroy(array);
    sumac_context_destroy(context);
    return value == 3;
}

static void test_part(const smc_device_traits *whole)
{
    sumac_context *context = NULL;
    const sumac_status status = open_with(1, &context);
    if (status == SUMAC_ERROR_UNSUPPORTED && whole->is_gpu) {
        tap_skip("the device cannot be divided", "one compute unit");
    } else {
        tap_require(status, context);
        tap_ok(units_by_driver(context) == 1 && context->device->traits.compute_units == 1 &&
                   context->device->traits.unit_cache_bytes == whole->unit_cache_bytes,
               "the driver and the schedules both see one compute unit");
        bool is_right = true;
        for (int round = 0; round < ROUNDS; round++)
            is_right &= works_and_closes();
        tap_ok(is_right, "such contexts can come and go");
    }
    sumac_context_destroy(context);
}

int main(void)
{
    sumac_context *context = NULL;
    tap_require(open_with(0, &context), context);
    const smc_device_traits whole = context->device->traits;
    tap_ok(whole.compute_units == units_by_driver(context), "0 means all");
    sumac_status status = sumac_context_set_compute_units(context, 1);
    tap_fails(status, SUMAC_ERROR_ARGUMENT, sumac_context_message(context), "already bound",
              "it is too late once the device is open");
    sumac_context_destroy(context);

    status = open_with((int32_t)whole.compute_units + 1, &context);
    tap_fails(status, SUMAC_ERROR_ARGUMENT, sumac_context_message(context), "compute units, not",
              "more than there are is refused");
    sumac_context_destroy(context);
    test_part(&whole);
    return tap_done();
}
