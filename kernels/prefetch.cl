/* Asks a CPU for a line of memory, into its second cache. The address is a number, and need not be
 * valid. OpenCL's own prefetch() does nothing on the usual CPU drivers. */

#define CACHE_LINE_BYTES 64

#if defined(__has_builtin) && (defined(__x86_64__) || defined(__aarch64__))
#if __has_builtin(__builtin_prefetch)
#define PREFETCH_LINE(address, is_for_writing)                                                     \
    __builtin_prefetch((const void *)(address), is_for_writing, 2)
#define PREFETCH_REALS(pointer, count, is_for_writing)                                             \
    UNROLL for (uint byte = 0; byte < (count) * sizeof(real); byte += CACHE_LINE_BYTES)            \
        PREFETCH_LINE((size_t)(pointer) + byte, is_for_writing)
#endif
#endif
