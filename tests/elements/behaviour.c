/* Element code between assemblies: new arguments, failures and misuse. */
#include "elements/fixture.h"

#include <math.h>

enum { CELLS = 50 };

/* Springs in a row, of `each` unknowns a cell. */
static sumac_connectivity *make_chain(int32_t each)
{
    int64_t *const rows = allocate((size_t)CELLS * (size_t)each, sizeof *rows);
    for (int64_t k = 0; k < (int64_t)CELLS * each; k++)
        rows[k] = k / each + k % each;
    sumac_connectivity *chain = NULL;
    require(
        sumac_connectivity_create(test_context(), CELLS + each - 1, CELLS + each - 1, 1, &chain));
    require(sumac_connectivity_add_cells(chain, CELLS, each, rows, each, NULL));
    free(rows);
    return chain;
}

static void expect(sumac_status status, sumac_status expected, const char *part, const char *what)
{
    tap_fails(status, expected, sumac_context_message(test_context()), part, "%s", what);
}

static double trace_after(sumac_plan *plan, sumac_matrix *matrix)
{
    double trace = 0;
    require(sumac_plan_assemble(plan, matrix, NULL));
    require(sumac_plan_wait(plan));
    require(sumac_matrix_invariants(matrix, &trace, NULL, NULL));
    return trace;
}

static int64_t costs(void)
{
    return sumac_context_counter(test_context(), SUMAC_COUNTER_ALLOCATIONS) +
           sumac_context_counter(test_context(), SUMAC_COUNTER_BUILDS) +
           sumac_context_counter(test_context(), SUMAC_COUNTER_BYTES_TO_HOST);
}

static void check_arguments(int32_t each)
{
    tap_note("cells of %d unknowns", (int)each);
    sumac_connectivity *const chain = make_chain(each);
    sumac_code *const code = make_code("spring", "K(0, 0) = scale * k(cell, 0);");
    double stiffnesses[CELLS];
    for (int cell = 0; cell < CELLS; cell++)
        stiffnesses[cell] = 1;
    give_array(code, "k", SUMAC_FLOAT64, CELLS, 1, stiffnesses);
    require(sumac_code_set_real(code, "scale", 1));
    require(sumac_code_set_checked(code, 1));
    sumac_plan *plan = NULL;
    sumac_matrix *matrix = NULL;
    require(try_element_plan(chain, &code, 1, "", &plan));
    require(sumac_plan_create_matrix(plan, &matrix));

    const int64_t before = costs();
    for (int step = 1; step <= 100; step++) {
        require(sumac_code_set_real(code, "scale", step));
        require(sumac_plan_assemble(plan, matrix, NULL));
    }
    tap_ok(costs() == before, "100 assemblies allocate, build and read nothing");
    tap_near(trace_after(plan, matrix), 100 * CELLS, 0, "they take a new number");

    stiffnesses[31] = NAN;
    stiffnesses[17] = INFINITY;
    give_array(code, "k", SUMAC_FLOAT64, CELLS, 1, stiffnesses);
    require(sumac_plan_assemble(plan, matrix, NULL));
    expect(sumac_plan_wait(plan), SUMAC_ERROR_INPUT, "spring: cell 17 of batch 0",
           "the lowest cell that is not finite is named");
    stiffnesses[31] = stiffnesses[17] = 3;
    give_array(code, "k", SUMAC_FLOAT64, CELLS - 1, 1, stiffnesses);
    require(sumac_plan_assemble(plan, matrix, NULL));
    expect(sumac_plan_wait(plan), SUMAC_ERROR_INPUT, "49", "checked code reports a short array");
    give_array(code, "k", SUMAC_FLOAT64, CELLS, 1, stiffnesses);
    tap_near(trace_after(plan, matrix), 100 * (CELLS + 4), 0, "the plan then takes a new array");

    expect(sumac_plan_sum_matrix(plan, stiffnesses, CELLS, SUMAC_ADD, matrix), SUMAC_ERROR_ARGUMENT,
           "sumac_plan_create_elements", "it sums no stored values");
    require(sumac_code_set_integer(code, "extra", 1));
    expect(sumac_plan_assemble(plan, matrix, NULL), SUMAC_ERROR_ARGUMENT, "needs a new plan",
           "a new argument is refused");
    sumac_matrix_destroy(matrix);
    sumac_plan_destroy(plan);
    sumac_code_destroy(code);
    sumac_connectivity_destroy(chain);
}

