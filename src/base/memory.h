/* Host allocations whose sizes are checked. Release them with free(). */
#ifndef SUMAC_BASE_MEMORY_H
#define SUMAC_BASE_MEMORY_H

#include "base/error.h"

#include <stddef.h>
#include <stdlib.h>

enum { SMC_HUGE_PAGE_BYTES = 2 << 20 };

/* Touching new memory costs ten times less in huge pages. The functions below ask for them. */
void smc_prefer_huge_pages(void *memory, size_t bytes);

/* Zeroed room for `count` elements, which may be none. NULL, with a message, on failure. */
void *smc_allocate(smc_error *error, size_t count, size_t size);

/* The same without asking for huge pages: a thread touches only scattered parts of its table. */
void *smc_allocate_sparse(smc_error *error, size_t count, size_t size);

/* Returns the array, moved if need be so that `*capacity` reaches `needed`; new room is not zeroed.
 * On failure the array and its capacity stay as they were. */
void *smc_grow(smc_error *error, void *array, size_t *capacity, size_t needed, size_t size);
sumac_status smc_copy_string(smc_error *error, const char *string, char **copy);

/* The bytes of memory that the machine has; SIZE_MAX if it does not say. */
size_t smc_installed_bytes(void);

#define SMC_NEW(error, pointer, count)                                                             \
    (((pointer) = smc_allocate((error), (count), sizeof *(pointer))) ? SUMAC_OK                    \
                                                                     : SUMAC_ERROR_MEMORY)

#define SMC_NEW_SPARSE(error, pointer, count)                                                      \
    (((pointer) = smc_allocate_sparse((error), (count), sizeof *(pointer))) ? SUMAC_OK             \
                                                                            : SUMAC_ERROR_MEMORY)

/* Evaluates `needed` twice. */
#define SMC_RESERVE(error, pointer, capacity, needed)                                              \
    (((pointer) = smc_grow((error), (pointer), &(capacity), (needed), sizeof *(pointer))) &&       \
             (capacity) >= (needed)                                                                \
         ? SUMAC_OK                                                                                \
         : SUMAC_ERROR_MEMORY)

#define SMC_LENGTH(array) (sizeof(array) / sizeof *(array))
#define SMC_MIN(a, b) ((a) < (b) ? (a) : (b))
#define SMC_MAX(a, b) ((a) > (b) ? (a) : (b))

static inline size_t smc_divide_up(size_t value, size_t divisor)
{
    return (value + divisor - 1) / divisor;
}

static inline size_t smc_round_up(size_t value, size_t multiple)
{
    return smc_divide_up(value, multiple) * multiple;
}

#endif
