/* The disk cache: where it lives, what it refuses, and the real driver's binaries in it. */
#include "device/binary_cache.h"
#include "device/program.h"
#include "support/tap.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const unsigned char sample[] = "not\0text\xff";

static bool loads_sample(const char *key)
{
    size_t size = 0;
    unsigned char *const binary = smc_binary_cache_load(key, &size);
    const bool is_sample = binary && size == sizeof sample && memcmp(binary, sample, size) == 0;
    free(binary);
    return is_sample;
}

static bool misses(const char *key)
{
    size_t size = 0;
    unsigned char *const binary = smc_binary_cache_load(key, &size);
    const bool is_miss = !binary;
    free(binary);
    return is_miss;
}

typedef struct listing {
    size_t count;
    char first[4096];
} listing;

static listing list_files(const char *scratch_pattern)
{
    listing files = {0};
    glob_t found = {0};
    if (glob(tap_scratch_path(scratch_pattern), 0, NULL, &found) == 0) {
        files.count = found.gl_pathc;
        (void)snprintf(files.first, sizeof files.first, "%s", found.gl_pathv[0]);
    }
    globfree(&found);
    return files;
}

static struct stat facts_of(const char *path)
{
    struct stat facts = {0};
    (void)stat(path, &facts);
    return facts;
}

static bool flip_byte(const char *path, long offset)
{
    FILE *const file = fopen(path, "r+b");
    if (!file)
        return false;
    const int byte = fseek(file, offset, SEEK_SET) == 0 ? getc(file) : EOF;
    const bool is_flipped =
        byte != EOF && fseek(file, offset, SEEK_SET) == 0 && putc(byte ^ 0x40, file) != EOF;
    return fclose(file) == 0 && is_flipped;
}

static void test_damage(void)
{
    setenv("SUMAC_CACHE_DIR", tap_scratch_path("damage/cache"), 1);
    smc_binary_cache_store("key 1", sample, sizeof sample);
    const listing files = list_files("damage/cache/*");
    tap_ok(files.count == 1 && loads_sample("key 1") && misses("key 2"),
           "an entry is one file, found by its key");

    const long size = facts_of(files.first).st_size;
    long flips = 0, resizes = 0;
    for (long offset = 0; offset < size; offset++) {
        smc_binary_cache_store("key 1", sample, sizeof sample);
        flips += flip_byte(files.first, offset) && misses("key 1");
    }
    tap_ok(size > 0 && flips == size, "a change to any byte is noticed");
    for (long length = 0; length <= size + 1; length++) {
        smc_binary_cache_store("key 1", sample, sizeof sample);
        resizes += truncate(files.first, length) == 0 && misses("key 1") == (length != size);
    }
    tap_ok(resizes == size + 2, "so is a cut at any length, or an added byte");

    setenv("SUMAC_CACHE_DIR", tap_scratch_path("foreign"), 1);
    smc_binary_cache_store("key 2", sample, sizeof sample);
    const listing foreign = list_files("foreign/*");
    setenv("SUMAC_CACHE_DIR", tap_scratch_path("damage/cache"), 1);
    tap_ok(rename(foreign.first, files.first) == 0 && misses("key 1"),
           "another key's entry under this name is refused");

    const bool is_blocked = unlink(files.first) == 0 && mkdir(files.first, S_IRWXU) == 0;
    smc_binary_cache_store("key 1", sample, sizeof sample);
    tap_ok(is_blocked && misses("key 1") && list_files("damage/cache/*").count == 1,
           "a failed store leaves no temporary file");
}

static void stores_in(const char *pattern, const char *description)
{
    smc_binary_cache_store("key", sample, sizeof sample);
    tap_ok(list_files(pattern).count == 1 && loads_sample("key"), "%s", description);
}

static void test_places(void)
{
    setenv("HOME", tap_scratch_path("home"), 1);
    setenv("XDG_CACHE_HOME", tap_scratch_path("xdg"), 1);
    setenv("SUMAC_CACHE_DIR", "", 1);
    smc_binary_cache_store("key", sample, sizeof sample);
    tap_ok(!smc_binary_cache_is_on() && list_files("[hx]*").count == 0,
           "an empty SUMAC_CACHE_DIR turns the cache off");
    unsetenv("SUMAC_CACHE_DIR");
    stores_in("xdg/sumac/*", "XDG_CACHE_HOME is the second choice");
    unsetenv("XDG_CACHE_HOME");
    stores_in("home/.cache/sumac/*", "the home folder is the third");
    unsetenv("HOME");
    tap_ok(!smc_binary_cache_is_on(), "with none of them the cache is off");
}

/* Builds and runs a kernel in a new context, with the cache on whatever the driver. */
static bool runs_kernel(const char *identity)
{
    sumac_context *context = NULL;
    tap_require(sumac_context_create(&context), NULL);
    tap_require(sumac_context_open_device(context, NULL), context);
    context->device->caches_binaries = true;
    if (identity) {
        free(context->device->identity);
        context->device->identity = strdup(identity);
    }
    smc_text source = {0};
    smc_text_add(&source, "kernel void answer(global int *a) { a[0] = 42; }");
    smc_kernel kernel;
    smc_buffer buffer;
    cl_int answer = 0;
    tap_require(smc_kernel_create(context, &source, "answer", &kernel), context);
    tap_require(smc_buffer_create(context, "the answer", sizeof answer, NULL, &buffer), context);
    tap_require(smc_kernel_set_buffer(&kernel, 0, &buffer), context);
    tap_require(smc_kernel_launch(&kernel, 1, 1), context);
    tap_require(smc_buffer_read(&buffer, 0, sizeof answer, &answer), context);
    smc_buffer_release(&buffer);
    smc_kernel_release(&kernel);
    smc_text_release(&source);
    sumac_context_destroy(context);
    return answer == 42;
}

/* Compiling replaces the entry by rename, which gives it another inode. */
static void test_driver(void)
{
    setenv("SUMAC_KERNEL_WARNINGS", "1", 1);
    setenv("SUMAC_CACHE_DIR", tap_scratch_path("driver"), 1);
    const bool has_run = runs_kernel(NULL);
    const listing files = list_files("driver/*");
    const struct stat first = facts_of(files.first);
    tap_ok(has_run && files.count == 1, "a build stores its binary");
    tap_ok(runs_kernel(NULL) && facts_of(files.first).st_ino == first.st_ino,
           "the next context runs that binary");
    tap_ok(flip_byte(files.first, first.st_size - 1) && runs_kernel(NULL) &&
               facts_of(files.first).st_ino != first.st_ino,
           "a damaged entry is built anew");

    tap_ok(runs_kernel("a newer driver") && list_files("driver/*").count == 2,
           "another driver has its own entry");
    unsetenv("SUMAC_KERNEL_WARNINGS");
    tap_ok(runs_kernel(NULL) && list_files("driver/*").count == 3, "so have other options");
    setenv("SUMAC_CACHE_DIR", "/dev/null/cache", 1);
    tap_ok(runs_kernel(NULL), "a folder that cannot be written is passed over");
}

int main(void)
{
    test_driver();
    test_damage();
    test_places();
    return tap_done();
}
