/* A problem's life and its state. The rest is in settings.c and constraints.c. */
#include "assemble/problem.h"

#include "assemble/numbers.h"
#include "assemble/position.h"
#include "base/memory.h"
#include "form/kernel_terms.h"
#include "form/transform.h"

#include <inttypes.h>
#include <string.h>

static void note_uses(const smc_graph *graph, const uint8_t *marks, smc_domain domain,
                      uint8_t *parameter_domains)
{
    for (smc_expr expr = 0; expr < graph->count; expr++) {
        const smc_node *const node = &graph->nodes[expr];
        if (marks[expr] && node->operation == SMC_OP_LEAF && node->leaf == SMC_LEAF_NODAL)
            parameter_domains[node->index / SMC_SLOTS / SMC_MAX_COMPONENTS] |=
                (uint8_t)(1 << domain);
    }
}

/* Checks the form in the mesh's dimension, and finds where it uses each parameter. They stand as
 * functions, so that a use through a gradient counts too. */
static sumac_status study_form(sumac_problem *problem)
{
    sumac_status status = SUMAC_OK;
    const sumac_form *const form = problem->form;
    smc_graph *graph = NULL;
    smc_value *values = NULL;
    uint8_t *marks = NULL;
    smc_lowered_form lowered = {0};
    SMC_TRY(SMC_NEW(problem->error, problem->parameter_domains, form->parameter_count));
    SMC_TRY(SMC_NEW(problem->error, values, form->parameter_count));
    SMC_TRY(smc_graph_create(&graph, problem->error));
    for (uint32_t k = 0; k < form->parameter_count * SMC_MAX_COMPONENTS; k++)
        values[k / SMC_MAX_COMPONENTS].components[k % SMC_MAX_COMPONENTS] =
            smc_leaf_of(graph, SMC_LEAF_NODAL, k * SMC_SLOTS);
    SMC_TRY(smc_form_lower(form, problem->frame, values, graph, &lowered));
    problem->components = lowered.components;
    bool has_interior = false;
    for (size_t k = 0; k < lowered.integrand_count; k++)
        has_interior |= lowered.integrands[k].domain == SMC_INTERIOR;
    for (size_t k = 0; k < lowered.functional_count; k++)
        has_interior |= lowered.functionals[k].domain == SMC_INTERIOR;
    if (has_interior)
        SMC_TRY(smc_mesh_interior_facets(problem->mesh, &problem->interior));

    SMC_TRY(SMC_NEW(problem->error, marks, graph->count));
    for (smc_domain domain = SMC_CELLS; domain < SMC_DOMAINS; domain++) {
        memset(marks, 0, graph->count);
        for (size_t k = 0; k < lowered.integrand_count; k++)
            if (lowered.integrands[k].domain == domain)
                smc_graph_mark(graph, lowered.integrands[k].factors, SMC_TEST_SLOTS, marks);
        note_uses(graph, marks, domain, problem->parameter_domains);
    }
done:
    smc_lowered_form_release(&lowered);
    smc_graph_destroy(graph);
    free(values);
    free(marks);
    return status;
}

sumac_status sumac_problem_create(sumac_mesh *mesh, sumac_form *form, sumac_problem **problem)
{
    if (problem)
        *problem = NULL;
    if (!mesh && !form)
        return SUMAC_ERROR_ARGUMENT;
    smc_error *const error = mesh ? &mesh->context->error : &form->context->error;
    SMC_CHECK_GIVEN(error, mesh);
    SMC_CHECK_GIVEN(error, form);
    SMC_CHECK_GIVEN(error, problem);
    if (mesh->context != form->context)
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT,
                        "a problem needs a mesh and a form of one context");
    sumac_problem *made = NULL;
    SMC_CHECK(SMC_NEW(error, made, 1));
    made->mesh = smc_mesh_retain(mesh);
    made->form = smc_form_retain(form);
    made->error = error;
    made->frame = (smc_frame){
        .dimension = mesh->space_dimension,
        .order = form->order >= 0 ? (uint32_t)form->order : smc_geometric_order(mesh),
        .is_axisymmetric = form->is_axisymmetric,
    };
    sumac_status status = study_form(made);
    if (status == SUMAC_OK)
        status = smc_problem_make_fields(made);
    if (status == SUMAC_OK)
        *problem = made;
    else
        sumac_problem_destroy(made);
    return status;
}

