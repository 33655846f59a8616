/* Rows are first gathered into clusters of about a cell each. Their graph is many times smaller
 * than that of the rows, however many unknowns a node has, and it is the one that is bisected. */
#include "sum/ordering.h"

#include "base/memory.h"
#include "sum/bisection.h"

static const uint32_t no_cluster = UINT32_MAX;

typedef struct clustering {
    const sumac_connectivity *connectivity;
    smc_error *error;
    uint32_t count;
    uint32_t *of_row;
} clustering;

static uint32_t first_cluster(const clustering *clusters, const uint32_t *rows, uint32_t count)
{
    for (uint32_t a = 0; a < count; a++)
        if (rows[a] != SMC_SKIPPED && clusters->of_row[rows[a]] != no_cluster)
            return clusters->of_row[rows[a]];
    return no_cluster;
}

/* An item's free rows either found a cluster, if it has no others, or join that of another. */
static void gather_rows(clustering *clusters, const smc_batch *batch, bool founds)
{
    for (size_t item = 0; batch->rows_each > 1 && item < batch->count; item++) {
        const uint32_t *const rows = batch->rows + item * batch->rows_each;
        const uint32_t known = first_cluster(clusters, rows, batch->rows_each);
        if (founds != (known == no_cluster))
            continue;
        bool has_members = false;
        for (uint32_t a = 0; a < batch->rows_each; a++) {
            if (rows[a] == SMC_SKIPPED || clusters->of_row[rows[a]] != no_cluster)
                continue;
            clusters->of_row[rows[a]] = founds ? clusters->count : known;
            has_members = true;
        }
        clusters->count += founds && has_members;
    }
}

static sumac_status find_clusters(clustering *clusters)
{
    const sumac_connectivity *const connectivity = clusters->connectivity;
    SMC_CHECK(SMC_NEW(clusters->error, clusters->of_row, connectivity->row_count));
    for (uint32_t row = 0; row < connectivity->row_count; row++)
        clusters->of_row[row] = no_cluster;
    for (size_t k = 0; k < connectivity->batch_count; k++)
        gather_rows(clusters, &connectivity->batches[k], true);
    for (size_t k = 0; k < connectivity->batch_count; k++)
        gather_rows(clusters, &connectivity->batches[k], false);
    return SUMAC_OK;
}

/* The distinct clusters of an item. Linking more than these few would cost more than it tells. */
enum { MAX_LINKED = 8 };

static uint32_t clusters_of_item(const clustering *clusters, const uint32_t *rows, uint32_t count,
                                 uint32_t linked[MAX_LINKED])
{
    uint32_t found = 0;
    for (uint32_t a = 0; a < count && found < MAX_LINKED; a++) {
        if (rows[a] == SMC_SKIPPED)
            continue;
        linked[found] = clusters->of_row[rows[a]];
        uint32_t first = 0;
        while (linked[first] != linked[found])
            first++;
        found += first == found;
    }
    return found;
}

/* Counts each cluster's links into `cursors`, and stores them too once they have room. */
static void link_clusters(const clustering *clusters, uint64_t *cursors, uint32_t *neighbours)
{
    const sumac_connectivity *const connectivity = clusters->connectivity;
    for (size_t k = 0; k < connectivity->batch_count; k++) {
        const smc_batch *const batch = &connectivity->batches[k];
        for (size_t item = 0; batch->rows_each > 1 && item < batch->count; item++) {
            uint32_t linked[MAX_LINKED];
            const uint32_t count = clusters_of_item(clusters, batch->rows + item * batch->rows_each,
                                                    batch->rows_each, linked);
            for (uint32_t a = 0; a < count; a++) {
                for (uint32_t b = 1; neighbours && b < count; b++)
                    neighbours[cursors[linked[a]] + b - 1] = linked[b - (b <= a)];
                cursors[linked[a]] += count - 1;
            }
        }
    }
}

static void drop_repeated_links(smc_adjacency *graph, uint32_t *seen_in)
{
    uint64_t kept = 0, begin = 0;
    for (uint32_t cluster = 0; cluster < graph->vertex_count; cluster++) {
        const uint64_t end = graph->starts[cluster + 1];
        for (uint64_t k = begin; k < end; k++) {
            const uint32_t neighbour = graph->neighbours[k];
            graph->neighbours[kept] = neighbour;
            kept += seen_in[neighbour] != cluster + 1;
            seen_in[neighbour] = cluster + 1;
        }
        graph->starts[cluster + 1] = kept;
        begin = end;
    }
}

/* Replaces counts with the total before each, and gives the total of all. */
static uint64_t counts_to_starts(uint64_t *counts, size_t length)
{
    uint64_t total = 0;
    for (size_t k = 0; k < length; k++) {
        const uint64_t count = counts[k];
        counts[k] = total;
        total += count;
    }
    return total;
}

/* Gives each cluster's position. */
static sumac_status order_clusters(const clustering *clusters, uint32_t *positions)
{
    sumac_status status = SUMAC_OK;
    smc_adjacency graph = {.vertex_count = clusters->count};
    uint32_t *order = NULL;
    SMC_TRY(SMC_NEW(clusters->error, graph.starts, (size_t)clusters->count + 1));
    SMC_TRY(SMC_NEW(clusters->error, order, clusters->count));
    link_clusters(clusters, graph.starts + 1, NULL);
    const uint64_t links = counts_to_starts(graph.starts + 1, clusters->count);
    SMC_TRY(SMC_NEW(clusters->error, graph.neighbours, links));
    link_clusters(clusters, graph.starts + 1, graph.neighbours);
    drop_repeated_links(&graph, order);
    SMC_TRY(smc_order_by_bisection(&graph, order, clusters->error));
    for (uint32_t position = 0; position < clusters->count; position++)
        positions[order[position]] = position;
done:
    free(graph.starts);
    free(graph.neighbours);
    free(order);
    return status;
}

/* Rows that share no cell with another come last, in the caller's order. */
static void list_rows(const clustering *clusters, const uint32_t *positions, uint64_t *cursors,
                      uint32_t *rows)
{
    const uint32_t row_count = clusters->connectivity->row_count;
    for (uint32_t row = 0; row < row_count; row++)
        cursors[positions[SMC_MIN(clusters->of_row[row], clusters->count)]]++;
    counts_to_starts(cursors, (size_t)clusters->count + 1);
    for (uint32_t row = 0; row < row_count; row++)
        rows[cursors[positions[SMC_MIN(clusters->of_row[row], clusters->count)]]++] = row;
}

sumac_status smc_connectivity_order(const sumac_connectivity *connectivity, smc_numbering **order)
{
    sumac_status status = SUMAC_OK;
    smc_error *const error = &connectivity->context->error;
    clustering clusters = {.connectivity = connectivity, .error = error};
    uint32_t *positions = NULL, *rows = NULL;
    uint64_t *cursors = NULL;
    *order = NULL;
    SMC_TRY(find_clusters(&clusters));
    SMC_TRY(SMC_NEW(error, positions, (size_t)clusters.count + 1));
    SMC_TRY(SMC_NEW(error, cursors, (size_t)clusters.count + 1));
    SMC_TRY(SMC_NEW(error, rows, connectivity->row_count));
    SMC_TRY(order_clusters(&clusters, positions));
    positions[clusters.count] = clusters.count;
    list_rows(&clusters, positions, cursors, rows);
    status =
        smc_numbering_create(connectivity->row_count, connectivity->block_size, rows, order, error);
done:
    free(clusters.of_row);
    free(positions);
    free(cursors);
    free(rows);
    return status;
}
