/* The correctly rounded sum of any number of reals, in any order. Needs real.cl, EXACT_LIMBS,
 * EXACT_COPIES and EXACT_ALONE: see src/loop/exact_sum.h. Every work-item of a group does
 *
 *     local exact_word words[EXACT_LOCAL_WORDS];
 *     exact_sum sum = exact_begin(words, total);
 *     for (...)
 *         exact_add(&sum, terms);
 *     exact_end(&sum);
 *
 * and one work-item of a later launch calls exact_take(total).
 *
 * A work-item keeps its sum as a few reals that add up to it exactly. A term that they cannot take
 * in full goes to the group's integers instead, and at the end so do they, and those to the total.
 *
 * Positive and negative terms have a bank each, so that no borrow runs through every limb. A bank
 * is an unsigned multiple of the least subnormal, in limbs of 32 bits from the lowest, and then a
 * word that is non-zero once it has met an infinity. A NaN counts as both infinities. */

#if SINGLE
#define EXACT_DIGITS 24
#define EXACT_INFINITE_EXPONENT 0xff
#define exact_real(bits) as_float((uint)(bits))
typedef uint exact_bits;
#else
#define EXACT_DIGITS 53
#define EXACT_INFINITE_EXPONENT 0x7ff
#define exact_real(bits) as_double(bits)
typedef ulong exact_bits;
#endif

#define EXACT_PARTS 3
#define EXACT_MOST_REFUSALS 2
#define EXACT_BANK_WORDS (EXACT_LIMBS + 1)
#define EXACT_TOTAL_WORDS (2 * EXACT_BANK_WORDS)
#define EXACT_CARRIES (EXACT_TOTAL_WORDS * EXACT_COPIES)
#define EXACT_LOCAL_WORDS (EXACT_CARRIES + (EXACT_ALONE ? 0 : EXACT_TOTAL_WORDS))

/* A work-item that is alone in its group needs no atomics, and lets carries gather in wide words.
 * Others take turns among interleaved copies, which lie in different banks of local memory. */
#if EXACT_ALONE
typedef ulong exact_word;
#define exact_flag(word) (*(word) = 1)
#else
typedef uint exact_word;
#define exact_flag(word) atomic_or(word, 1u)
#endif

typedef struct exact_sum {
    lanes parts[EXACT_PARTS];
    local exact_word *words, *own_copy;
    global uint *total;
    uint refusals; /* of terms, by the parts */
} exact_sum;

/* Adds to a limb, and returns the carry: whoever makes a limb wrap must add that to the next. */
#define EXACT_CARRY(limb, digit) (atomic_add(limb, digit) > ~(digit))

INLINE void exact_add_to_total(global uint *limb, ulong value)
{
    for (; value != 0; limb++)
        value = (value >> 32) + EXACT_CARRY(limb, (uint)value);
}

/* Adds digit + 2^32 higher at word w. */
INLINE void exact_add_to_group(const exact_sum *sum, uint w, uint digit, exact_bits higher)
{
    local exact_word *const limb = sum->own_copy + w * EXACT_COPIES;
#if EXACT_ALONE
    limb[0] += digit;
    limb[1] += (uint)higher;
    limb[2] += (ulong)higher >> 32;
#else
    /* The rare carry past a term's last limb is counted apart. A loop of atomics would look like a
     * lock, around which a GPU lets its lanes drift apart. */
    const uint last = SINGLE ? 1 : 2;
    higher += EXACT_CARRY(limb, digit);
#if !SINGLE
    higher = (higher >> 32) + EXACT_CARRY(limb + EXACT_COPIES, (uint)higher);
#endif
    if (__builtin_expect(EXACT_CARRY(limb + last * EXACT_COPIES, (uint)higher), 0))
        atomic_inc(sum->words + EXACT_CARRIES + w + last + 1);
#endif
}

INLINE uint exact_item(void)
{
    return get_local_id(0) +
           get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2));
}

INLINE uint exact_item_count(void)
{
    return get_local_size(0) * get_local_size(1) * get_local_size(2);
}

