#include "assemble/selection.h"

#include "assemble/position.h"
#include "base/memory.h"
#include "mesh/groups.h"

#include <string.h>

sumac_status smc_exterior_require(const sumac_mesh *mesh, smc_exterior *exterior)
{
    if (!exterior->is_known)
        SMC_CHECK(smc_mesh_exterior_facets(mesh, &exterior->list));
    exterior->is_known = true;
    return SUMAC_OK;
}

sumac_status smc_selection_create(const sumac_mesh *mesh, smc_exterior *exterior, const char *text,
                                  smc_selection *selection)
{
    *selection = (smc_selection){.mesh = mesh, .exterior = exterior, .text = text};
    SMC_CHECK(smc_mesh_find_group(mesh, text, &selection->group));
    if (selection->group || strcmp(text, "boundary") == 0)
        return SUMAC_OK;
    if (strpbrk(text, "<>="))
        return smc_compile_condition(mesh, text, &selection->condition);

    smc_text groups = {0};
    smc_mesh_list_groups(mesh, &groups);
    smc_error_set(&mesh->context->error, "%s: unknown group '%s'; the mesh has %s", mesh->name,
                  text,
                  mesh->group_count > 0 ? smc_text_string(&groups)
                                        : "none, so use 'boundary' or a condition such as x<1e-9");
    smc_text_release(&groups);
    return SUMAC_ERROR_INPUT;
}

void smc_selection_release(smc_selection *selection)
{
    smc_evaluator_destroy(selection->condition);
    *selection = (smc_selection){0};
}

/* Gives a facet's nodes in the mesh, and its type. */
static const smc_cell *facet_nodes(const sumac_mesh *mesh, smc_facet facet, uint32_t *nodes)
{
    sumac_cell_type type = SUMAC_CELL_POINT;
    const uint32_t *const cell_nodes =
        smc_mesh_element_nodes(mesh, mesh->dimension, facet.cell, &type);
    const smc_cell *const shape = smc_cell_of(smc_cell_facet(type, facet.local, nodes));
    for (uint32_t a = 0; a < shape->node_count; a++)
        nodes[a] = cell_nodes[nodes[a]];
    return shape;
}

/* Tests the condition at the mean of some nodes. */
static bool holds_amid(const smc_selection *selection, const uint32_t *nodes, uint32_t count)
{
    const double *const coordinates = selection->mesh->coordinates;
    double centre[3], truth = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        /* Offsets from the first node keep a coordinate that all share exact. */
        const double first = coordinates[3 * (size_t)nodes[0] + axis];
        double offsets = 0;
        for (uint32_t a = 1; a < count; a++)
            offsets += coordinates[3 * (size_t)nodes[a] + axis] - first;
        centre[axis] = first + offsets / count;
    }
    smc_evaluate_at(selection->condition, centre, &truth);
    return truth != 0;
}

sumac_status smc_select_nodes(const smc_selection *selection, uint8_t *marks)
{
    const sumac_mesh *const mesh = selection->mesh;
    if (selection->group) {
        smc_group_mark_nodes(mesh, selection->group, marks);
    } else if (selection->condition) {
        for (uint32_t node = 0; node < mesh->node_count; node++)
            marks[node] = holds_amid(selection, &node, 1);
    } else {
        SMC_CHECK(smc_exterior_require(mesh, selection->exterior));
        for (size_t f = 0; f < selection->exterior->list.count; f++) {
            uint32_t nodes[SMC_MAX_CELL_NODES];
            const smc_cell *const facet =
                facet_nodes(mesh, selection->exterior->list.facets[f], nodes);
            for (uint32_t a = 0; a < facet->node_count; a++)
                marks[nodes[a]] = 1;
        }
    }
    return SUMAC_OK;
}

void smc_select_cells(const smc_selection *selection, uint8_t *marks)
{
    const sumac_mesh *const mesh = selection->mesh;
    const smc_group *const group = selection->group;
    for (uint32_t k = 0; group && group->dimension == mesh->dimension && k < group->count; k++)
        marks[group->members[k]] = 1;
    for (uint32_t cell = 0; selection->condition && cell < mesh->cell_count; cell++) {
        sumac_cell_type type = SUMAC_CELL_POINT;
        const uint32_t *const nodes = smc_mesh_element_nodes(mesh, mesh->dimension, cell, &type);
        marks[cell] = holds_amid(selection, nodes, smc_cell_of(type)->vertex_count);
    }
}

/* The centre decides at the edge of a flat part, and the vertices on a curved one, whose facets'
 * centres lie off it. */
static bool facet_meets_condition(const smc_selection *selection, smc_facet facet)
{
    uint32_t nodes[SMC_MAX_CELL_NODES];
    const uint32_t vertices = facet_nodes(selection->mesh, facet, nodes)->vertex_count;
    uint32_t inside = 0;
    while (inside < vertices && holds_amid(selection, &nodes[inside], 1))
        inside++;
    return inside == vertices || holds_amid(selection, nodes, vertices);
}

static sumac_status select_facets_of_cells(const smc_selection *selection, uint8_t *marks)
{
    const smc_facet_list *const exterior = &selection->exterior->list;
    uint8_t *cells = NULL;
    SMC_CHECK(SMC_NEW(&selection->mesh->context->error, cells, selection->mesh->cell_count));
    smc_select_cells(selection, cells);
    for (size_t f = 0; f < exterior->count; f++)
        marks[f] = cells[exterior->facets[f].cell];
    free(cells);
    return SUMAC_OK;
}

sumac_status smc_select_facets(const smc_selection *selection, uint8_t *marks)
{
    const sumac_mesh *const mesh = selection->mesh;
    const smc_facet_list *const exterior = &selection->exterior->list;
    SMC_CHECK(smc_exterior_require(mesh, selection->exterior));
    if (!selection->group) {
        for (size_t f = 0; f < exterior->count; f++)
            marks[f] =
                !selection->condition || facet_meets_condition(selection, exterior->facets[f]);
        return SUMAC_OK;
    }
    if (selection->group->dimension + 1 != mesh->dimension)
        return select_facets_of_cells(selection, marks);

    size_t others = 0;
    SMC_CHECK(smc_group_mark_facets(mesh, selection->group, exterior, marks, &others));
    if (others > 0)
        return SMC_FAIL(&mesh->context->error, SUMAC_ERROR_UNSUPPORTED,
                        "%s: %zu of the facets in group '%s' are not on the mesh's boundary, and "
                        "boundary integrals cover exterior facets only",
                        mesh->name, others, selection->text);
    return SUMAC_OK;
}
