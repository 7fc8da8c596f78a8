"""Turns arrays as people hold them into the runs of items that the primitives take."""

import functools
import math
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from pyopencl.array import Array

from . import _types
from ._call import Call, Shape, Source, c_strides, is_aligned, is_packed, is_run, view
from ._descriptor import Fields, limit
from ._results import Counted

AxisError = getattr(np, "exceptions", np).AxisError


def checked_axis(axis: int, ndim: int) -> int:
    if not -ndim <= operator.index(axis) < ndim:
        raise AxisError(axis, ndim)
    return operator.index(axis) % ndim


def transposed(array: Array, order: list[int]) -> Array:
    shape, strides = array.shape, array.strides
    return view(array, tuple(shape[k] for k in order), tuple(strides[k] for k in order))


def moved_axis(array: Array, start: int, end: int) -> Array:
    order = [axis for axis in range(array.ndim) if axis != start]
    order.insert(end, start)
    return array if start == end else transposed(array, order)


@functools.lru_cache(1024)
def merged_axes(shape: Shape, strides: Shape) -> tuple[tuple[int, int], ...]:
    """The fewest lengths and strides that visit the same bytes in the same order."""
    axes: list[tuple[int, int]] = []
    for length, stride in zip(shape, strides):
        if axes and axes[-1][1] == length * stride:
            axes[-1] = (axes[-1][0] * length, stride)
        elif length != 1:
            axes.append((length, stride))
    return tuple(axes)


