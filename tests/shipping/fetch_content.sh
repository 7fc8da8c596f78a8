#!/usr/bin/env bash
# fetch_content.sh SOURCE: a project takes cltick from a git URL, with nothing installed.
# shellcheck source=tests/shipping/common.sh
source "$(dirname "$0")/common.sh"
needs git

# A new repository of the files as they are now, committed or not.
mkdir repository
cp -r "$1"/{CMakeLists.txt,cmake,icd,include,kernels,runtime} repository
export GIT_CONFIG_GLOBAL=/dev/null
git -C repository init --quiet --initial-branch main
git -C repository add .
git -C repository -c user.name=test -c user.email= commit --quiet --message cltick

build_with_cmake -DCLTICK_URL="file://$scratch/repository"
expect 'CMAKE_BUILD_TYPE:STRING=$' cat consumer/build/CMakeCache.txt
expect 'Total Tests: 0' ctest --test-dir consumer/build --show-only
