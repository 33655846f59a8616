/* Turns values in lanes into a short vector for each lane, and back. */

#if LANES > 1

#define LANE_LIST_2(f, bit, l) f(bit, l), f(bit, (l) + 1)
#define LANE_LIST_4(f, bit, l) LANE_LIST_2(f, bit, l), LANE_LIST_2(f, bit, (l) + 2)
#define LANE_LIST_8(f, bit, l) LANE_LIST_4(f, bit, l), LANE_LIST_4(f, bit, (l) + 4)
#define LANE_LIST_16(f, bit, l) LANE_LIST_8(f, bit, l), LANE_LIST_8(f, bit, (l) + 8)
#define LANE_LIST(f, bit) JOIN(LANE_LIST_, LANES)(f, bit, 0)

/* Left to itself, the compiler moves the values one by one. */
#if __has_builtin(__builtin_shufflevector)
#define SHUFFLE(one, other, list) __builtin_shufflevector(one, other, list)
#elif SINGLE
#define SHUFFLE(one, other, list) shuffle2(one, other, (JOIN(uint, LANES))(list))
#else
#define SHUFFLE(one, other, list) shuffle2(one, other, (JOIN(ulong, LANES))(list))
#endif

#define TO_LOWER(bit, l) ((l) & (bit) ? LANES + (l) - (bit) : (l))
#define TO_UPPER(bit, l) ((l) & (bit) ? LANES + (l) : (l) + (bit))

/* Exchanges a bit of the vectors' numbers with that bit of the lanes' numbers. */
#define EXCHANGE(vectors, count, bit)                                                              \
    UNROLL for (uint k = 0; k < 8; k++)                                                            \
    {                                                                                              \
        if ((k | (bit)) >= (count) || k & (bit))                                                   \
            continue;                                                                              \
        const lanes lower = (vectors)[k], upper = (vectors)[k + (bit)];                            \
        (vectors)[k] = SHUFFLE(lower, upper, LANE_LIST(TO_LOWER, bit));                            \
        (vectors)[k + (bit)] = SHUFFLE(lower, upper, LANE_LIST(TO_UPPER, bit));                    \
    }

/* Transposes squares of `count` lanes, which is 2, 4 or 8: lane l of the vectors becomes the
 * (l / count)-th `count` lanes of vector l % count, and the other way round. */
INLINE void transpose(lanes *vectors, uint count)
{
    EXCHANGE(vectors, count, 1)
#if LANES > 2
    EXCHANGE(vectors, count, 2)
#endif
#if LANES > 4
    EXCHANGE(vectors, count, 4)
#endif
}

#endif

/* Reads the NODE_INPUTS values of each lane's node. A node has NODE_SIZE, in aligned vectors. */
INLINE void gather_node(global const real *node_values, global const CODE *nodes, lanes *inputs)
{
#if LANES == 1
    UNROLL
    for (int k = 0; k < NODE_INPUTS; k++)
        inputs[k] = node_values[(size_t)nodes[0] * NODE_SIZE + k];
#else
#if LANES == 2
#define PIECE 2
#else
#define PIECE 4
#endif
#define PIECE_OF(l)                                                                                \
    (*(global const JOIN(REAL_TYPE, PIECE) *)(node_values + (size_t)nodes[l] * NODE_SIZE + first))
    UNROLL
    for (int first = 0; first < NODE_INPUTS; first += PIECE) {
        lanes square[PIECE];
        UNROLL
        for (uint l = 0; l < PIECE; l++)
#if LANES == 16
            square[l] = (lanes)(PIECE_OF(l), PIECE_OF(l + 4), PIECE_OF(l + 8), PIECE_OF(l + 12));
#elif LANES == 8
            square[l] = (lanes)(PIECE_OF(l), PIECE_OF(l + 4));
#else
            square[l] = PIECE_OF(l);
#endif
        transpose(square, PIECE);
        UNROLL
        for (int k = 0; k < PIECE; k++)
            if (first + k < NODE_INPUTS)
                inputs[first + k] = square[k];
    }
#endif
}
