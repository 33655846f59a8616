/* sumac_atomic_add(pointer, value), in global or local memory. It returns what was there before. */

#define sumac_adder(space, type)                                                                   \
    sumac_inline __attribute__((overloadable)) type sumac_atomic_add(volatile space type *sum,     \
                                                                     type value)

#define sumac_integer_adder(space, type, add)                                                      \
    sumac_adder(space, type)                                                                       \
    {                                                                                              \
        return add(sum, value);                                                                    \
    }

#define sumac_swapping_adder(space, type, word, compare_and_swap)                                  \
    sumac_adder(space, type)                                                                       \
    {                                                                                              \
        volatile space word *const bits = (volatile space word *)sum;                              \
        word seen = *bits, expected;                                                               \
        do {                                                                                       \
            expected = seen;                                                                       \
            seen = compare_and_swap(bits, expected, as_##word(as_##type(expected) + value));       \
        } while (seen != expected);                                                                \
        return as_##type(seen);                                                                    \
    }

/* OpenCL C 1.2 cannot ask for the hardware's floating-point addition. */
#define sumac_ptx_adder(type, instruction, class)                                                  \
    sumac_adder(global, type)                                                                      \
    {                                                                                              \
        type before;                                                                               \
        asm volatile(instruction " %0, [%1], %2;"                                                  \
                     : "=" class(before)                                                           \
                     : "l"(sum), class(value)                                                      \
                     : "memory");                                                                  \
        return before;                                                                             \
    }

/* clang-format off */
sumac_integer_adder(global, int, atomic_add)
sumac_integer_adder(global, uint, atomic_add)
sumac_integer_adder(local, int, atomic_add)
sumac_integer_adder(local, uint, atomic_add)
sumac_swapping_adder(local, float, uint, atomic_cmpxchg)
#if sumac_has_ptx
sumac_ptx_adder(float, "atom.global.add.f32", "f")
sumac_ptx_adder(double, "atom.global.add.f64", "d")
#else
sumac_swapping_adder(global, float, uint, atomic_cmpxchg)
#endif

#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
sumac_integer_adder(global, long, atom_add)
sumac_integer_adder(global, ulong, atom_add)
sumac_integer_adder(local, long, atom_add)
sumac_integer_adder(local, ulong, atom_add)
#ifdef cl_khr_fp64
sumac_swapping_adder(local, double, ulong, atom_cmpxchg)
#if !sumac_has_ptx
sumac_swapping_adder(global, double, ulong, atom_cmpxchg)
#endif
#endif
#endif
