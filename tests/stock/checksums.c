/* Every device and reproducible strategy must give each stock form the checksum in checksums.tsv.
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

static void check_cases(const char *table)
{
    static const char *const strategies[] = {"strategy=tiled", "strategy=rank",
                                             "strategy=globalnz"};
    const size_t strategy_count = tap_is_full() ? SMC_LENGTH(strategies) : 1;
    for (size_t k = 0; k < stock_case_count; k++)
        for (size_t s = 0; (stock_cases[k].is_quick || tap_is_full()) && s < strategy_count; s++) {
            const table_row row = row_of(&stock_cases[k], strategies[s]);
            tap_ok(strstr(table, row.text) != NULL, "%s\t%s", row.text + 1, strategies[s]);
        }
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
    if (table)
        check_cases(table);
    else
        tap_ok(false, "the table of checksums can be read");
    free(table);
    return finish();
}
