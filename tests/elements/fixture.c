#include "elements/fixture.h"

sumac_code *make_code(const char *name, const char *body)
{
    sumac_code *code = NULL;
    require(sumac_code_create(test_context(), name, body, &code));
    return code;
}

void give_array(sumac_code *code, const char *name, sumac_type type, int64_t rows, int64_t columns,
                const void *values)
{
    const int64_t extents[] = {rows, columns};
    sumac_array *array = NULL;
    require(sumac_array_create(test_context(), name, type, 2, extents, SUMAC_ROW_MAJOR, &array));
    require(sumac_array_write(array, values, rows * columns));
    require(sumac_code_set_array(code, name, array));
    sumac_array_destroy(array);
}

int64_t *cell_nodes_of(const sumac_mesh *mesh, sumac_cell_type type)
{
    const int64_t cells = sumac_mesh_cell_count(mesh);
    int64_t *const nodes =
        allocate((size_t)(cells * sumac_cell_type_node_count(type)), sizeof *nodes);
    require(sumac_mesh_copy_cells(mesh, type, cells, NULL, nodes));
    return nodes;
}

sumac_connectivity *connectivity_of(const sumac_mesh *mesh, sumac_cell_type type,
                                    int32_t block_size)
{
    const int64_t size = sumac_mesh_node_count(mesh);
    const int32_t each = sumac_cell_type_node_count(type);
    int64_t *const nodes = cell_nodes_of(mesh, type);
    sumac_connectivity *connectivity = NULL;
    require(sumac_connectivity_create(test_context(), size, size, block_size, &connectivity));
    require(sumac_connectivity_add_cells(connectivity, sumac_mesh_cell_count(mesh), each, nodes,
                                         each, NULL));
    free(nodes);
    return connectivity;
}

sumac_status try_element_plan(const sumac_connectivity *connectivity, sumac_code *const *codes,
                              int32_t code_count, const char *options, sumac_plan **plan)
{
    sumac_options *const parsed = parse_options(options);
    const sumac_status status =
        sumac_plan_create_elements(connectivity, codes, code_count, parsed, plan);
    sumac_options_destroy(parsed);
    return status;
}
