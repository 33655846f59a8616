#include "form/script.h"

#include <inttypes.h>
#include <stdio.h>

void smc_locate(smc_place place)
{
    const smc_script *const script = place.script;
    smc_error *const error = script->error;
    if (script->file)
        smc_error_prefix(error, "%s:%" PRIu32 ":%" PRIu32 ": ", script->file, place.line,
                         place.column);
    else
        smc_error_prefix(error, "column %" PRIu32 ": ", place.column);
    if (script->included_at.script)
        smc_error_set(error, "%s (included at %s:%" PRIu32 ")", smc_error_message(error),
                      script->included_at.script->file, script->included_at.line);
}

smc_line_name smc_name_line(smc_place place, smc_place here)
{
    smc_line_name name;
    const int is_far = place.script != here.script;
    (void)snprintf(name.text, sizeof name.text, "line %" PRIu32 "%s%s", place.line,
                   is_far ? " of " : "", is_far ? place.script->file : "");
    return name;
}
