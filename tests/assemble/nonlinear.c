/* Jacobians of users' forms, against differences of their residuals. */
#include "assemble/meshes.h"

#include <math.h>

static const char reaction_form[] =
    "field u : scalar\n"
    "param drift : vector\n"
    "v = test(u)\n"
    "conductivity = exp(u / 2) + sqrt(1 + dot(grad(u), grad(u)))\n"
    "residual conductivity * dot(grad(u), grad(v)) + (u * dot(drift, grad(u)) + sin(u)) * v\n"
    "residual boundary (u^4 + dot(grad(u), normal)) * v\n";

static const char flow_form[] =
    "field u : vector\n"
    "v = test(u)\n"
    "residual (1 + dot(u, u)) * inner(sym(grad(u)), grad(v)) + dot(grad(u) * u, v)\n"
    "residual boundary dot(u, normal) * dot(u, v)\n";

static const char rubber_form[] =
    "field u : vector\n"
    "param mu = 2, lambda = 3\n"
    "F = I + grad(u)\n"
    "energy mu / 2 * (inner(F, F) - dim) - mu * log(det(F)) + lambda / 2 * log(det(F))^2\n";

static void state_field(const double p[3], double u[3])
{
    u[0] = 0.2 * sin(p[0] + 2 * p[1]) + 0.1 * p[2];
    u[1] = 0.1 * p[0] * p[1] - 0.2 * p[2];
    u[2] = 0.1 * cos(p[1] - p[2]);
}

static host_system assemble_along(sumac_problem *problem, const double *u, const double *direction,
                                  double step)
{
    const int64_t count = sumac_problem_unknown_count(problem);
    double *const state = allocate((size_t)count, sizeof *state);
    for (int64_t k = 0; k < count; k++)
        state[k] = u[k] + step * direction[k];
    require(sumac_problem_set_state_values(problem, "u", state, count));
    free(state);
    return assemble_problem(problem, "");
}

static void check_jacobian(const char *name, sumac_cell_type type, const char *form,
                           const char *data, bool has_energy)
{
    const double step = 1e-6;
    sumac_mesh *const mesh = distorted_box(type, 2);
    sumac_problem *const problem = make_problem(mesh, form, data);
    const size_t count = (size_t)sumac_problem_unknown_count(problem);
    double *const u = interpolate(mesh, count / mesh->node_count, state_field);
    double *const direction = allocate(count, sizeof *direction);
    for (size_t k = 0; k < count; k++)
        direction[k] = sin((double)(1 + k * k));

    host_system system = assemble_along(problem, u, direction, 0);
    host_system ahead = assemble_along(problem, u, direction, step);
    host_system behind = assemble_along(problem, u, direction, -step);
    double *const product = multiply(&system, direction);
    for (size_t k = 0; k < count; k++)
        behind.vector[k] = (behind.vector[k] - ahead.vector[k]) / (2 * step);
    tap_near(relative_error(product, behind.vector, count), 0, 1e-8, "%s on %s: K is -dF/du", name,
             sumac_cell_type_name(type));
    tap_ok(is_symmetric(&system) == has_energy, "%s on %s: K is %s", name,
           sumac_cell_type_name(type), has_energy ? "symmetric to the bit" : "not symmetric");

    free(product);
    free(direction);
    free(u);
    release_system(&system);
    release_system(&ahead);
    release_system(&behind);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
}

static void check_rubber(void)
{
    sumac_mesh *const mesh = distorted_box(SUMAC_CELL_TET4, 2);
    host_system linear = assemble(mesh, "elasticity", "E=5.2; nu=0.3", "");
    host_system at_rest = assemble(mesh, rubber_form, "", "");
    host_system turned =
        assemble(mesh, rubber_form, "state u=[0.6*x-0.8*y-x, 0.8*x+0.6*y-y, 1]", "");
    tap_near(relative_error(at_rest.matrix, linear.matrix, linear.entries), 0, 1e-13,
             "rubber at rest is linearly elastic");
    tap_near(largest_of(turned.vector, turned.rows), 0, 1e-13, "a large rotation needs no force");
    release_system(&linear);
    release_system(&at_rest);
    release_system(&turned);
    sumac_mesh_destroy(mesh);
}

int main(void)
{
    check_jacobian("rubber", SUMAC_CELL_TET4, rubber_form, "", true);
    if (!tap_is_full())
        return finish();
    check_rubber();
    check_jacobian("reaction", SUMAC_CELL_TRI3, reaction_form, "drift=[1, x]", false);
    check_jacobian("reaction", SUMAC_CELL_PRISM6, reaction_form, "drift=[1, x, -2]", false);
    check_jacobian("flow", SUMAC_CELL_QUAD9, flow_form, "", false);
    check_jacobian("flow", SUMAC_CELL_TET4, flow_form, "", false);
    check_jacobian("rubber", SUMAC_CELL_HEX8, rubber_form, "mu=1+x", true);
    check_jacobian("rubber", SUMAC_CELL_TRI6, rubber_form, "mu=5@x<0.5", true);
    return finish();
}
