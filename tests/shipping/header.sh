#!/usr/bin/env bash
# header.sh INCLUDE OPENCL_INCLUDE COMPILER...: the header alone compiles silently as C11 and C++11,
# for the oldest OpenCL version, the newest, and none.
# shellcheck source=tests/shipping/common.sh
source "$(dirname "$0")/common.sh"
include=$1 opencl=$2
shift 2

cat >source <<'END'
#include <cltick.h>
#include <cltick.h>
#if CLTICK_VERSION < CLTICK_MAKE_VERSION(0, 2, 0)
#error the version does not compare
#endif
void limit(cltick_compact_desc *desc, int room) { desc->output_limit = CLTICK_LIMIT(room); }
void input(cltick_array *array, const cl_uint *items) { array->host = items; }
END
for compiler; do
    for language in c c++; do
        for version in -UCL_TARGET_OPENCL_VERSION -DCL_TARGET_OPENCL_VERSION={100,300}; do
            "$compiler" -x $language -std=${language}11 "$version" -I "$include" -idirafter "$opencl" \
                -fsyntax-only -pedantic -Wall -Wextra -Wshadow -Wundef -Wpadded source >said 2>&1 || true
            [[ ! -s said ]] || fail "$compiler, $language, $version: $(<said)"
        done
    done
done
