#include "form/script.h"

#include <inttypes.h>

void smc_script_locate(const smc_script *script, smc_place place)
{
    if (script->file)
        smc_error_prefix(script->error, "%s:%" PRIu32 ":%" PRIu32 ": ", script->file, place.line,
                         place.column);
    else
        smc_error_prefix(script->error, "column %" PRIu32 ": ", place.column);
}
