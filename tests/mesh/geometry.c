/* Which cells are sound, and their measure. */
#include "mesh/geometry.h"
#include "mesh/fixture.h"
#include "mesh/jacobian.h"

#include <math.h>
#include <string.h>

static double factor; /* the parameter of the motions below */

static void scale(double p[3])
{
    for (uint32_t d = 0; d < 3; d++)
        p[d] *= factor;
}

static void scale_x(double p[3])
{
    p[0] *= factor;
}

static void shift(double p[3])
{
    for (uint32_t d = 0; d < 3; d++)
        p[d] += factor;
}

/* About z, and then about x. */
static void rotate(double p[3])
{
    const double x = 0.6 * p[0] - 0.8 * p[1], y = 0.8 * p[0] + 0.6 * p[1], z = p[2];
    p[0] = x;
    p[1] = 0.28 * y - 0.96 * z;
    p[2] = 0.96 * y + 0.28 * z;
}

/* Every curved cell holds this map exactly. It takes the unit box to one of measure 3/2. */
static void bend(double p[3])
{
    p[0] += p[0] * p[0] / 2 + p[1] * p[1] / 4;
    p[1] += p[2] * p[2] / 4;
}

static void lift_to_parabola(double p[3])
{
    p[2] = factor * p[0] * p[0];
}

static bool has_measure(const sumac_mesh *mesh, double expected, double tolerance)
{
    return fabs(measure_of(mesh) / expected - 1) <= tolerance;
}

static void apply(sumac_mesh *mesh, void (*move)(double[3]), double parameter)
{
    factor = parameter;
    move_nodes(mesh, move == rotate || move == lift_to_parabola ? 3 : 0, move);
}

static bool accepts(sumac_cell_type type, void (*move)(double[3]), double parameter,
                    double expected, double tolerance)
{
    sumac_mesh *const mesh = box_mesh(type, 2, 1, 2);
    apply(mesh, move, parameter);
    const bool holds = has_measure(mesh, expected, tolerance);
    sumac_mesh_destroy(mesh);
    return holds;
}

static void test_sound_cells(sumac_cell_type type)
{
    const smc_cell *const cell = smc_cell_of(type);
    tap_ok(accepts(type, scale_x, -1, 1, 1e-14), "%s may be reversed", cell->name);
    tap_ok(accepts(type, scale_x, 1e-30, 1e-30, 1e-14), "%s may be thin", cell->name);
    tap_ok(accepts(type, shift, 1e9, 1, 1e-14), "%s may be far from the origin", cell->name);
    tap_ok(accepts(type, scale, 1e-100, pow(1e-100, cell->dimension), 1e-14) &&
               accepts(type, scale, 1e100, pow(1e100, cell->dimension), 1e-14),
           "%s may be tiny or huge", cell->name);
    if (cell->order >= 2)
        tap_ok(accepts(type, bend, 0, 1.5, 1e-14), "%s is measured on its curves", cell->name);
    if (cell->order >= 2 && cell->dimension < 3)
        tap_ok(accepts(type, lift_to_parabola, 3, sqrt(37) / 2 + asinh(6) / 12, 1e-10),
               "%s is measured on a steep parabola in space", cell->name);
}

static void test_squashed(sumac_cell_type type)
{
    const char *const name = sumac_cell_type_name(type);
    if (smc_cell_of(type)->dimension > 1) {
        sumac_mesh *const thin = box_mesh(type, 1, 1, 1);
        apply(thin, scale_x, 1e-10);
        apply(thin, rotate, 0);
        tap_ok(has_measure(thin, 1e-10, 1e-4), "%s may be thin and askew", name);
        sumac_mesh_destroy(thin);
    }
    sumac_mesh *const mesh = box_mesh(type, 1, 1, 1);
    apply(mesh, scale_x, 0);
    apply(mesh, rotate, 0);
    apply(mesh, shift, 1000.1);
    const sumac_status status = smc_mesh_check_cells(mesh);
    tap_fails(status, SUMAC_ERROR_INPUT, sumac_context_message(context), "cell 1 is flat",
              "%s that is flat but for round-off is refused", name);
    sumac_mesh_destroy(mesh);
}

