/* The strategies agree where a schedule must leave its usual path. */
#include "assemble/bits.h"

/* The centre's row has more entries than 16 bits count, and more cells than local memory holds. */
enum { FAN_TRIANGLES = 70000 };

static sumac_mesh *collapsed_box(void)
{
    return edited(distorted_box(SUMAC_CELL_PRISM6, 4), (mesh_edit){.collapses_prisms = true});
}

int main(void)
{
    if (!tap_is_full()) {
        check_schedules("fan", fan_mesh(FAN_TRIANGLES), RICH_HEAT,
                        (const char *[]){"shape=cpu", "shape=gpu", NULL});
        return finish();
    }
    check_strategies("fan", fan_mesh(FAN_TRIANGLES), RICH_HEAT);
    check_strategies("fan", fan_mesh(FAN_TRIANGLES), RICH_ELASTICITY);
    check_strategies("collapsed hex8", collapsed_box(), RICH_HEAT);
    check_strategies("collapsed hex8", collapsed_box(), RICH_ELASTICITY);
    return finish();
}
