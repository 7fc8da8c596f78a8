/* Selection on tiles. The picked items, or for items of other shapes their places, are gathered in
 * local memory, so that they leave in coalesced writes. A partition puts the others behind them. */
#define HOLDS_INPUT STAGES_ITEMS
#include "engine/tile/picks.cl"

INLINE sum_t row_fold(const call_t *c, const row_t *row, ulong i, uint valid, uint *marks)
{
    *marks = row_pick(c, row, i, valid);
    return (sum_t)popcount(*marks);
}

#if EMITS
#define STAGED

#if STAGES_ITEMS
typedef unit_t staged_t;
#else
typedef ushort staged_t;
#endif

typedef union {
    staged_t items[ROWS * GROUP * PACK];
    uint words[ROWS * GROUP * PACK * sizeof(staged_t) / 4 + 1];
} stage_t;

INLINE void row_stage(const call_t *c, local stage_t *stage, const row_t *row, bounds_t bounds,
                      int k, uint valid, uint marks, sum_t before_pack, carry_t total)
{
    (void)c, (void)row;
    /* In bytes, and not as pointers, which Mesa keeps in 64 bits. */
    uint size = sizeof(staged_t), picked = before_pack * size;
    uint rejected = ((uint)total + (uint)max(k - bounds.begin, 0)) * size - picked;
    FOR_PACK (j) {
#if STAGES_ITEMS
        staged_t item = input_pack_raw(&row->input, j);
#else
        staged_t item = (ushort)(k + j);
#endif
        if (PARTITIONS ? valid >> j & 1 : marks >> j & 1) {
            bool is_picked = PARTITIONS ? marks >> j & 1 : true;
            *(local staged_t *)((local uchar *)stage + (is_picked ? picked : rejected)) = item;
            picked += is_picked ? size : 0;
            rejected += is_picked ? 0 : size;
        }
    }
}

#if STAGES_ITEMS

/* Writes `count` staged items from place `first` on. */
INLINE void stage_move(const call_t *c, local const stage_t *stage, bounds_t bounds, int first,
                       int count, sink_t sink)
{
    (void)c;
    (void)bounds;
    global unit_t *to = (global unit_t *)sink.start;
#if !OUTPUTS_PACKED
    (void)to;
    for (int k = LOCAL_ID; k < count; k += GROUP)
        *(global unit_t *)(sink.start + (uint)k * sink.step) = stage->items[first + k];
#elif UNIT_BYTES < 4
    /* Narrow items leave a word at a time, but for the ragged ends. */
    int head = min((int)((0 - (size_t)to) % 4 / UNIT_BYTES), count);
    int words = (count - head) * UNIT_BYTES / 4;
    int from = (first + head) * UNIT_BYTES;
    global uint *to_words = (global uint *)(to + head);
    for (int w = LOCAL_ID - (int)((size_t)to_words / 4 % MIN_OF(GROUP, 32)); w < words;
         w += GROUP) {
        if (w >= 0)
            to_words[w] =
                (uint)(upsample(stage->words[from / 4 + w + 1], stage->words[from / 4 + w]) >>
                       from % 4 * 8);
    }
    int body = words * 4 / UNIT_BYTES;
    for (int k = LOCAL_ID; k < count - body; k += GROUP)
        to[k < head ? k : k + body] = stage->items[first + (k < head ? k : k + body)];
#else
    /* Neighbouring work-items fill whole cache lines. */
    int k = LOCAL_ID - (int)((size_t)to / UNIT_BYTES % MIN_OF(GROUP, 32));
    for (k += k < 0 ? GROUP : 0; k < count; k += GROUP)
        to[k] = stage->items[first + k];
#endif
}

#elif MOVES_ITEMS

/* Loads that are in flight together. */
#define BATCH (UNIT_BYTES > 4 ? 4 : 8)

INLINE void stage_move(const call_t *c, local const stage_t *stage, bounds_t bounds, int first,
                       int count, sink_t sink)
{
#if ITEM_UNITS < 32768
    typedef uint unit_index;
#else
    typedef ulong unit_index;
#endif
    unit_index units = (unit_index)count * ITEM_UNITS;
    const global uchar *tile = input_address(c, (ulong)bounds.first);
    for (unit_index start = (uint)LOCAL_ID; start < units; start += BATCH * GROUP) {
        unit_t batch[BATCH];
        FOR_UNROLLED (uint b = 0; b < BATCH; b++) {
            unit_index u = min(start + b * GROUP, units - 1);
            unit_index place = stage->items[(uint)first + u / ITEM_UNITS];
            batch[b] =
                input_PACKED
                    ? ((const global unit_t *)tile)[place * ITEM_UNITS + u % ITEM_UNITS]
                    : ((const global unit_t *)(tile + place * input_step(c)))[u % ITEM_UNITS];
        }
        FOR_UNROLLED (uint b = 0; b < BATCH; b++) {
            unit_index u = start + b * GROUP;
            if (u < units)
                *(OUTPUTS_PACKED ? (global unit_t *)sink.start + start + b * GROUP
                                 : (global unit_t *)(sink.start + u / ITEM_UNITS * sink.step) +
                                       u % ITEM_UNITS) = batch[b];
        }
    }
}

#endif

INLINE void stage_write(const call_t *c, local const stage_t *stage, bounds_t bounds,
                        carry_t before, carry_t total, carry_t all)
{
    int fitting = (int)room_for(c, before, total);
#if MOVES_ITEMS
    stage_move(c, stage, bounds, 0, fitting, picked_sink(c, before));
#endif
#if COLUMN_COUNT
    /* The rejected items are staged behind the picked ones. */
    ulong behind = all + (ulong)(bounds.first + bounds.begin) - before - total;
    for (int k = LOCAL_ID; k < (PARTITIONS ? bounds.end - bounds.begin : fitting); k += GROUP)
        columns_copy(c, (k < fitting ? before : behind) + (ulong)k,
                     (ulong)(bounds.first + stage->items[k]));
#endif
#if PARTITIONS && MOVES_ITEMS
    int rejected = bounds.end - bounds.begin - (int)total;
    stage_move(c, stage, bounds, (int)total, rejected,
               rejected_sink(c, (ulong)(bounds.first + bounds.begin) - before, all));
#endif
#ifdef output_indices_TYPE
    for (int k = LOCAL_ID; k < fitting; k += GROUP)
        output_indices_set(c, before + (ulong)k,
                           (output_indices_component)(bounds.first + stage->items[k]));
#endif
    (void)all;
}

#endif

#include "engine/tile/fold.cl"
