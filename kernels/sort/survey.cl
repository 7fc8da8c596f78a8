/* The first reading of the keys: how often each digit occurs in each place. */

/* Two places share a counter, 16 bits each, so that there is room for SURVEY_COPIES of it in
 * different banks. The host launches enough groups that no half overflows. */
#define PLACE_PAIRS DIVIDE_UP(PLACES, 2)
#define SURVEY_SLOTS (PLACE_PAIRS * DIGITS * SURVEY_COPIES)

/* This work-item's copy of the first counter. */
typedef local uint *tally_t;

INLINE void pack_tally(const call_t *c, tally_t *tally, const input_pack *pack, int j)
{
#if input_PACKED
    bits_t key = input_pack_bits(pack, j);
#else
    bits_t key = (bits_t)ENCODE(input_TYPE, input_pack_item(pack, j).s[0]);
#endif
    order_t order = key_order(c, key);
    FOR_UNROLLED (uint place = 0; place < PLACES; place++)
        atomic_add(*tally + (place / 2 * DIGITS + order_digit(order, 8 * place)) * SURVEY_COPIES,
                   1u << place % 2 * 16);
}

#include "histogram/tally.cl"

INLINE void survey_clear(const call_t *c)
{
    for (uint k = (uint)LOCAL_ID; k < sizeof(survey_t) / sizeof(uint); k += GROUP)
        ((global uint *)c->work)[k] = 0;
}

#if CLASS_PORTABLE
KERNEL(clear)
{
    BEGIN_CALL(c);
    survey_clear(c);
}
#endif

/* Stating the size frees it from the passes' cap on registers, all of which it would use. */
__attribute__((reqd_work_group_size(GROUP, 1, 1))) KERNEL(survey)
{
    local uint slots[SURVEY_SLOTS], ticket, varying;
    BEGIN_CALL(c);
    for (uint slot = (uint)LOCAL_ID; slot < SURVEY_SLOTS; slot += GROUP)
        slots[slot] = 0;
    if (LOCAL_ID == 0)
        varying = 0;
    bool clears = clearing_claim(c, &ticket);
    if (clears)
        survey_clear(c);
    clearing_announce(c, clears);
#if CLASS_GPU && !COUNTS_SUFFICE
    chain_clear(c);
#endif

    side_t input = side_of(c, SIDE_INPUT);
    order_t sample = c->count ? key_order(c, key_get(&input, 0)) : 0;
    tally_t tally = slots + LOCAL_ID % SURVEY_COPIES;
    input_tally(c, &tally);

    clearing_await(c);
    uint places = 0;
    for (uint k = (uint)LOCAL_ID; k < PLACE_PAIRS * DIGITS; k += GROUP) {
        uint totals[2] = {0, 0};
        for (uint copy = 0; copy < SURVEY_COPIES; copy++) {
            uint both = slots[k * SURVEY_COPIES + (k * SURVEY_COPIES / 32 + copy) % SURVEY_COPIES];
            totals[0] += both & 0xffff;
            totals[1] += both >> 16;
        }
        FOR_UNROLLED (uint side = 0; side < MIN_OF(PLACES, 2); side++) {
            uint place = k / DIGITS * 2 + side, digit = k % DIGITS;
            if (!totals[side])
                continue;
            atomic_add(&survey_of(c)->totals[place][digit], totals[side]);
            places |= (uint)(digit != order_digit(sample, 8 * place)) << place;
        }
    }
    if (places)
        atomic_or(&varying, places);
    group_barrier();
    if (LOCAL_ID == 0)
        atomic_or(&survey_of(c)->varying, varying);
}
