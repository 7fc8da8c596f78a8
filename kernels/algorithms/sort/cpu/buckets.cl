/* The sort on cores. Together they split the items into buckets that fit a core's cache. Each
 * bucket is then one core's job. */
#include "algorithms/sort/cpu/sizes.h"
#include "collective/status.cl"

/* With HAS_WORD_KEYS, whole vectors of keys can be read. With SORTS_WORDS, nothing else moves. */
#define HAS_WORD_KEYS (input_BYTES >= 4 && input_PACKED)
#if KEYS_IN_OUTPUT
#define SORTS_WORDS (HAS_WORD_KEYS && output_PACKED && !PAYLOAD_BYTES)
#else
#define SORTS_WORDS 0
#endif

#include "algorithms/sort/cpu/words.cl"

#define order_at(c, side, i) key_order(c, key_get(side, i))

#define side_fetch(side, i, items)                                                                 \
    (lines_fetch((side)->keys + (i) * (side)->key_step, (side)->key_step, items),                  \
     lines_fetch((side)->payloads + (i) * (side)->payload_step, (side)->payload_step,              \
                 PAYLOAD_BYTES ? (items) : 0))

#include "algorithms/sort/cpu/survey.cl"

#include "algorithms/sort/cpu/split.cl"

#if SORTS_WORDS
#define SHORT_NETWORKS 0
#include "algorithms/sort/cpu/bare.cl"

#include "algorithms/sort/cpu/deal.cl"
#else
#include "algorithms/sort/cpu/range.cl"
#endif

INLINE void share_survey(const call_t *c)
{
    share_of(c, GROUP_ID)->descents =
        descents_count(c, share_first(c, GROUP_ID), share_first(c, GROUP_ID + 1));
    if (GROUP_ID == 0 && c->count)
        buckets_choose(c);
}

KERNEL(survey)
{
    WITH_CALL(c, share_survey(c));
}

#define IS_IN_ORDER(c, descents) (!(descents) || IS_REVERSED(c, descents))

KERNEL(split)
{
    WITH_CALL(c, if (!IS_IN_ORDER(c, descents_of_all(c))) share_split(c))
}

/* Where the share's items of the bucket belong. Share arg.groups gives the bucket's end. */
INLINE uint bucket_place(const call_t *c, uint bucket, uint share)
{
    uint place = 0;
#pragma clang loop vectorize(disable) unroll(disable)
    for (uint other = 0; other < c->arg.groups; other++)
        place += share_of(c, other)->items_before[bucket + (other < share)];
    return place;
}

/* The items that belong from `begin` up to `end`, and differ only in the bits `open`. Unless they
 * are at `from` already, they are what the shares from `share` up to `end_share` have of `bucket`.
 */
typedef struct {
    side_t from, spare;
    ulong begin, end;
    order_t open;
    uint bucket, share, end_share;
} task_t;

INLINE void task_collect(const call_t *c, const task_t *task)
{
    side_t to = side_moved(task->from, task->begin, 0), piece;
    for (uint share = task->share; share < task->end_share; share++) {
        for (pieces_t pieces = pieces_of(c, share, task->bucket); pieces.items_left;) {
            uint items = pieces_take(&pieces, &piece);
            items_copy(&to, &piece, 0, items, 1);
            to = side_moved(to, items, 0);
        }
    }
}

#if SORTS_WORDS

INLINE void task_run(const call_t *c, task_t task)
{
    global word_t *home = (global word_t *)HOME_KEYS(c) + task.begin;
    global word_t *spare = (global word_t *)task.spare.keys + task.begin;
    uint count = (uint)(task.end - task.begin), ends[MOST_CELLS], cells = 0, aside = 0;
    if (task.open && task.share < task.end_share) {
        cells = bucket_deal(c, task.bucket, count, ends);
        task.from = task.spare;
    }
    if (!cells) {
        task_collect(c, &task);
        if (!task.open)
            return;
        aside = keys_prepare(c, (global word_t *)task.from.keys + task.begin, home, spare, count,
                             false);
        ends[cells++] = count - aside;
    }
    for (uint cell = 0, place = aside; cell < cells; cell++) {
        uint words = ends[cell] - cell * CELL_ROOM;
        lines_fetch((global uchar *)(home + place + 2 * NETWORK_WORDS), WORD_BYTES, NETWORK_WORDS);
        words_sort((word_t)c->arg.flip, home + place, spare + cell * CELL_ROOM, words);
        place += words;
    }
    if (aside)
        floats_return(c, home, spare, count, aside);
}

