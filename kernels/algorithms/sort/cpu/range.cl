/* One core sorts a range, which should fit its cache. Counting passes sort it by enough of its
 * highest varying bits that few keys stay tied, and each tie is then sorted the same way. */

#define INSERTION_ITEMS 24
/* How many bits are sorted beyond those that could tell the range's items apart. */
#define SPARE_BITS 5
#define MAX_PASSES 4
/* A level settles at least 8 bits. */
#define MAX_LEVELS input_BYTES

INLINE void range_insert(const call_t *c, const side_t *side, ulong begin, ulong end)
{
    for (ulong i = begin + 1; i < end; i++) {
        bits_t key = key_get(side, i);
        payload_t payload = payload_get(side, i);
        ulong hole = i;
        for (; hole > begin && order_at(c, side, hole - 1) > key_order(c, key); hole--) {
            key_put(side, hole, key_get(side, hole - 1));
            payload_put(side, hole, payload_get(side, hole - 1));
        }
        key_put(side, hole, key);
        payload_put(side, hole, payload);
    }
}

/* The bits in which the range's keys differ, which are among `open`. */
INLINE order_t range_varying(const call_t *c, const side_t *side, ulong begin, ulong end,
                             order_t open)
{
    enum { BLOCK = 256 };
    order_t varying = 0, sample = order_at(c, side, begin);
    for (ulong first = begin; first < end && varying != open; first += BLOCK)
        for (ulong i = first; i < min(first + BLOCK, end); i++)
            varying |= order_at(c, side, i) ^ sample;
    return varying;
}

/* The passes over one range. Digit p is `mask` << shifts[p]. */
typedef struct {
    uint passes, mask, shifts[MAX_PASSES];
    /* They sort by the bits from this one up; 0 if by all that vary. */
    uint lowest;
} digits_t;

INLINE digits_t digits_choose(order_t varying, ulong items)
{
    uint size_bits = bit_length(items), top = bit_length(varying);
    uint width = varying ? top - (uint)__builtin_ctzl(varying) : 0;
    /* Past the cache, many digits would scatter over too many pages. */
    bool cached = items * (input_BYTES + PAYLOAD_BYTES) <= 8 * RANGE_BYTES;
    uint most_bits = cached ? clamp(size_bits, 8u + 1, DIGIT_BITS + 1u) - 1 : 8;
    uint enough = min(size_bits + SPARE_BITS, MAX_PASSES * most_bits);
    /* One more pass costs about as much as looking for ties. */
    uint passes = min(DIVIDE_UP(enough, most_bits) + 1, (uint)MAX_PASSES);
    uint covered = width <= passes * most_bits ? width : enough;
    passes = DIVIDE_UP(covered, most_bits);

    uint bits = passes ? DIVIDE_UP(covered, passes) : 0;
    digits_t digits = {0, (1u << bits) - 1, {0}, covered < width ? top - covered : 0};
    for (uint shift = top - covered; shift < top; shift += bits)
        if (varying >> shift & digits.mask)
            digits.shifts[digits.passes++] = shift;
    return digits;
}

/* Also fetches the memory that the first pass will write. */
INLINE void range_count(const call_t *c, uint (*cursors)[1 << DIGIT_BITS], const digits_t *digits,
                        const side_t *to, const side_t *from, ulong begin, ulong end)
{
    enum { BATCH = 16, AHEAD = 256 };
    uint mask = digits->mask;
    for (uint p = 0; p < digits->passes; p++)
        for (uint digit = 0; digit <= mask; digit++)
            cursors[p][digit] = 0;
    ulong i = begin;
    for (; i + BATCH <= end; i += BATCH) {
        side_fetch(from, i + AHEAD, BATCH);
        side_fetch(to, i, BATCH);
        for (uint p = 0; p < digits->passes; p++) {
            uint shift = digits->shifts[p];
            FOR_UNROLLED (uint b = 0; b < BATCH; b++)
                cursors[p][order_at(c, from, i + b) >> shift & mask]++;
        }
    }
    for (; i < end; i++)
        for (uint p = 0; p < digits->passes; p++)
            cursors[p][order_at(c, from, i) >> digits->shifts[p] & mask]++;
}

