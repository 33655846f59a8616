/* Periodic problems whose solutions are known. */
#include "ties/reference.h"

#include <math.h>

#define WAVE "cos(2 * pi * x + 1) * sin(pi * y)"

/* The largest error at the nodes, relative to the solution's. */
static double error_of(sumac_problem *problem, const double *exact, bool checks_bits)
{
    sumac_plan *const plan = make_plan(problem, "");
    host_system system = assemble_plan(plan);
    double *const u = solve_and_expand(plan, &system);
    const double error = relative_error(u, exact, system.rows);
    if (checks_bits)
        tap_ok(has_fixed_bits(problem, &system, false), "the bits are fixed");
    free(u);
    release_system(&system);
    sumac_plan_destroy(plan);
    return error;
}

static double *sample(const sumac_problem *problem, double (*field)(const double *, size_t))
{
    const double *positions = NULL;
    int64_t count = 0;
    require(sumac_problem_nodes(problem, "u", &count, NULL, &positions));
    const size_t total = (size_t)sumac_problem_unknown_count(problem), each = total / (size_t)count;
    double *const values = allocate(total, sizeof *values);
    for (size_t k = 0; k < total; k++)
        values[k] = field(positions + 3 * (k / each), k % each);
    return values;
}

static double wave(const double *x, size_t component)
{
    (void)component;
    return cos(2 * M_PI * x[0] + 1) * sin(M_PI * x[1]);
}

static double wave_error(const char *form, const char *data, int32_t order, int64_t divisions,
                         bool checks_bits)
{
    sumac_mesh *const mesh = plain_box(SUMAC_CELL_QUAD4, divisions);
    sumac_problem *const problem = make_problem(mesh, form, "");
    require(sumac_problem_set_order(problem, order));
    require(give(problem, "f=5 * pi^2 * " WAVE));
    require(give(problem, data));
    require(sumac_problem_set_periodic(problem, NULL, "xmax", "xmin", NULL, NULL));
    double *const exact = sample(problem, wave);
    const double error = error_of(problem, exact, checks_bits);
    free(exact);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
    return error;
}

/* The data would spoil the solution if the periodic sides took part in the boundary integral. */
static void check_wave(const char *form, const char *data, int32_t order, int64_t divisions)
{
    const double coarse = wave_error(form, data, order, divisions, tap_is_full());
    const double fine = wave_error(form, data, order, 2 * divisions, false);
    tap_note("errors %.3g and %.3g", coarse, fine);
    tap_ok(log2(coarse / fine) > order + 0.7 && fine < 0.05,
           "%s at order %d converges to a periodic wave", form, (int)order);
}

static double squeeze(const double *x, size_t component)
{
    return component == 2 ? 0 : -0.26 * x[component];
}

/* Plane strain with E = 2 and nu = 0.3, under the stress diag(-1, -1, -0.6). The file's sides are
 * images only to about 1e-9. */
static void check_wedge(int32_t order)
{
    static const char form[] =
        "field u : vector\n"
        "e = sym(grad(u))\n"
        "stress = 2 / 1.3 * e + 0.6 / 0.52 * tr(e) * I\n"
        "residual inner(stress, grad(test(u)))\n"
        "residual boundary dot([normal.x, normal.y, 0.6 * normal.z], test(u))\n";
    sumac_mesh *mesh = NULL;
    require(
        sumac_mesh_read(test_context(), tap_source_path("tests/io/samples/wedge-40.msh"), &mesh));
    sumac_problem *const problem = make_problem(mesh, form, "");
    require(sumac_problem_set_order(problem, order));
    require(sumac_problem_set_periodic_from_mesh(problem, "u"));
    require(give(problem, "fix u.z=0@z<1e-9; fix u.y=0@y+z<1e-9 and x>0.99"));
    double *const exact = sample(problem, squeeze);
    tap_near(error_of(problem, exact, true), 0, 1e-7,
             "a sector from Gmsh, at order %d, shrinks as the whole cylinder does", (int)order);
    free(exact);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
}

int main(void)
{
    static const char walls[] = "fix u=0@ymin; fix u=0@ymax; flux=9";
    check_wave("poisson", walls, 1, 6);
    if (tap_is_full()) {
        check_wave("poisson", walls, 3, 3);
        check_wave("poisson-dg", "dirichlet=1", 2, 4);
        check_wedge(2);
    }
    return finish();
}
