/* Copies and fills between random views, against a model that keeps every byte, gaps included. */
#include "support/tap.h"

#include <stdlib.h>
#include <string.h>

/* A block of memory seen whole, and what it should hold. */
typedef struct block {
    sumac_array *whole;
    unsigned char *expected, *host;
    int64_t count;
    size_t size;
} block;

/* A slice of a block, with its layout worked out apart from the library. */
typedef struct view {
    block *memory;
    sumac_array *array;
    int64_t offset, strides[SUMAC_MAX_RANK];
} view;

typedef struct shape {
    int32_t rank;
    int64_t extents[SUMAC_MAX_RANK], count;
} shape;

static sumac_context *context;
static uint64_t seed = 1;

static int64_t draw(int64_t count)
{
    seed = seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (int64_t)((seed >> 33) % (uint64_t)count);
}

static void must(sumac_status status)
{
    tap_require(status, context);
}

static void *allocate(size_t bytes)
{
    void *const memory = calloc(bytes + 1, 1);
    must(memory ? SUMAC_OK : SUMAC_ERROR_MEMORY);
    return memory;
}

/* Room for any slice that make_view() takes, with its dimensions laid out in a random order. */
static block make_block(const shape *wanted, sumac_type type, size_t size, bool is_tight)
{
    block made = {.count = 1, .size = size};
    int64_t extents[SUMAC_MAX_RANK], strides[SUMAC_MAX_RANK];
    const int64_t turn = draw(SUMAC_MAX_RANK), is_reversed = draw(2);
    for (int32_t k = 0; k < wanted->rank; k++) {
        const int64_t d = ((is_reversed ? wanted->rank - 1 - k : k) + turn) % wanted->rank;
        extents[d] = wanted->extents[d] * (is_tight ? 1 : 2);
        strides[d] = made.count;
        made.count *= extents[d];
    }
    made.expected = allocate((size_t)made.count * size);
    if (draw(2)) {
        must(sumac_array_create_strided(context, "device block", type, wanted->rank, extents,
                                        strides, &made.whole));
    } else {
        made.host = allocate((size_t)made.count * size);
        must(sumac_array_wrap_host(context, "host block", type, wanted->rank, extents, strides,
                                   made.host, &made.whole));
    }
    return made;
}

static int64_t place_of(const shape *of, int64_t offset, const int64_t *strides, int64_t element)
{
    for (int32_t d = of->rank - 1; d >= 0; element /= of->extents[d--])
        offset += element % of->extents[d] * strides[d];
    return offset;
}

static view make_view(block *memory, const shape *wanted)
{
    view made = {.memory = memory};
    int64_t begins[SUMAC_MAX_RANK], ends[SUMAC_MAX_RANK], steps[SUMAC_MAX_RANK];
    for (int32_t d = 0; d < wanted->rank; d++) {
        const int64_t room = sumac_array_extent(memory->whole, d);
        steps[d] = room > wanted->extents[d] ? 1 + draw(2) : 1;
        const int64_t length = (wanted->extents[d] - 1) * steps[d] + 1;
        begins[d] = draw(room - length + 1);
        ends[d] = begins[d] + length;
        made.offset += begins[d] * sumac_array_stride(memory->whole, d);
        made.strides[d] = steps[d] * sumac_array_stride(memory->whole, d);
    }
    must(sumac_array_slice(memory->whole, begins, ends, steps, &made.array));
    return made;
}

/* Moves between the view's part of the model and row-major values. */
static void model(const view *part, const shape *of, unsigned char *values, bool is_write)
{
    const size_t size = part->memory->size;
    for (int64_t element = 0; element < of->count; element++) {
        unsigned char *const kept =
            part->memory->expected +
            (size_t)place_of(of, part->offset, part->strides, element) * size;
        unsigned char *const value = values + (size_t)element * size;
        memcpy(is_write ? kept : value, is_write ? value : kept, size);
    }
}

