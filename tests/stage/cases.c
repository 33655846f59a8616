#include "stage/cases.h"

#include "assemble/meshes.h"
#include "assemble/problem.h"

#include <math.h>
#include <string.h>

static const char coupled[] =
    "field u : vector\n"
    "field p : scalar order - 1 discontinuous\n"
    "param k = 1, nodal = 1, cellwise = 1\n"
    "v = test(u)\n"
    "residual dot(dt(u) + grad(u) * u, v) + k * inner(grad(u), grad(v)) - p * div(v)\n"
    "residual (div(u) + dt(dt(p)) + cellwise * p^2 + grad(nodal).x) * test(p)\n"
    "residual interior (plus(k * p) * minus(nodal) + minus(k * cellwise * diameter * p)"
    " + dot(minus(grad(u)) * normal, plus(u))) * jump(test(p)) + t * x * minus(div(v)) * plus(p)\n";

static const char penalty[] =
    "field u : scalar discontinuous\n"
    "param k = 1\n"
    "v = test(u)\n"
    "residual k * dot(grad(u), grad(v)) - x * v\n"
    "residual interior 9 / diameter * jump(u) * jump(v)"
    " - dot(avg(k * grad(u)), normal) * jump(v) - dot(avg(k * grad(v)), normal) * jump(u)\n"
    "residual boundary 9 / diameter * u * v - dot(grad(u), normal) * v - dot(grad(v), normal) * "
    "u\n";

static const char transport[] = "field q : vector 2 discontinuous\n"
                                "flux = outer([q[0] * q[1], exp(q[0])], position)\n"
                                "residual dot(dt(q), test(q)) - inner(flux, grad(test(q)))\n"
                                "residual interior dot(avg(flux) * normal + jump(q) + "
                                "minus(grad(q)) * normal, jump(test(q)))\n";

/* Its facets need no gradients. */
static const char upwind[] = "field u : scalar discontinuous\n"
                             "residual dot(grad(u) - u^2 * position, grad(test(u))) + u * test(u)\n"
                             "residual interior (x * plus(u) + y * minus(u)^2) * jump(test(u))\n";

static const char two_rules[] = "field u : scalar\n"
                                "residual u * dot(grad(u), grad(test(u)))\n"
                                "residual degree 7 u^3 * test(u) + grad(u).y * grad(test(u)).z\n"
                                "residual boundary u^2 * test(u)\n";

static const char diffusion[] =
    "field u : scalar\n"
    "param nodal = 1\n"
    "residual (nodal + u^2) * dot(grad(u), grad(test(u))) + diameter * sin(u) * test(u)\n";

static const char source[] = "field u : scalar\n"
                             "residual dot(grad(u), grad(test(u))) - (x * y + z) * test(u)\n";

static const char solid[] = "field u : vector\n"
                            "F = I + grad(u) / 50\n"
                            "energy inner(F, F) - 2 * log(det(F)) + dot(u, u)\n";

static const char stokes[] =
    "field u : vector\n"
    "field p : scalar order - 1\n"
    "residual inner(grad(u), grad(test(u))) - p * div(test(u)) - test(p) * div(u)\n";

const stage_case stage_cases[] = {
    {"coupled fields on tri3", BOX, SUMAC_CELL_TRI3, 3, 2, coupled, "k=3@x<0.6", false},
    {"upwinding on quartic quadrilaterals", BOX, SUMAC_CELL_QUAD4, 3, 4, upwind, "", false},
    {"upwinding on cubic hexahedra", BOX, SUMAC_CELL_HEX8, 2, 3, upwind, "", false},
    {"two rules on hex27", BOX, SUMAC_CELL_HEX27, 1, 2, two_rules, "", false},
    {"coupled fields on quad9", BOX, SUMAC_CELL_QUAD9, 2, 3, coupled, "k=2+y@x<0.6", false},
    {"coupled fields on tet4", BOX, SUMAC_CELL_TET4, 1, 2, coupled, "k=3", false},
    {"a piecewise constant on hex8", BOX, SUMAC_CELL_HEX8, 2, 1, coupled, "k=3@x<0.6", false},
    {"interior penalty on line2", BOX, SUMAC_CELL_LINE2, 5, 4, penalty, "", true},
    {"interior penalty on tet4", BOX, SUMAC_CELL_TET4, 2, 3, penalty, "k=3@x<0.6", true},
    {"interior penalty on hex8", BOX, SUMAC_CELL_HEX8, 2, 2, penalty, "", true},
    {"transport on prism6", BOX, SUMAC_CELL_PRISM6, 2, 2, transport, "", false},
    {"transport on tet10", BOX, SUMAC_CELL_TET10, 1, 1, transport, "", false},
    {"transport on four types", MIXED_SOLID, SUMAC_CELL_POINT, 0, 1, transport, "", false},
    {"transport on a surface", SURFACE_OF_BOX, SUMAC_CELL_TET10, 1, 2, transport, "", false},
    {"diffusion on a curve", SURFACE_OF_BOX, SUMAC_CELL_QUAD9, 2, 3, diffusion, "", false},
    {"more points than tasks on tet10", BOX, SUMAC_CELL_TET10, 2, 2, source, "", true},
    {"diffusion on hex125", BOX, SUMAC_CELL_HEX125, 1, 4, diffusion, "", false},
    {"linear diffusion on tet35", BOX, SUMAC_CELL_TET35, 1, 1, diffusion, "", false},
    {"an energy on cubic hexahedra", BOX, SUMAC_CELL_HEX8, 1, 3, solid, "", true},
    {"Stokes on tet4", BOX, SUMAC_CELL_TET4, 2, 2, stokes, "", true},
};

