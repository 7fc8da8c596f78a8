#!/usr/bin/env bash
# 32_bits.sh SOURCE OPENCL_HEADERS: the library compiles for 32-bit Arm without a warning, so it has
# no 128-bit integer, and cuts no 64-bit number down to a size_t or a long unawares.
# shellcheck source=tests/shipping/common.sh
source "$(dirname "$0")/common.sh"
target=arm-linux-gnueabihf
needs clang
[[ -d /usr/$target/include ]] || { echo "skipped: no C library for $target" && exit 77; }

find "$1/runtime" "$1/icd" -name '*.c' -print0 |
    xargs -0 clang --target=$target -fsyntax-only -std=c11 -Wconversion -Wformat=2 \
        -Wtautological-type-limit-compare -Werror -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 \
        -DCL_TARGET_OPENCL_VERSION=300 -DCL_ENABLE_BETA_EXTENSIONS -I "$1" -I "$1/include" \
        -isystem /usr/$target/include -idirafter "$2" -idirafter /usr/include
