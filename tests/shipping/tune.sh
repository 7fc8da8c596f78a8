#!/usr/bin/env bash
# tune.sh CLTICK SPY TEST_PRIMITIVES: the search, and what the library makes of the saved file. The
# spy makes the built-in shape slow and one beyond its neighbour wrong, so no real time is judged.
# shellcheck source=tests/shipping/common.sh
source "$(dirname "$0")/common.sh"
cltick=$1 spy=$2 primitives=$3
export XDG_CONFIG_HOME=$scratch/config CLTICK_CACHE_DIR=/dev/null POCL_MEMORY_LIMIT=1
built_in='#define TILE 32768'
# Only for uint results: the second check, on bytes, has this tile with every shape.
too_large=$'#define RESULT_TYPE 5\n#define RESULT_WIDTH 1\n#define TILE 131072'

# reduce [NAME=VALUE]...: a checked call. Its programs' tile sizes go to `tiles`, its stderr to `said`.
reduce() {
    rm -rf programs
    env CLTICK_DUMP_KERNELS=programs CK_RUN_SUITE=Reduce CK_RUN_CASE=input=u32,output=u32 \
        TEST_TRIAL=4 "$@" "$primitives" >log 2>said || fail "$*: $(cat log said)"
    grep -h '^#define TILE [0-9]' programs/*.cl | sort >tiles
}

# expect_ignored REASON SED_SCRIPT: spoils the file.
expect_ignored() {
    sed -E "$2" good >"$file"
    reduce
    expect "^cltick: ignoring .*$1" cat said
    [[ $(<tiles) == "$built_in" ]] || fail "used after $2"
}

expect_refusal "unknown algorithm 'quick'" "$cltick" tune quick
expect_refusal 'whole number of seconds' "$cltick" tune --time 5m
expect_refusal 'at most 1 here' "$cltick" tune --device 2
expect_refusal "'sort' covers all" "$cltick" tune sort_pairs
expect_refusal 'cannot save the shapes in /dev/null/cltick' env XDG_CONFIG_HOME=/dev/null "$cltick" tune
expect_refusal "reduce fails with cltick's own shape.*wrong results" \
    env OPENCL_LAYERS="$spy" TEST_SKIP_IF="$built_in" TEST_SLOW_IF="$built_in" "$cltick" tune reduce

OPENCL_LAYERS=$spy TEST_SLOW_IF=$built_in TEST_SKIP_IF=$too_large \
    "$cltick" tune reduce &>report || fail "$(<report)"
expect 'passed over .*tile_kib=512: wrong results' cat report
file=$(sed -n 's/^Saved in //p' report)
cp "$file" good
expect "^    \[ALGORITHM_reduce\] = \{.*tile_kib = 256\}," cat report
tuned='#define TILE 65536'
shapes_tried() { awk '$1 == "reduce" { print $3 }' report; }
all_shapes=$(shapes_tried)

reduce
[[ $(cat tiles said) == "$tuned" ]] || fail "not used: $(cat tiles said)"
reduce CLTICK_TUNING=none
[[ $(cat tiles said) == "$built_in" ]] || fail "used with CLTICK_TUNING: $(cat tiles said)"
reduce TEST_REFUSE_IF="$tuned"
[[ $(wc -l <tiles) == 2 ]] || fail "no second try: $(<tiles)"

sed '1s/^/\xef\xbb\xbf/; s/$/ \r\n/' good >"$file"
reduce
[[ $(cat tiles said) == "$tuned" ]] || fail "not used as Windows saves it: $(cat tiles said)"
expect_ignored damaged 's/tile_kib=[0-9]+/tile_kib=8/'
expect_ignored damaged '/^build=/{s/....$//;q}'
expect_ignored damaged d
expect_ignored 'another device' 's/^device=.*/device=1/'
expect_ignored 'another version' 's/^build=.*/build=1 later.rows=2/'

# Ctrl-C reaches the whole process group, here once the first gain has led to a further shape.
rm -r "$file" programs
set -m
OPENCL_LAYERS=$spy TEST_SLOW_IF=$built_in CLTICK_DUMP_KERNELS=programs "$cltick" tune reduce &>report &
until grep -qrs '^#define TILE 131072' programs || ! kill -0 $!; do sleep 0.05; done
kill -INT -- -$!
wait $! || fail "after Ctrl-C: $(<report)"
(($(shapes_tried) >= 2 && $(shapes_tried) < all_shapes)) || fail "not cut short: $(<report)"
! grep 'passed over' report || fail "Ctrl-C was held against a shape"
[[ -s $file ]] || fail "Ctrl-C lost the gain: $(<report)"
