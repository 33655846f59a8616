/* Every device and reproducible strategy must give each stock form the checksum in checksums.tsv.
 * Arguments name the forms to check in full, so that several runs can share the work.
 * After a deliberate change of the arithmetic, record them anew from the top of the sources:
 *
 *     build/tests/stock/checksums --print >tests/stock/checksums.tsv
 */
#include "stock/cases.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const double noise = 1e-3;

typedef struct table_row {
    char text[128]; /* starts with a line end */
} table_row;

static table_row row_of(const stock_case *which, const char *options)
{
    const char *const cells = sumac_cell_type_name(which->type);
    sumac_problem *const problem = case_problem(which, oracle_mesh(cells));
    if (which->kind != STOCK_GAS)
        require(give(problem, "fix u=0@x<0.1"));
    sumac_plan *const plan = make_plan(problem, options);
    stock_state state = random_state(which, problem, noise);
    start_plan(plan, problem, state, noise);
    host_system system = assemble_plan(plan);
    table_row row;
    (void)snprintf(row.text, sizeof row.text, "\n%s\t%s\t%016" PRIx64, which->form, cells,
                   system.checksum);
    release_system(&system);
    release_state(&state);
    sumac_plan_destroy(plan);
    sumac_problem_destroy(problem);
    return row;
}

static void check_case(const char *table, const stock_case *which, bool is_full)
{
    static const char *const strategies[] = {"strategy=tiled", "strategy=rank",
                                             "strategy=globalnz"};
    for (size_t s = 0; s < (is_full ? SMC_LENGTH(strategies) : 1); s++) {
        const table_row row = row_of(which, strategies[s]);
        tap_ok(strstr(table, row.text) != NULL, "%s\t%s", row.text + 1, strategies[s]);
    }
}

static void check_form(const char *table, const char *form)
{
    bool is_known = false;
    for (size_t k = 0; k < stock_case_count; k++)
        if (strcmp(stock_cases[k].form, form) == 0) {
            check_case(table, &stock_cases[k], true);
            is_known = true;
        }
    tap_ok(is_known, "%s is a stock form", form);
}

int main(int count, char **arguments)
{
    if (count == 2 && strcmp(arguments[1], "--print") == 0) {
        printf("# Recorded as checksums.c describes.\nform\tmesh\tchecksum\n");
        for (size_t k = 0; k < stock_case_count; k++) {
            const table_row row = row_of(&stock_cases[k], "");
            printf("%s\n", row.text + 1);
        }
        sumac_context_destroy(test_context());
        return EXIT_SUCCESS;
    }
    char *const table = read_source_file("tests/stock/checksums.tsv");
    if (!table)
        tap_ok(false, "the table of checksums can be read");
    for (int k = 1; table && k < count; k++)
        check_form(table, arguments[k]);
    for (size_t k = 0; table && count == 1 && k < stock_case_count; k++)
        if (stock_cases[k].is_quick || tap_is_full())
            check_case(table, &stock_cases[k], tap_is_full());
    free(table);
    return finish();
}
