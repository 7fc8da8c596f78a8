"""The queue, the comparison with NumPy, and arrays in the layouts that people hold."""

import os

import cltick
import numpy as np
import pyopencl as cl
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from pyopencl.array import Array, to_device

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context, properties=cl.command_queue_properties.PROFILING_ENABLE)

# Each type is another program to compile, so the usual run gives each function only a few.
THOROUGH = bool(os.environ.get("THOROUGH"))
REALS = "? u1 i1 u2 i2 u4 i4 u8 i8 f2 f4".split() + ["f8"] * bool(queue.device.double_fp_config)

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=150 if THOROUGH else 25,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def device(values, dtype=None):
    return to_device(queue, np.array(values, dtype, order="C"))


def same(result, expected):
    """The shape, the type and the values."""
    np.testing.assert_array_equal(result.get(), np.asarray(expected), strict=True)


def held_as(host, whole):
    """The view `host` of `whole`, on the device. PyOpenCL's own slicing lacks some of NumPy's."""
    if not host.size:
        return device(host)
    offset = host.__array_interface__["data"][0] - whole.__array_interface__["data"][0]
    memory = device(whole).base_data
    return Array(queue, host.shape, host.dtype, data=memory, offset=offset, strides=host.strides)


@st.composite
def views(draw, *usual, also=REALS, values=None, min_dims=0, max_dims=3):
    """One array on the host and on the device: sliced, reversed, transposed or with new axes."""
    dtype = np.dtype(draw(st.sampled_from([*usual, *also] if THOROUGH else usual)))
    shape = draw(arrays.array_shapes(min_dims=min_dims, max_dims=max_dims, min_side=1, max_side=7))
    if values is None:
        # Sums and products of these are exact in any order.
        values = [0, 1, 2, -1] + [-0.0, np.nan, np.inf] * (dtype.kind == "f")
        values += [1j, 1 - 1j] * (dtype.kind == "c")
    picks = draw(st.integers(0, 2**32))
    pool = np.array(draw(st.lists(st.sampled_from(values), min_size=1, max_size=5)))
    whole = np.array(np.random.default_rng(picks).choice(pool, shape).astype(dtype))
    cuts = [slice(None), slice(None), slice(1, None), slice(None, None, 2), slice(None, None, -1)]
    host = whole[(*(draw(st.sampled_from(cuts)) for _ in shape), ...)]
    host = host.transpose(draw(st.permutations(range(host.ndim))))
    if host.ndim < max_dims and draw(st.booleans()):
        host = np.expand_dims(host, draw(st.integers(0, host.ndim)))
    return host, held_as(host, whole)


def axis_of(data, host):
    return data.draw(st.sampled_from([None, *range(-1, host.ndim)] if host.ndim else [None]))


def agree(name, host, array, *arguments, **keywords):
    """cltick's function gives what NumPy's does, or raises what it raises."""
    try:
        with np.errstate(all="ignore"):
            expected = getattr(np, name)(host, *arguments, **keywords)
    except (ValueError, IndexError) as error:
        with np.testing.assert_raises(type(error)):
            getattr(cltick, name)(array, *arguments, **keywords).get()
    else:
        same(getattr(cltick, name)(array, *arguments, **keywords), expected)
