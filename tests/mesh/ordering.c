/* On a grid of 2^n nodes a side, a Hilbert curve steps from each node to a neighbour. */
#include "mesh/ordering.h"
#include "mesh/fixture.h"

#include <math.h>
#include <string.h>

static uint32_t *order_of(const sumac_mesh *mesh)
{
    uint32_t *order = NULL;
    must(SMC_NEW(&context->error, order, mesh->node_count));
    must(smc_mesh_order_nodes(mesh, order));
    return order;
}

/* Steps longer than `limit`; UINT32_MAX if the order is no permutation. */
static uint32_t count_jumps(const sumac_mesh *mesh, double limit)
{
    uint32_t *const order = order_of(mesh), jumps = 0;
    uint8_t *is_seen = NULL;
    must(SMC_NEW(&context->error, is_seen, mesh->node_count));
    for (uint32_t i = 0; i < mesh->node_count; i++) {
        if (order[i] >= mesh->node_count || is_seen[order[i]]++) {
            jumps = UINT32_MAX;
            break;
        }
        const double *const p = mesh->coordinates + 3 * (size_t)order[i];
        const double *const q = mesh->coordinates + 3 * (size_t)order[i > 0 ? i - 1 : 0];
        jumps += fabs(p[0] - q[0]) + fabs(p[1] - q[1]) + fabs(p[2] - q[2]) > 1.001 * limit;
    }
    free(is_seen);
    free(order);
    return jumps;
}

static void mirror(double position[3])
{
    position[0] = -position[0];
}

static void shrink(double position[3])
{
    for (uint32_t d = 0; d < 3; d++)
        position[d] *= 1e-12;
}

static void stretch(double position[3])
{
    position[1] *= 1023.0 / 3;
}

static void enlarge(double position[3])
{
    position[0] = (position[0] - 0.5) * 1.7e308 * 2;
}

static void gather(double position[3])
{
    position[0] = position[1] = position[2] = 3;
}

static void test_grid(sumac_cell_type type, int64_t divisions)
{
    sumac_mesh *const mesh = box_mesh(type, divisions, divisions, divisions);
    move_nodes(mesh, 0, mirror);
    use_threads("1");
    uint32_t *const alone = order_of(mesh);
    use_threads("4");
    uint32_t *const together = order_of(mesh);
    tap_ok(count_jumps(mesh, 1 / (double)divisions) == 0, "the curve never jumps in %uD",
           mesh->dimension);
    tap_ok(memcmp(alone, together, mesh->node_count * sizeof *alone) == 0,
           "threads do not change it");
    free(alone);
    free(together);
    sumac_mesh_destroy(mesh);
}

int main(void)
{
    fixture_start();
    test_grid(SUMAC_CELL_LINE2, 999);
    test_grid(SUMAC_CELL_QUAD4, 511);
    test_grid(SUMAC_CELL_HEX8, 31);

    sumac_mesh *mesh = box_mesh(SUMAC_CELL_HEX8, 15, 15, 15);
    move_nodes(mesh, 0, shrink);
    mesh->coordinates[3 * 1000] = 1;
    tap_ok(count_jumps(mesh, 1e-12 / 15) <= 2, "a cluster 1e-12 of the mesh's size is ordered too");
    move_nodes(mesh, 0, gather);
    tap_ok(count_jumps(mesh, 0) == 0, "nodes in one place get an order");
    sumac_mesh_destroy(mesh);

    mesh = box_mesh(SUMAC_CELL_QUAD4, 3, 1023, 1);
    move_nodes(mesh, 0, stretch);
    uint32_t *const order = order_of(mesh);
    bool is_compact = true;
    for (uint32_t i = 0; i < mesh->node_count; i++) /* nodes are numbered row by row */
        is_compact &= order[i] / 16 == order[i - i % 16] / 16;
    tap_ok(is_compact, "a long strip is cut into squares");
    free(order);
    move_nodes(mesh, 0, enlarge);
    tap_ok(count_jumps(mesh, INFINITY) == 0, "an extent past the largest double gets an order");
    sumac_mesh_destroy(mesh);
    return fixture_finish();
}
