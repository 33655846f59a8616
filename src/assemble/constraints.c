/* Records which of a problem's unknowns are prescribed, and their values. */
#include "assemble/position.h"
#include "assemble/problem.h"
#include "base/memory.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Gives the components that "u" or "u.x" names. */
static sumac_status parse_unknown(const sumac_problem *problem, const char *unknown,
                                  uint32_t *first, uint32_t *count, uint32_t *rank)
{
    const size_t length = strcspn(unknown, ".");
    const char *const suffix = unknown + length;
    SMC_CHECK(smc_check_field(problem->form, unknown, length));
    *first = 0;
    *count = *suffix ? 1 : problem->components;
    *rank = *suffix ? 0 : problem->form->fields[0].declared.rank;
    if (!*suffix)
        return SUMAC_OK;
    if (problem->form->fields[0].declared.rank == 0)
        return SMC_FAIL(problem->error, SUMAC_ERROR_INPUT,
                        "there is no '%s': the field is a scalar", unknown);
    *first = (uint32_t)(suffix[1] - 'x');
    if (*first >= problem->components || suffix[2] != '\0')
        return SMC_FAIL(problem->error, SUMAC_ERROR_INPUT,
                        "there is no '%s': on this mesh the field's components are %.*s", unknown,
                        (int)(3 * problem->components - 2), "x, y, z");
    return SUMAC_OK;
}

static sumac_status mark_nodes(sumac_problem *problem, const char *group, uint8_t *marks)
{
    const sumac_mesh *const mesh = problem->mesh;
    if (!group) {
        memset(marks, 1, mesh->node_count);
        return SUMAC_OK;
    }
    smc_selection selection;
    SMC_CHECK(smc_selection_create(mesh, &problem->exterior, group, &selection));
    const sumac_status status = smc_select_nodes(&selection, marks);
    smc_selection_release(&selection);
    if (status == SUMAC_OK && !memchr(marks, 1, mesh->node_count))
        return SMC_FAIL(problem->error, SUMAC_ERROR_INPUT, "%s: '%s' selects no node", mesh->name,
                        group);
    return status;
}

static sumac_status make_room(sumac_problem *problem)
{
    const size_t node_count = problem->mesh->node_count;
    if (!problem->prescribed)
        SMC_CHECK(SMC_NEW(problem->error, problem->prescribed, node_count * problem->components));
    if (!problem->fixed)
        SMC_CHECK(SMC_NEW(problem->error, problem->fixed, node_count));
    return SUMAC_OK;
}

static void prescribe(sumac_problem *problem, size_t node, uint32_t first, uint32_t count,
                      const double *values)
{
    for (uint32_t k = 0; k < count; k++) {
        problem->fixed[node] |= (uint8_t)(1 << (first + k));
        problem->prescribed[node * problem->components + first + k] = values[k];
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
    const size_t node_count = problem->mesh->node_count;
    uint32_t first = 0, count = 0, rank = 0;
    uint8_t *marks = NULL;
    double *values = NULL;
    SMC_TRY(parse_unknown(problem, unknown, &first, &count, &rank));
    SMC_TRY(SMC_NEW(problem->error, marks, node_count));
    SMC_TRY(SMC_NEW(problem->error, values, node_count * count));
    SMC_TRY(mark_nodes(problem, group, marks));
    SMC_TRY(smc_interpolate(problem->mesh, expression, rank, marks, values));
    SMC_TRY(make_room(problem));
    for (size_t node = 0; node < node_count; node++)
        if (marks[node])
            prescribe(problem, node, first, count, values + node * count);
done:
    free(marks);
    free(values);
    return status;
}

static sumac_status check_listed(const sumac_problem *problem, const char *unknown, int64_t node,
                                 const double *values, uint32_t count)
{
    const sumac_mesh *const mesh = problem->mesh;
    if (node < 0 || node >= mesh->node_count)
        return SMC_FAIL(problem->error, SUMAC_ERROR_INPUT,
                        "%s: '%s' cannot be prescribed at the node of index %" PRId64
                        ", since there are %" PRIu32,
                        mesh->name, unknown, node, mesh->node_count);
    for (uint32_t k = 0; k < count; k++)
        if (!isfinite(values[k]))
            return SMC_FAIL(problem->error, SUMAC_ERROR_INPUT,
                            "'%s' is not finite at node %" PRId64, unknown,
                            mesh->node_numbers[node]);
    return SUMAC_OK;
}

sumac_status sumac_problem_fix_nodes(sumac_problem *problem, const char *unknown,
                                     const int64_t *nodes, int64_t node_count, const double *values,
                                     int64_t value_count)
{
    if (!problem)
        return SUMAC_ERROR_ARGUMENT;
    uint32_t first = 0, count = 0, rank = 0;
    SMC_CHECK_GIVEN(problem->error, unknown);
    SMC_CHECK(parse_unknown(problem, unknown, &first, &count, &rank));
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
        SMC_CHECK(check_listed(problem, unknown, nodes[k], values + k * count, count));
    SMC_CHECK(make_room(problem));
    for (int64_t k = 0; k < node_count; k++)
        prescribe(problem, (size_t)nodes[k], first, count, values + k * count);
    return SUMAC_OK;
}
