/* One core sorts words. It parts them around pivots a vector at a time, or by a counting pass, and
 * finishes each short part in its registers. Equal words may change places.
 *
 *   SHORT_NETWORKS         Short inputs are common enough to compile networks of their own.
 *   words_finish(flip, v)  What is written for a vector of sorted words. */
#include "algorithms/sort/cpu/cells.cl"
#include "algorithms/sort/cpu/network.cl"

#define WORD_ONES ((word_t)-1)

/* Runs the statement for each whole vector of `count` words, and then for the rest. */
#define FOR_VECTORS(i, lanes, count, ...)                                                          \
    {                                                                                              \
        ulong i = 0;                                                                               \
        _Pragma("nounroll") for (const int lanes = LANES; i + LANES <= (count); i += LANES)        \
        {                                                                                          \
            __VA_ARGS__;                                                                           \
        }                                                                                          \
        const int lanes = (int)((count) % LANES);                                                  \
        __VA_ARGS__;                                                                               \
    }

/* Words that belong at `home`. They lie there or at `spare`, which has as much room. */
typedef struct {
    global word_t *home, *spare;
    /* No word lies beyond these. */
    word_t least, greatest;
    uint count;
    bool is_home;
    /* The bounds are a poor guide to a pivot. */
    bool is_uneven;
    /* A sample has just been a poor one, so the next pivot must come from the bounds. */
    bool shuns_samples;
} part_t;

#define PART_WORDS(part) ((part)->is_home ? (part)->home : (part)->spare)

/* Sorts at most `vectors` vectors of words, and finishes them. */
#define DEFINE_FINISH(vectors)                                                                     \
    OUT_OF_LINE void finish_##vectors(word_t flip, global word_t *to, const global word_t *from,   \
                                      uint count)                                                  \
    {                                                                                              \
        words_t staged[vectors], v[NETWORK_VECTORS];                                               \
        FOR_LOADS (uint k = 0; k < (vectors); k++)                                                 \
            staged[k] = lanes_load(from + k * LANES, (int)(count - k * LANES), WORD_ONES);         \
        FOR_UNROLLED (uint k = 0; k < (vectors); k++)                                              \
            v[k] = staged[k] ^ LANE_BIAS;                                                          \
        network_sort(v, vectors);                                                                  \
        FOR_UNROLLED (uint k = 0; k < (vectors); k++)                                              \
            staged[k] = v[k] ^ LANE_BIAS;                                                          \
        FOR_STORES (uint k = 0; k < (vectors); k++)                                                \
            lanes_store(to + k * LANES, (int)(count - k * LANES), words_finish(flip, staged[k]));  \
    }

DEFINE_FINISH(16)
#if SHORT_NETWORKS
DEFINE_FINISH(8)
DEFINE_FINISH(4)
DEFINE_FINISH(1)
#endif

INLINE void few_words_sort(word_t flip, global word_t *to, const global word_t *from, uint count)
{
#if SHORT_NETWORKS
    if (count <= LANES)
        finish_1(flip, to, from, count);
    else if (count <= 4 * LANES)
        finish_4(flip, to, from, count);
    else if (count <= 8 * LANES)
        finish_8(flip, to, from, count);
    else
#endif
        finish_16(flip, to, from, count);
}

INLINE void part_measure(part_t *part)
{
    const global word_t *words = PART_WORDS(part);
    words_t least = lanes_load(words + part->count - LANES, LANES, 0), greatest = least;
#pragma unroll 2
    for (ulong i = 0; i + LANES < part->count; i += LANES) {
        words_t some = lanes_load(words + i, LANES, 0);
        least = lanes_min(least, some);
        greatest = lanes_max(greatest, some);
    }
    part->least = lanes_least(least);
    part->greatest = ~lanes_least(~greatest);
}

/* Evenly spaced words of the part, sorted. */
INLINE words_t part_sample(const part_t *part)
{
    words_t sample;
    FOR_UNROLLED (uint lane = 0; lane < LANES; lane++)
        sample[lane] = PART_WORDS(part)[part->count / LANES * lane + lane];
    sample ^= LANE_BIAS;
    network_sort(&sample, 1);
    return sample ^ LANE_BIAS;
}

/* If the words are spread evenly, this pivot leads to parts that nearly fill the network. */
INLINE word_t pivot_by_bounds(const part_t *part)
{
    enum { AIM = NETWORK_WORDS * 29 / 32 };
    uint lower = (part->count + AIM) / (2 * AIM) * AIM;
    return part->least +
           (word_t)((float)(part->greatest - part->least) * ((float)lower / (float)part->count));
}

