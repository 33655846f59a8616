/* What the body of a loop over teams is given. Needs sumac_team_members, the size of a team. */

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

/* A team of one has nobody to wait for, and a CPU's compiler does better without barriers. */
#if sumac_team_members == 1
#define sumac_team_barrier() ((void)0)
#else
#define sumac_team_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#endif

#define sumac_team_sum(value) sumac_sum_members(sumac_team_words, (value))
#define sumac_team_parts (sumac_team_members < 16 ? sumac_team_members : 16)

/* The first members add every 16th value, and then each member adds their sums. The two stages use
 * different words, so that one call may follow another with no third barrier. */
#define sumac_define_team_sum(type)                                                                \
    static inline __attribute__((always_inline, overloadable)) type sumac_sum_members(             \
        local ulong *words, type value)                                                            \
    {                                                                                              \
        local type *const values = (local type *)words;                                            \
        local type *const parts = (local type *)(words + sumac_team_members);                      \
        const uint member = get_local_id(0);                                                       \
        values[member] = value;                                                                    \
        sumac_team_barrier();                                                                      \
        if (member < sumac_team_parts) {                                                           \
            for (uint k = member + sumac_team_parts; k < sumac_team_members;                       \
                 k += sumac_team_parts)                                                            \
                value += values[k];                                                                \
            parts[member] = value;                                                                 \
        }                                                                                          \
        sumac_team_barrier();                                                                      \
        type sum = parts[0];                                                                       \
        _Pragma("unroll") for (uint k = 1; k < sumac_team_parts; k++) sum += parts[k];             \
        return sum;                                                                                \
    }

/* clang-format off */
sumac_define_team_sum(int)
sumac_define_team_sum(uint)
sumac_define_team_sum(long)
sumac_define_team_sum(ulong)
sumac_define_team_sum(float)
#ifdef cl_khr_fp64
sumac_define_team_sum(double)
#endif
