/* Regions, and the tables of timers on a clock of the test's own. These need no device. */
#include "device/profile.h"
#include "support/tap.h"

#include <string.h>

static void run(smc_timers *timers, const char *name, double start, double stop)
{
    smc_timers_start(timers, name, start);
    smc_timers_stop(timers, stop);
}

static void test_tables(sumac_context *context)
{
    smc_timers *const timers = &context->timers;
    run(timers, "build", 0, 2);
    smc_timers_start(timers, "plan", 10);
    run(timers, "build", 10, 11);
    run(timers, "plan", 11, 12);
    run(timers, "build", 13, 16);
    run(timers, "caf\xc3\xa9\n", 16, 16);
    sumac_profile *profile = NULL;
    tap_require(smc_profile_create(context, 18, &profile), context);
    smc_timers_stop(timers, 99);

    static const char expected[] =
        "timer                                    calls       seconds         share\n"
        "build                                        1      2.000000         20.0%\n"
        "plan                                         1      8.000000         80.0%\n"
        "  build                                      2      4.000000         50.0%\n"
        "  plan                                       1      1.000000         12.5%\n"
        "  caf\xc3\xa9?                                      1      0.000000          0.0%\n"
        "  (remainder)                                       3.000000         37.5%\n"
        "\n"
        "by name                                  calls       seconds     remainder         share\n"
        "build                                        3      6.000000      6.000000         60.0%\n"
        "plan                                         2      8.000000      4.000000         40.0%\n"
        "caf\xc3\xa9?                                        1      0.000000      0.000000         "
        " 0.0%\n";
    smc_text report = {0};
    smc_profile_report(profile, &report);
    if (!tap_ok(strcmp(smc_text_string(&report), expected) == 0,
                "the report has counts, shares, remainders and a summary, of running timers too"))
        tap_note("%s", smc_text_string(&report));
    smc_text_release(&report);

    const sumac_table table = SUMAC_TABLE_TIMERS;
    tap_ok(sumac_profile_row_count(profile, table) == 5 &&
               sumac_profile_find(profile, table, "plan") == 1 &&
               strcmp(sumac_profile_name(profile, table, 2), "build") == 0 &&
               sumac_profile_value(profile, table, 2, SUMAC_COLUMN_DEPTH) == 1 &&
               sumac_profile_value(profile, table, 1, SUMAC_COLUMN_REMAINDER) == 3,
           "a program can read the same");
    tap_ok(sumac_profile_row_count(profile, (sumac_table)-1) == 0 &&
               sumac_profile_row_count(NULL, table) == 0 &&
               sumac_profile_find(profile, table, "absent") == -1 &&
               sumac_profile_find(profile, table, NULL) == -1 &&
               !sumac_profile_name(profile, table, 5) && !sumac_profile_name(profile, table, -1) &&
               sumac_profile_value(profile, table, 0, (sumac_column)SMC_COLUMNS) == -1,
           "what is out of range has no value");
    sumac_profile_destroy(profile);
}

static void refused(sumac_status status, const sumac_context *context, const char *part)
{
    tap_fails(status, SUMAC_ERROR_ARGUMENT, sumac_context_message(context), part, "refused: %s",
              part);
}

static void test_regions(sumac_context *context)
{
    refused(sumac_context_end_region(context, "step"), context, "no region has begun");
    refused(sumac_context_begin_region(context, NULL), context, "name is NULL");
    refused(sumac_context_begin_region(context, ""), context, "the name is empty");
    char name[] = "step";
    tap_require(sumac_context_begin_region(context, name), context);
    name[0] = 'X';
    tap_require(sumac_context_begin_region(context, "solve"), context);
    refused(sumac_context_end_region(context, "step"), context, "the innermost region is 'solve'");
    tap_ok(sumac_context_end_region(context, "solve") == SUMAC_OK &&
               sumac_context_end_region(context, "step") == SUMAC_OK,
           "regions keep their own names, and end from the inside");

    int depth = 0;
    while (depth < 1000 && sumac_context_begin_region(context, "again") == SUMAC_OK)
        depth++;
    tap_ok(depth == 64, "regions that never end are noticed");
    refused(sumac_context_set_profiling(context, (sumac_profiling)3), context, "not a level");
    refused(sumac_profile_create(context, NULL), context, "profile is NULL");
    sumac_profile *profile = NULL;
    tap_ok(sumac_context_begin_region(NULL, "a") == SUMAC_ERROR_ARGUMENT &&
               sumac_context_end_region(NULL, "a") == SUMAC_ERROR_ARGUMENT &&
               sumac_context_set_profiling(NULL, SUMAC_PROFILING_OFF) == SUMAC_ERROR_ARGUMENT &&
               sumac_profile_create(NULL, &profile) == SUMAC_ERROR_ARGUMENT &&
               sumac_output_add_trace(NULL, "a") == SUMAC_ERROR_ARGUMENT &&
               sumac_context_counter(NULL, SUMAC_COUNTER_BUILDS) == -1 &&
               sumac_context_counter(context, (sumac_counter)99) == -1,
           "a null context and an unknown counter are refused");
}

int main(void)
{
    sumac_context *context = NULL;
    tap_require(sumac_context_create(&context), NULL);
    test_tables(context);
    test_regions(context);
    sumac_context_destroy(context);
    return tap_done();
}
