#include "space/layout.h"

/* A node's weights, with the sum 1. Equal ratios round to equal numbers. */
typedef struct shares {
    double of[SMC_MAX_CELL_VERTICES];
} shares;

static shares shares_of(const smc_finite_element *element, uint32_t function)
{
    uint32_t weights[SMC_MAX_CELL_VERTICES] = {0};
    const double sum = smc_finite_element_weights(element, function, weights);
    shares made;
    for (uint32_t v = 0; v < SMC_MAX_CELL_VERTICES; v++)
        made.of[v] = weights[v] / sum;
    return made;
}

static int compare_shares(const shares *a, const shares *b)
{
    for (uint32_t v = 0; v < SMC_MAX_CELL_VERTICES; v++)
        if (a->of[v] != b->of[v])
            return a->of[v] < b->of[v] ? -1 : 1;
    return 0;
}

uint32_t smc_function_vertices(const smc_finite_element *element, uint32_t function)
{
    const shares node = shares_of(element, function);
    uint32_t vertices = 0;
    for (uint32_t v = 0; v < SMC_MAX_CELL_VERTICES; v++)
        vertices |= (uint32_t)(node.of[v] > 0) << v;
    return vertices;
}

smc_corners smc_corners_of_set(uint32_t vertices)
{
    uint32_t places[SMC_MAX_CELL_VERTICES] = {0}, count = 0;
    for (uint32_t v = 0; v < SMC_MAX_CELL_VERTICES; v++)
        if (vertices >> v & 1)
            places[count++] = v;
    return smc_corners_of(places, count);
}

/* What the layout needs of the type's own nodes. */
typedef struct geometry {
    sumac_cell_type type;
    uint32_t node_count;
    shares nodes[SMC_MAX_CELL_NODES];
    uint32_t vertices[SMC_MAX_CELL_NODES];
} geometry;

static uint32_t find_mesh_node(const geometry *cell, const shares *node)
{
    for (uint32_t a = 0; a < cell->node_count; a++)
        if (compare_shares(&cell->nodes[a], node) == 0)
            return a;
    return SMC_NO_INDEX;
}

/* Nodes off the function's edge or face weigh nothing but round-off, which would move it out of a
 * plane that the others lie in. */
static smc_blend blend_within(const geometry *cell, const double point[3], uint32_t vertices)
{
    smc_blend blend = smc_blend_at(cell->type, point);
    const uint32_t count = blend.count;
    blend.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (cell->vertices[blend.nodes[i]] & ~vertices)
            continue;
        blend.nodes[blend.count] = blend.nodes[i];
        blend.weights[blend.count++] = blend.weights[i];
    }
    return blend;
}

static void add_to_entity(smc_layout *layout, uint32_t vertices, uint32_t function)
{
    smc_shared_entity *entity = layout->entities;
    while (entity->vertices != 0 && entity->vertices != vertices)
        entity++;
    layout->entity_count += entity->vertices == 0;
    entity->vertices = vertices;
    entity->corners = smc_corners_of_set(vertices);
    entity->functions[entity->function_count++] = (uint8_t)function;
}

/* The shares of an entity's corners, from the lowest node to the highest. */
static shares orient(const shares *node, smc_corners corners, uint32_t orientation)
{
    uint32_t below[SMC_MAX_ENTITY_VERTICES] = {0}, bit = 0, count = 1;
    for (; count < SMC_MAX_ENTITY_VERTICES && corners.places[count] != corners.places[count - 1];
         count++)
        for (uint32_t i = 0; i < count; i++)
            below[orientation >> bit++ & 1 ? i : count]++;
    shares sorted = {{0}};
    for (uint32_t i = 0; i < count; i++)
        sorted.of[below[i]] = node->of[corners.places[i]];
    return sorted;
}

static void rank_functions(smc_shared_entity *entity, const smc_finite_element *element)
{
    shares nodes[SMC_MAX_ENTITY_FUNCTIONS], sorted[SMC_MAX_ENTITY_FUNCTIONS];
    for (uint32_t k = 0; k < entity->function_count; k++)
        nodes[k] = shares_of(element, entity->functions[k]);
    for (uint32_t orientation = 0; orientation < SMC_ORIENTATIONS; orientation++) {
        for (uint32_t k = 0; k < entity->function_count; k++)
            sorted[k] = orient(&nodes[k], entity->corners, orientation);
        for (uint32_t k = 0; k < entity->function_count; k++)
            for (uint32_t other = 0; other < entity->function_count; other++)
                if (compare_shares(&sorted[other], &sorted[k]) > 0)
                    entity->ranks[orientation][k]++;
    }
}

void smc_layout_fill(smc_layout *layout, sumac_cell_type type, const smc_finite_element *element,
                     bool is_discontinuous)
{
    const smc_finite_element own = smc_finite_element_of(type);
    const uint32_t all_vertices = (1U << smc_cell_of(type)->vertex_count) - 1;
    geometry cell = {.type = type, .node_count = own.function_count};
    for (uint32_t a = 0; a < cell.node_count; a++) {
        cell.nodes[a] = shares_of(&own, a);
        cell.vertices[a] = smc_function_vertices(&own, a);
    }

    layout->function_count = element->function_count;
    for (uint32_t f = 0; f < element->function_count; f++) {
        const shares node = shares_of(element, f);
        const uint32_t vertices = smc_function_vertices(element, f);
        const uint32_t mesh_node = find_mesh_node(&cell, &node);
        double point[3];
        smc_finite_element_node(element, f, point);
        if (mesh_node == SMC_NO_INDEX)
            layout->blends[f] = blend_within(&cell, point, vertices);
        else
            layout->blends[f] = (smc_blend){.count = 1, .nodes = {(uint8_t)mesh_node}};
        layout->mesh_nodes[f] = is_discontinuous ? SMC_NO_INDEX : mesh_node;

        if (is_discontinuous || (vertices == all_vertices && mesh_node == SMC_NO_INDEX))
            layout->privates[layout->private_count++] = (uint8_t)f;
        else if (vertices != all_vertices && (vertices & (vertices - 1)) != 0)
            add_to_entity(layout, vertices, f);
    }
    for (uint32_t e = 0; e < layout->entity_count; e++)
        rank_functions(&layout->entities[e], element);
}
