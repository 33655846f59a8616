/* The strategies agree where four types of cell continue each other's sums. */
#include "assemble/bits.h"

int main(void)
{
    if (!tap_is_full()) {
        tap_skip("only in make check-full", "the same bits on a mixed solid");
        return finish();
    }
    check_strategies("mixed solid", mixed_solid(), RICH_HEAT);
    return finish();
}
