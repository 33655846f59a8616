#include "mesh/node_key.h"

#include "element/nodes.h"

#include <string.h>

smc_node_key smc_node_key_of(const uint32_t *vertices,
                             const uint32_t weights[SMC_MAX_CELL_VERTICES])
{
    smc_node_key key;
    uint32_t merged[SMC_MAX_CELL_VERTICES] = {0}, count = 0;
    memset(key.vertices, 0xff, sizeof key.vertices);
    for (uint32_t v = 0; v < SMC_MAX_CELL_VERTICES; v++) {
        if (weights[v] == 0)
            continue;
        uint32_t place = 0;
        while (key.vertices[place] < vertices[v])
            place++;
        if (key.vertices[place] != vertices[v]) {
            for (uint32_t k = count++; k > place; k--) {
                key.vertices[k] = key.vertices[k - 1];
                merged[k] = merged[k - 1];
            }
            key.vertices[place] = vertices[v];
            merged[place] = 0;
        }
        merged[place] += weights[v];
    }
    (void)smc_reduce_weights(merged);
    for (uint32_t v = 0; v < SMC_MAX_CELL_VERTICES; v++)
        key.weights[v] = (uint8_t)merged[v];
    return key;
}

int smc_compare_node_keys(const void *first, const void *second)
{
    const smc_node_key *const a = first, *const b = second;
    int sum_a = 0, sum_b = 0;
    for (uint32_t v = 0; v < SMC_MAX_CELL_VERTICES; v++) {
        if (a->vertices[v] != b->vertices[v])
            return a->vertices[v] < b->vertices[v] ? -1 : 1;
        sum_a += a->weights[v];
        sum_b += b->weights[v];
    }
    int difference = 0;
    for (uint32_t v = 0; difference == 0 && v < SMC_MAX_CELL_VERTICES; v++)
        difference = b->weights[v] * sum_a - a->weights[v] * sum_b;
    return difference;
}
