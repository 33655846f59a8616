/* The mass matrices of other projects' meshes, against the measures in their manifest. */
#include "assemble/fixture.h"

#include <string.h>

#define CORPUS "../shared/corpus/"

enum { FILE_NAME = 0, CELL_TYPES = 7, MEASURE = 12, COLUMN_COUNT };

static void check_mass(const char *file, double measure)
{
    sumac_mesh *mesh = NULL;
    require(sumac_mesh_read(test_context(), tap_source_path(CORPUS "%s", file), &mesh));
    /* This degree is exact for the volume of any cell of second order. */
    host_system system = assemble(mesh, "mass", "", "quadrature=9");
    tap_near(sum_of(system.matrix, system.entries), measure, 1e-8 * measure, "%s", file);
    release_system(&system);
    sumac_mesh_destroy(mesh);
}

int main(void)
{
    char *const manifest = read_source_file(CORPUS "MANIFEST.tsv");
    if (!manifest) {
        tap_skip("there is no " CORPUS " beside the sources", "other projects' meshes");
        return finish();
    }
    int count = 0;
    for (char *rest = manifest; rest;) {
        char *row[COLUMN_COUNT];
        if (!next_row(&rest, row, COLUMN_COUNT) || !strstr(row[FILE_NAME], ".msh"))
            continue;
        if (tap_is_full() || (strstr(row[CELL_TYPES], "tri3") && !strchr(row[CELL_TYPES], ' '))) {
            check_mass(row[FILE_NAME], strtod(row[MEASURE], NULL));
            count++;
        }
    }
    tap_ok(count > 0, "the manifest lists Gmsh files");
    free(manifest);
    return finish();
}