void sumac_problem_destroy(sumac_problem *problem)
{
    if (!problem)
        return;
    for (size_t k = 0; k < problem->setting_count; k++)
        smc_setting_release(&problem->settings[k]);
    free(problem->settings);
    free(problem->parameter_domains);
    free(problem->exterior.list.facets);
    free(problem->interior.facets);
    for (uint32_t f = 0; f < SMC_MAX_FIELDS; f++)
        smc_space_release(problem->fields[f].space);
    free(problem->fixed);
    free(problem->prescribed);
    free(problem->state);
    sumac_form_destroy(problem->form);
    sumac_mesh_destroy(problem->mesh);
    free(problem);
}

int64_t sumac_problem_unknown_count(const sumac_problem *problem)
{
    return problem ? problem->unknown_count : 0;
}

sumac_status sumac_problem_unknown(const sumac_problem *problem, int64_t unknown,
                                   const char **field, int64_t *node, int32_t *component,
                                   int32_t *is_fixed)
{
    if (!problem)
        return SUMAC_ERROR_ARGUMENT;
    if (unknown < 0 || unknown >= sumac_problem_unknown_count(problem))
        return SMC_FAIL(problem->error, SUMAC_ERROR_ARGUMENT,
                        "there is no unknown %" PRId64 " among %" PRId64, unknown,
                        sumac_problem_unknown_count(problem));
    const int64_t own_node = unknown / problem->components;
    const int32_t own_component = (int32_t)(unknown % problem->components);
    if (field)
        *field = problem->form->fields[0].declared.name;
    if (node)
        *node = own_node;
    if (component)
        *component = own_component;
    if (is_fixed)
        *is_fixed = problem->fixed && problem->fixed[own_node] >> own_component & 1;
    return SUMAC_OK;
}

sumac_status smc_problem_copy_values(const sumac_problem *problem, const smc_declaration *what,
                                     sumac_place place, const double *values, int64_t count,
                                     double **copy)
{
    smc_quantity quantity = smc_quantity_of(problem->mesh, what->name, what->rank, place);
    const uint32_t width = smc_quantity_width(&quantity);
    smc_numbers numbers;
    /* Only a plan knows how many points there are. */
    if (place == SUMAC_AT_POINTS) {
        if (count <= 0 || count % width != 0 || count / width > UINT32_MAX)
            return SMC_FAIL(problem->error, SUMAC_ERROR_INPUT,
                            "'%s' needs values for every quadrature point, %" PRIu32
                            " at each, and was given %" PRId64,
                            what->name, width, count);
        quantity.place_count = (uint64_t)count / width;
    }
    SMC_CHECK(smc_numbers_from_host(&quantity, values, count, &numbers));
    SMC_CHECK(smc_numbers_check_finite(&quantity, &numbers, SMC_DOUBLE, NULL));
    SMC_CHECK(SMC_NEW(problem->error, *copy, (size_t)count));
    memcpy(*copy, values, (size_t)count * sizeof *values);
    return SUMAC_OK;
}

sumac_status smc_check_field(const sumac_form *form, const char *name, size_t length)
{
    const char *const field = form->fields[0].declared.name;
    if (strlen(field) == length && strncmp(field, name, length) == 0)
        return SUMAC_OK;
    return SMC_FAIL(&form->context->error, SUMAC_ERROR_INPUT,
                    "%s: unknown field '%.*s'; the form has '%s'", form->name, (int)length, name,
                    field);
}

sumac_status sumac_problem_set_state(sumac_problem *problem, const char *field,
                                     const char *expression)
{
    if (!problem)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK_GIVEN(problem->error, field);
    SMC_CHECK_GIVEN(problem->error, expression);
    const int64_t count = sumac_problem_unknown_count(problem);
    double *values = NULL;
    SMC_CHECK(smc_check_field(problem->form, field, strlen(field)));
    SMC_CHECK(SMC_NEW(problem->error, values, (size_t)count));
    sumac_status status = smc_interpolate(problem->mesh, expression,
                                          problem->form->fields[0].declared.rank, NULL, values);
    if (status == SUMAC_OK)
        status = sumac_problem_set_state_values(problem, field, values, count);
    free(values);
    return status;
}

sumac_status sumac_problem_set_state_values(sumac_problem *problem, const char *field,
                                            const double *values, int64_t count)
{
    if (!problem)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK_GIVEN(problem->error, field);
    SMC_CHECK_GIVEN(problem->error, values);
    double *state = NULL;
    SMC_CHECK(smc_check_field(problem->form, field, strlen(field)));
    SMC_CHECK(smc_problem_copy_values(problem, &problem->form->fields[0].declared, SUMAC_AT_NODES,
                                      values, count, &state));
    free(problem->state);
    problem->state = state;
    return SUMAC_OK;
}
