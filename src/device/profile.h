/* A context's measurements at one moment, as tables. */
#ifndef SUMAC_DEVICE_PROFILE_H
#define SUMAC_DEVICE_PROFILE_H

#include "device/context.h"

enum { SMC_TABLES = SUMAC_TABLE_MEMORY + 1, SMC_COLUMNS = SUMAC_COLUMN_PRIVATE_BYTES + 1 };

typedef struct smc_row {
    const char *name; /* lasts as long as the context */
    double values[SMC_COLUMNS];
} smc_row;

typedef struct smc_table {
    smc_row *rows;
    size_t count;
} smc_table;

struct sumac_profile {
    sumac_context *context;
    smc_table tables[SMC_TABLES];
    bool has_device_times;
};

/* Timers that still run count up to `now`. */
sumac_status smc_profile_create(sumac_context *context, double now, sumac_profile **profile);

/* Appends every table that has something to say. */
void smc_profile_report(const sumac_profile *profile, smc_text *report);

#endif
