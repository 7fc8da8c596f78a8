"""Runs a primitive from a known line, through cltick's package."""

import cltick
import numpy as np
import pyopencl as cl
from pyopencl.array import to_device

queue = cl.CommandQueue(cl.create_some_context(interactive=False))
cltick.sum(to_device(queue, np.zeros(8, np.float32)), label="total").get()  # sum
