/* Where a tile's items wait until their place in the output is known. They leave in whole cache
 * lines while the next tile's come in, so that reading and writing overlap. */

#define LINE_ITEMS (LINE_BYTES / UNIT_BYTES)

typedef uint16 line_t;
typedef line_t loose_line __attribute__((aligned(1)));

typedef struct {
    global unit_t *parts[2];
    /* One part is being filled. */
    uint filling;
    /* The other's items from `sent` up to `posted` have yet to go to `to`. */
    uint sent, posted;
    global unit_t *to;
} write_buffer_t;

/* The parts lie in the work buffer. Some drivers run kernels on the stack of the calling thread,
 * which may be small. */
INLINE void write_buffer_init(const call_t *c, write_buffer_t *buffer, uint number)
{
    ulong first = 2 * (GROUP_ID * (1 + PARTITIONS) + number);
    buffer->parts[0] = (global unit_t *)(WORK(c, write_buffers) + first * c->arg.part_bytes);
    buffer->parts[1] = (global unit_t *)(WORK(c, write_buffers) + (first + 1) * c->arg.part_bytes);
    buffer->filling = buffer->sent = buffer->posted = 0;
}

INLINE global unit_t *write_buffer_part(write_buffer_t *buffer)
{
    return buffer->parts[buffer->filling];
}

/* Adds the picked ones of up to 64 items at `to`, and gives where they end. */
INLINE global unit_t *part_add(global unit_t *to, const global unit_t *from, ulong picks,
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
INLINE void write_buffer_send_lines(const call_t *c, write_buffer_t *buffer, uint limit)
{
    const global unit_t *part = buffer->parts[buffer->filling ^ 1];
    global unit_t *to = buffer->to;
    size_t sent = buffer->sent;
    if (c->arg.streaming && (size_t)to % UNIT_BYTES == 0) {
        for (; sent + LINE_ITEMS <= limit; sent += LINE_ITEMS) {
            line_t line = *(const global loose_line *)(part + sent);
            STREAM((global line_t *)(to + sent), line);
        }
    } else {
        for (; sent + LINE_ITEMS <= limit; sent += LINE_ITEMS)
            *(global loose_line *)(to + sent) = *(const global loose_line *)(part + sent);
    }
    buffer->sent = (uint)sent;
}

INLINE void write_buffer_send_items(write_buffer_t *buffer, uint limit)
{
#pragma clang loop vectorize(disable) unroll(disable)
    for (uint k = buffer->sent; k < limit; k++)
        buffer->to[k] = buffer->parts[buffer->filling ^ 1][k];
    buffer->sent = limit;
}

/* Keeps pace with a tile of which `done` items have been read. */
INLINE void write_buffer_keep_pace(const call_t *c, write_buffer_t *buffer, uint done)
{
    write_buffer_send_lines(c, buffer, (uint)((ulong)buffer->posted * done / TILE));
}

INLINE void write_buffer_empty(const call_t *c, write_buffer_t *buffer)
{
    write_buffer_send_lines(c, buffer, buffer->posted);
    write_buffer_send_items(buffer, buffer->posted);
}

/* Addresses the first `count` of the items that were added, and takes the other part. */
INLINE void write_buffer_post(const call_t *c, write_buffer_t *buffer, sink_t sink, uint count)
{
    write_buffer_empty(c, buffer);
    buffer->filling ^= 1;
    buffer->sent = 0;
    buffer->posted = count;
    buffer->to = (global unit_t *)sink.start;
    write_buffer_send_items(buffer,
                            min(count, (uint)((0 - (size_t)buffer->to) % LINE_BYTES / UNIT_BYTES)));
}
