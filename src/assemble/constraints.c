/* Records which of a problem's unknowns are prescribed or loaded, and with what values. */
#include "assemble/position.h"
#include "assemble/problem.h"
#include "assemble/timed_values.h"
#include "base/memory.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* What a call records. */
typedef struct record {
    sumac_problem *problem;
    const char *participle;
    uint8_t **masks;
    double **values;
    smc_time_formula ***formulas;
} record;

static record prescribing(sumac_problem *problem)
{
    return (record){problem, "prescribed", &problem->fixed, &problem->prescribed,
                    &problem->prescribed_in_time};
}

static record loading(sumac_problem *problem)
{
    return (record){problem, "loaded", &problem->loaded, &problem->loads, &problem->loads_in_time};
}

static sumac_status parse_unknown(record into, const char *unknown, smc_field_part *part)
{
    const sumac_problem *const problem = into.problem;
    SMC_CHECK(smc_find_part(problem, unknown, part));
    if (part->rate > 0)
        return SMC_FAIL(problem->error, SUMAC_ERROR_INPUT,
                        "'%s' is a rate, which has a state but cannot be %s", unknown,
                        into.participle);
    return SUMAC_OK;
}

static sumac_status mark_nodes(sumac_problem *problem, const smc_space *space, const char *group,
                               uint8_t *marks)
{
    const sumac_mesh *const mesh = problem->mesh;
    if (!group) {
        memset(marks, 1, space->node_count);
        return SUMAC_OK;
    }
    smc_selection selection;
    SMC_CHECK(smc_selection_create(mesh, &problem->exterior, group, &selection));
    const sumac_status status = smc_select_nodes(&selection, space, marks);
    smc_selection_release(&selection);
    if (status == SUMAC_OK && !memchr(marks, 1, space->node_count))
        return SMC_FAIL(problem->error, SUMAC_ERROR_INPUT, "%s: '%s' selects no node%s", mesh->name,
                        group,
                        space->order == 0 ? "; at order 0 they lie at the cells' centres" : "");
    return status;
}

static sumac_status make_room(record into)
{
    const sumac_problem *const problem = into.problem;
    if (*into.masks)
        return SUMAC_OK;
    SMC_CHECK(SMC_NEW(problem->error, *into.values, problem->unknown_count));
    const sumac_status status = SMC_NEW(problem->error, *into.masks, problem->node_count);
    if (status != SUMAC_OK) {
        free(*into.values);
        *into.values = NULL;
    }
    return status;
}

/* `formulas` may be NULL. */
static void store(record into, const smc_field_part *part, size_t node, const double *values,
                  smc_time_formula *const *formulas)
{
    const smc_problem_field *const field = &into.problem->fields[part->field];
    const size_t first = field->first_unknown + node * field->components + part->first;
    for (uint32_t k = 0; k < smc_shape_size(part->shape); k++) {
        (*into.masks)[field->first_node + node] |= (uint8_t)(1 << (part->first + k));
        (*into.values)[first + k] = values[k];
        if (!*into.formulas)
            continue;
        smc_time_formula_release((*into.formulas)[first + k]);
        (*into.formulas)[first + k] = formulas ? smc_time_formula_retain(formulas[k]) : NULL;
    }
}

static sumac_status record_in_group(record into, const char *unknown, const char *expression,
                                    const char *group)
{
    sumac_problem *const problem = into.problem;
    sumac_status status = SUMAC_OK;
    smc_field_part part;
    SMC_CHECK(parse_unknown(into, unknown, &part));
    const smc_space *const space = problem->fields[part.field].space;
    const size_t node_count = space->node_count, count = smc_shape_size(part.shape);
    uint8_t *marks = NULL;
    double *values = NULL;
    smc_time_formula *formulas[SMC_MAX_FIELD_COMPONENTS] = {0};
    SMC_TRY(SMC_NEW(problem->error, marks, node_count));
    SMC_TRY(SMC_NEW(problem->error, values, node_count * count));
    SMC_TRY(mark_nodes(problem, space, group, marks));
    SMC_TRY(smc_time_formulas_create(problem->mesh, expression, part.shape, formulas));
    if (!formulas[0])
        SMC_TRY(smc_interpolate(space, expression, part.shape, marks, values));
    else if (!*into.formulas)
        /* NOLINTNEXTLINE(bugprone-sizeof-expression): an array of pointers */
        SMC_TRY(SMC_NEW(problem->error, *into.formulas, problem->unknown_count));
    SMC_TRY(make_room(into));
    for (size_t node = 0; node < node_count; node++)
        if (marks[node])
            store(into, &part, node, values + node * count, formulas);
done:
    for (size_t k = 0; k < count; k++)
        smc_time_formula_release(formulas[k]);
    free(marks);
    free(values);
    return status;
}