#else

INLINE void task_run(const call_t *c, task_t task)
{
    task_collect(c, &task);
    if (task.open)
        range_sort(c, task.from, task.spare, task.begin, task.end, task.open);
}

#endif

/* A bucket is crowded if it does not fit a core's room. All cores bring it home together, each its
 * own share, and it is sorted by the next pass, when the scratch is free. A core's agenda has those
 * shares first, and then the buckets that go by ticket. */
typedef struct {
    uint share_count, ticket_count;
    ushort shares[SORT_MOST_BUCKETS], tickets[SORT_MOST_BUCKETS];
} agenda_t;

INLINE void agenda_init(const call_t *c, agenda_t *agenda)
{
    bool is_first = c->arg.pass == SORT_PASS_BUCKETS;
    agenda->share_count = agenda->ticket_count = 0;
    for (uint bucket = 0, begin = 0, end; bucket < BUCKET_MAP(c)->buckets; bucket++, begin = end) {
        end = bucket_place(c, bucket, (uint)c->arg.groups);
        bool is_crowded = end - begin > c->arg.room_items;
        if (is_first && is_crowded)
            agenda->shares[agenda->share_count++] = (ushort)bucket;
        else if (is_first ? begin < end : is_crowded)
            agenda->tickets[agenda->ticket_count++] = (ushort)bucket;
    }
}

/* False if this core has no more to do. */
INLINE bool agenda_take(const call_t *c, agenda_t *agenda, task_t *task)
{
    bool is_share = agenda->share_count;
    uint ticket = is_share ? 0 : ticket_draw(c, agenda->ticket_count);
    if (!is_share && ticket >= agenda->ticket_count)
        return false;
    task->bucket = is_share ? agenda->shares[--agenda->share_count] : agenda->tickets[ticket];
    task->share = is_share ? GROUP_ID : 0;
    task->end_share = is_share ? GROUP_ID + 1 : (uint)c->arg.groups;
    task->begin = bucket_place(c, task->bucket, task->share);
    task->end = bucket_place(c, task->bucket, task->end_share);
    task->open = is_share ? 0 : bucket_open_bits(c, task->bucket);
    task->from = side_of(c, SIDE_HOME);
    if (c->arg.pass == SORT_PASS_BUCKETS)
        task->spare = side_moved(room_of(c), 0, task->begin);
    else
        task->end_share = 0;
    return true;
}

/* The last launches, or the only one. They are one kernel so that task_run is compiled once. */
INLINE void buckets_sort(const call_t *c)
{
    uint pass = (uint)c->arg.pass;
    uint descents = pass == SORT_PASS_ONLY ? descents_count(c, 0, c->count) : descents_of_all(c);
    side_t input = side_of(c, SIDE_INPUT), home = side_of(c, SIDE_HOME);
    if (IS_IN_ORDER(c, descents)) {
        ulong begin = share_first(c, GROUP_ID), end = share_first(c, GROUP_ID + 1);
        if (pass != SORT_PASS_CROWDED && descents)
            items_reverse(c, begin, end);
        else if (pass != SORT_PASS_CROWDED)
            items_copy(&home, &input, begin, end, 1);
        return;
    }

    agenda_t agenda;
    if (pass != SORT_PASS_ONLY)
        agenda_init(c, &agenda);
    task_t task = {input, side_of(c, SIDE_SCRATCH), 0, c->count, KEY_ONES, 0, 0, 0};
    while (pass == SORT_PASS_ONLY || agenda_take(c, &agenda, &task)) {
        task_run(c, task);
        if (pass == SORT_PASS_ONLY)
            return;
    }
}

INLINE void sort_and_follow(const call_t *c)
{
    buckets_sort(c);
    if (c->arg.pass == SORT_PASS_ONLY)
        values_follow(c, true);
}

KERNEL(sort)
{
    WITH_CALL(c, sort_and_follow(c))
}
