/* A loop's reductions: from the body's variables to the results. The host writes these lists:
 *
 *   EACH_EXACT(X)      X(id, type, width, first sum), for floating-point sums outside a scan
 *   EACH_JOINED(X)     X(id, type, width, operation, coding, is_max), for every other reduction
 *   EACH_LOCATED(X)    X(id, comparison), for those of them that have a location
 *   EACH_RESULT(X)     X(variable, type), in the order of the body's parameters
 *   EACH_SCRATCH(X)    X(name, type)
 *   EACH_DIMENSION(X)  X(dimension)
 *
 * and the values of IDENTITY_id. `real` is here the type of the exact sums, not the caller's. */

#define COMMON_PARAMETERS const ulong count, global joined *partials, global uint *totals
#define GROUP_KERNEL kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
#define FOR_EACH(k, count) UNROLL for (int k = 0; k < (count); k++)

/* Floating-point extremes are kept as integers that sort alike, with -0 below +0 and a NaN beyond
 * all else. Their order of comparison then does not matter, and compilers can vectorise it. */
#define KEPT_PLAIN(type) type
#define ENCODE_PLAIN(type, value, is_max) (value)
#define DECODE_PLAIN(type, kept) (kept)
#define KEPT_KEY(type) KEY_OF_##type
#define KEY_OF_float int
#define KEY_OF_double long
#define FLIP_float(bits) ((bits) ^ (((bits) >> 31) & INT_MAX))
#define FLIP_double(bits) ((bits) ^ (((bits) >> 63) & LONG_MAX))
#define NAN_KEY_float(is_max) (is_max ? INT_MAX : INT_MIN)
#define NAN_KEY_double(is_max) (is_max ? LONG_MAX : LONG_MIN)
#define ENCODE_KEY(type, value, is_max)                                                            \
    ((value) != (value) ? NAN_KEY_##type(is_max) : FLIP_##type(JOIN(as_, KEY_OF_##type)(value)))
#define DECODE_KEY(type, kept) as_##type(FLIP_##type(kept))

#define VALUE_FIELD(id, type, width, operation, coding, is_max)                                    \
    KEPT_##coding(type) values_##id[width];
#define LOCATION_FIELD(id, comparison) long location_##id[RANK];

/* The reductions that are not exact sums, over some indices. */
typedef struct joined {
#if HAS_JOINED
    EACH_JOINED(VALUE_FIELD)
    EACH_LOCATED(LOCATION_FIELD)
#else
    char unused;
#endif
} joined;

/* These move between a `joined` called `own` and variables like the body's. */
#define START(id, type, width, operation, coding, is_max) type values_##id[width] = {IDENTITY_##id};
#define ENCODE(id, type, width, operation, coding, is_max)                                         \
    FOR_EACH (k, width)                                                                            \
        own.values_##id[k] = ENCODE_##coding(type, values_##id[k], is_max);
#define DECODE(id, type, width, operation, coding, is_max)                                         \
    type values_##id[width];                                                                       \
    FOR_EACH (k, width)                                                                            \
        values_##id[k] = DECODE_##coding(type, own.values_##id[k]);
#define NOWHERE(id, comparison)                                                                    \
    FOR_EACH (d, RANK)                                                                             \
        own.location_##id[d] = LONG_MAX;
#define ENCODE_LOCATION(id, comparison)                                                            \
    FOR_EACH (d, RANK)                                                                             \
        own.location_##id[d] = location_##id[d];
#define DECODE_LOCATION(id, comparison)                                                            \
    long location_##id[RANK];                                                                      \
    FOR_EACH (d, RANK)                                                                             \
        location_##id[d] = own.location_##id[d] == LONG_MAX ? -1 : own.location_##id[d];

INLINE joined identity(void)
{
    joined own = {0};
    EACH_JOINED(START)
    EACH_JOINED(ENCODE)
    EACH_LOCATED(NOWHERE)
    return own;
}

INLINE bool is_earlier(const long *one, const long *other)
{
    bool result = false;
    UNROLL
    for (int d = RANK - 1; d >= 0; d--)
        result = one[d] == other[d] ? result : one[d] < other[d];
    return result;
}

#define JOIN_SUM(id, type, width, a, b)                                                            \
    FOR_EACH (k, width)                                                                            \
        a[k] += b[k];
#define JOIN_WRAPPING_SUM(id, type, width, a, b)                                                   \
    FOR_EACH (k, width)                                                                            \
        a[k] = (type)((ulong)a[k] + (ulong)b[k]);
#define JOIN_LEAST(id, type, width, a, b)                                                          \
    FOR_EACH (k, width)                                                                            \
        a[k] = b[k] < a[k] ? b[k] : a[k];
#define JOIN_GREATEST(id, type, width, a, b)                                                       \
    FOR_EACH (k, width)                                                                            \
        a[k] = b[k] > a[k] ? b[k] : a[k];
#define JOIN_OPERATOR(id, type, width, a, b) sumac_operator_##id(a, b);
#define JOIN_LOCATED(id, type, width, a, b)
#define JOIN_VALUES(id, type, width, operation, coding, is_max)                                    \
    JOIN_##operation(id, type, width, left.values_##id, right.values_##id)
#define JOIN_WITH_LOCATION(id, comparison)                                                         \
    if (right.values_##id[0] == left.values_##id[0]                                                \
            ? is_earlier(right.location_##id, left.location_##id)                                  \
            : right.values_##id[0] comparison left.values_##id[0]) {                               \
        left.values_##id[0] = right.values_##id[0];                                                \
        FOR_EACH (d, RANK)                                                                         \
            left.location_##id[d] = right.location_##id[d];                                        \
    }

INLINE joined join(joined left, joined right)
{
    EACH_JOINED(JOIN_VALUES)
    EACH_LOCATED(JOIN_WITH_LOCATION)
    return left;
}

/* Where the body runs, and with what. */
#define SCRATCH_FIELD(name, type) local type *name;
typedef struct site {
    long index[RANK];
#if HAS_TEAMS
    long league_size;
    local ulong *team_words;
    EACH_SCRATCH(SCRATCH_FIELD)
#endif
} site;

#define PASS_INDEX(d) , at->index[d]
#define PASS_SCRATCH(name, type) , at->name
#define PASS_RESULT(variable, type) , variable
#if HAS_TEAMS
#define PASS_SITE                                                                                  \
    , at->index[0], at->league_size, get_local_id(0), GROUP_SIZE,                                  \
        at->team_words EACH_SCRATCH(PASS_SCRATCH)
#else
#define PASS_SITE EACH_DIMENSION(PASS_INDEX)
#endif
#define CALL(function) function(arguments PASS_SITE EACH_RESULT(PASS_RESULT))

#define START_EXACT(id, type, width, first) type values_##id[width] = {IDENTITY_##id};
#define KEEP_TERMS(id, type, width, first)                                                         \
    FOR_EACH (k, width)                                                                            \
        terms[(first + k) * stride] = values_##id[k];
#define START_LOCATION(id, comparison)                                                             \
    long location_##id[RANK];                                                                      \
    FOR_EACH (d, RANK)                                                                             \
        location_##id[d] = at->index[d];

/* Runs the body once. Its terms of the exact sums go to `terms`, `stride` apart. */
INLINE joined contribute(const code_arguments *arguments, const site *at, real *terms, uint stride)
{
    joined own = {0};
    EACH_JOINED(START)
    EACH_LOCATED(START_LOCATION)
    EACH_EXACT(START_EXACT)
    CALL(sumac_body);
    EACH_JOINED(ENCODE)
    EACH_LOCATED(ENCODE_LOCATION)
    EACH_EXACT(KEEP_TERMS)
    return own;
}

#if IS_SCAN
INLINE void deliver(const code_arguments *arguments, const site *at, joined own)
{
    EACH_JOINED(DECODE)
    EACH_LOCATED(DECODE_LOCATION)
    CALL(sumac_after_scan);
}
#endif

/* A work-item's part of the reductions whose order does not matter. */
typedef struct tally {
    joined so_far;
#if EXACT_SUMS
    exact_sum sums[EXACT_SUMS];
#endif
} tally;

/* C has no empty arrays. */
#define TERM_COUNT (EXACT_SUMS ? EXACT_SUMS : 1)

/* Only a kernel can declare local memory. */
#if EXACT_SUMS
#define BEGIN_TALLY(name)                                                                          \
    local exact_word exact_words[EXACT_SUMS][EXACT_LOCAL_WORDS];                                   \
    tally name;                                                                                    \
    name.so_far = identity();                                                                      \
    FOR_EACH (s, EXACT_SUMS)                                                                       \
    name.sums[s] = exact_begin(exact_words[s], totals + s * EXACT_TOTAL_WORDS)
#else
#define BEGIN_TALLY(name) tally name = {identity()}
#endif

#if LANES == 1
INLINE void add_terms(tally *own, const real *terms)
{
#if EXACT_SUMS
    FOR_EACH (s, EXACT_SUMS)
        exact_add(&own->sums[s], terms[s]);
#endif
}
#endif

#define RESULT_PARAMETER(variable, type)                                                           \
    , global type *result_##variable, const long offset_##variable, const long stride_##variable
#define RESULT(variable, k) result_##variable[offset_##variable + (k)*stride_##variable]
#define PUBLISH(id, type, width, operation, coding, is_max)                                        \
    FOR_EACH (k, width)                                                                            \
        RESULT(values_##id, k) = values_##id[k];
#define PUBLISH_LOCATION(id, comparison)                                                           \
    FOR_EACH (d, RANK)                                                                             \
        RESULT(location_##id, d) = location_##id[d];
#define PUBLISH_EXACT(id, type, width, first)                                                      \
    for (uint k = 0; k < width; k++)                                                               \
        if ((first + k) % GROUP_SIZE == get_local_id(0))                                           \
            RESULT(values_##id, k) = exact_take(totals + (first + k) * EXACT_TOTAL_WORDS);
