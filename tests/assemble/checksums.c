/* Every device must give the checksums in checksums.tsv. After a deliberate change of the
 * arithmetic, record them anew from the top of the sources:
 *
 *     build/tests/assemble/checksums --print >tests/assemble/checksums.tsv
 */
#include "assemble/bits.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    bool has_all_physics;
    const char *quick_physics;
} meshes[] = {
    {"tri3", true, ""},
    {"tri6", true, ""},
    {"tri6-straight", false, ""},
    {"quad4", true, ""},
    {"quad8", false, ""},
    {"quad9", false, ""},
    {"tri3-quad4", false, "heat"},
    {"tet4", true, "heat elasticity"},
    {"tet10", false, ""},
    {"tet10-straight", false, ""},
    {"hex8", false, "elasticity"},
    {"hex20", false, ""},
    {"hex27", false, ""},
    {"prism6", false, ""},
};

static uint64_t checksum_of(const char *name, rich_physics physics)
{
    sumac_mesh *const mesh = oracle_mesh(name);
    sumac_problem *const problem = rich_problem(mesh, physics);
    host_system system = assemble_problem(problem, "");
    const uint64_t checksum = system.checksum;
    release_system(&system);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
    return checksum;
}

/* Without a table, prints one. */
static void check_cases(const char *table)
{
    for (size_t k = 0; k < SMC_LENGTH(meshes); k++) {
        const rich_physics end = meshes[k].has_all_physics ? RICH_PHYSICS_COUNT : RICH_FLOW;
        for (rich_physics physics = RICH_HEAT; physics < end; physics++) {
            if (table && !tap_is_full() && !strstr(meshes[k].quick_physics, rich_name(physics)))
                continue;
            char row[128];
            (void)snprintf(row, sizeof row, "\n%s\t%s\t%016" PRIx64, meshes[k].name,
                           rich_name(physics), checksum_of(meshes[k].name, physics));
            if (table)
                tap_ok(strstr(table, row) != NULL, "%s", row + 1);
            else
                printf("%s\n", row + 1);
        }
    }
}

int main(int count, char **arguments)
{
    if (count == 2 && strcmp(arguments[1], "--print") == 0) {
        printf("# Recorded as checksums.c describes.\nmesh\tphysics\tchecksum\n");
        check_cases(NULL);
        sumac_context_destroy(test_context());
        return EXIT_SUCCESS;
    }
    char *const table = read_source_file("tests/assemble/checksums.tsv");
    if (table)
        check_cases(table);
    else
        tap_ok(false, "the table of checksums can be read");
    free(table);
    return finish();
}