/* Writes random values to the whole block, or says whether it reads as the model does. */
static bool exchange(block *memory, bool is_write)
{
    shape all = {.rank = sumac_array_rank(memory->whole), .count = memory->count};
    view whole = {.memory = memory};
    for (int32_t d = 0; d < all.rank; d++) {
        all.extents[d] = sumac_array_extent(memory->whole, d);
        whole.strides[d] = sumac_array_stride(memory->whole, d);
    }
    const size_t bytes = (size_t)all.count * memory->size;
    unsigned char *const values = allocate(2 * bytes);
    for (size_t b = 0; is_write && b < bytes; b++)
        values[b] = (unsigned char)draw(256);
    model(&whole, &all, values, is_write);
    if (is_write)
        must(sumac_array_write(memory->whole, values, all.count));
    must(sumac_array_read(memory->whole, values + bytes, all.count));
    const bool agrees = memcmp(values, values + bytes, bytes) == 0 &&
                        (!memory->host || memcmp(memory->host, memory->expected, bytes) == 0);
    free(values);
    return agrees;
}

static bool try_shape(shape wanted, bool is_one_block)
{
    static const sumac_type types[] = {SUMAC_FLOAT64, SUMAC_INT32, SUMAC_UINT8};
    static const size_t sizes[] = {8, 4, 1};
    wanted.count = 1;
    for (int32_t d = 0; d < wanted.rank; d++)
        wanted.count *= wanted.extents[d];
    const bool is_large = wanted.count > 100000;
    const int64_t t = is_large ? 0 : draw(3);
    block blocks[2];
    bool agrees = true;
    for (size_t b = 0; b < 2; b++) {
        blocks[b] = make_block(&wanted, types[t], sizes[t], !is_one_block && draw(3) == 0);
        agrees &= exchange(&blocks[b], true);
    }
    const view to = make_view(&blocks[0], &wanted);
    const view from = make_view(&blocks[!is_one_block], &wanted);
    unsigned char *const values = allocate((size_t)wanted.count * sizes[t]);
    model(&from, &wanted, values, false);
    model(&to, &wanted, values, true);
    must(sumac_array_copy(to.array, from.array));
    agrees &= exchange(&blocks[0], false);

    for (size_t b = 0; b < (size_t)wanted.count * sizes[t]; b++)
        values[b] = (unsigned char)(1 + b % sizes[t]);
    model(&from, &wanted, values, true);
    must(sumac_array_fill(from.array, values));
    for (size_t b = 0; b < 2; b++) {
        agrees &= exchange(&blocks[b], false);
        sumac_array_destroy(blocks[b].whole);
    }
    sumac_array_destroy(to.array);
    sumac_array_destroy(from.array);
    for (size_t b = 0; b < 2; b++) {
        free(blocks[b].expected);
        free(blocks[b].host);
    }
    free(values);
    return agrees;
}

static void try_rank(int32_t rank, bool is_one_block, const char *memory)
{
    int failures = 0;
    for (int round = 0; round < (tap_is_full() ? 200 : 16); round++) {
        shape wanted = {.rank = rank};
        for (int32_t d = 0; d < rank; d++)
            wanted.extents[d] = 1 + draw(rank < 3 ? 20 : rank < 5 ? 4 : 2);
        failures += !try_shape(wanted, is_one_block);
    }
    tap_ok(failures == 0, "%s memory, rank %d: copies %s, and fills", memory, (int)rank,
           is_one_block ? "within one array" : "between two arrays");
}

int main(void)
{
    for (int shares = 1; shares >= 0; shares--) {
        const char *const memory = shares ? "default" : "separate";
        if (!shares)
            setenv("SUMAC_SHARE_MEMORY", "0", 1);
        must(sumac_context_create(&context));
        for (int32_t rank = 0; rank <= SUMAC_MAX_RANK; rank++) {
            try_rank(rank, false, memory);
            try_rank(rank, true, memory);
        }
        bool agrees = true;
        for (int round = 0; round < (tap_is_full() ? 8 : shares); round++)
            agrees &= try_shape((shape){.rank = 2, .extents = {701, 809}}, false);
        if (shares || tap_is_full())
            tap_ok(agrees, "%s memory: arrays larger than a transfer's staging", memory);
        sumac_context_destroy(context);
    }
    return tap_done();
}
