/* A seam is a sector of the output in which one tile's run of a digit ends and the next tile's
 * begins. Writing part of a sector makes the L2 cache read the rest from memory, unless it holds
 * the sector already. So the earlier tile first blanks its seams, by writing them whole, and the
 * later one waits for that before it writes. Only whole tiles do this. */

#if SEAM_BYTES

/* With fewer runs of a few items in a tile, the wait costs more than the reads. */
#define FEWEST_SEAMS 48

/* It takes one store of neighbouring lanes to write a sector whole. */
#define SEAM_UNITS (SEAM_BYTES / (uint)sizeof(uint4))
#define SEAM_LANES MIN_OF(SEAM_UNITS, SUBGROUP_SIZE)

/* For the whole group: whether the pass is worth it. Its digits have `dropped` so many bits of
 * their place. */
INLINE bool seams_are_many(const call_t *c, local group_t *group, const pass_t *pass, uint dropped)
{
    uint runs = 0;
    FOR_MY_DIGITS (d)
        runs += digit_histogram(c)->totals[pass->place][d] > (uint)c->count / (SORT_TILE / 4 + 1);
    /* Cached sectors need no blanking, and an input of few rounds stays in the cache. */
    return group_fold(c, group, runs) >> dropped >= FEWEST_SEAMS &&
           c->count > 2 * SORT_TILE * c->arg.resident;
}

/* Whether the group calls the functions below. Emulated groups have one path for all tiles. */
INLINE bool part_minds_seams(const pass_t *pass, const part_t *part)
{
    return !pass->is_alone && (EMULATES_GROUPS || part->whole);
}

/* For a subgroup, each of whose lanes has a run of `count` items up to `end`, and then one of
 * `next`. A seam that further runs share is left, since their tiles do not wait for this one. */
INLINE void array_blank(global uchar *items, uint bytes, uint end, uint count, uint next)
{
    uint own = ((uint)(size_t)items + end * bytes) % SEAM_BYTES;
    uint blanked = own && own <= count * bytes && SEAM_BYTES - own <= next * bytes ? end : 0;
    FOR_UNROLLED (uint turn = 0; turn < SEAM_LANES; turn++) {
        uint seam = subgroup_read(blanked, SUBGROUP_LANE / SEAM_LANES * SEAM_LANES + turn);
        global uchar *inside = items + (ulong)seam * bytes;
        global uint4 *sector = (global uint4 *)(inside - (size_t)inside % SEAM_BYTES);
        FOR_UNROLLED (uint unit = 0; unit < SEAM_UNITS; unit += SEAM_LANES) {
            if (seam)
                sector[unit + SUBGROUP_LANE % SEAM_LANES] = (uint4)(0);
        }
    }
}

/* Notes the next tile's counts, as lookback_peek gives them. Nobody waits for those. */
INLINE void seams_peek(const call_t *c, const pass_t *pass, const part_t *part, my_digits_t *mine)
{
    global ushort *counts = lookback_counts(c, part->tile.number + part->tile.next_is_whole);
    FOR_PART_DIGITS (n, part)
        mine->next[n] = lookback_peek(pass, counts + part_digit(part, n), false);
}

/* For the whole group, once it has its offsets. */
INLINE void seams_blank(const call_t *c, const local shared_t *shared, const pass_t *pass,
                        const part_t *part, const my_digits_t *mine)
{
    bool blanks = pass->has_seams && part->tile.next_is_whole;
    FOR_PART_DIGITS (n, part) {
        uint count = mine->count[n];
        uint next = blanks && mine->next[n] < COUNT_MARK ? mine->next[n] : 0;
        uint end =
            shared->offsets[table_index(c, pass, part_digit(part, n))] + mine->start[n] + count;
        if (pass->writes_keys && pass->to.key_step == input_BYTES)
            array_blank(pass->to.keys, input_BYTES, end, count, next);
        if (PAYLOAD_BYTES && pass->to.payload_step == PAYLOAD_BYTES)
            array_blank(pass->to.payloads, PAYLOAD_BYTES, end, count, next);
    }
    group_barrier_global();
    if (pass->has_seams && part->id == GROUP - 1) {
        device_fence();
        atomic_xchg(lookback_blanked(c, part->tile.number), pass->number + 1);
    }
}

/* Waits until the tile before has blanked its seams. A barrier must follow. */
INLINE void seams_await(const call_t *c, const pass_t *pass, const part_t *part)
{
    while (pass->has_seams && part->id == 0 && part->tile.number &&
           device_acquire(lookback_blanked(c, part->tile.number - 1)) != pass->number + 1)
        status_pause();
}

#else

#define seams_are_many(c, group, pass, dropped) false
#define part_minds_seams(pass, part) false
#define seams_peek(c, pass, part, mine) (void)0
#define seams_blank(c, shared, pass, part, mine) (void)0
#define seams_await(c, pass, part) (void)0

#endif
