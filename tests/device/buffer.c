/* Buffers on the real device: contents, ranges and accounting. */
#include "device/buffer.h"
#include "base/memory.h"
#include "device/host_memory.h"
#include "support/tap.h"

#include <string.h>

static void test_accounting(sumac_context *context)
{
    smc_buffer first, second, third;
    tap_require(sumac_context_set_memory_limit(context, 3000), context);
    tap_require(smc_buffer_create(context, "the mesh", 1000, NULL, &first), context);
    sumac_status status = smc_buffer_create(context, "the matrix", 2001, NULL, &second);
    tap_fails(status, SUMAC_ERROR_MEMORY, sumac_context_message(context),
              "too little device memory for the matrix: 2001 bytes (2.0 KiB) needed beside 1000 "
              "bytes in use, but the memory limit is 3000 bytes (2.9 KiB)",
              "passing the limit gives the label and the sizes");
    tap_ok(smc_buffer_create(context, "the matrix", 2000, NULL, &second) == SUMAC_OK,
           "the limit may be reached");
    smc_buffer_release(&second);
    tap_ok(smc_buffer_create(context, "the vector", 500, NULL, &third) == SUMAC_OK,
           "releasing makes room");
    tap_ok(sumac_context_peak_bytes(context) == 3000, "the peak is the most held at once");

    tap_require(sumac_context_set_memory_limit(context, 10), context);
    tap_ok(smc_buffer_check_room(context, "more", 1) == SUMAC_ERROR_MEMORY,
           "a limit below what is held allows nothing more");
    tap_require(sumac_context_set_memory_limit(context, 0), context);
    tap_ok(smc_buffer_check_room(context, "more", 4000) == SUMAC_OK, "0 lifts the limit");
    status =
        smc_buffer_create_reals(context, "the values", SMC_DOUBLE, SIZE_MAX / 8 + 2, NULL, &second);
    tap_fails(status, SUMAC_ERROR_MEMORY, sumac_context_message(context), "for the values",
              "a size that overflows is refused");
    smc_buffer_release(&first);
    smc_buffer_release(&third);
}

static bool holds(const smc_buffer *buffer, const void *expected, size_t bytes)
{
    char contents[64];
    return buffer->bytes == bytes && smc_buffer_read(buffer, 0, bytes, contents) == SUMAC_OK &&
           memcmp(contents, expected, bytes) == 0;
}

static void test_contents(sumac_context *context)
{
    static const char zeros[8] = {0};
    smc_buffer buffer;
    tap_require(smc_buffer_create(context, "the text", 7, "abcdefg", &buffer), context);
    tap_require(smc_buffer_write(&buffer, 5, 2, "XY"), context);
    tap_ok(holds(&buffer, "abcdeXY", 7), "a buffer holds its initial bytes, and those written");

    char byte = 0;
    sumac_status status = smc_buffer_write(&buffer, 6, 2, "XY");
    tap_fails(status, SUMAC_ERROR_ARGUMENT, sumac_context_message(context),
              "the 7 bytes of the text", "a write past the end is refused");
    status = smc_buffer_read(&buffer, SIZE_MAX, 1, &byte);
    tap_fails(status, SUMAC_ERROR_ARGUMENT, sumac_context_message(context), "outside",
              "a range that wraps round is refused");

    tap_require(smc_buffer_zero(&buffer), context);
    tap_ok(holds(&buffer, zeros, 7), "an odd number of bytes is zeroed");
    smc_buffer_release(&buffer);

    tap_require(smc_buffer_create(context, "zeros", 8, NULL, &buffer), context);
    tap_ok(holds(&buffer, zeros, 8), "a buffer starts as zeros");
    smc_buffer_release(&buffer);

    tap_require(smc_buffer_create(context, "nothing", 0, NULL, &buffer), context);
    tap_ok(!buffer.memory && holds(&buffer, "", 0) && smc_buffer_zero(&buffer) == SUMAC_OK,
           "an empty buffer can be read and zeroed");
    smc_buffer_release(&buffer);
}

static void test_reals(sumac_context *context)
{
    const double doubles[] = {0.1, -3};
    const float floats[] = {0.1F, -3};
    smc_buffer buffer;
    tap_require(smc_buffer_create_reals(context, "reals", SMC_DOUBLE, 2, doubles, &buffer),
                context);
    tap_ok(holds(&buffer, doubles, sizeof doubles), "doubles are copied");
    smc_buffer_release(&buffer);
    tap_require(smc_buffer_create_reals(context, "reals", SMC_SINGLE, 2, doubles, &buffer),
                context);
    tap_ok(holds(&buffer, floats, sizeof floats), "or rounded to single precision");
    smc_buffer_release(&buffer);
}

