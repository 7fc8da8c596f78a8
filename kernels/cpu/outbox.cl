/* Where a tile's items wait until their place in the output is known. They leave in whole cache
 * lines while the next tile's come in, so that reading and writing overlap. */

#define LINE_ITEMS (LINE_BYTES / UNIT_BYTES)

typedef uint16 line_t;
typedef line_t loose_line __attribute__((aligned(1)));

typedef struct {
    global unit_t *trays[2];
    /* One tray is being filled. */
    uint filling;
    /* The other's items from `sent` up to `posted` have yet to go to `to`. */
    uint sent, posted;
    global unit_t *to;
} outbox_t;

/* The trays lie in the work buffer. Some drivers run kernels on the stack of the calling thread,
 * which may be small. */
INLINE void outbox_init(const call_t *c, outbox_t *box, uint number)
{
    ulong first = 2 * (GROUP_ID * (1 + PARTITIONS) + number);
    box->trays[0] = (global unit_t *)(c->work + first * c->word.tray_bytes);
    box->trays[1] = (global unit_t *)(c->work + (first + 1) * c->word.tray_bytes);
    box->filling = box->sent = box->posted = 0;
}

INLINE global unit_t *outbox_tray(outbox_t *box)
{
    return box->trays[box->filling];
}

/* Adds the picked ones of up to 64 items at `to`, and gives where they end. */
INLINE global unit_t *tray_add(global unit_t *to, const global unit_t *from, ulong picks,
                               bool whole)
{
#if IS_COMPRESSIBLE(input)
    if (whole && compress_pays(picks, UNIT_BYTES)) {
        WORD_COMPRESS(to, from, picks)
        return to + pick_count(picks);
    }
#endif
    (void)whole;
    FOR_BITS (j, picks)
        *to++ = from[j];
    return to;
}

/* Sends the whole lines among the first `limit` posted items. */
INLINE void outbox_send_lines(const call_t *c, outbox_t *box, uint limit)
{
    const global unit_t *tray = box->trays[box->filling ^ 1];
    global unit_t *to = box->to;
    size_t sent = box->sent;
    if (c->word.streaming && (size_t)to % UNIT_BYTES == 0) {
        for (; sent + LINE_ITEMS <= limit; sent += LINE_ITEMS) {
            line_t line = *(const global loose_line *)(tray + sent);
            STREAM((global line_t *)(to + sent), line);
        }
    } else {
        for (; sent + LINE_ITEMS <= limit; sent += LINE_ITEMS)
            *(global loose_line *)(to + sent) = *(const global loose_line *)(tray + sent);
    }
    box->sent = (uint)sent;
}

INLINE void outbox_send_items(outbox_t *box, uint limit)
{
#pragma clang loop vectorize(disable) unroll(disable)
    for (uint k = box->sent; k < limit; k++)
        box->to[k] = box->trays[box->filling ^ 1][k];
    box->sent = limit;
}

/* Keeps pace with a tile of which `done` items have been read. */
INLINE void outbox_keep_pace(const call_t *c, outbox_t *box, uint done)
{
    outbox_send_lines(c, box, (uint)((ulong)box->posted * done / TILE));
}

INLINE void outbox_empty(const call_t *c, outbox_t *box)
{
    outbox_send_lines(c, box, box->posted);
    outbox_send_items(box, box->posted);
}

/* Addresses the first `count` of the items that were added, and takes the other tray. */
INLINE void outbox_post(const call_t *c, outbox_t *box, sink_t sink, uint count)
{
    outbox_empty(c, box);
    box->filling ^= 1;
    box->sent = 0;
    box->posted = count;
    box->to = (global unit_t *)sink.start;
    outbox_send_items(box, min(count, (uint)((0 - (size_t)box->to) % LINE_BYTES / UNIT_BYTES)));
}