/* Leaves the words below the pivot in `part`, finishes those equal to it, and gives the others. */
INLINE part_t part_split(word_t flip, part_t *part, word_t pivot)
{
    const global word_t *from = PART_WORDS(part);
    global word_t *lower = part->home, *upper = part->spare;
    uint count = part->count;
    if (part->least < part->greatest) {
        FOR_VECTORS(i, lanes, count, {
            words_t words = lanes_load(from + i, lanes, 0);
            lower += lanes_keep(lower, lanes, words < pivot, words);
            upper += lanes_keep(upper, lanes, words > pivot, words);
        })
    }
    uint below = (uint)(lower - part->home), above = (uint)(upper - part->spare);
    uint equal = count - below - above;
    if (equal)
        FOR_VECTORS(i, lanes, equal, lanes_store(lower + i, lanes, words_finish(flip, pivot)))

    /* A sample follows bounds that have done badly, and stays while it finds repeated words. If it
     * does badly too the bounds return, and as they narrow no input makes the work quadratic. */
    uint most = count - count / 4;
#define IS_UNEVEN(some) (part->is_uneven ? (some) <= most && equal > 1 : (some) > most)
#define SHUNS_SAMPLES(some) (part->is_uneven && (some) > most)
    part_t rest = {lower + equal, part->spare, pivot + 1,        part->greatest,
                   above,         false,       IS_UNEVEN(above), SHUNS_SAMPLES(above)};
    *part = (part_t){part->home, upper, part->least,      pivot - 1,
                     below,      true,  IS_UNEVEN(below), SHUNS_SAMPLES(below)};
    return rest;
}

/* Pivots are quick where the processor can pack the chosen lanes together. Cells then pay only for
 * a long part that fits the cache, and with 16 lanes never. */
#define USES_CELLS (!KEEPS_LANES_AT_ONCE || LANES < 16)
#define SUITS_CELLS(count)                                                                         \
    (KEEPS_LANES_AT_ONCE ? (count) >= 32 * NETWORK_WORDS && (count) <= 1024 * NETWORK_WORDS        \
                         : (count) >= 2 * NETWORK_WORDS)

/* A part that has been spread over cells, of which those from `next` on are yet to be sorted. */
typedef struct {
    part_t whole;
    uint count, next, taken_words;
} cells_t;

INLINE cells_t part_spread(const part_t *part, uint *ends)
{
    grid_t grid = grid_over(part->least, part->greatest, part->count / (NETWORK_WORDS / 4));
    cells_t cells = {*part, grid.count, 0, 0};
    cells.whole.is_home = !part->is_home;
    cells_fill(grid, ends, PART_WORDS(&cells.whole), PART_WORDS(part), part->count);
    return cells;
}

/* The next cell, or as many as fit the network. */
INLINE part_t cells_take(cells_t *cells, const uint *ends)
{
    uint begin = cells->taken_words;
    cells->next++;
    while (cells->next < cells->count && ends[cells->next] - begin <= NETWORK_WORDS)
        cells->next++;
    cells->taken_words = MIN_OF(MAX_OF(ends[cells->next - 1], begin), cells->whole.count);
    part_t part = cells->whole;
    part.home += begin;
    part.spare += begin;
    part.count = cells->taken_words - begin;
    part.is_uneven = true;
    return part;
}

/* Sorts the words at `spare` into `home`. */
OUT_OF_LINE void words_sort(word_t flip, global word_t *home, global word_t *spare, uint count)
{
    part_t part = {home, spare, 0, WORD_ONES, count, false, false, false};
    if (count > NETWORK_WORDS)
        part_measure(&part);
    /* At most two thirds of a part go on while the rest waits. */
    part_t waiting[56];
    uint depth = 0, depth_of_cells = 0, ends[USES_CELLS ? MOST_CELLS : 1];
    cells_t cells = {part, 0, 0, 0};
    for (;;) {
        while (part.count > NETWORK_WORDS) {
            bool spreads = USES_CELLS && !part.shuns_samples && cells.next == cells.count &&
                           SUITS_CELLS(part.count);
            if (part.is_uneven)
                part_measure(&part);
            word_t pivot = pivot_by_bounds(&part);
            if (part.is_uneven || spreads) {
                words_t sample = part_sample(&part);
                /* Common words, and clumps such as floats of both signs form, would fill only a few
                 * cells. Pivots soon part them. */
                words_t steps = lanes_pick(sample, ~sample, LANE_PLUS, 1) - sample;
                if (spreads && !part.is_uneven &&
                    lanes_least(steps) > (part.greatest - part.least) / (16 * LANES * LANES)) {
                    cells = part_spread(&part, ends);
                    depth_of_cells = depth;
                    part.count = 0;
                    break;
                }
                part.is_uneven = true;
                pivot = sample[LANES / 2];
            }
            part_t upper = part_split(flip, &part, pivot);
            bool lower_waits = part.count / 2 > upper.count;
            waiting[depth++] = lower_waits ? part : upper;
            part = lower_waits ? upper : part;
        }
        if (part.count)
            few_words_sort(flip, part.home, PART_WORDS(&part), part.count);
        if (depth == depth_of_cells && cells.next < cells.count)
            part = cells_take(&cells, ends);
        else if (depth)
            part = waiting[--depth];
        else
            return;
    }
}
