/* Wrong data gets a message that names the cause, and leaves the problem as it was. */
#include "assemble/meshes.h"

#include <math.h>

static void expect(sumac_status status, sumac_status expected, const char *part, const char *name)
{
    tap_fails(status, expected, sumac_context_message(test_context()), part, "%s", name);
}

static const struct {
    const char *data, *message;
} refused[] = {
    {"E=1@nowhere", "unknown group 'nowhere'; the mesh has"},
    {"E=1@77", "unknown group '77'"},
    {"E=1@", "unknown group ''"},
    {"fix u=0@2:77", "unknown group '2:77'"},
    {"young=1", "unknown parameter 'young'; the form has E, nu, force"},
    {"fix v=0@xmin", "unknown field 'v'; the form has 'u'"},
    {"state v=0", "unknown field 'v'"},
    {"state u.w=0", "there is no 'u.w'"},
    {"fix u.z=0@xmin", "no 'u.z': on this mesh the field's components are x, y"},
    {"fix u.=0@xmin", "no 'u.'"},
    {"fix u.xy=0@xmin", "no 'u.xy'"},
    {"fix u.a=0@xmin", "no 'u.a'"},
    {"fix u=0@x<-1", "'x<-1' selects no node"},
    {"E=1@x>2", "'x>2' selects no cell"},
    {"E=1@xmin", "'xmin' selects no cell, which is where the form uses 'E'"},
    {"pressure=1@x>2", "'x>2' selects no exterior facet"},
    {"E=1@x<", "in 'x<'"},
    {"E=1+", "in '1+'"},
    {"E=nu", "'nu'"},
    {"E=[1, 2]", "in '[1, 2]'"},
    {"force=1", "in '1'"},
    {"force=[1, 2, 3]", "in '[1, 2, 3]'"},
    {"fix u=1@xmin", "in '1'"},
    {"fix u.x=1/(1-x)@ymax", "'1/(1-x)' is not finite at node"},
    {"state u=[sqrt(0.5-x), 0]", "is not finite at node"},
};

static void check_nodal_values(sumac_problem *problem)
{
    double values[18] = {0};
    expect(sumac_problem_set_values(problem, "force", SUMAC_AT_NODES, values, 9, NULL),
           SUMAC_ERROR_INPUT, "'force' needs 18 values, 2 at each node, and was given 9",
           "too few values");
    expect(sumac_problem_set_state_values(problem, "u", values, -1), SUMAC_ERROR_INPUT,
           "'u' needs 18 values", "a negative count");
    expect(sumac_problem_set_values(problem, "E", SUMAC_AT_NODES, values, 9, "nowhere"),
           SUMAC_ERROR_INPUT, "unknown group", "values on an unknown group");
    values[5] = NAN;
    expect(sumac_problem_set_state_values(problem, "u", values, 18), SUMAC_ERROR_INPUT,
           "'u' is not finite at node 3", "a NaN in the state");
}

static void check_settings(sumac_mesh *mesh)
{
    sumac_problem *const problem =
        make_problem(mesh, "elasticity", "E=2; nu=0.3; fix u.x=1@xmin; state u=[y, x*x]");
    host_system before = assemble_problem(problem, "");
    for (size_t k = 0; k < SMC_LENGTH(refused); k++)
        expect(give(problem, refused[k].data), SUMAC_ERROR_INPUT, refused[k].message,
               refused[k].data);
    check_nodal_values(problem);
    host_system after = assemble_problem(problem, "");
    tap_ok(same_bits(&after, &before), "none of those changed the problem");
    release_system(&before);
    release_system(&after);
    sumac_problem_destroy(problem);
}

static void check_plan(sumac_mesh *mesh, const char *form, const char *data, const char *message)
{
    sumac_problem *const problem = make_problem(mesh, form, data);
    sumac_plan *plan = NULL;
    expect(try_plan(problem, "", &plan), SUMAC_ERROR_INPUT, message, message);
    sumac_plan_destroy(plan);
    sumac_problem_destroy(problem);
}

static void check_plans(sumac_mesh *mesh)
{
    check_plan(mesh, "elasticity", "nu=0.3", "'E' has no default, and was given no value");
    check_plan(mesh, "elasticity", "nu=0.3; E=1@y<0.5",
               "tri3 cell 5: the parameter 'E' has no default, and no value here");
    check_plan(mesh, "field u : scalar\nparam h\nresidual boundary h * u * test(u)\n", "h=1@xmin",
               "'h' has no default, and no value on an exterior facet");
    check_plan(mesh, "elasticity", "E=1; nu=0.5", "elasticity:18: 'lambda' is not finite");
    check_plan(mesh, "elasticity", "E=1; nu=0.3; nu=-1@x>0.5", "'mu' is not finite");
    check_plan(mesh, "poisson", "k=1/0", "the value given to 'k' is not finite");
}

static void check_scalar_field(sumac_mesh *mesh)
{
    sumac_problem *const problem = make_problem(mesh, "poisson", "");
    expect(give(problem, "fix u.x=0@xmin"), SUMAC_ERROR_INPUT, "the field is a scalar",
           "a component of a scalar");
    sumac_problem_destroy(problem);
}

/* A triangle and a quadrilateral, whose shared edge is a group. */
static sumac_mesh *two_cells(double apex_x, double corner_y)
{
    const double nodes[][3] = {{0, 0}, {1, 0}, {1, 1}, {0, corner_y}, {apex_x, 0.5}};
    smc_mesh_builder *const builder = start_mesh();
    for (size_t k = 0; k < SMC_LENGTH(nodes); k++)
        require(smc_mesh_builder_add_node(builder, (int64_t)k + 1, nodes[k]));
    require(smc_mesh_builder_add_element(builder, SUMAC_CELL_QUAD4, 41, (int64_t[]){1, 2, 3, 4},
                                         NULL, 0));
    require(
        smc_mesh_builder_add_element(builder, SUMAC_CELL_TRI3, 42, (int64_t[]){2, 5, 3}, NULL, 0));
    require(smc_mesh_builder_add_element(builder, SUMAC_CELL_LINE2, 43, (int64_t[]){2, 3},
                                         (int64_t[]){1}, 1));
    require(smc_mesh_builder_name_group(builder, 1, 1, "seam"));
    return finish_mesh(builder);
}

static void check_meshes(void)
{
    sumac_mesh *const flat = two_cells(1, 1), *const tangled = two_cells(2, -1);
    sumac_mesh *const sound = two_cells(2, 1);
    check_plan(flat, "poisson", "", "test.msh: tri3 cell 42 is flat");
    check_plan(tangled, "poisson", "", "test.msh: quad4 cell 41 is tangled");
    sumac_problem *const problem = make_problem(sound, "poisson", "fix u=0@seam");
    expect(give(problem, "flux=1@seam"), SUMAC_ERROR_UNSUPPORTED,
           "facets in group 'seam' are not on the mesh's boundary", "a load on interior facets");
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(flat);
    sumac_mesh_destroy(tangled);
    sumac_mesh_destroy(sound);
}

int main(void)
{
    sumac_mesh *const mesh = plain_box(SUMAC_CELL_TRI3, 2);
    check_settings(mesh);
    check_plans(mesh);
    check_scalar_field(mesh);
    sumac_mesh_destroy(mesh);
    check_meshes();
    return finish();
}