/* One stable pass by the digit `mask` << `shift`, given its counts. */
INLINE void range_pass(const call_t *c, uint *cursors, const side_t *to, const side_t *from,
                       ulong begin, ulong end, uint shift, uint mask)
{
    enum { BATCH = 4 };
    uint most = 0;
    for (uint digit = 0, start = (uint)begin; digit <= mask; digit++) {
        uint count = cursors[digit];
        most = count > most ? count : most;
        cursors[digit] = start;
        start += count;
    }
    /* Where a digit is common, a core often guesses wrong about which accesses clash. It helps to
     * draw several places before writing to any, as it does for working out floats' orders. */
    bool batched = KEY_IS_FLOAT | (most > (end - begin) / 32);
    ulong i = begin;
#pragma nounroll
    for (; batched && i + BATCH <= end; i += BATCH) {
        bits_t keys[BATCH];
        ulong targets[BATCH];
        FOR_UNROLLED (uint b = 0; b < BATCH; b++)
            keys[b] = key_get(from, i + b);
        FOR_UNROLLED (uint b = 0; b < BATCH; b++)
            targets[b] = cursors[(ulong)key_order(c, keys[b]) >> shift & mask]++;
        FOR_UNROLLED (uint b = 0; b < BATCH; b++) {
            key_put(to, targets[b], keys[b]);
            payload_put(to, targets[b], payload_get(from, i + b));
        }
    }
#if KEY_IS_FLOAT
#pragma nounroll
#else
#pragma unroll 4
#endif
    for (; i < end; i++) {
        bits_t key = key_get(from, i);
        ulong target = cursors[key_order(c, key) >> shift & mask]++;
        key_put(to, target, key);
        payload_put(to, target, payload_get(from, i));
    }
}

/* Brings the range home, sorted by its bits from the returned one up; 0 means by all. */
INLINE uint range_refine(const call_t *c, side_t from, side_t spare, ulong begin, ulong end,
                         order_t open)
{
    side_t home = side_of(c, SIDE_HOME), to = spare;
    bool few = end - begin <= INSERTION_ITEMS;
    digits_t digits =
        digits_choose(few ? 0 : range_varying(c, &from, begin, end, open), end - begin);
    uint cursors[MAX_PASSES][1 << DIGIT_BITS];
    if (digits.passes)
        range_count(c, cursors, &digits, &to, &from, begin, end);
    for (uint p = 0; p < digits.passes; p++) {
        /* This changes nothing, but tells the compiler that indices never come from the input. */
        from.name = MAX_OF(from.name, CARRIES_INDICES ? SIDE_SCRATCH : SIDE_INPUT);
        range_pass(c, cursors[p], &to, &from, begin, end, digits.shifts[p], digits.mask);
        from = to;
        to = p % 2 ? spare : home;
    }
    if (from.name != SIDE_HOME)
        items_copy(&home, &from, begin, end, 1);
    if (few)
        range_insert(c, &home, begin, end);
    return digits.lowest;
}

/* Sorts the range, which lies in the input or at home and differs only in the bits `open`, into its
 * home. */
INLINE void range_sort(const call_t *c, side_t from, side_t spare, ulong begin, ulong end,
                       order_t open)
{
    /* The ranges, each inside the last, that are being searched for ties. */
    struct {
        ulong end;
        uint shift;
    } levels[MAX_LEVELS];
    side_t home = side_of(c, SIDE_HOME);
    /* The input has no indices, and passes that might have to make them up are far slower. */
    if (CARRIES_INDICES ? from.name == SIDE_INPUT : false) {
        items_copy(&home, &from, begin, end, 1);
        from = home;
    }
    for (uint depth = 0; begin < end; from = home) {
        uint shift = range_refine(c, from, spare, begin, end, open);
        if (shift) {
            levels[depth].end = end;
            levels[depth++].shift = shift;
            end = begin;
        }
        /* Finds the next long tie, and sorts the short ones on the way. */
        for (begin = end; depth && begin == end;) {
            ulong limit = levels[depth - 1].end;
            open = ((order_t)1 << levels[depth - 1].shift) - 1;
            while (begin + 1 < limit &&
                   (order_at(c, &home, begin) ^ order_at(c, &home, begin + 1)) > open)
                begin++;
            end = min(begin + 1, limit);
            while (end < limit && (order_at(c, &home, begin) ^ order_at(c, &home, end)) <= open)
                end++;
            if (end - begin <= INSERTION_ITEMS) {
                range_insert(c, &home, begin, end);
                begin = end;
                depth -= end == limit;
            }
        }
    }
}
