"""cltick from PyOpenCL: what share of revenue do the largest orders bring?"""

import cltick
import numpy as np
import pyopencl as cl
from pyopencl.array import to_device


def main() -> None:
    context = cl.create_some_context(interactive=False)
    queue = cl.CommandQueue(context, properties=cl.command_queue_properties.PROFILING_ENABLE)
    cents = np.random.default_rng(1).lognormal(8, 1, 1_000_000).astype(np.int32)
    orders = to_device(queue, cents)
    least = 10_000

    # The first round builds the kernels. How many orders are large stays on the device.
    for _ in range(2):
        with cltick.profile(queue) as report:
            large = cltick.compact(orders, "x > least", operands={"least": least})
            running = cltick.cumsum(cltick.sort(large, descending=True))
            revenue = cltick.sum(orders)
    print(report)

    totals, total = running.get(), revenue.get()
    print(f"{len(totals)} orders of over {least} cents bring {totals[-1] / total:.1%} of revenue")

    expected = np.sort(cents[cents > least])[::-1].cumsum()
    if not np.array_equal(totals, expected) or total != cents.sum():
        raise SystemExit("NumPy disagrees")


if __name__ == "__main__":
    main()
