#!/usr/bin/env bash
# loaders.sh COMMAND LIBRARY LOADER HOST PLUGIN FAKE_DRIVER: cltick uses the program's own loader.
# shellcheck source=tests/shipping/common.sh
source "$(dirname "$0")/common.sh"
cltick=$1 library=$2 loader=$3 host=$4 plugin=$5 fake_driver=$6

# As in a Python wheel, this plug-in has its own copy of the loader, under another name. Only that
# one finds PoCL: the system's finds the fake driver. The new texts are as long as the old.
bundle() {
    LC_ALL=C sed 's/libOpenCL\.so\.1/libOpenCL-a.so/g; s/OCL_ICD_VENDORS/OCL_ICD_BUNDLED/g' "$1" >"$2"
}
bundle "$loader" libOpenCL-a.so
bundle "$plugin" wheel.so
export OCL_ICD_BUNDLED=$OCL_ICD_VENDORS OCL_ICD_VENDORS=$fake_driver
folders=$PWD:${library%/*}
preload=LD_PRELOAD=${library##*/} layer=OPENCL_LAYERS=$library

mkdir missing no_layers
# The search for the system's loader ends at this file, which does not load.
touch missing/libOpenCL.so.1
LC_ALL=C sed 's/OPENCL_LAYERS/OPENCL_UNUSED/g' "$loader" >no_layers/libOpenCL.so.1

for system in installed missing; do
    export LD_LIBRARY_PATH=$PWD/$system:$folders
    expect '^none 6 6; loaders 1$' "$host" wheel.so
    expect '^link 6 6; loaders 1$' env "$preload" "$host" wheel.so
    expect '^layer 6 6; loaders 1$' env "$layer" "$host" wheel.so
    expect '^layer 6 6; loaders 1$' "$cltick" run -- "$host" wheel.so
done

# The profiler brings a loader that runs layers, which must not take the bundled one's place.
export LD_LIBRARY_PATH=$PWD/no_layers:$folders
expect '^layer 6 6; ' "$cltick" run -- "$host" wheel.so
# It serves a program that asks for a loader by name, whatever its search path.
expect '^layer 6 6; loaders 1$' env OCL_ICD_VENDORS="$OCL_ICD_BUNDLED" "$cltick" run -- \
    env LD_LIBRARY_PATH="$LD_LIBRARY_PATH" "$host" "$plugin"

# A loader that the program opened by its path, and that ignores layers.
export LD_LIBRARY_PATH=$PWD/missing:$folders
expect '^link 6 6; loaders 1$' env OCL_ICD_VENDORS="$OCL_ICD_BUNDLED" "$preload" "$layer" "$host" \
    no_layers/libOpenCL.so.1 "$plugin"

# Two loaders with different platforms. The fake driver's sums mean nothing.
export LD_LIBRARY_PATH=$folders
expect '^link .*; link 6 6; loaders 2$' env "$preload" "$host" "$plugin" wheel.so
expect '^layer .*; layer 6 .*; loaders 2$' env "$layer" "$host" "$plugin" wheel.so
expect '^layer 6 6; layer .*; loaders 2$' "$cltick" run -- "$host" wheel.so "$plugin"
