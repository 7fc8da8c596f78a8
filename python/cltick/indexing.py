"""NumPy's selection by conditions and by indices."""

import math
from typing import Any, Literal

import numpy as np
from pyopencl.array import Array

from . import _layout, _types
from ._call import Call, Options, Source, Unpack, limit, numpy_call, view
from ._layout import flat, packed
from ._results import Counted

Mode = Literal["raise", "wrap", "clip"]

# Where the index `x` leads among `n` items. Under "raise" it may still be out of range.
_PLACES = {
    "raise": "({x} < 0 ? {x} + n : {x})",
    "wrap": "(({x} % n + n) % n)",
    "clip": "clamp({x}, 0L, n - 1)",
}


def flatnonzero(a: Source, *, out: Array | None = None, **options: Unpack[Options]) -> Counted:
    """The indices, in C order, of the items that are not zero.

    >>> cltick.flatnonzero(a > 2).get()
    array([0, 2, 4])
    """
    call = numpy_call(a, options)
    items = call.source
    indices, found = call.new((items.size,), _types.INDEX, out), call.new_count()
    call.run(
        "Compact",
        count=items.size,
        device_count=call.count,
        input=flat(call, items),
        predicate=_types.nonzero(items.dtype),
        output_indices=indices,
        output_count=found,
    )
    return Counted(indices, found)


def compress(
    condition: Any,
    a: Source,
    axis: int | None = None,
    out: Array | None = None,
    **options: Unpack[Options],
) -> Counted:
    """The items, or the slices along `axis`, at which `condition` holds.

    >>> cltick.compress(a > 2, a).get()
    array([3, 4, 5], dtype=int32)
    """
    call = numpy_call(a, options)
    is_counted = isinstance(condition, Counted)
    condition = call.take(condition) if is_counted else _layout.on_device(call, condition, bool)
    if len(condition.shape) != 1:
        raise ValueError(f"condition must have one axis, not shape {condition.shape}")
    if axis is None:
        axis, shape, items = 0, (call.source.size,), flat(call, call.source)
    else:
        axis = _layout.checked_axis(axis, call.source.ndim)
        front = _layout.moved_axis(call.source, axis, 0)
        shape, items = front.shape, _layout.rows(call, front) if front.size else None
    if condition.size > shape[0]:
        raise IndexError(f"condition has {condition.size} items, but the axis only {shape[0]}")
    if axis and out is not None:
        raise ValueError("compress takes out= only along the first axis")
    kept, found = call.new((condition.size, *shape[1:]), call.source.dtype, out), call.new_count()
    call.run(
        "Compact",
        count=condition.size,
        device_count=call.count,
        input=items,
        mask=_layout.mask(call, condition),
        output=None if items is None else _layout.rows(call, kept),
        output_count=found,
    )
    return Counted(_layout.moved_axis(kept, 0, axis), found, axis)


def _indices(call: Call, indices: Any, length: int, mode: Mode) -> Array:
    """Takes in indices to `length` items, and under "raise" has the device check them."""
    if mode not in _PLACES:
        raise ValueError(f"mode is one of {tuple(_PLACES)}, not {mode!r}")
    if isinstance(indices, Counted):
        indices = call.take(indices)
        if indices.ndim > 1:
            raise ValueError("indices with a count on the device must have one axis")
    else:
        is_empty = isinstance(indices, (list, tuple)) and not indices
        indices = _layout.on_device(call, indices, np.int64 if is_empty else None)
    if indices.dtype.kind not in "biu":
        raise TypeError(f"indices must be integers, not {indices.dtype}")
    if indices.size and not length and call.count is None:
        raise IndexError("there are indices, but the array is empty")
    indices = packed(call, indices)
    if mode == "raise" or not length:
        stray = "x < -n || x >= n" if indices.dtype.kind == "i" else "x >= n"
        error = f"an index is out of range for {length} items"
        fields = {"operands": {"n": np.int64(length)}, "device_count": call.count}
        call.forbid(indices, stray, IndexError, error, **fields)
    return indices


def take(
    a: Array,
    indices: Any,
    axis: int | None = None,
    out: Array | None = None,
    mode: Mode = "raise",
    **options: Unpack[Options],
) -> Source:
    """The items, or the slices along `axis`, at the indices.

    Under "raise", an index out of range raises IndexError when the result is read.

    >>> cltick.take(a, [2, -1]).get()
    array([4, 5], dtype=int32)
    """
    call = Call(a, **options)
    shape = call.take_whole(a).shape if axis is not None else (call.take_whole(a).size,)
    axis = _layout.checked_axis(axis or 0, len(shape))
    before, length, after = shape[:axis], shape[axis], shape[axis + 1 :]
    indices = _indices(call, indices, length, mode)
    if call.count is not None and axis:
        raise ValueError("indices with a count on the device go along the first axis: use trim()")
    result = call.new(before + indices.shape + after, a.dtype, out)
    if not result.size or not length:
        return call.like_source(result)

    source = packed(call, a)
    word = _types.word(a.dtype.itemsize, source.offset, result.offset)
    row = math.prod(after) * a.dtype.itemsize // word.itemsize
    operands = {"words": _layout.as_words(source, word), "n": np.int64(length)}
    fields: dict[str, Any] = {"operands": operands}
    if row == 1 and not axis:
        place = _PLACES[mode].format(x="(long)x")
        map, target = f"words[{place}]", view(result, result.shape, result.strides, word)
        fields |= {"input": indices, "device_count": call.count}
    else:
        if packed(call, result) is not result:
            raise ValueError("out must be C-contiguous")
        operands |= {"indices": indices, "m": np.uint64(indices.size), "row": np.uint64(row)}
        place = _PLACES[mode].format(x="(long)indices[i / row % m]")
        map = f"words[(i / row / m * n + {place}) * row + i % row]"
        target = _layout.as_words(result, word)
    _layout.transform(call, target, f"(ulong){place} < n ? {map} : 0", **fields)
    return call.like_source(result)


def put(a: Array, ind: Any, v: Any, mode: Mode = "raise", **options: Unpack[Options]) -> Array:
    """Writes the values, repeated if they are too few, at the indices of the flattened array.

    It gives a view of `a`. Under "raise", an index out of range is skipped, and raises IndexError
    when that view is read.

    >>> cltick.put(a.copy(), [0, -1], 9).get()
    array([9, 1, 4, 1, 9], dtype=int32)
    """
    call = Call(a, **options)
    indices = _indices(call, ind, call.take_whole(a).size, mode)
    if isinstance(v, Counted) and v.count is not call.count:
        raise ValueError("values with a count on the device need indices with the same count")
    values = call.take(v) if isinstance(v, Counted) else _layout.on_device(call, v, a.dtype)
    if indices.size and values.size and a.size:
        values = _layout.converted(call, values, a.dtype)
        if values.size < indices.size:
            values = packed(call, values)
            repeats = -(-indices.size // values.size)
            values = packed(call, view(values, (repeats, values.size), (0, a.dtype.itemsize)))
        place = _PLACES[mode].format(x="(long)x")
        target, address, operands = _layout.addresses(a, place)
        places = _layout.transform(
            call,
            call.temporary(indices.shape, _types.INDEX),
            f"(ulong){place} < n ? {address} : -1",
            input=indices,
            operands={"n": np.int64(a.size), **operands},
            device_count=call.count,
        )
        extent = {"count": indices.size, "device_count": call.count}
        columns = [(values, target)]
        call.run(
            "Scatter", indices=places, indexed_limit=limit(target.size), columns=columns, **extent
        )
    return call.checked(a)
