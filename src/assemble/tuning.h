/* A context's tuning. */
#ifndef SUMAC_ASSEMBLE_TUNING_H
#define SUMAC_ASSEMBLE_TUNING_H

#include "assemble/tuning_file.h"

typedef struct smc_tuning {
    char *path; /* NULL for none */
    smc_tuning_file file;
} smc_tuning;

/* Opens the device and, unless the caller has chosen, loads the usual file or passes it over. */
sumac_status smc_tuning_require(sumac_context *context, smc_tuning **tuning);

#endif
