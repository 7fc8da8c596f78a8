#!/usr/bin/env bash
# demo.sh DEMO LIBRARY: the demo's answers on files as people have them.
# shellcheck source=tests/shipping/common.sh
source "$(dirname "$0")/common.sh"
demo=$1

! readelf --dynamic "$demo" | grep 'NEEDED.*cltick' || fail "the demo links cltick"
expect_refusal 'not loaded.*OPENCL_LAYERS' "$demo"
expect 'all correct' env LD_LIBRARY_PATH="${2%/*}" LD_PRELOAD="${2##*/}" "$demo" "$here/demo.sh"
export OPENCL_LAYERS=$2

# gives CONTENTS ANSWER
gives() {
    printf '%b' "$1" >'a file'
    expect "^$2\$" "$demo" 'a file'
}
longest='; the longest is line'
gives '' '0 bytes in 0 lines'
gives '\n' "1 bytes in 1 line$longest 1, 0 bytes long"
gives 'ab\n\nabcd\nabcd\n' "14 bytes in 4 lines$longest 3, 4 bytes long"
gives 'ab\nabc' "6 bytes in 2 lines$longest 2, 3 bytes long"
gives '\r\nabc\r\nabc' "10 bytes in 3 lines$longest 2, 3 bytes long"
gives 'ab\r\rabc\r' "8 bytes in 3 lines$longest 3, 3 bytes long"
gives '\xef\xbb\xbfab\nabc\n' "10 bytes in 2 lines$longest 2, 3 bytes long"
gives '\0\xff\n\0\0\x80\n\x8a' "8 bytes in 3 lines$longest 2, 3 bytes long"
expect "^588895 bytes in 100000 lines$longest 100000, 6 bytes long" "$demo" - < <(seq 100000)
expect '^line numbers \(scan\) +[0-9]{4,} +[0-9]{4,} +[0-9.]+ +[0-9.]+$' "$demo"

expect_refusal 'absent: No such file' "$demo" absent
expect_refusal 'Is a directory' "$demo" .
expect_refusal 'is UTF-16' "$demo" <(printf '\xff\xfea\0\n\0')
truncate --size 5G huge
expect_refusal 'huge: .*room for a file of [0-9]+ bytes' "$demo" huge
expect_refusal usage "$demo" one two
