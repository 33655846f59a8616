/* Fails each allocation in turn, while meshes are made, refined and copied back. */
#include "mesh/fixture.h"
#include "support/faults.h"

static const double corners[] = {0, 0, 1, 0, 1, 1, 0, 1};
static const int64_t numbers[] = {4, 3, 1000000, 1}, cells[] = {4, 3, 1000000, 4, 1000000, 1};

static long build(sumac_mesh **mesh)
{
    long failures = 0;
    sumac_mesh_builder *builder = NULL;
    PERSIST(sumac_mesh_builder_create(context, 2, 1, &builder));
    PERSIST(sumac_mesh_builder_add_nodes(builder, 2, numbers, corners));
    PERSIST(sumac_mesh_builder_add_nodes(builder, 2, numbers + 2, corners + 4));
    PERSIST(sumac_mesh_builder_add_cells(builder, SUMAC_CELL_TRI3, 1, NULL, cells));
    PERSIST(sumac_mesh_builder_add_cells(builder, SUMAC_CELL_TRI3, 1, numbers + 2, cells + 3));
    PERSIST(sumac_mesh_builder_group_cells(builder, "steel", 2, numbers + 2));
    PERSIST(sumac_mesh_builder_group_facets(builder, "5", SUMAC_CELL_LINE2, 2, numbers));
    PERSIST(sumac_mesh_builder_group_nodes(builder, "pin", 1, numbers));
    PERSIST(sumac_mesh_builder_build(builder, SUMAC_UNUSED_REFUSE, mesh));
    sumac_mesh_builder_destroy(builder);
    return failures;
}

/* A cubic line that is its own mirror image. The pair of its ends is left to be found. */
static const char periodic_file[] =
    "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n4\n1 0 0 0\n2 3 0 0\n3 1 0 0\n4 2 0 0\n"
    "$EndNodes\n$Elements\n1\n1 26 0 1 2 3 4\n$EndElements\n$Periodic\n2\n"
    "0 2 1\nAffine 1 0 0 3 0 1 0 0 0 0 1 0 0 0 0 1\n0\n1 1 1\n2\n1 2\n2 1\n$EndPeriodic\n";

static long read_and_refine(const char *path, bool *is_right)
{
    long failures = 0;
    sumac_mesh *coarse = NULL, *fine = NULL;
    PERSIST(sumac_mesh_read(context, path, &coarse));
    PERSIST(sumac_mesh_refine(coarse, 1, &fine));
    *is_right &= fine->node_count == 7 && fine->link_count == 2 && fine->links[0].count == 1 &&
                 fine->links[1].count == 7;
    sumac_mesh_destroy(fine);
    sumac_mesh_destroy(coarse);
    return failures;
}

static long run(bool *is_right)
{
    sumac_mesh *built = NULL, *copy = NULL;
    long failures = build(&built);
    int64_t cell_numbers[2], nodes[6], count = 0;
    PERSIST(sumac_mesh_copy_cell_numbers(built, cell_numbers, 2));
    PERSIST(sumac_mesh_copy_group_nodes(built, "boundary", nodes, 4, &count));
    PERSIST(sumac_mesh_copy_cells(built, SUMAC_CELL_TRI3, 2, NULL, nodes));
    PERSIST(sumac_mesh_create(context, 3, 4, sumac_mesh_coordinates(built), SUMAC_CELL_TRI3, 2,
                              nodes, &copy));
    *is_right &= cell_numbers[0] == 1 && cell_numbers[1] == 1000000 && count == 4 &&
                 built->group_count == 3 && built->groups[1].count == 2 && copy->node_count == 4;
    sumac_mesh_destroy(copy);
    sumac_mesh_destroy(built);
    return failures;
}

int main(void)
{
    fixture_start();
    const char *const path = tap_scratch_path("periodic.msh");
    tap_write_file(path, periodic_file, sizeof periodic_file - 1);
    long failures = 0, allowed = 0;
    bool is_right = true;
    do {
        fault_after(allowed++);
        failures += run(&is_right);
        failures += read_and_refine(path, &is_right);
    } while (!fault_cancel());
    tap_ok(failures == allowed - 1 && failures > 0, "each of %ld faults is reported", failures);
    tap_ok(is_right && context->references == 1, "and the call can then be made again");
    return fixture_finish();
}
