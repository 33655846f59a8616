/* What the caller's code is given. It comes before that code, so every name starts with sumac_. */

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define sumac_inline static inline __attribute__((always_inline))
#define sumac_extent(array, dimension) (sumac_extents_##array[dimension])
#define sumac_stride(array, dimension) (sumac_strides_##array[dimension])

/* Single precision promises no particular bits, and takes the device's functions. */
#if sumac_is_single
typedef float sumac_real;
#define sumac_exp(x) exp((float)(x))
#define sumac_log(x) log((float)(x))
#define sumac_sin(x) sin((float)(x))
#define sumac_cos(x) cos((float)(x))
#define sumac_tanh(x) tanh((float)(x))
#define sumac_pow(x, y) pow((float)(x), (float)(y))
#define sumac_atan2(y, x) atan2((float)(y), (float)(x))
#else
typedef double sumac_real;
#define sumac_exp smc_exp
#define sumac_log smc_log
#define sumac_sin smc_sin
#define sumac_cos smc_cos
#define sumac_tanh smc_tanh
#define sumac_pow smc_pow
#define sumac_atan2 smc_atan2
#endif
