/* Where rows begin in a core's tile, as engine/cpu/picks.cl would say it. */

typedef struct {
    /* Only whether it is zero matters. */
    ulong count;
    ulong words[TILE / 64];
} picks_t;

INLINE void tile_pick(const call_t *c, picks_t *picks, ulong begin, ulong end)
{
    uint words = (uint)DIVIDE_UP(end - begin, 64);
    picks->count = 0;
#if ROWS_BY_OFFSETS
    for (uint w = 0; w < words; w++)
        picks->words[w] = 0;
    ulong row = 0, rows = row_count(c);
    for (ulong high = rows; row < high;) {
        ulong middle = (row + high) / 2;
        if (row_head(c, middle) < begin)
            row = middle + 1;
        else
            high = middle;
    }
    for (ulong k; row < rows && (k = row_head(c, row) - begin) < end - begin; row++) {
        picks->words[k / 64] |= 1UL << k % 64;
        picks->count = 1;
    }
#else
    for (uint w = 0; w < words; w++) {
        ulong i = begin + 64 * w;
        picks->words[w] = heads_from(c, i) & ULONG_MAX >> (64 - min(end - i, 64UL));
        picks->count |= picks->words[w] != 0;
    }
#endif
}
