/* Reductions and scans, on groups, of rows that have at most AT_ONCE items. A work-item takes
 * ROWS_EACH of them, so that enough loads are under way.
 *
 *   Arrays      those of algorithms/rows/result.cl
 *   Arguments   exclusive
 *   Build keys  those of core/rows.cl and core/value.cl, GROUP, SCANS, AT_ONCE and ROWS_EACH */
#include "algorithms/rows/result.cl"

#include "algorithms/rows/batch.cl"

INLINE void short_rows_fold(const call_t *c)
{
    ulong first = (ulong)GROUP_ID * (ROWS_EACH * GROUP) + (uint)LOCAL_ID, step = ROW_ITEM_STEP(c);
    ulong places[ROWS_EACH];
    uint length = (uint)c->arg.row_length;
    batch_t batches[ROWS_EACH];
    FOR_UNROLLED (uint r = 0; r < ROWS_EACH; r++) {
        places[r] = row_first(c, first + r * GROUP);
        batch_load(c, &batches[r], places[r], step, first + r * GROUP < c->count ? length : 0);
    }
    FOR_UNROLLED (uint r = 0; r < ROWS_EACH; r++) {
        if (first + r * GROUP < c->count) {
#if SCANS
            batch_emit(c, &batches[r], places[r], step, length, carry_identity(c));
#else
            sum_t sum = batch_fold(c, &batches[r], places[r], step, length, 0, 1);
            row_result_store(c, first + r * GROUP, carry_from(sum), 0);
#endif
        }
    }
}

KERNEL(short_rows)
{
    WITH_CALL(c, short_rows_fold(c))
}
