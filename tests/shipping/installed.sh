#!/usr/bin/env bash
# installed.sh BUILD prefix|TGZ|DEB: installs or packs the build, moves the result, and uses it there.
# shellcheck source=tests/shipping/common.sh
source "$(dirname "$0")/common.sh"
build=$1 form=$2
prefix="$scratch/moved here"

case $form in
prefix)
    # Unlike `cmake --install`, a component's install leaves a real install's manifest alone.
    cmake --install "$build" --component Unspecified --prefix "$scratch/first" >/dev/null
    mv first "$prefix"
    ;;
TGZ)
    cpack --config "$build/CPackConfig.cmake" -G TGZ -B "$scratch/packed"
    tar -xf packed/cltick-*.tar.gz
    mv cltick-* "$prefix"
    ;;
DEB)
    needs dpkg-deb dpkg-shlibdeps file
    cpack --config "$build/CPackConfig.cmake" -G DEB -B "$scratch/packed"
    expect 'libopencl1.*libc6.*libdw.*libjansson' dpkg-deb --field packed/cltick_*.deb Depends
    expect '^libcltick 0 cltick' dpkg-deb --info packed/cltick_*.deb shlibs
    expect ldconfig dpkg-deb --info packed/cltick_*.deb postinst
    dpkg-deb --extract packed/cltick_*.deb root
    mv root/usr "$prefix"
    ;;
esac
rm -rf packed

libdir=$(dirname "$(find "$prefix" -name libcltick.so)")
for file in bin/cltick include/cltick.h{,pp} share/man/man1/cltick.1 share/doc/cltick/copyright; do
    [[ -s $prefix/$file ]] || fail "$file is missing"
done
[[ -e $libdir/$(<"$prefix/share/cltick/layers/cltick.lay") ]] || fail "cltick.lay names no library"
! grep -rIF -e "$build" -e "$scratch" "$prefix" || fail "a file names where it was made"
! readelf --dynamic "$libdir/libcltick.so" "$prefix/bin/cltick" | grep -F "$build" ||
    fail "a run path leads to the build"

build_with_cmake -DCMAKE_PREFIX_PATH="$prefix"

# The Debian package counts on being where the system looks for libraries.
[[ $form != DEB ]] || export LD_LIBRARY_PATH=$libdir
# pkg-config escapes spaces with backslashes.
# shellcheck disable=SC2162
read -a flags < <(PKG_CONFIG_PATH=$libdir/pkgconfig pkg-config --cflags --libs cltick)
[[ $form != DEB || ${flags[*]} != *rpath* ]] || fail "the Debian package hands out a run path"
"${CC:-cc}" consumer/main.c -o by-pkg-config "${flags[@]}"
expect 'main job done' ./by-pkg-config
expect "=> $prefix/.*libcltick" ldd by-pkg-config

# The command must find the library that moved with it.
unset LD_LIBRARY_PATH
expect 'main job done' "$prefix/bin/cltick" run -o job.cltick -- consumer/build/consumer
expect 'running sums' "$prefix/bin/cltick" report job.cltick
