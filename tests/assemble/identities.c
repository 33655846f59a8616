#include "assemble/identities.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const double round_off = 1e-12;

/* The host's measures are good to 1e-8, and no rule is exact for a curved length or area. */
static const double measure_tolerance = 1e-8, curved_tolerance = 1e-6;

typedef struct body {
    const char *name;
    sumac_mesh *mesh;
    size_t axes;
    double measure, boundary_measure;
    double measure_tolerance, boundary_tolerance; /* absolute */
    const char *options;                          /* a rule that is exact for the geometry */
} body;

static void check_mass(const body *self)
{
    host_system system = assemble(self->mesh, "mass", "rho=3", self->options);
    tap_near(sum_of(system.matrix, system.entries) / 3, self->measure, self->measure_tolerance,
             "%s: the mass matrix sums to the measure", self->name);
    release_system(&system);
}

/* The size of K u, beside that of its terms. */
static double response_to(const host_system *system, const double *u)
{
    double *const product = multiply(system, u);
    const double size = largest_of(product, system->rows);
    free(product);
    return size / (largest_of(system->matrix, system->entries) * largest_of(u, system->rows));
}

static void check_laplacian(const body *self)
{
    host_system system = assemble(self->mesh, "poisson", "k=2; f=5", self->options);
    double *const u = allocate(system.rows, sizeof *u);
    for (size_t node = 0; node < system.rows; node++)
        u[node] = 1;
    tap_near(response_to(&system, u), 0, round_off, "%s: constants do not diffuse", self->name);
    tap_near(sum_of(system.vector, system.rows) / 5, self->measure, self->measure_tolerance,
             "%s: a source sums to its resultant", self->name);

    /* The squares of the coordinates' gradients sum to the cells' dimension, on a surface too. */
    double energy = 0;
    for (size_t axis = 0; axis < self->axes; axis++) {
        for (size_t node = 0; node < system.rows; node++)
            u[node] = self->mesh->coordinates[3 * node + axis];
        energy += energy_of(&system, u);
    }
    tap_near(energy / 2 / self->mesh->dimension, self->measure, self->measure_tolerance,
             "%s: the coordinates have unit gradients", self->name);
    free(u);
    release_system(&system);
}

static void check_robin(const body *self)
{
    host_system system = assemble(self->mesh, "poisson", "h=2; ambient=3; flux=5", self->options);
    tap_near(sum_of(system.matrix, system.entries) / 2, self->boundary_measure,
             self->boundary_tolerance, "%s: a film sums to the boundary's measure", self->name);
    tap_near(sum_of(system.vector, system.rows) / (2 * 3 + 5), self->boundary_measure,
             self->boundary_tolerance, "%s: a flux and a film sum to their resultant", self->name);
    release_system(&system);
}

/* Moves along one axis if the two are the same, and else turns in their plane. */
static double response_to_rigid_motion(const body *self, const host_system *system, size_t i,
                                       size_t j)
{
    double *const u = allocate(system->rows, sizeof *u);
    for (size_t node = 0; node < self->mesh->node_count; node++) {
        const double *const position = self->mesh->coordinates + 3 * node;
        u[node * self->axes + i] = -position[j];
        u[node * self->axes + j] = i == j ? 1 : position[i];
    }
    const double response = response_to(system, u);
    free(u);
    return response;
}

static void check_rigid_motions(const body *self)
{
    host_system system = assemble(self->mesh, "elasticity", "E=7; nu=0.3", self->options);
    double total = 0;
    for (size_t i = 0; i < self->axes; i++)
        for (size_t j = i; j < self->axes; j++)
            total += response_to_rigid_motion(self, &system, i, j);
    tap_near(total, 0, round_off, "%s: rigid motions need no force", self->name);
    release_system(&system);
}

/* Each load is given as a multiple of (1, 2, 3), or of as many of those as there are axes. The
 * pressure has that gradient, so its resultant is the buoyancy, which fixes its sign. */