static void test_single_cells(void)
{
    static const struct {
        element cell;
        double positions[8][3], measure;
        const char *message, *description;
    } cases[] = {
        {{SUMAC_CELL_HEX8, {1, 2, 3, 3, 4, 5, 6, 6}, 0},
         {{0}, {1}, {0, 1}, {0, 0, 1}, {1, 0, 1}, {0, 1, 1}},
         0.5,
         NULL,
         "a hex8 collapsed to a wedge"},
        {{SUMAC_CELL_HEX8, {1, 2, 3, 3, 4, 4, 4, 4}, 0},
         {{0}, {1}, {0, 1}, {0, 0, 1}},
         1.0 / 6,
         NULL,
         "a hex8 collapsed to a tetrahedron"},
        {{SUMAC_CELL_QUAD4, {1, 2, 3, 3}, 0},
         {{0}, {1}, {0, 0, 1}},
         0.5,
         NULL,
         "a quad4 collapsed in space"},
        {{SUMAC_CELL_QUAD4, {1, 2, 3, 4}, 0},
         {{0}, {1, 1e-8}, {2}, {1, 1}},
         1 - 1e-8,
         NULL,
         "a quad4 with a rounded straight corner"},
        {{SUMAC_CELL_TRI6, {1, 2, 3, 4, 5, 6}, 0},
         {{0}, {1}, {0, 1}, {0.25}, {0.5, 0.5}, {0, 0.25}},
         0.5,
         NULL,
         "a quarter-point tri6"},
        {{SUMAC_CELL_TET4, {1, 2, 3, 3}, 0},
         {{0}, {1}, {0, 1, 1}},
         0,
         "sample: tet4 cell 101 is flat: it has no volume",
         "a tet4 that repeats a node"},
        {{SUMAC_CELL_TRI3, {1, 2, 3}, 0},
         {{0.1, 0.3}, {0.2, 0.6}, {0.7, 2.1}},
         0,
         "no area",
         "a tri3 on a line"},
        {{SUMAC_CELL_QUAD4, {1, 2, 4, 3}, 0},
         {{0}, {1}, {1, 1}, {0, 1}},
         0,
         "sample: quad4 cell 101 is tangled: its Jacobian changes sign",
         "a bow tie"},
        {{SUMAC_CELL_QUAD4, {1, 2, 3, 4}, 0},
         {{0}, {1}, {0.49, 0.49}, {0, 1}},
         0,
         "tangled",
         "a dart"},
        {{SUMAC_CELL_QUAD4, {1, 2, 4, 3}, 0},
         {{0}, {1}, {1, 0, 1}, {0, 0, 1}},
         0,
         "folds back",
         "a bow tie in space"},
        {{SUMAC_CELL_LINE3, {1, 2, 3}, 0},
         {{0}, {1}, {0.2}},
         0,
         "changes sign",
         "a line3 past its quarter point"},
        {{SUMAC_CELL_LINE3, {1, 2, 3}, 0},
         {{0}, {1, 1, 1}, {0.9, 0.9, 0.9}},
         0,
         "folds back",
         "a line3 folded in space"},
        {{SUMAC_CELL_PYRAMID5, {1, 2, 3, 4, 5}, 0},
         {{0}, {1}, {0.4, 0.4}, {0, 1}, {0, 0, 1}},
         0,
         "tangled",
         "a pyramid on a dart"},
        /* Its Jacobian is (1 - 3 z) (1 - 2.5 z): positive at the vertices and at the centre. */
        {{SUMAC_CELL_HEX8, {1, 2, 3, 4, 5, 6, 7, 8}, 0},
         {{0}, {1}, {1, 1}, {0, 1}, {0, 0, 1}, {-2, 0, 1}, {-2, -1.5, 1}, {0, -1.5, 1}},
         0,
         "tangled",
         "a hex8 reversed in a thin layer"},
    };
    for (size_t c = 0; c < SMC_LENGTH(cases); c++) {
        sumac_mesh *const mesh = sample_mesh(cases[c].positions, 8, &cases[c].cell, 1);
        if (cases[c].message) {
            double measure = 0;
            const sumac_status status = sumac_mesh_measure(mesh, &measure);
            tap_fails(status, SUMAC_ERROR_INPUT, sumac_context_message(context), cases[c].message,
                      "%s is refused", cases[c].description);
        } else {
            tap_ok(has_measure(mesh, cases[c].measure, 1e-14), "%s is sound", cases[c].description);
        }
        sumac_mesh_destroy(mesh);
    }
}

enum { GRID = 13, GRID_POINTS = GRID * GRID * GRID };

/* The least Jacobian on a grid over the first cell, as a share of the largest. */
static double sampled_ratio(const sumac_mesh *mesh, sumac_cell_type type, const smc_jacobian *grid)
{
    const smc_scaled_mesh scaled = smc_mesh_scaled(mesh);
    smc_vector3 offsets[SMC_MAX_CELL_NODES];
    smc_gather_offsets(&scaled, mesh->blocks[type].nodes, smc_cell_of(type)->node_count, offsets);
    double least = INFINITY, most = -INFINITY;
    for (uint32_t q = 0; q < GRID_POINTS; q++) {
        const smc_vector3 density = smc_density_at(&grid[q], mesh->dimension, offsets);
        least = fmin(least, mesh->dimension == 2 ? density.z : density.x);
        most = fmax(most, mesh->dimension == 2 ? density.z : density.x);
    }
    return most > -least ? least / most : most / least;
}

