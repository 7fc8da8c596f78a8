#!/usr/bin/env bash
# names.sh TEST_PRIMITIVES
# Asks clang what is declared and defined where a preamble begins, in every variant and class of the
# property tests that has one. Only result_t and names that start with cltick_ may be. Run it on PoCL.
set -euo pipefail

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

# Only the programs' text is wanted, so PoCL is given an option that fails each build at once.
for class in cpu gpu portable; do
    CLTICK_KERNELS=$class CLTICK_DUMP_KERNELS=$folder CLTICK_CACHE_DIR=/dev/null \
        POCL_EXTRA_BUILD_FLAGS=-no-such-option CK_INCLUDE_TAGS=variant "$1" &>/dev/null || true
done

# The macros, and the declarations at file scope, enumerators included, that are not clang's own.
names() {
    local clang=(clang -x cl -cl-std=CL1.2 -w -target x86_64 -mavx2 "$1")
    "${clang[@]}" -E -dM | sed -E 's/^#define (\w+).*/\1/'
    "${clang[@]}" -fsyntax-only -Xclang -ast-dump |
        grep -E '^.-\w+Decl|^...-EnumConstantDecl' | grep -v ' implicit ' |
        sed -E "s/ '.*//; s/ definition$//; s/.* //" | grep -Ev '^(struct|union)$|:'
}

touch nothing
names nothing | sort -u >builtin
programs=0
while read -r source; do
    sed '/^#line 1 "preamble"/,$d' "$source" >ours
    names ours | sort -u | comm -23 - builtin >visible
    grep -q '^cltick_own_' visible || { echo "no names were found in $source" && exit 1; }
    if grep -Ev '^(cltick_|result_t$)' visible; then
        echo "a preamble could not use these names"
        exit 1
    fi
    if grep '.cltick_own_' visible; then
        echo "these were pasted together from a name that is declared too, such as a kernel's"
        exit 1
    fi
    programs=$((programs + 1))
done < <(grep -l '^#line 1 "preamble"' ./*.cl)
echo "$programs programs leave every name free"
((programs > 0))
