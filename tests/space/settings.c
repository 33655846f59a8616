/* Where a problem's settings hold: on the sides of interior facets, and in the form's own groups.
 */
#include "assemble/meshes.h"
#include "assemble/problem.h"

#include <string.h>

static const char form[] = "field u : scalar discontinuous\n"
                           "param k = 1, h = 0, g = 0, w = 0, rate = 0\n"
                           "param C : matrix 4 = 0\n"
                           "history damage = 0\n"
                           "residual (k + tr(C) + damage) * u * test(u)\n"
                           "residual on left u * test(u)\n"
                           "residual interior (minus(k) + h + g) * jump(u) * jump(test(u))\n"
                           "residual boundary g * test(u)\n"
                           "functional load boundary = w * u\n"
                           "update damage = damage + rate * u\n";

/* Four unit cells in a row. The joint lies between the second and third, and the seam has it and
 * the first end. */
static sumac_mesh *row_of_cells(void)
{
    sumac_mesh_builder *builder = NULL;
    sumac_mesh *mesh = NULL;
    require(sumac_mesh_builder_create(test_context(), 1, 1, &builder));
    require(sumac_mesh_builder_add_nodes(builder, 5, NULL, (double[]){0, 1, 2, 3, 4}));
    require(sumac_mesh_builder_add_cells(builder, SUMAC_CELL_LINE2, 4, NULL,
                                         (int64_t[]){1, 2, 2, 3, 3, 4, 4, 5}));
    require(sumac_mesh_builder_group_cells(builder, "left", 2, (int64_t[]){1, 2}));
    require(sumac_mesh_builder_group_nodes(builder, "joint", 1, (int64_t[]){3}));
    require(sumac_mesh_builder_group_nodes(builder, "seam", 2, (int64_t[]){1, 3}));
    require(sumac_mesh_builder_build(builder, SUMAC_UNUSED_REFUSE, &mesh));
    sumac_mesh_builder_destroy(builder);
    return mesh;
}

/* The members of the last setting are the digits, by domain. */
static bool reaches(const sumac_problem *problem, const char *const digits[SMC_DOMAINS])
{
    bool holds = true;
    for (smc_domain domain = SMC_CELLS; domain < SMC_DOMAINS; domain++) {
        const smc_members *const members =
            &problem->settings[problem->setting_count - 1].members[domain];
        holds &= members->count == strlen(digits[domain]);
        for (size_t k = 0; holds && k < members->count; k++)
            holds = members->indices[k] == (uint32_t)(digits[domain][k] - '0');
    }
    return holds;
}

static void expect(sumac_status status, sumac_status expected, const char *part)
{
    tap_fails(status, expected, sumac_context_message(test_context()), part, "refused: %s", part);
}

static void check_members(sumac_problem *problem)
{
    static const struct {
        const char *data, *digits[SMC_DOMAINS];
    } cases[] = {
        {"k=2@left", {"01", "", "012"}},   {"k=2@x<=2", {"01", "", "012"}},
        {"h=2@joint", {"", "", "23"}},     {"h=2@x==3", {"", "", "45"}},
        {"g=2@seam", {"", "0", "23"}},     {"g=2@boundary", {"", "01", ""}},
        {"w=2@x>3", {"", "1", ""}},        {"rate=2@x>3", {"3", "", ""}},
        {"damage=x@left", {"01", "", ""}},
    };
    tap_ok(problem->setting_count == 1 && reaches(problem, (const char *[]){"01", "", ""}),
           "the group of an integral is set at once");
    require(sumac_problem_set_order(problem, 0));
    tap_ok(problem->setting_count == 1 && problem->interior.count == 3, "and at another order");
    for (size_t k = 0; k < SMC_LENGTH(cases); k++) {
        require(give(problem, cases[k].data));
        tap_ok(reaches(problem, cases[k].digits), "%s", cases[k].data);
    }
}

static void check_refusals(sumac_problem *problem)
{
    const double values[16] = {0};
    expect(give(problem, "h=1@boundary"), SUMAC_ERROR_INPUT,
           "'boundary' selects no interior facet, which is where the form uses 'h'");
    expect(give(problem, "w=1@joint"), SUMAC_ERROR_UNSUPPORTED, "not on the mesh's boundary");
    const char *const hidden = problem->form->parameters[problem->settings[0].parameter].name;
    expect(sumac_problem_set(problem, hidden, "0", NULL), SUMAC_ERROR_INPUT, "unknown parameter");
    const char *const list = strstr(sumac_context_message(test_context()), "; ");
    tap_ok(list && strcmp(list, "; the form has k, h, g, w, rate, C, damage") == 0,
           "a group's parameter is not listed");
    expect(sumac_problem_declare(problem, "h", SUMAC_AT_POINTS, NULL), SUMAC_ERROR_UNSUPPORTED,
           "integral uses 'h'");
    expect(sumac_problem_set_values(problem, "damage", SUMAC_AT_CELLS, values, 4, NULL),
           SUMAC_ERROR_INPUT, "'damage' is a history");
    expect(give(problem, "damage=t"), SUMAC_ERROR_INPUT, "in 't', column 1");
    expect(sumac_problem_set_values(problem, "C", SUMAC_UNIFORM, values, 1, NULL),
           SUMAC_ERROR_INPUT, "it needs 16 values");
    tap_ok(sumac_problem_set_values(problem, "C", SUMAC_UNIFORM, values, 16, NULL) == SUMAC_OK &&
               sumac_problem_set_values(problem, "damage", SUMAC_AT_POINTS, values, 4, NULL) ==
                   SUMAC_OK,
           "a matrix of a stated size, and a history at points");
}

static void check_missing_group(void)
{
    sumac_mesh *const mesh = plain_box(SUMAC_CELL_LINE2, 2);
    sumac_form *parsed = NULL;
    sumac_problem *problem = NULL;
    require(sumac_form_parse(test_context(), form, "damage.form", &parsed));
    expect(sumac_problem_create(mesh, parsed, &problem), SUMAC_ERROR_INPUT,
           "damage.form has an integral on 'left': ");
    sumac_form_destroy(parsed);
    require(sumac_form_parse(test_context(),
                             "field u : scalar\nresidual boundary on xmax u * test(u)\n"
                             "residual on xmax -test(u)\n",
                             "robin.form", &parsed));
    expect(sumac_problem_create(mesh, parsed, &problem), SUMAC_ERROR_INPUT,
           "'xmax' selects no cell");
    sumac_form_destroy(parsed);
    sumac_mesh_destroy(mesh);
}

int main(void)
{
    sumac_mesh *const mesh = row_of_cells();
    sumac_problem *const problem = make_problem(mesh, form, "");
    check_members(problem);
    check_refusals(problem);
    check_missing_group();
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
    return finish();
}
