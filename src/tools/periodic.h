/* The argument of --periodic: [FIELD[=JUMP]@]SLAVE,MASTER[,MAP], or [FIELD@]mesh. */
#ifndef SUMAC_TOOLS_PERIODIC_H
#define SUMAC_TOOLS_PERIODIC_H

#include "tools/assignment.h"

/* Cuts the storage into parts, of which those left out are NULL. Returns what is wrong, or NULL. */
const char *split_periodic(assignment *parsed);
sumac_status apply_periodic(sumac_problem *problem, const assignment *given);

#endif
