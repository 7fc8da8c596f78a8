/* Writes each item's bin, by which the weights are then sorted. Items that are not counted get the
 * bin past the last. A group takes LABEL_TILE items at a time. */

INLINE void items_label(const call_t *c)
{
    for (ulong first = (ulong)GROUP_ID * LABEL_TILE; first < c->count;
         first += (ulong)get_num_groups(0) * LABEL_TILE) {
        for (ulong i = first + (ulong)LOCAL_ID; i < min(first + LABEL_TILE, c->count); i += GROUP) {
            sample_t x = sample_of(c, input_load(c, i), i);
            labels_set(c, i, (labels_component)(is_binned(c, x) ? bin_of(c, x) : c->arg.bins));
        }
    }
}

KERNEL(label)
{
    WITH_CALL(c, items_label(c))
}
