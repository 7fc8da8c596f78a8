/* Each core deals its share of the input out to the buckets, in one reading. A bucket's items wait
 * in the core's room until they fill a block, which goes to the next free place in the share's part
 * of the scratch. The items left over follow the last block, bucket by bucket. */

typedef struct {
    /* The share's items, and its blocks, in all the buckets before each. */
    uint items_before[SORT_MOST_BUCKETS + 1], blocks_before[SORT_MOST_BUCKETS + 1];
    uint descents;
} share_t;

STATIC_ASSERT(the_host_knows_a_share, sizeof(share_t) <= SORT_SHARE_BYTES);

INLINE global share_t *share_of(const call_t *c, uint share)
{
    return (global share_t *)(WORK(c, counts) + share * SORT_SHARE_BYTES);
}

INLINE ulong share_first(const call_t *c, uint share)
{
    return MIN_OF(ROUND_UP(c->count * share / c->arg.groups, BLOCK_ITEMS), c->count);
}

INLINE uint descents_of_all(const call_t *c)
{
    uint descents = 0;
#pragma clang loop vectorize(disable) unroll(disable)
    for (uint share = 0; share < c->arg.groups; share++)
        descents += share_of(c, share)->descents;
    return descents;
}

/* The share's blocks, bucket by bucket. */
#define BLOCK_LIST(c, first) ((global uint *)WORK(c, block_list) + (first) / BLOCK_ITEMS)

/* The side whose item `to` is this one's item `from`. */
INLINE side_t side_moved(side_t side, ulong from, ulong to)
{
    side.keys += (long)(from - to) * (long)side.key_step;
    side.payloads += (long)(from - to) * (long)side.payload_step;
    return side;
}

/* Scratch for arg.room_items, which this core reuses, and so keeps in its cache. */
INLINE side_t room_of(const call_t *c)
{
    global uchar *room =
        WORK(c, rooms) + GROUP_ID * c->arg.room_items * (input_BYTES + PAYLOAD_BYTES);
    side_t side = {room, room + c->arg.room_items * input_BYTES, input_BYTES, PAYLOAD_BYTES,
                   SIDE_SCRATCH};
    return side;
}

INLINE void block_stream(global uchar *to, const global uchar *from, uint item_bytes)
{
#pragma unroll 4
    for (uint k = 0; k < BLOCK_ITEMS * item_bytes / sizeof(uint8); k++)
        STREAM((global uint8 *)to + k, ((const global uint8 *)from)[k]);
}

