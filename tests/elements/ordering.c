/* The order of a connectivity's rows keeps neighbours together, however the caller numbers them. */
#include "sum/ordering.h"
#include "elements/fixture.h"
#include "mesh/ordering.h"

/* How often each cell is computed, on average, by tiles of `tile_rows` rows. */
static double repeats(const smc_batch *batch, const smc_numbering *order, uint32_t tile_rows)
{
    size_t visits = 0;
    for (size_t cell = 0; cell < batch->count; cell++) {
        const uint32_t *const rows = batch->rows + cell * batch->rows_each;
        for (uint32_t a = 0; a < batch->rows_each; a++) {
            uint32_t first = 0;
            while (order->to_device[rows[first]] / tile_rows !=
                   order->to_device[rows[a]] / tile_rows)
                first++;
            visits += first == a;
        }
    }
    return (double)visits / (double)batch->count;
}

static void check_locality(sumac_cell_type type, int64_t divisions)
{
    sumac_mesh *mesh = distorted_box(type, divisions);
    const uint32_t count = mesh->node_count;
    int64_t *const numbers = allocate(count, sizeof *numbers);
    for (uint32_t node = 0; node < count; node++)
        numbers[node] = 1 + (int64_t)(uint32_t)(node * UINT32_C(2654435761));
    mesh = edited(mesh, (mesh_edit){.node_numbers = numbers, .scatters_cells = true});
    sumac_connectivity *const connectivity = connectivity_of(mesh, type, 1);
    uint32_t *const curve = allocate(count, sizeof *curve);
    smc_numbering *by_graph = NULL, *by_position = NULL;
    require(smc_connectivity_order(connectivity, &by_graph));
    require(smc_mesh_order_nodes(mesh, curve));
    require(smc_numbering_create(count, 1, curve, &by_position, &test_context()->error));
    for (uint32_t tile_rows = 40; tile_rows <= 1000; tile_rows *= 25) {
        const double found = repeats(connectivity->batches, by_graph, tile_rows);
        const double best = repeats(connectivity->batches, by_position, tile_rows);
        tap_ok(3 * found < 4 * best,
               "%s in tiles of %u: %.2f visits a cell, within a third of a Hilbert curve's %.2f",
               sumac_cell_type_name(type), (unsigned)tile_rows, found, best);
    }
    smc_numbering_release(by_graph);
    smc_numbering_release(by_position);
    sumac_connectivity_destroy(connectivity);
    sumac_mesh_destroy(mesh);
    free(numbers);
    free(curve);
}

/* Pairs that meet no other pair, a star, skipped indices, and rows in no cell. */
static void check_odd_graph(void)
{
    enum { ROWS = 90000, CELLS = 40000 };
    int64_t *const rows = allocate((size_t)2 * CELLS, sizeof *rows);
    for (int64_t k = 0; k < (int64_t)2 * CELLS; k++)
        rows[k] = k % 101 == 0 ? -1 : k > CELLS && k % 2 ? 7 : k;
    sumac_connectivity *connectivity = NULL;
    smc_numbering *order = NULL;
    require(sumac_connectivity_create(test_context(), ROWS, ROWS, 1, &connectivity));
    require(sumac_connectivity_add_cells(connectivity, CELLS, 2, rows, 2, NULL));
    require(smc_connectivity_order(connectivity, &order));
    bool is_permutation = true;
    for (uint32_t row = 0; row < ROWS; row++)
        is_permutation = is_permutation && order->to_file[order->to_device[row]] == row;
    tap_ok(is_permutation, "a graph in many pieces has each row once");
    smc_numbering_release(order);
    sumac_connectivity_destroy(connectivity);
    free(rows);
}

int main(void)
{
    check_locality(SUMAC_CELL_TET4, 24);
    check_locality(SUMAC_CELL_HEX8, 28);
    check_locality(SUMAC_CELL_TRI6, 80);
    check_odd_graph();
    return finish();
}
