/* Numbers as text, whatever the host program's locale. */
#ifndef SUMAC_BASE_NUMBER_H
#define SUMAC_BASE_NUMBER_H

#include <locale.h>
#include <stdbool.h>

/* Between enter and leave, strtod() and printf() on this thread alone follow the C locale. */
typedef struct smc_locale_scope {
    locale_t neutral, previous;
} smc_locale_scope;

/* False when out of memory; do not leave then. */
bool smc_locale_enter(smc_locale_scope *scope);
void smc_locale_leave(const smc_locale_scope *scope);

#endif
