/* sumac tune: the report, for programs and for people. */
#include "tools/json.h"
#include "tools/tune.h"

#include <inttypes.h>
#include <stdio.h>

void print_tuning_heading(const sumac_context *context)
{
    printf("device  %s\n\n%-18s %9s %11s %9s %6s %6s  %s\n", sumac_context_device_name(context),
           "case", "cells", "default ms", "tuned ms", "ratio", "tried", "choices");
}

void print_tuning_row(const tuned_case *result)
{
    printf("%-18s %9" PRId64 " %11.3f %9.3f %6.2f %6zu  %s%s\n", result->name, result->cells,
           1e3 * result->default_seconds, 1e3 * result->tuned_seconds,
           result->default_seconds / result->tuned_seconds, result->search.count - 1,
           *result->choices ? result->choices : "the defaults",
           result->search.was_cut_short ? " (time ran out)" : "");
}

void print_tuning_end(const sumac_context *context)
{
    const char *const file = sumac_context_tuning_file(context);
    printf("\n%s%s\n", file ? "saved in " : "not saved, since the tuning is 'none'",
           file ? file : "");
}

static void print_attempts(json_writer *json, const search *done)
{
    json_begin_array(json, "tried");
    for (size_t a = 1; a < done->count; a++) {
        char choices[CHOICES_BYTES];
        write_choices(&done->attempts[a].which, choices);
        json_begin_object(json, NULL);
        json_string(json, "choices", choices);
        json_real(json, "over_default", done->attempts[a].ratio);
        json_end_object(json);
    }
    json_end_array(json);
}

static void print_case(json_writer *json, const tuned_case *result)
{
    json_begin_object(json, NULL);
    json_string(json, "case", result->name);
    json_integer(json, "cells", result->cells);
    json_checksum(json, "checksum", result->checksum);
    json_begin_object(json, "seconds");
    json_real(json, "default", result->default_seconds);
    json_real(json, "tuned", result->tuned_seconds);
    json_end_object(json);
    json_real(json, "default_over_tuned", result->default_seconds / result->tuned_seconds);
    json_string(json, "tuning", result->choices);
    json_boolean(json, "complete", !result->search.was_cut_short);
    print_attempts(json, &result->search);
    json_end_object(json);
}

void print_tuning_json(const sumac_context *context, const tuned_case *results, size_t count)
{
    const char *const file = sumac_context_tuning_file(context);
    json_writer json = {0};
    json_begin_object(&json, NULL);
    json_string(&json, "device", sumac_context_device_name(context));
    json_string(&json, "tuning_file", file ? file : "");
    json_begin_array(&json, "cases");
    for (size_t c = 0; c < count; c++)
        print_case(&json, &results[c]);
    json_end_array(&json);
    json_end_object(&json);
}
