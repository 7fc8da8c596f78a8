/* Rows of bare keys that lie side by side are sorted where they belong, however long they are. */
#include "algorithms/sort/cpu/words.cl"

#define SHORT_NETWORKS 1
#include "algorithms/sort/cpu/bare.cl"

INLINE void stretch_sort(const call_t *c, const stretch_t *stretch)
{
    ulong first = target_place(c, stretch, 0);
#define KEYS_AT(side) ((global word_t *)keys_of(c, side).start + first)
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
    uint aside = keys_prepare(c, KEYS_AT(SIDE_INPUT), home, spare, stretch->items, is_short);
    words_sort((word_t)c->arg.flip, home + aside, spare, stretch->items - aside);
    if (aside)
        floats_return(c, home, spare, stretch->items, aside);
}
