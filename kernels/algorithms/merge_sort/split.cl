/* Before a merge pass: what each chunk of its result takes from each run. */

/* How many items a search loads from each run at once. */
#define LOOKS (CPU_ENGINE ? 1 : 2)
#define FOR_LOOKS(n) FOR_UNROLLED (uint n = 0; n < LOOKS; n++)

/* A place in each of the runs that are merged. */
typedef struct {
    uint at[WAYS];
} places_t;

/* Where a group's chunks begin, and the one behind them. */
typedef struct {
    places_t begins[SPLITS + 1];
} splits_t;

/* Moves `next` on by the first `missing` items of the merged runs. Take each run's next `step`
 * items: while more than WAYS * (step - 1) are missing, the run whose step ends with the least key
 * must give all of it. Steps are powers of two, so all chunks look at the same few places until the
 * steps are short, and those stay in the cache. Whatever the comparator says, this ends, within
 * the runs. */
INLINE void runs_advance(const call_t *c, column_t keys, places_t *next, const places_t *ends,
                         uint missing)
{
    while (missing) {
        uint bits = 31 - clz((missing - 1) / WAYS + 1), step = 1u << bits;
        uint steps[WAYS], given[WAYS];
        stored_t seen[WAYS][LOOKS];
        FOR_WAYS (w) {
            steps[w] = (ends->at[w] - next->at[w]) >> bits;
            given[w] = 0;
            FOR_LOOKS (n) {
                uint place = n < steps[w] ? next->at[w] + (n + 1) * step - 1 : 0;
                seen[w][n] = stored_load(COLUMN_AT(keys, place * ROW_ITEM_STEP(c)));
            }
        }
        bool sees_all = true;
        FOR_UNROLLED (uint turn = 0; turn < (LOOKS > 1 ? WAYS : 1); turn++) {
            uint giver = 0;
            held_t least = stored_to_held(c, seen[0][0]);
            FOR_WAYS (w) {
                held_t key = stored_to_held(c, seen[w][0]);
                FOR_LOOKS (n)
                    key = n && given[w] == n ? stored_to_held(c, seen[w][n]) : key;
                bool leads = given[w] < steps[w] && (!giver || held_less(c, key, least));
                giver = leads ? 1u << w : giver;
                least = leads ? key : least;
            }
            giver = sees_all && missing > WAYS * (step - 1) ? giver : 0;
            missing -= giver ? step : 0;
            FOR_WAYS (w) {
                given[w] += giver >> w & 1;
                sees_all &= given[w] < LOOKS;
            }
        }
        FOR_WAYS (w)
            next->at[w] += given[w] << bits;
    }
}

/* Gives the chunk as the pass merges it, with no items if it does not, and its runs. */
INLINE stretch_t chunk_runs(const call_t *c, ulong n, uint pass, places_t *begins, places_t *ends)
{
    stretch_t stretch = chunk_stretch(c, n);
    stretch.items = stretch.passes_left > pass ? stretch.items : 0;
    stretch.from_side = (stretch.passes_left - pass) % 2;
    stretch.passes_left -= pass + 1;
    ulong length = sorted_extent(c, stretch.row).length, run = (ulong)TILE << WAY_BITS * pass;
    ulong first = (stretch.to / TILE >> WAY_BITS * pass) / WAYS * WAYS * run;
    FOR_WAYS (w) {
        begins->at[w] = (uint)min(first + w * run, length);
        ends->at[w] = (uint)min(first + (w + 1) * run, length);
    }
    return stretch;
}

INLINE void chunk_begin_find(const call_t *c, local places_t *found, ulong n, uint pass)
{
    places_t next, ends;
    stretch_t stretch = chunk_runs(c, n, pass, &next, &ends);
    column_t keys = keys_of(c, stretch.from_side);
    keys.start = COLUMN_AT(keys, stretch.first);
    runs_advance(c, keys, &next, &ends, stretch.items ? stretch.to - next.at[0] : 0);
    FOR_WAYS (w)
        found->at[w] = next.at[w];
}

/* `found` has the beginnings of this chunk and of the next. */
INLINE void chunk_describe(const call_t *c, local const places_t *found, ulong n, uint pass)
{
    places_t begins, ends;
    stretch_t stretch = chunk_runs(c, n, pass, &begins, &ends);
    bool is_last = stretch.to + stretch.items == ends.at[WAYS - 1], cross = false;
    uint cut = 0, cuts[WAYS];
    FOR_WAYS (w) {
        uint end = is_last || n + 1 == chunk_count(c) ? ends.at[w] : found[1].at[w];
        cross |= (end < found[0].at[w]) | (end > ends.at[w]);
        cut += end - found[0].at[w];
        cuts[w] = cut;
    }
    stretch.from[0] = found[0].at[0];
    AT_CUTS(w, {
        stretch.cuts[w] = cuts[w];
        stretch.from[w + 1] = found[0].at[w + 1];
    })
    /* Without a comparator, only offsets that decrease can cause this. */
    if (stretch.items && (cross || cut != stretch.items)) {
        stretch_make_whole(&stretch);
        atomic_or(&TALLY(c)->tangled_passes, 1u << pass);
    }
    STRETCHES_OF(c)[n] = stretch;
}

/* For the whole group, which splits up to `most` chunks from `first` on, at most SPLITS. */
INLINE void chunks_split(const call_t *c, local splits_t *splits, ulong first, uint most, uint pass)
{
    uint left = (uint)min(chunk_count(c) - first, (ulong)most + 1);
    for (uint n = (uint)LOCAL_ID; n < left; n += GROUP)
        chunk_begin_find(c, splits->begins + n, first + n, pass);
    group_barrier();
    for (uint n = (uint)LOCAL_ID; n < min(left, most); n += GROUP)
        chunk_describe(c, splits->begins + n, first + n, pass);
    group_barrier_global();
}

INLINE stretch_t merged_stretch(const call_t *c, ulong n, uint pass)
{
    stretch_t stretch = STRETCHES_OF(c)[n];
    stretch.rows = 1;
    /* Splits that cross each other would lose some items and repeat others. */
    if (HAS_LESS && TALLY(c)->tangled_passes >> pass & 1)
        stretch_make_whole(&stretch);
    return stretch;
}
