/* The elementary functions of a form, lane by lane. In double precision they are those of math.cl,
 * which comes first; single precision promises no particular bits, and takes the device's. */

#if SINGLE
#define UNARY(name)                                                                                \
    INLINE lanes form_##name(lanes x)                                                              \
    {                                                                                              \
        return name(x);                                                                            \
    }
#define BINARY(name)                                                                               \
    INLINE lanes form_##name(lanes x, lanes y)                                                     \
    {                                                                                              \
        return name(x, y);                                                                         \
    }
#else
#define UNARY(name)                                                                                \
    static inline lanes form_##name(lanes x)                                                       \
    {                                                                                              \
        split_lanes result = {x};                                                                  \
        for (uint l = 0; l < LANES; l++)                                                           \
            result.lane[l] = smc_##name(result.lane[l]);                                           \
        return result.all;                                                                         \
    }
#define BINARY(name)                                                                               \
    static inline lanes form_##name(lanes x, lanes y)                                              \
    {                                                                                              \
        split_lanes result = {x};                                                                  \
        const split_lanes second = {y};                                                            \
        for (uint l = 0; l < LANES; l++)                                                           \
            result.lane[l] = smc_##name(result.lane[l], second.lane[l]);                           \
        return result.all;                                                                         \
    }
#endif

UNARY(exp)
UNARY(log)
UNARY(sin)
UNARY(cos)
UNARY(tanh)
BINARY(pow)
BINARY(atan2)
