/* Choosing the places that take a pass. The top ones alone split the input into pieces, whose keys
 * agree in them, and finish.cl can sort short pieces in local memory. The samples say how long they
 * would be. A wrong choice costs only time. */

#if SPLITS

/* Few matches may be chance, which should not rule a route out. */
INLINE float matches_beyond_chance(uint matches)
{
    return fmax((float)matches - 1.5f * native_sqrt((float)matches), 0.0f);
}

/* How many keys agree with the average key, if so many pairs of samples do. */
INLINE float piece_length(const call_t *c, float pairs)
{
    return pairs * (float)(uint)c->count / ((float)sample_count(c) * (SAMPLES * SAMPLES / 2.0f));
}

/* The same for the average pair, which is more if some pieces are much longer than others. */
INLINE float long_piece_length(const call_t *c, uint low_bits)
{
    float triples = matches_beyond_chance(digit_histogram(c)->triples[low_bits]);
    float pairs = (float)max(digit_histogram(c)->pairs[low_bits], 1u);
    return 3 * triples / pairs * ((float)(uint)c->count / SAMPLES);
}

/* Costs, in hundredths of a pass: of finishing, of each further key in a bucket, of a piece as long
 * as a batch, and of the sectors in which the runs of a whole digit meet. Long pieces add the last
 * for each place that is left, and for each batch by which they are too long. */
#define FINISH_COST 120
#define BUCKET_COST 15
#define PIECE_COST 20
#define RUNS_COST (SEAM_BYTES ? 5 : 12)
#define LEFTOVER_COST 30

/* The places that vary from `low_bits` up. */
INLINE uint places_from(route_t whole, uint low_bits)
{
    return whole.places & ~0u << (low_bits + whole.slack) / 8;
}

/* For a group: how much fuller the fullest top digit is than the average key's. The longest pieces
 * are taken to stand out as much, which a sample is too small to show. The two `words` are zero. */
INLINE float top_digit_peak(const call_t *c, route_t whole, local uint *words)
{
    FOR_MY_DIGITS (d) {
        uint count = digit_histogram(c)->totals[31 - clz(whole.places | 1)][d];
        atomic_max(words, count);
        atomic_add(words + 1,
                   (uint)((float)count * ((float)count / (float)max((uint)c->count, 1u))));
    }
    group_barrier();
    return (float)words[0] / (float)max(words[1], 1u);
}

/* Of leaving so many bits to the pieces; UINT_MAX if that cannot be done. */
INLINE uint split_cost(const call_t *c, route_t whole, float peak, uint low_bits)
{
    uint places = places_from(whole, low_bits), turned = low_bits + whole.slack;
    const global uint *pairs = digit_histogram(c)->pairs;
    float piece = piece_length(c, (float)pairs[low_bits]);
    if (!(places >> turned / 8 & 1) || pairs[low_bits] >= HAS_LONG_PIECE ||
        piece > 0.92f * BATCH / peak)
        return UINT_MAX;
    uint below_buckets = low_bits - min(32 - clz((uint)piece / 2), low_bits);
    float bucket = piece_length(c, matches_beyond_chance(pairs[below_buckets]));
    float excess = clamp(long_piece_length(c, low_bits) / BATCH - 0.85f, 0.0f, 100.0f);
    return 100 * popcount(places) + (RUNS_COST >> turned % 8) + FINISH_COST +
           (uint)(BUCKET_COST * fmin(bucket, piece) + PIECE_COST * piece / BATCH +
                  LEFTOVER_COST * excess * (float)DIVIDE_UP(low_bits, 8));
}

#endif

/* For a group, once the first reading is over: gives the cheapest, and notes it for later launches.
 * It needs three `words`. */
INLINE route_t route_choose(const call_t *c, local uint *words)
{
    route_t route = {digit_histogram(c)->varying, 0, 0};
#if SPLITS
    route.places &= digit_histogram(c)->deciding;
    route.slack = digit_histogram(c)->slack;
    uint unsplit = 100 * popcount(route.places);
    local uint *cheapest = words + 2;
    if (LOCAL_ID == 0) {
        words[0] = words[1] = 0;
        *cheapest = unsplit * KEY_BITS;
    }
    group_barrier();
    float peak = top_digit_peak(c, route, words);
    uint most_bits = digit_histogram(c)->has_matches ? MOST_LOW_BITS : 0;
    for (uint bits = 8 + (uint)LOCAL_ID; bits <= most_bits; bits += GROUP)
        atomic_min(cheapest, min(split_cost(c, route, peak, bits), unsplit) * KEY_BITS + bits);
    group_barrier();
    route.low_bits = *cheapest % KEY_BITS;
    route.places = places_from(route, route.low_bits);
    if (get_global_id(0) == 0)
        digit_histogram(c)->route = route;
#else
    (void)words;
#endif
    return route;
}
