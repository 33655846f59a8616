#include "base/number.h"

bool smc_locale_enter(smc_locale_scope *scope)
{
    scope->neutral = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!scope->neutral)
        return false;
    scope->previous = uselocale(scope->neutral);
    return true;
}

void smc_locale_leave(const smc_locale_scope *scope)
{
    uselocale(scope->previous);
    freelocale(scope->neutral);
}
