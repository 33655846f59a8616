/* The options that say which cases `bench` and `tune` run. */
#ifndef SUMAC_TOOLS_CASE_LIST_H
#define SUMAC_TOOLS_CASE_LIST_H

#include "tools/bench_cases.h"
#include "tools/request.h"

/* Such a command numbers its own options from CASE_OPTIONS. */
enum { OPTION_CASE = SHARED_OPTIONS, OPTION_MESHES, OPTION_TYPE, CASE_OPTIONS };

/* clang-format off */
#define CASE_OPTION_SPECS \
    [OPTION_CASE] = {"case", "NAME,...", "standard cases; 'table' is the six main ones", 0}, \
    [OPTION_MESHES] = {"meshes", "FOLDER", "run those on the benchmark meshes, not on boxes", 0}, \
    [OPTION_TYPE] = {"type", "TYPE", "the cells of the box for --form (default: tet4)", 0}
/* clang-format on */

typedef struct chosen_case {
    standard_case data; /* the user's own case has no data, but for its name, form and box */
    char *mesh;         /* NULL for a box */
} chosen_case;

/* Starts zeroed. Release it even after a failure. */
typedef struct case_list {
    chosen_case *items;
    size_t count;
} case_list;

/* --form on each operand, or else the standard cases; the `usual` ones on boxes if none is named.
 */
exit_status parse_cases(const invocation *call, const char *usual, case_list *list);
void release_cases(case_list *list);

#endif
