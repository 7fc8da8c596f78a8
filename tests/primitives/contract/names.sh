#!/usr/bin/env bash
# names.sh TEST_PRIMITIVES
# Asks clang what is declared and defined where a preamble begins, in each program of
# dump-programs that has one. Only result_t and names that start with cltick_ may be. Run it on PoCL.
set -euo pipefail

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
"$(dirname "$0")/../../../kernels/dump-programs" "$1" "$folder"
cd "$folder"

# The macros, and the declarations at file scope, enumerators included, that are not clang's own.
names() {
    local clang=(clang -x cl -w "@$source.flags" "$1")
    "${clang[@]}" -E -dM | sed -E 's/^#define (\w+).*/\1/'
    "${clang[@]}" -fsyntax-only -Xclang -ast-dump |
        grep -E '^.-\w+Decl|^...-EnumConstantDecl' | grep -v ' implicit ' |
        sed -E "s/ '.*//; s/ definition$//; s/.* //" | grep -Ev '^(struct|union)$|:'
}

touch nothing
programs=0
while read -r source; do
    sed '/^#line 1 "preamble"/,$d' "$source" >ours
    names nothing | sort -u >builtin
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
