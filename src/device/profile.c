#include "device/profile.h"

#include "base/memory.h"
#include "device/recorder.h"

#include <string.h>

enum { DEVICE_ROWS = 3 };

static double *add_row(smc_table *table, const char *name)
{
    smc_row *const row = &table->rows[table->count++];
    row->name = name;
    return row->values;
}

static smc_row *find_row(const smc_table *table, const char *name)
{
    for (size_t r = 0; r < table->count; r++)
        if (strcmp(table->rows[r].name, name) == 0)
            return &table->rows[r];
    return NULL;
}

static double share(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

static void share_out(const smc_table *table, sumac_column column)
{
    double whole = 0;
    for (size_t r = 0; r < table->count; r++)
        whole += table->rows[r].values[column];
    for (size_t r = 0; r < table->count; r++)
        table->rows[r].values[SUMAC_COLUMN_SHARE] = share(table->rows[r].values[column], whole);
}

/* Memory has no shares, and so goes by its peaks; untimed kernels go by their launches. */
static int compare_rows(const void *one, const void *other)
{
    static const sumac_column keys[] = {SUMAC_COLUMN_SHARE, SUMAC_COLUMN_PEAK_BYTES,
                                        SUMAC_COLUMN_COUNT};
    const smc_row *const a = one, *const b = other;
    for (size_t k = 0; k < SMC_LENGTH(keys); k++)
        if (a->values[keys[k]] != b->values[keys[k]])
            return a->values[keys[k]] > b->values[keys[k]] ? -1 : 1;
    return strcmp(a->name, b->name);
}

static void sort_largest_first(const smc_table *table)
{
    qsort(table->rows, table->count, sizeof *table->rows, compare_rows);
}

static double seconds_until(const smc_timer *timer, double now)
{
    return timer->seconds + (timer->is_running ? now - timer->started_at : 0);
}

static bool lies_within_namesake(const smc_timer *timer)
{
    for (const smc_timer *above = timer->parent; above; above = above->parent)
        if (strcmp(above->name, timer->name) == 0)
            return true;
    return false;
}

static void add_to_summary(smc_table *summary, const smc_timer *timer, const double *values)
{
    smc_row *const row = find_row(summary, timer->name);
    double *const sums = row ? row->values : add_row(summary, timer->name);
    sums[SUMAC_COLUMN_COUNT] += values[SUMAC_COLUMN_COUNT];
    sums[SUMAC_COLUMN_REMAINDER] += values[SUMAC_COLUMN_REMAINDER];
    if (!lies_within_namesake(timer)) {
        sums[SUMAC_COLUMN_SECONDS] += values[SUMAC_COLUMN_SECONDS];
        sums[SUMAC_COLUMN_DEVICE_SECONDS] += values[SUMAC_COLUMN_DEVICE_SECONDS];
    }
}

static double family_seconds(const smc_timer *first, double now)
{
    double seconds = 0;
    for (const smc_timer *timer = first; timer; timer = timer->next)
        seconds += seconds_until(timer, now);
    return seconds;
}

static void list_timers(smc_table *tree, smc_table *summary, const smc_timer *first, double now)
{
    const double whole = family_seconds(first, now);
    for (const smc_timer *timer = first; timer; timer = smc_timer_after(timer)) {
        const double seconds = seconds_until(timer, now);
        const double remainder = seconds - family_seconds(timer->first_child, now);
        double *const values = add_row(tree, timer->name);
        values[SUMAC_COLUMN_COUNT] = (double)timer->calls;
        values[SUMAC_COLUMN_SECONDS] = seconds;
        values[SUMAC_COLUMN_REMAINDER] = SMC_MAX(remainder, 0);
        values[SUMAC_COLUMN_DEVICE_SECONDS] = timer->device_seconds;
        values[SUMAC_COLUMN_SHARE] =
            share(seconds, timer->parent ? seconds_until(timer->parent, now) : whole);
        values[SUMAC_COLUMN_DEPTH] = timer->depth;
        add_to_summary(summary, timer, values);
    }
    share_out(summary, SUMAC_COLUMN_REMAINDER);
    sort_largest_first(summary);
}

static void list_tallies(smc_table *table, const smc_tallies *tallies)
{
    for (size_t e = 0; e < tallies->count; e++) {
        const smc_tally *const entry = tallies->entries[e];
        if (entry->count == 0)
            continue;
        double *const values = add_row(table, entry->name);
        values[SUMAC_COLUMN_COUNT] = (double)entry->count;
        values[SUMAC_COLUMN_DEVICE_SECONDS] = entry->seconds;
        values[SUMAC_COLUMN_BYTES] = (double)entry->bytes;
        values[SUMAC_COLUMN_PEAK_BYTES] = (double)entry->peak_bytes;
        values[SUMAC_COLUMN_GROUP_SIZE] = (double)entry->group_size;
        values[SUMAC_COLUMN_LOCAL_BYTES] = (double)entry->local_bytes;
        values[SUMAC_COLUMN_PRIVATE_BYTES] = (double)entry->private_bytes;
    }
    share_out(table, SUMAC_COLUMN_DEVICE_SECONDS);
    sort_largest_first(table);
}

static void list_transfers(smc_table *table, const smc_transfer_total *totals)
{
    for (smc_transfer t = 0; t < SMC_TRANSFERS; t++) {
        double *const values = add_row(table, smc_transfer_name(t));
        values[SUMAC_COLUMN_COUNT] = (double)totals[t].count;
        values[SUMAC_COLUMN_DEVICE_SECONDS] = totals[t].seconds;
        values[SUMAC_COLUMN_BYTES] = (double)totals[t].bytes;
    }
    share_out(table, SUMAC_COLUMN_DEVICE_SECONDS);
}

static void list_device(smc_table *table, const smc_recorder *recorder)
{
    double *const busy = add_row(table, "busy");
    busy[SUMAC_COLUMN_COUNT] = (double)recorder->timed_commands;
    busy[SUMAC_COLUMN_DEVICE_SECONDS] = recorder->busy_seconds;
    add_row(table, "idle")[SUMAC_COLUMN_DEVICE_SECONDS] = recorder->idle_seconds;
    if (recorder->untimed_commands > 0)
        add_row(table, "untimed")[SUMAC_COLUMN_COUNT] = (double)recorder->untimed_commands;
    share_out(table, SUMAC_COLUMN_DEVICE_SECONDS);
}

static sumac_status fill(sumac_profile *profile, double now)
{
    sumac_context *const context = profile->context;
    smc_table *const tables = profile->tables;
    size_t timers = 0;
    for (const smc_timer *timer = context->timers.first; timer; timer = smc_timer_after(timer))
        timers++;
    const size_t room[SMC_TABLES] = {
        [SUMAC_TABLE_TIMERS] = timers,
        [SUMAC_TABLE_SUMMARY] = timers,
        [SUMAC_TABLE_KERNELS] = context->kernels.count,
        [SUMAC_TABLE_TRANSFERS] = SMC_TRANSFERS,
        [SUMAC_TABLE_DEVICE] = DEVICE_ROWS,
        [SUMAC_TABLE_MEMORY] = context->labels.count,
    };
    for (size_t t = 0; t < SMC_TABLES; t++)
        SMC_CHECK(SMC_NEW(&context->error, tables[t].rows, room[t]));
    list_timers(&tables[SUMAC_TABLE_TIMERS], &tables[SUMAC_TABLE_SUMMARY], context->timers.first,
                now);
    list_tallies(&tables[SUMAC_TABLE_KERNELS], &context->kernels);
    list_transfers(&tables[SUMAC_TABLE_TRANSFERS], context->transfers);
    list_tallies(&tables[SUMAC_TABLE_MEMORY], &context->labels);
    profile->has_device_times = context->recorder != NULL;
    if (context->recorder)
        list_device(&tables[SUMAC_TABLE_DEVICE], context->recorder);
    return SUMAC_OK;
}

sumac_status smc_profile_create(sumac_context *context, double now, sumac_profile **profile)
{
    SMC_CHECK(SMC_NEW(&context->error, *profile, 1));
    (*profile)->context = smc_context_retain(context);
    const sumac_status status = fill(*profile, now);
    if (status != SUMAC_OK) {
        sumac_profile_destroy(*profile);
        *profile = NULL;
    }
    return status;
}

sumac_status sumac_profile_create(sumac_context *context, sumac_profile **profile)
{
    if (profile)
        *profile = NULL;
    if (!context)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK_GIVEN(&context->error, profile);
    SMC_CHECK(smc_recorder_catch_up(context));
    return smc_profile_create(context, smc_clock_seconds(), profile);
}

void sumac_profile_destroy(sumac_profile *profile)
{
    if (!profile)
        return;
    for (size_t t = 0; t < SMC_TABLES; t++)
        free(profile->tables[t].rows);
    sumac_context_destroy(profile->context);
    free(profile);
}

int32_t sumac_profile_row_count(const sumac_profile *profile, sumac_table table)
{
    return profile && (unsigned)table < SMC_TABLES ? (int32_t)profile->tables[table].count : 0;
}

static const smc_row *row_at(const sumac_profile *profile, sumac_table table, int32_t row)
{
    return row >= 0 && row < sumac_profile_row_count(profile, table)
               ? &profile->tables[table].rows[row]
               : NULL;
}

int32_t sumac_profile_find(const sumac_profile *profile, sumac_table table, const char *name)
{
    const smc_row *const first = row_at(profile, table, 0);
    const smc_row *const found = first && name ? find_row(&profile->tables[table], name) : NULL;
    return found ? (int32_t)(found - first) : -1;
}

const char *sumac_profile_name(const sumac_profile *profile, sumac_table table, int32_t row)
{
    const smc_row *const found = row_at(profile, table, row);
    return found ? found->name : NULL;
}

double sumac_profile_value(const sumac_profile *profile, sumac_table table, int32_t row,
                           sumac_column column)
{
    const smc_row *const found = row_at(profile, table, row);
    return found && (unsigned)column < SMC_COLUMNS ? found->values[column] : -1;
}
