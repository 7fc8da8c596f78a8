/* Sorting a work-item's items, and merging two runs in local memory. */

INLINE void hand_clear(hand_t *hand)
{
    HELD_CLEAR(hand->keys, held_zero());
    HELD_CLEAR(hand->origins, 0);
}

/* Slots are signed, which lets compilers fold their constant parts into addresses. */
INLINE void hand_put(local tile_t *tile, int slot, const hand_t *hand, uint j)
{
    tile->keys[slot] = hand->keys[j];
    if (TRACKS_ORIGINS)
        tile->origins[slot] = (ushort)hand->origins[j];
}

/* The slot of item j of a hand that begins at `position`. A hand crosses at most one gap. */
INLINE int hand_slot(uint position, uint j, bool is_spread)
{
    if (!is_spread || WHOLE_ARRAY)
        return (int)position + (int)j;
    int first = (int)SPREAD(position);
    return (position % 32 < 32 - j ? first : first + 1) + (int)j;
}

/* For the whole group. Each hand that `is_wanted` goes to EACH times its work-item's number. */
INLINE void hands_put(local tile_t *tile, const hand_t *hand, bool is_wanted)
{
    if (is_wanted) {
        FOR_EACH (j)
            hand_put(tile, LOCAL_ID * EACH + (int)j, hand, j);
    }
    group_barrier();
}

/* Sorts the `held` items of a hand that has at most `room`, a constant. */
INLINE void hand_sort(const call_t *c, hand_t *hand, uint held, uint room)
{
#if !HAS_LESS
    FOR_EACH (j)
        hand->keys[j] = j < held ? hand->keys[j] : (held_t)-1;
#endif
#if HAS_LESS || TRACKS_ORIGINS
    /* Only neighbours are exchanged, which keeps ties in order. */
    FOR_EACH (round) {
        FOR_EACH (j) {
            if (j % 2 != round % 2 || round >= room || j + 1 >= room || (HAS_LESS && j + 1 >= held))
                continue;
            held_t left = hand->keys[j], right = hand->keys[j + 1];
            uint left_origin = hand->origins[j], right_origin = hand->origins[j + 1];
            bool swaps = held_less(c, right, left);
            hand->keys[j] = swaps ? right : left;
            hand->keys[j + 1] = swaps ? left : right;
            hand->origins[j] = swaps ? right_origin : left_origin;
            hand->origins[j + 1] = swaps ? left_origin : right_origin;
        }
    }
#else
    /* Equal integers cannot be told apart, so Batcher's shorter network will do. Its shape must be
     * constant. Oclgrind does not fold max(), and then misreads the switches on two bits that its
     * compiler makes of the conditions. */
    FOR_HELD (uint level = 0; 1 << level < EACH; level++) {
        FOR_HELD (uint step = 0; 1 << step < EACH; step++) {
            uint run = 1u << level, gap = MAX_OF(run >> step, 1u), skip = gap % run;
            FOR_EACH (j) {
                if (step > level || j < skip || (j - skip) & gap || j + gap >= room ||
                    run >= room || (j ^ (j + gap)) >= 2 * run)
                    continue;
                held_t left = hand->keys[j], right = hand->keys[j + gap];
                hand->keys[j] = min(left, right);
                hand->keys[j + gap] = max(left, right);
            }
        }
    }
#endif
}

/* The slots of two sorted runs. */
typedef struct {
    uint a, a_end, b, b_end;
} pair_t;

#define NO_PART UINT_MAX

/* A merge's cursors count bytes, which saves an instruction for each item, unless keys are structs:
 * see held_read. */
#if HAS_LESS && input_WIDTH > 1
#define CURSOR_STEP 1u
#define KEY_AFTER(tile, cursor) (tile)->keys[(cursor) + 1]
#else
#define CURSOR_STEP ((uint)sizeof(held_t))
#define KEY_AFTER(tile, cursor)                                                                    \
    (*(local const held_t *)((local const uchar *)((tile)->keys + 1) + (cursor)))
#endif

/* The slot in run a at which the merged runs' first `done` items end. A tie goes to a. Whatever the
 * comparator says, this ends, within the runs. */
INLINE uint pair_split(const call_t *c, local const tile_t *tile, pair_t pair, uint done)
{
    uint low = pair.a + sub_sat(done, pair.b_end - pair.b), high = min(pair.a + done, pair.a_end);
    uint mirror = pair.a + pair.b + done - 1;
    while (low < high) {
        uint middle = (low + high) / 2;
        bool b_first = held_less(c, tile->keys[mirror - middle], tile->keys[middle]);
        low = b_first ? low : middle + 1;
        high = b_first ? middle : high;
    }
    return low;
}

/* Merges a hand from the runs' first slots on, and gives the slot that run a has reached. */
INLINE uint pair_merge(const call_t *c, local const tile_t *tile, hand_t *hand, pair_t pair)
{
    held_t left = tile->keys[pair.a], right = tile->keys[pair.b];
    uint a = pair.a * CURSOR_STEP, a_end = pair.a_end * CURSOR_STEP;
    uint b = pair.b * CURSOR_STEP, b_end = pair.b_end * CURSOR_STEP;
    FOR_EACH (j) {
        /* A comparator must see only real items. Other keys need no branch. */
        bool takes_b = HAS_LESS ? b < b_end && (a >= a_end || held_less(c, right, left))
                                : (b < b_end) & ((a >= a_end) | held_less(c, right, left));
        uint taken = takes_b ? b : a;
        hand->keys[j] = takes_b ? right : left;
        if (TRACKS_ORIGINS)
            hand->origins[j] = tile->origins[taken / CURSOR_STEP];
        held_t next = KEY_AFTER(tile, taken);
        left = takes_b ? left : next;
        right = takes_b ? next : right;
        a = takes_b ? a : taken + CURSOR_STEP;
        b = takes_b ? taken + CURSOR_STEP : b;
    }
    return a / CURSOR_STEP;
}

/* Gives a work-item the merged runs' items that follow the first `done`, if there are any. The
 * whole group calls it, and may then write to the tile. */
INLINE void hand_merge(const call_t *c, local tile_t *tile, hand_t *hand, pair_t pair, uint done)
{
    uint a_items = pair.a_end - pair.a, items = a_items + pair.b_end - pair.b, reached = 0;
    if (done < items) {
        uint a = pair_split(c, tile, pair, done);
#if HAS_LESS
        tile->splits[LOCAL_ID] = a;
#endif
        pair_t rest = {a, pair.a_end, pair.b + done - (a - pair.a), pair.b_end};
        reached = pair_merge(c, tile, hand, rest);
    }
    group_barrier();
#if HAS_LESS
    /* Under a comparator that contradicts itself, one part may not end where the next begins. The
     * tile's items then stay as they were, so that none is lost. */
    if (sub_sat(items, done) > EACH && tile->splits[LOCAL_ID + 1] != reached)
        atomic_or(&tile->tangled, true);
    group_barrier();
    bool is_tangled = tile->tangled;
    if (is_tangled && done < items) {
        FOR_EACH (j) {
            uint slot = done + j + (done + j < a_items ? pair.a : pair.b - a_items);
            hand->keys[j] = tile->keys[slot];
            if (TRACKS_ORIGINS)
                hand->origins[j] = tile->origins[slot];
        }
    }
    if (EMULATES_GROUPS || is_tangled)
        group_barrier();
#else
    (void)reached;
#endif
}
