/* A histogram on groups, which count in SLOTS words of local memory. */
#include "collective/status.cl"

/* With few bins, each has several copies, in different banks. With too many, the first bin to fall
 * on a slot keeps it and the others count in global memory, so a popular bin is likely to be local:
 * the slots' second half names their owners. */
typedef struct {
    local uint *slots;
    uint many; /* A bool would leave padding. */
    uint copies;
} tally_t;

#define BY_VALUE (COUNTS_VALUES & (SLOTS >= 256))
#define OWNED_SLOTS (SLOTS / 2)

INLINE void output_add(const call_t *c, uint bin, uint count)
{
    volatile global uint *halves = (volatile global uint *)output_address(c, bin);
    uint before = atomic_add(halves, count);
    if (output_BYTES == 8 && before > ~count)
        atomic_inc(halves + 1);
}

INLINE void owned_tally(const call_t *c, local uint *slots, uint bin)
{
    /* Multiplying spreads bins that are a power of two apart. */
    uint slot = mul_hi(bin * 0x9e3779b1u, (uint)OWNED_SLOTS);
    volatile local uint *owner = slots + OWNED_SLOTS + slot;
    /* Looking first saves most atomics, but OpenCL C 1.2 calls it a race. */
    uint seen = EMULATES_GROUPS || SUBGROUP_SIZE == 1 ? 0 : *owner;
    if (!seen)
        seen = atomic_cmpxchg(owner, 0, bin + 1);
    if (!seen || seen == bin + 1)
        atomic_inc(slots + slot);
    else
        output_add(c, bin, 1);
}

INLINE void pack_tally(const call_t *c, tally_t *tally, const input_pack *pack, int j, ulong i)
{
    sample_t x = sample_of(c, input_pack_item(pack, j), i);
    (void)pack, (void)j;
    bool by_value = BY_VALUE;
    uint bin = by_value ? (uchar)x : bin_of(c, x);
    if (!by_value && !is_binned(c, x))
        return;
    if (!by_value && tally->many)
        owned_tally(c, tally->slots, bin);
    else
        atomic_inc(tally->slots + bin * tally->copies + ((uint)LOCAL_ID & (tally->copies - 1)));
}

#include "algorithms/histogram/tally.cl"

INLINE void output_clear(const call_t *c, uint first, uint stride)
{
    for (uint bin = first + (uint)LOCAL_ID; bin < c->arg.bins; bin += stride)
        output_set(c, bin, 0);
}

KERNEL(clear)
{
    WITH_CALL(c, output_clear(c, GROUP * GROUP_ID, (uint)get_global_size(0)));
}

INLINE void group_count(const call_t *c, local uint *slots, bool many)
{
    bool by_value = BY_VALUE, owned = many && !by_value;
    uint used = by_value ? 256 : owned ? OWNED_SLOTS : (uint)c->arg.bins;
    tally_t tally = {slots, many,
                     owned ? 1 : 0x80000000u >> clz(min(SLOTS / used, (uint)MAX_COPIES))};
    for (uint slot = (uint)LOCAL_ID; slot < (owned ? SLOTS : used * tally.copies); slot += GROUP)
        slots[slot] = 0;
    if (many) {
        group_barrier();
    } else {
        if (CLEARS)
            output_clear(c, 0, GROUP);
        clearing_announce(c);
    }

    input_tally(c, &tally);

    if (many)
        group_barrier();
    else
        clearing_await(c);
    for (uint slot = (uint)LOCAL_ID; slot < used; slot += GROUP) {
        uint count = 0;
        for (uint copy = 0; copy < tally.copies; copy++)
            count += slots[slot * tally.copies + ((slot + copy) & (tally.copies - 1))];
        if (count && !by_value)
            output_add(c, owned ? slots[OWNED_SLOTS + slot] - 1 : slot, count);
        else if (count && is_binned(c, (sample_t)slot))
            output_add(c, bin_of(c, (sample_t)slot), count);
    }
}

KERNEL(count)
{
    local uint slots[SLOTS];
    WITH_CALL(c, group_count(c, slots, false))
}

KERNEL(count_many)
{
    local uint slots[SLOTS];
    WITH_CALL(c, group_count(c, slots, true))
}
