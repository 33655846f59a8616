/* Values are the edges of a bipartite graph between writes and reads, and banks are their colours.
 * By König's theorem, as many colours as the highest degree are always enough. */
#include "sum/banks.h"

#include "base/builtins.h"
#include "base/memory.h"

#include <stdbool.h>
#include <string.h>

enum { ALL_BANKS = (1 << SMC_BANKS) - 1, NO_BANK = UINT8_MAX };

sumac_status smc_banking_start(smc_banking *banking, size_t write_count, size_t read_count,
                               smc_error *error)
{
    const size_t accesses = write_count + read_count, values = write_count * SMC_BANKS;
    SMC_CHECK(SMC_RESERVE(error, banking->accesses, banking->access_capacity, accesses));
    SMC_CHECK(SMC_RESERVE(error, banking->reads, banking->read_capacity, values));
    SMC_CHECK(SMC_RESERVE(error, banking->banks, banking->bank_capacity, values));
    banking->write_count = write_count;
    for (size_t k = 0; k < accesses; k++)
        banking->accesses[k].taken = 0;
    memset(banking->banks, NO_BANK, values);
    return SUMAC_OK;
}

static uint32_t first_free(uint32_t taken)
{
    return smc_lowest_bit(~taken);
}

static void take(smc_access *access, uint32_t bank, uint32_t value)
{
    access->taken |= 1U << bank;
    access->values[bank] = value;
}

/* Frees `bank` at a read that lacks `other`, by exchanging the two along the path from there. */
static void exchange(smc_banking *banking, uint32_t read, uint32_t bank, uint32_t other)
{
    uint32_t at = read, value = banking->accesses[at].values[bank];
    banking->accesses[at].taken &= ~(1U << bank);
    for (bool goes_on = true; goes_on;) {
        take(&banking->accesses[at], other, value);
        banking->banks[value] = (uint8_t)other;
        at = at < banking->write_count ? banking->reads[value] : value / SMC_BANKS;
        smc_access *const next = &banking->accesses[at];
        const uint32_t displaced = next->values[other], left = bank;
        goes_on = next->taken >> other & 1;
        next->taken &= ~(1U << bank);
        take(next, other, value);
        value = displaced;
        bank = other;
        other = left;
    }
}

void smc_banking_add(smc_banking *banking, uint32_t value, uint32_t read)
{
    read += (uint32_t)banking->write_count;
    smc_access *const writer = &banking->accesses[value / SMC_BANKS];
    smc_access *const reader = &banking->accesses[read];
    const bool is_blocked = (writer->taken | reader->taken) == ALL_BANKS;
    const uint32_t bank = first_free(writer->taken | (is_blocked ? 0 : reader->taken));
    if (is_blocked)
        exchange(banking, read, bank, first_free(reader->taken));
    take(writer, bank, value);
    take(reader, bank, value);
    banking->reads[value] = read;
    banking->banks[value] = (uint8_t)bank;
}

void smc_banking_finish(smc_banking *banking)
{
    for (uint32_t value = 0; value < banking->write_count * SMC_BANKS; value++)
        if (banking->banks[value] == NO_BANK) {
            smc_access *const writer = &banking->accesses[value / SMC_BANKS];
            banking->banks[value] = (uint8_t)first_free(writer->taken);
            take(writer, banking->banks[value], value);
        }
}

void smc_banking_release(smc_banking *banking)
{
    free(banking->accesses);
    free(banking->reads);
    free(banking->banks);
    *banking = (smc_banking){0};
}
