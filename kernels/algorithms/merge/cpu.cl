/* A tile on one core, a vector at a time. Each step waits for the one before, so it runs several
 * streams of them. */
#include "algorithms/sort/cpu/words.cl"
#include "algorithms/sort/cpu/network.cl"

#define STREAMS 2
#define AHEAD (1024 / input_BYTES)

/* Equal integers cannot be told apart, unless something follows them. */
#define KEEPS_TIES_IN_ORDER (TRACKS_SOURCES || KEY_IS_FLOAT)

/* A vector's sources number the next keys of `input` from 0, and those of `other_input` from LANES.
 */
#define SOURCE_BITS 5
#define LANE_NUMBERS ((words_t)(EACH_LANE(LANE_PLUS, 0)))

typedef PASTE(UNSIGNED(input_BYTES), LANES) keys_t __attribute__((aligned(input_BYTES)));

/* The next result goes to `place`, and `taken` of those before it came from `input`. */
typedef struct {
    ulong place, end, taken;
} stream_t;

/* Takes the next key, when both arrays have one left. */
INLINE void stream_step(const call_t *c, stream_t *stream)
{
    ulong place = stream->place++, taken = stream->taken;
    bits_t key = KEY_OF(c, input, taken), other = KEY_OF(c, other_input, place - taken);
    bool is_other = overtakes(c, other, key);
    key_write(c, place, is_other ? other : key);
    source_follow(c, place, is_other, is_other ? place - taken : taken);
    stream->taken += !is_other;
}

INLINE words_t keys_load(const global uchar *from, ulong step, bool are_packed)
{
    lines_fetch(from + AHEAD * step, step, LANES);
    if (are_packed)
        return __builtin_convertvector(*(const global keys_t *)from, words_t);
#define KEY_IN_LANE(lane, step) *(const global bits_t *)(from + (lane) * (step))
    return (words_t)(EACH_LANE(KEY_IN_LANE, step));
}

INLINE void keys_store(const call_t *c, ulong place, words_t keys)
{
#if defined(output_TYPE) && output_PACKED
    *(global keys_t *)output_address(c, place) = __builtin_convertvector(keys, keys_t);
#else
    FOR_UNROLLED (uint lane = 0; lane < LANES; lane++)
        key_write(c, place + lane, (bits_t)keys[lane]);
#endif
}

/* source_follow for each lane. Tables stand in for its choices, of which compilers make branches.
 */
INLINE void sources_follow(const call_t *c, ulong place, words_t sources, ulong taken,
                           ulong others_taken)
{
#ifdef values_output_TYPE
    const global uchar *starts[] = {values_input_address(c, taken),
                                    other_values_input_address(c, others_taken)};
    ulong steps[] = {values_input_step(c), other_values_input_step(c)};
    FOR_UNROLLED (uint side = 0; side < 2; side++)
        lines_fetch(starts[side] + AHEAD * steps[side], steps[side], LANES);
#if values_input_BYTES == WORD_BYTES && values_input_PACKED && other_values_input_PACKED &&        \
    values_output_PACKED
    typedef words_t values_t __attribute__((aligned(1)));
    words_t values[] = {*(const global values_t *)starts[0], *(const global values_t *)starts[1]};
    *(global values_t *)values_output_address(c, place) =
        lanes_look_up(values, 0, 2 * LANES, sources);
#else
#pragma clang loop vectorize(disable) unroll_count(4)
    for (uint lane = 0; lane < LANES; lane++) {
        word_t source = ((const private word_t *)&sources)[lane], side = source / LANES;
        __builtin_memcpy(values_output_address(c, place + lane),
                         starts[side] + source % LANES * steps[side], values_input_BYTES);
    }
#endif
#endif
#ifdef output_indices_TYPE
    ulong firsts[] = {taken, c->arg.count + others_taken - LANES};
    FOR_UNROLLED (uint lane = 0; lane < LANES; lane++)
        output_indices_set(
            c, place + lane,
            (output_indices_component)(firsts[sources[lane] / LANES] + sources[lane]));
#endif
    (void)c, (void)place, (void)sources, (void)taken, (void)others_taken;
}

