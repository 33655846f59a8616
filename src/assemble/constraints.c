/* Records which of a problem's unknowns are prescribed, and their values. */
#include "assemble/position.h"
#include "assemble/problem.h"
#include "base/memory.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static sumac_status parse_unknown(const sumac_problem *problem, const char *unknown,
                                  smc_field_part *part)
{
    SMC_CHECK(smc_find_part(problem, unknown, part));
    if (part->rate > 0)
        return SMC_FAIL(problem->error, SUMAC_ERROR_INPUT,
                        "'%s' is a rate, which has a state but cannot be prescribed", unknown);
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

static sumac_status make_room(sumac_problem *problem)
{
    if (problem->fixed)
        return SUMAC_OK;
    SMC_CHECK(SMC_NEW(problem->error, problem->prescribed, problem->unknown_count));
    const sumac_status status = SMC_NEW(problem->error, problem->fixed, problem->node_count);
    if (status != SUMAC_OK) {
        free(problem->prescribed);
        problem->prescribed = NULL;
    }
    return status;
}

static void prescribe(sumac_problem *problem, const smc_field_part *part, size_t node,
                      const double *values)
{
    const smc_problem_field *const field = &problem->fields[part->field];
    double *const own = problem->prescribed + field->first_unknown + node * field->components;
    for (uint32_t k = 0; k < smc_shape_size(part->shape); k++) {
        problem->fixed[field->first_node + node] |= (uint8_t)(1 << (part->first + k));
        own[part->first + k] = values[k];
    }
}

sumac_status sumac_problem_fix(sumac_problem *problem, const char *unknown, const char *expression,
                               const char *group)
{
    if (!problem)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK_GIVEN(problem->error, unknown);
    SMC_CHECK_GIVEN(problem->error, expression);
    sumac_status status = SUMAC_OK;
    smc_field_part part;
    SMC_CHECK(parse_unknown(problem, unknown, &part));
    const smc_space *const space = problem->fields[part.field].space;
    const size_t node_count = space->node_count, count = smc_shape_size(part.shape);
    uint8_t *marks = NULL;
    double *values = NULL;
    SMC_TRY(SMC_NEW(problem->error, marks, node_count));
    SMC_TRY(SMC_NEW(problem->error, values, node_count * count));
    SMC_TRY(mark_nodes(problem, space, group, marks));
    SMC_TRY(smc_interpolate(space, expression, part.shape, marks, values));
    SMC_TRY(make_room(problem));
    for (size_t node = 0; node < node_count; node++)
        if (marks[node])
            prescribe(problem, &part, node, values + node * count);
done:
    free(marks);
    free(values);
    return status;
}

static sumac_status check_listed(const smc_space *space, const char *unknown, int64_t node,
                                 const double *values, uint32_t count)
{
    const sumac_mesh *const mesh = space->mesh;
    if (node < 0 || node >= space->node_count)
        return SMC_FAIL(&mesh->context->error, SUMAC_ERROR_INPUT,
                        "%s: '%s' cannot be prescribed at the node of index %" PRId64
                        ", since there are %" PRIu32,
                        mesh->name, unknown, node, space->node_count);
    for (uint32_t k = 0; k < count; k++)
        if (!isfinite(values[k]))
            return SMC_FAIL(&mesh->context->error, SUMAC_ERROR_INPUT,
                            "'%s' is not finite at node %" PRId64, unknown,
                            space->node_numbers[node]);
    return SUMAC_OK;
}

sumac_status sumac_problem_fix_nodes(sumac_problem *problem, const char *unknown,
                                     const int64_t *nodes, int64_t node_count, const double *values,
                                     int64_t value_count)
{
    if (!problem)
        return SUMAC_ERROR_ARGUMENT;
    smc_field_part part;
    SMC_CHECK_GIVEN(problem->error, unknown);
    SMC_CHECK(parse_unknown(problem, unknown, &part));
    const uint32_t count = smc_shape_size(part.shape);
    if (node_count < 0 || value_count % count != 0 || value_count / count != node_count)
        return SMC_FAIL(problem->error, SUMAC_ERROR_INPUT,
                        "'%s' needs %" PRIu32 " value%s at each of the %" PRId64
                        " nodes listed, and was given %" PRId64,
                        unknown, count, count > 1 ? "s" : "", node_count, value_count);
    if (node_count == 0)
        return SUMAC_OK;
    SMC_CHECK_GIVEN(problem->error, nodes);
    SMC_CHECK_GIVEN(problem->error, values);
    for (int64_t k = 0; k < node_count; k++)
        SMC_CHECK(check_listed(problem->fields[part.field].space, unknown, nodes[k],
                               values + k * count, count));
    SMC_CHECK(make_room(problem));
    for (int64_t k = 0; k < node_count; k++)
        prescribe(problem, &part, (size_t)nodes[k], values + k * count);
    return SUMAC_OK;
}
