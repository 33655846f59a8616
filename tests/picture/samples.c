#include "picture/files.h"

#include <math.h>
#include <stdio.h>

/* vtk_reader.py has the same polynomial. */
static double polynomial(const double x[3], uint32_t degree)
{
    return pow(0.3 + x[0] - 0.7 * x[1] + 0.4 * x[2], degree) + pow(x[1] + 0.5 * x[2], degree);
}

/* A mirrored solid has only left-handed cells. */
static void distort(sumac_mesh *mesh, double bend, bool is_mirrored)
{
    for (size_t node = 0; node < mesh->node_count; node++) {
        double *const x = &mesh->coordinates[3 * node];
        const double moved[] = {
            1.5 * x[0] + 0.3 * x[1] + 0.1 * x[2] + bend * sin(2 * x[1] + x[0] * (1 + x[2])),
            0.2 * x[0] + 0.9 * x[1] - 0.2 * x[2] + bend * cos(3 * x[0] + x[1] * x[2]),
            0.1 * x[0] + 0.3 * x[1] + 1.2 * x[2] + bend * sin(2 * x[0] * x[1] + x[2])};
        for (size_t d = 0; d < 3 && d < mesh->dimension; d++)
            x[d] = is_mirrored && d == 2 ? -moved[d] : moved[d];
    }
}

/* "X" is where a point was in the unit box, and "u" a polynomial of that, which the cells hold
 * exactly, however they are bent. */
static void write_sample(const char *folder, sumac_cell_type type, uint32_t order,
                         bool is_discontinuous, double bend, bool is_mirrored)
{
    sumac_results *const plain = results_on(unit_box(type, 2), order, is_discontinuous, false);
    sumac_mesh *const mesh = unit_box(type, 2);
    double measure = 0;
    distort(mesh, bend, is_mirrored);
    tap_require(sumac_mesh_measure(mesh, &measure), context);
    sumac_results *const results = results_on(mesh, order, is_discontinuous, true);
    double *const before = add_field(results, "X", VECTOR(3), give_position);
    double *const u = add_field(results, "u", SCALAR, give_x);
    for (uint32_t point = 0; point < results->sampling.point_count; point++) {
        const size_t node = smc_point_node(&results->sampling, point);
        give_position(&plain->sampling.positions[3 * node], &before[3 * (size_t)point]);
        u[point] = polynomial(&before[3 * (size_t)point], order);
    }
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s-order%u%s-%s%s.vtu", folder,
                   sumac_cell_type_name(type), (unsigned)order,
                   is_discontinuous ? "-discontinuous" : "", bend > 0 ? "bent" : "skewed",
                   is_mirrored ? "-mirrored" : "");
    sumac_output *output = NULL;
    tap_require(sumac_output_create(context, &output), context);
    tap_require(sumac_output_add_vtu(output, path, results), context);
    tap_require(sumac_output_commit(output), context);
    printf("%u %.17g %s\n", (unsigned)order, measure, path);
    sumac_output_destroy(output);
    destroy_results(results);
    destroy_results(plain);
}

void write_samples(const char *folder)
{
    for (sumac_cell_type type = SUMAC_CELL_LINE2; type <= SMC_LAST_CELL_TYPE; type++) {
        const smc_cell *const cell = smc_cell_of(type);
        const bool may_rise = cell->order == 1 && cell->shape != SMC_PYRAMID;
        for (uint32_t order = cell->order; order <= (may_rise ? SMC_MAX_ORDER : cell->order);
             order++) {
            write_sample(folder, type, order, false, 0, false);
            write_sample(folder, type, order, order > cell->order, 0.12, false);
            if (cell->dimension == 3)
                write_sample(folder, type, order, false, 0, true);
        }
    }
}
