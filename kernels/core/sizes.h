/* What the host and the kernels must agree on. This file is C and OpenCL C at once, and so holds
 * only macros. The kernels assert that their structs fit the sizes given here. */
#ifndef CLTICK_KERNELS_CORE_SIZES_H
#define CLTICK_KERNELS_CORE_SIZES_H

#define MIN_OF(a, b) ((a) < (b) ? (a) : (b))
#define MAX_OF(a, b) ((a) > (b) ? (a) : (b))
#define DIVIDE_UP(a, b) (((a) + (b)-1) / (b))
#define ROUND_UP(a, b) (DIVIDE_UP(a, b) * (b))

/* How a back end spells shuffles and ballots: the values of SUBGROUP_DIALECT. */
#define DIALECT_NONE 0
#define DIALECT_KHRONOS 1
#define DIALECT_INTEL 2
#define DIALECT_AMDGCN 3
#define DIALECT_PTX 4

/* A place in the work buffers is an offset, with the buffer's number from this bit up. */
#define WORK_BUFFER_SHIFT 60

/* The status buffer begins with these, at their offsets in bytes. Tagged words follow. */
#define STATUS_TICKETS 0
#define STATUS_LOOP_ALARM 4
#define STATUS_PRELUDE_ENDED 8
#define STATUS_PRELUDE_EPOCH 32
#define STATUS_CLEARED 64
#define STATUS_FOUND_ROUND 96
#define STATUS_GRAND_TOTAL 128
#define STATUS_HEADER_BYTES 256

/* A carry takes one 8-byte status word for every 4 bytes, and a wider one is read two words at a
 * time. */
#define CARRY_STATUS_BYTES(carry_bytes) ((carry_bytes) <= 4 ? 8 : 2 * ROUND_UP(carry_bytes, 8))

/* The work-items that watch one word each during a look-back, or rank one row of a sort. */
#define WINDOW_OF(group, subgroup) ((subgroup) > 1 ? (subgroup) : MIN_OF(group, 32))

/* A look-back has a slot for each tile and one for each block of them. A slot has a 32-byte sector
 * to itself, since its neighbours are being polled. */
#define LOOKBACK_SLOT_BYTES(carry_bytes) ROUND_UP(CARRY_STATUS_BYTES(carry_bytes), 32)
#define LOOKBACK_SLOTS(tiles, window) (DIVIDE_UP(tiles, window) * ((window) + 1))

/* The arg.pass of a scan whose tiles an earlier launch has announced, and of that launch. */
#define SCAN_AFTER_TOTALS 1
#define SCAN_ONLY_TOTALS 2

/* The local memory of a tile scan, where `packs` is rows * group, and each pack has a sum and may
 * have staged items. */
#define TILE_SCAN_LOCAL_BYTES(packs, pack_bytes, group, subgroup, carry_bytes)                     \
    ((packs) * (pack_bytes) + 128 +                                                                \
     (carry_bytes) * ((subgroup) > 1 ? (group) / (subgroup) + 4 : (group) + (group) / 16 + 5) +    \
     ((subgroup) > 1 ? 0 : 2 * WINDOW_OF(group, 1) * ((carry_bytes) + 1)))

/* Where groups start in order, a scan's long tiles are all whole. Short ones take what is left at
 * both ends, and all of an input that needs at most `most_short` of them. `places` is the count and
 * the shift together. */
#define LONG_TILES(places, shift, tile, short_tile, most_short)                                    \
    ((places) > (most_short) * (short_tile) ? ((places) - ((shift) ? (short_tile) : 0)) / (tile)   \
                                            : 0)
#define LONG_AND_SHORT_TILES(places, long_tiles, tile, short_tile)                                 \
    ((long_tiles) + DIVIDE_UP((places) - (long_tiles) * (tile), short_tile))

#endif
