"""NumPy's selection by conditions and by indices."""

import functools
import math
from typing import Any, Literal

import numpy as np
from pyopencl.array import Array

from . import _layout, _types
from ._call import Call, Options, Shape, Source, Unpack, is_packed, numpy_call, view
from ._layout import flat, packed
from ._results import Counted

Mode = Literal["raise", "wrap", "clip"]

# Where the index `x` leads among `n` items. Under "raise" it may still be out of range.
_PLACES = {
    "raise": "({x} < 0 ? (long){x} + {n} : (long){x})",
    "wrap": "(((long){x} % {n} + {n}) % {n})",
    "clip": "clamp((long){x}, 0L, {n} - 1)",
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
    """Takes in indices to `length` items."""
    if mode not in _PLACES:
        raise ValueError(f"mode is one of {tuple(_PLACES)}, not {mode!r}")
    if isinstance(indices, Counted):
        indices = call.take(indices)
        call.numbers_in(indices)
    elif type(indices) is not Array:
        is_empty = isinstance(indices, (list, tuple)) and not indices
        indices = _layout.on_device(call, indices, np.int64 if is_empty else None)
    if indices.dtype.kind not in "biu" or not indices.dtype.isnative:
        raise TypeError(f"indices must be integers, not {indices.dtype}")
    if indices.size and not length:
        error = "there are indices, but the array is empty"
        if call.count is None:
            raise IndexError(error)
        call.forbid(call.count, 1, 2**63 - 1, lambda _: IndexError(error))
    return packed(call, _layout.zeros_and_ones(call, indices))


def _alarm(call: Call, length: int | str) -> tuple[Array, int]:
    return call.alarm(lambda _: IndexError(f"an index is out of range for {length} items"))


@functools.cache
def _place(mode: Mode, x: str, is_counted: bool) -> tuple[str, str]:
    """Where an index leads, and whether that is an item. A counted array has `*used` of its `n`."""
    used = "clamp((long)*used, 0L, n)" if is_counted else "n"
    place = _PLACES[mode].format(x=x, n=f"max({used}, 1L)" if is_counted else used)
    return place, f"(ulong){place} < {used}"


@functools.cache
def _taking(mode: Mode, by_rows: bool, is_counted: bool) -> str:
    """The map that gives a word of the result. `row` is how many words a slice has."""
    place, is_item = _place(mode, "indices[i / row % m]" if by_rows else "x", is_counted)
    word = f"words[(i / row / m * n + {place}) * row + i % row]" if by_rows else f"words[{place}]"
    return f"{is_item} ? {word} : 0"


def take(
    a: Source,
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
    a, used = call.source, call.forget_count()
    is_counted = used is not None
    before: Shape = ()
    length, after = a.size, before
    if axis is not None:
        axis = _layout.checked_axis(axis, a.ndim or 1)
        shape = a.shape or (1,)
        before, length, after = shape[:axis], shape[axis], shape[axis + 1 :]
    if is_counted and a.ndim > 1 and axis != 0:
        raise ValueError("an array with a count on the device is taken along axis 0: use trim()")
    indices = _indices(call, indices, length, mode)
    if call.count is not None and axis:
        raise ValueError("indices with a count on the device go along the first axis: use trim()")
    extent: dict[str, Any] = {"n": length, "used": used} if is_counted else {"n": length}
    operands, writes, check = extent.copy(), None, None
    # Among no items, even an index that is wrapped or clipped strays.
    if (mode == "raise" or is_counted) and length and indices.size:
        alarm, operands["ticket"] = _alarm(call, "the counted" if is_counted else length)
        writes = {"alarm": alarm}
        check = f"if (!({_place(mode, 'x', is_counted)[1]})) *alarm = ticket;"
    result = call.new(before + indices.shape + after, a.dtype, out)
    source = packed(call, a)
    word = _types.carrier(a.dtype, source.offset, result.offset, *result.strides[-1:])
    row = math.prod(after) * a.dtype.itemsize // word.itemsize
    by_rows, map, target = row != 1 or bool(axis), None, None
    if length and not by_rows:
        operands["words"] = _layout.as_words(source, word)
        target = result if word is a.dtype else view(result, result.shape, result.strides, word)
        map = _taking(mode, False, is_counted)
    # One pass over the indices checks them, and takes the items that are single words.
    if map or writes:
        call.run(
            "Transform",
            count=indices.size,
            device_count=call.count,
            input=indices,
            output=target,
            map=map,
            statement=check,
            operands=operands,
            writes=writes,
        )
    if length and by_rows and result.size:
        if packed(call, result) is not result:
            raise ValueError("out must be C-contiguous")
        operands = {"words": _layout.as_words(source, word), **extent, "row": row}
        operands |= {"indices": indices, "m": indices.size}
        target = _layout.as_words(result, word)
        _layout.transform(call, target, _taking(mode, True, is_counted), operands=operands)
    return call.like_source(result)


@functools.lru_cache(256)
def _putting(mode: Mode, address: str, row: int, repeats: bool) -> str:
    """The statement for items of `row` words, of which the one at `place` starts at `address`."""
    value = "i % m" if repeats else "i"
    move = f"words[{address}] = values[{value}];"
    if row > 1:
        move = (
            f"for (int k = 0; k < {row}; k++) words[{address} + k] = values[{value} * {row} + k];"
        )
    if mode == "raise":
        move = f"if ((ulong)place >= n) *alarm = ticket; else {move}"
    return f"long place = {_place(mode, 'x', False)[0]}; {move}"


def put(a: Array, ind: Any, v: Any, mode: Mode = "raise", **options: Unpack[Options]) -> Array:
    """Writes the values, repeated if they are too few, at the indices of the flattened array.

    It gives a view of `a`. Under "raise", an index out of range is skipped, and raises IndexError
    when that view is read.

    >>> cltick.put(a.copy(), [0, -1], 9).get()
    array([9, 1, 4, 1, 9], dtype=int32)
    """
    call = Call(a, **options)
    indices = _indices(call, ind, call.take_whole(a, "the array to put into").size, mode)
    if isinstance(v, Counted) and v.count is not call.count:
        raise ValueError("values with a count on the device need indices with the same count")
    values = call.take(v) if isinstance(v, Counted) else _layout.on_device(call, v, a.dtype)
    if not (indices.size and values.size and a.size):
        return call.checked(a)

    if values.dtype is not a.dtype:
        values = _layout.converted(call, values, a.dtype)
    indices, values = _layout.apart(call, indices, a), _layout.apart(call, values, a)
    word = _types.carrier(a.dtype, a.offset, values.offset, *a.strides)
    row = a.dtype.itemsize // word.itemsize
    operands = {"values": _layout.as_words(values, word), "n": a.size}
    if repeats := values.size < indices.size:
        operands["m"] = values.size
    if row == 1 and is_packed(a.shape, a.strides, word.itemsize):
        words, address = _layout.as_words(a, word), "place"
    else:
        words, address, layout = _layout.addresses(call, a, word, "place", room=2)
        operands |= layout
    writes = {"words": words}
    if mode == "raise":
        writes["alarm"], operands["ticket"] = _alarm(call, a.size)
    call.run(
        "Transform",
        count=indices.size,
        device_count=call.count,
        input=indices,
        statement=_putting(mode, address, row, repeats),
        operands=operands,
        writes=writes,
    )
    return call.checked(a)
