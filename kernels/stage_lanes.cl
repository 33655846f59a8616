/* Moves runs of values between the items' own memory and vector lanes. Four at a time are
 * transposed in registers, which costs a fraction of moving each alone. */
#if LANES > 1

typedef union four_values {
    real4 by_lane[LANES];
    lanes all[4];
} four_values;

/* Takes four vectors as one list, and puts its even entries before its odd ones. */
INLINE void deal(lanes *v)
{
    const lanes a = v[0], b = v[1], c = v[2], d = v[3];
    v[0] = (lanes)(a.even, b.even);
    v[1] = (lanes)(c.even, d.even);
    v[2] = (lanes)(a.odd, b.odd);
    v[3] = (lanes)(c.odd, d.odd);
}

/* The inverse. */
INLINE void riffle(lanes *v)
{
    const lanes a = v[0], b = v[1], c = v[2], d = v[3];
    v[0].even = a.lo;
    v[0].odd = c.lo;
    v[1].even = a.hi;
    v[1].odd = c.hi;
    v[2].even = b.lo;
    v[2].odd = d.lo;
    v[3].even = b.hi;
    v[3].odd = d.hi;
}

INLINE void read_lanes(global const real *const *starts, uint count, SCRATCH_SPACE lanes *to)
{
    size_t k = 0;
    for (; k + 4 <= count; k += 4) {
        four_values four;
        FOR_LANES (l) {
            global const real *const own = starts[l] + k;
            four.by_lane[l] = (real4)(own[0], own[1], own[2], own[3]);
        }
        deal(four.all);
        deal(four.all);
        UNROLL
        for (uint c = 0; c < 4; c++)
            to[k + c] = four.all[c];
    }
    /* Being volatile keeps these from becoming a gather, which is far slower. */
    UNROLL
    for (uint left = 0; left < 3; left++, k++) {
        split_lanes one;
        if (k == count)
            break;
        FOR_LANES (l)
            one.lane[l] = ((volatile global const real *)starts[l])[k];
        to[k] = one.all;
    }
}

INLINE void write_lanes(SCRATCH_SPACE const lanes *from, uint count, global real *const *starts)
{
    size_t k = 0;
    for (; k + 4 <= count; k += 4) {
        four_values four;
        UNROLL
        for (uint c = 0; c < 4; c++)
            four.all[c] = from[k + c];
        riffle(four.all);
        riffle(four.all);
        FOR_LANES (l)
            vstore4(four.by_lane[l], 0, starts[l] + k);
    }
    for (; k < count; k++) {
        const split_lanes one = {from[k]};
        FOR_LANES (l)
            starts[l][k] = one.lane[l];
    }
}

#endif
