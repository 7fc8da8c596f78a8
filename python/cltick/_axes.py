"""Primitives along some of an array's axes."""

import functools
import math
from typing import Any, TypeAlias

from pyopencl.array import Array

from . import _layout
from ._call import Call, Shape, is_packed
from ._descriptor import Fields
from ._header import constants

Axes: TypeAlias = int | tuple[int, ...] | None

_EXTREMES = constants["MIN"], constants["MAX"]


def some(array: Array, axis: int | tuple[int, ...]) -> list[int] | None:
    """The named axes in order, or None if they are all of the array's."""
    if not isinstance(axis, tuple):
        # As in NumPy, an array with no axes passes for one with one.
        axis = _layout.checked_axis(axis, array.ndim or 1)
        return [axis] if array.ndim > 1 else None
    axes = sorted(_layout.checked_axis(each, array.ndim) for each in axis)
    if len(set(axes)) < len(axes):
        raise ValueError(f"an axis is named twice in {axis}")
    return axes if len(axes) < array.ndim else None


def items_along(array: Array, axis: Axes) -> int:
    axes = None if axis is None else some(array, axis)
    items: int = array.size if axes is None else math.prod(array.shape[k] for k in axes)
    return items


@functools.lru_cache(1024)
def rows_of(shape: Shape, first: int, last: int) -> Fields:
    """The fields for the rows along neighbouring axes of a packed array."""
    inner = math.prod(shape[last + 1 :])
    rows = {"length": math.prod(shape[first : last + 1]), "inner": inner}
    return {"count": math.prod(shape[:first]) * inner, "rows": rows}


def are_single(array: Array, axes: list[int]) -> bool:
    """Whether the array is packed, and each row along these axes is one item."""
    is_plain = is_packed(array.shape, array.strides, array.dtype.itemsize)
    return is_plain and all(array.shape[k] == 1 for k in axes)


def reduce(
    call: Call,
    axes: list[int],
    out: Array | None,
    keepdims: bool,
    dtype: Any,
    output: str,
    fields: Fields,
) -> Array:
    a = call.source
    lengths = [1 if k in axes else n for k, n in enumerate(a.shape) if keepdims or k not in axes]
    result = call.new(tuple(lengths), dtype, out)
    if fields.get("op") in _EXTREMES and output == "output" and are_single(a, axes):
        return _layout.copy_packed(call, a, result)
    first, last = (axes[0], axes[-1]) if axes else (0, -1)
    if last - first >= len(axes) or not is_packed(a.shape, a.strides, a.dtype.itemsize):
        # Some order of the axes may be packed, as for a transposed matrix. Else the last is copied.
        others = [axis for axis in range(a.ndim) if axis not in axes]
        first, turned = 0, _layout.transposed(a, axes + others)
        if not is_packed(turned.shape, turned.strides, a.dtype.itemsize):
            first, turned = len(others), _layout.packed(call, _layout.transposed(a, others + axes))
        a, last = turned, first + len(axes) - 1
    call.run("ReduceRows", input=a, **{output: result}, **rows_of(a.shape, first, last), **fields)
    return result
