/* What a work-item holds of one row of an axis. */

#define FOR_AT_ONCE(n) FOR_UNROLLED (uint n = 0; n < AT_ONCE; n++)

/* Up to AT_ONCE of a row's items, `step` places apart. */
typedef struct {
    input_item items[AT_ONCE];
} batch_t;

/* Addresses go step by step, or NVIDIA's compiler works out each from scratch, in 64 bits. */
INLINE void batch_load(const call_t *c, batch_t *batch, ulong place, ulong step, uint count)
{
#if defined(input_TYPE) && input_TYPE != TYPE_BIT
    const global uchar *from = input_address(c, place);
    FOR_AT_ONCE (n) {
        batch->items[n] = input_zero();
        if (n < count)
            batch->items[n] = input_load_at(from);
        from += step * input_step(c);
    }
#else
    FOR_AT_ONCE (n) {
        batch->items[n] = input_zero();
        if (n < count)
            batch->items[n] = input_load(c, place + n * step);
    }
    (void)c, (void)place, (void)step;
#endif
}

/* They are the row's items k, k + k_step and so on. */
INLINE sum_t batch_fold(const call_t *c, const batch_t *batch, ulong place, ulong step, uint count,
                        ulong k, uint k_step)
{
    sum_t sum = sum_identity(c);
    FOR_AT_ONCE (n) {
        if (n < count)
            sum = sum_combine(
                c, sum, sum_of(value_of(c, batch->items[n], place + n * step), k + n * k_step));
    }
    (void)k, (void)k_step;
    return sum;
}

#if SCANS
INLINE void batch_emit(const call_t *c, const batch_t *batch, ulong place, ulong step, uint count,
                       carry_t prefix)
{
    value_t running = carry_to_sum(prefix);
    global uchar *to = output_address(c, place);
    FOR_AT_ONCE (n) {
        if (n < count) {
            value_t before = running;
            running = value_combine(c, running, value_of(c, batch->items[n], place + n * step));
            output_store_at(to, value_to_output(value_choose(c->arg.exclusive, before, running)));
        }
        to += step * output_step(c);
    }
}
#endif
