/* No tuning of the GPU shapes changes a bit. */
#include "assemble/bits.h"

static const char *const few[] = {"shape=gpu tile-size=40 group-size=32 layout=csr", NULL};

static const char *const many[] = {
    "shape=gpu tile-size=1 group-size=1 state=full",
    "shape=gpu tile-size=40 group-size=32 layout=csr",
    "shape=gpu group-size=50 local-bytes=1024 state=compact",
    "shape=gpu tile-size=1000000 group-size=128 local-bytes=16384",
    "shape=gpu strategy=rank group-size=50 local-bytes=1024 packing=lpt line-length=1000000",
    "shape=gpu strategy=rank grouping=off layout=csr",
    "shape=gpu strategy=globalnz layout=csr",
    NULL};

int main(void)
{
    check_schedules("tet4", oracle_mesh("tet4"), RICH_ELASTICITY, tap_is_full() ? many : few);
    if (!tap_is_full())
        return finish();
    check_schedules("hex8", oracle_mesh("hex8"), RICH_HEAT, many);
    check_schedules("tri6", oracle_mesh("tri6"), RICH_CRYSTAL, many);
    check_schedules("quad4", oracle_mesh("quad4"), RICH_FLOW, many);
    return finish();
}
