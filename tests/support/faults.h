/* Makes a host allocation fail. A test adds $(fault_sources) and $(fault_flags) to its own. */
#ifndef SUMAC_TESTS_FAULTS_H
#define SUMAC_TESTS_FAULTS_H

#include <stdbool.h>
#include <sumac.h>

/* Lets `count` allocations succeed, fails the next, and lets all later ones succeed. */
void fault_after(long count);

/* Whether the fault never came; it then no longer will. */
bool fault_cancel(void);

/* Whether the fault failed a call, which should then be made again. Counts that in `failures`, and
 * ends the program on any other failure. */
bool fault_should_retry(sumac_status status, const sumac_context *context, long *failures);

/* A call that failed must have left everything usable. This needs `context` and `failures`. */
#define PERSIST(call)                                                                              \
    while (fault_should_retry((call), context, &failures))                                         \
    continue

#endif
