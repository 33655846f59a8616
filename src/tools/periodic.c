#include "tools/periodic.h"

#include <string.h>

/* As strsep() at a comma, but not one within brackets. Gives NULL once nothing is left. */
static const char *next_part(char **rest)
{
    char *const part = *rest, *at = part;
    if (!part)
        return NULL;
    for (long depth = 0; *at && (*at != ',' || depth > 0); at++)
        depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
    *rest = *at ? at + 1 : NULL;
    *at = '\0';
    return trim(part);
}

const char *split_periodic(assignment *parsed)
{
    char *rest = parsed->storage;
    if (strchr(rest, '@')) {
        char *jump = strsep(&rest, "@");
        const char *const name = trim(strsep(&jump, "="));
        parsed->name = *name ? name : NULL;
        parsed->expression = jump ? trim(jump) : NULL;
    }
    parsed->group = next_part(&rest);
    parsed->master = next_part(&rest);
    parsed->map = next_part(&rest);
    if (rest)
        return "has too many parts";
    if (parsed->expression && !parsed->name)
        return "has a jump and no field";
    if (!parsed->master && strcmp(parsed->group, "mesh") == 0)
        return parsed->expression ? "has a jump, which needs two groups" : NULL;
    return *parsed->group && parsed->master && *parsed->master ? NULL : "does not name two groups";
}

sumac_status apply_periodic(sumac_problem *problem, const assignment *given)
{
    if (!given->master)
        return sumac_problem_set_periodic_from_mesh(problem, given->name);
    return sumac_problem_set_periodic(problem, given->name, given->group, given->master, given->map,
                                      given->expression);
}
