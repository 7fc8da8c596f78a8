/* Finding the pieces in a batch of keys that the passes have split. A piece's first item is its
 * head. */

#define HEAD_WORDS DIVIDE_UP(BATCH, 32)
#define SUMMARY_WORDS DIVIDE_UP(HEAD_WORDS, 32)

typedef struct {
    /* For each 32 places: a bit for each head, and the nearest heads outside, 16 bits each. */
    union {
        struct {
            uint heads, around;
        } part;
        uint2 both;
    } words[HEAD_WORDS];
    /* A bit for each of those that has a head. */
    uint summary[SUMMARY_WORDS];
} pieces_t;

STATIC_ASSERT(the_host_knows_the_pieces, sizeof(pieces_t) <= SORT_PIECES_BYTES(BATCH));

INLINE void pieces_clear(local pieces_t *pieces)
{
    for (uint w = (uint)LOCAL_ID; w < HEAD_WORDS; w += GROUP)
        pieces->words[w].part.heads = pieces->summary[w / 32] = 0;
}

/* For the whole group. Bit r of `rows` says that this work-item has a head in row r. Each lane
 * collects one row's votes, so that a subgroup writes them all at once. */
INLINE void heads_mark(local pieces_t *pieces, uint id, uint rows)
{
    enum { LANES = MIN_OF(SUBGROUP_SIZE, 32) };
    uint lane = id % LANES, heads = 0;
    FOR_HELD (uint r = 0; r < BATCH_ROWS; r++) {
        uint votes = (uint)(subgroup_ballot((rows & 1u << r) != 0) >> (SUBGROUP_LANE & 32));
        heads = lane == r % LANES ? votes : heads;
        if (((r + 1) % LANES == 0 || r + 1 == BATCH_ROWS) && heads) {
            uint place = (r - r % LANES + lane) * GROUP + id - lane;
            atomic_or(&pieces->words[place / 32].part.heads, heads << place % 32);
            atomic_or(pieces->summary + place / 1024, 1u << place / 32 % 32);
            heads = 0;
        }
    }
}

INLINE uint lowest_bit(uint bits)
{
    return 31 - clz(bits & -bits);
}

/* The first head from `place` on, or else BATCH. */
INLINE uint head_from(const local pieces_t *pieces, uint place)
{
    if (place >= BATCH)
        return BATCH;
    uint w = place / 32, heads = pieces->words[w].part.heads & ~0u << place % 32;
    uint wanted = ~1u << w % 32;
    for (uint s = w / 32; !heads && s < SUMMARY_WORDS; s++) {
        if (pieces->summary[s] & wanted) {
            w = 32 * s + lowest_bit(pieces->summary[s] & wanted);
            heads = pieces->words[w].part.heads;
        }
        wanted = ~0u;
    }
    return heads ? 32 * w + lowest_bit(heads) : BATCH;
}

/* The last head in the first `words` words, or else 0. */
INLINE uint head_within(const local pieces_t *pieces, uint words)
{
    uint wanted = ~0u >> -words % 32;
    for (uint s = DIVIDE_UP(words, 32); s-- > 0; wanted = ~0u) {
        if (pieces->summary[s] & wanted) {
            uint w = 32 * s + 31 - clz(pieces->summary[s] & wanted);
            return 32 * w + 31 - clz(pieces->words[w].part.heads);
        }
    }
    return 0;
}

/* Between the marking and piece_around, with a barrier on each side. */
INLINE void pieces_link(local pieces_t *pieces)
{
    for (uint w = (uint)LOCAL_ID; w < HEAD_WORDS; w += GROUP)
        pieces->words[w].part.around =
            head_from(pieces, 32 * w + 32) << 16 | head_within(pieces, w);
}

/* Where the piece that has this place begins, and above that where it ends, as far as the batch
 * goes. `word` is the place's. */
INLINE uint piece_around(uint2 word, uint place)
{
    if (!word.x)
        return word.y;
    uint later = word.x & ~1u << place % 32, earlier = word.x ^ later;
    uint begin = (place | 31) - clz(earlier), end = (place | 31) - clz(later & -later);
    return shorts_join(earlier ? begin : word.y & 0xffff, later ? end : word.y >> 16);
}

INLINE bool keys_share_piece(bits_t a, bits_t b, uint low_bits)
{
    return !((key_unflipped(a) ^ key_unflipped(b)) & KEY_ONES << low_bits);
}

/* Where the piece that has item `inside` ends. */
INLINE uint piece_end(const call_t *c, const side_t *side, uint inside, uint low_bits)
{
    bits_t key = key_get(side, inside);
    uint end = (uint)c->count;
    while (end - inside > 1) {
        uint middle = inside + (end - inside) / 2;
        if (keys_share_piece(key, key_get(side, middle), low_bits))
            inside = middle;
        else
            end = middle;
    }
    return end;
}
