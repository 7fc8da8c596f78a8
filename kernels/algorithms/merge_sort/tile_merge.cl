/* Sorting a work-item's items, and merging two runs in local memory. */

INLINE void hand_put(local tile_t *tile, uint slot, const hand_t *hand, uint j)
{
    tile->keys[slot] = hand->keys[j];
    if (TRACKS_ORIGINS)
        tile->origins[slot] = (ushort)hand->origins[j];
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

/* Gives each work-item that `merges` its part of the merged runs from slot a to b and from b to
 * `end`. The whole group calls it, and may then write to the tile. */
INLINE void hand_merge(const call_t *c, local tile_t *tile, hand_t *hand, bool merges, uint a,
                       uint b, uint end)
{
    uint me = (uint)LOCAL_ID, a_end = b;
    if (merges) {
        split_t split = split_begin(me * EACH - a, b - a, end - b);
        while (SPLIT_IS_OPEN(split))
            split = split_narrow(c, split, tile->keys[a + SPLIT_A(split)],
                                 tile->keys[b + SPLIT_B(split)]);
        a += SPLIT_LOW(split);
        b += me * EACH - a;
#if HAS_LESS
        tile->splits[me] = a;
#endif
        held_t left = tile->keys[a], right = tile->keys[b];
        FOR_EACH (j) {
            /* A comparator must see only real items. Other keys need no branch. */
            bool takes_b = HAS_LESS ? b < end && (a >= a_end || held_less(c, right, left))
                                    : (b < end) & ((a >= a_end) | held_less(c, right, left));
            uint slot = takes_b ? b : a;
            hand->keys[j] = takes_b ? right : left;
            if (TRACKS_ORIGINS)
                hand->origins[j] = tile->origins[slot];
            held_t next = tile->keys[slot + 1];
            left = takes_b ? left : next;
            right = takes_b ? next : right;
            a += !takes_b;
            b += takes_b;
        }
    }
#if HAS_LESS
    /* Under a comparator that contradicts itself, one part may not end where the next begins. The
     * items then stay as they were, so that none is lost. */
    if (me == 0)
        tile->tangled = false;
    group_barrier();
    if (merges && (me + 1) * EACH < end && tile->splits[me + 1] != a)
        atomic_or(&tile->tangled, true);
    group_barrier();
    if (merges && tile->tangled) {
        FOR_EACH (j) {
            hand->keys[j] = tile->keys[me * EACH + j];
            if (TRACKS_ORIGINS)
                hand->origins[j] = tile->origins[me * EACH + j];
        }
    }
#endif
    group_barrier();
}
