/* A first look at the keys: whether they are in order already, and if not, where buckets part. */

/* How many of the keys from `begin` up to `end` belong before the one in front of them. It gives up
 * once some do and some do not. */
INLINE uint descents_count(const call_t *c, ulong begin, ulong end)
{
    enum { BLOCK = 512 };
    side_t input = side_of(c, SIDE_INPUT);
    uint descents = 0;
    begin = MAX_OF(begin, 1);
    for (ulong first = begin; first < end && (!descents || descents == first - begin);
         first += BLOCK) {
#pragma clang loop interleave_count(2) unroll(disable)
        for (ulong i = first; i < MIN_OF(first + BLOCK, end); i++)
            descents += order_at(c, &input, i) < order_at(c, &input, i - 1);
    }
    return descents;
}

/* No two keys are equal then, so turning them round is a stable sort. */
#define IS_REVERSED(c, descents) ((ulong)(descents) + 1 == (c)->count)

/* Brings the input home back to front. The share from `begin` up to `end` swaps half as many pairs.
 */
INLINE void items_reverse(const call_t *c, ulong begin, ulong end)
{
    side_t from = side_of(c, SIDE_INPUT), to = side_of(c, SIDE_HOME);
#pragma clang loop vectorize(disable) unroll(disable)
    for (ulong i = DIVIDE_UP(begin, 2); i < DIVIDE_UP(end, 2); i++) {
        ulong mirror = c->count - 1 - i;
        bits_t key = key_get(&from, i), mirror_key = key_get(&from, mirror);
        payload_t payload = payload_get(&from, i), mirror_payload = payload_get(&from, mirror);
        key_put(&to, i, mirror_key);
        payload_put(&to, i, mirror_payload);
        key_put(&to, mirror, key);
        payload_put(&to, mirror, payload);
    }
}

/* The orders that a bucket may have. */
typedef struct {
    order_t least, greatest;
} span_t;

/* A sample cuts the orders into zones, in each of which the keys lie about evenly. Within its zone,
 * an order's bucket is (order >> shift) + offset, in 16 bits. A zone's rule has the offset above
 * the shift's byte. Evenly spread keys need only the first zone. */
typedef struct {
    /* A binary tree of the zones' first orders, in which node n has the children 2n and 2n + 1. */
    order_t tree[SORT_ZONES], rules[SORT_ZONES];
    /* Orders beyond these count as these. */
    order_t least, greatest;
    uint zones, buckets;
    span_t bounds[SORT_MOST_BUCKETS];
} bucket_map_t;

STATIC_ASSERT(the_host_knows_the_map, sizeof(bucket_map_t) <= SORT_MAP_BYTES);

#define BUCKET_MAP(c) ((global bucket_map_t *)WORK(c, bucket_map))

/* A Shell sort, which is short to compile. Positions are hashed, as data often has a period. */
INLINE void sample_take(const call_t *c, global order_t *sample, uint size)
{
    side_t input = side_of(c, SIDE_INPUT);
#pragma clang loop vectorize(disable) unroll(disable)
    for (uint n = 0; n < size; n++) {
        ulong fraction = ((ulong)n << 16 | n * n * 0x9e3779b1u >> 16) * c->count >> 16;
        sample[n] = order_at(c, &input, fraction / size);
    }
    for (uint gap = size; gap > 1;) {
        gap = gap * 3 / 8 | 1;
        for (uint n = gap; n < size; n++) {
            order_t order = sample[n];
            uint hole = n;
            for (; hole >= gap && sample[hole - gap] > order; hole -= gap)
                sample[hole] = sample[hole - gap];
            sample[hole] = order;
        }
    }
}

/* Zones while they are chosen. There will be `wanted` of them. */
typedef struct {
    uint count, wanted, shifts[SORT_ZONES];
    order_t firsts[SORT_ZONES], greatest;
} zones_t;

INLINE order_t zone_last(const zones_t *zones, uint zone)
{
    if (zone + 1 == zones->count)
        return zones->greatest;
    return zones->firsts[zone + 1] - (zones->firsts[zone + 1] > zones->firsts[zone]);
}

/* Gives each zone buckets in proportion to its part of the sample. Returns where to cut the fullest
 * bucket that has more than one order: at its middle, or behind a common key that begins its zone.
 */
INLINE order_t zones_divide(const call_t *c, zones_t *zones, const global order_t *sample,
                            uint size)
{
    order_t cut = zones->greatest;
#pragma nounroll
    for (uint zone = 0, begin = 0, end = 0, most = 0; zone < zones->count; zone++, begin = end) {
        order_t first = zones->firsts[zone], last = zone_last(zones, zone);
        while (end < size && sample[end] <= last)
            end++;
        uint buckets = 2 + ((uint)c->arg.buckets - 2 * zones->wanted) * (end - begin) / size;
        uint shift = MAX_OF(bit_length(last - first), bit_length(buckets)) - bit_length(buckets);
        while ((last >> shift) - (first >> shift) >= buckets)
            shift++;
        zones->shifts[zone] = shift;
#pragma nounroll
        for (uint n = begin; shift && n + most < end; n++) {
            for (; n + most < end && sample[n + most] >> shift == sample[n] >> shift; most++)
                cut = MAX_OF(sample[n + most / 2], first + 1);
        }
    }
    return cut;
}

/* Half of the zones have as many keys each. The others are cut from the fullest buckets, which one
 * core might otherwise have to sort while the rest wait. */
