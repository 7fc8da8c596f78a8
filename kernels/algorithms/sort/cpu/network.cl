/* Sorts up to NETWORK_VECTORS vectors of words in a core's registers, by Batcher's bitonic network.
 * Until the end, word i is in lane i / vectors of vector i % vectors, so that most steps compare
 * whole vectors and move no lanes. */

#define NETWORK_VECTORS 16
#define NETWORK_WORDS (NETWORK_VECTORS * LANES)

/* FOR_UNROLLED would unroll in part, before inlining has made the count known. */
#define FOR_KNOWN _Pragma("clang loop unroll(full)") for

#define LANE_BY_BIT(lane, bit) ((lane) & (bit) ? (lane) + LANES : (lane))
#define LANE_ZIPPED(lane, first) ((first) + (lane) / 2 + (lane) % 2 * LANES)

/* Lane l meets lane l ^ `bits` of `other`, and keeps the greater word if l has `bit`. */
#define LANES_MEET(own, other, bits, bit)                                                          \
    {                                                                                              \
        words_t met = lanes_swap(other, bits);                                                     \
        truths_t is_less = BIASED(own) < BIASED(met),                                              \
                 takes_greater = ((truths_t)(EACH_LANE(LANE_PLUS, 0)) & (bit)) != 0;               \
        own = LANE_BIAS != 0                                                                       \
                  ? (is_less ^ takes_greater ? own : met)                                          \
                  : lanes_pick(lanes_min(own, met), lanes_max(own, met), LANE_BY_BIT, bit);        \
    }

/* Orders each vector with the one whose number differs in `bits`. */
INLINE void vectors_step(words_t *v, uint vectors, uint bits)
{
    FOR_KNOWN (uint k = 0; k < vectors; k++)
        if (k < (k ^ bits) && bits < vectors)
            lanes_order(&v[k], &v[k ^ bits]);
}

/* Sorts each lane of each `run` vectors, if it rises and then falls or the other way round. */
INLINE void vectors_settle(words_t *v, uint vectors, uint run)
{
    FOR_UNROLLED (uint bit = NETWORK_VECTORS / 2; bit; bit /= 2)
        if (bit < run)
            vectors_step(v, vectors, bit);
}

/* Merges the sorted halves of each `run` lanes. */
INLINE void lanes_merge(words_t *v, uint vectors, uint run)
{
#define MIRROR_STEP(lanes)                                                                         \
    case lanes:                                                                                    \
        FOR_KNOWN (uint k = 0; k < ((lanes) <= LANES ? (vectors + 1) / 2 : 0); k++) {              \
            words_t front = v[k];                                                                  \
            if (vectors > 1)                                                                       \
                LANES_MEET(v[k], v[vectors - 1 - k], (lanes)-1, (lanes) / 2)                       \
            LANES_MEET(v[vectors - 1 - k], front, (lanes)-1, (lanes) / 2)                          \
        }                                                                                          \
        break;
#define HALVING_STEP(bit)                                                                          \
    if (4 * (bit) <= LANES && 4 * (bit) <= run) {                                                  \
        FOR_KNOWN (uint k = 0; k < vectors; k++)                                                   \
            LANES_MEET(v[k], v[k], bit, bit)                                                       \
    }
    switch (run) {
        MIRROR_STEP(2)
        MIRROR_STEP(4)
        MIRROR_STEP(8)
        MIRROR_STEP(16)
    }
    HALVING_STEP(4)
    HALVING_STEP(2)
    HALVING_STEP(1)
    vectors_settle(v, vectors, vectors);
}

/* Transposes each LANES vectors. For AVX2 this beats zipping, as only one step crosses the halves
 * of a register. */
INLINE void squares_transpose(words_t *v, uint vectors)
{
#define LANE_OF_LOW(lane, bit) ((lane) & (bit) ? (lane) - (bit) + LANES : (lane))
#define LANE_OF_HIGH(lane, bit) (LANE_OF_LOW(lane, bit) + (bit) % LANES)
#define TRANSPOSE_STEP(bit)                                                                        \
    FOR_KNOWN (uint k = 0; k < ((bit) < LANES ? vectors : 0); k++) {                               \
        words_t low = v[k & ~(bit)], high = v[k | (bit)];                                          \
        v[k & ~(bit)] = k & (bit) ? low : lanes_pick(low, high, LANE_OF_LOW, bit);                 \
        v[k | (bit)] = k & (bit) ? high : lanes_pick(low, high, LANE_OF_HIGH, bit);                \
    }
    TRANSPOSE_STEP(1)
    TRANSPOSE_STEP(2)
    TRANSPOSE_STEP(4)
    words_t squares[NETWORK_VECTORS];
    FOR_KNOWN (uint k = 0; k < vectors; k++)
        squares[k % LANES * (vectors / LANES) + k / LANES] = v[k];
    FOR_KNOWN (uint k = 0; k < vectors; k++)
        v[k] = squares[k];
}

/* The words are biased. `vectors` is a constant power of two. Loops stay rolled where that saves
 * much compiling. */
INLINE void network_sort(words_t *v, uint vectors)
{
    FOR_UNROLLED (uint run = 2; run <= NETWORK_VECTORS; run *= 2) {
        vectors_step(v, vectors, run - 1);
        vectors_settle(v, run <= vectors ? vectors : 0, run / 2);
    }
#pragma nounroll
    for (uint run = 2; run <= LANES; run *= 2)
        lanes_merge(v, vectors, run);
    if (VECTOR_BYTES == 32 && vectors >= LANES) {
        squares_transpose(v, vectors);
        return;
    }
#pragma nounroll
    for (uint run = 2; run <= vectors; run *= 2) {
        words_t zipped[NETWORK_VECTORS];
        FOR_KNOWN (uint k = 0; k < vectors / 2; k++) {
            zipped[2 * k] = lanes_pick(v[k], v[k + vectors / 2], LANE_ZIPPED, 0);
            zipped[2 * k + 1] = lanes_pick(v[k], v[k + vectors / 2], LANE_ZIPPED, LANES / 2);
        }
        FOR_KNOWN (uint k = 0; k < vectors; k++)
            v[k] = zipped[k];
    }
}
