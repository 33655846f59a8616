/* The default degrees of quadrature, and what overrides them. */
#include "assemble/meshes.h"

#include <stdio.h>

/* No rule here integrates these exactly, so each rule gives its own values. */
static const char data[] = "k=1+9*x^12; f=1+9*x^12";

static host_system assemble_at(sumac_mesh *mesh, const char *form, uint32_t degree)
{
    char options[32];
    (void)snprintf(options, sizeof options, "quadrature=%u", (unsigned)degree);
    return assemble(mesh, form, data, options);
}

static bool same_matrix(const host_system *a, const host_system *b)
{
    return relative_error(a->matrix, b->matrix, a->entries) < 1e-14;
}

static bool same_vector(const host_system *a, const host_system *b)
{
    return relative_error(a->vector, b->vector, a->rows) < 1e-14;
}

static void check_defaults(sumac_cell_type type, uint32_t order, bool is_simplex)
{
    sumac_mesh *const mesh = distorted_box(type, 2);
    host_system usual = assemble(mesh, "poisson", data, "");
    host_system high = assemble_at(mesh, "poisson", 2 * order);
    host_system low = assemble_at(mesh, "poisson", 2 * order - 2);
    tap_ok(same_matrix(&usual, &low) == is_simplex && same_matrix(&usual, &high) != is_simplex,
           "%s: gradients alone have the degree %s", sumac_cell_type_name(type),
           is_simplex ? "2p - 2" : "2p");
    tap_ok(same_vector(&usual, &high) && !same_vector(&usual, &low),
           "%s: a source has the degree 2p", sumac_cell_type_name(type));
    release_system(&usual);
    release_system(&high);
    release_system(&low);
    sumac_mesh_destroy(mesh);
}

#define FORM(integral) "field u : scalar\nparam k, f\nv = test(u)\nresidual " integral "\n"

/* The form must have the first degree by default, and take the second when told to. */
static void check_form(const char *name, const char *form, uint32_t degree, uint32_t other_degree)
{
    sumac_mesh *const mesh = distorted_box(SUMAC_CELL_TRI3, 2);
    host_system usual = assemble(mesh, form, data, "");
    host_system same = assemble_at(mesh, form, degree);
    host_system other = assemble_at(mesh, form, other_degree);
    tap_ok(same_matrix(&usual, &same) && !same_matrix(&usual, &other), "%s", name);
    release_system(&usual);
    release_system(&same);
    release_system(&other);
    sumac_mesh_destroy(mesh);
}

int main(void)
{
    check_defaults(SUMAC_CELL_TRI3, 1, true);
    check_form("a stated degree holds unless the option overrides it",
               FORM("degree 6 k * dot(grad(u), grad(v))"), 6, 2);
    if (!tap_is_full())
        return finish();
    check_form("a mass has the degree 2p", FORM("k * u * v"), 2, 4);
    check_form("so has a gradient against a value", FORM("k * grad(u).x * v"), 2, 0);
    check_form("and a value against a gradient", FORM("k * u * grad(v).x"), 2, 0);
    check_form("and a film", FORM("boundary k * u * v"), 2, 4);
    check_defaults(SUMAC_CELL_TET10, 2, true);
    check_defaults(SUMAC_CELL_QUAD4, 1, false);
    check_defaults(SUMAC_CELL_QUAD8, 2, false);
    check_defaults(SUMAC_CELL_PRISM6, 1, false);
    return finish();
}