static void check_load(const body *self, const char *load, int force, int traction, int pressure)
{
    static const char *const directions[] = {NULL, "[1]", "[1, 2]", "[1, 2, 3]"};
    const char *const direction = directions[self->axes];
    char data[256];
    (void)snprintf(data, sizeof data,
                   "E=7; nu=0.3; force=%d*%s; traction=%d*%s; pressure=%d*(4+dot(%s, position))",
                   force, direction, traction, direction, pressure, direction);
    host_system system = assemble(self->mesh, "elasticity", data, self->options);
    const double expected = (force - pressure) * self->measure + traction * self->boundary_measure;
    double errors[3] = {0};
    for (size_t row = 0; row < system.rows; row++)
        errors[row % self->axes] += system.vector[row] / (double)(1 + row % self->axes);
    for (size_t axis = 0; axis < self->axes; axis++)
        errors[axis] -= expected;
    tap_near(largest_of(errors, self->axes), 0,
             traction ? self->boundary_tolerance : self->measure_tolerance,
             "%s: %s sums to its resultant", self->name, load);
    release_system(&system);
}

static void linear_field(const double p[3], double u[3])
{
    u[0] = 1 + 2 * p[0] - p[1] + 3 * p[2];
    u[1] = p[0] + 4 * p[1] - p[2];
    u[2] = 2 - 3 * p[0] + p[1] + p[2];
}

static void check_patch(const body *self)
{
    static const char *const data[] = {
        NULL, "E=7; nu=0.3; fix u=[1+2*x]@boundary", "E=7; nu=0.3; fix u=[1+2*x-y, x+4*y]@boundary",
        "E=7; nu=0.3; fix u=[1+2*x-y+3*z, x+4*y-z, 2-3*x+y+z]@boundary"};
    host_system system = assemble(self->mesh, "elasticity", data[self->axes], self->options);
    double *const u = interpolate(self->mesh, self->axes, linear_field);
    double *const product = multiply(&system, u);
    const bool has_free_rows = system.trace != (double)system.rows;
    tap_near(has_free_rows ? relative_error(product, system.vector, system.rows) : INFINITY, 0,
             round_off, "%s: a linear field passes the patch test", self->name);
    free(u);
    free(product);
    release_system(&system);
}

static double boundary_measure_of(const sumac_mesh *mesh)
{
    if (mesh->dimension == 1)
        return 2;
    sumac_mesh *const boundary = boundary_of(mesh);
    const double measure = measure_of(boundary);
    sumac_mesh_destroy(boundary);
    return measure;
}

static void check_body(const char *name, sumac_mesh *mesh, double boundary_measure)
{
    const bool fills_space = mesh->dimension == mesh->space_dimension;
    static const sumac_cell_type simplices[] = {SUMAC_CELL_POINT, SUMAC_CELL_LINE2, SUMAC_CELL_TRI3,
                                                SUMAC_CELL_TET4};
    const bool is_affine = mesh->blocks[simplices[mesh->dimension]].count == mesh->cell_count;
    const double measure = measure_of(mesh);
    const body self = {
        .name = name,
        .mesh = mesh,
        .axes = mesh->space_dimension,
        .measure = measure,
        .boundary_measure = boundary_measure,
        .measure_tolerance =
            measure * (is_affine || fills_space ? measure_tolerance : curved_tolerance),
        .boundary_tolerance = boundary_measure * (is_affine ? measure_tolerance : curved_tolerance),
        .options = is_affine ? "" : "quadrature=9"};
    check_mass(&self);
    check_laplacian(&self);
    check_robin(&self);
    if (fills_space) {
        check_rigid_motions(&self);
        check_load(&self, "a body force", 1, 0, 0);
        check_load(&self, "a traction", 0, 1, 0);
        check_load(&self, "a pressure", 0, 0, 1);
        check_patch(&self);
    }
    sumac_mesh_destroy(mesh);
}

void check_identities(const char *name, sumac_mesh *mesh)
{
    check_body(name, mesh, boundary_measure_of(mesh));
}

void check_oracle_identities(const char *name)
{
    char other[64];
    (void)snprintf(other, sizeof other, "%s, half reversed", name);
    check_identities(name, oracle_mesh(name));
    check_identities(other, edited(oracle_mesh(name), (mesh_edit){.reverses_every = 2}));
}

void check_box_identities(sumac_cell_type type)
{
    char other[64];
    (void)snprintf(other, sizeof other, "%s, reversed", sumac_cell_type_name(type));
    check_identities(sumac_cell_type_name(type), distorted_box(type, 3));
    check_identities(other, edited(distorted_box(type, 3), (mesh_edit){.reverses_every = 1}));
}

void check_collapsed_identities(void)
{
    sumac_mesh *const prisms = distorted_box(SUMAC_CELL_PRISM6, 3);
    const double boundary_measure = boundary_measure_of(prisms);
    check_body("collapsed hex8", edited(prisms, (mesh_edit){.collapses_prisms = true}),
               boundary_measure);
}
