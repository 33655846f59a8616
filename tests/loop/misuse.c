/* Wrong calls on codes and loops, none of which reaches the compiler but the last. */
#include "loop/fixture.h"

#include <stdio.h>

#define REFUSED(call, part) FAILS(call, SUMAC_ERROR_ARGUMENT, (part), "refused: %s", (part))

static void test_null_handles(void)
{
    sumac_code *code = NULL;
    sumac_loop *loop = NULL;
    int64_t one = 1;
    const sumac_status statuses[] = {
        sumac_code_create(NULL, "a", "", &code),
        sumac_code_add_definitions(NULL, "a", ""),
        sumac_code_set_array(NULL, "a", NULL),
        sumac_code_set_real(NULL, "a", 1),
        sumac_code_set_integer(NULL, "a", 1),
        sumac_code_set_checked(NULL, 1),
        sumac_loop_create(NULL, &loop),
        sumac_loop_set_precision(NULL, SUMAC_PRECISION_DOUBLE),
        sumac_loop_set_range(NULL, 1, NULL, &one),
        sumac_loop_set_index_name(NULL, 0, "a"),
        sumac_loop_set_order(NULL, SUMAC_ROW_MAJOR),
        sumac_loop_set_group_size(NULL, 1),
        sumac_loop_set_teams(NULL, 1, 1),
        sumac_loop_set_scratch(NULL, "a", SUMAC_INT64, 1),
        sumac_loop_build(NULL),
        sumac_loop_run(NULL),
        sumac_loop_add_reduction(NULL, "a", SUMAC_REDUCE_SUM, SUMAC_INT64, 1),
        sumac_loop_add_operator(NULL, "a", "", SUMAC_INT64, &one, 1),
        sumac_loop_set_scan(NULL, SUMAC_SCAN_EXCLUSIVE, ""),
        sumac_loop_read(NULL, "a", &one, 1),
        sumac_loop_read_location(NULL, "a", &one, 1),
        sumac_loop_set_result(NULL, "a", NULL, NULL),
    };
    size_t refused = 0;
    for (size_t k = 0; k < sizeof statuses / sizeof *statuses; k++)
        refused += statuses[k] == SUMAC_ERROR_ARGUMENT;
    sumac_code_destroy(code);
    sumac_loop_destroy(loop);
    tap_ok(refused == sizeof statuses / sizeof *statuses && sumac_loop_team_size(NULL) == 0,
           "every function refuses a null handle");
}

static void test_code(job target, sumac_array *on_host, sumac_array *foreign)
{
    sumac_code *code = NULL;
    REFUSED(sumac_code_create(context, "a", NULL, &code), "body is NULL");
    REFUSED(sumac_code_create(context, "two\nlines", "", &code), "control character");
    REFUSED(sumac_code_add_definitions(target.code, "a\"b", ""), "add_definitions: the name");
    static const char *const names[][2] = {
        {NULL, "name is NULL"},      {"", "'' is not an identifier"},
        {"2x", "'2x' is not an"},    {"a; b", "'a; b' is not an"},
        {"local", "'local' is a k"}, {"float4", "'float4' is a k"},
        {"real", "'real' is a k"},   {"sumac_x", "'sumac_x' is reserved"},
    };
    for (size_t k = 0; k < sizeof names / sizeof *names; k++)
        REFUSED(sumac_code_set_real(target.code, names[k][0], 1), names[k][1]);
    REFUSED(sumac_code_set_array(target.code, "x", NULL), "array is NULL");
    REFUSED(sumac_code_set_array(target.code, "x", on_host), "on the host");
    REFUSED(sumac_code_set_array(target.code, "x", foreign), "another context");
}

static void test_ranges(sumac_loop *loop)
{
    const int64_t huge[] = {INT64_C(1) << 40, INT64_C(1) << 40, 0};
    tap_ok(sumac_loop_set_range(loop, 3, NULL, huge) == SUMAC_OK, "an empty range may be wide");
    MUST(sumac_loop_set_range(loop, 1, NULL, (int64_t[]){10}));
    REFUSED(sumac_loop_set_range(loop, 2, NULL, huge), "more than 2^61");
    REFUSED(sumac_loop_set_range(loop, 8, NULL, huge), "rank is 8");
    REFUSED(sumac_loop_set_range(loop, 1, NULL, NULL), "ends is NULL");
    REFUSED(sumac_loop_set_range(loop, 1, (int64_t[]){2}, (int64_t[]){1}), "an end is 1");
    REFUSED(sumac_loop_set_range(loop, 1, (int64_t[]){INT64_MIN}, huge), "a beginning");
    REFUSED(sumac_loop_set_index_name(loop, 7, "a"), "dimension is 7");
    REFUSED(sumac_loop_set_order(loop, (sumac_order)2), "order is 2");
    REFUSED(sumac_loop_set_precision(loop, (sumac_precision)2), "precision is 2");
    REFUSED(sumac_loop_set_group_size(loop, 24), "not a power of two");
    REFUSED(sumac_loop_set_teams(loop, -1, 0), "league_size is -1");
    REFUSED(sumac_loop_set_scratch(loop, "s", SUMAC_INT32, -1), "count is -1");
    FAILS(sumac_loop_set_scratch(loop, "s", SUMAC_INT64, INT32_MAX), SUMAC_ERROR_UNSUPPORTED,
          "bytes of local memory", "scratch must fit the device");
}