/* On a CPU, threads fill such a buffer a huge page at a time. */
static void test_many_pages(sumac_context *context)
{
    const size_t count = SMC_LARGE_HOST_BYTES / sizeof(uint32_t) + 1001,
                 bytes = count * sizeof(uint32_t);
    uint32_t *words = NULL;
    tap_require(SMC_NEW(&context->error, words, count), context);
    for (size_t i = 0; words && i < count; i++)
        words[i] = (uint32_t)i + 1;
    smc_buffer copy, zeros;
    const int64_t before = sumac_context_counter(context, SUMAC_COUNTER_BYTES_TO_DEVICE);
    tap_require(smc_buffer_create(context, "a copy", bytes, words, &copy), context);
    tap_require(smc_buffer_create(context, "zeros", bytes, NULL, &zeros), context);
    size_t right = 0;
    tap_require(smc_buffer_read(&zeros, 0, bytes, words), context);
    for (size_t i = 0; words && i < count; i++)
        right += words[i] == 0;
    tap_require(smc_buffer_read(&copy, 0, bytes, words), context);
    for (size_t i = 0; words && i < count; i++)
        right += words[i] == i + 1;
    tap_ok(right == 2 * count && sumac_context_counter(context, SUMAC_COUNTER_BYTES_TO_DEVICE) ==
                                     before + (int64_t)bytes,
           "a buffer of many pages starts as a counted copy, or as zeros");
    smc_buffer_release(&zeros);
    smc_buffer_release(&copy);
    free(words);
}

/* The part written and read is longer than one command, and ends past 4 GiB. */
static void test_large(sumac_context *context)
{
    static const char description[] = "a buffer of more than 4 GiB is written, read and zeroed";
    const uint64_t bytes = (UINT64_C(4) << 30) + 4096;
    if (!tap_is_full() || bytes > SIZE_MAX ||
        smc_buffer_check_room(context, "all", bytes) != SUMAC_OK) {
        tap_skip(tap_is_full() ? "the device is too small" : "only in make check-full",
                 description);
        return;
    }
    const size_t count = ((size_t)1 << 27) + 100, part = count * sizeof(uint64_t),
                 offset = (size_t)bytes - part;
    smc_buffer buffer;
    tap_require(smc_buffer_create(context, "all", (size_t)bytes, NULL, &buffer), context);
    uint64_t *words = NULL;
    bool is_right = SMC_NEW(&context->error, words, count) == SUMAC_OK;
    for (size_t i = 0; is_right && i < count; i++)
        words[i] = i + 1;
    is_right = is_right && smc_buffer_write(&buffer, offset, part, words) == SUMAC_OK;
    /* One word earlier, so that the read must change every element. */
    is_right =
        is_right && smc_buffer_read(&buffer, offset - sizeof *words, part, words) == SUMAC_OK;
    for (size_t i = 0; is_right && i < count; i++)
        is_right = words[i] == i;
    is_right = is_right && smc_buffer_zero(&buffer) == SUMAC_OK &&
               smc_buffer_read(&buffer, offset, part, words) == SUMAC_OK;
    for (size_t i = 0; is_right && i < count; i++)
        is_right = words[i] == 0;
    tap_ok(is_right, description);
    free(words);
    smc_buffer_release(&buffer);
}

static void test_pages(sumac_context *context, size_t count, const char *description)
{
    smc_buffer buffer;
    uint32_t *words = NULL, last[2] = {0};
    const size_t bytes = count * sizeof *words;
    tap_require(SMC_NEW_PAGES(&context->error, words, count + 5000), context);
    for (size_t i = 0; i < count; i++)
        words[i] = (uint32_t)i;
    tap_require(smc_buffer_create_from_pages(context, "pages", bytes, words, &buffer), context);
    tap_require(smc_buffer_read(&buffer, bytes - sizeof last, sizeof last, last), context);
    tap_ok(buffer.bytes == bytes && last[0] == count - 2 && last[1] == count - 1, "%s",
           description);
    smc_buffer_release(&buffer);
}

int main(void)
{
    sumac_context *context = NULL;
    tap_require(sumac_context_create(&context), NULL);
    test_accounting(context);
    test_contents(context);
    test_reals(context);
    test_many_pages(context);
    test_large(context);
    test_pages(context, 7, "a small buffer holds what its pages did");
    test_pages(context, SMC_LARGE_HOST_BYTES / sizeof(uint32_t) + 3, "and so does a large one");
    tap_ok(context->held_bytes == 0, "every byte is given back");
    sumac_context_destroy(context);
    return tap_done();
}
