/* sumac devices */
#include "tools/command.h"
#include "tools/json.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

enum { OPTION_JSON };

static const option_spec options[] = {
    [OPTION_JSON] = {.name = "json", .help = "print one JSON object"},
};

static bool has_tuning_file(const sumac_device_list *list, int32_t d)
{
    return access(sumac_device_list_text(list, d, SUMAC_DEVICE_TUNING_FILE), F_OK) == 0;
}

/* Opens only a device that has a file, and says what is wrong with that. */
static bool is_tuned(const sumac_device_list *list, int32_t d)
{
    if (!has_tuning_file(list, d))
        return false;
    char index[sizeof "-2147483648"];
    (void)snprintf(index, sizeof index, "%" PRId32, d);
    sumac_context *context = NULL;
    sumac_status status = sumac_context_create(&context);
    if (status == SUMAC_OK)
        status = sumac_context_open_device(context, index);
    if (status == SUMAC_OK)
        status = sumac_context_load_tuning(context, NULL);
    (void)outcome(context, status);
    sumac_context_destroy(context);
    return status == SUMAC_OK;
}

static void print_json(const sumac_device_list *list)
{
    static const char *const text_keys[] = {
        [SUMAC_DEVICE_NAME] = "name",
        [SUMAC_DEVICE_TYPE] = "type",
        [SUMAC_DEVICE_PLATFORM] = "platform",
        [SUMAC_DEVICE_DRIVER] = "driver",
        [SUMAC_DEVICE_OPENCL_VERSION] = "opencl_version",
        [SUMAC_DEVICE_SHAPE] = "shape",
        [SUMAC_DEVICE_TUNING_FILE] = "tuning_file",
    };
    static const char *const count_keys[] = {
        [SUMAC_DEVICE_COMPUTE_UNITS] = "compute_units",
        [SUMAC_DEVICE_MEMORY_BYTES] = "memory_bytes",
        [SUMAC_DEVICE_BUFFER_BYTES] = "buffer_bytes",
        [SUMAC_DEVICE_LOCAL_BYTES] = "local_bytes",
        [SUMAC_DEVICE_DOUBLE_LANES] = "double_lanes",
        [SUMAC_DEVICE_SINGLE_LANES] = "single_lanes",
        [SUMAC_DEVICE_UNIT_CACHE_BYTES] = "unit_cache_bytes",
    };
    json_writer json = {0};
    json_begin_object(&json, NULL);
    json_begin_array(&json, "devices");
    for (int32_t d = 0; d < sumac_device_list_count(list); d++) {
        json_begin_object(&json, NULL);
        json_integer(&json, "index", d);
        for (size_t k = 0; k < LENGTH(text_keys); k++)
            json_string(&json, text_keys[k], sumac_device_list_text(list, d, (sumac_device_text)k));
        for (size_t k = 0; k < LENGTH(count_keys); k++)
            if (count_keys[k])
                json_integer(&json, count_keys[k],
                             sumac_device_list_number(list, d, (sumac_device_number)k));
        json_boolean(&json, "doubles",
                     sumac_device_list_number(list, d, SUMAC_DEVICE_HAS_DOUBLES) > 0);
        json_boolean(&json, "tuned", is_tuned(list, d));
        json_boolean(&json, "default",
                     sumac_device_list_number(list, d, SUMAC_DEVICE_IS_DEFAULT) > 0);
        json_end_object(&json);
    }
    json_end_array(&json);
    json_end_object(&json);
}

static void print_tuning(const sumac_device_list *list, int32_t d)
{
    const char *const file = sumac_device_list_text(list, d, SUMAC_DEVICE_TUNING_FILE);
    if (is_tuned(list, d))
        printf("   tuning     %s\n", file);
    else if (has_tuning_file(list, d))
        printf("   tuning     none; %s is passed over\n", file);
    else if (*file)
        printf("   tuning     none; sumac tune would make %s\n", file);
    else
        printf("   tuning     none\n");
}

static void print_device(const sumac_device_list *list, int32_t d)
{
    printf("%d: %s%s\n", d, sumac_device_list_text(list, d, SUMAC_DEVICE_NAME),
           sumac_device_list_number(list, d, SUMAC_DEVICE_IS_DEFAULT) > 0 ? " (default)" : "");
    printf("   type       %s, %" PRId64 " compute units\n",
           sumac_device_list_text(list, d, SUMAC_DEVICE_TYPE),
           sumac_device_list_number(list, d, SUMAC_DEVICE_COMPUTE_UNITS));
    printf("   precision  %s\n", sumac_device_list_number(list, d, SUMAC_DEVICE_HAS_DOUBLES) > 0
                                     ? "double and single"
                                     : "single only (use --precision single)");
    printf("   work       %s shape; vectors of %" PRId64 " doubles or %" PRId64 " floats; %" PRId64
           " KiB of cache a unit\n",
           sumac_device_list_text(list, d, SUMAC_DEVICE_SHAPE),
           sumac_device_list_number(list, d, SUMAC_DEVICE_DOUBLE_LANES),
           sumac_device_list_number(list, d, SUMAC_DEVICE_SINGLE_LANES),
           sumac_device_list_number(list, d, SUMAC_DEVICE_UNIT_CACHE_BYTES) >> 10);
    printf("   memory     %" PRId64 " MiB, %" PRId64 " MiB in one buffer, %" PRId64 " KiB local\n",
           sumac_device_list_number(list, d, SUMAC_DEVICE_MEMORY_BYTES) >> 20,
           sumac_device_list_number(list, d, SUMAC_DEVICE_BUFFER_BYTES) >> 20,
           sumac_device_list_number(list, d, SUMAC_DEVICE_LOCAL_BYTES) >> 10);
    printf("   platform   %s, driver %s\n", sumac_device_list_text(list, d, SUMAC_DEVICE_PLATFORM),
           sumac_device_list_text(list, d, SUMAC_DEVICE_DRIVER));
    printf("   version    %s\n", sumac_device_list_text(list, d, SUMAC_DEVICE_OPENCL_VERSION));
    print_tuning(list, d);
}

static exit_status run(sumac_context *context, const invocation *call)
{
    sumac_device_list *list = NULL;
    CHECK(outcome(context, sumac_device_list_create(context, &list)));
    if (option_value(call, OPTION_JSON))
        print_json(list);
    else
        for (int32_t d = 0; d < sumac_device_list_count(list); d++)
            print_device(list, d);
    sumac_device_list_destroy(list);
    return SUCCEEDED;
}

const command devices_command = {
    .name = "devices",
    .summary = "List the OpenCL devices",
    .example = "--json",
    .options = options,
    .option_count = LENGTH(options),
    .run = run,
};
