/* The device table's drivers: what each does beyond, or short of, what OpenCL promises. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_DEVICE_DRIVERS_H
#define CLTICK_RUNTIME_PRIMITIVES_DEVICE_DRIVERS_H

#include "runtime/primitives/device/facts.h"

enum {
    /* The whole test suite has passed on it, so its programs need no check. */
    DRIVER_IS_TRUSTED = 1 << 0,
    /* An in-order queue keeps its order even after a cancelled command. */
    DRIVER_KEEPS_ORDER = 1 << 1,
    /* Each group runs on a thread of its own until it ends, so the CPU engine can be used. */
    DRIVER_RUNS_THREADS = 1 << 2,
    /* See FORWARD_PROGRESS in kernels/arch/arch.cl. */
    DRIVER_MAKES_PROGRESS = 1 << 3,
    /* NVIDIA's compiler: it takes PTX and a cap on registers, and misreports a kernel's largest
     * group. */
    DRIVER_IS_NVIDIA = 1 << 4,
    /* Mesa runs only LLVM's inliner, which hides the types of struct copies, so that they stay in
     * scratch memory. An option leaves the inlining to Mesa itself, which 22.3 gets wrong.
     * From 26.2 on, the option is refused. */
    DRIVER_INLINES_TWICE = 1 << 5,
    /* These three are explained in kernels/arch/workarounds.cl. */
    DRIVER_LOSES_COPIED_WRITES = 1 << 6,
    DRIVER_LIMITS_LOOPS = 1 << 7,
    DRIVER_CONFUSES_NEIGHBOURS = 1 << 8,
    /* PoCL turns a group into loops between its barriers. It loses its way in code that LLVM has
     * optimised first, and optimises afterwards in any case. */
    DRIVER_NEEDS_PLAIN_BRANCHES = 1 << 9,
    /* As DRIVER_INLINES_TWICE, where the kernels' text has to do the option's job. */
    DRIVER_INLINES_BEST_ALONE = 1 << 10,
    /* PoCL 4 to 6 optimise first whatever they are told, so they get the portable kernels, in
     * groups of one work-item. */
    DRIVER_MISCOMPILES_GROUPS = 1 << 11,
    /* Explained in kernels/arch/workarounds.cl. */
    DRIVER_COPIES_KERNELS = 1 << 12,
    /* Mesa unrolls no loop for Zink, which leaves arrays in scratch: see compile/unroll.h. */
    DRIVER_NEEDS_UNROLLING = 1 << 13,
    /* Explained in kernels/arch/workarounds.cl. */
    DRIVER_SPLITS_VECTORS = 1 << 14,
    /* Asked for a program's binary, PoCL translates every kernel to a form that no launch uses. It
     * also takes bitcode as a binary, which costs nothing to get. */
    DRIVER_TAKES_BITCODE = 1 << 15,
    /* The CPU is AMD's, which PoCL's compiler may take for one of Intel's. */
    DRIVER_RUNS_ON_ZEN = 1 << 16,
};

unsigned driver_traits(const struct device_facts *facts);

#endif
