/* What the first reading learns from samples of the keys: the slack, whether they take only a few
 * values, and how many of them agree in their top bits. */
#include "algorithms/sort/tile/few.cl"

/* So many of the keys' low bits fit in a word with a place in a batch. */
#define MOST_LOW_BITS (KEY_BITS - BATCH_BITS - 1)

INLINE bool may_split(const call_t *c)
{
    return c->count >= c->arg.least_split;
}

INLINE ulong bits_mixed(ulong bits)
{
    bits *= 0x9e3779b97f4a7c15UL;
    return (bits ^ bits >> 32) * 0xd6e8feb86659fd93UL;
}

/* Samples lie at random, and may repeat, so that the input's order makes no difference. */
INLINE order_t sample_order(const call_t *c, uint number)
{
    side_t input = side_of(c, SIDE_INPUT);
    uint i = mul_hi((uint)(bits_mixed(number) >> 32), (uint)c->count);
    return key_order(c, key_get(&input, i));
}

/* Slack is worth having where it fills the top digit that varies, and costs no pass. Every group
 * finds the same. The two `words` are zero. */
INLINE uint slack_choose(local uint *words, order_t difference)
{
    differences_share(words, difference);
    order_t differences = (order_t)upsample(words[1], words[0]);
    uint slack = (uint)clz(differences) % 8;
    return popcount(places_of(differences, slack)) > popcount(places_of(differences, 0)) ? 0
                                                                                         : slack;
}

/* A sample is counted in a hash table, whose words hold a fingerprint above the count. */
#define SAMPLE_SLOTS (2 * SAMPLES)
#define SAMPLE_COUNT_BITS 13

/* Gives how many earlier samples had this prefix. The few prefixes that find no room are not
 * counted: lanes that probe for different lengths of time are slow. */
INLINE uint prefix_count(local uint *slots, order_t prefix)
{
    uint hash = (uint)(bits_mixed(prefix) >> 32), print = (hash | 1) << SAMPLE_COUNT_BITS;
    uint slot = mul_hi(hash, (uint)SAMPLE_SLOTS);
    bool has_room = false;
    FOR_UNROLLED (uint probe = 0; probe < 3; probe++) {
        slot = has_room ? slot : (slot + (hash | 1)) % SAMPLE_SLOTS;
        uint seen = atomic_cmpxchg(slots + slot, 0, print);
        has_room = !seen || (seen ^ print) >> SAMPLE_COUNT_BITS == 0;
    }
    return has_room ? atomic_inc(slots + slot) - print : 0;
}

/* Marks a number of pairs whose sample met a piece that one group would take too long over. */
#define HAS_LONG_PIECE 0x80000000u

INLINE void pairs_add(volatile global uint *total, uint pairs)
{
    if (pairs >= HAS_LONG_PIECE)
        atomic_or(total, HAS_LONG_PIECE);
    else
        atomic_add(total, pairs);
}

/* Counts the pairs and the triples of a sample that agree from `low_bits` up, into the two words
 * after the table. */
INLINE void sample_match(const call_t *c, local uint *slots, uint sample, uint low_bits)
{
    enum { AT_ONCE = LOADS_IN_FLIGHT };
    uint too_many = 7 + 2 * BATCH * SAMPLES / (uint)c->count, pairs = 0, triples = 0, most = 0;
#pragma nounroll
    for (uint first = (uint)LOCAL_ID; first < SAMPLES; first += AT_ONCE * GROUP) {
        order_t orders[AT_ONCE];
        FOR_UNROLLED (uint n = 0; n < AT_ONCE; n++)
            orders[n] = sample_order(c, sample * SAMPLES + first + n * GROUP);
        FOR_UNROLLED (uint n = 0; n < AT_ONCE; n++) {
            if (first + n * GROUP < SAMPLES && most < too_many) {
                uint earlier = prefix_count(slots, orders[n] >> low_bits);
                pairs += earlier;
                triples += earlier * (earlier - 1) / 2;
                most = max(most, earlier);
            }
        }
    }
    if (most >= too_many) {
        atomic_or(slots + SAMPLE_SLOTS, HAS_LONG_PIECE);
    } else if (pairs) {
        atomic_add(slots + SAMPLE_SLOTS, pairs);
        atomic_add(slots + SAMPLE_SLOTS + 1, triples);
    }
}

/* Larger inputs have fewer matches, so they get more samples. */
INLINE uint sample_count(const call_t *c)
{
    return clamp((uint)(c->count >> 23), 1u, 512u / KEY_BITS);
}

/* For all groups of a launch: tries so many samples at each bit. That is mostly waiting, so it
 * comes before the counting, of which the last groups have the least. */
INLINE void samples_match(const call_t *c, local uint *slots, uint samples)
{
    enum { BITS = MOST_LOW_BITS + 1 };
    uint groups = (uint)get_num_groups(0), tries = samples * BITS;
    for (uint n = groups - 1 - GROUP_ID; n < tries; n += groups) {
        for (uint slot = (uint)LOCAL_ID; slot < SAMPLE_SLOTS + 2; slot += GROUP)
            slots[slot] = 0;
        group_barrier();
        sample_match(c, slots, n / BITS, n % BITS);
        clearing_await(c);
        if (LOCAL_ID == 0) {
            pairs_add(digit_histogram(c)->pairs + n % BITS, slots[SAMPLE_SLOTS]);
            atomic_add(digit_histogram(c)->triples + n % BITS, slots[SAMPLE_SLOTS + 1]);
        }
        group_barrier();
    }
}

typedef union {
    values_t values;
    uint slots[SAMPLE_SLOTS + 2];
} sampling_t;

/* For all groups of a launch. Gives the slack. The three `words` are zero, and the first gets the
 * group's part of the places that decide. */
INLINE uint samples_study(const call_t *c, local sampling_t *shared, local uint *words)
{
    order_t sample = sample_order(c, (uint)LOCAL_ID);
    uint slack = slack_choose(words + 1, sample ^ sample_order(c, 0));
    atomic_or(words, places_deciding(c, &shared->values, sample, slack));
    bool is_hopeless = values_repeat(&shared->values);
    if (get_global_id(0) == 0)
        digit_histogram(c)->has_matches = !is_hopeless;
    group_barrier();
    samples_match(c, shared->slots, is_hopeless ? 0 : sample_count(c));
    return slack;
}
