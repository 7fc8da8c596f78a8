/* The status words of axis_chain.cl, one for each chunk of each row. Chunks form a Fenwick tree:
 * each posts the total of the longest aligned power of RADIX chunks that it ends. Each digit of a
 * chunk's number then names so many words, and their fold, always made in the same order, is its
 * prefix. */

INLINE global ulong *chunk_slot(const call_t *c, ulong row, ulong chunk)
{
    return status_words(c) + (chunk * c->arg.count + row) * (CARRY_STATUS_BYTES(CARRY_BYTES) / 8);
}

/* A word should seldom wait for one that waits itself, and a CPU runs few groups at once. */
#define RADIX_BITS (EMULATES_GROUPS ? 3 : 5)
#define RADIX (1u << RADIX_BITS)
#define LOOKS_AT_ONCE (sizeof(carry_t) <= 8 && !EMULATES_GROUPS ? 4 : 1)
#define FOR_LOOKS(n) FOR_UNROLLED (uint n = 0; n < LOOKS_AT_ONCE; n++)

/* The lowest `digits` digits of the chunk's number have RADIX places each, the earliest words
 * first. Gives the chunk whose word has that place, or NO_TILE. */
INLINE uint chunk_at(uint chunk, uint digits, uint place)
{
    uint shift = (digits - 1 - place / RADIX) * RADIX_BITS, number = chunk >> shift;
    return place % RADIX < number % RADIX
               ? ((number / RADIX * RADIX + place % RADIX + 1) << shift) - 1
               : NO_TILE;
}

/* For the whole group. Gives the fold of the words that the lowest `digits` digits name, or else a
 * chunk whose word is missing in `gap`. */
INLINE carry_t words_fold(const call_t *c, local chain_t *shared, team_t team, ulong row,
                          uint chunk, uint digits, uint *gap)
{
    if (!EMULATES_GROUPS && !digits)
        return carry_identity(c);
    uint each = small_quotient(digits * RADIX + team.lanes - 1, c->arg.lanes);
    uint end = row < c->count ? min((team.lane + 1) * each, digits * RADIX) : 0;
    carry_t mine = carry_identity(c);
    for (uint place = team.lane * each; place < end; place += LOOKS_AT_ONCE) {
        uint wanted[LOOKS_AT_ONCE], missing = 0;
        carry_t seen[LOOKS_AT_ONCE];
        FOR_LOOKS (n) {
            wanted[n] = place + n < end ? chunk_at(chunk, digits, place + n) : NO_TILE;
            seen[n] = carry_identity(c);
        }
        for (uint looks = 0; missing != NO_TILE; looks++) {
            uint tags[LOOKS_AT_ONCE];
            FOR_LOOKS (n) {
                tags[n] = lookback_tag(c, false);
                if (wanted[n] != NO_TILE)
                    tags[n] = carry_peek(chunk_slot(c, row, wanted[n]), INSISTS(looks), &seen[n]);
            }
            missing = NO_TILE;
            FOR_LOOKS (n) {
                wanted[n] = tags[n] == lookback_tag(c, false) ? NO_TILE : wanted[n];
                missing = min(missing, wanted[n]);
            }
            if (!IS_PATIENT(looks))
                break;
            if (missing != NO_TILE)
                status_pause();
        }
        if (!FORWARD_PROGRESS && missing != NO_TILE)
            atomic_min(&shared->missing, missing);
        FOR_LOOKS (n) {
            if (FORWARD_PROGRESS || missing == NO_TILE)
                mine = carry_combine(c, mine, seen[n]);
        }
    }
    team_fold(c, shared->slots, team, mine, min(team.lanes, digits * RADIX));
    group_barrier();
    mine = shared->slots[team_slot(team, 0)];
    *gap = FORWARD_PROGRESS ? NO_TILE : shared->missing;
    group_barrier();
    return mine;
}

/* For the whole group. Posts the chunk's word and gives NO_TILE, or else gives an earlier chunk
 * whose word is needed for that but missing. */
INLINE uint chunk_post(const call_t *c, local chain_t *shared, team_t team, ulong row, uint chunk,
                       carry_t batch, bool withholds)
{
    carry_t total = team_fold(c, shared->slots, team, batch, team.lanes);
    group_barrier();
    uint ended = popcount(chunk & ~(chunk + 1)) / RADIX_BITS, gap = NO_TILE;
    total = carry_combine(c, words_fold(c, shared, team, row, chunk, ended, &gap), total);
    if (gap == NO_TILE && row < c->count && team.lane == 0 && !withholds)
        carry_post(chunk_slot(c, row, chunk), lookback_tag(c, false), total);
    branches_rejoin();
    return gap;
}
