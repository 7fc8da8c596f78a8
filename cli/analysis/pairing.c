#include "cli/analysis/pairing.h"

/* What two rows must share besides their name and global size. Each round pairs what the earlier
 * ones left. */
enum { SAME_PROGRAM = 1, SAME_OPTIONS = 2, SAME_DEVICE = 4, SAME_LOCAL_SIZE = 8 };
static const unsigned rounds[] = {SAME_PROGRAM | SAME_DEVICE | SAME_LOCAL_SIZE,
                                  SAME_PROGRAM | SAME_LOCAL_SIZE, SAME_OPTIONS | SAME_LOCAL_SIZE,
                                  SAME_LOCAL_SIZE, 0};

static int compare_in_round(const struct row *a, const struct row *b, unsigned round)
{
    int order = ORDER_OF(a->key.class, b->key.class);
    if (!order)
        order = strcmp(a->key.name, b->key.name);
    if (!order)
        order = memcmp(a->key.size.global, b->key.size.global, sizeof a->key.size.global);
    if (!order && round & SAME_LOCAL_SIZE)
        order = memcmp(a->key.size.local, b->key.size.local, sizeof a->key.size.local);
    if (!order && round & SAME_PROGRAM)
        order = ORDER_OF(a->key.identity, b->key.identity);
    if (!order && round & SAME_OPTIONS)
        order = strcmp(a->options, b->options);
    if (!order && round & SAME_DEVICE)
        order = strcmp(a->key.device, b->key.device);
    return order;
}

/* Rows that a round cannot tell apart pair up in the order of their first launches. */
static int compare_for_sorting(const void *a, const void *b, void *round)
{
    const struct row *left = *(struct row *const *)a;
    const struct row *right = *(struct row *const *)b;
    int order = compare_in_round(left, right, *(unsigned *)round);
    return order ? order : ORDER_OF(left->index, right->index);
}

/* The rows of one run that have no partner yet. */
struct side {
    struct row **rows;
    size_t count;
    size_t seen;
    size_t kept;
};

static struct side side_of(const UT_array *rows)
{
    struct side side = {.rows = ZEROED(struct row *, utarray_len(rows))};
    ARRAY_FOR_EACH (struct row *, row, rows)
        side.rows[side.count++] = *row;
    return side;
}

static void pair_round(UT_array *pairs, struct side *old, struct side *new, unsigned round)
{
    qsort_r(old->rows, old->count, sizeof *old->rows, compare_for_sorting, &round);
    qsort_r(new->rows, new->count, sizeof *new->rows, compare_for_sorting, &round);
    while (old->seen < old->count || new->seen < new->count) {
        int order = old->seen == old->count ? 1
                    : new->seen == new->count
                        ? -1
                        : compare_in_round(old->rows[old->seen], new->rows[new->seen], round);
        struct side *behind = order < 0 ? old : new;
        if (order == 0)
            *(struct pair *)array_extend(pairs) =
                (struct pair){old->rows[old->seen++], new->rows[new->seen++]};
        else
            behind->rows[behind->kept++] = behind->rows[behind->seen++];
    }
    *old = (struct side){.rows = old->rows, .count = old->kept};
    *new = (struct side){.rows = new->rows, .count = new->kept};
}

UT_array pair_rows(const UT_array *old, const UT_array *new)
{
    UT_array pairs = ARRAY_OF(struct pair);
    struct side old_side = side_of(old);
    struct side new_side = side_of(new);
    for (size_t i = 0; i < sizeof rounds / sizeof *rounds; i++)
        pair_round(&pairs, &old_side, &new_side, rounds[i]);
    for (size_t i = 0; i < old_side.count; i++)
        ((struct pair *)array_extend(&pairs))->old = old_side.rows[i];
    for (size_t i = 0; i < new_side.count; i++)
        ((struct pair *)array_extend(&pairs))->new = new_side.rows[i];
    free(old_side.rows);
    free(new_side.rows);
    return pairs;
}