static sumac_status check_listed(record into, const smc_space *space, const char *unknown,
                                 int64_t node, const double *values, uint32_t count)
{
    const sumac_mesh *const mesh = space->mesh;
    if (node < 0 || node >= space->node_count)
        return SMC_FAIL(&mesh->context->error, SUMAC_ERROR_INPUT,
                        "%s: '%s' cannot be %s at the node of index %" PRId64
                        ", since there are %" PRIu32,
                        mesh->name, unknown, into.participle, node, space->node_count);
    for (uint32_t k = 0; k < count; k++)
        if (!isfinite(values[k]))
            return SMC_FAIL(&mesh->context->error, SUMAC_ERROR_INPUT,
                            "'%s' is not finite at node %" PRId64, unknown,
                            space->node_numbers[node]);
    return SUMAC_OK;
}

static sumac_status record_at_nodes(record into, const char *function, const char *unknown,
                                    const int64_t *nodes, int64_t node_count, const double *values,
                                    int64_t value_count)
{
    const sumac_problem *const problem = into.problem;
    smc_field_part part;
    SMC_CHECK(parse_unknown(into, unknown, &part));
    const uint32_t count = smc_shape_size(part.shape);
    if (node_count < 0 || value_count % count != 0 || value_count / count != node_count)
        return SMC_FAIL(problem->error, SUMAC_ERROR_INPUT,
                        "'%s' needs %" PRIu32 " value%s at each of the %" PRId64
                        " nodes listed, and was given %" PRId64,
                        unknown, count, count > 1 ? "s" : "", node_count, value_count);
    if (node_count == 0)
        return SUMAC_OK;
    if (!nodes || !values)
        return SMC_FAIL(problem->error, SUMAC_ERROR_ARGUMENT, "%s: %s is NULL", function,
                        nodes ? "values" : "nodes");
    for (int64_t k = 0; k < node_count; k++)
        SMC_CHECK(check_listed(into, problem->fields[part.field].space, unknown, nodes[k],
                               values + k * count, count));
    SMC_CHECK(make_room(into));
    for (int64_t k = 0; k < node_count; k++)
        store(into, &part, (size_t)nodes[k], values + k * count, NULL);
    return SUMAC_OK;
}

sumac_status sumac_problem_fix(sumac_problem *problem, const char *unknown, const char *expression,
                               const char *group)
{
    if (!problem)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK_GIVEN(problem->error, unknown);
    SMC_CHECK_GIVEN(problem->error, expression);
    return record_in_group(prescribing(problem), unknown, expression, group);
}

sumac_status sumac_problem_fix_nodes(sumac_problem *problem, const char *unknown,
                                     const int64_t *nodes, int64_t node_count, const double *values,
                                     int64_t value_count)
{
    if (!problem)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK_GIVEN(problem->error, unknown);
    return record_at_nodes(prescribing(problem), __func__, unknown, nodes, node_count, values,
                           value_count);
}

sumac_status sumac_problem_load(sumac_problem *problem, const char *unknown, const char *expression,
                                const char *group)
{
    if (!problem)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK_GIVEN(problem->error, unknown);
    SMC_CHECK_GIVEN(problem->error, expression);
    return record_in_group(loading(problem), unknown, expression, group);
}

sumac_status sumac_problem_load_nodes(sumac_problem *problem, const char *unknown,
                                      const int64_t *nodes, int64_t node_count,
                                      const double *values, int64_t value_count)
{
    if (!problem)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK_GIVEN(problem->error, unknown);
    return record_at_nodes(loading(problem), __func__, unknown, nodes, node_count, values,
                           value_count);
}
