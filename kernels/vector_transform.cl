/* Transformations of vectors, entry by entry. They share a kernel because a build costs more than
 * the branches ever will. Needs vector.cl and vector_operations.h. An input may be the result. */

#define FOUR_INPUTS(apply, n) apply(n##0), apply(n##1), apply(n##2), apply(n##3)
#define ALL_INPUTS(apply)                                                                          \
    FOUR_INPUTS(apply, a), FOUR_INPUTS(apply, b), FOUR_INPUTS(apply, c), FOUR_INPUTS(apply, d)
#define INPUT_PARAMETER(name) global const real *input_##name
#define INPUT(name) input_##name

typedef union places {
    ulong16 halves[2];
    ulong2 of[SMC_VECTOR_INPUTS];
} places;

typedef union coefficients {
    JOIN(REAL_TYPE, 16) all;
    real of[SMC_VECTOR_INPUTS];
} coefficients;

INLINE lanes begin_entry(uint operation, lanes x, real coefficient)
{
    switch (operation) {
    case SMC_DO_FILL:
        return coefficient;
    case SMC_DO_COMBINE:
    case SMC_DO_RELAX:
        return coefficient * x;
    case SMC_DO_ABS:
        return fabs(x);
    case SMC_DO_RECIPROCAL:
        return 1 / x;
    case SMC_DO_INVERT:
        return x == 0 ? 1 : 1 / x;
    case SMC_DO_ROOT:
        return sqrt(fabs(x));
    default:
        return x;
    }
}

/* Takes in input k, which is x. `first` is what begin_entry() gave. */
INLINE lanes continue_entry(uint operation, uint k, bool is_last, lanes value, lanes first, lanes x,
                            real coefficient)
{
    if (k == 1 && operation == SMC_DO_MULTIPLY)
        return value * x;
    if (k == 1 && operation == SMC_DO_COMPARE)
        return value == x ? (lanes)1 : (lanes)0;
    if (k <= 2 && operation == SMC_DO_SELECT)
        return k == 1 ? x : first != 0 ? value : x;
    if (k <= 2 && operation == SMC_DO_RELAX)
        return k == 2 ? first * (value - x) : is_last ? first * x : x;
    return fma((lanes)coefficient, x, value);
}

VECTOR_KERNEL vector_transform(ulong4 grid, global real *result, ulong2 result_place,
                               uint operation, uint input_count, ulong16 first_places,
                               ulong16 last_places, JOIN(REAL_TYPE, 16) all_coefficients,
                               ALL_INPUTS(INPUT_PARAMETER))
{
    global const real *const inputs[SMC_VECTOR_INPUTS] = {ALL_INPUTS(INPUT)};
    const places place = {{first_places, last_places}};
    const coefficients coefficient = {all_coefficients};
    const chunk part = find_chunk(grid);
    result += chunk_offset(part, result_place, part.column);
    FOR_BATCHES (at, part) {
        lanes value[BATCH], first[BATCH] = {0}, x[BATCH];
        if (input_count > 0)
            load_batch(first, inputs[0] + chunk_offset(part, place.of[0], part.column), at, part);
        FOR_BATCH (b)
            value[b] = first[b] = begin_entry(operation, first[b], coefficient.of[0]);
        UNROLL
        for (uint k = 1; k < SMC_VECTOR_INPUTS; k++) {
            if (k >= input_count)
                continue;
            load_batch(x, inputs[k] + chunk_offset(part, place.of[k], part.column), at, part);
            FOR_BATCH (b)
                value[b] = continue_entry(operation, k, k + 1 == input_count, value[b], first[b],
                                          x[b], coefficient.of[k]);
        }
        store_batch(value, result, at, part);
        /* A GPU's chunk is one batch. Saying so keeps the addresses of all the inputs from being
         * worked out ahead of the loop. */
        if (GROUP_SIZE > 1)
            break;
    }
}
