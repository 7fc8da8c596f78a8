/* The first reading of the keys: how often each digit occurs in each place. */

/* Two places share a counter, 16 bits each, so that there is room for HISTOGRAM_COPIES of it. The
 * host launches enough groups that no half overflows. A digit's counters lie side by side, and
 * lanes that share a copy begin at different pairs of places, so that all use different banks. */
#define PLACE_PAIRS DIVIDE_UP(input_BYTES, 2)
#define HISTOGRAM_SLOTS (PLACE_PAIRS * DIGITS * HISTOGRAM_COPIES)

typedef struct {
    /* This work-item's counters of digit 0, in the order in which it takes them. */
    local uint *counters[PLACE_PAIRS];
    uint turn;
} tally_t;

/* The order is turned up by the slack. The first and the last place then have 8 bits between them,
 * and are counted as one. */
INLINE order_t order_turned(order_t order, uint turn)
{
    return input_BYTES < 4 ? order : rotate(order, (order_t)turn);
}

INLINE void tally_begin(tally_t *tally, local uint *slots, uint slack)
{
    uint copy = (uint)LOCAL_ID % HISTOGRAM_COPIES, lag = (uint)LOCAL_ID / HISTOGRAM_COPIES;
    FOR_UNROLLED (uint pair = 0; pair < PLACE_PAIRS; pair++)
        tally->counters[pair] = slots + (pair - lag) % PLACE_PAIRS * HISTOGRAM_COPIES + copy;
    tally->turn = slack + lag % PLACE_PAIRS * 16;
}

INLINE void pack_tally(const call_t *c, tally_t *tally, const input_pack *pack, int j, ulong i)
{
    (void)i;
#if input_PACKED
    bits_t key = input_pack_bits(pack, j);
#else
    bits_t key = (bits_t)ENCODE(input_TYPE, input_pack_item(pack, j).s[0]);
#endif
    order_t order = order_turned(key_order(c, key), tally->turn);
    FOR_UNROLLED (uint place = 0; place < input_BYTES; place++)
        atomic_add(tally->counters[place / 2] +
                       byte_select(order >> place / 4 * 32, byte_selector(place % 4, 4), 4) *
                           PLACE_PAIRS * HISTOGRAM_COPIES,
                   1u << place % 2 * 16);
}

#include "algorithms/histogram/tally.cl"
#if SPLITS
#include "algorithms/sort/tile/sample.cl"
#endif

typedef union {
    uint slots[HISTOGRAM_SLOTS];
#if SPLITS
    sampling_t sampling;
#endif
} reading_t;

INLINE void digit_histogram_clear(const call_t *c)
{
    for (uint k = (uint)LOCAL_ID; k < sizeof(digit_histogram_t) / sizeof(uint); k += GROUP)
        ((global uint *)digit_histogram(c))[k] = 0;
}

#if !FORWARD_PROGRESS
KERNEL(clear)
{
    WITH_CALL(c, digit_histogram_clear(c))
}
#endif

/* Gives the place's bit if the digit is not the first key's. */
INLINE uint total_add(const call_t *c, uint place, uint digit, uint first_digit, uint count)
{
    atomic_add(&digit_histogram(c)->totals[place][digit], count);
    return (uint)(digit != first_digit) << place;
}

/* The same for a byte of the turned order. */
INLINE uint totals_add(const call_t *c, uint byte, uint digit, order_t first, uint count,
                       uint slack)
{
    uint first_digit = order_digit(order_turned(first, slack), 8 * byte), top = (1u << slack) - 1;
    if (byte || !slack)
        return total_add(c, byte, digit, first_digit, count);
    return total_add(c, 0, digit >> slack, first_digit >> slack, count) |
           total_add(c, PLACES - 1, digit & top, first_digit & top, count);
}

/* `words` are for the places that vary, and for samples_study. */
INLINE void digits_count(const call_t *c, local reading_t *shared, local uint *words)
{
    local uint *slots = shared->slots;
    if (LOCAL_ID == 0)
        words[0] = words[1] = words[2] = words[3] = 0;
    if (CLEARS)
        digit_histogram_clear(c);
    clearing_announce(c);
#if !COUNTS_SUFFICE
    lookback_clear(c);
#endif

    side_t input = side_of(c, SIDE_INPUT);
    order_t first = c->count ? key_order(c, key_get(&input, 0)) : 0;
    uint slack = 0;
#if SPLITS
    if (may_split(c))
        slack = samples_study(c, &shared->sampling, words + 1);
#endif
    for (uint slot = (uint)LOCAL_ID; slot < HISTOGRAM_SLOTS; slot += GROUP)
        slots[slot] = 0;
    group_barrier();
    tally_t tally;
    tally_begin(&tally, slots, slack);
    input_tally(c, &tally);

    clearing_await(c);
    uint places = 0;
    for (uint k = (uint)LOCAL_ID; k < PLACE_PAIRS * DIGITS; k += GROUP) {
        uint2 totals = 0;
        for (uint copy = 0; copy < HISTOGRAM_COPIES; copy++) {
            uint both =
                slots[k * HISTOGRAM_COPIES + (k * HISTOGRAM_COPIES / 32 + copy) % HISTOGRAM_COPIES];
            totals += (uint2)(both & 0xffff, both >> 16);
        }
        FOR_UNROLLED (uint side = 0; side < MIN_OF(input_BYTES, 2); side++) {
            uint total = side ? totals.y : totals.x;
            if (total)
                places |=
                    totals_add(c, k % PLACE_PAIRS * 2 + side, k / PLACE_PAIRS, first, total, slack);
        }
    }
    if (places)
        atomic_or(words, places);
    group_barrier();
    if (LOCAL_ID == 0)
        atomic_or(&digit_histogram(c)->varying, *words);
#if SPLITS
    if (LOCAL_ID == 0)
        atomic_or(&digit_histogram(c)->deciding, may_split(c) ? words[1] : ~0u);
    if (get_global_id(0) == 0)
        digit_histogram(c)->slack = slack;
#endif
}

/* Under the passes' cap on registers it would use them all. */
KERNEL_UNCAPPED(digit_histogram)
{
    local reading_t shared;
    local uint words[4];
    WITH_CALL(c, digits_count(c, &shared, words))
}
