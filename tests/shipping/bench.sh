#!/usr/bin/env bash
# bench.sh BENCH SOURCE: the benchmark runs, checks, and feeds its scripts. No time is judged.
# shellcheck source=tests/shipping/common.sh
source "$(dirname "$0")/common.sh"
bench=("$1" --peers none --time 1 --rounds 1 --size 100003)
scripts=$2/bench
export PYTHONDONTWRITEBYTECODE=1

expect '^sort,f64$' "${bench[@]}" --sweep --list
expect_refusal "unknown setting 'fast'" "${bench[@]}" scan,fast
expect '^compact,u32 +100003 +[0-9.]+ w' "${bench[@]}" --json run.json scan,u32 compact,u32 \
    reduce,u32 sort,u32,values=u32 scan,call=lookup,n=1000 scan,call=host
needs python3
expect 'against an empty launch: geometric mean [0-9.]+x over 1 cases' "$scripts/summarize.py" run.json
