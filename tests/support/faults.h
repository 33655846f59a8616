/* Makes a host allocation fail. A test adds $(fault_sources) and $(fault_flags) to its own. */
#ifndef SUMAC_TESTS_FAULTS_H
#define SUMAC_TESTS_FAULTS_H

#include <stdbool.h>
#include <stddef.h>
#include <sumac.h>

/* Lets `count` allocations succeed, fails the next, and lets all later ones succeed. */
void fault_after(long count);

/* Whether the fault never came; it then no longer will. */
bool fault_cancel(void);

/* The second counts the blocks that were allocated since the first, and are not yet freed. */
void fault_watch_blocks(void);
size_t fault_leaked_blocks(void);

/* Whether the fault failed a call, which should then be made again. Counts that in `failures`, and
 * ends the program on any other failure. */
bool fault_should_retry(sumac_status status, const sumac_context *context, long *failures);

/* A call that failed must have left everything usable. This needs `context` and `failures`. */
#define PERSIST(call)                                                                              \
    while (fault_should_retry((call), context, &failures))                                         \
    continue

/* Calls fault_start(), makes calls under PERSIST, and destroys what it made. It returns its
 * `failures`, and stores a digest of its results. */
typedef long fault_scenario(sumac_context *context, uint64_t *digest);

/* Runs a scenario once for each allocation that it makes, in a new context on the device, and
 * reports whether all gave the digest of a run with no fault and left nothing behind. The quick run
 * takes only every `quick_stride`th allocation. */
void fault_sweep(const char *name, fault_scenario *scenario, long quick_stride);

/* What a scenario does before this is spared. */
void fault_start(void);

/* Adds bytes to a digest. */
void fault_digest(uint64_t *digest, const void *bytes, size_t size);

#endif
