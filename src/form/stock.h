/* The forms that are built into the library. */
#ifndef SUMAC_FORM_STOCK_H
#define SUMAC_FORM_STOCK_H

#include "base/error.h"

#include <stddef.h>

/* NULL if no stock form, and no part that they share, has the name. */
const char *smc_stock_text(const char *name);

/* Reads the file of a form; if there is none, the message lists the stock forms. A NUL follows the
 * `*size` bytes; release them with free(). */
sumac_status smc_read_form_file(const char *path, char **text, size_t *size, smc_error *error);

#endif
