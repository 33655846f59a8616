/* The fused compiler's shortcuts give the staged back-end's values, which take none of them, and
 * the same bits under either state, shape and lane count. */
#include "assemble/meshes.h"

#include <stdio.h>

#define SOLID "field u : vector\nparam mu = 2\nF = I + grad(u)\nJ = det(F)\nC = transpose(F) * F\n"
#define STRAINED "state u=[0.2*sin(x+2*y), 0.1*x*y-0.2*z, 0.1*cos(y-z)]; fix u.x=0.1*y@x<0.3;"
#define SCALAR "field u : scalar\nparam k = 2\nv = test(u)\n"
#define HEATED "state u=sin(x+2*y); fix u=y@x<0.3;"

typedef struct shortcut {
    const char *name;
    sumac_cell_type type;
    bool is_symmetric;
    const char *form, *data, *options;
} shortcut;

static const shortcut shortcuts[] = {
    {"conduction and reaction", SUMAC_CELL_HEX8, true,
     SCALAR "energy k * dot(grad(u), grad(u)) + u^4\n", HEATED "k=1+x*y", ""},
    {"an unsymmetric conductivity", SUMAC_CELL_HEX8, false,
     SCALAR "residual dot([[k, x, 0], [0, 3, y], [1, 0, 2]] * grad(u), grad(v))\n", HEATED, ""},
    {"advection", SUMAC_CELL_QUAD4, false,
     SCALAR "residual k * dot(grad(u), grad(v)) + u * dot([1, x], grad(u)) * v\n", HEATED, ""},
    {"a lumped mass", SUMAC_CELL_HEX8, true,
     SCALAR "residual k * dot(grad(u), grad(v)) + dt(u) * v\n", HEATED, "mass=lumped"},
    {"three points a direction", SUMAC_CELL_QUAD4, true,
     SCALAR "residual k * dot(grad(u), grad(v))\nresidual degree 4 u^3 * v\n", HEATED, ""},
    {"neo-Hooke", SUMAC_CELL_HEX8, true, "neohookean", STRAINED "E=1+x; nu=0.3", ""},
    {"neo-Hooke by its stress", SUMAC_CELL_TET4, true,
     SOLID "residual inner(F * (mu * I + (3 * log(J) - mu) * inv(C)), grad(test(u)))\n",
     STRAINED "mu=5@y>0.5", ""},
    {"St Venant and Kirchhoff", SUMAC_CELL_TET10, true,
     SOLID "energy tr(C - I)^2 + mu * inner(C - I, C - I)\n", STRAINED, ""},
    {"Mooney and Rivlin", SUMAC_CELL_TET4, true,
     SOLID "energy degree 2 mu * tr(C) + tr(cof(C)) - 8 * log(J) + dot(u, u)\n", STRAINED, ""},
};

static host_system assemble_with(const sumac_problem *problem, const shortcut *own,
                                 const char *schedule)
{
    char options[128];
    (void)snprintf(options, sizeof options, "%s %s", schedule, own->options);
    return assemble_problem(problem, options);
}

static void check(const shortcut *own)
{
    static const char *const schedules[] = {"shape=gpu state=compact", "shape=gpu state=full",
                                            "strategy=globalnz state=compact"};
    const char *const type = sumac_cell_type_name(own->type);
    sumac_mesh *const mesh = distorted_box(own->type, 3);
    sumac_problem *const problem = make_problem(mesh, own->form, own->data);
    host_system fused = assemble_with(problem, own, "shape=cpu state=full");
    for (size_t k = 0; k < (tap_is_full() ? SMC_LENGTH(schedules) : 1); k++) {
        host_system other = assemble_with(problem, own, schedules[k]);
        tap_ok(same_bits(&other, &fused) && is_symmetric(&other) == own->is_symmetric,
               "%s on %s: the same bits with %s", own->name, type, schedules[k]);
        release_system(&other);
    }
    if (tap_is_full()) {
        host_system staged = assemble_with(problem, own, "fusion=off");
        tap_near(system_error(&fused, &staged), 0, 1e-13, "%s on %s: as staged", own->name, type);
        release_system(&staged);
    }
    release_system(&fused);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
}

int main(void)
{
    for (size_t k = 0; k < (tap_is_full() ? SMC_LENGTH(shortcuts) : 1); k++)
        check(&shortcuts[k]);
    return finish();
}
