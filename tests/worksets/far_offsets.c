/* A matrix of more than 2^32 values, in little memory: all of its array but the two ends is one
 * piece of a file, mapped over and over. */
#include "elements/fixture.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

/* The cells share no nodes, so K is a dense block for each. The last piece starts at value 2^32. */
enum { NODES = 8, BLOCK = 64, PIECE_CELLS = 1024, PIECES = 1025, CELLS = PIECE_CELLS * PIECES };
enum { BLOCK_VALUES = BLOCK * BLOCK, PIECE_VALUES = PIECE_CELLS * BLOCK_VALUES };

static const size_t piece_bytes = PIECE_VALUES * sizeof(float);

static float *map_values(void)
{
    FILE *const file = tmpfile();
    if (!file || ftruncate(fileno(file), (off_t)(3 * piece_bytes)) != 0)
        return NULL;
    char *all = mmap(NULL, PIECES * piece_bytes, PROT_NONE, MAP_SHARED, fileno(file), 0);
    for (size_t k = 0; all != MAP_FAILED && k < PIECES; k++) {
        const size_t piece = k == 0 ? 0 : k < PIECES - 1 ? 1 : 2;
        if (mmap(all + k * piece_bytes, piece_bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED,
                 fileno(file), (off_t)(piece * piece_bytes)) == MAP_FAILED)
            all = MAP_FAILED;
    }
    (void)fclose(file);
    return all == MAP_FAILED ? NULL : (float *)(void *)all;
}

static sumac_plan *plan_cells(void)
{
    sumac_context *const context = test_context();
    sumac_connectivity *connectivity = NULL;
    sumac_plan *plan = NULL;
    const int64_t node_count = (int64_t)CELLS * NODES;
    int64_t *const nodes = allocate((size_t)node_count, sizeof *nodes);
    for (int64_t node = 0; node < node_count; node++)
        nodes[node] = node;
    require(
        sumac_connectivity_create(context, node_count, node_count, BLOCK / NODES, &connectivity));
    require(sumac_connectivity_add_cells(connectivity, CELLS, NODES, nodes, NODES, NULL));
    sumac_code *const code = make_code("numbers", "K(K_ROWS - 1, K_COLUMNS - 1) = cell + 1;");
    require(sumac_context_set_memory_limit(context, 640 << 20));
    require(try_element_plan(connectivity, &code, 1, "precision=single", &plan));
    sumac_code_destroy(code);
    sumac_connectivity_destroy(connectivity);
    free(nodes);
    return plan;
}

static bool has_its_cells(const float *values, size_t piece)
{
    for (size_t at = piece * PIECE_VALUES; at < (piece + 1) * PIECE_VALUES; at++) {
        const size_t expected = (at + 1) % BLOCK_VALUES ? 0 : (at + 1) / BLOCK_VALUES;
        if (values[at] != (float)expected)
            return false;
    }
    return true;
}

static void check(float *values)
{
    sumac_array *array = NULL;
    sumac_matrix *matrix = NULL;
    sumac_vector *diagonal = NULL;
    sumac_plan *const plan = plan_cells();
    const int64_t count = sumac_plan_entry_count(plan), rows = (int64_t)CELLS * BLOCK;
    tap_ok(count == (INT64_C(1) << 32) + PIECE_VALUES, "the plan counts past 2^32");
    require(
        sumac_array_wrap_host(test_context(), "K", SUMAC_FLOAT32, 1, &count, NULL, values, &array));
    require(sumac_plan_wrap_matrix(plan, array, &matrix));
    require(sumac_plan_assemble(plan, matrix, NULL));
    require(sumac_plan_wait(plan));
    tap_ok(has_its_cells(values, PIECES - 1), "the values past 2^32 are in their places");
    tap_ok(has_its_cells(values, 0), "and none has wrapped round to the start");

    double *const entries = allocate((size_t)rows, sizeof *entries);
    require(sumac_plan_create_vector(plan, &diagonal));
    require(sumac_matrix_diagonal(matrix, diagonal));
    require(sumac_context_set_memory_limit(test_context(), 0));
    require(sumac_vector_read(diagonal, entries, rows));
    tap_ok(entries[rows - 1] == CELLS, "an operation reads them there");
    free(entries);
    sumac_vector_destroy(diagonal);
    sumac_matrix_destroy(matrix);
    sumac_array_destroy(array);
    sumac_plan_destroy(plan);
}

int main(void)
{
    float *const values = tap_is_full() ? map_values() : NULL;
    if (values)
        check(values);
    else
        tap_skip(tap_is_full() ? "cannot map 16 GiB of addresses" : "not in the quick selection",
                 "offsets past 2^32");
    return finish();
}
