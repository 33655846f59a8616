/* An estimate touches no device memory, and is enough for the plan that follows. */
#include "elements/fixture.h"

#include <inttypes.h>

/* A problem, or else a connectivity with code or without. */
typedef struct input {
    const char *name;
    const sumac_problem *problem;
    const sumac_connectivity *connectivity;
    sumac_code *code;
} input;

static int64_t counter(sumac_counter which)
{
    return sumac_context_counter(test_context(), which);
}

static sumac_status estimate(const input *given, const sumac_options *options, int64_t bytes[3])
{
    if (given->problem)
        return sumac_plan_estimate(given->problem, options, bytes, bytes + 1, bytes + 2);
    if (given->code)
        return sumac_plan_estimate_elements(given->connectivity, &given->code, 1, options, bytes,
                                            bytes + 1, bytes + 2);
    return sumac_plan_estimate_sum(given->connectivity, options, bytes, bytes + 1, bytes + 2);
}

static sumac_status create(const input *given, const sumac_options *options, sumac_plan **plan)
{
    if (given->problem)
        return sumac_plan_create(given->problem, options, plan);
    if (given->code)
        return sumac_plan_create_elements(given->connectivity, &given->code, 1, options, plan);
    return sumac_plan_create_sum(given->connectivity, options, plan);
}

static void check(const input *given, const char *settings)
{
    sumac_options *const options = parse_options(settings);
    const int64_t work = counter(SUMAC_COUNTER_ALLOCATIONS) + counter(SUMAC_COUNTER_BUILDS);
    const int64_t held = counter(SUMAC_COUNTER_HELD_BYTES);
    int64_t bytes[3] = {0};
    require(sumac_context_set_memory_limit(test_context(), 1));
    require(estimate(given, options, bytes));
    tap_ok(counter(SUMAC_COUNTER_ALLOCATIONS) + counter(SUMAC_COUNTER_BUILDS) == work,
           "%s, %s: the estimate allocates and builds nothing", given->name, settings);

    const int64_t total = bytes[0] + bytes[1] + bytes[2];
    sumac_plan *plan = NULL;
    sumac_matrix *matrix = NULL;
    sumac_vector *vector = NULL;
    require(sumac_context_set_memory_limit(test_context(), held + total));
    require(create(given, options, &plan));
    require(sumac_plan_create_matrix(plan, &matrix));
    require(sumac_plan_create_vector(plan, &vector));
    tap_ok(counter(SUMAC_COUNTER_HELD_BYTES) - held == total,
           "%s, %s: the plan, K and F take the %" PRId64 " bytes estimated", given->name, settings,
           total);
    sumac_vector_destroy(vector);
    sumac_matrix_destroy(matrix);
    sumac_plan_destroy(plan);
    sumac_options_destroy(options);
}

int main(void)
{
    sumac_mesh *const mesh = plain_box(SUMAC_CELL_TET4, 5);
    sumac_problem *const problem = make_problem(mesh, "poisson", "");
    sumac_connectivity *const connectivity = connectivity_of(mesh, SUMAC_CELL_TET4, 3);
    sumac_code *const code = make_code("unit", "K(0, 0) = 1;");
    const input inputs[] = {{"stored values", .connectivity = connectivity},
                            {"a form", .problem = problem},
                            {"element code", .connectivity = connectivity, .code = code}};
    for (size_t k = 0; k < (tap_is_full() ? SMC_LENGTH(inputs) : 2); k++) {
        check(&inputs[k], "strategy=tiled");
        if (tap_is_full())
            check(&inputs[k], "strategy=globalnz shape=gpu precision=single");
    }
    int64_t bytes = -1;
    const sumac_status status =
        sumac_plan_estimate_elements(connectivity, &code, 2, NULL, &bytes, NULL, NULL);
    tap_ok(status == SUMAC_ERROR_ARGUMENT && bytes == 0, "a failed estimate gives no bytes");
    sumac_code_destroy(code);
    sumac_connectivity_destroy(connectivity);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
    return finish();
}
