#!/usr/bin/env bash
# manual.sh SOURCE OPENCL_INCLUDE CC CXX: the manual's C compiles silently as C11, and its C++ as
# C++17 and C++20. A block with no `main` becomes a function's body, and sees manual.h.
# shellcheck source=tests/shipping/common.sh
source "$(dirname "$0")/common.sh"
root=$1 opencl=$2 cc=$3 cxx=$4

awk -v given="$here/manual.h" '
    /^```(c|cpp)$/ { suffix = substr($0, 4); first = FNR + 1; text = ""; next }
    suffix && /^```$/ {
        file = "fragments." suffix
        place = "#line " first " \"" FILENAME "\"\n"
        if (text ~ /int main\(/)
            print place text >("program" NR "." suffix)
        else
            print (started[file]++ ? "" : "#include \"" given "\"\n") \
                "void fragment" NR "(void) {\n" place text "}" >file
        suffix = ""
    }
    suffix { text = text $0 "\n" }' "$root/README.md" "$root"/docs/*.md
[[ -s fragments.c && -s fragments.cpp ]] || fail "the manual has no examples"

flags=(-fsyntax-only -Wall -Wextra -Werror -Wno-unused-variable -I "$root/include"
    -idirafter "$opencl")
"$cc" -std=c11 "${flags[@]}" ./*.c
for standard in 17 20; do
    "$cxx" -std=c++$standard "${flags[@]}" ./*.cpp
done
