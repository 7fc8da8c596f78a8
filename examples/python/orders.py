"""cltick from PyOpenCL: what share of revenue do the largest orders bring?

Run it as: OPENCL_LAYERS=libcltick.so python3 orders.py
"""

import cltick
import numpy as np
import pyopencl as cl
from pyopencl.array import Array, to_device


def show(step: str, result: Array) -> None:
    profile = result.events[-1].profile
    print(f"{step:<8} {(profile.end - profile.start) / 1e6:8.3f} ms")


def main() -> None:
    context = cl.create_some_context(interactive=False)
    queue = cl.CommandQueue(context, properties=cl.command_queue_properties.PROFILING_ENABLE)
    cents = np.random.default_rng(1).lognormal(8, 1, 1_000_000).astype(np.uint32)
    orders = to_device(queue, cents)
    least = np.uint32(10_000)

    # The first round builds the kernels. `count` stays on the device, so nothing here waits.
    for _ in range(2):
        large, count = cltick.compact(orders, "x >= least", operands={"least": least})
        ranked = cltick.sort(large, descending=True, count=count)
        running = cltick.scan(ranked, dtype=np.uint64, count=count)
        revenue = cltick.reduce(orders, dtype=np.uint64)

    queue.finish()
    for step, result in dict(compact=large, sort=ranked, scan=running, reduce=revenue).items():
        show(step, result)
    totals, total = running.get()[: count.get()[0]], revenue.get()[0]
    print(
        f"{len(totals)} orders of {least} cents or more bring {totals[-1] / total:.1%} of revenue"
    )

    expected = np.sort(cents[cents >= least])[::-1].cumsum(dtype=np.uint64)
    if not np.array_equal(totals, expected) or total != cents.sum(dtype=np.uint64):
        raise SystemExit("NumPy disagrees")


if __name__ == "__main__":
    main()
