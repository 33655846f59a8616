#include "loop/fixture.h"

#include <stdlib.h>

enum { MOST_KEPT = 1024 };

sumac_context *context;
sumac_status last_status;

static job jobs[MOST_KEPT];
static sumac_array *arrays[MOST_KEPT];
static void *rooms[MOST_KEPT];
static size_t job_count, array_count, room_count;

static size_t take_place(size_t *count)
{
    if (*count == MOST_KEPT)
        abort();
    return (*count)++;
}

void fixture_begin(void)
{
    tap_require(sumac_context_create(&context), NULL);
    MUST(sumac_context_open_device(context, NULL));
}

int fixture_end(void)
{
    for (size_t k = 0; k < array_count; k++)
        sumac_array_destroy(arrays[k]);
    for (size_t k = 0; k < job_count; k++) {
        sumac_code_destroy(jobs[k].code);
        sumac_loop_destroy(jobs[k].loop);
    }
    for (size_t k = 0; k < room_count; k++)
        free(rooms[k]);
    tap_ok(sumac_context_counter(context, SUMAC_COUNTER_HELD_BYTES) == 0,
           "all device memory is given back");
    sumac_context_destroy(context);
    return tap_done();
}

job make_job(const char *body, int64_t count)
{
    job *const made = &jobs[take_place(&job_count)];
    MUST(sumac_code_create(context, "body", body, &made->code));
    MUST(sumac_loop_create(made->code, &made->loop));
    MUST(sumac_loop_set_range(made->loop, 1, NULL, &count));
    return *made;
}

sumac_array *keep(sumac_array *array)
{
    return arrays[take_place(&array_count)] = array;
}

sumac_array *give_array(job to, const char *name, sumac_type type, int32_t rank,
                        const int64_t *extents, const void *values)
{
    sumac_array *array = NULL;
    MUST(sumac_array_create(context, name, type, rank, extents, SUMAC_ROW_MAJOR, &array));
    if (values)
        MUST(sumac_array_write(array, values, sumac_array_size(array)));
    MUST(sumac_code_set_array(to.code, name, array));
    return keep(array);
}

sumac_array *give_list(job to, const char *name, sumac_type type, int64_t count, const void *values)
{
    return give_array(to, name, type, 1, &count, values);
}

void *make_room(size_t count, size_t size)
{
    void *const room = calloc(count + 1, size);
    if (!room)
        abort();
    return rooms[take_place(&room_count)] = room;
}

void *read_all(const sumac_array *array)
{
    void *const values = make_room((size_t)sumac_array_size(array), sizeof(int64_t));
    MUST(sumac_array_read(array, values, sumac_array_size(array)));
    return values;
}

int64_t set_up_count(void)
{
    return sumac_context_counter(context, SUMAC_COUNTER_BUILDS) +
           sumac_context_counter(context, SUMAC_COUNTER_ALLOCATIONS);
}

int32_t group_size_count(void)
{
    return tap_is_full() ? 4 : 1;
}

int32_t group_size(int32_t k)
{
    static const int32_t sizes[] = {0, 1, 4, 128};
    return sizes[k];
}
