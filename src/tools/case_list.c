#include "tools/case_list.h"

#include "tools/list.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { DEFAULT_CELLS = 50000 };

/* The mesh is `file`, within `folder` if there is one. A pipe could not serve a second run. */
static exit_status add_case(case_list *list, const standard_case *data, const char *folder,
                            const char *file)
{
    chosen_case *const cases = realloc(list->items, (list->count + 1) * sizeof *cases);
    if (!cases)
        return fail("out of memory");
    list->items = cases;
    chosen_case *const added = &cases[list->count++];
    *added = (chosen_case){.data = *data};
    if (!file)
        return SUCCEEDED;
    const size_t bytes = (folder ? strlen(folder) + 1 : 0) + strlen(file) + 1;
    added->mesh = malloc(bytes);
    if (!added->mesh)
        return fail("out of memory");
    (void)snprintf(added->mesh, bytes, "%s%s%s", folder ? folder : "", folder ? "/" : "", file);
    struct stat facts;
    if (stat(added->mesh, &facts) != 0)
        return fail("%s: cannot read: %s", added->mesh, strerror(errno));
    if (!S_ISREG(facts.st_mode))
        return fail("%s: is not a plain file, which each run could read anew", added->mesh);
    return SUCCEEDED;
}

static exit_status add_own_cases(const invocation *call, const char *form, case_list *list)
{
    standard_case data = {form, form, .cells = DEFAULT_CELLS, .type = SUMAC_CELL_TET4, .order = -1};
    if (option_value(call, OPTION_CASE) || option_value(call, OPTION_MESHES))
        return misuse(call, "--case and --meshes are for the standard cases, not for --form");
    if (call->operand && option_value(call, OPTION_TYPE))
        return misuse(call, "--type is for a box, not for a MESH");
    CHECK(option_cell_type(call, OPTION_TYPE, &data.type));
    for (size_t m = 0; m < call->operand_count; m++) {
        data.name = call->operands[m];
        CHECK(add_case(list, &data, NULL, data.name));
    }
    return call->operand ? SUCCEEDED : add_case(list, &data, NULL, NULL);
}

static exit_status refuse_case(const invocation *call, const char *name)
{
    char names[256] = "table";
    for (size_t c = 0; c < STANDARD_CASES; c++) {
        const size_t length = strlen(names);
        (void)snprintf(names + length, sizeof names - length, ", %s", standard_cases[c].name);
    }
    return misuse(call, "unknown case '%s'; the cases are %s", name, names);
}

static exit_status add_standard_cases(const invocation *call, const char *usual, case_list *list)
{
    const char *const folder = option_value(call, OPTION_MESHES);
    if (call->operand || option_value(call, OPTION_TYPE))
        return misuse(call, "%s needs --form, such as --form poisson",
                      call->operand ? "a MESH" : "--type");
    word_list names = {0};
    exit_status status = option_words(call, OPTION_CASE, folder ? "table" : usual, &names);
    for (size_t n = 0; status == SUCCEEDED && n < names.count; n++) {
        const bool is_table = strcmp(names.items[n], "table") == 0;
        const standard_case *const first =
            is_table ? standard_cases : find_standard_case(names.items[n]);
        if (!first)
            status = refuse_case(call, names.items[n]);
        for (size_t c = 0; first && status == SUCCEEDED && c < (is_table ? TABLE_CASES : 1); c++)
            status = add_case(list, &first[c], folder, folder ? first[c].mesh_file : NULL);
    }
    release_words(&names);
    return status;
}

exit_status parse_cases(const invocation *call, const char *usual, case_list *list)
{
    const char *const form = option_value(call, OPTION_FORM);
    return form ? add_own_cases(call, form, list) : add_standard_cases(call, usual, list);
}

void release_cases(case_list *list)
{
    for (size_t c = 0; c < list->count; c++)
        free(list->items[c].mesh);
    free(list->items);
}