/* Sorts words that rise and then fall. */
INLINE words_t bitonic_sort(words_t words)
{
#define BITONIC_STEP(bit)                                                                          \
    if ((bit) < LANES)                                                                             \
    LANES_MEET(words, words, bit, bit)
    words ^= LANE_BIAS;
    BITONIC_STEP(8)
    BITONIC_STEP(4)
    BITONIC_STEP(2)
    BITONIC_STEP(1)
    return words ^ LANE_BIAS;
}

/* Both arrays have LANES keys left. The lesser of each and its mirror image in the other array are
 * the next results. */
INLINE void stream_stride(const call_t *c, stream_t *stream)
{
    ulong place = stream->place, taken = stream->taken;
    words_t keys[] = {
        keys_load(input_address(c, taken), input_step(c), input_PACKED),
        keys_load(other_input_address(c, place - taken), other_input_step(c), other_input_PACKED)};
    words_t own = orders_of_keys(c, keys[0]), other = orders_of_keys(c, keys[1]);
    words_t mirrored = lanes_swap(other, LANES - 1), orders = lanes_min(own, mirrored);
    truths_t is_own = own <= mirrored;
#if KEEPS_TIES_IN_ORDER
    /* Keys that lie close together leave room in a word for their sources. */
    words_t heights = orders - MIN_OF(own.s0, other.s0);
    if (lanes_any(heights > (word_t)-1 >> SOURCE_BITS)) {
#pragma nounroll
        for (uint lane = 0; lane < LANES; lane++)
            stream_step(c, stream);
        return;
    }
    words_t sources = is_own ? LANE_NUMBERS : 2 * LANES - 1 - LANE_NUMBERS;
    sources = bitonic_sort(heights << SOURCE_BITS | sources) & (2 * LANES - 1);
    keys_store(c, place, lanes_look_up(keys, 0, 2 * LANES, sources));
    sources_follow(c, place, sources, taken, place - taken);
#else
    keys_store(c, place, keys_of_orders((word_t)c->arg.flip, bitonic_sort(orders)));
#endif
    stream->place += LANES;
    stream->taken += (uint)__builtin_popcount(lanes_mask(LANES, is_own));
}

INLINE void stream_finish(const call_t *c, stream_t stream, ulong other_count)
{
    while (stream.place < stream.end && stream.taken < c->count &&
           stream.place - stream.taken < other_count)
        stream_step(c, &stream);
    ulong place = stream.place, taken = stream.taken;
    for (; place < stream.end && taken < c->count; place++, taken++) {
        key_write(c, place, KEY_OF(c, input, taken));
        source_follow(c, place, false, taken);
    }
    for (; place < stream.end; place++) {
        key_write(c, place, KEY_OF(c, other_input, place - taken));
        source_follow(c, place, true, place - taken);
    }
}

INLINE void tile_merge(const call_t *c)
{
    count_write(c);
    ulong other_count = others(c), total = c->count + other_count;
    ulong begin = min((ulong)GROUP_ID * TILE, total), end = min(begin + TILE, total);
    /* Streams a power of two apart would evict each other from the cache. */
    ulong each = ((end - begin) / STREAMS - (end - begin) / 256) / LANES * LANES;
    stream_t streams[STREAMS];
#pragma nounroll
    for (uint s = 0; s < STREAMS; s++) {
        ulong place = begin + s * each;
        streams[s] = (stream_t){place, s + 1 < STREAMS ? place + each : end, split_find(c, place)};
    }
    for (bool has_moved = true; has_moved;) {
        has_moved = false;
#pragma nounroll
        for (stream_t *s = streams; s < streams + STREAMS; s++) {
            if (s->place + LANES > s->end || s->taken + LANES > c->count ||
                s->place - s->taken + LANES > other_count)
                continue;
            stream_stride(c, s);
            has_moved = true;
        }
    }
#pragma nounroll
    for (uint s = 0; s < STREAMS; s++)
        stream_finish(c, streams[s], other_count);
}

KERNEL(merge)
{
    WITH_CALL(c, tile_merge(c))
}
