/* Where a tile's results wait until their place in the output is known. They leave in whole cache
 * lines while the next tile's come in, so that reading and writing overlap.
 *
 *   Arguments   the region write_buffers, and its part_bytes
 *   Build keys  WRITE_BUFFERS, how many a core has */

typedef uint16 line_t;
typedef line_t loose_line __attribute__((aligned(1)));

typedef struct {
    /* Its three parts: one is being filled, one waits for its address, and one is being sent. */
    global uchar *filling, *waiting, *sending;
    /* Of the last, `posted` bytes go from `from` to `to`. Whole lines begin at `head`, and have
     * left up to `sent`. */
    size_t head, sent, posted;
    global uchar *from, *to;
} write_buffer_t;

/* The parts lie in the work buffer. Some drivers run kernels on the stack of the calling thread,
 * which may be small. */
INLINE void write_buffer_init(const call_t *c, write_buffer_t *buffer, uint number)
{
    ulong first = 3 * (GROUP_ID * WRITE_BUFFERS + number);
    buffer->filling = WORK(c, write_buffers) + first * c->arg.part_bytes;
    buffer->waiting = buffer->filling + c->arg.part_bytes;
    buffer->sending = buffer->waiting + c->arg.part_bytes;
    buffer->head = buffer->sent = buffer->posted = 0;
    buffer->from = buffer->to = 0;
}

/* A tile that fills write buffers is read only once, and so can fetch from further off. */
#define ONCE_AHEAD(bytes) MIN_OF(TILE / 2, 2 * ITEMS_AHEAD(bytes))

INLINE void word_fetch_once(const call_t *c, ulong i)
{
    if (c->arg.streaming)
        items_request(c, i, 64, true);
    else
        items_fetch(c, i, 64);
}

/* The items to read between calls of the next function. Short bursts are best. */
#define PACE_ITEMS 128

/* Keeps pace with a tile of which `done` items have been read. */
INLINE void write_buffer_keep_pace(const call_t *c, write_buffer_t *buffer, ulong done)
{
    size_t sent = buffer->sent, limit = (size_t)(buffer->posted * done / TILE);
    if (c->arg.streaming) {
#pragma clang loop unroll(disable)
        for (; sent + LINE_BYTES <= limit; sent += LINE_BYTES) {
            line_t line = *(const global loose_line *)(buffer->from + sent);
            STREAM((global line_t *)(buffer->to + sent), line);
        }
    } else {
#pragma clang loop unroll(disable)
        for (; sent + LINE_BYTES <= limit; sent += LINE_BYTES)
            *(global line_t *)(buffer->to + sent) =
                *(const global loose_line *)(buffer->from + sent);
    }
    buffer->sent = sent;
}

INLINE void write_buffer_send_bytes(const write_buffer_t *buffer, size_t begin, size_t end)
{
#pragma clang loop vectorize(disable) unroll(disable)
    for (size_t k = begin; k < end; k++)
        buffer->to[k] = buffer->from[k];
}

INLINE void write_buffer_empty(const call_t *c, write_buffer_t *buffer)
{
    write_buffer_keep_pace(c, buffer, TILE);
    write_buffer_send_bytes(buffer, 0, buffer->head);
    write_buffer_send_bytes(buffer, buffer->sent, buffer->posted);
}

/* Ends a tile's reading. Each part moves on, and the one that was sent is filled next. */
INLINE void write_buffer_turn(const call_t *c, write_buffer_t *buffer)
{
    write_buffer_empty(c, buffer);
    global uchar *sent = buffer->sending;
    buffer->sending = buffer->waiting;
    buffer->waiting = buffer->filling;
    buffer->filling = sent;
    buffer->head = buffer->sent = buffer->posted = 0;
}

/* Says that `bytes` of the part to be sent, from `skipped` on, belong at `to`. */
INLINE void write_buffer_post(write_buffer_t *buffer, global uchar *to, size_t skipped, ulong bytes)
{
    buffer->from = buffer->sending + skipped;
    buffer->to = to;
    buffer->posted = (size_t)bytes;
    buffer->head = buffer->sent = min(buffer->posted, (0 - (size_t)to) % LINE_BYTES);
}
