/* Whole files in memory, and the messages for files that fail. */
#ifndef SUMAC_BASE_FILE_H
#define SUMAC_BASE_FILE_H

#include "base/error.h"

#include <stddef.h>

/* Reads a file or a pipe to its end. A NUL follows the `*size` bytes; release them with free(). */
sumac_status smc_file_read(const char *path, char **bytes, size_t *size, smc_error *error);

/* Records "PATH: cannot ACTION: cause" for the errno value `cause`. */
void smc_file_report(smc_error *error, const char *path, const char *action, int cause);

#define SMC_FILE_FAIL(error, path, action, cause)                                                  \
    (smc_file_report((error), (path), (action), (cause)), SUMAC_ERROR_FILE)

#endif
