/* Which tuning file serves a device. */
#ifndef SUMAC_DEVICE_TUNING_PATH_H
#define SUMAC_DEVICE_TUNING_PATH_H

#include "base/error.h"

#include <stdbool.h>

/* What tells one device's tuning from another's. */
enum { SMC_OWNER_DEVICE, SMC_OWNER_PLATFORM, SMC_OWNER_DRIVER, SMC_OWNER_PARTS };
typedef struct smc_tuning_owner {
    const char *parts[SMC_OWNER_PARTS];
} smc_tuning_owner;

/* `given` is as for sumac_context_load_tuning(). Free the path, which is NULL for no tuning. It
 * `is_named` unless it is the device's own. */
sumac_status smc_tuning_path(smc_tuning_owner owner, const char *given, char **path, bool *is_named,
                             smc_error *error);

#endif
