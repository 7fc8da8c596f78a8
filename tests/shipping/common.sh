# shellcheck shell=bash
# What the shipping tests share. Each works in a temporary folder, outside the checkout.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# needs COMMAND...: skips the test if one is missing.
needs() {
    for command; do
        command -v "$command" >/dev/null || { echo "skipped: no $command" && exit 77; }
    done
}

# expect PATTERN COMMAND...: the command succeeds and prints a line that matches.
expect() {
    local pattern=$1 output
    shift
    output=$("$@" 2>&1) || fail "$*: exit status $?: $output"
    grep -Eq -- "$pattern" <<<"$output" || fail "$*: no '$pattern' in: $output"
}

# expect_refusal PATTERN COMMAND...: the command ends with an error, not a signal, and says why.
expect_refusal() {
    local pattern=$1 output status=0
    shift
    output=$("$@" 2>&1) || status=$?
    ((status == 1 || status == 2)) || fail "$*: exit status $status: $output"
    grep -Eq -- "$pattern" <<<"$output" || fail "$*: no '$pattern' in: $output"
}

# build_with_cmake CMAKE OPTION...: builds the consumer as a project of its own, and runs it.
build_with_cmake() {
    rm -rf consumer
    cp -r "$here/consumer" .
    cmake -S consumer -B consumer/build --log-level=WARNING "$@"
    cmake --build consumer/build --parallel 2
    expect 'main job done' consumer/build/consumer
    expect 'main job done' consumer/build/loader_first
}
