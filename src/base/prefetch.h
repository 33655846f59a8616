/* Asks for memory ahead of its use, so that the cache misses of a scattered walk overlap. */
#ifndef SUMAC_BASE_PREFETCH_H
#define SUMAC_BASE_PREFETCH_H

#if defined(__GNUC__)
#define SMC_PREFETCH(address) __builtin_prefetch(address)
#else
#define SMC_PREFETCH(address) ((void)(address))
#endif

/* How many steps ahead to ask, in a loop whose steps are short. */
enum { SMC_PREFETCH_DISTANCE = 24 };

#endif
