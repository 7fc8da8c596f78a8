"""Primitives along some of an array's axes."""

import math
from typing import Any, TypeAlias

import numpy as np
from pyopencl.array import Array

from . import _layout, _snippets, _types
from ._call import Call, Shape, limit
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


def lines(call: Call, array: Array, axes: list[int]) -> Array:
    """A run in which the items along those axes are neighbours."""
    others = [axis for axis in range(array.ndim) if axis not in axes]
    return _layout.flat(call, _layout.transposed(array, others + axes))


def _steps(call: Call, count: int, map: str, length: int) -> Array:
    steps = call.temporary((count,), _types.INDEX)
    call.run("Scan", count=count, output=steps, map=map, operands={"length": np.int64(length)})
    return steps


def _line_numbers(call: Call, count: int, length: int) -> Array:
    return _steps(call, count, "i > 0 && i % length == 0", length)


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
    result, length = call.new(tuple(lengths), dtype, out), items_along(a, tuple(axes))
    segments = {"count": result.size, "input": lines(call, a, axes), "input_limit": limit(a.size)}
    segments["offsets"] = _steps(call, result.size + 1, "i ? length : 0", length)
    if output == "output_index":
        extremes = call.temporary(result.shape, a.dtype)
        call.run("SegmentedReduce", output=extremes, **segments, **fields)
        extreme = _types.element(a.dtype, "extremes", "i / length")
        fields = {
            "map": f"x == {extreme} || x != x ? i % length : length",
            "operands": {"extremes": extremes, "length": np.int64(length)},
            **_snippets.operator("min", dtype),
        }
    call.run("SegmentedReduce", output=result, **segments, **fields)
    return result


def _in_place_of(call: Call, shape: Shape, axis: int, found: Array, out: Array | None) -> Array:
    """The result of that shape whose lines along `axis` are `found`."""
    turned = _layout.reshaped(found, (*shape[:axis], *shape[axis + 1 :], shape[axis]))
    return _layout.copy(
        call, _layout.moved_axis(turned, len(shape) - 1, axis), call.new(shape, found.dtype, out)
    )


def scan(call: Call, axis: int, out: Array | None, dtype: Any, fields: Fields) -> Array:
    a = call.source
    keys, found = _line_numbers(call, a.size, a.shape[axis]), call.temporary((a.size,), dtype)
    call.run(
        "ScanByKey", count=a.size, keys=keys, input=lines(call, a, [axis]), output=found, **fields
    )
    return _in_place_of(call, a.shape, axis, found, out)


def sort(
    call: Call, axis: int, dtype: Any, out: Array | None, output: str, fields: Fields
) -> Array:
    a = call.source
    count, length = a.size, np.int64(a.shape[axis])
    order, found = call.temporary((count,), _types.INDEX), call.temporary((count,), dtype)
    keys = lines(call, fields["input"], [axis])
    call.run("Sort", count=count, input=keys, output_indices=order, descending=fields["descending"])
    rows = _layout.transform(
        call,
        call.temporary((count,), _types.INDEX),
        "x / length",
        input=order,
        operands={"length": length},
    )
    call.run("Sort", count=count, input=rows, values_input=order, values_output=order)
    if output == "output_indices":
        _layout.transform(call, found, "x % length", input=order, operands={"length": length})
    elif count:
        call.run("Gather", count=count, indices=order, columns=[(lines(call, a, [axis]), found)])
    return _in_place_of(call, a.shape, axis, found, out)
