/* No write and no read of a tile's rows has two values in one bank. */
#include "sum/banks.h"
#include "base/hash.h"
#include "support/tap.h"

enum { WRITES = 64, VALUES = WRITES * SMC_BANKS };

static bool are_apart(const smc_banking *banking, const uint32_t *values, uint32_t count)
{
    uint32_t taken = 0;
    for (uint32_t k = 0; k < count; k++) {
        const uint32_t bank = banking->banks[values[k]];
        if (bank >= SMC_BANKS || taken >> bank & 1)
            return false;
        taken |= 1U << bank;
    }
    return true;
}

/* Each read takes `width` values at random, and `unread` are left. */
static bool avoids_conflicts(smc_banking *banking, uint32_t width, uint32_t unread)
{
    const uint32_t reads = (VALUES - unread) / width;
    uint32_t written[VALUES], shuffled[VALUES] = {0};
    smc_error error = {0};
    for (uint32_t k = 0; k < VALUES; k++) {
        const size_t other = smc_hash_bytes(&k, sizeof k) % (k + 1);
        shuffled[k] = shuffled[other];
        shuffled[other] = written[k] = k;
    }
    if (smc_banking_start(banking, WRITES, reads, &error) != SUMAC_OK)
        return false;
    for (uint32_t k = 0; k < reads * width; k++)
        smc_banking_add(banking, shuffled[k], k % reads);
    smc_banking_finish(banking);

    bool holds = true;
    for (size_t write = 0; write < WRITES; write++)
        holds &= are_apart(banking, written + write * SMC_BANKS, SMC_BANKS);
    for (uint32_t read = 0; read < reads; read++) {
        uint32_t values[SMC_BANKS];
        for (uint32_t k = 0; k < width; k++)
            values[k] = shuffled[k * reads + read];
        holds &= are_apart(banking, values, width);
    }
    return holds;
}

int main(void)
{
    smc_banking banking = {0};
    tap_ok(avoids_conflicts(&banking, SMC_BANKS, 0), "every access is full");
    tap_ok(avoids_conflicts(&banking, SMC_BANKS - 3, 100), "some values are never read");
    tap_ok(avoids_conflicts(&banking, 1, 0), "each is read alone");
    smc_banking_release(&banking);
    return tap_done();
}
