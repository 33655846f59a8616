/* A loop over a range, in tiles of consecutive positions. A group of one work-item, the shape for a
 * CPU, takes neighbouring tiles and leaves the compiler a plain inner loop to vectorise. In a
 * larger group, neighbouring work-items take neighbouring positions. */

#define BOUNDS_PARAMETER(d) , const long begin_##d, const long extent_##d
#define RANGE_PARAMETERS                                                                           \
    COMMON_PARAMETERS, CODE_PARAMETERS, const ulong tile_size EACH_DIMENSION(BOUNDS_PARAMETER)

typedef struct range {
    code_arguments arguments;
    long begins[RANK], extents[RANK];
} range;

#define BEGIN_OF(d) begin_##d,
#define EXTENT_OF(d) extent_##d,
#define WHOLE_RANGE                                                                                \
    {                                                                                              \
        CODE_ARGUMENTS, {EACH_DIMENSION(BEGIN_OF)},                                                \
        {                                                                                          \
            EACH_DIMENSION(EXTENT_OF)                                                              \
        }                                                                                          \
    }

/* The dimensions, from the one that changes fastest. */
#define DIMENSION(k) (IS_COLUMN_MAJOR ? (k) : RANK - 1 - (k))

/* Indices that count from the range's beginning. */
typedef struct cursor {
    long offsets[RANK];
} cursor;

INLINE cursor cursor_at(const range *whole, ulong position)
{
    cursor result;
    FOR_EACH (k, RANK - 1) {
        const ulong extent = whole->extents[DIMENSION(k)], rest = position / extent;
        result.offsets[DIMENSION(k)] = position - rest * extent;
        position = rest;
    }
    result.offsets[DIMENSION(RANK - 1)] = position;
    return result;
}

/* Adds digit by digit, which costs far less than dividing. */
INLINE void advance(const range *whole, cursor *here, cursor step)
{
    long carry = 0;
    FOR_EACH (k, RANK) {
        const long sum = here->offsets[DIMENSION(k)] + step.offsets[DIMENSION(k)] + carry;
        carry = k < RANK - 1 && sum >= whole->extents[DIMENSION(k)];
        here->offsets[DIMENSION(k)] = carry ? sum - whole->extents[DIMENSION(k)] : sum;
    }
}

/* A gap after each run puts the runs in different banks of a GPU's local memory. */
#define SLOT(k) (GROUP_SIZE == 1 ? (k) : (k) + (k) / RUN_LENGTH)
#define SLOT_COUNT (IS_ORDERED ? SLOT(TILE_SIZE) : 1)

typedef enum stage { CONTRIBUTE, DELIVER } stage;

INLINE void visit(stage which, const range *whole, cursor here, local joined *slot, tally *own,
                  real *terms, uint stride)
{
    site at;
    FOR_EACH (d, RANK)
        at.index[d] = whole->begins[d] + here.offsets[d];
#if IS_SCAN
    if (which == DELIVER) {
        deliver(&whole->arguments, &at, *slot);
        return;
    }
#endif
    const joined value = contribute(&whole->arguments, &at, terms, stride);
    if (IS_ORDERED)
        *slot = value;
    else
        own->so_far = join(own->so_far, value);
}

#if GROUP_SIZE == 1

#define FOR_OWN_TILES(tile, tiles)                                                                 \
    for (ulong tile = first_tile(tiles, get_group_id(0)),                                          \
               end = first_tile(tiles, get_group_id(0) + 1);                                       \
         tile < end; tile++)

INLINE ulong first_tile(ulong tiles, ulong group)
{
    return tiles / get_num_groups(0) * group + min(group, tiles % get_num_groups(0));
}

INLINE void add_tile_of_terms(tally *own, split_lanes *terms, uint size)
{
#if EXACT_SUMS
    for (uint s = 0; s < EXACT_SUMS; s++, terms += TILE_SIZE / LANES) {
        for (uint k = size; k % LANES; k++)
            terms[k / LANES].lane[k % LANES] = 0;
        exact_sum sum = own->sums[s];
        for (uint k = 0; k * LANES < size; k++)
            exact_add(&sum, terms[k].all);
        own->sums[s] = sum;
    }
#endif
}

INLINE void walk(stage which, const range *whole, ulong first, uint size, local joined *slots,
                 tally *own)
{
    split_lanes terms[EXACT_SUMS ? EXACT_SUMS * TILE_SIZE / LANES : 1];
    cursor here = cursor_at(whole, first);
    for (long done = 0; done < size;) {
        const long line =
            min(size - done, whole->extents[DIMENSION(0)] - here.offsets[DIMENSION(0)]);
        for (long k = 0; k < line; k++) {
            cursor moved = here;
            moved.offsets[DIMENSION(0)] += k;
            visit(which, whole, moved, slots + IS_ORDERED * (done + k), own,
                  (real *)terms + (EXACT_SUMS ? done + k : 0), TILE_SIZE);
        }
        cursor step = {{0}};
        step.offsets[DIMENSION(0)] = line;
        advance(whole, &here, step);
        done += line;
    }
    add_tile_of_terms(own, terms, size);
}

