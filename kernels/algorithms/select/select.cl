/* Compaction, partition and unique.
 *
 *   Arrays      input, mask, output, output_rejected, output_indices, output_count (all optional),
 *               and those of core/columns.cl
 *   Arguments   capacity; on the CPU engine, those of engine/cpu/write_buffer.cl
 *   Build keys  those of engine/tiles.cl, and:
 *     MOVES_ITEMS     There is an output.
 *     UNIT_BYTES      The widest access that the input and the outputs allow.
 *     STAGES_ITEMS    An item is one such access, and is gathered before it is written.
 *     OUTPUTS_PACKED  No output has a stride.
 *     PARTITIONS      The other items are written too. */
#include "core/columns.cl"
#include "engine/folds/counts.cl"

INLINE void columns_copy(const call_t *c, ulong to, ulong from)
{
#define COPY_COLUMN(n) COPY_ITEM(c, output##n, to, input##n, from);
    FOR_COLUMNS(COPY_COLUMN)
    (void)c, (void)to, (void)from;
}

INLINE void finish(const call_t *c, carry_t all)
{
#ifdef output_count_TYPE
    output_count_set(c, 0, (output_count_component)all);
#else
    (void)c;
    (void)all;
#endif
}

/* How many of `count` picked items fit behind `before` others. */
INLINE ulong room_for(const call_t *c, ulong before, ulong count)
{
    return min(count, c->arg.capacity - min(before, c->arg.capacity));
}

#if MOVES_ITEMS

/* Items move in the widest pieces that all of their arrays allow. */
typedef UNSIGNED(UNIT_BYTES) unit_t;
#define ITEM_UNITS (input_BYTES / UNIT_BYTES)

/* Where items go. */
typedef struct {
    global uchar *start;
    ulong step;
} sink_t;

INLINE sink_t picked_sink(const call_t *c, ulong before)
{
    sink_t sink = {output_address(c, before), output_step(c)};
    return sink;
}

/* `all` is how many items are picked in all. */
INLINE sink_t rejected_sink(const call_t *c, ulong before, ulong all)
{
#ifdef output_rejected_TYPE
    (void)all;
    sink_t sink = {output_rejected_address(c, before), output_rejected_step(c)};
    return sink;
#else
    return picked_sink(c, all + before);
#endif
}

#endif

#if CPU_ENGINE
#include "algorithms/select/cpu.cl"
#else
#include "algorithms/select/tile.cl"
#endif
#if !EMITS || NEEDS_TOTAL
#include "engine/reduce.cl"
#endif