static sumac_mesh *random_cell(sumac_cell_type type, double amplitude)
{
    const smc_cell *const cell = smc_cell_of(type);
    struct {
        double at[SMC_MAX_CELL_NODES][3];
    } nodes;
    element one = {.type = type};
    for (uint32_t a = 0; a < cell->node_count; a++) {
        one.nodes[a] = a + 1;
        smc_cell_node(type, a, nodes.at[a]);
        for (uint32_t d = 0; d < cell->dimension; d++)
            nodes.at[a][d] += amplitude * ((double)(next_random() % 2001) / 1000 - 1);
    }
    return sample_mesh((const double(*)[3])nodes.at, cell->node_count, &one, 1);
}

/* A grid proves a cell tangled, but only suggests that it is sound: hence the two margins. */
static void test_against_sampling(sumac_cell_type type)
{
    const smc_cell *const cell = smc_cell_of(type);
    smc_jacobian *grid = NULL;
    must(SMC_NEW(&context->error, grid, GRID_POINTS));
    /* The same count of points is a finer grid in a plane, which a quartic cell needs. */
    const uint32_t side = (uint32_t)(pow(GRID_POINTS + 0.5, 1.0 / cell->dimension));
    for (uint32_t q = 0; q < GRID_POINTS; q++) {
        double cube[3] = {0}, point[3];
        for (uint32_t d = 0, rest = q; d < cell->dimension; d++, rest /= side)
            cube[d] = (double)(rest % side) / (side - 1);
        smc_shape_from_cube(cell->shape, cube, point);
        smc_jacobian_at(type, point, &grid[q]);
    }
    const uint32_t trials = (tap_is_full() ? 2000U : 100U) / (cell->node_count > 27 ? 10U : 1U);
    const double amplitudes[] = {0.9, 0.3, 0.1, 0.05};
    uint32_t sound = 0, tangled = 0, wrong = 0;
    for (uint32_t trial = 0; trial < trials; trial++) {
        sumac_mesh *const mesh = random_cell(type, amplitudes[cell->order - 1] * trial / trials);
        const double ratio = sampled_ratio(mesh, type, grid);
        const bool is_accepted = smc_mesh_check_cells(mesh) == SUMAC_OK;
        wrong += is_accepted ? ratio < -1e-4 : ratio > 1e-2;
        sound += is_accepted;
        tangled += !is_accepted;
        sumac_mesh_destroy(mesh);
    }
    tap_ok(wrong == 0 && sound > 0 && tangled > 0, "%u sound and %u tangled %s agree with sampling",
           sound, tangled, cell->name);
    free(grid);
}

static void test_large_mesh(void)
{
    sumac_mesh *const mesh = box_mesh(SUMAC_CELL_QUAD4, 150, 150, 1);
    apply(mesh, bend, 0);
    use_threads("1");
    const double alone = measure_of(mesh);
    use_threads("5");
    tap_ok(measure_of(mesh) == alone, "threads do not change the measure");

    uint32_t *const nodes = mesh->blocks[SUMAC_CELL_QUAD4].nodes;
    for (size_t c = 9000; c < mesh->cell_count; c += 1000)
        memset(nodes + 4 * c, 0, 4 * sizeof *nodes);
    fails(smc_mesh_check_cells(mesh), SUMAC_ERROR_INPUT, "cell 9001 is flat",
          "the first of many bad cells is named");
    sumac_mesh_destroy(mesh);
}

static void test_misuse(void)
{
    sumac_mesh *const mesh = mixed_mesh();
    double measure = 0;
    tap_ok(has_measure(mesh, 1 + 1.0 / 6 + 1.0 / 12 + 0.5, 1e-15), "mixed cells add up");
    fails(sumac_mesh_measure(mesh, NULL), SUMAC_ERROR_ARGUMENT,
          "sumac_mesh_measure: measure is NULL", "a null result is refused");
    tap_ok(sumac_mesh_measure(NULL, &measure) == SUMAC_ERROR_ARGUMENT, "so is a null mesh");
    apply(mesh, scale, 1e200);
    fails(sumac_mesh_measure(mesh, &measure), SUMAC_ERROR_INPUT, "too large",
          "so is a volume past the largest double");
    sumac_mesh_destroy(mesh);
}

int main(void)
{
    fixture_start();
    for (sumac_cell_type type = SUMAC_CELL_LINE2; type <= SMC_LAST_CELL_TYPE; type++) {
        test_sound_cells(type);
        test_squashed(type);
        if (!smc_cell_of(type)->is_simplex || smc_cell_of(type)->order > 1)
            test_against_sampling(type);
    }
    test_single_cells();
    test_large_mesh();
    test_misuse();
    return fixture_finish();
}
