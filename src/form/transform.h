/* Passes over a graph. None recurses, and each costs time in proportion to the graph. Failures are
 * remembered in the graph. `results` may be `roots`. */
#ifndef SUMAC_FORM_TRANSFORM_H
#define SUMAC_FORM_TRANSFORM_H

#include "form/graph.h"

/* Sets `marks[node]` to 1 for the roots and all that they use. Marks already set count as roots. */
void smc_graph_mark(const smc_graph *graph, const smc_expr *roots, size_t count, uint8_t *marks);

/* Gives what a leaf is to become, which may be `self`. It may add to the graph. */
typedef smc_expr smc_leaf_map(void *data, smc_expr self, smc_leaf leaf, uint32_t index);

/* Rebuilds the roots with their leaves replaced, simplifying on the way. */
void smc_graph_substitute(smc_graph *graph, const smc_expr *roots, size_t count, smc_leaf_map *map,
                          void *data, smc_expr *results);

/* Gives what a node that is not a leaf is to become, from the images of its operands. */
typedef smc_expr smc_node_rule(void *data, smc_expr self, const smc_expr images[3]);

/* Rebuilds the roots by a rule, which may fall back on smc_graph_rebuild(). Leaves stay. */
void smc_graph_rewrite(smc_graph *graph, const smc_expr *roots, size_t count, smc_node_rule *rule,
                       void *data, smc_expr *results);

/* A node's operation, on other operands. */
smc_expr smc_graph_rebuild(smc_graph *graph, smc_expr self, const smc_expr images[3]);

/* The derivatives of the roots by one leaf. */
void smc_graph_differentiate(smc_graph *graph, const smc_expr *roots, size_t count, smc_expr leaf,
                             smc_expr *results);

/* The derivatives of the roots by the chain rule, `map` giving that of each leaf. */
void smc_graph_chain(smc_graph *graph, const smc_expr *roots, size_t count, smc_leaf_map *map,
                     void *data, smc_expr *results);

#endif
