/* The strategy `atomic`: contributions go straight into the values, in no fixed order. */

#if HAS_PTX

/* OpenCL C 1.2 cannot ask for the hardware's floating-point addition. */
INLINE void add_atomically(global real *sum, real value)
{
#if SINGLE
    asm volatile("red.global.add.f32 [%0], %1;" ::"l"(sum), "f"(value));
#else
    asm volatile("red.global.add.f64 [%0], %1;" ::"l"(sum), "d"(value));
#endif
}

#else

#if SINGLE
typedef uint word;
#define compare_and_swap atomic_cmpxchg
#else
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
typedef ulong word;
#define compare_and_swap atom_cmpxchg
#endif

INLINE void add_atomically(global real *sum, real value)
{
    volatile global word *const bits = (volatile global word *)sum;
    word seen = *bits, expected;
    do {
        expected = seen;
        const real total = JOIN(as_, REAL_TYPE)(expected) + value;
        seen = compare_and_swap(bits, expected, real_as_word(total));
    } while (seen != expected);
}

#endif

INLINE void deposit(global real *values, global real *slots, global const PLACE *places,
                    ulong contribution, uint first, const real *own)
{
    const ulong place = places[contribution];
    if (!place)
        return;
    UNROLL
    for (uint k = 0; k < ITEM_VALUES; k++)
        add_atomically(values + place_index(place - 1, first + k), own[k * LANES]);
}

INLINE global real *destination(global real *values, global real *slots, global const PLACE *places,
                                ulong contribution)
{
    return values + place_index(max((ulong)places[contribution], 1UL) - 1, 0);
}
