/* Teams: scratch, barriers, sums over a team, and reductions over a league. */
#include "loop/fixture.h"

enum { ROWS = 1301, COLUMNS = 75 };

static void test_rows(int32_t team_size)
{
    static double values[ROWS][COLUMNS];
    for (int r = 0; r < ROWS; r++)
        for (int c = 0; c < COLUMNS; c++)
            values[r][c] = r * 100 + c;
    const job rows =
        make_job("const long n = sumac_extent(x, 1);\n"
                 "real own = 0;\n"
                 "for (long c = team_rank; c < n; c += team_size)\n"
                 "    own += row[c] = x(league_rank, c);\n"
                 "sumac_team_barrier();\n"
                 "const real sum = sumac_team_sum(own);\n"
                 "const int members = sumac_team_sum(1);\n"
                 "for (long c = team_rank; c < n; c += team_size)\n"
                 "    x(league_rank, c) = row[n - 1 - c] + sum + members * league_size;",
                 0);
    const sumac_array *const x =
        give_array(rows, "x", SUMAC_FLOAT64, 2, (int64_t[]){ROWS, COLUMNS}, values);
    MUST(sumac_loop_set_teams(rows.loop, 0, team_size));
    MUST(sumac_loop_set_scratch(rows.loop, "unused", SUMAC_UINT8, 3));
    MUST(sumac_loop_set_scratch(rows.loop, "row", SUMAC_FLOAT64, 0));
    MUST(sumac_loop_build(rows.loop));
    const int64_t before = set_up_count();
    MUST(sumac_loop_run(rows.loop));
    MUST(sumac_loop_set_teams(rows.loop, ROWS, team_size));
    MUST(sumac_loop_set_scratch(rows.loop, "row", SUMAC_FLOAT64, COLUMNS));
    MUST(sumac_loop_run(rows.loop));
    const int32_t size = sumac_loop_team_size(rows.loop);
    tap_ok(set_up_count() == before && size > 0 && (size == team_size || team_size == 0),
           "teams of %d: a larger league and scratch build nothing", team_size);

    const double *const result = read_all(x);
    int wrong = 0;
    for (int r = 0; r < ROWS; r++) {
        const double sum = COLUMNS * (r * 100 + (COLUMNS - 1) / 2.0);
        for (int c = 0; c < COLUMNS; c++)
            wrong += result[r * COLUMNS + c] != values[r][COLUMNS - 1 - c] + sum + size * ROWS;
    }
    tap_ok(wrong == 0, "teams of %d reverse rows through scratch, and add them up", team_size);
}

static void test_reductions(int32_t team_size, bool is_ordered)
{
    const job league = make_job("if (team_rank == 0) count[0] = 0;\n"
                                "sumac_team_barrier();\n"
                                "sumac_atomic_add(count, 1);\n"
                                "sumac_team_barrier();\n"
                                "if (team_rank > 0 && league_rank % 2) return;\n"
                                "sum = count[0]; far = league_rank % 1000;\n"
                                "last = league_rank * team_size + team_rank;",
                                0);
    MUST(sumac_loop_set_teams(league.loop, ROWS, team_size));
    MUST(sumac_loop_set_scratch(league.loop, "count", SUMAC_INT32, 1));
    MUST(sumac_loop_add_reduction(league.loop, "sum", SUMAC_REDUCE_SUM, SUMAC_FLOAT64, 1));
    MUST(sumac_loop_add_reduction(league.loop, "far", SUMAC_REDUCE_MAX_LOCATION, SUMAC_INT32, 1));
    MUST(is_ordered
             ? sumac_loop_add_operator(league.loop, "last", "if (right >= 0) left = right;",
                                       SUMAC_INT64, &(int64_t){-1}, 1)
             : sumac_loop_add_reduction(league.loop, "last", SUMAC_REDUCE_MAX, SUMAC_INT64, 1));
    MUST(sumac_loop_run(league.loop));
    const int64_t size = sumac_loop_team_size(league.loop);
    const int64_t contributors = (ROWS + 1) / 2 * size + ROWS / 2;
    double sum = 0;
    int64_t far = 0, last = 0;
    MUST(sumac_loop_read(league.loop, "sum", &sum, 1));
    MUST(sumac_loop_read(league.loop, "last", &last, 1));
    MUST(sumac_loop_read_location(league.loop, "far", &far, 1));
    tap_ok(sum == (double)(contributors * size) && far == 999 && last == ROWS * size - 1,
           "teams of %d: every member contributes%s", team_size, is_ordered ? ", in order" : "");
}

static void test_sum_of_sums(void)
{
    const job nested = make_job("sum = sumac_team_sum(league_rank + team_rank);\n"
                                "if (team_rank == 0) y(league_rank) = sum;",
                                0);
    const sumac_array *const y = give_list(nested, "y", SUMAC_FLOAT64, 100, NULL);
    MUST(sumac_loop_set_teams(nested.loop, 100, 5));
    MUST(sumac_loop_add_reduction(nested.loop, "sum", SUMAC_REDUCE_SUM, SUMAC_FLOAT64, 1));
    MUST(sumac_loop_run(nested.loop));
    double sum = 0;
    MUST(sumac_loop_read(nested.loop, "sum", &sum, 1));
    tap_ok(((double *)read_all(y))[99] == 505 && sum == 5 * (5 * 4950 + 1000),
           "a team's sum goes to an array and into the league's");
}

int main(void)
{
    fixture_begin();
    test_rows(24);
    if (tap_is_full()) {
        test_rows(0);
        test_sum_of_sums();
        test_reductions(0, false);
        test_reductions(24, false);
        test_reductions(5, true);
    }
    return fixture_end();
}
