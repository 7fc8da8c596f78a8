/* The status buffer, through which groups talk to each other.
 *
 * Each of its words carries a tag: twice the launch's epoch, plus one bit of state. Words of older
 * launches never match, so the buffer is never cleared. */

INLINE global ulong *status_words(const call_t *c)
{
    return (global ulong *)(c->status + STATUS_HEADER_BYTES);
}

INLINE uint status_tag(const call_t *c, bool state)
{
    return (uint)c->arg.epoch * 2 + state;
}

/* Hands out 0, 1, 2 and so on. Each group draws until it gets a ticket from `count` up, and the
 * last draw leaves the counter at zero for the next launch. */
INLINE uint ticket_draw(const call_t *c, uint count)
{
    volatile global uint *counter = (volatile global uint *)(c->status + STATUS_TICKETS);
    uint ticket = atomic_inc(counter);
    if (ticket == count + (uint)get_num_groups(0) - 1)
        atomic_xchg(counter, 0);
    return ticket;
}

#ifdef PATIENCE
/* For a wait that has looked so many times: whether it looks once more, and whether that look must
 * get past the caches. */
#define IS_PATIENT(looks) (FORWARD_PROGRESS ? true : (looks) < PATIENCE)
#define INSISTS(looks) ((looks) % 4 == 3)

/* To test the look-backs, a tuning can make the owners of one in WITHHELD tiles post nothing. */
#define IS_WITHHELD(tile)                                                                          \
    (WITHHELD && !FORWARD_PROGRESS ? mul_hi((uint)(tile)*0x9e3779b1u, (uint)WITHHELD) == 0 : false)

#define NO_TILE UINT_MAX

/* A launch that follows one for the totals keeps that one's tags. */
INLINE uint lookback_tag(const call_t *c, uint state)
{
    return status_tag(c, state) - (!FORWARD_PROGRESS && c->arg.pass == SCAN_AFTER_TOTALS ? 2 : 0);
}

/* For the whole group: its number. With TICKETS, those before it have at least started, in whatever
 * order groups do. */
INLINE uint group_in_order(const call_t *c, local uint *ticket)
{
#if TICKETS && !FORWARD_PROGRESS
    if (LOCAL_ID == 0)
        *ticket = get_num_groups(0) > 1 ? ticket_draw(c, 0) : 0;
    group_barrier();
    return *ticket;
#else
    return (void)c, (void)ticket, GROUP_ID;
#endif
}
#endif
