/* The strategies agree on triangles, alone and among quadrilaterals. */
#include "assemble/bits.h"

int main(void)
{
    if (!tap_is_full()) {
        check_schedules("tri3-quad4", oracle_mesh("tri3-quad4"), RICH_HEAT,
                        (const char *[]){"strategy=tiled", NULL});
        return finish();
    }
    check_strategies("tri3-quad4", oracle_mesh("tri3-quad4"), RICH_HEAT);
    check_strategies("tri3-quad4", oracle_mesh("tri3-quad4"), RICH_ELASTICITY);
    check_oracle_strategies("tri3");
    check_oracle_strategies("tri6");
    check_oracle_strategies("tri6-straight");
    return finish();
}
