/* A stable radix sort. docs/sort-internals.md has the outline.
 *
 *   Arrays      input; output, values_input, values_output and output_indices (optional)
 *   Arguments   flip, key_offset, in_place, values_in_place
 *               on groups: resident, units, turns, shift, least_split
 *               on cores: groups, buckets, zone_samples, room_items
 *   Regions     scratch_keys, scratch_payloads, spare_keys, spare_payloads, parked_values, counts
 *               on groups: histogram, blocks, blanked, leftovers
 *               on cores: bucket_map, rooms, block_owners, block_list
 *   Build keys
 *     KEY_IS_FLOAT
 *     PAYLOAD_BYTES, PAYLOAD_UNIT_BYTES  What moves with each key, and in what accesses.
 *     CARRIES_INDICES                    That is the key's first index, not its value.
 *     VALUE_PARTS                        0, or in how many slices values follow the indices.
 *     KEYS_IN_OUTPUT, KEYS_IN_VALUES     Where the sorted keys go, if not to spare_keys.
 *     COUNTS_SUFFICE                     The items are bare bytes.
 *   On groups
 *     SORT_ROWS, SHORT_ROWS              A work-item's keys in a whole tile; at most, in another.
 *     WHOLE_TILES_APART                  Whole tiles have code of their own.
 *     LEAST_ROWS, FEWEST_ROWS            The fewest for a large input, and for any.
 *     SECTOR_ITEMS                       So many neighbouring items are written by one store.
 *     SEAM_BYTES                         The sectors of seams.cl, or 0. Needs FORWARD_PROGRESS.
 *     STAGES_HALVES                      8-byte keys pass through local memory a word at a time.
 *     ROWS, PACK, HISTOGRAM_COPIES       The first reading's tiles, and its copies of a counter.
 *     RANKED_ITEMS, RANKED_EACH          The most keys of a short sort, and a group's part of them.
 *     SORT_LOOKBACK_TILES                The tiles that share a status word for each digit.
 *     SPLITS                             From least_split keys up, passes may leave short pieces.
 *     SAMPLES, BATCH_ROWS                The keys in a sample; a work-item's keys in a batch.
 *     PREFETCHES                         The device has range_prefetch.
 *     PATIENCE, WITHHELD                 See collective/status.cl.
 *   On cores
 *     RANGE_BYTES                        What one core sorts within its cache.
 *     DIGIT_BITS                         The most bits that one counting pass looks at.
 *     BLOCK_ITEMS                        The items that wait for each bucket. */
#include "algorithms/sort/sizes.h"

#include "algorithms/sort/items.cl"
#include "algorithms/sort/values.cl"

#if COUNTS_SUFFICE
#include "algorithms/sort/fill.cl"
#endif

#if CPU_ENGINE && COUNTS_SUFFICE
#include "algorithms/sort/cpu/bytes.cl"
#elif CPU_ENGINE
#include "algorithms/sort/cpu/buckets.cl"
#else
#include "algorithms/sort/tile/onesweep.cl"
#endif
