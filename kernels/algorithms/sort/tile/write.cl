/* Writing a tile that lies sorted in local memory. */

/* Writing part of a 32-byte sector makes the L2 cache read the rest from memory, which is much of a
 * pass's time. So that only a run's ends do it, windows take overlapping slices of a whole
 * tile, and each writes the sectors that begin in the slice's first step. */
#define MOST_SLICES DIVIDE_UP(SORT_TILE, WINDOWS *(WINDOW + 1 - SECTOR_ITEMS))

/* Slices go in runs of ROWS_TOGETHER. All of a run's loads come before its stores, since compilers
 * keep the two in order. */
#define HAS_SLICE(part, w)                                                                         \
    ((w) < MOST_SLICES && (w)*WINDOWS * slice_step(part) < (part)->most_rows * GROUP)
#define FOR_SLICE_RUNS(run, part)                                                                  \
    FOR_HELD (uint run = 0; run < (EMULATES_GROUPS ? (part)->rows : MOST_SLICES);                  \
              run += ROWS_TOGETHER)                                                                \
        if (HAS_SLICE(part, run) && !row_is_skipped(part, run))
#define FOR_SLICES(n, run, part)                                                                   \
    FOR_HELD (uint n = 0; n < ROWS_TOGETHER; n++)                                                  \
        if (HAS_SLICE(part, run + n))

/* Keeps the compiler from moving a run's loads down to their uses. */
INLINE void accesses_part(void)
{
    if (SUBGROUP_SIZE > 1 && !EMULATES_GROUPS)
        window_barrier();
}

INLINE uint slice_step(const part_t *part)
{
    return part->whole ? WINDOW + 1 - SECTOR_ITEMS : WINDOW;
}

INLINE uint slice_place(const part_t *part, uint slice)
{
    return part->id / WINDOW * slice_step(part) + part->id % WINDOW +
           slice * WINDOWS * slice_step(part);
}

INLINE bool slice_is_real(const part_t *part, uint slice)
{
    return (part->whole && (slice + 1) * WINDOWS * slice_step(part) + WINDOW <= SORT_TILE) ||
           slice_place(part, slice) < part->tile.items;
}

/* The part that is a constant stays apart, so that slices share the rest. */
INLINE uint slice_index(const part_t *part, uint slice)
{
    uint start = slice * WINDOWS * slice_step(part), rest = slice_place(part, 0) + start % 32;
    return slice_is_real(part, slice) ? STAGE_INDEX(rest) + STAGE_INDEX(start / 32 * 32) : 0;
}

INLINE uint slice_target(const local shared_t *shared, const part_t *part, uint slice, uint digit)
{
    return slice_place(part, slice) + shared->offsets[digit];
}

INLINE uint place_in_sector(const pass_t *pass, uint target)
{
    return (target + (uint)(size_t)pass->to.keys / input_BYTES) % SECTOR_ITEMS;
}

/* Bit t says whether this lane writes a target that is t past a multiple of 32. */
INLINE uint targets_owned(const pass_t *pass, const part_t *part)
{
    if (!part->whole || SECTOR_ITEMS == 1)
        return ~0u;
    uint lane = part->id % WINDOW;
    uint places =
        (2u << min(lane, SECTOR_ITEMS - 1u)) - (1u << sub_sat(lane + 1, slice_step(part)));
    return rotate(places * (uint)(UINT_MAX / ((1UL << SECTOR_ITEMS) - 1)),
                  -place_in_sector(pass, 0));
}

/* The tile's first window also writes what is left of a sector that began before it. */
INLINE bool slice_writes(const pass_t *pass, const part_t *part, uint owned, uint slice,
                         uint target)
{
    bool owns = (owned >> target % 32 & 1) || (!slice && part->id < place_in_sector(pass, target));
    return owns & slice_is_real(part, slice);
}

/* Where keys_stage has put a row's key. */
INLINE uint row_place(const uint *places, uint r)
{
    return places[r / 2] >> r % 2 * 16 & 0xffff;
}

#if STAGES_HALVES
/* Takes what this work-item will write out of the stage, which is then free for the high words. */
INLINE void low_words_take(const call_t *c, const local shared_t *shared, part_t part, uint *words)
{
    part.id = obscured(part.id, UNKNOWN_ZERO(c));
    group_barrier();
    FOR_SLICE_RUNS (run, &part) {
        FOR_SLICES (n, run, &part)
            words[run + n] = shared->stage.keys[slice_index(&part, run + n)];
    }
    group_barrier();
}
#endif

INLINE bits_t slice_key(const local shared_t *shared, const part_t *part, const uint *low_words,
                        uint slice)
{
    staged_key_t staged = shared->stage.keys[slice_index(part, slice)];
#if STAGES_HALVES
    return upsample(staged, low_words[slice]);
#else
    (void)low_words;
    return staged;
#endif
}

/* Notes each key's digit, a run to a word. */
INLINE void keys_write(const call_t *c, const local shared_t *shared, const pass_t *pass,
                       const part_t *part, const uint *low_words, uint *digits)
{
    uint selector = digit_selector(pass), owned = targets_owned(pass, part);
    FOR_SLICE_RUNS (run, part) {
        bits_t keys[ROWS_TOGETHER];
        uint targets[ROWS_TOGETHER], run_digits = 0;
        FOR_SLICES (n, run, part)
            keys[n] = slice_key(shared, part, low_words, run + n);
        accesses_part();
        FOR_SLICES (n, run, part) {
            uint digit = key_digit(keys[n], selector);
            targets[n] = slice_target(shared, part, run + n, digit);
            run_digits += digit << 8 * n;
        }
        /* Otherwise the digits are held one by one, and put together late. */
        if (PAYLOAD_BYTES)
            digits[run / ROWS_TOGETHER] = settled(run_digits, UNKNOWN_ZERO(c));
        accesses_part();
        FOR_SLICES (n, run, part) {
            if (pass->writes_keys && slice_writes(pass, part, owned, run + n, targets[n]))
                key_put(&pass->to, targets[n], keys[n]);
        }
    }
}

INLINE void payloads_write(const call_t *c, local shared_t *shared, const pass_t *pass, part_t part,
                           const payload_t *payloads, const uint *places, const uint *digits)
{
    part.id = obscured(part.id, UNKNOWN_ZERO(c));
    group_barrier();
    FOR_SORT_ROWS (r, &part) {
        if (r < part.real_items)
            shared->stage.payloads[row_place(places, r)] = payloads[r];
    }
    group_barrier();
    uint owned = targets_owned(pass, &part);
    FOR_SLICE_RUNS (run, &part) {
        payload_t staged[ROWS_TOGETHER];
        uint targets[ROWS_TOGETHER];
        FOR_SLICES (n, run, &part) {
            uint digit = byte_select(digits[run / ROWS_TOGETHER], byte_selector(n, 4), 4);
            staged[n] = shared->stage.payloads[slice_index(&part, run + n)];
            targets[n] = slice_target(shared, &part, run + n, digit);
        }
        accesses_part();
        FOR_SLICES (n, run, &part) {
            if (slice_writes(pass, &part, owned, run + n, targets[n]))
                payload_put(&pass->to, targets[n], staged[n]);
        }
    }
}
