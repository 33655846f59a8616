/* A sum adds by integral, then by type of cell, then in the order of the file. */
#include "assemble/meshes.h"

#include <math.h>
#include <stdio.h>

enum { SECTORS = 24, FACETS = SECTORS + SECTORS / 2, PARTS = SECTORS + FACETS, SCATTER = 7 };

/* Part k is a cell or a facet, and is the group k + 1. They are listed in the contract's order. */
typedef struct part {
    sumac_cell_type type;
    int64_t nodes[4];
} part;

static void add_rim_node(smc_mesh_builder *builder, int64_t number, double turns, double radius)
{
    const double position[3] = {radius * cos(2 * M_PI * turns), radius * sin(2 * M_PI * turns)};
    require(smc_mesh_builder_add_node(builder, number, position));
}

static void add_part(smc_mesh_builder *builder, const part *parts, int64_t k)
{
    /* Element numbers run backwards, and must not matter. */
    require(smc_mesh_builder_add_element(builder, parts[k].type, PARTS - k, parts[k].nodes,
                                         (int64_t[]){k + 1}, 1));
}

/* Triangles and quadrilaterals take turns round node 1, and in the file, in a scattered order. */
static sumac_mesh *make_wheel(void)
{
    smc_mesh_builder *const builder = start_mesh();
    part parts[PARTS];
    add_rim_node(builder, 1, 0, 0);
    for (int64_t sector = 0; sector < SECTORS; sector++) {
        add_rim_node(builder, 100 + sector, (double)sector / SECTORS, 1);
        add_rim_node(builder, 200 + sector, ((double)sector + 0.5) / SECTORS, 1.2);
    }
    for (int64_t k = 0; k < SECTORS / 2; k++) {
        const int64_t sector = 2 * k * SCATTER % SECTORS, tip = 201 + sector;
        const int64_t a = 100 + sector, b = a + 1, c = 100 + (sector + 2) % SECTORS;
        const int64_t quad = SECTORS / 2 + k, edge = SECTORS + k, edges = 3 * SECTORS / 2 + 2 * k;
        parts[quad] = (part){SUMAC_CELL_QUAD4, {1, b, tip, c}};
        parts[k] = (part){SUMAC_CELL_TRI3, {1, a, b}};
        parts[edge] = (part){SUMAC_CELL_LINE2, {a, b}};
        parts[edges] = (part){SUMAC_CELL_LINE2, {b, tip}};
        parts[edges + 1] = (part){SUMAC_CELL_LINE2, {tip, c}};
        const int64_t file_order[] = {edges + 1, edges, edge, quad, k};
        for (size_t i = 0; i < SMC_LENGTH(file_order); i++)
            add_part(builder, parts, file_order[i]);
    }
    return finish_mesh(builder);
}

/* Gives every part coefficients of its own size, or all but one part zeros. */
static host_system assemble_parts(sumac_mesh *mesh, int only, const char *options)
{
    sumac_problem *const problem = make_problem(mesh, "poisson", "ambient=0.7");
    for (int k = 0; k < PARTS; k++) {
        char data[128];
        const int size = only < 0 || only == k ? (k % 3 - 1) * 1000 + k + 1 : 0;
        (void)snprintf(data, sizeof data, "%s=%d/7@%d; %s=%d/3@%d", k < SECTORS ? "k" : "h", size,
                       k + 1, k < SECTORS ? "f" : "flux", size, k + 1);
        require(give(problem, data));
    }
    const host_system system = assemble_problem(problem, options);
    sumac_problem_destroy(problem);
    return system;
}

/* Whether the system is the serial sum of the parts, taken from `first` in steps of `step`. */
static bool is_sum(const host_system *system, const host_system *parts, int first, int step)
{
    bool is_same = true;
    for (size_t at = 0; at < system->entries + system->rows; at++) {
        const bool in_matrix = at < system->entries;
        double sum = 0;
        for (int k = 0; k < PARTS; k++) {
            const host_system *const own = &parts[(first + k * step) % PARTS];
            sum += in_matrix ? own->matrix[at] : own->vector[at - system->entries];
        }
        is_same &= sum == (in_matrix ? system->matrix[at] : system->vector[at - system->entries]);
    }
    return is_same;
}

int main(void)
{
    static const char *const schedules[] = {"strategy=tiled", "shape=cpu tile-size=3", "shape=gpu",
                                            "strategy=rank", "strategy=globalnz"};
    sumac_mesh *const mesh = make_wheel();
    host_system parts[PARTS];
    for (int k = 0; k < PARTS; k++)
        parts[k] = assemble_parts(mesh, k, "");
    for (size_t k = 0; k < (tap_is_full() ? SMC_LENGTH(schedules) : 1); k++) {
        host_system system = assemble_parts(mesh, -1, schedules[k]);
        tap_ok(is_sum(&system, parts, 0, 1), "%s: the sum of a serial loop", schedules[k]);
        tap_ok(!is_sum(&system, parts, PARTS - 1, PARTS - 1) && !is_sum(&system, parts, SECTORS, 1),
               "%s: not that of one that runs backwards, or takes facets first", schedules[k]);
        release_system(&system);
    }
    for (int k = 0; k < PARTS; k++)
        release_system(&parts[k]);
    sumac_mesh_destroy(mesh);
    return finish();
}
