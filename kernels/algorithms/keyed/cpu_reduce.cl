/* A reduction by key on one core. It reads a tile once. For each run that begins there, the run's
 * key and the value of the run before it wait in write buffers. */
#include "engine/cpu/compress.cl"
#include "engine/cpu/write_buffer.cl"

#define AHEAD ONCE_AHEAD(4)

typedef struct {
    /* The folds of the tile that waits, and of the one to be sent. */
    carry_t waiting, sending;
    write_buffer_t values, keys;
} notes_t;

/* Up to 64 items from `first` on, and a bit for each that begins a run. `is_whole` is meant to be a
 * constant. */
typedef struct {
    ulong first, begins;
    uint count;
    bool is_whole;
} run_word_t;

#ifdef output_keys_TYPE

typedef struct {
    uchar bytes[keys_BYTES];
} run_key;

/* Notes the key of each run that begins in the word, behind `runs` others. */
INLINE void word_note_keys(const call_t *c, notes_t *notes, size_t runs, run_word_t word)
{
    global run_key *to = (global run_key *)notes->keys.filling + runs;
#if IS_COMPRESSIBLE(keys)
    if (word.is_whole) {
        WORD_COMPRESS(to, (const global run_key *)keys_address(c, READ_AGAIN(c, word.first)),
                      word.begins, false);
        return;
    }
#endif
    FOR_BITS (j, word.begins)
        __builtin_memcpy(to++, keys_address(c, word.first + j), keys_BYTES);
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

/* Takes the word into `running`. If it `notes`, the value of each run that it closes goes to `to`.
 */
INLINE void word_close_runs(const call_t *c, global output_item *to, run_word_t word,
                            wide_t *running, bool notes)
{
#if SUMS_ONES
    (void)c, (void)to, (void)notes;
    running->s[0] = word.begins ? word.count + clz(word.begins) - 63 : running->s[0] + word.count;
#else
#if VECTORISED
    if (word.is_whole && !word.begins) {
        *running =
            wide_combine(c, *running, chunks_fold(c, word.first, word.first + 64, LANES, 64));
        return;
    }
    if (word.is_whole) {
        if (notes)
            *to = value_to_output(wide_to_value(*running));
        vector_t through[64 / LANES];
        FOR_UNROLLED (uint k = 0; k < 64; k += LANES)
            through[k / LANES] =
                lanes_extend(c, word.first + k, (ushort)(word.begins >> k), running);
        if (notes)
            WORD_COMPRESS(to + word.begins % 2, (const output_item *)through, word.begins / 2,
                          true);
        return;
    }
#endif
#pragma clang loop vectorize(disable) unroll(disable)
    for (uint k = 0; k < word.count; k++, word.begins /= 2) {
        if (notes)
            *to = value_to_output(wide_to_value(*running));
        to += word.begins % 2;
        item_extend(c, word.first + k, word.begins % 2, running);
    }
#endif
}

/* Sums of integers need not start afresh with each run. The tile's sum so far is noted where a run
 * begins, and the differences are taken at the end. */
#if VECTORISED && OP == OP_SUM && !RESULT_IS_FLOAT

INLINE void word_note_values(const call_t *c, global output_item *to, run_word_t word, wide_t *sum)
{
#if SUMS_ONES
    (void)c;
    NUMBERS_COMPRESS(output, to->s, sum->s[0], word.begins);
    sum->s[0] += word.count;
#else
    if (word.is_whole && !word.begins) {
        *sum = wide_combine(c, *sum, chunks_fold(c, word.first, word.first + 64, LANES, 64));
    } else if (word.is_whole) {
        vector_t before = vector_of(*sum), sums[64 / LANES];
        FOR_UNROLLED (uint k = 0; k < 64 / LANES; k++) {
            vector_t items = vector_load(c, word.first + k * LANES), scanned = vector_scan(items);
            sums[k] = before + scanned - items;
            before += scanned.sffffffffffffffff;
        }
        sum->s[0] = before.s0;
        WORD_COMPRESS(to, (const output_item *)sums, word.begins, true);
    } else {
#pragma clang loop vectorize(disable) unroll(disable)
        for (uint k = 0; k < word.count; k++, word.begins /= 2) {
            *to = value_to_output(*sum);
            to += word.begins % 2;
            item_extend(c, word.first + k, false, sum);
        }
    }
#endif
}

INLINE void values_settle(global vector_lane *sums, size_t count, wide_t *last)
{
    vector_lane earlier = 0;
#pragma clang loop vectorize_width(16) interleave_count(1) unroll(disable)
    for (size_t k = 0; k < count; k++) {
        vector_lane sum = sums[k];
        sums[k] = sum - earlier;
        earlier = sum;
    }
    last->s[0] -= earlier;
}

#else
#define word_note_values(c, to, word, running) word_close_runs(c, to, word, running, true)
#define values_settle(values, count, last) (void)0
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

/* Takes the word into `running`, behind `runs` others of the tile, and gives the runs through it.
 */
INLINE size_t word_read(const call_t *c, notes_t *notes, bool has_notes, run_word_t word,
                        size_t runs, wide_t *running)
{
    if (has_notes) {
        WITH_KEYS(word_note_keys(c, notes, runs, word));
        word_note_values(c, (global output_item *)notes->values.filling + runs, word, running);
    } else {
        word_close_runs(c, 0, word, running, false);
    }
    return runs + pick_count(word.begins);
}

/* Without `notes` and `route` it only folds, to the same bits. */
INLINE carry_t tile_read(const call_t *c, notes_t *notes, route_t *route, bool has_notes,
                         ulong begin, ulong end)
{
    wide_t running = wide_identity(c);
    size_t runs = 0;
    for (ulong i = begin; i < end;) {
        if (!word_is_whole(i, end)) {
            run_word_t word = {i, edge_word_pick(c, i, end), (uint)min(end - i, 64UL), false};
            runs = word_read(c, notes, has_notes, word, runs, &running);
            i += 64;
            continue;
        }
        ulong ahead = has_notes ? route_distance(c, route, i, end, AHEAD) : AHEAD;
#pragma clang loop unroll(disable)
        for (ulong stop = min(i + PACE_ITEMS, end - 63); i < stop; i += 64) {
            run_word_t word = {i, whole_word_pick(c, i), 64, true};
            word_fetch_once(c, i + ahead);
            runs = word_read(c, notes, has_notes, word, runs, &running);
        }
        if (has_notes) {
            write_buffer_keep_pace(c, &notes->values, i - begin);
            WITH_KEYS(write_buffer_keep_pace(c, &notes->keys, i - begin));
        }
    }
    if (has_notes)
        values_settle((global void *)notes->values.filling, runs, &running);
    carry_t total = {halves_of(runs), running};
    return total;
}

INLINE carry_t tile_total(const call_t *c, ulong begin, ulong end)
{
    return tile_read(c, 0, 0, false, begin, end);
}

INLINE carry_t tile_fold(const call_t *c, notes_t *notes, route_t *route, ulong begin, ulong end)
{
    notes->sending = notes->waiting;
    notes->waiting = tile_read(c, notes, route, true, begin, end);
    write_buffer_turn(c, &notes->values);
    WITH_KEYS(write_buffer_turn(c, &notes->keys));
    return notes->waiting;
}

INLINE carry_t tile_write(const call_t *c, notes_t *notes, ulong begin, ulong end, ulong ahead,
                          carry_t before, carry_t all)
{
    (void)begin, (void)end, (void)ahead, (void)all;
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