static void test_reductions(sumac_loop *loop, sumac_array *on_host, sumac_array *foreign)
{
    int64_t value = 0;
    const sumac_type type = SUMAC_INT64;
    REFUSED(sumac_loop_add_reduction(loop, "sum", SUMAC_REDUCE_MIN, type, 1), "already has");
    REFUSED(sumac_loop_add_reduction(loop, "a", (sumac_reduction)5, type, 1), "no reduction 5");
    REFUSED(sumac_loop_add_reduction(loop, "a", SUMAC_REDUCE_MIN, (sumac_type)7, 1), "type is 7");
    REFUSED(sumac_loop_add_reduction(loop, "a", SUMAC_REDUCE_MIN, type, 0), "width of 'a' is 0");
    REFUSED(sumac_loop_add_reduction(loop, "a", SUMAC_REDUCE_MIN_LOCATION, type, 2), "must be 1");
    FAILS(sumac_loop_add_reduction(loop, "a", SUMAC_REDUCE_MIN, type, 31), SUMAC_ERROR_UNSUPPORTED,
          "the most is 32", "a loop reduces at most 32 values");
    REFUSED(sumac_loop_add_operator(loop, "a", "", type, NULL, 1), "identity is NULL");
    REFUSED(sumac_loop_set_scan(loop, SUMAC_SCAN_INCLUSIVE, NULL), "statements is NULL");
    REFUSED(sumac_loop_read(loop, "sum", &value, 1), "no run has left a result");
    REFUSED(sumac_loop_read(loop, "other", &value, 1), "no reduction 'other'");
    REFUSED(sumac_loop_read_location(loop, "sum", &value, 1), "has no location");
    REFUSED(sumac_loop_set_result(loop, "sum", on_host, NULL), "on the host");
    REFUSED(sumac_loop_set_result(loop, "sum", foreign, NULL), "context");

    sumac_array *result = NULL;
    MUST(sumac_array_create(context, "result", type, 0, NULL, SUMAC_ROW_MAJOR, &result));
    REFUSED(sumac_loop_set_result(loop, "low", keep(result), result), "overlap the location");
    MUST(sumac_loop_set_result(loop, "sum", result, NULL));
    REFUSED(sumac_loop_set_result(loop, "low", result, NULL), "overlaps another result");
}

static void test_requests(void)
{
    const job odd = make_job("", 1);
    sumac_loop *bare = NULL;
    MUST(sumac_loop_create(odd.code, &bare));
    REFUSED(sumac_loop_run(bare), "neither a range nor teams");
    MUST(sumac_loop_set_teams(bare, 1, INT32_MAX));
    FAILS(sumac_loop_run(bare), SUMAC_ERROR_UNSUPPORTED, "teams or groups of at most",
          "a team must fit the device");
    MUST(sumac_loop_set_scan(bare, SUMAC_SCAN_EXCLUSIVE, ""));
    REFUSED(sumac_loop_run(bare), "needs a range, not teams");
    MUST(sumac_loop_set_range(bare, 1, NULL, (int64_t[]){1}));
    REFUSED(sumac_loop_run(bare), "has no reduction");
    MUST(sumac_loop_set_scratch(bare, "s", SUMAC_INT32, 1));
    REFUSED(sumac_loop_run(bare), "only teams can use");
    sumac_loop_destroy(bare);

    sumac_array *const wide =
        give_array(odd, "x", SUMAC_INT32, 7, (int64_t[]){1, 1, 1, 1, 1, 1, 1}, NULL);
    for (int k = 0; k < 1000; k++) {
        char name[16];
        (void)snprintf(name, sizeof name, "x%d", k);
        MUST(sumac_code_set_array(odd.code, name, wide));
    }
    FAILS(sumac_loop_run(odd.loop), SUMAC_ERROR_UNSUPPORTED, "bytes of kernel parameters",
          "the arguments must fit the device");
}

static void test_still_usable(sumac_loop *loop)
{
    MUST(sumac_context_set_memory_limit(context, 1));
    FAILS(sumac_loop_run(loop), SUMAC_ERROR_MEMORY, "partial results", "a run may lack memory");
    MUST(sumac_context_set_memory_limit(context, 0));
    MUST(sumac_loop_run(loop));
    int64_t sum[2] = {0};
    REFUSED(sumac_loop_read(loop, "sum", sum, 2), "exactly 1, not 2");
    MUST(sumac_loop_read(loop, "sum", sum, 1));
    tap_ok(sum[0] == 45, "the loop is unharmed by all of this");
}

int main(void)
{
    fixture_begin();
    sumac_context *other = NULL;
    sumac_array *on_host = NULL, *foreign = NULL;
    int64_t value = 0;
    MUST(sumac_array_wrap_host(context, "host", SUMAC_INT64, 0, NULL, NULL, &value, &on_host));
    MUST(sumac_context_create(&other));
    tap_require(sumac_array_create(other, "far", SUMAC_INT64, 0, NULL, SUMAC_ROW_MAJOR, &foreign),
                other);
    sumac_context_destroy(other);

    const job target = make_job("sum = i;", 10);
    MUST(sumac_loop_add_reduction(target.loop, "sum", SUMAC_REDUCE_SUM, SUMAC_INT64, 1));
    MUST(sumac_loop_add_reduction(target.loop, "low", SUMAC_REDUCE_MIN_LOCATION, SUMAC_INT64, 1));
    test_null_handles();
    test_code(target, keep(on_host), keep(foreign));
    test_ranges(target.loop);
    test_reductions(target.loop, on_host, foreign);
    test_requests();
    test_still_usable(target.loop);
    return fixture_end();
}
