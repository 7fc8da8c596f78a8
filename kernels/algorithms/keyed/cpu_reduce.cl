/* A reduction by key on one core. It reads a tile once. For each run that begins there, the run's
 * key and the value of the run before it wait in write buffers. */
#include "engine/cpu/compress.cl"
#include "engine/cpu/write_buffer.cl"

#define AHEAD MIN_OF(TILE / 2, ITEMS_AHEAD(4))

typedef struct {
    /* The folds of the tile that waits, and of the one to be sent. */
    carry_t waiting, sending;
    write_buffer_t values, keys;
} notes_t;

#ifdef output_keys_TYPE

typedef struct {
    uchar bytes[keys_BYTES];
} run_key;

/* Notes the key of each run that begins among `count` items from `first` on, behind `runs` others.
 */
INLINE void word_note_keys(const call_t *c, notes_t *notes, size_t runs, ulong first, uint count,
                           ulong begins)
{
    global run_key *to = (global run_key *)notes->keys.filling + runs;
#if IS_COMPRESSIBLE(keys)
    if (count == 64) {
        WORD_COMPRESS(to, (const global run_key *)keys_address(c, first), begins);
        return;
    }
#endif
    (void)count;
    FOR_BITS (j, begins)
        __builtin_memcpy(to++, keys_address(c, first + j), keys_BYTES);
}

INLINE void keys_post(const call_t *c, write_buffer_t *buffer, ulong run, ulong count)
{
    if (output_keys_PACKED)
        write_buffer_post(buffer, output_keys_address(c, run), 0, count * keys_BYTES);
    for (ulong k = 0; k < (output_keys_PACKED ? 0 : count); k++)
        __builtin_memcpy(output_keys_address(c, run + k), buffer->sending + k * keys_BYTES,
                         keys_BYTES);
}

#define WITH_KEYS(statement) statement
#else
#define WITH_KEYS(statement) (void)0
#endif

#if SUMS_ONES

/* Notes where in the tile each run begins. `first` is item `place` of it. */
INLINE void word_close_runs(const call_t *c, global output_item *to, ulong first, ulong place,
                            uint count, ulong begins, wide_t *running, bool notes)
{
    (void)c, (void)first;
    if (notes)
        NUMBERS_COMPRESS(output, to->s, place, begins);
    running->s[0] = begins ? count + clz(begins) - 63 : running->s[0] + count;
}

/* Makes lengths of those places. */
INLINE void values_settle(global output_item *values, size_t count)
{
    output_component began = 0;
#pragma clang loop vectorize_width(16) interleave_count(1) unroll(disable)
    for (size_t k = 0; k < count; k++) {
        output_component place = values[k].s[0];
        values[k].s[0] = place - began;
        began = place;
    }
}

#else

/* Takes `count` items from `first` on into `running`. If it `notes`, the value of each run that
 * they close goes to `to`. */
INLINE void word_close_runs(const call_t *c, global output_item *to, ulong first, ulong place,
                            uint count, ulong begins, wide_t *running, bool notes)
{
    (void)place;
#if VECTORISED
    if (count == 64 && !begins) {
        *running = wide_combine(c, *running, chunks_fold(c, first, first + 64, LANES, 64));
        return;
    }
    if (count == 64) {
        if (notes)
            *to = value_to_output(wide_to_value(*running));
        vector_t through[64 / LANES];
        FOR_UNROLLED (uint k = 0; k < 64; k += LANES)
            through[k / LANES] = lanes_extend(c, first + k, (ushort)(begins >> k), running);
        if (notes)
            WORD_COMPRESS(to + begins % 2, (const output_item *)through, begins / 2);
        return;
    }
#endif
#pragma clang loop vectorize(disable) unroll(disable)
    for (uint k = 0; k < count; k++, begins /= 2) {
        if (notes)
            *to = value_to_output(wide_to_value(*running));
        to += begins % 2;
        item_extend(c, first + k, begins % 2, running);
    }
}

#define values_settle(values, count) (void)0

#endif

INLINE void notes_init(const call_t *c, notes_t *notes)
{
    notes->waiting = carry_identity(c);
    write_buffer_init(c, &notes->values, 0);
    WITH_KEYS(write_buffer_init(c, &notes->keys, 1));
}

INLINE void notes_finish(const call_t *c, notes_t *notes)
{
    write_buffer_empty(c, &notes->values);
    WITH_KEYS(write_buffer_empty(c, &notes->keys));
}

/* Without `notes` it only folds, to the same bits. */
INLINE carry_t tile_read(const call_t *c, notes_t *notes, bool has_notes, ulong begin, ulong end)
{
    global output_item *values = has_notes ? (global output_item *)notes->values.filling : 0;
    wide_t running = wide_identity(c);
    size_t runs = 0;
    for (ulong i = begin; i < end; i += 64) {
        ulong begins = word_pick(c, i, end);
        uint count = (uint)min(end - i, 64UL);
        items_fetch(c, i + AHEAD, 64);
        if (has_notes)
            WITH_KEYS(word_note_keys(c, notes, runs, i, count, begins));
        word_close_runs(c, values + runs, i, i - begin, count, begins, &running, has_notes);
        runs += pick_count(begins);
        if (has_notes && (i - begin) % 512 == 0) {
            write_buffer_keep_pace(c, &notes->values, i - begin);
            WITH_KEYS(write_buffer_keep_pace(c, &notes->keys, i - begin));
        }
    }
    carry_t total = {halves_of(runs), running};
    return total;
}

INLINE carry_t tile_total(const call_t *c, ulong begin, ulong end)
{
    return tile_read(c, 0, false, begin, end);
}

INLINE carry_t tile_fold(const call_t *c, notes_t *notes, ulong begin, ulong end)
{
    notes->sending = notes->waiting;
    notes->waiting = tile_read(c, notes, true, begin, end);
    values_settle((global output_item *)notes->values.filling, notes->waiting.runs.low);
    write_buffer_turn(c, &notes->values);
    WITH_KEYS(write_buffer_turn(c, &notes->keys));
    return notes->waiting;
}

INLINE carry_t tile_write(const call_t *c, notes_t *notes, ulong begin, ulong end, ulong ahead,
                          carry_t before, carry_t all)
{
    (void)end, (void)all;
    items_fetch(c, begin + ahead, AHEAD);
    ulong run = RUNS(before), room = c->arg.capacity - min(run, c->arg.capacity);
    ulong runs = RUNS(notes->sending);
    WITH_KEYS(keys_post(c, &notes->keys, run, min(runs, room)));

    global output_item *values = (global output_item *)notes->values.sending;
    /* The first value is only the end of a run that began in an earlier tile. */
    if (runs && run - 1 < c->arg.capacity) {
        value_t last_part;
        FOR_LANES (w)
            last_part.s[w] = (lane_t)values->s[w];
        run_store_value(c, run - 1,
                        wide_to_value(wide_combine(c, before.value, wide_from(last_part))));
    }
    ulong others = min(runs - (runs != 0), room);
#if output_PACKED && output_TYPE != TYPE_F16
    write_buffer_post(&notes->values, output_address(c, run), output_BYTES, others * output_BYTES);
#else
    for (ulong k = 0; k < others; k++)
        output_store(c, run + k, values[k + 1]);
#endif
    return carry_combine(c, before, notes->sending);
}