def addresses(
    call: Call, array: Array, word: Any, index: str, room: int
) -> tuple[Array, str, dict[str, Any]]:
    """The words that span the array; at which item `index` starts; that snippet's operands.

    If there is no `room` for an operand for each length and stride, they come in a table.
    """
    size = word.itemsize
    axes = merged_axes(array.shape, array.strides)
    below = -sum(min(0, (length - 1) * stride) for length, stride in axes)
    reach = sum(abs((length - 1) * stride) for length, stride in axes) + array.dtype.itemsize
    # Dividing in 32 bits is several times quicker on a GPU.
    cast = "(uint)" if array.size < 2**32 else ""
    numbers: list[int] = []
    fits = max(2 * len(axes), 1) <= room

    def number(value: int) -> str:
        numbers.append(int(value))
        return f"layout{len(numbers)}" if fits else f"layout[{len(numbers) - 1}]"

    terms, rest = [number(below // size)], f"{cast}{index}"
    for k, (length, stride) in reversed(list(enumerate(axes))):
        place = rest
        if k:
            divisor = cast + number(length)
            place, rest = f"{rest} % {divisor}", f"{rest} / {divisor}"
        terms.append(f"(long)({place}) * {number(stride // size)}")
    if fits:
        operands = {f"layout{k}": value for k, value in enumerate(numbers, 1)}
    else:
        operands = {"layout": call.upload(np.int64(numbers))}
    return view(array, (reach // size,), (size,), word, -below), " + ".join(terms), operands


def as_words(array: Array, word: Any) -> Array:
    """`array` is packed."""
    if array.dtype is word:
        return array
    return view(array, (array.nbytes // word.itemsize,), (word.itemsize,), word)


def transform(call: Call, output: Array, map: str, **fields: Any) -> Array:
    """Fills `output`, which is a run, with the values of `map`."""
    fields["count"], fields["output"], fields["map"] = output.size, output, map
    call.enqueue("Transform", fields)
    return output


def copy(call: Call, array: Array, target: Array) -> Array:
    """Copies the items, in C order, to the packed `target`."""
    if array.size:
        word = _types.word(array.dtype.itemsize, array.offset, target.offset, *array.strides)
        shape = (*array.shape, array.dtype.itemsize // word.itemsize)
        parts = view(array, shape, (*array.strides, word.itemsize), word)
        words, address, operands = addresses(call, parts, word, "i", room=7)
        transform(
            call, as_words(target, word), f"words[{address}]", operands={"words": words, **operands}
        )
    return target


def packed(call: Call, array: Array) -> Array:
    """The array, or a copy if it is not C-contiguous."""
    strides, itemsize = array.strides, array.dtype.itemsize
    if strides == (itemsize,) or is_packed(array.shape, strides, itemsize) and is_aligned(array):
        return array
    return copy(call, array, call.temporary(array.shape, array.dtype))


def copy_packed(call: Call, array: Array, target: Array) -> Array:
    """As `copy`, where the array is packed too, and may be the target itself."""
    word = _types.word(array.dtype.itemsize, array.offset, target.offset)
    words, into = as_words(array, word), as_words(target, word)
    call.run("Transform", count=words.size, input=words, output=into)
    return target


def apart(call: Call, array: Array, written: Array) -> Array:
    """As `packed`, and also a copy if it lies in the same memory as an array that is written."""
    if array.base_data is written.base_data:
        return copy(call, array, call.temporary(array.shape, array.dtype))
    return packed(call, array)


def flat(call: Call, array: Array) -> Array:
    """The items in C order, as a run. It need not keep the shape."""
    if array.strides == (array.dtype.itemsize,) or is_run(array):
        return array
    axes = merged_axes(array.shape, array.strides)
    if len(axes) == 1 and axes[0][1] >= array.dtype.itemsize and is_aligned(array):
        return view(array, (array.size,), (axes[0][1],))
    return packed(call, array)


def unordered(call: Call, array: Array) -> Array:
    """The items in any order, as a run. Transposed and reversed arrays need no copy."""
    if is_run(array):
        return array
    if not array.shape:
        return packed(call, array)
    skip = sum(min(0, (length - 1) * stride) for length, stride in zip(array.shape, array.strides))
    strides, shape = zip(*sorted(zip(map(abs, array.strides), array.shape), reverse=True))
    return flat(call, view(array, shape, strides, skip=skip))


def rows(call: Call, array: Array) -> Array:
    """A run with one item for each index along the first axis."""
    if array.strides == (array.dtype.itemsize,):
        return array
    if len(array.shape) < 2:
        return flat(call, array)
    length, *inner = array.shape
    if 0 in inner:
        raise ValueError(f"the items of an array of shape {array.shape} are empty")
    item = np.dtype((array.dtype, (math.prod(inner),)))
    whole_rows = is_packed(array.shape[1:], array.strides[1:], array.dtype.itemsize)
    if whole_rows and array.strides[0] >= item.itemsize and is_aligned(array):
        return view(array, (length,), array.strides[:1], item)
    return view(packed(call, array), (length,), (item.itemsize,), item)


def output_rows(call: Call, array: Array) -> Array:
    """As `rows`, for an array that is written, and so cannot be a copy."""
    items = rows(call, array)
    if items.base_data is not array.base_data:
        raise ValueError("an array that is written must be a forward slice of contiguous rows")
    return items


def beside(call: Call, other: Source, name: str) -> Array:
    """An array that has a row for each of the source's."""
    array = call.take(other)
    if (array.shape or (1,))[0] != call.length:
        raise ValueError(f"{name} must have {call.length} items, but has shape {array.shape}")
    return array


def keys(call: Call, source: Source) -> Array:
    """Items to compare with their neighbours."""
    array = beside(call, source, "keys")
    _types.numeric(array.dtype)
    return rows(call, zeros_and_ones(call, array))


def columns(
    call: Call, others: Sequence[Source], length: int
) -> tuple[list[Array], list[tuple[Array, Array]]]:
    """A result of `length` rows for each array beside the source, and their pairs of runs."""
    if hasattr(others, "events"):
        raise TypeError("columns is a list of arrays, not one array")
    results, pairs = [], []
    for other in others:
        array = beside(call, other, "each column or array of values")
        results.append(call.new((length, *array.shape[1:]), array.dtype))
        pairs.append((rows(call, array), rows(call, results[-1])))
    return results, pairs


def segments(
    call: Call, offsets: Array | int, count: Array | None, values: Source | None = None
) -> Fields:
    """The fields that divide the source at the offsets, or into segments of one length."""
    if call.count is not None or isinstance(values, Counted):
        raise TypeError("an array in segments needs a known length: use its trim()")
    fields = {"device_count": None if count is None else call.take_count(count)}
    if isinstance(offsets, (int, np.integer)):
        if offsets < 1 or call.length % offsets:
            raise ValueError(f"{call.length} items do not make segments of {offsets}")
        return fields | {"count": call.length // int(offsets), "rows": {"length": int(offsets)}}
    if not call.take_whole(offsets, "offsets").size:
        raise ValueError("offsets must hold one more number than there are segments, not none")
    _types.real(offsets.dtype, "offsets")
    bounds = {"offsets": flat(call, offsets), "item_limit": limit(call.length)}
    return fields | {"count": offsets.size - 1, "rows": bounds}


def mask(call: Call, array: Array) -> Array:
    """A run of integers that are zero where the array's items are."""
    return flat(call, array) if array.dtype.kind in "biu" else converted(call, array, _types.BOOL)


def zeros_and_ones(call: Call, array: Array) -> Array:
    """Booleans for a primitive that takes no map, as a copy. Other arrays stay as they are."""
    if array.dtype.kind != "b":
        return array
    made = call.temporary(array.shape, array.dtype)
    return transform(call, made, _types.number(array.dtype), input=flat(call, array))


def converted(call: Call, array: Array, dtype: Any) -> Array:
    """The items in C order and in that type, as a run."""
    array = flat(call, array)
    if array.dtype == dtype:
        return array
    map = _types.conversion(array.dtype, dtype) or "x"
    return transform(call, call.temporary(array.shape, dtype), map, input=array)


def on_device(call: Call, values: Any, dtype: Any = None) -> Array:
    """An array that may have been given as a list, a NumPy array or a scalar."""
    if hasattr(values, "events"):
        return call.take_whole(values)
    values = np.asarray(values, dtype)
    if dtype is None and not values.dtype.isnative:
        values = values.astype(values.dtype.newbyteorder("="))
    return call.upload(values)


def field(records: Source, name: str) -> Source:
    """One field of an array of records, sharing its memory. NumPy writes `records[name]`.

    >>> people = to_device(queue, np.array([(7, 1.5), (9, 1.75)], [("age", "i4"), ("height", "f4")]))
    >>> cltick.max(cltick.field(people, "height")).get()
    array(1.75, dtype=float32)
    """
    if isinstance(records, Counted):
        return Counted(field(records.array, name), records.count, records.axis)
    if name not in (records.dtype.names or ()):
        raise ValueError(f"{records.dtype} has no field named {name!r}")
    dtype, offset = records.dtype.fields[name][:2]
    strides = records.strides + c_strides(dtype.shape, dtype.base.itemsize)
    return view(records, records.shape + dtype.shape, strides, dtype.base, offset)
