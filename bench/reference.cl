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

/* A plain scan or reduction is the case of one run. */
static void run_step(const struct problem *p, struct progress *at, ulong i, ulong c, ulong x)
{
    bool keyed = p->primitive != SCAN && p->primitive != REDUCE;
    ulong key = keyed ? value_at(&p->keys, i) : 0;
    if (i == 0 || (keyed && value_at(&p->keys, i - 1) != key)) {
        at->picked++;
        at->restarted = 1;
        at->has_value = at->value = 0;
    }
    ulong before = at->value;
    progress_add(at, p, p->primitive == RUN_LENGTH ? 1 : x, i);
    if (p->primitive == SCAN || p->primitive == SCAN_BY_KEY) {
        at->output_digest += term(&p->output, i, c, p->exclusive ? before : at->value);
        return;
    }
    if (i + 1 < p->count && (!keyed || value_at(&p->keys, i + 1) == key))
        return;
    ulong run = p->primitive == SEGMENTED_REDUCE ? key : at->picked - 1;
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
    ulong width = p->output.width, x = value_at(&p->input, i * width + c);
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
