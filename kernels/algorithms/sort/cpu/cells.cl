/* Cells share a range of words equally. Dealing words out to them does the work of many pivots. */

#define MOST_CELLS 4096
#define CELL_SCALE_BITS 20

typedef struct {
    word_t least, scale;
    uint shift, count;
} grid_t;

/* For one word or a vector. */
#define CELL_OF(grid, word)                                                                        \
    ((((word) - (grid).least) >> (grid).shift) * (grid).scale >> CELL_SCALE_BITS)

INLINE grid_t grid_over(word_t least, word_t greatest, uint cells)
{
    enum { KEPT_BITS = 16 };
    uint shift = MAX_OF(bit_length(greatest - least), KEPT_BITS) - KEPT_BITS;
    uint steps = (uint)((greatest - least) >> shift) + 1;
    cells = MIN_OF(cells, MOST_CELLS - 1);
    grid_t grid = {least, (cells << CELL_SCALE_BITS) / steps, shift, cells};
    return grid;
}

/* A counting pass. It leaves where each cell ends in `ends`. Where rows overlap, another core may
 * change the words meanwhile, and it still keeps within the arrays. */
INLINE void cells_fill(grid_t grid, uint *ends, global word_t *to, const global word_t *from,
                       ulong count)
{
    enum { BATCH = 8 };
#define FOR_WORDS(i, each_batch, statement)                                                        \
    for (ulong first = 0; first + BATCH <= count; first += BATCH) {                                \
        each_batch;                                                                                \
        FOR_UNROLLED (ulong b = 0, i = first; b < BATCH; b++, i++)                                 \
            statement;                                                                             \
    }                                                                                              \
    _Pragma("nounroll") for (ulong i = count / BATCH * BATCH; i < count; i++) statement

    for (uint cell = 0; cell < grid.count; cell++)
        ends[cell] = 0;
    FOR_WORDS(i, lines_fetch((global uchar *)(to + first), WORD_BYTES, 1),
              ends[CELL_OF(grid, from[i]) % MOST_CELLS]++);
#pragma nounroll
    for (uint cell = 0, start = 0; cell < grid.count; cell++) {
        uint words = ends[cell];
        ends[cell] = start;
        start += words;
    }
    FOR_WORDS(i, , {
        word_t word = from[i];
        ulong place = ends[CELL_OF(grid, word) % MOST_CELLS]++;
        to[MIN_OF(place, count - 1)] = word;
    });
}
