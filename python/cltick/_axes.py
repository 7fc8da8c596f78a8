"""Reductions and scans along axes."""

import math
from typing import Any, TypeAlias

from pyopencl.array import Array

from . import _layout
from ._call import Call
from ._snippets import Fields

Axes: TypeAlias = int | tuple[int, ...] | None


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


def reduce(
    call: Call,
    axes: list[int],
    out: Array | None,
    keepdims: bool,
    dtype: Any,
    output: str,
    fields: Fields,
) -> Array:
    raise NotImplementedError("cltick cannot yet reduce along some of an array's axes")


def scan(call: Call, axis: int, out: Array | None, dtype: Any, fields: Fields) -> Array:
    raise NotImplementedError("cltick cannot yet scan along one of an array's axes")
