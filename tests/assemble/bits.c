#include "assemble/bits.h"

static const char flow_form[] =
    "field u : vector\n"
    "param viscosity, drag = 0\n"
    "v = test(u)\n"
    "residual viscosity * (1 + dot(u, u)) * inner(grad(u), grad(v)) + dot(grad(u) * u, v)\n"
    "residual boundary drag * dot(u, normal) * v.x\n";

static const char crystal_form[] =
    "field u : vector\n"
    "param fibre : vector, stiffness = 1, spring = 0\n"
    "strain = sym(grad(u))\n"
    "energy inner(strain, strain) + stiffness * dot(fibre, strain * fibre)^2 +\n"
    "       dot(fibre, u) * tr(strain) - u.x\n"
    "energy boundary spring * dot(u, normal)^2\n";

static const struct {
    const char *name, *form, *data;
    const char *vectors[2]; /* more data, in two dimensions and in three */
} physics_table[RICH_PHYSICS_COUNT] = {
    [RICH_HEAT] = {"heat",
                   "poisson",
                   "k=2+sin(3*x)*exp(-y); k=1e3@y>0.5; f=pow(2+x*x, 0.7); flux=0.3@x>0.3;"
                   "h=1+y*y@boundary; ambient=cos(x); fix u=1+sin(y)@x<0.3",
                   {"", ""}},
    [RICH_ELASTICITY] = {"elasticity",
                         "elasticity",
                         "E=3+sin(3*x)*exp(-y); E=70@y>0.5; nu=0.3; nu=0.2@x<0.3;"
                         "pressure=pow(2+y*y, 0.7)@x>0.3; fix u.y=0.1*exp(x)@x<0.3",
                         {"force=[1, x]; fix u=[y, 0.2]@x<0.3 and y<0.5",
                          "force=[1, x, -2]; fix u=[y, 0.2, z]@x<0.3 and y<0.5"}},
    [RICH_FLOW] = {"flow",
                   flow_form,
                   "viscosity=1+x*x; viscosity=9@y>0.5; drag=2@x>0.3; fix u.x=y@x<0.3",
                   {"state u=[sin(y), x*y]", "state u=[sin(y), x*y, z-x]"}},
    [RICH_CRYSTAL] = {"crystal",
                      crystal_form,
                      "stiffness=7@y>0.5; spring=3@x>0.3; fix u.y=1+y@x<0.3",
                      {"fibre=[0.3, 0.7]", "fibre=[0.3, 0.7, -1.1]"}},
};

const char *rich_name(rich_physics physics)
{
    return physics_table[physics].name;
}

sumac_problem *rich_problem(sumac_mesh *mesh, rich_physics physics)
{
    sumac_problem *const problem =
        make_problem(mesh, physics_table[physics].form, physics_table[physics].data);
    require(give(problem, physics_table[physics].vectors[mesh->space_dimension == 3]));
    return problem;
}

void check_schedules(const char *name, sumac_mesh *mesh, rich_physics physics,
                     const char *const *schedules)
{
    sumac_problem *const problem = rich_problem(mesh, physics);
    host_system expected = assemble_problem(problem, "strategy=globalnz");
    for (; *schedules; schedules++) {
        host_system system = assemble_problem(problem, *schedules);
        tap_ok(same_bits(&system, &expected), "%s, %s: %s", name, rich_name(physics), *schedules);
        release_system(&system);
    }
    release_system(&expected);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
}

void check_strategies(const char *name, sumac_mesh *mesh, rich_physics physics)
{
    static const char *const schedules[] = {"strategy=tiled shape=cpu",
                                            "strategy=tiled shape=gpu",
                                            "strategy=rank packing=cutoff",
                                            "strategy=rank packing=lpt",
                                            "strategy=rank packing=cutoff grouping=off",
                                            "strategy=rank packing=lpt grouping=off",
                                            NULL};
    check_schedules(name, mesh, physics, schedules);
}

void check_oracle_strategies(const char *name)
{
    check_strategies(name, oracle_mesh(name), RICH_HEAT);
    check_strategies(name, oracle_mesh(name), RICH_ELASTICITY);
}