#else

#define FOR_OWN_TILES(tile, tiles)                                                                 \
    for (ulong tile = get_group_id(0); tile < (tiles); tile += get_num_groups(0))

/* STEPS bodies run with no branch between them, so that their loads are in flight together. */
INLINE void walk(stage which, const range *whole, ulong first, uint size, local joined *slots,
                 tally *own)
{
    const cursor step = cursor_at(whole, GROUP_SIZE);
    cursor here = cursor_at(whole, first + own_number());
    uint k = own_number();
    _Pragma("unroll 1") while (k + (STEPS - 1) * GROUP_SIZE < size)
    {
        real terms[STEPS][TERM_COUNT];
        FOR_EACH (s, STEPS) {
            visit(which, whole, here, slots + IS_ORDERED * SLOT(k), own, terms[s], 1);
            advance(whole, &here, step);
            k += GROUP_SIZE;
        }
        FOR_EACH (s, STEPS)
            add_terms(own, terms[s]);
    }
    _Pragma("unroll 1") for (; k < size; k += GROUP_SIZE)
    {
        real terms[TERM_COUNT];
        visit(which, whole, here, slots + IS_ORDERED * SLOT(k), own, terms, 1);
        advance(whole, &here, step);
        add_terms(own, terms);
    }
}

#endif

/* Makes the tree over a tile's slots, and returns the number of leaves. */
INLINE uint climb_tile(local const joined *slots, uint size, local joined *tree)
{
    synchronise();
    FOR_OWN (r, size / RUN_LENGTH) {
        local const joined *const run = slots + SLOT(r * RUN_LENGTH);
        joined sum = run[0];
        FOR_EACH (k, RUN_LENGTH - 1)
            sum = join(sum, run[k + 1]);
        tree[LEAVES + r] = sum;
    }
    if (size % RUN_LENGTH && own_number() == 0) {
        local const joined *const run = slots + SLOT(size - size % RUN_LENGTH);
        joined sum = run[0];
        for (uint k = 1; k < size % RUN_LENGTH; k++)
            sum = join(sum, run[k]);
        tree[LEAVES + size / RUN_LENGTH] = sum;
    }
    const uint leaf_count = (size + RUN_LENGTH - 1) / RUN_LENGTH;
    climb(tree, leaf_count);
    return leaf_count;
}

/* `tile_size` is a power of two, so this needs no division. */
INLINE ulong count_tiles(ulong count, ulong tile_size)
{
    return (count + tile_size - 1) >> (63 - clz(tile_size));
}

GROUP_KERNEL void run(RANGE_PARAMETERS)
{
    local joined slots[SLOT_COUNT], tree[HAS_JOINED ? 2 * LEAVES : 1];
    const range whole = WHOLE_RANGE;
    const ulong tiles = count_tiles(count, tile_size);
    BEGIN_TALLY(own);
    FOR_OWN_TILES (tile, tiles) {
        const uint size = min(tile_size, count - tile * tile_size);
        walk(CONTRIBUTE, &whole, tile * tile_size, size, slots, &own);
#if IS_ORDERED
        climb_tile(slots, size, tree);
        if (own_number() == 0)
            partials[tile] = tree[1];
#endif
    }
    end_tally(&own, tree, partials, count > 0);
}

#if IS_SCAN
INLINE joined scan_value(local joined *slot, joined before)
{
    const joined after = join(before, *slot);
    *slot = IS_INCLUSIVE ? after : before;
    return after;
}

/* `partials` holds what comes before each tile. */
GROUP_KERNEL void scan(RANGE_PARAMETERS)
{
    local joined slots[SLOT_COUNT], tree[2 * LEAVES];
    const range whole = WHOLE_RANGE;
    const ulong tiles = count_tiles(count, tile_size);
    FOR_OWN_TILES (tile, tiles) {
        const uint size = min(tile_size, count - tile * tile_size);
        const joined before_tile = partials[tile];
        walk(CONTRIBUTE, &whole, tile * tile_size, size, slots, 0);
        const uint leaf_count = climb_tile(slots, size, tree);
        descend(tree, leaf_count, before_tile);
        FOR_OWN (r, leaf_count) {
            local joined *const run = slots + SLOT(r * RUN_LENGTH);
            joined before = tree[LEAVES + r];
            if ((r + 1) * RUN_LENGTH <= size) {
                FOR_EACH (k, RUN_LENGTH)
                    before = scan_value(run + k, before);
            } else {
                for (uint k = 0; k < size % RUN_LENGTH; k++)
                    before = scan_value(run + k, before);
            }
        }
        synchronise();
        walk(DELIVER, &whole, tile * tile_size, size, slots, 0);
    }
}
#endif
