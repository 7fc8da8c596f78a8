#!/usr/bin/env bash
# same_bits.sh TEST_PRIMITIVES: float sums keep their bits when some tiles, or all, never post.
set -euo pipefail

digests=$(for one_in in 0 1 3; do
    CLTICK_TUNING=lookback.withheld=$one_in CK_RUN_CASE=float_sums_do_not_depend_on_timing \
        TEST_EFFORT=0 "$1" | grep '^Digest' || echo "failed with $one_in"
done)
echo "$digests"
[[ $digests == Digest* && $(sort -u <<<"$digests" | wc -l) == 1 ]]
