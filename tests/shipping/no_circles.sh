#!/usr/bin/env bash
# no_circles.sh 'OBJECT;...': the library's files do not use each other's symbols in a circle.
# shellcheck source=tests/shipping/common.sh
source "$(dirname "$0")/common.sh"

# The OpenCL functions are left out: blocking calls use them, as a program would.
tr ';' '\n' <<<"$1" | grep -E 'cltick.dir/(\./)?(runtime|icd)/' |
    xargs -d '\n' nm --print-file-name --portability --extern-only | sed 's|.*cltick.dir/||' | awk '
    $2 ~ /^cl[A-Z]/ { next }
    $3 == "U" { uses[$1 " " $2] }
    $3 ~ /[BDRT]/ { home[$2] = $1 }
    END { for (use in uses) if (split(use, end) && end[2] in home) print end[1], home[end[2]] }' >uses
[[ -s uses ]] || fail "found no symbol that one file takes from another"
tsort uses >/dev/null || fail "the files above form a circle"
