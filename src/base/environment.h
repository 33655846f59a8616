/* Settings taken from the environment. */
#ifndef SUMAC_BASE_ENVIRONMENT_H
#define SUMAC_BASE_ENVIRONMENT_H

#include <stdlib.h>

/* NULL if the variable is unset or empty. */
static inline const char *smc_environment(const char *name)
{
    const char *const value = getenv(name);
    return value && *value ? value : NULL;
}

#endif
