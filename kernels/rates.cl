/* What a device can do at best. Needs real.cl, WORD, CHAINS and STREAMS_STORES. */

/* An ordinary store makes a CPU read the line that it is about to replace. */
#if STREAMS_STORES && defined(__has_builtin)
#if __has_builtin(__builtin_nontemporal_store)
#define STORE(value, place) __builtin_nontemporal_store(value, place)
#endif
#endif
#ifndef STORE
#define STORE(value, place) (*(place) = (value))
#endif

/* A work-group copies `run` words that follow each other. */
kernel void copy_words(const ulong run, global WORD *restrict to, global const WORD *restrict from)
{
    const ulong first = get_group_id(0) * run;
    for (ulong w = first + get_local_id(0); w < first + run; w += get_local_size(0))
        STORE(from[w], &to[w]);
}

/* The chains are independent, and so hide each other's latency. */
kernel void multiply_add(const uint rounds, const real factor, global lanes *values)
{
    global lanes *const own = values + get_global_id(0) * CHAINS;
    lanes chains[CHAINS];
    UNROLL
    for (int c = 0; c < CHAINS; c++)
        chains[c] = own[c];
    for (uint round = 0; round < rounds; round++) {
        UNROLL
        for (int c = 0; c < CHAINS; c++)
            chains[c] = fma(chains[c], (lanes)factor, (lanes)factor);
    }
    UNROLL
    for (int c = 0; c < CHAINS; c++)
        own[c] = chains[c];
}
