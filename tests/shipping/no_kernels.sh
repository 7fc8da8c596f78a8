#!/usr/bin/env bash
# no_kernels.sh PROGRAMS LIBRARY SPY: whatever checks its results fails if the driver runs no kernel.
# shellcheck source=tests/shipping/common.sh
source "$(dirname "$0")/common.sh"
export PATH=$1:$PATH OPENCL_LAYERS=$3:$2 TEST_SKIP_LAUNCHES=1 CLTICK_CACHE_DIR=/dev/null

for case in scan compact,kept=0 sort,in-place reduce,call=host scan,start=cached; do
    expect_refusal 'results cannot be checked' cltick-bench --peers none --size 1000 "$case"
done
for check in kernels neighbours identity clocks memory; do
    expect_refusal 'runs no kernel' timeout 60 bench_layer_truth "$check" 1
done
# Either the program's own check fails, or cltick has already refused the driver.
expect_refusal 'WRONG|cltick-demo: ' cltick-demo "$here/common.sh"
expect_refusal 'WRONG|example-particles: ' example-particles 1000
