/* Rows of bare keys are sorted whole, however long they are. */
#include "algorithms/sort/cpu/words.cl"

#define SHORT_NETWORKS 1
#include "algorithms/sort/cpu/bare.cl"

/* `from` may be `home`. */
INLINE void row_sort(const call_t *c, global word_t *home, global word_t *spare,
                     const global word_t *from, uint items, bool may_overshoot)
{
    uint aside = keys_prepare(c, from, home, spare, items, may_overshoot);
    words_sort((word_t)c->arg.flip, home + aside, spare, items - aside);
    if (aside)
        floats_return(c, home, spare, items, aside);
}

#define KEYS_AT(side) ((global word_t *)keys_of(c, side).start + first)

#if ROWS_CONSECUTIVE

/* The row is sorted where it belongs. */
INLINE void stretch_sort(const call_t *c, const stretch_t *stretch)
{
    ulong first = target_place(c, stretch, 0);
    global word_t *home = KEYS_AT(TO_SIDE(stretch)), *spare = KEYS_AT(TO_SIDE(stretch) ^ 1);
    /* A short row's spare room is the core's own memory, which stays in its cache. */
    bool is_short = stretch->items <= c->arg.core_items;
    if (is_short)
        spare = (global word_t *)CORE_MEMORY(c);
    /* A core does not fetch ahead by itself for the partial vectors of short rows. */
    enum { AHEAD = 1024 };
#pragma nounroll
    for (uint i = 0; i < MIN_OF(stretch->items, AHEAD); i += LINE_BYTES / WORD_BYTES) {
        lines_fetch((global uchar *)(KEYS_AT(SIDE_INPUT) + AHEAD + i), WORD_BYTES, 1);
        lines_fetch((global uchar *)(home + AHEAD + i), WORD_BYTES, 1);
    }
    row_sort(c, home, spare, KEYS_AT(SIDE_INPUT), stretch->items, is_short);
}

#else

/* Copies the stretch's rows between an array and the core's own memory, where each lies together.
 * It goes a few items of each row at a time, so that the array's cache lines are used up at once.
 * `gathers` is meant to be a constant. */
INLINE void rows_copy(const call_t *c, const stretch_t *stretch, global word_t *keys, bool gathers)
{
    enum { AT_ONCE = 8, LEAST_AHEAD = 4 * AT_ONCE, AHEAD_BYTES = 8192 };
    ulong step = ROW_ITEM_STEP(c), slots = CORE_SLOTS(c);
    ulong rows = stretch->rows, items = stretch->items;
    ulong ahead = MAX_OF(LEAST_AHEAD, AHEAD_BYTES / WORD_BYTES / step);
    for (ulong first = 0; first < items; first += AT_ONCE) {
        ulong count = MIN_OF(items - first, AT_ONCE);
        global word_t *own = (global word_t *)CORE_MEMORY(c) + first, *key = keys + first * step;
        FOR_UNROLLED (ulong k = 0; k < AT_ONCE; k++)
            lines_fetch((global uchar *)(key + (ahead + k) * step), WORD_BYTES, 1);
#pragma clang loop vectorize(disable) unroll(disable)
        for (ulong row = 0; row < rows; row++, own += slots, key++) {
            FOR_UNROLLED (ulong k = 0; k < AT_ONCE; k++) {
                if (k == count)
                    break;
                *(gathers ? own + k : key + k * step) = gathers ? key[k * step] : own[k];
            }
        }
    }
}

INLINE void stretch_sort(const call_t *c, const stretch_t *stretch)
{
    ulong first = stretch->first;
    global word_t *home = (global word_t *)CORE_MEMORY(c);
    global word_t *spare = home + c->arg.abreast * CORE_SLOTS(c);
    rows_copy(c, stretch, KEYS_AT(SIDE_INPUT), true);
    for (uint row = 0; row < stretch->rows; row++, home += CORE_SLOTS(c))
        row_sort(c, home, spare, home, stretch->items, true);
    rows_copy(c, stretch, KEYS_AT(SIDE_OUTPUT), false);
}

#endif
