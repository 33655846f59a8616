/* One context for a test of loops. What these functions make lives until fixture_end(), and any
 * failure ends the program. */
#ifndef SUMAC_TESTS_LOOP_FIXTURE_H
#define SUMAC_TESTS_LOOP_FIXTURE_H

#include "support/tap.h"

extern sumac_context *context;

#define MUST(call) tap_require((call), context)
#define FAILS(call, status, part, ...)                                                             \
    (last_status = (call),                                                                         \
     tap_fails(last_status, (status), sumac_context_message(context), (part), __VA_ARGS__))
extern sumac_status last_status;

void fixture_begin(void);

/* Gives main() its result. */
int fixture_end(void);

typedef struct job {
    sumac_code *code;
    sumac_loop *loop;
} job;

/* A loop from 0 to `count`, whose code is called "body". */
job make_job(const char *body, int64_t count);

/* A row-major array that becomes the job's argument `name`. NULL `values` are zeros. */
sumac_array *give_array(job to, const char *name, sumac_type type, int32_t rank,
                        const int64_t *extents, const void *values);
sumac_array *give_list(job to, const char *name, sumac_type type, int64_t count,
                       const void *values);

/* Hands an array to the fixture, and returns it. */
sumac_array *keep(sumac_array *array);

/* Zeroed host memory. */
void *make_room(size_t count, size_t size);

/* A copy of all the elements, in row-major order. */
void *read_all(const sumac_array *array);

/* Builds and allocations so far. */
int64_t set_up_count(void);

/* The device's own choice; and in a full run, also a group of one and some like a GPU's. */
int32_t group_size_count(void);
int32_t group_size(int32_t k);

#endif
