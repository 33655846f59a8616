/* The compiler merges the products that share a coefficient. Forms with random patterns of a few
 * coefficients must agree with the general form, which has a parameter for each product. */
#include "assemble/meshes.h"
#include "base/text.h"

enum { MAX_SLOTS = 12, CHOICES = 4 };

/* The values and derivatives of a field. */
typedef struct field_slots {
    const char *shape;
    int count;
    const char *names[MAX_SLOTS];
} field_slots;

static const field_slots scalar_3d = {"scalar", 4, {"", ".x", ".y", ".z"}};
static const field_slots vector_2d = {"vector", 6, {".x", ".y", ".xx", ".xy", ".yx", ".yy"}};

static void add_slot(smc_text *text, const field_slots *field, int slot, const char *function)
{
    const bool is_value = slot < (field == &scalar_3d ? 1 : 2);
    smc_text_add(text, is_value ? " * %s%s" : " * grad(%s)%s", function, field->names[slot]);
}

static int draw(uint32_t *seed, int choices)
{
    *seed = *seed * 1664525U + 1013904223U;
    return (int)(*seed >> 16) % choices;
}

static void check_pattern(sumac_cell_type type, const field_slots *field, uint32_t seed)
{
    static const char *const names[CHOICES] = {"a", "0", "b", "1"};
    static const char *const values[CHOICES] = {"0.7", "0", "-1.3", "1"};
    const bool mirrors = seed % 3 != 0;
    const int choices = 2 + (int)(seed / 3 % 3);
    int pattern[MAX_SLOTS][MAX_SLOTS];
    smc_text form = {0}, general = {0}, data = {0};
    smc_text_add(&form, "field u : %s\nv = test(u)\nparam a, b\nresidual 0", field->shape);
    smc_text_add(&general, "field u : %s\nv = test(u)\n", field->shape);
    uint32_t state = seed;
    for (int i = 0; i < field->count; i++)
        for (int j = 0; j < field->count; j++) {
            pattern[i][j] = mirrors && j < i ? pattern[j][i] : draw(&state, choices);
            smc_text_add(&form, " + %s", names[pattern[i][j]]);
            smc_text_add(&general, "param c%d_%d\nresidual c%d_%d", i, j, i, j);
            smc_text_add(&data, "c%d_%d=%s;", i, j, values[pattern[i][j]]);
            for (int k = 0; k < 2; k++) {
                add_slot(k ? &general : &form, field, i, "v");
                add_slot(k ? &general : &form, field, j, "u");
            }
            smc_text_add(&general, "\n");
        }

    /* This strategy computes both triangles of K, where the default would mirror one. */
    static const char options[] = "strategy=globalnz quadrature=2";
    sumac_mesh *const mesh = distorted_box(type, 2);
    host_system system = assemble(mesh, smc_text_string(&form), "a=0.7; b=-1.3", options);
    host_system expected =
        assemble(mesh, smc_text_string(&general), smc_text_string(&data), options);
    tap_near(system_error(&system, &expected), 0, 1e-14, "%s, pattern %u",
             sumac_cell_type_name(type), (unsigned)seed);
    if (mirrors)
        tap_ok(is_symmetric(&system), "its symmetry holds to the bit");
    release_system(&system);
    release_system(&expected);
    sumac_mesh_destroy(mesh);
    smc_text_release(&form);
    smc_text_release(&general);
    smc_text_release(&data);
}

int main(void)
{
    for (uint32_t seed = 1; seed <= (tap_is_full() ? 18 : 1); seed++) {
        check_pattern(SUMAC_CELL_TET4, &scalar_3d, seed);
        check_pattern(SUMAC_CELL_QUAD4, &vector_2d, seed);
    }
    return finish();
}
