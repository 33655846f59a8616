/* The hash of one entry. A checksum is the sum of these, so it depends on no order or partition.
 * Users record checksums, and sumac(1) defines them: do not change the function. */
#ifndef SUMAC_LINALG_CHECKSUM_H
#define SUMAC_LINALG_CHECKSUM_H

#include <stdint.h>
#include <string.h>

/* The column of a vector's entries, which no matrix has. */
#define SMC_VECTOR_COLUMN UINT64_MAX

/* One step of SplitMix64: a bijection in which every bit of the input reaches every bit. */
static inline uint64_t smc_checksum_mix(uint64_t word)
{
    word += UINT64_C(0x9e3779b97f4a7c15);
    word = (word ^ (word >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    word = (word ^ (word >> 27)) * UINT64_C(0x94d049bb133111eb);
    return word ^ (word >> 31);
}

/* Zeros of either sign count for nothing, so neither does padding in a pattern. */
static inline uint64_t smc_checksum_entry(uint64_t row, uint64_t column, double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    if (bits << 1 == 0)
        return 0;
    return smc_checksum_mix(smc_checksum_mix(smc_checksum_mix(row) ^ column) ^ bits);
}

#endif
