/* Writing a tile that lies sorted in local memory. */

/* Writing part of a 32-byte sector makes the L2 cache read the rest from memory, which is much of a
 * pass's time. So that only a run's ends do it, windows take overlapping slices of a whole
 * tile, and each writes the sectors that begin in the slice's first step. */
#define MOST_SLICES DIVIDE_UP(SORT_TILE, WINDOWS *(WINDOW + 1 - SECTOR_ITEMS))
#define FOR_SLICES(w, part)                                                                        \
    FOR_HELD (uint w = 0; w < (EMULATES_GROUPS ? (part)->rows : MOST_SLICES); w++)                 \
        if (w * WINDOWS * slice_step(part) < (part)->most_rows * GROUP)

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

INLINE uint slice_index(const part_t *part, uint slice)
{
    uint place = slice_is_real(part, slice) ? slice_place(part, slice) : 0;
    return STAGE_INDEX(place);
}

INLINE uint slice_target(const local shared_t *shared, const part_t *part, uint slice, uint digit)
{
    return slice_place(part, slice) + shared->offsets[digit];
}

INLINE bool slice_writes(const pass_t *pass, const part_t *part, uint slice, uint target)
{
    uint into_sector =
        part->whole ? (target + (uint)(size_t)pass->to.keys / input_BYTES) % SECTOR_ITEMS : 0;
    bool owns =
        part->id % WINDOW - into_sector < slice_step(part) || (!slice && part->id < into_sector);
    return owns & slice_is_real(part, slice);
}

/* Notes each key's digit, four to a word. */
INLINE void keys_write(const local shared_t *shared, const pass_t *pass, const part_t *part,
                       uint *digits)
{
    uint selector = byte_selector(pass->shift / 8, input_BYTES);
    FOR_SLICES (w, part) {
        digits[w / 4] = w % 4 ? digits[w / 4] : 0;
        if (row_is_skipped(part, w))
            continue;
        bits_t key = shared->stage.keys[slice_index(part, w)];
        uint digit = key_digit(key, selector);
        uint target = slice_target(shared, part, w, digit);
        if (pass->writes_keys && slice_writes(pass, part, w, target))
            key_put(&pass->to, target, key);
        digits[w / 4] |= digit << w % 4 * 8;
    }
}

INLINE void payloads_write(const call_t *c, local shared_t *shared, const pass_t *pass, part_t part,
                           const payload_t *payloads, const uint *places, uint *digits)
{
    part.id = obscured(part.id, UNKNOWN_ZERO(c));
    FOR_SLICES (w, &part) {
        if (w % 4 == 0)
            digits[w / 4] = obscured(digits[w / 4], UNKNOWN_ZERO(c));
    }
    group_barrier();
    FOR_SORT_ROWS (r, &part) {
        if (r < part.real_items)
            shared->stage.payloads[places[r / 2] >> r % 2 * 16 & 0xffff] = payloads[r];
    }
    group_barrier();
    FOR_SLICES (w, &part) {
        if (row_is_skipped(&part, w))
            continue;
        payload_t payload = shared->stage.payloads[slice_index(&part, w)];
        uint target = slice_target(shared, &part, w, order_digit(digits[w / 4], w % 4 * 8));
        if (slice_writes(pass, &part, w, target))
            payload_put(&pass->to, target, payload);
    }
}
