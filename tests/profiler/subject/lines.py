"""Calls OpenCL from known lines, through PyOpenCL. Tests find them by their comments."""

import numpy as np
import pyopencl as cl
import pyopencl.array

queue = cl.CommandQueue(cl.create_some_context(interactive=False))
array = cl.array.to_device(queue, np.zeros(8, np.float32))


def größe():
    return array.get()  # inner


for _ in range(300):
    array.get()  # outer
    größe()