INLINE void exact_deposit(const exact_sum *sum, real term)
{
    const exact_bits bits = real_as_word(term), leading_one = (exact_bits)1 << (EXACT_DIGITS - 1);
    const exact_bits fraction = bits & (leading_one - 1);
    const uint exponent = (bits >> (EXACT_DIGITS - 1)) & EXACT_INFINITE_EXPONENT;
    const uint is_negative = bits >> (8 * sizeof(real) - 1);
    const uint bank = is_negative * EXACT_BANK_WORDS;
    if (__builtin_expect(exponent == EXACT_INFINITE_EXPONENT, 0)) {
        exact_flag(sum->own_copy + (bank + EXACT_LIMBS) * EXACT_COPIES);
        if (fraction != 0)
            exact_flag(sum->own_copy + (EXACT_BANK_WORDS - bank + EXACT_LIMBS) * EXACT_COPIES);
        return;
    }
    const exact_bits digits = exponent > 0 ? fraction | leading_one : fraction;
    const uint place = max(exponent, 1u) - 1;
    const uint shift = place % 32;
    const ulong shifted = (ulong)digits << shift;
    exact_add_to_group(sum, bank + place / 32, (uint)shifted,
                       SINGLE ? shifted >> 32 : (ulong)digits >> (32 - shift));
}

INLINE void exact_deposit_lanes(const exact_sum *sum, lanes terms)
{
    const split_lanes split = {terms};
    for (int lane = 0; lane < LANES; lane++)
        exact_deposit(sum, split.lane[lane]);
}

INLINE void exact_deposit_parts(exact_sum *sum)
{
    UNROLL
    for (int p = 0; p < EXACT_PARTS; p++) {
        exact_deposit_lanes(sum, sum->parts[p]);
        sum->parts[p] = 0;
    }
}

/* Moves the group's integers to the total. */
INLINE void exact_drain(const exact_sum *sum)
{
    for (uint w = exact_item(); w < EXACT_TOTAL_WORDS; w += exact_item_count()) {
        ulong value = EXACT_ALONE ? 0 : sum->words[EXACT_CARRIES + w];
        for (uint c = 0; c < EXACT_COPIES; c++) {
            local exact_word *const word = sum->words + w * EXACT_COPIES + (w + c) % EXACT_COPIES;
            value += *word;
            *word = 0;
        }
        if (value != 0 && w % EXACT_BANK_WORDS == EXACT_LIMBS)
            atomic_or(sum->total + w, 1u);
        else
            exact_add_to_total(sum->total + w, value);
    }
}

