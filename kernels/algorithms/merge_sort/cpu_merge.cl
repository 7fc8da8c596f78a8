/* One core merges two runs. Each step waits for the one before it, so four go on at once: from both
 * ends of both halves of the result. */

#define ORIGIN_BYTES MERGE_SORT_ORIGIN_BYTES(ROWS_CONSECUTIVE)
#if ORIGIN_BYTES == 2
typedef ushort origin_t;
#else
typedef uint origin_t;
#endif

/* A hand is an array of keys, and with TRACKS_ORIGINS the places in their tile that they came from.
 */
typedef struct {
    global held_t *keys;
    global origin_t *origins;
} hand_t;

/* What is left of the two runs. Its first item goes to slot a + b of the hand that is written. */
typedef struct {
    ulong a, a_end, b, b_end;
} merge_t;

/* So many steps from each end stay within the runs. */
#define SAFE_STEPS(m) MIN_OF((m).a_end - (m).a, (m).b_end - (m).b)

#if SORTS_BARE_KEYS
#define key_less(c, left, right) (key_order(c, left) < key_order(c, right))
#else
#define key_less held_less
#endif

INLINE void hand_copy(hand_t to, ulong slot, hand_t from, ulong from_slot)
{
    to.keys[slot] = from.keys[from_slot];
    if (TRACKS_ORIGINS)
        to.origins[slot] = from.origins[from_slot];
}

/* Moves the item at `a` or the one at `b` to `slot`, and gives all ones if b's is the lesser. */
INLINE ulong hand_choose(const call_t *c, hand_t to, ulong slot, hand_t from, ulong a, ulong b,
                         bool takes_greater)
{
    held_t of_a = from.keys[a], of_b = from.keys[b];
    bool b_is_less = key_less(c, of_b, of_a);
    if (!TRACKS_ORIGINS && input_WIDTH == 1) {
        to.keys[slot] = b_is_less != takes_greater ? of_b : of_a;
        return -(ulong)b_is_less;
    }
    /* A compiler that knew this to be all ones or zero would make a branch of the choice. */
    ulong mask = (ulong)UNKNOWN_ZERO(c) - b_is_less;
    hand_copy(to, slot, from, takes_greater ? b + ((a - b) & mask) : a + ((b - a) & mask));
    return mask;
}

/* Moves the first item that is left, and the last. */
INLINE void merge_step(const call_t *c, hand_t to, hand_t from, merge_t *m)
{
    ulong b_is_first = hand_choose(c, to, m->a + m->b, from, m->a, m->b, false);
    m->a += b_is_first + 1;
    m->b -= b_is_first;
    ulong a_is_last =
        hand_choose(c, to, m->a_end + m->b_end - 1, from, m->a_end - 1, m->b_end - 1, true);
    m->a_end += a_is_last;
    m->b_end -= a_is_last + 1;
}

/* Takes `steps` from each end of `count` merges, a constant. False, with the merges as they were,
 * if a comparator contradicted itself, so that both ends took the same item. */
INLINE bool merges_advance(const call_t *c, hand_t to, hand_t from, merge_t *merges, uint count,
                           ulong steps)
{
    merge_t first = merges[0], last = merges[count - 1];
#pragma nounroll
    for (; steps; steps--) {
        merge_step(c, to, from, &first);
        if (count > 1)
            merge_step(c, to, from, &last);
    }
#define ENDS_CROSS(m) ((m).a > (m).a_end || (m).b > (m).b_end)
    if (ENDS_CROSS(first) || ENDS_CROSS(last))
        return false;
    merges[count - 1] = last;
    merges[0] = first;
    return true;
}

INLINE void merge_finish(const call_t *c, hand_t to, hand_t from, merge_t m)
{
    while (SAFE_STEPS(m) && merges_advance(c, to, from, &m, 1, SAFE_STEPS(m)))
        continue;
#pragma clang loop vectorize(disable) unroll(disable)
    for (; m.a < m.a_end; m.a++)
        hand_copy(to, m.a + m.b, from, m.a);
#pragma clang loop vectorize(disable) unroll(disable)
    for (; m.b < m.b_end; m.b++)
        hand_copy(to, m.a + m.b, from, m.b);
}

/* The result begins at the slot `first` of `to`. */
INLINE void hand_merge(const call_t *c, hand_t to, ulong first, hand_t from, merge_t whole)
{
    to.keys += (long)(first - whole.a - whole.b);
    to.origins += (long)(first - whole.a - whole.b);
    /* A core overlaps shorter merges by itself. */
    enum { LEAST_HALVED = 64, LEAST_STEPS = 8 };
    merge_t halves[2] = {whole, whole};
    uint count = 1;
    if (SAFE_STEPS(whole) >= LEAST_HALVED) {
        ulong merged = (whole.a_end - whole.a + whole.b_end - whole.b) / 2;
        ulong low = merged - MIN_OF(merged, whole.b_end - whole.b);
        for (ulong high = MIN_OF(merged, whole.a_end - whole.a); low < high;) {
            ulong middle = (low + high) / 2;
            bool b_first =
                key_less(c, from.keys[whole.b + merged - 1 - middle], from.keys[whole.a + middle]);
            low = b_first ? low : middle + 1;
            high = b_first ? middle : high;
        }
        halves[0].a_end = halves[1].a = whole.a + low;
        halves[0].b_end = halves[1].b = whole.b + merged - low;
        count = 2;
        for (ulong steps;
             (steps = MIN_OF(SAFE_STEPS(halves[0]), SAFE_STEPS(halves[1]))) >= LEAST_STEPS;)
            if (!merges_advance(c, to, from, halves, 2, steps))
                break;
    }
#pragma nounroll
    for (; count; count--, halves[0] = halves[1])
        merge_finish(c, to, from, halves[0]);
}
