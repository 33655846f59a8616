/* Looking groups up and listing them. */
#include "mesh/groups.h"
#include "mesh/fixture.h"

#include <string.h>

static sumac_mesh *named_mesh(int64_t further_groups)
{
    smc_mesh_builder *builder = NULL;
    sumac_mesh *mesh = NULL;
    must(smc_mesh_builder_create(context, "rod", &builder));
    must(smc_mesh_builder_name_group(builder, 1, 1, "steel bar"));
    must(smc_mesh_builder_add_node(builder, 1, (double[3]){0}));
    must(smc_mesh_builder_add_node(builder, 2, (double[3]){1}));
    must(smc_mesh_builder_add_element(builder, SUMAC_CELL_LINE2, 1, (int64_t[]){1, 2},
                                      (int64_t[]){9, 1, 5, 5}, 4));
    must(smc_mesh_builder_add_element(builder, SUMAC_CELL_POINT, 2, (int64_t[]){2},
                                      (int64_t[]){1, 3}, 2));
    must(smc_mesh_builder_name_group(builder, 0, 3, "5"));
    must(smc_mesh_builder_name_group(builder, 1, 5, "twin"));
    must(smc_mesh_builder_name_group(builder, 2, 8, "twin"));
    for (int64_t g = 0; g < further_groups; g++)
        must(smc_mesh_builder_name_group(builder, 3, 100 + g, "more"));
    must(smc_mesh_builder_finish(builder, &mesh));
    smc_mesh_builder_destroy(builder);
    return mesh;
}

static bool finds(const sumac_mesh *mesh, const char *text, uint32_t dimension, int64_t tag)
{
    const smc_group *const group = group_of(mesh, text);
    return group->dimension == dimension && group->tag == tag;
}

static bool misses(const sumac_mesh *mesh, const char *text)
{
    const smc_group *group = mesh->groups;
    return smc_mesh_find_group(mesh, text, &group) == SUMAC_OK && !group;
}

static bool list_ends_with(const sumac_mesh *mesh, const char *ending)
{
    smc_text text = {0};
    smc_mesh_list_groups(mesh, &text);
    const bool holds = text.length >= strlen(ending) &&
                       strcmp(smc_text_string(&text) + text.length - strlen(ending), ending) == 0;
    smc_text_release(&text);
    return holds;
}

static void test_description(const sumac_mesh *mesh)
{
    const char *name = NULL;
    int32_t dimension = 0;
    int64_t tag = 0, count = -1;
    must(sumac_mesh_group(mesh, 5, &name, &dimension, &tag, &count));
    tap_ok(sumac_mesh_group_count(mesh) == 6 && strcmp(name, "twin") == 0 && dimension == 2 &&
               tag == 8 && count == 0,
           "a named group with no elements remains");
    must(sumac_mesh_group(mesh, 0, &name, NULL, NULL, NULL));
    tap_ok(*name == '\0', "an unnamed group has an empty name");
    fails(sumac_mesh_group(mesh, 6, NULL, NULL, NULL, NULL), SUMAC_ERROR_ARGUMENT, "index 6",
          "an index past the end is refused");
    fails(sumac_mesh_group(mesh, -1, NULL, NULL, NULL, NULL), SUMAC_ERROR_ARGUMENT, "index -1",
          "so is a negative one");
    tap_ok(sumac_mesh_group(NULL, 0, NULL, NULL, NULL, NULL) == SUMAC_ERROR_ARGUMENT,
           "so is a null mesh");
}

int main(void)
{
    fixture_start();
    sumac_mesh *mesh = named_mesh(0);
    const smc_group *group = NULL;
    tap_ok(is_well_formed(mesh), "groups are sorted, and hold an element once");
    tap_ok(finds(mesh, "steel bar", 1, 1), "a group is found by name");
    tap_ok(finds(mesh, "9", 1, 9), "by number");
    tap_ok(finds(mesh, "0:1", 0, 1) && finds(mesh, "1:1", 1, 1), "and by dimension and tag");
    tap_ok(finds(mesh, "5", 0, 3), "a name goes before a number");
    tap_ok(misses(mesh, "steel") && misses(mesh, "") && misses(mesh, "9x") && misses(mesh, "2:9") &&
               misses(mesh, "99999999999999999999999"),
           "no match is no failure");
    fails(smc_mesh_find_group(mesh, "1", &group), SUMAC_ERROR_INPUT, "0:1 or 1:1",
          "a shared tag names the choices");
    fails(smc_mesh_find_group(mesh, "twin", &group), SUMAC_ERROR_INPUT, "1:5 or 2:8",
          "so does a shared name");
    tap_ok(list_ends_with(mesh, "0:1, 5, steel bar, twin, 1:9, twin"),
           "the list gives names, or else DIM:TAG");
    uint8_t marks[2] = {0};
    smc_group_mark_nodes(mesh, group_of(mesh, "0:3"), marks);
    tap_ok(!marks[0] && marks[1], "a point group marks its node");
    test_description(mesh);
    sumac_mesh_destroy(mesh);

    mesh = named_mesh(1000);
    tap_ok(list_ends_with(mesh, "more and 982 more"), "a long list is cut short");
    sumac_mesh_destroy(mesh);
    return fixture_finish();
}
