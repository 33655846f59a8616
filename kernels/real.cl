/* The arithmetic of every program. Needs SINGLE and LANES. */

/* A compiler's own choice of what to fuse would change the bits from device to device. */
#pragma OPENCL FP_CONTRACT OFF

/* Clang warns of passing vectors wider than the machine's, which no outside code ever receives. */
#if LANES > 1 && defined(__clang__)
#pragma clang diagnostic ignored "-Wunknown-warning-option"
#pragma clang diagnostic ignored "-Wpsabi"
#endif

#ifndef __has_builtin
#define __has_builtin(name) 0
#endif

#define JOIN_TOKENS(a, b) a##b
#define JOIN(a, b) JOIN_TOKENS(a, b)
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("unroll")

#if SINGLE
#define REAL_TYPE float
#define REAL(literal) literal##f
#define real_as_word as_uint
#else
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define REAL_TYPE double
#define REAL(literal) literal
#define real_as_word as_ulong
#endif

typedef REAL_TYPE real;
typedef JOIN(REAL_TYPE, 4) real4;

/* One real for each of the cells that a work-item computes at once. */
#if LANES == 1
typedef real lanes;
#define any_lane(condition) (condition)
#else
typedef JOIN(REAL_TYPE, LANES) lanes;
/* PoCL's any() tests two lanes at a time. */
#if __has_builtin(__builtin_reduce_or) && (defined(__x86_64__) || defined(__aarch64__))
#define any_lane(condition) (__builtin_reduce_or(condition) < 0)
#else
#define any_lane(condition) any(condition)
#endif
#endif

typedef union split_lanes {
    lanes all;
    real lane[LANES];
} split_lanes;
