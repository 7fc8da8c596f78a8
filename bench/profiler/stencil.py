"""A PyOpenCL program with timers of its own: relaxes a grid, and prints its events' totals as JSON."""

import json
import sys

import numpy as np
import pyopencl as cl

SIDE = 1024
SOURCE = """
kernel void relax(global const float *from, global float *to) {
    size_t side = get_global_size(0), x = get_global_id(0), y = get_global_id(1), i = y * side + x;
    bool inside = x > 0 && y > 0 && x < side - 1 && y < side - 1;
    to[i] = inside ? (from[i - 1] + from[i + 1] + from[i - side] + from[i + side]) / 4 : from[i];
}
"""


def main(steps: int) -> None:
    context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
    queue = cl.CommandQueue(context, properties=cl.command_queue_properties.PROFILING_ENABLE)
    relax = cl.Program(context, SOURCE).build().relax
    grid = np.zeros((SIDE, SIDE), np.float32)
    grid[0] = 1
    buffers = [cl.Buffer(context, cl.mem_flags.READ_WRITE, grid.nbytes) for _ in range(2)]

    events = {"write buffer": [cl.enqueue_copy(queue, buffers[0], grid)], "relax": []}
    for _ in range(steps):
        events["relax"].append(relax(queue, grid.shape, None, *buffers))
        buffers.reverse()
    events["read buffer"] = [cl.enqueue_copy(queue, grid, buffers[0])]
    if steps and not grid[1, 1] > 0:
        sys.exit("the heat did not spread: the kernel did not run")
    totals = {name: sum(e.profile.end - e.profile.start for e in es) for name, es in events.items()}
    print(json.dumps(totals))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 200)
