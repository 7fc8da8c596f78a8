/* A share of an axis on one core. It goes across rows whose first items are neighbours, with a
 * running result for each, which compilers turn into vector code. */

#if ROWS_CONSECUTIVE
#define ROWS_ABREAST(c) ((ulong)1)
#else
#define ROWS_ABREAST(c) ((c)->arg.row_inner)
#endif

/* Takes the row's item k into `running`. `scans` and `exclusive` are meant to be constants. */
INLINE void item_take(const call_t *c, carry_t *running, ulong place, ulong k, bool scans,
                      bool exclusive)
{
    carry_t before = *running;
    *running = carry_combine(c, before, carry_from(sum_of(value_load(c, place), k)));
#if SCANS
    if (scans)
        output_store(c, place,
                     value_to_output(wide_to_value(wide_choose(exclusive, before, *running))));
#endif
    (void)k, (void)scans, (void)exclusive;
}

/* `width` may be a constant too. */
INLINE void abreast_walk(const call_t *c, share_t share, carry_t *running, ulong row, uint width,
                         bool scans, bool exclusive)
{
    for (uint j = 0; j < width; j++)
        running[j] = scans ? chunk_prefix(c, row + j, share.chunk) : carry_identity(c);
    ulong place = row_place(c, row_extent(c, row), share.begin);
    for (ulong k = share.begin; k < share.end; k++, place += ROW_ITEM_STEP(c)) {
        for (uint j = 0; j < width; j++)
            item_take(c, running + j, place + j, k, scans, exclusive);
    }
    for (uint j = 0; !scans && j < width; j++)
        chunk_conclude(c, row + j, share.chunk, running[j]);
}

INLINE void share_walk(const call_t *c, share_t share, bool scans, bool exclusive)
{
    ulong row = share.first_row, end = min(row + c->arg.block_rows, c->count);
    if (ROWS_ABREAST(c) == 1) {
        for (carry_t running; row < end; row++)
            abreast_walk(c, share, &running, row, 1, scans, exclusive);
        return;
    }
    carry_t running[AT_ONCE];
    for (ulong width = ROWS_ABREAST(c) - row % ROWS_ABREAST(c); row < end;
         row += width, width = ROWS_ABREAST(c))
        abreast_walk(c, share, running, row, (uint)min(width, end - row), scans, exclusive);
}

#define share_fold(c, slots, share) ((void)(slots), share_walk(c, share, false, false))
#define share_scan(c, slots, share) ((void)(slots), share_walk(c, share, true, (c)->arg.exclusive))