INLINE void exact_barrier(void)
{
#if !EXACT_ALONE
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

/* Holds a barrier. `total` has EXACT_TOTAL_WORDS, which any number of launches may add to. */
INLINE exact_sum exact_begin(local exact_word *words, global uint *total)
{
    for (uint w = exact_item(); w < EXACT_LOCAL_WORDS; w += exact_item_count())
        words[w] = 0;
    exact_barrier();
    exact_sum sum;
    UNROLL
    for (int p = 0; p < EXACT_PARTS; p++)
        sum.parts[p] = 0;
    sum.words = words;
    sum.own_copy = words + exact_item() % EXACT_COPIES;
    sum.total = total;
    sum.refusals = 0;
    return sum;
}

/* A device may flush single-precision subnormals. No sum or error of terms from 2^-103 up is one.
 */
#if !SINGLE
#define exact_is_tiny(terms) 0
#elif LANES == 1
#define exact_is_tiny(terms) ((as_uint(terms) << 1) - 1 < (24u << 24) - 1)
#else
#define exact_is_tiny(terms) ((JOIN(as_uint, LANES)(terms) << 1) - 1 < (24u << 24) - 1)
#endif

/* Each part passes its rounding error on to the next (Knuth's two-sum), and the last error is the
 * result. An overflow, an infinity or a NaN makes it NaN. */
INLINE lanes exact_try(const exact_sum *sum, lanes terms, lanes *next)
{
    UNROLL
    for (int p = 0; p < EXACT_PARTS; p++) {
        next[p] = sum->parts[p] + terms;
        const lanes taken = next[p] - sum->parts[p];
        terms = (sum->parts[p] - (next[p] - taken)) + (terms - taken);
    }
    return terms;
}

#define EXACT_IS_REFUSED(error, terms) (((error) != 0) | exact_is_tiny(terms))

#if EXACT_ALONE || LANES > 1
/* A work-item that is alone adds millions of terms. Emptying its parts now and then lets them
 * follow the data's scale, and emptying its words keeps them from wrapping. */
INLINE void exact_add(exact_sum *sum, lanes terms)
{
    lanes next[EXACT_PARTS];
    const lanes error = exact_try(sum, terms, next);
    if (__builtin_expect(!any_lane(EXACT_IS_REFUSED(error, terms)), 1)) {
        UNROLL
        for (int p = 0; p < EXACT_PARTS; p++)
            sum->parts[p] = next[p];
        return;
    }
    exact_deposit_lanes(sum, terms);
    if (++sum->refusals % 32 == 0)
        exact_deposit_parts(sum);
    if (EXACT_ALONE && sum->refusals % 65536 == 0)
        exact_drain(sum);
}
#else
/* On a GPU the integers cost little more than the parts, so it does not pay to keep trying both. */
INLINE void exact_add(exact_sum *sum, real term)
{
    if (sum->refusals < EXACT_MOST_REFUSALS) {
        real next[EXACT_PARTS];
        if (!EXACT_IS_REFUSED(exact_try(sum, term, next), term)) {
            UNROLL
            for (int p = 0; p < EXACT_PARTS; p++)
                sum->parts[p] = next[p];
            return;
        }
        sum->refusals++;
    }
    exact_deposit(sum, term);
}
#endif

/* Holds a barrier. */
INLINE void exact_end(exact_sum *sum)
{
    exact_deposit_parts(sum);
    exact_barrier();
    exact_drain(sum);
}

/* The bits of the real nearest to larger - smaller, with ties to even. */
INLINE ulong exact_round_difference(global const uint *larger, global const uint *smaller)
{
    /* The three limbs that end with the highest non-zero one, and whether any below is non-zero. */
    uint top = 0, borrow = 0;
    uint4 passing = 0, kept = 0;
    for (uint k = 0; k < EXACT_LIMBS; k++) {
        const ulong difference = (ulong)larger[k] - smaller[k] - borrow;
        borrow = difference >> 63;
        passing = (uint4)((uint)difference, passing.x, passing.y, passing.z | passing.w);
        if (passing.x != 0) {
            kept = passing;
            top = k;
        }
    }
    if (kept.x == 0)
        return 0;
    const uint zeros = clz(kept.x), length = 32 * (top + 1) - zeros;
    const ulong third = (ulong)kept.z << zeros;
    const ulong leading = upsample(kept.x, kept.y) << zeros | third >> 32;
    if (length <= EXACT_DIGITS)
        return leading >> (64 - length);
    const ulong digits = leading >> (64 - EXACT_DIGITS);
    const ulong rest = leading << EXACT_DIGITS | (((uint)third | kept.w) != 0) | (digits & 1);
    const ulong bits =
        ((ulong)(length - EXACT_DIGITS) << (EXACT_DIGITS - 1)) + digits + (rest > 1ul << 63);
    return min(bits, (ulong)EXACT_INFINITE_EXPONENT << (EXACT_DIGITS - 1));
}

/* Rounds the total, and zeroes it for the next sum. A sum of 0 is +0. Only the result can overflow,
 * to an infinity. */
INLINE real exact_take(global uint *total)
{
    global uint *const positive = total, *const negative = total + EXACT_BANK_WORDS;
    bool is_negative = false;
    for (uint w = 0; w < EXACT_BANK_WORDS; w++)
        is_negative = positive[w] != negative[w] ? positive[w] < negative[w] : is_negative;
    ulong bits = exact_round_difference(is_negative ? negative : positive,
                                        is_negative ? positive : negative);
    if (positive[EXACT_LIMBS] || negative[EXACT_LIMBS])
        bits = (ulong)EXACT_INFINITE_EXPONENT << (EXACT_DIGITS - 1);
    if (positive[EXACT_LIMBS] && negative[EXACT_LIMBS])
        bits |= 1ul << (EXACT_DIGITS - 2);
    else if (is_negative)
        bits |= 1ul << (8 * sizeof(real) - 1);
    for (uint w = 0; w < EXACT_TOTAL_WORDS; w++)
        total[w] = 0;
    return exact_real(bits);
}
