/* A context's lifetime, its timers, and calls that are wrong. */
#include "device/context.h"
#include "support/tap.h"

#include <string.h>

static void test_null_arguments(sumac_context *context)
{
    const char *report = "";
    sumac_device_list *list = NULL;
    tap_ok(sumac_context_create(NULL) == SUMAC_ERROR_ARGUMENT &&
               sumac_context_open_device(NULL, NULL) == SUMAC_ERROR_ARGUMENT &&
               sumac_context_set_memory_limit(NULL, 1) == SUMAC_ERROR_ARGUMENT &&
               sumac_device_list_create(NULL, &list) == SUMAC_ERROR_ARGUMENT &&
               sumac_context_timer_report(NULL, &report) == SUMAC_ERROR_ARGUMENT && !report,
           "a null context is refused");
    tap_ok(*sumac_context_message(NULL) && !sumac_context_device_name(NULL) &&
               sumac_context_peak_bytes(NULL) == 0 && sumac_context_seconds(NULL, "plan") == 0 &&
               sumac_context_seconds(context, NULL) == 0 && sumac_device_list_count(NULL) == 0,
           "queries accept NULL");
    sumac_status status = sumac_context_timer_report(context, NULL);
    tap_fails(status, SUMAC_ERROR_ARGUMENT, sumac_context_message(context), "report is NULL",
              "a null report is refused");
    status = sumac_device_list_create(context, NULL);
    tap_fails(status, SUMAC_ERROR_ARGUMENT, sumac_context_message(context), "list is NULL",
              "a null list is refused");
    status = sumac_context_set_memory_limit(context, -1);
    tap_fails(status, SUMAC_ERROR_ARGUMENT, sumac_context_message(context), "negative",
              "a negative limit is refused");
}

static void test_binding(sumac_context *context)
{
    tap_ok(!sumac_context_device_name(context), "a new context has no device");
    smc_context_start_timer(context, "set-up");
    tap_require(sumac_context_open_device(context, NULL), context);
    smc_context_stop_timer(context);
    const sumac_status status = sumac_context_open_device(context, "0");
    tap_fails(status, SUMAC_ERROR_ARGUMENT, sumac_context_message(context),
              sumac_context_device_name(context), "a context is bound once");

    const double opening = sumac_context_seconds(context, "open device");
    tap_ok(opening > 0 && opening <= sumac_context_seconds(context, "set-up"),
           "the library's timers nest in the caller's");
    const char *report = NULL;
    tap_require(sumac_context_timer_report(context, &report), context);
    tap_ok(strstr(report, "\nset-up ") && strstr(report, "\n  open device "),
           "the report shows the nesting");
}

int main(void)
{
    tap_ok(strcmp(sumac_version(), PACKAGE_VERSION) == 0, "the version is the package's");
    sumac_context *context = NULL;
    tap_require(sumac_context_create(&context), NULL);
    test_null_arguments(context);
    test_binding(context);

    sumac_context *const retained = smc_context_retain(context);
    sumac_context_destroy(context);
    tap_ok(sumac_context_device_name(retained), "an object keeps its context alive");
    sumac_context_destroy(retained);
    return tap_done();
}