INLINE void share_split(const call_t *c)
{
    enum { BATCH = FOUND_AT_ONCE * LANES, AHEAD = 512 };
    ulong first = share_first(c, GROUP_ID), end = share_first(c, GROUP_ID + 1);
    side_t input = side_of(c, SIDE_INPUT), room = room_of(c);
    side_t scratch = side_moved(side_of(c, SIDE_SCRATCH), first, 0);
    global ushort *owners = (global ushort *)WORK(c, block_owners) + first / BLOCK_ITEMS;
    uint buckets = BUCKET_MAP(c)->buckets, blocks = 0;
    uint cursors[SORT_MOST_BUCKETS], filled[SORT_MOST_BUCKETS];
#pragma clang loop vectorize(disable) unroll(disable)
    for (uint bucket = 0; bucket < buckets; bucket++) {
        cursors[bucket] = bucket * BLOCK_ITEMS;
        filled[bucket] = 0;
    }
    finder_t finder;
    finder_init(c, &finder);

    words_t found[FOUND_AT_ONCE] = {0};
  private
    order_t *each = (private order_t *)found;
    for (ulong i = first; i < end; i += BATCH) {
        ulong items = MIN_OF(end - i, BATCH);
        side_fetch(&input, i + AHEAD, BATCH);
        if (HAS_WORD_KEYS && items == BATCH) {
            FOR_FOUND (k)
                found[k] = orders_of_keys(
                    c, lanes_load((const global word_t *)input.keys + i + k * LANES, LANES, 0));
        } else {
#pragma clang loop interleave(disable) unroll(disable)
            for (ulong k = 0; k < items; k++)
                each[k] = order_at(c, &input, i + k);
        }
        buckets_find(&finder, found);
#pragma unroll 4
        for (ulong k = 0; k < items; k++) {
            ulong bucket = each[k], slot = cursors[bucket]++;
            /* Writes wait for their lines one after another, but fetches overlap. */
            side_fetch(&room, slot, 1);
            key_put(&room, slot, key_get(&input, i + k));
            payload_put(&room, slot, payload_get(&input, i + k));
            if (__builtin_expect((uint)(slot + 1) % BLOCK_ITEMS != 0, 1))
                continue;
            side_t from = side_moved(room, bucket * BLOCK_ITEMS, 0);
            side_t to = side_moved(scratch, (ulong)blocks * BLOCK_ITEMS, 0);
            block_stream(to.keys, from.keys, input_BYTES);
            block_stream(to.payloads, from.payloads, PAYLOAD_BYTES);
            cursors[bucket] = (uint)bucket * BLOCK_ITEMS;
            filled[bucket]++;
            owners[blocks++] = (ushort)bucket;
        }
    }
    stream_fence();

    global share_t *share = share_of(c, GROUP_ID);
    share->items_before[0] = share->blocks_before[0] = 0;
    for (uint bucket = 0, listed = 0, left = 0; bucket < buckets; bucket++) {
        side_t to = side_moved(scratch, blocks * BLOCK_ITEMS + left, bucket * BLOCK_ITEMS);
        items_copy(&to, &room, bucket * BLOCK_ITEMS, cursors[bucket], 1);
        left += cursors[bucket] % BLOCK_ITEMS;
        cursors[bucket] = listed;
        listed += filled[bucket];
        share->blocks_before[bucket + 1] = listed;
        share->items_before[bucket + 1] = listed * BLOCK_ITEMS + left;
    }
#pragma nounroll
    for (uint block = 0; block < blocks; block++)
        BLOCK_LIST(c, first)[cursors[owners[block]]++] = block;
}

/* What one share has of a bucket: blocks, and then the items left over. */
typedef struct {
    side_t scratch;
    const global uint *blocks;
    uint block_count, left_over, items_left, next, fetched;
} pieces_t;

INLINE pieces_t pieces_of(const call_t *c, uint number, uint bucket)
{
    const global share_t *share = share_of(c, number);
    ulong first = share_first(c, number);
    uint begin = share->blocks_before[bucket], before = share->items_before[bucket];
    pieces_t pieces = {
        .scratch = side_moved(side_of(c, SIDE_SCRATCH), first, 0),
        .blocks = BLOCK_LIST(c, first) + begin,
        .block_count = share->blocks_before[bucket + 1] - begin,
        .left_over = (share->blocks_before[BUCKET_MAP(c)->buckets] - begin) * BLOCK_ITEMS + before,
        .items_left = share->items_before[bucket + 1] - before};
    return pieces;
}

/* Points `piece` at the next one, and gives its length. */
INLINE uint pieces_take(pieces_t *pieces, side_t *piece)
{
    enum { AHEAD = 4, PAGES = 16 };
#define PIECE_FIRST(n)                                                                             \
    ((n) < pieces->block_count ? pieces->blocks[n] * BLOCK_ITEMS : pieces->left_over)
    /* Each block is on another page. A core waits while it looks one up, but can look up several.
     */
    if (pieces->next % PAGES == 0) {
#pragma nounroll
        for (uint n = pieces->next; n < MIN_OF(pieces->next + PAGES + AHEAD, pieces->block_count);
             n++)
            side_fetch(&pieces->scratch, pieces->blocks[n] * BLOCK_ITEMS, 1);
    }
#pragma nounroll
    for (; pieces->fetched <= MIN_OF(pieces->next + AHEAD, pieces->block_count); pieces->fetched++)
        side_fetch(&pieces->scratch, PIECE_FIRST(pieces->fetched), BLOCK_ITEMS);
    *piece = side_moved(pieces->scratch, PIECE_FIRST(pieces->next), 0);
    uint items = MIN_OF(pieces->items_left, BLOCK_ITEMS);
    pieces->items_left -= items;
    pieces->next++;
    return items;
}
