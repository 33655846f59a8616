#include "solve/parts.h"

#include "base/memory.h"

#include <string.h>

/* Each node points to a lower one of its part, or to itself. */
static uint32_t root_of(uint32_t *parents, uint32_t node)
{
    while (parents[node] != node)
        node = parents[node] = parents[parents[node]];
    return node;
}

/* Gives the root of both. */
static uint32_t join(uint32_t *parents, uint32_t root, uint32_t node)
{
    const uint32_t other = root_of(parents, node);
    return parents[SMC_MAX(root, other)] = SMC_MIN(root, other);
}

static void join_cells(const sumac_mesh *mesh, uint32_t *parents)
{
    for (uint32_t node = 0; node < mesh->node_count; node++)
        parents[node] = node;
    for (sumac_cell_type type = SUMAC_CELL_POINT; type <= SMC_LAST_CELL_TYPE; type++) {
        const uint32_t width = smc_cell_of(type)->node_count;
        const uint32_t count = smc_has_cells(mesh, type) ? mesh->blocks[type].count : 0;
        const uint32_t *nodes = mesh->blocks[type].nodes;
        for (uint32_t cell = 0; cell < count; cell++, nodes += width) {
            uint32_t root = root_of(parents, nodes[0]);
            for (uint32_t k = 1; k < width; k++)
                if (parents[nodes[k]] != root)
                    root = join(parents, root, nodes[k]);
        }
    }
}

/* Gives each of a space's nodes a node of the mesh in the same cell. */
static void anchor_nodes(const smc_space *space, uint32_t *anchors)
{
    const sumac_mesh *const mesh = space->mesh;
    for (uint32_t node = 0; space->is_geometric && node < space->node_count; node++)
        anchors[node] = node;
    for (sumac_cell_type type = SUMAC_CELL_POINT; type <= SMC_LAST_CELL_TYPE; type++) {
        if (space->is_geometric || !smc_has_cells(mesh, type))
            continue;
        const size_t width = space->elements[type].function_count;
        const size_t mesh_width = smc_cell_of(type)->node_count;
        for (size_t cell = 0; cell < mesh->blocks[type].count; cell++)
            for (size_t k = 0; k < width; k++)
                anchors[space->cell_nodes[type][cell * width + k]] =
                    mesh->blocks[type].nodes[cell * mesh_width];
    }
}

uint32_t smc_part_of_unknown(const smc_form_plan *plan, const smc_parts *parts, uint32_t unknown)
{
    uint32_t f = plan->supplies.form->field_count - 1;
    while (unknown < plan->fields[f].first_unknown)
        f--;
    const smc_problem_field *const field = &plan->fields[f];
    return parts->of_nodes[f][(unknown - field->first_unknown) / field->components];
}

/* While `anchored` has anchors in the place of parts. */
static void join_ties(const smc_form_plan *plan, const smc_parts *anchored, uint32_t *parents)
{
    const smc_equations *const slaves = &plan->ties.slaves;
    for (size_t k = 0; k < slaves->count; k++) {
        const smc_equation *const tie = &slaves->list[k];
        uint32_t root = root_of(parents, smc_part_of_unknown(plan, anchored, tie->slave));
        for (uint32_t m = 0; m < tie->master_count; m++)
            root =
                join(parents, root,
                     smc_part_of_unknown(plan, anchored, smc_masters_of(slaves, tie)[m].unknown));
    }
}

/* Turns the parents into parts. */
static sumac_status number_parts(const sumac_mesh *mesh, uint32_t *parents, smc_parts *parts)
{
    size_t capacity = 0;
    for (uint32_t node = 0; node < mesh->node_count; node++) {
        const double *const position = mesh->coordinates + 3 * (size_t)node;
        if (parents[node] == node) {
            SMC_CHECK(SMC_RESERVE(&mesh->context->error, parts->list, capacity, parts->count + 1U));
            smc_part *const part = &parts->list[parts->count];
            part->first_node = node;
            memcpy(part->low, position, sizeof part->low);
            memcpy(part->high, position, sizeof part->high);
            parents[node] = parts->count++;
            continue;
        }
        parents[node] = parents[parents[node]];
        smc_part *const part = &parts->list[parents[node]];
        for (size_t axis = 0; axis < 3; axis++) {
            part->low[axis] = SMC_MIN(part->low[axis], position[axis]);
            part->high[axis] = SMC_MAX(part->high[axis], position[axis]);
        }
    }
    return SUMAC_OK;
}

sumac_status smc_parts_find(const smc_form_plan *plan, bool follows_ties, smc_parts *parts)
{
    sumac_status status = SUMAC_OK;
    smc_error *const error = &plan->base.context->error;
    const uint32_t field_count = plan->supplies.form->field_count;
    uint32_t *parents = NULL;
    *parts = (smc_parts){0};
    SMC_TRY(SMC_NEW(error, parents, plan->mesh->node_count));
    join_cells(plan->mesh, parents);
    for (uint32_t f = 0; f < field_count; f++) {
        SMC_TRY(SMC_NEW(error, parts->of_nodes[f], plan->fields[f].space->node_count));
        anchor_nodes(plan->fields[f].space, parts->of_nodes[f]);
    }
    if (follows_ties)
        join_ties(plan, parts, parents);
    SMC_TRY(number_parts(plan->mesh, parents, parts));
    for (uint32_t f = 0; f < field_count; f++)
        for (uint32_t node = 0; node < plan->fields[f].space->node_count; node++)
            parts->of_nodes[f][node] = parents[parts->of_nodes[f][node]];
done:
    free(parents);
    return status;
}

void smc_parts_release(smc_parts *parts)
{
    free(parts->list);
    for (size_t f = 0; f < SMC_MAX_FIELDS; f++)
        free(parts->of_nodes[f]);
    *parts = (smc_parts){0};
}