size_t stage_case_count(void)
{
    return tap_is_full() ? SMC_LENGTH(stage_cases) : 2;
}

/* Turns a cell's nodes by a symmetry of its shape, so that facets meet in many ways. */
static void turn_point(smc_shape shape, uint32_t turn, double p[3])
{
    const double x = p[0], y = p[1], z = p[2];
    const bool is_triangular = shape == SMC_TRIANGLE || shape == SMC_PRISM;
    if (shape == SMC_LINE)
        p[0] = 1 - x;
    else if (turn % 2 == 0 && (shape == SMC_TETRAHEDRON || shape == SMC_HEXAHEDRON))
        memcpy(p, (double[]){y, z, x}, sizeof(double[3]));
    else if (shape == SMC_TETRAHEDRON)
        p[0] = 1 - x - y - z;
    else if (shape != SMC_PYRAMID)
        memcpy(p, (double[]){is_triangular ? 1 - x - y : 1 - y, x, z}, sizeof(double[3]));
}

static uint32_t turned_node(sumac_cell_type type, uint32_t node, uint32_t turns)
{
    double point[3], other[3];
    smc_cell_node(type, node, point);
    for (; turns > 1; turns /= 2)
        turn_point(smc_cell_of(type)->shape, turns, point);
    for (uint32_t a = 0;; a++) {
        smc_cell_node(type, a, other);
        if (fabs(other[0] - point[0]) + fabs(other[1] - point[1]) + fabs(other[2] - point[2]) <
            1e-9)
            return a;
    }
}

static sumac_mesh *turned(sumac_mesh *mesh)
{
    smc_mesh_builder *const builder = start_mesh();
    for (size_t node = 0; node < mesh->node_count; node++)
        require(smc_mesh_builder_add_node(builder, mesh->node_numbers[node],
                                          mesh->coordinates + 3 * node));
    for (uint32_t cell = 0; cell < mesh->cell_count; cell++) {
        sumac_cell_type type = SUMAC_CELL_POINT;
        const uint32_t *const nodes = smc_mesh_element_nodes(mesh, mesh->dimension, cell, &type);
        const smc_block *const block = &mesh->blocks[type];
        int64_t numbers[SMC_MAX_CELL_NODES];
        for (uint32_t a = 0; a < smc_cell_of(type)->node_count; a++)
            numbers[a] = mesh->node_numbers[nodes[turned_node(type, a, (cell + 1) * 37 % 101)]];
        require(smc_mesh_builder_add_element(builder, type, block->numbers[cell - block->first],
                                             numbers, NULL, 0));
    }
    sumac_mesh_destroy(mesh);
    return finish_mesh(builder);
}

static sumac_mesh *mesh_of(const stage_case *own)
{
    if (own->kind == MIXED_SOLID)
        return mixed_solid();
    sumac_mesh *const box = distorted_box(own->type, own->divisions);
    if (own->kind == BOX)
        return turned(box);
    sumac_mesh *const surface = boundary_of(box);
    sumac_mesh_destroy(box);
    return turned(surface);
}

static double *scattered_values(size_t count, double seed)
{
    double *const values = allocate(count, sizeof *values);
    for (size_t k = 0; k < count; k++)
        values[k] = 1 + 0.2 * sin(seed * (double)(k * k + 1));
    return values;
}

static void give_numbers(sumac_problem *problem, const char *name, sumac_place place, size_t count)
{
    double *const values = scattered_values(count, place);
    require(sumac_problem_set_values(problem, name, place, values, (int64_t)count, NULL));
    free(values);
}

sumac_problem *make_case(const stage_case *own)
{
    sumac_mesh *const mesh = mesh_of(own);
    sumac_problem *const problem = make_problem(mesh, own->form, "");
    require(sumac_problem_set_order(problem, own->order));
    require(give(problem, own->data));
    if (strstr(own->form, "nodal"))
        give_numbers(problem, "nodal", SUMAC_AT_NODES, mesh->node_count);
    if (strstr(own->form, "cellwise"))
        give_numbers(problem, "cellwise", SUMAC_AT_CELLS, mesh->cell_count);
    problem->state = scattered_values(problem->unknown_count, 3);
    for (size_t rate = 0; rate < SMC_LENGTH(problem->rates); rate++)
        problem->rates[rate] = scattered_values(problem->unknown_count, 4 + (double)rate);
    sumac_mesh_destroy(mesh);
    return problem;
}
