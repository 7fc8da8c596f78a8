/* A first look at the keys, which can spare a core some or all of the sort. */

typedef struct {
    ulong least, greatest;
    /* How many keys belong before the one in front of them. */
    ulong descents;
} extent_t;

#define EMPTY_EXTENT ((extent_t){KEY_ONES, 0, 0})
/* Starts with the widest range, and so only asks whether the keys are in order. */
#define WIDEST_EXTENT ((extent_t){0, KEY_ONES, 0})

/* Takes in the input's keys from `begin` up to `end`. It gives up once they are in no order and
 * their range is too wide to save anything. */
INLINE extent_t extent_extend(const call_t *c, extent_t extent, ulong begin, ulong end)
{
    enum { BLOCK = 512 };
    side_t input = side_of(c, SIDE_INPUT);
    order_t least = (order_t)extent.least, greatest = (order_t)extent.greatest;
    if (begin == 0 && end > 0) {
        least = min(least, order_at(c, &input, 0));
        greatest = max(greatest, order_at(c, &input, 0));
        begin = 1;
    }
    for (ulong first = begin; first < end; first += BLOCK) {
        ulong stop = min(first + BLOCK, end);
        order_t descents = 0;
#pragma clang loop interleave_count(2) unroll(disable)
        for (ulong i = first; i < stop; i++) {
            order_t order = order_at(c, &input, i);
            least = order < least ? order : least;
            greatest = order > greatest ? order : greatest;
            descents += order < order_at(c, &input, i - 1);
        }
        extent.descents += descents;
        if (greatest - least >= KEY_SIGN && extent.descents && extent.descents < stop - begin)
            return (extent_t){0, KEY_ONES, extent.descents};
    }
    return (extent_t){least, greatest, extent.descents};
}

/* No two keys are equal then, so turning them round is a stable sort. */
INLINE bool extent_finds_reversed(const call_t *c, extent_t extent)
{
    return extent.descents + 1 == c->count;
}

/* Brings the input home back to front. The share from `begin` up to `end` swaps half as many pairs.
 */
INLINE void items_reverse(const call_t *c, ulong begin, ulong end)
{
    side_t from = side_of(c, SIDE_INPUT), to = side_of(c, SIDE_HOME);
#pragma clang loop vectorize(disable) unroll(disable)
    for (ulong i = DIVIDE_UP(begin, 2); i < DIVIDE_UP(end, 2); i++) {
        ulong mirror = c->count - 1 - i;
        bits_t key = key_get(&from, i), mirror_key = key_get(&from, mirror);
        payload_t payload = payload_get(&from, i), mirror_payload = payload_get(&from, mirror);
        key_put(&to, i, mirror_key);
        payload_put(&to, i, mirror_payload);
        key_put(&to, mirror, key);
        payload_put(&to, mirror, payload);
    }
}
