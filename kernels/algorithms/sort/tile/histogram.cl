/* The first reading of the keys: how often each digit occurs in each place. */

/* Two places share a counter, 16 bits each, so that there is room for HISTOGRAM_COPIES of it in
 * different banks. The host launches enough groups that no half overflows. */
#define PLACE_PAIRS DIVIDE_UP(PLACES, 2)
#define HISTOGRAM_SLOTS (PLACE_PAIRS * DIGITS * HISTOGRAM_COPIES)

/* This work-item's copy of the first counter. */
typedef local uint *tally_t;

INLINE void pack_tally(const call_t *c, tally_t *tally, const input_pack *pack, int j, ulong i)
{
    (void)i;
#if input_PACKED
    bits_t key = input_pack_bits(pack, j);
#else
    bits_t key = (bits_t)ENCODE(input_TYPE, input_pack_item(pack, j).s[0]);
#endif
    order_t order = key_order(c, key);
    FOR_UNROLLED (uint place = 0; place < PLACES; place++)
        atomic_add(*tally + (place / 2 * DIGITS + order_digit(order, 8 * place)) * HISTOGRAM_COPIES,
                   1u << place % 2 * 16);
}

#include "algorithms/histogram/tally.cl"

INLINE void digit_histogram_clear(const call_t *c)
{
    for (uint k = (uint)LOCAL_ID; k < sizeof(digit_histogram_t) / sizeof(uint); k += GROUP)
        ((global uint *)digit_histogram(c))[k] = 0;
}

#if !FORWARD_PROGRESS
KERNEL(clear){WITH_CALL(c, digit_histogram_clear(c))}
#endif

INLINE void digits_count(const call_t *c, local uint *slots, local uint *varying)
{
    for (uint slot = (uint)LOCAL_ID; slot < HISTOGRAM_SLOTS; slot += GROUP)
        slots[slot] = 0;
    if (LOCAL_ID == 0)
        *varying = 0;
    if (CLEARS)
        digit_histogram_clear(c);
    clearing_announce(c);
#if !COUNTS_SUFFICE
    lookback_clear(c);
#endif

    side_t input = side_of(c, SIDE_INPUT);
    order_t sample = c->count ? key_order(c, key_get(&input, 0)) : 0;
    tally_t tally = slots + LOCAL_ID % HISTOGRAM_COPIES;
    input_tally(c, &tally);

    clearing_await(c);
    uint places = 0;
    for (uint k = (uint)LOCAL_ID; k < PLACE_PAIRS * DIGITS; k += GROUP) {
        uint totals[2] = {0, 0};
        for (uint copy = 0; copy < HISTOGRAM_COPIES; copy++) {
            uint both =
                slots[k * HISTOGRAM_COPIES + (k * HISTOGRAM_COPIES / 32 + copy) % HISTOGRAM_COPIES];
            totals[0] += both & 0xffff;
            totals[1] += both >> 16;
        }
        FOR_UNROLLED (uint side = 0; side < MIN_OF(PLACES, 2); side++) {
            uint place = k / DIGITS * 2 + side, digit = k % DIGITS;
            if (!totals[side])
                continue;
            atomic_add(&digit_histogram(c)->totals[place][digit], totals[side]);
            places |= (uint)(digit != order_digit(sample, 8 * place)) << place;
        }
    }
    if (places)
        atomic_or(varying, places);
    group_barrier();
    if (LOCAL_ID == 0)
        atomic_or(&digit_histogram(c)->varying, *varying);
}

/* Under the passes' cap on registers it would use them all. */
KERNEL_UNCAPPED(digit_histogram)
{
    local uint slots[HISTOGRAM_SLOTS], varying;
    WITH_CALL(c, digits_count(c, slots, &varying))
}
