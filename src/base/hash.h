/* A 64-bit hash of bytes (FNV-1a), to name things and to notice accidental damage. */
#ifndef SUMAC_BASE_HASH_H
#define SUMAC_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

static inline uint64_t smc_hash_bytes(const void *bytes, size_t size)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001b3);
    return hash;
}

#endif
