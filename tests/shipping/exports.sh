#!/usr/bin/env bash
# exports.sh LIBRARY HEADER LOADER: the library's name, its needs and its symbols.
# shellcheck source=tests/shipping/common.sh
source "$(dirname "$0")/common.sh"
library=$1 header=$2 loader=$3

expect 'SONAME.*\[libcltick\.so\.0\]' readelf --dynamic "$library"
expect NODELETE readelf --dynamic "$library"
! readelf --dynamic "$library" | grep NEEDED | grep -Ev '\[(lib(c|m|dl|pthread|OpenCL)\.so|ld-)' ||
    fail "it needs more than the C library and the loader"

symbols() {
    nm --dynamic --defined-only "$1" | awk '$2 != "A" { print $3 }'
}

# The header's functions, each with a version; a versioned cl* export would never be called.
"${CC:-cc}" -E -P -DCL_TARGET_OPENCL_VERSION=300 "$header" | grep -Eo 'cltick[A-Z][A-Za-z]*\(' |
    tr -d '(' | sort -u >declared
symbols "$library" | sed -n 's/@@CLTICK_[0-9.]*$//p' | sort >versioned
diff declared versioned || fail "the versioned exports (>) are not the header's functions (<)"

printf '%s\n' clGetLayerInfo clInitLayer clInitLayerWithProperties >layer
symbols "$library" | grep -v @@CLTICK_ >plain
! grep -vxFf plain layer || fail "a layer's entry point is missing"
{ symbols "$loader" | sed 's/@.*//' && cat layer && echo clDeinitLayer; } >allowed
! grep -vxFf allowed plain || fail "it exports names that are neither its own nor the loader's"