/* Every one of these names is also in the kernels that call the code. */
static void check_own_names(const sumac_connectivity *chain)
{
    sumac_code *const code = make_code("names", "const tile state = {element(values)};\n"
                                                "K(1, 1) = state.lanes * NODES * count;");
    require(sumac_code_add_definitions(code, "definitions",
                                       "#define NODES 5\n"
                                       "typedef struct tile { real lanes; } tile;\n"
                                       "real element(real place) { return 2 * place; }\n"));
    require(sumac_code_set_real(code, "values", 3));
    require(sumac_code_set_integer(code, "count", 7));
    sumac_plan *plan = NULL;
    sumac_matrix *matrix = NULL;
    sumac_array *values = NULL;
    require(try_element_plan(chain, &code, 1, "", &plan));
    const int64_t entries = sumac_plan_entry_count(plan);
    require(sumac_array_create(test_context(), "mine", SUMAC_FLOAT64, 1, &entries, SUMAC_ROW_MAJOR,
                               &values));
    require(sumac_plan_wrap_matrix(plan, values, &matrix));
    tap_near(trace_after(plan, matrix), 210 * CELLS, 0, "the caller's names are the caller's own");
    double copied[3 * CELLS + 1];
    require(sumac_array_read(values, copied, entries));
    tap_near(copied[3], 210, 0, "a wrapped matrix is assembled into the caller's array");
    sumac_array_destroy(values);
    sumac_matrix_destroy(matrix);
    sumac_plan_destroy(plan);
    sumac_code_destroy(code);
}

static void check_loop(const sumac_connectivity *chain, const char *body, const char *what)
{
    sumac_code *const code = make_code("loop", body);
    sumac_plan *plan = NULL;
    sumac_matrix *matrix = NULL;
    require(try_element_plan(chain, &code, 1, "", &plan));
    require(sumac_plan_create_matrix(plan, &matrix));
    tap_near(trace_after(plan, matrix), 3 * CELLS, 0, "%s", what);
    sumac_matrix_destroy(matrix);
    sumac_plan_destroy(plan);
    sumac_code_destroy(code);
}

static void check_refusals(const sumac_connectivity *chain)
{
    sumac_plan *plan = NULL;
    sumac_code *code = make_code("beam.cl", "K(0, 0) = 1;\n\nK(1, 1) = stifness;\n");
    expect(try_element_plan(chain, &code, 1, "", &plan), SUMAC_ERROR_INPUT,
           "beam.cl:3:", "a build error points at the caller's line");
    expect(try_element_plan(chain, &code, 0, "", &plan), SUMAC_ERROR_ARGUMENT, "one for each batch",
           "too few codes are refused");
    expect(try_element_plan(chain, NULL, 1, "", &plan), SUMAC_ERROR_ARGUMENT, "codes is NULL",
           "a null list is refused");
    require(sumac_code_set_real(code, "F", 1));
    expect(try_element_plan(chain, &code, 1, "", &plan), SUMAC_ERROR_INPUT, "'F'",
           "an argument cannot hide F");
    sumac_code_destroy(code);

    sumac_context *other = NULL;
    require(sumac_context_create(&other));
    require(sumac_code_create(other, "stranger", "", &code));
    expect(try_element_plan(chain, &code, 1, "", &plan), SUMAC_ERROR_ARGUMENT, "another context",
           "code of another context is refused");
    sumac_code_destroy(code);
    sumac_context_destroy(other);
    code = NULL;
    expect(try_element_plan(chain, &code, 1, "", &plan), SUMAC_ERROR_ARGUMENT, "batch 0 is NULL",
           "a null code is refused");
}

int main(void)
{
    sumac_connectivity *const chain = make_chain(2);
    check_arguments(2);
    check_refusals(chain);
    if (tap_is_full()) {
        check_arguments(40);
        check_own_names(chain);
        check_loop(chain, "#pragma unroll\nfor (int a = 0; a < 2; a++) K(a, a) = a + 1;",
                   "a short loop may have the caller's own pragma");
        check_loop(chain, "for (real a = -cell; a < 3; a++) K(0, 0) += a >= 0;",
                   "a loop that only looks short is no error");
    }
    sumac_connectivity_destroy(chain);
    return finish();
}