INLINE void zones_choose(const call_t *c, zones_t *zones, const global order_t *sample,
                         order_t least)
{
    uint step = (uint)c->arg.zone_samples, size = step * SORT_ZONES;
    order_t greatest = zones->greatest, before = least;
    bool is_even = true;
    zones->firsts[0] = least;
#pragma nounroll
    for (uint zone = 1; zone <= SORT_ZONES; zone++) {
        order_t first = zone < SORT_ZONES ? sample[zone * step] : greatest;
        is_even &= first - before > (greatest - least) / (3 * SORT_ZONES);
        before = first;
        /* A key that would begin two zones gets the first to itself. */
        order_t earlier = zones->firsts[(zone - 1) / 2];
        if (zone % 2 == 0)
            zones->firsts[zone / 2] = MAX_OF(first, earlier + (earlier < greatest));
    }
    zones->count = is_even ? 1 : SORT_ZONES / 2;
    zones->wanted = is_even ? 1 : SORT_ZONES;
    for (;;) {
        order_t cut = zones_divide(c, zones, sample, size);
        if (zones->count == zones->wanted)
            return;
        uint hole = zones->count++;
        for (; zones->firsts[hole - 1] > cut; hole--)
            zones->firsts[hole] = zones->firsts[hole - 1];
        zones->firsts[hole] = cut;
    }
}

INLINE void buckets_choose(const call_t *c)
{
    global bucket_map_t *map = BUCKET_MAP(c);
    global order_t *sample = (global order_t *)(WORK(c, bucket_map) + SORT_MAP_BYTES);
    uint size = (uint)c->arg.zone_samples * SORT_ZONES;
    sample_take(c, sample, size);
    /* The margins keep unseen keys away from a common least or greatest one. */
    order_t least = sample[0], greatest = sample[size - 1];
    map->least = least -= least > 0;
    map->greatest = greatest += greatest < KEY_ONES;
    zones_t zones;
    zones.greatest = greatest;
    zones_choose(c, &zones, sample, least);

    uint buckets = 0;
#pragma nounroll
    for (uint zone = 0; zone < zones.count; zone++) {
        order_t first = zones.firsts[zone], last = zone_last(&zones, zone);
        uint shift = zones.shifts[zone];
        if (zone)
            map->tree[(SORT_ZONES + zone) >> (__builtin_ctz(zone) + 1)] = first;
        map->rules[zone] = (buckets - (first >> shift)) << 8 | shift;
#pragma clang loop vectorize(disable) unroll(disable)
        for (order_t n = 0; n <= (last >> shift) - (first >> shift); n++) {
            order_t start = ((first >> shift) + n) << shift;
            order_t end = start + (((order_t)1 << shift) - 1);
            span_t span = {MAX_OF(start, first), MIN_OF(end, last)};
            map->bounds[buckets++] = (span_t){span.least > least ? span.least : 0,
                                              span.greatest < greatest ? span.greatest : KEY_ONES};
        }
    }
    map->zones = zones.count;
    map->buckets = buckets;
}

/* The bits in which the bucket's keys may differ. */
INLINE order_t bucket_open_bits(const call_t *c, uint bucket)
{
    span_t span = BUCKET_MAP(c)->bounds[bucket];
    return span.least == span.greatest
               ? 0
               : KEY_ONES >> (KEY_BITS - bit_length(span.least ^ span.greatest));
}

/* A bucket_map_t's tables, as vectors. */
typedef struct {
    words_t tree[SORT_ZONES / LANES], rules[SORT_ZONES / LANES];
    order_t least, greatest;
    bool has_zones;
} finder_t;

INLINE void finder_init(const call_t *c, finder_t *finder)
{
    const global bucket_map_t *map = BUCKET_MAP(c);
    FOR_UNROLLED (uint k = 0; k < SORT_ZONES / LANES; k++) {
        finder->tree[k] = lanes_load(map->tree + k * LANES, LANES, 0);
        finder->rules[k] = lanes_load(map->rules + k * LANES, LANES, 0);
    }
    finder->least = map->least;
    finder->greatest = map->greatest;
    finder->has_zones = map->zones > 1;
}

/* So many searches overlap. AVX2's look-ups take the longest. */
#define FOUND_AT_ONCE (VECTOR_BYTES == 32 ? 8u : 4u)
#define FOR_FOUND(k) FOR_UNROLLED (uint k = 0; k < FOUND_AT_ONCE; k++)

#define RULE_APPLY(orders, rule) ((((orders) >> (rule) % 64) + ((rule) >> 8)) & 0xffff)

/* Turns vectors of orders into their buckets. */
INLINE void buckets_find(const finder_t *finder, words_t *v)
{
    words_t nodes[FOUND_AT_ONCE];
    FOR_FOUND (k) {
        v[k] = lanes_min(lanes_max(v[k], finder->least), finder->greatest);
        nodes[k] = v[k] >= finder->tree[0].s1 ? (words_t)3 : 2;
    }
    if (!finder->has_zones) {
        FOR_FOUND (k)
            v[k] = RULE_APPLY(v[k], finder->rules[0].s0);
        return;
    }
    FOR_UNROLLED (uint entries = 4; entries <= SORT_ZONES; entries *= 2)
        FOR_FOUND (k)
            nodes[k] += nodes[k] - __builtin_astype(v[k] >= lanes_look_up(finder->tree, entries / 2,
                                                                          entries, nodes[k]),
                                                    words_t);
    FOR_FOUND (k) {
        words_t rules = lanes_look_up(finder->rules, 0, SORT_ZONES, nodes[k] % SORT_ZONES);
        v[k] = RULE_APPLY(v[k], rules);
    }
}
