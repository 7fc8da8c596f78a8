/* Makes inputs, digests results, and works out the right digests with plain serial loops. Follows
 * items.h and reference.h. */

/* Each group takes one stretch, which suits caches and coalescing alike. */
#define FOR_EACH_ITEM(i, count)                                                                    \
    for (ulong span = (count) / get_num_groups(0) + 1,                                             \
               end = min(span * (get_group_id(0) + 1), (count)),                                   \
               i = span * get_group_id(0) + get_local_id(0);                                       \
         i < end; i += get_local_size(0))

kernel void fill(global void *data, struct view view, struct source source)
{
    FOR_EACH_ITEM (i, view.count)
        fill_item(data, &view, &source, i);
}

kernel void digest(global const void *data, struct view view, struct digest_rule rule,
                   global ulong *sums)
{
    ulong sum = 0;
    FOR_EACH_ITEM (i, view.count)
        sum += digest_item(data, &view, &rule, i);
    sums[get_global_id(0)] = sum;
}

static ulong term(const struct view *view, ulong i, ulong component, ulong value)
{
    return digest_term(view, i, component, encode(view, value));
}

static void select_step(const struct problem *p, struct progress *at, ulong i, ulong c, ulong x)
{
    bool keep = height_at(&p->input, i * p->output.width) < p->input.cut;
    if (p->primitive == MASK)
        at->output_digest += term(&p->output, i, c, keep);
    else if (keep)
        at->output_digest += term(&p->output, at->picked++, c, p->to_indices ? i : x);
    else if (p->primitive == PARTITION)
        at->second_digest += term(&p->second, i - at->picked, c, x);
}

/* Along an axis, items are walked row by row. This is where the i-th of them lies. */
static ulong place_of(const struct problem *p, ulong i)
{
    if (!p->length)
        return i;
    ulong row = i / p->length;
    return (row / p->inner * p->length + i % p->length) * p->inner + row % p->inner;
}

static ulong key_at(const struct problem *p, ulong i)
{
    return p->length ? i / p->length : value_at(&p->keys, i);
}

/* How many of the first `count` sorted values lie less than `height` above the lowest, or with
 * `or_equal` no more. */
static ulong count_below(const struct source *sorted, ulong count, ulong height, bool or_equal)
{
    ulong low = 0;
    for (ulong high = count; low < high;) {
        ulong middle = (low + high) / 2, found = height_at(sorted, middle);
        if (found < height || (or_equal && found == height))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void merge_step(const struct problem *p, struct progress *at, ulong i)
{
    ulong own = p->input.count;
    bool is_other = i >= own;
    ulong k = is_other ? i - own : i, height = height_at(is_other ? &p->keys : &p->input, k);
    ulong before = count_below(is_other ? &p->input : &p->keys, is_other ? own : p->count - own,
                               height, is_other);
    at->output_digest += term(&p->output, k + before, 0, p->input.low + height);
}

/* The items fall, so the picked ones come last. */
static void find_step(const struct problem *p, struct progress *at, ulong i)
{
    bool picked = height_at(&p->input, i) < p->input.cut;
    if (picked ? i == 0 || height_at(&p->input, i - 1) >= p->input.cut : i + 1 == p->count)
        at->output_digest += term(&p->output, 0, 0, picked ? i : ULONG_MAX);
}

/* A plain scan or reduction is the case of one run. */
static void run_step(const struct problem *p, struct progress *at, ulong i, ulong c, ulong x)
{
    bool keyed = p->primitive != SCAN && p->primitive != REDUCE;
    ulong key = keyed ? key_at(p, i) : 0;
    if (i == 0 || (keyed && key_at(p, i - 1) != key)) {
        at->picked++;
        at->restarted = 1;
        at->has_value = at->value = 0;
    }
    ulong before = at->value;
    progress_add(at, p, p->primitive == RUN_LENGTH ? 1 : x, i);
    if (p->primitive == SCAN || p->primitive == SCAN_BY_KEY || p->primitive == SCAN_ROWS) {
        at->output_digest += term(&p->output, place_of(p, i), c, p->exclusive ? before : at->value);
        return;
    }
    if (i + 1 < p->count && (!keyed || key_at(p, i + 1) == key))
        return;
    ulong run =
        p->primitive == SEGMENTED_REDUCE || p->primitive == REDUCE_ROWS ? key : at->picked - 1;
    bool keys_first = p->primitive == UNIQUE || p->primitive == RUN_LENGTH;
    at->output_digest += term(&p->output, run, c, keys_first ? key : at->value);
    if (c == 0 && p->second.width)
        at->second_digest += term(&p->second, run, 0,
                                  keys_first ? at->value
                                  : keyed    ? key
                                             : at->index);
}

static void step_item(const struct problem *p, struct progress *at, ulong i, ulong c)
{
    ulong width = p->output.width, x = value_at(&p->input, place_of(p, i) * width + c);
    switch (p->primitive) {
    case COMPACT:
    case MASK:
    case PARTITION:
        select_step(p, at, i, c, x);
        break;
    case SORT:
        if (p->top_k) {
            at->output_digest += i < p->top_k ? term(&p->output, i, c, p->count - 1 - i) : 0;
            break;
        }
        at->output_digest += sorted_term(&p->rows, i, encode(&p->output, x));
        for (ulong part = 0; part < p->second.width; part++)
            at->second_digest +=
                sorted_term(&p->rows, i, encode(&p->second, i * p->second.width + part));
        break;
    case GATHER:
        x = value_at(&p->input, value_at(&p->keys, i) * width + c);
        at->output_digest += term(&p->output, i, c, x);
        break;
    case SCATTER:
        at->output_digest += term(&p->output, value_at(&p->keys, i), c, x);
        break;
    case TRANSFORM:
        at->output_digest += term(&p->output, i, c, x == 0 ? 1 : x);
        break;
    case SEARCH:
        at->output_digest +=
            term(&p->output, i, 0, count_below(&p->keys, p->count, x - p->input.low, false));
        break;
    case MERGE:
        merge_step(p, at, i);
        break;
    case FIND:
        find_step(p, at, i);
        break;
    case HISTOGRAM:
        at->output_digest += term(&p->output, x / p->bin_width, 0, 1);
        break;
    default:
        run_step(p, at, i, c, x);
    }
}

/* Carries each chunk's state across its items. The host runs it from empty states, chains the
 * results, and runs it again from the true states. */
kernel void walk(struct problem problem, global struct progress *states, ulong state_count)
{
    ulong id = get_global_id(0), width = problem.output.width;
    if (id >= state_count)
        return;
    struct progress at = states[id];
    ulong begin = id / width * problem.chunk_length;
    for (ulong i = begin; i < min(begin + problem.chunk_length, problem.count); i++)
        step_item(&problem, &at, i, id % width);
    states[id] = at;
}
