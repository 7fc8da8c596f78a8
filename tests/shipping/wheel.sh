#!/usr/bin/env bash
# wheel.sh [PYTHON]: builds a wheel, and uses it in a new environment with PyOpenCL's own PoCL. It
# needs a package index and a few minutes, so scripts/test does not run it.
# shellcheck source=tests/shipping/common.sh
source "$(dirname "$0")/common.sh"
root=$here/../..

"${1:-python3}" -m venv environment
environment/bin/pip wheel --quiet --no-deps "$root"
environment/bin/pip install --quiet "$(echo cltick-*.whl)[pocl]"

unset PYTHONPATH
mkdir no-drivers
export OCL_ICD_VENDORS=$scratch/no-drivers
expect 'Portable Computing Language' bash -c 'environment/bin/cltick doctor -f json || true'
if ! environment/bin/python -c 'import pyopencl as cl
cl.Program(cl.create_some_context(False), "kernel void k() {}").build()' 2>/dev/null; then
    echo "skipped PyOpenCL's own PoCL, which compiles nothing on this CPU; using the system's"
    export OCL_ICD_VENDORS=/etc/OpenCL/vendors PYOPENCL_CTX=0
fi
expect 'of revenue' environment/bin/python "$root/examples/python/orders.py"
expect 'of revenue' environment/bin/cltick run -o orders.cltick -- \
    environment/bin/python "$root/examples/python/orders.py"
expect '^compact +2 ' environment/bin/cltick report orders.cltick
! ldd environment/lib/*/site-packages/cltick_native/{bin/cltick,lib/libcltick.so.0} |
    grep '=>' | grep -Ev "$scratch|lib[cm]\.so" || fail "the wheel needs those libraries"
licences=$(echo environment/lib/*/site-packages/cltick-*.dist-info/licenses/bundled)
expect 'LESSER GENERAL PUBLIC' cat "$licences"/elfutils*/*
! grep 'no licence' "$licences/SOURCES.txt" || fail "the wheel lacks those licences"
